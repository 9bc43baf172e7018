//! Running cells until they settle, and counting the objects as Catagolue does.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::ash::{Group, Separator, Unsettled};
use super::cycle::Physics;
use super::identify::DEFAULT_GENERATIONS;
use super::{Identity, escape, rhythm};
use crate::board::Board;
use crate::budget;
use crate::engine::{Kernel, Tiles};
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::text::grouped;
use crate::tree::Tree;

/// The census entry for cells that have no apgcode, because of a grid's edge or the rule's range.
pub(super) const OTHER: &str = "zz_OTHER";

/// Generations between samples of the population: a multiple of the common periods.
pub(super) const STRIDE: usize = 24;

/// Escaped gliders are looked for this often while a soup is young and small. Later, a stream of them
/// may be what shows that it grows.
const ESCAPE_EVERY: u64 = 8 * STRIDE as u64;
const ESCAPE_UNTIL: u64 = 6000;
const ESCAPE_POPULATION: u64 = 2000;

/// Under a rule that explodes, a pattern is given up once it has gained this many cells.
const MAX_GAIN: u64 = 50_000;

/// The longest period that `objects` looks for.
pub(super) const OBJECT_PERIODS: usize = 256;

/// Cells in a larger tree are too far apart to be taken as objects.
pub(super) const MAX_LEVEL: u32 = 50;

/// What analysis takes for each cell.
const BYTES_PER_CELL: usize = 160;

pub(super) enum Fate {
    /// The groups are not all where they would be now.
    Settled(Vec<Group>),
    Grows,
    Undecided {
        generations: u64,
    },
}

/// Decides from the populations when the cells deserve a look, and backs off after each failure.
#[derive(Default)]
pub(super) struct Lookout {
    samples: Vec<u64>,
    not_before: usize,
    failures: u32,
}

pub(super) enum Sign {
    None,
    /// They may have settled, with periods up to this.
    Steady(usize),
    Growing,
}

impl Lookout {
    /// Takes the population after `STRIDE` more generations.
    pub fn sample(&mut self, population: u64) -> Sign {
        self.samples.push(population);
        let count = self.samples.len();
        let period = match self.samples[..] {
            _ if count < self.not_before => return Sign::None,
            [.., a, b, c] if a == b && b == c => 1,
            // The longer the series, the less often it is searched.
            _ if count.is_multiple_of((count.next_power_of_two() / 8).max(32)) => {
                match rhythm::find(&self.samples[count / 2..], 3) {
                    Some(rhythm) if rhythm.gain == 0 => rhythm.period,
                    Some(rhythm) if rhythm.gain > 0 && count >= 512.max(16 * rhythm.period) => {
                        return Sign::Growing;
                    }
                    _ => return Sign::None,
                }
            }
            _ => return Sign::None,
        };
        // A population can be steady while the cells take longer to repeat.
        let limit = ((period * STRIDE) << self.failures.min(5)).min(count * STRIDE);
        self.not_before = count + 1 + (1 << self.failures.min(20)).min(count / 4);
        self.failures += 1;
        Sign::Steady(limit)
    }
}

/// Settles one pattern after another, remembering the shapes that it has seen.
pub(super) struct Settler {
    tiles: Tiles,
    separator: Separator,
}

impl Settler {
    pub fn new(rule: &Rule, odd_generation: bool) -> Result<Self> {
        let physics = Physics::new(rule, odd_generation)?;
        let tiles = Tiles::new(&Tree::default(), Kernel::new(physics.rule.clone()), odd_generation)?;
        Ok(Self { tiles, separator: Separator::new(physics) })
    }

    /// Growth counts only after `crossing` generations, by when the parts have reached each other.
    pub fn settle(&mut self, cells: impl IntoIterator<Item = Cell>, crossing: u64) -> Result<Fate> {
        // A soup starts in the middle of one tile, and not on the corner of four.
        self.tiles.load_cells(
            cells.into_iter().map(|(x, y)| (x + 16, y + 16)),
            self.separator.physics.odd_generation,
        );
        let (mut lookout, most) = (Lookout::default(), 4 * self.tiles.population() + MAX_GAIN);
        let (mut generations, mut escaped) = (0, Vec::new());
        while generations < 2 * DEFAULT_GENERATIONS {
            self.tiles.advance(&mut (STRIDE as u64), false)?;
            generations += STRIDE as u64;
            let population = self.tiles.population();
            match lookout.sample(population) {
                Sign::Growing if generations >= crossing => return Ok(Fate::Grows),
                Sign::Steady(limit) => {
                    if let Some(mut groups) =
                        self.separator.separate(&self.tiles.cells()?, limit, Unsettled::GiveUp)?
                    {
                        groups.append(&mut escaped);
                        return Ok(Fate::Settled(groups));
                    }
                }
                _ if population > most => break,
                _ if generations.is_multiple_of(ESCAPE_EVERY)
                    && generations < ESCAPE_UNTIL
                    && population < ESCAPE_POPULATION
                    && self.separator.physics.rule.is_life() =>
                {
                    escape::take_gliders(&mut self.tiles, &mut self.separator, &mut escaped)?;
                }
                _ => {}
            }
        }
        Ok(Fate::Undecided { generations })
    }
}

/// The apgcode of each object.
pub(super) fn codes(groups: &[Group]) -> impl Iterator<Item = &Rc<str>> {
    groups.iter().flat_map(|group| &group.shape).flat_map(|shape| &shape.objects).map(|(code, _)| code)
}

