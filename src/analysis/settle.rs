//! Running cells on the plane until they settle into objects, or show that they will not.

use super::cycle::CycleFinder;
use super::objects::Separator;
use super::shape::Group;
use super::{escape, periodicity};
use crate::engine::Tiles;
use crate::error::Result;
use crate::geometry::Cell;
use crate::rule::Rule;
use crate::tree::Tree;

/// How long a pattern is watched when no limit is stated. A census waits twice as long.
pub(super) const DEFAULT_GENERATIONS: u64 = 100_000;

/// Generations between samples of the population: a multiple of the common periods.
pub(super) const STRIDE: usize = 24;

/// Escaped gliders are looked for this often while a soup is young and small. Later, a stream of them
/// may be what shows that it grows.
const ESCAPE_EVERY: u64 = 8 * STRIDE as u64;
const ESCAPE_UNTIL: u64 = 6000;
const ESCAPE_POPULATION: u64 = 2000;

/// Under a rule that explodes, a pattern is given up once it has gained this many cells.
const MAX_GAIN: u64 = 50_000;

pub(super) enum Outcome {
    /// The groups are not all where they would be now.
    Settled(Vec<Group>),
    Grows,
    Undecided {
        generations: u64,
    },
}

/// Decides from the populations when the cells deserve a look, and backs off after each failure.
#[derive(Default)]
pub(super) struct SettleDetector {
    samples: Vec<u64>,
    not_before: usize,
    failures: u32,
}

pub(super) enum Hint {
    None,
    /// They may have settled, with periods up to this.
    Steady(usize),
    Growing,
}

impl SettleDetector {
    /// Takes the population after `STRIDE` more generations.
    pub fn sample(&mut self, population: u64) -> Hint {
        self.samples.push(population);
        let count = self.samples.len();
        let period = match self.samples[..] {
            _ if count < self.not_before => return Hint::None,
            [.., a, b, c] if a == b && b == c => 1,
            // The longer the series, the less often it is searched.
            _ if count.is_multiple_of((count.next_power_of_two() / 8).max(32)) => {
                match periodicity::find(&self.samples[count / 2..], 3) {
                    Some(found) if found.gain == 0 => found.period,
                    Some(found) if found.gain > 0 && count >= 512.max(16 * found.period) => {
                        return Hint::Growing;
                    }
                    _ => return Hint::None,
                }
            }
            _ => return Hint::None,
        };
        // A population can be steady while the cells take longer to repeat.
        let limit = ((period * STRIDE) << self.failures.min(5)).min(count * STRIDE);
        self.not_before = count + 1 + (1 << self.failures.min(20)).min(count / 4);
        self.failures += 1;
        Hint::Steady(limit)
    }
}

/// Settles one pattern after another, remembering the shapes that it has seen.
pub(super) struct Settler {
    tiles: Tiles,
    separator: Separator,
    takes_gliders: bool,
}

impl Settler {
    pub fn new(rule: &Rule, odd_generation: bool) -> Result<Self> {
        let finder = CycleFinder::new(rule, odd_generation)?;
        let (tiles, takes_gliders) = (finder.empty_tiles()?, escape::is_possible(&finder));
        Ok(Self { tiles, separator: Separator::new(finder), takes_gliders })
    }

    /// Growth counts only after `crossing` generations, by when the parts have reached each other.
    pub fn settle(&mut self, cells: impl IntoIterator<Item = Cell>, crossing: u64) -> Result<Outcome> {
        // A soup starts in the middle of one tile, and not on the corner of four.
        self.tiles.load_cells(
            cells.into_iter().map(|(x, y)| (x + 16, y + 16)),
            self.separator.shapes.finder.odd_generation,
        );
        let (mut detector, most) = (SettleDetector::default(), 4 * self.tiles.population() + MAX_GAIN);
        let (mut generations, mut escaped) = (0, Vec::new());
        while generations < 2 * DEFAULT_GENERATIONS {
            self.tiles.advance(&mut (STRIDE as u64), false)?;
            generations += STRIDE as u64;
            let population = self.tiles.population();
            match detector.sample(population) {
                Hint::Growing if generations >= crossing => return Ok(Outcome::Grows),
                Hint::Steady(limit) => {
                    if let Some(mut groups) = self.separator.separate_tiles(&self.tiles, limit)? {
                        groups.append(&mut escaped);
                        return Ok(Outcome::Settled(groups));
                    }
                }
                _ if population > most => break,
                _ if generations.is_multiple_of(ESCAPE_EVERY)
                    && generations < ESCAPE_UNTIL
                    && population < ESCAPE_POPULATION
                    && self.takes_gliders =>
                {
                    escape::take_gliders(&mut self.tiles, &mut self.separator.shapes, &mut escaped)?;
                }
                _ => {}
            }
        }
        Ok(Outcome::Undecided { generations })
    }
}

/// Generations for a signal to cross the cells, at the speed of a slow spaceship.
pub(super) fn crossing_time(tree: &Tree) -> u64 {
    tree.bounds().map_or(0, |bounds| (bounds.width + bounds.height).clamped().saturating_mul(8))
}
