//! The repeating motion of a few cells that are alone on the plane, and its apgcode.

use crate::budget;
use crate::engine::{Kernel, Tiles};
use crate::error::{Result, bail};
use crate::format::apgcode;
use crate::geometry::{Cell, Matrix};
use crate::pattern::Lattice;
use crate::rule::{BlockRule, Rule, Table, cells_of, is_kept_by};
use crate::tree::Tree;

/// The most cells in all the phases of a cycle together, if it is to have an apgcode.
pub(crate) const MAX_CELLS: usize = 2_000_000;

/// After all its phases, the first one comes again, moved by `shift`. Each phase is sorted.
pub(crate) struct Cycle {
    pub phases: Vec<Vec<Cell>>,
    pub shift: Cell,
}

impl Cycle {
    pub fn period(&self) -> usize {
        self.phases.len()
    }
}

/// How some cells repeat.
pub(crate) struct Period {
    pub generations: usize,
    pub shift: Cell,
    /// In all the phases together.
    pub cells: usize,
}

impl Period {
    /// Whether its phases are few enough to list and compare.
    pub fn has_code(&self) -> bool {
        self.generations <= 2 || self.cells <= MAX_CELLS
    }
}

/// The sums of the coordinates, measured from the least cell: the same wherever a shape is, in any order.
fn moments_of(cells: &[Cell]) -> Cell {
    let (left, top) = cells.iter().copied().min().unwrap_or_default();
    cells.iter().fold((0, 0), |sum, &(x, y)| (sum.0.wrapping_add(x - left), sum.1.wrapping_add(y - top)))
}

/// Steps a few cells alone to see whether they repeat, under one rule and parity of the generation.
pub(crate) struct CycleFinder {
    pub rule: BlockRule,
    pub odd_generation: bool,
    /// For even and odd generations.
    pub tables: [Table; 2],
    /// The fewest live neighbours that can give birth.
    pub fewest_parents: usize,
    /// The orientations in which a shape behaves the same.
    pub orientations: Vec<Matrix>,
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
        let gives_birth = |&block: &usize| !cells_of(block)[4] && (tables[0][block] || tables[1][block]);
        let fewest_parents = (0..512).filter(gives_birth).map(usize::count_ones).min().unwrap_or(8) as usize;
        let orientations =
            if rule.is_life() { Lattice::Square.turns().collect() } else { orientations(&tables[0]) };
        let tiles = Tiles::new(&Tree::default(), Kernel::new(rule.clone()), odd_generation)?;
        Ok(Self { rule: rule.clone(), odd_generation, orientations, tables, fewest_parents, tiles })
    }

    /// Another engine for the same rule.
    pub fn empty_tiles(&self) -> Result<Tiles> {
        Tiles::new(&Tree::default(), Kernel::new(self.rule.clone()), self.odd_generation)
    }

    /// The sorted cells after some generations.
    pub fn evolve(
        &mut self,
        cells: impl IntoIterator<Item = Cell>,
        mut generations: u64,
    ) -> Result<Vec<Cell>> {
        self.tiles.load_cells(cells, self.odd_generation);
        self.tiles.advance(&mut generations, false)?;
        self.tiles.cells()
    }

    /// Calls `visit` with each generation of a period.
    pub fn for_each_phase(
        &mut self,
        cells: &[Cell],
        period: usize,
        mut visit: impl FnMut(usize, &Tiles) -> Result<()>,
    ) -> Result<()> {
        self.tiles.load_cells(cells.iter().copied(), self.odd_generation);
        for time in 0..period {
            self.tiles.advance(&mut u64::from(time > 0), false)?;
            visit(time, &self.tiles)?;
        }
        Ok(())
    }

    /// The cycle that these sorted cells are in, if its period is at most `limit` and it is not too large.
    pub fn cycle_of(&mut self, cells: &[Cell], limit: usize) -> Result<Option<Cycle>> {
        let found = self.period_of(cells, limit)?.filter(Period::has_code);
        found.map(|period| self.cycle(cells, period.generations, period.shift)).transpose()
    }

    /// The phases of sorted cells that are known to repeat.
    pub fn cycle(&mut self, cells: &[Cell], period: usize, shift: Cell) -> Result<Cycle> {
        let mut phases = Vec::with_capacity(period);
        self.for_each_phase(cells, period, |_, tiles| tiles.cells().map(|cells| phases.push(cells)))?;
        Ok(Cycle { phases, shift })
    }

    /// Listing cells is slow, so it waits for the population to come back.
    pub fn period_of(&mut self, cells: &[Cell], limit: usize) -> Result<Option<Period>> {
        self.tiles.load_cells(cells.iter().copied(), self.odd_generation);
        let (mut total, moments) = (0, moments_of(cells));
        for time in 1..=limit {
            self.tiles.advance(&mut 1, true)?;
            let population = self.tiles.population() as usize;
            let explodes = total > MAX_CELLS && population > 4 * cells.len() + 1000;
            if population == 0 || explodes {
                break;
            }
            total += population;
            if population == cells.len() && (!self.rule.alternates() || time % 2 == 0) {
                let mut now = self.tiles.unsorted_cells();
                if moments_of(&now) != moments {
                    continue;
                }
                budget::sort(&mut now)?;
                let shift = (now[0].0 - cells[0].0, now[0].1 - cells[0].1);
                if now.into_iter().eq(cells.iter().map(|&(x, y)| (x + shift.0, y + shift.1))) {
                    return Ok(Some(Period { generations: time, shift, cells: total }));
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
            apgcode::canonical(cycle.phases.iter().skip(first).step_by(stride), &self.orientations)
        )
    }
}

/// The hexagonal grid is drawn sheared, without the neighbours to the north-east and south-west.
const NOT_HEXAGONAL: [Cell; 2] = [(1, -1), (-1, 1)];

/// The orientations among which an apgcode is chosen: those of the square's eight that keep the rule, or those of
/// the hexagon's twelve if there are more.
pub(crate) fn orientations(table: &Table) -> Vec<Matrix> {
    let square: Vec<_> = Lattice::Square.turns().filter(|&map| is_kept_by(table, map, &[])).collect();
    if square.len() == 8 {
        return square;
    }
    let hexagon: Vec<_> =
        Lattice::Hexagonal.turns().filter(|&map| is_kept_by(table, map, &NOT_HEXAGONAL)).collect();
    if hexagon.len() > square.len() { hexagon } else { square }
}

/// Whether some orientation is not one of the square's.
pub(crate) fn are_hexagonal(orientations: &[Matrix]) -> bool {
    orientations.iter().any(|&turn| Lattice::Square.turns().all(|own| own != turn))
}
