//! One generation of any rule on any grid, a cell at a time. The other engines are tested against it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::{Kind, OWN_CELL, Ranged, Rule, chance};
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
        Kind::Ranged(rule) => step_ranged(planes, rule, grid, generation.is_odd()),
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

fn step_ranged(planes: &Planes, rule: &Ranged, grid: Grid, odd_generation: bool) -> Result<Planes> {
    rule.check_grid(grid)?;
    let (shape, outcomes, mut states) = (rule.shape(), rule.outcomes(odd_generation), FxHashMap::default());
    let mut candidates: FxHashSet<Cell> = FxHashSet::default();
    planes.for_each_cell(|(x, y), state| {
        states.insert((x, y), state);
        candidates.extend(shape.offsets().filter_map(|(dx, dy)| grid.locate((x + dx, y + dy))));
        Ok(())
    })?;
    if let Some((width, height)) = grid.size() {
        candidates.extend((0..width).flat_map(|x| (0..height).map(move |y| (x, y))));
    }
    let state = |cell: Cell| grid.locate(cell).and_then(|cell| states.get(&cell)).copied().unwrap_or(0);
    let (neighbours, mut canvas) = (shape.neighbours().collect::<Vec<_>>(), StateCanvas::default());
    for (x, y) in candidates {
        let down = if shape.is_flipped_at((x, y)) { -1 } else { 1 };
        let weigh =
            |&((dx, dy), weight): &(Cell, i64)| weight * shape.state_weight(state((x + dx, y + down * dy)));
        let total = neighbours.iter().map(weigh).sum();
        let next = match state((x, y)) {
            0 => outcomes.birth.contains(total).into(),
            1 if outcomes.survival.contains(total) => 1,
            state => (usize::from(state) + 1) % rule.states(),
        };
        canvas.set((x, y), next as u8)?;
    }
    canvas.finish()
}
