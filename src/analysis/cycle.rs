//! The repeating motion of a few cells that are alone on the plane, and its apgcode.

use crate::engine::{Kernel, Tiles};
use crate::error::{Result, bail};
use crate::format::apgcode;
use crate::geometry::Cell;
use crate::rule::{BlockRule, Rule, Table, cells_of};
use crate::tree::{Tree, Turn};

/// The most cells in all the phases of a cycle together.
pub(super) const MAX_CELLS: usize = 2_000_000;

/// After all its phases, the first one comes again, moved by `shift`. Each phase is sorted.
pub(super) struct Cycle {
    pub phases: Vec<Vec<Cell>>,
    pub shift: Cell,
}

impl Cycle {
    pub fn period(&self) -> usize {
        self.phases.len()
    }

    /// The cells at any time, past or future.
    pub fn cells_at(&self, time: i64) -> impl Iterator<Item = Cell> {
        let period = self.period() as i64;
        let laps = time.div_euclid(period);
        let phase = &self.phases[time.rem_euclid(period) as usize];
        phase.iter().map(move |&(x, y)| (x + laps * self.shift.0, y + laps * self.shift.1))
    }
}

/// Steps a few cells alone to see whether they repeat, under one rule and parity of the generation.
pub(super) struct CycleFinder {
    pub rule: BlockRule,
    pub odd_generation: bool,
    /// For even and odd generations.
    pub tables: [Table; 2],
    /// The fewest live neighbours that can give birth.
    pub fewest_parents: usize,
    /// The orientations in which a shape behaves the same.
    turns: Vec<Turn>,
    tiles: Tiles,
}

/// Objects can be told apart only under two states on the 3×3 block.
pub(crate) fn block_rule(rule: &Rule) -> Result<&BlockRule> {
    match rule.block() {
        Some(block) => Ok(block),
        None => bail!(
            "there is no census under the rule {rule}: objects are told apart only under two states and range 1"
        ),
    }
}

impl CycleFinder {
    pub fn new(rule: &Rule, odd_generation: bool) -> Result<Self> {
        let rule = block_rule(rule)?;
        let tables = [false, true].map(|odd| rule.stored_table(odd));
        let table = &tables[0];
        let gives_birth = |&block: &usize| !cells_of(block)[4] && (tables[0][block] || tables[1][block]);
        let fewest_parents = (0..512).filter(gives_birth).map(usize::count_ones).min().unwrap_or(8) as usize;
        let keeps_rule = |turn: &Turn| {
            let moved = |bit: i64| turn.apply((bit % 3, bit / 3), 2);
            let turned = |block: usize| {
                (0..9).map(|bit| (block >> bit & 1) << (moved(bit).0 + 3 * moved(bit).1)).sum::<usize>()
            };
            (0..512).all(|block| table[block] == table[turned(block)])
        };
        let turns =
            if rule.is_life() { Turn::all().collect() } else { Turn::all().filter(keeps_rule).collect() };
        let tiles = Tiles::new(&Tree::default(), Kernel::new(rule.clone()), odd_generation)?;
        Ok(Self { rule: rule.clone(), odd_generation, turns, tables, fewest_parents, tiles })
    }

    /// Another engine for the same rule.
    pub fn empty_tiles(&self) -> Result<Tiles> {
        Tiles::new(&Tree::default(), Kernel::new(self.rule.clone()), self.odd_generation)
    }

    /// The cycle that these sorted cells are in, if its period is at most `limit`.
    pub fn cycle_of(&mut self, cells: &[Cell], limit: usize) -> Result<Option<Cycle>> {
        let Some((period, shift)) = self.period_of(cells, limit)? else { return Ok(None) };
        let mut phases = vec![cells.to_vec()];
        if period > 1 {
            self.tiles.load_cells(cells.iter().copied(), self.odd_generation);
        }
        while phases.len() < period {
            self.tiles.advance(&mut 1, false)?;
            phases.push(self.tiles.cells()?);
        }
        Ok(Some(Cycle { phases, shift }))
    }

    /// The period and the shift. Listing cells is slow, so it waits for the population to come back.
    fn period_of(&mut self, cells: &[Cell], limit: usize) -> Result<Option<(usize, Cell)>> {
        self.tiles.load_cells(cells.iter().copied(), self.odd_generation);
        let mut total = 0;
        for time in 1..=limit {
            self.tiles.advance(&mut 1, true)?;
            let population = self.tiles.population() as usize;
            if population == 0 || total > MAX_CELLS {
                break;
            }
            total += population;
            if population == cells.len() && (!self.rule.alternates() || time % 2 == 0) {
                let now = self.tiles.cells()?;
                let shift = (now[0].0 - cells[0].0, now[0].1 - cells[0].1);
                if now.into_iter().eq(cells.iter().map(|&(x, y)| (x + shift.0, y + shift.1))) {
                    return Ok(Some((time, shift)));
                }
            }
        }
        Ok(None)
    }

    pub fn apgcode(&self, cycle: &Cycle) -> String {
        let prefix = match (cycle.period(), cycle.shift) {
            (1, (0, 0)) => format!("xs{}", cycle.phases[0].len()),
            (period, (0, 0)) => format!("xp{period}"),
            (period, _) => format!("xq{period}"),
        };
        // A code is read as generation 0, so under B0 only the even phases can stand for it.
        let (first, stride) = if self.rule.alternates() { (self.odd_generation.into(), 2) } else { (0, 1) };
        format!(
            "{prefix}_{}",
            apgcode::canonical(cycle.phases.iter().skip(first).step_by(stride), &self.turns)
        )
    }
}
