//! One generation of any rule on any grid, a cell at a time. The other engines are tested against it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ranged;
use crate::error::Result;
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::{Kind, OWN_CELL, Rule, chance};
use crate::tree::{Planes, StateCanvas};

pub(super) fn step(planes: &Planes, rule: &Rule, grid: Grid, generation: &Int) -> Result<Planes> {
    let number = |block: [u8; 9]| block.iter().fold(0, |bits, &state| bits << 1 | usize::from(state == 1));
    match rule.kind() {
        Kind::Block(rule) => {
            let table = rule.stored_table(generation.is_odd());
            step_blocks(planes, grid, |_, block| table[number(block)].into())
        }
        Kind::Generations(rule) => {
            let table = rule.base.stored_table(false);
            step_blocks(planes, grid, |_, block| rule.next(block[OWN_CELL], table[number(block)]))
        }
        Kind::Ranged(rule) => ranged::step(planes.occupied(), rule, grid).map(Planes::from),
        Kind::Diagram(rule) => {
            let key = chance::key(rule.seed, generation);
            step_blocks(planes, grid, |cell, block| rule.resolve(rule.result(&block), key, cell))
        }
    }
}

fn step_blocks(planes: &Planes, grid: Grid, next: impl Fn(Cell, [u8; 9]) -> u8) -> Result<Planes> {
    let mut states = FxHashMap::default();
    planes.for_each_cell(|cell, state| {
        states.insert(cell, state);
        Ok(())
    })?;
    let block = |(x, y): Cell| {
        std::array::from_fn::<_, 9, _>(|i| grid.across_edge((x + i as i64 % 3 - 1, y + i as i64 / 3 - 1)))
    };
    let candidates: FxHashSet<Cell> = match grid.size() {
        Some((width, height)) => (0..width).flat_map(|x| (0..height).map(move |y| (x, y))).collect(),
        None => states.keys().copied().flat_map(block).flatten().collect(),
    };
    let state = |cell: Option<Cell>| cell.and_then(|cell| states.get(&cell)).copied().unwrap_or(0);
    let mut canvas = StateCanvas::default();
    candidates.into_iter().try_for_each(|cell| canvas.set(cell, next(cell, block(cell).map(state))))?;
    canvas.finish()
}
