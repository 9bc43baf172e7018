//! Running cells on the plane until they settle into objects, or show that they will not.

pub(super) mod ending;
mod escape;
pub(super) mod populations;
pub(super) mod replicator;

use self::populations::{Hint, STRIDE, SettleDetector};
use super::objects::cycle::CycleFinder;
use super::objects::shape::Group;
use super::objects::{self, Found, Separator};
use crate::engine::Tiles;
use crate::error::Result;
use crate::geometry::Cell;
use crate::rule::Rule;
use crate::tree::Tree;

/// How long a pattern is watched when no limit is stated. A census waits twice as long.
pub(crate) const DEFAULT_GENERATIONS: u64 = 100_000;

/// No more is skipped after this many generations, which keeps all times and places well within 64 bits.
pub(crate) const MAX_SKIPPED: u64 = 1 << 52;

/// Generations for a slow spaceship to cross a cell.
const CROSSING_PACE: u64 = 8;

/// Escaped gliders are looked for this often while a soup is young and small. Later, a stream of them
/// may be what shows that it grows.
const ESCAPE_EVERY: u64 = 8 * STRIDE as u64;
const ESCAPE_UNTIL: u64 = 6000;
const ESCAPE_POPULATION: u64 = 2000;

/// Under a rule that explodes, a pattern is given up once it has gained this many cells.
const MAX_GAIN: u64 = 50_000;

pub(crate) enum Outcome {
    /// The groups are not all where they would be now.
    Settled(Vec<Group>),
    Grows,
    Undecided {
        generations: u64,
    },
}

/// Settles one pattern after another, remembering the shapes that it has seen.
pub(crate) struct Settler {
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

    /// The cells lie within `size` of the origin. Growth counts only once they have had time to reach each
    /// other. A soup has a size of 0.
    pub fn settle(&mut self, cells: impl IntoIterator<Item = Cell>, size: u64) -> Result<Outcome> {
        // A soup starts in the middle of one tile, and not on the corner of four.
        self.tiles.load_cells(
            cells.into_iter().map(|(x, y)| (x + 16, y + 16)),
            self.separator.shapes.finder.odd_generation,
        );
        let (mut detector, most) = (SettleDetector::default(), 4 * self.tiles.population() + MAX_GAIN);
        let (mut generations, mut skipped, mut escaped) = (0, 0, Vec::new());
        while generations < 2 * DEFAULT_GENERATIONS {
            self.tiles.advance(&mut (STRIDE as u64), false)?;
            generations += STRIDE as u64;
            let population = self.tiles.population();
            let has_crossed = (generations + skipped) / CROSSING_PACE >= size;
            match detector.sample(population) {
                Hint::Growing if has_crossed => return Ok(Outcome::Grows),
                Hint::Rising { .. }
                    if has_crossed
                        && replicator::has_spread(
                            &mut self.separator,
                            &self.tiles.cells()?,
                            size,
                            generations + skipped,
                        )? =>
                {
                    break;
                }
                Hint::Steady(look) => match self.separator.look_at_tiles(&self.tiles, look)? {
                    Found::Apart(mut groups) => {
                        self.separator.shapes.describe(&escaped)?;
                        groups.append(&mut escaped);
                        return Ok(Outcome::Settled(groups));
                    }
                    Found::Colliding(groups, time)
                        if skipped < MAX_SKIPPED
                            && let Some(skip) = skip_before(time) =>
                    {
                        let finder = &mut self.separator.shapes.finder;
                        self.tiles.load_cells(
                            objects::cells_at(&groups, skip as i64, finder)?,
                            finder.odd_generation,
                        );
                        skipped += skip;
                        detector.forget_failures();
                    }
                    _ => {}
                },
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
        Ok(Outcome::Undecided { generations: generations + skipped })
    }
}

/// The generations to skip when nothing meets before some time, if that is worth it.
pub(crate) fn skip_before(contact: u64) -> Option<u64> {
    (contact >= objects::DISTANT).then(|| contact.min(MAX_SKIPPED) / STRIDE as u64 * STRIDE as u64)
}

/// The width and the height together.
pub(crate) fn size(tree: &Tree) -> u64 {
    tree.bounds().map_or(0, |bounds| (bounds.width + bounds.height).clamped())
}

/// Generations for a signal to cross the cells, at the speed of a slow spaceship.
pub(crate) fn crossing_time(tree: &Tree) -> u64 {
    size(tree).saturating_mul(CROSSING_PACE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_soup_with_a_replicator_is_given_up_early() {
        let soup = crate::Pattern::soup("lifebox_54", "C1").unwrap().cells().unwrap();
        let outcome = Settler::new(&"B36/S23".parse().unwrap(), false).unwrap().settle(soup, 0).unwrap();
        assert!(matches!(outcome, Outcome::Undecided { generations: ..30_000 }));
    }
}