pub(super) fn count(groups: &[Group]) -> BTreeMap<String, u64> {
    let others = groups.iter().filter(|group| group.shape.is_none()).map(|_| OTHER);
    let mut census = BTreeMap::new();
    for code in codes(groups).map(|code| &**code).chain(others) {
        *census.entry(code.to_owned()).or_default() += 1;
    }
    census
}

/// The cells in the order that analysis keeps them, with room to move.
pub(super) fn sorted_cells(tree: &Tree) -> Result<Vec<Cell>> {
    if tree.level() > MAX_LEVEL {
        bail!("the cells are too far apart to be taken as objects");
    }
    tree.reserve_per_cell(BYTES_PER_CELL)?;
    let mut cells = tree.cells()?;
    budget::sort(&mut cells)?;
    Ok(cells)
}

/// Generations for a signal to cross the cells, at the speed of a slow spaceship.
pub(super) fn crossing_time(tree: &Tree) -> u64 {
    tree.bounds().map_or(0, |bounds| (bounds.width + bounds.height).clamped().saturating_mul(8))
}

impl Pattern {
    /// Runs it on the plane until it settles, and counts the objects by apgcode.
    ///
    /// ```
    /// let census = "r-pentomino".parse::<lifebox::Pattern>()?.census()?;
    /// assert_eq!((census["xs4_33"], census["xq4_153"]), (8, 6));
    /// # Ok::<(), lifebox::Error>(())
    /// ```
    pub fn census(&self) -> Result<BTreeMap<String, u64>> {
        let mut settler =
            Settler::new(&self.rule().cloned().unwrap_or_default(), self.about.generation.is_odd())?;
        match settler.settle(sorted_cells(&self.tree.at_origin()?)?, crossing_time(&self.tree))? {
            Fate::Settled(groups) => Ok(count(&groups)),
            Fate::Grows => bail!("the pattern keeps growing, so it has no census"),
            Fate::Undecided { generations } => bail!("{}", not_settled(generations)),
        }
    }

    /// The separate objects, where they stand now. Cells that do not repeat come in clusters.
    pub fn objects(&self) -> Result<Vec<Self>> {
        let Some(bounds) = self.bounds() else { return Ok(Vec::new()) };
        let physics =
            Physics::new(&self.rule().cloned().unwrap_or_default(), self.about.generation.is_odd())?;
        let cells = sorted_cells(&self.tree.at_origin()?)?;
        let mut objects: Vec<Vec<Cell>> = Vec::new();
        for group in
            Separator::new(physics).separate(&cells, OBJECT_PERIODS, Unsettled::Keep)?.unwrap_or_default()
        {
            match &group.shape {
                Some(shape) => objects.extend(
                    shape
                        .objects
                        .iter()
                        .map(|(_, cells)| cells.iter().map(|&cell| group.place(cell)).collect()),
                ),
                None => objects.push(group.cells.into_vec()),
            }
        }
        objects.sort_by_cached_key(|cells| cells.iter().map(|&(x, y)| (y, x)).min());
        let in_place = |cells| Ok(self.with_tree(Tree::from_cells(cells)?.shift(&bounds.x, &bounds.y)?));
        objects.into_iter().map(in_place).collect()
    }
}

impl Board {
    /// The object that is closest to a cell, if one is within a few cells of it.
    #[cfg(feature = "cli")]
    pub(crate) fn object_near(&self, (x, y): Cell) -> Result<Option<Pattern>> {
        const NEAR: i64 = 3;
        // Looking through the grid's own coordinates keeps an object whole across a torus's edges.
        let reach =
            |side: Option<i64>| side.map_or(-48..48, |side| -48.min(side / 2)..48.min(side - side / 2));
        let (across, down) = if self.grid().wraps() {
            (reach(self.grid().width()), reach(self.grid().height()))
        } else {
            (reach(None), reach(None))
        };
        let around = down.flat_map(|dy| across.clone().map(move |dx| (dx, dy)));
        let cells = Pattern::from_cells(
            around.filter(|&(dx, dy)| self.get(x.saturating_add(dx), y.saturating_add(dy))),
        )?;
        let mut closest = (NEAR + 1, None);
        for object in cells.with_rule(self.rule().clone()).objects()? {
            let distance =
                object.cells()?.iter().map(|(dx, dy)| dx.abs().max(dy.abs())).min().unwrap_or(i64::MAX);
            if distance < closest.0 {
                closest = (distance, Some(object));
            }
        }
        Ok(closest.1)
    }

    /// Like [`Pattern::census`], on the board's own grid. The board does not change.
    pub fn census(&self) -> Result<BTreeMap<String, u64>> {
        if self.grid().is_plane() {
            return self.snapshot().census();
        }
        match self.identify()? {
            Identity::Empty | Identity::Dies { .. } => Ok(BTreeMap::new()),
            Identity::Settles { census, .. } => Ok(census),
            Identity::Repeats { period, .. } => super::wrapped::census(self, period),
            Identity::Grows { .. } => bail!("the pattern keeps growing, so it has no census"),
            Identity::Unknown { generations } => bail!("{}", not_settled(generations)),
        }
    }
}

fn not_settled(generations: u64) -> String {
    format!("the pattern has not settled after {} generations, so it has no census", grouped(generations))
}
