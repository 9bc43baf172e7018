//! Finding the cells of a growing pattern that come back after a period, with something more.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::objects::clusters::{self, Cluster};
use crate::analysis::objects::cycle::CycleFinder;
use crate::analysis::objects::shape::ShapeCache;
use crate::analysis::objects::{OBJECT_PERIODS, Separator};
use crate::budget;
use crate::error::Result;
use crate::geometry::Cell;

/// Clusters that repeat alone within this many generations say nothing of where a mechanism is.
const INERT_PERIOD: usize = 32;

/// The largest active islands vote on how far the mechanism has moved, unless they are this common.
const VOTERS: usize = 64;
const MAX_COPIES: usize = 32;
const MAX_SHIFTS: usize = 8;

/// How often cells that came back by chance are weeded out.
const MAX_ROUNDS: usize = 24;

/// A gun or a puffer, with all that it has emitted so far.
pub(super) struct Source {
    /// How far it moves in a period.
    pub shift: Cell,
    /// Where it is a period after the start.
    pub cells: Vec<Cell>,
    /// The other cells that it has then become, sorted: the oldest end of its stream or trail.
    pub output: Vec<Cell>,
}

/// The pattern at the start, in islands of cells that touch.
pub(super) struct SourceFinder {
    islands: Vec<Cluster>,
    voters: Vec<Cluster>,
    /// No run is longer than this.
    age: u64,
    has_whole_oscillators: bool,
}

impl SourceFinder {
    pub fn new(cells: &[Cell], age: u64, shapes: &mut ShapeCache) -> Result<Self> {
        let mut voters = Vec::new();
        for cluster in clusters::of_sorted(cells)? {
            if shapes.group(cluster.iter().copied(), INERT_PERIOD)?.shape.is_none() {
                voters.extend(clusters::islands(&cluster)?);
            }
        }
        voters.sort_by_key(|island| std::cmp::Reverse(island.len()));
        voters.truncate(VOTERS);
        Ok(Self { islands: clusters::islands(cells)?, voters, age, has_whole_oscillators: false })
    }

    /// Makes one island of each oscillator among the same cells, which is slow. Returns false if that is done already.
    pub fn keep_oscillators_whole(&mut self, cells: &[Cell], separator: &mut Separator) -> Result<bool> {
        if std::mem::replace(&mut self.has_whole_oscillators, true) {
            return Ok(false);
        }
        self.islands.clear();
        for group in separator.objects(cells, OBJECT_PERIODS)? {
            match &group.shape {
                // A group can hold several objects, and one of them may be a gun's block.
                Some(shape) if shape.period > 1 && !group.is_moving() => {
                    let placed = |cells: &[Cell]| cells.iter().map(|&cell| group.place(cell)).collect();
                    self.islands.extend(shape.objects().iter().map(|(_, cells)| placed(cells)));
                }
                _ => self.islands.extend(clusters::islands(&group.cells().collect::<Cluster>())?),
            }
        }
        Ok(true)
    }

    /// The sources of one period, each with its own velocity. `later` is the whole pattern after that period.
    pub fn sources(&self, later: &[Cell], period: u64, finder: &mut CycleFinder) -> Result<Vec<Source>> {
        let (mut free, mut sources): (Vec<&Cluster>, _) = (self.islands.iter().collect(), Vec::new());
        for shift in self.likely_shifts(later, period)? {
            let kept = free.iter().copied().filter(|island| is_within(island, shift, later)).collect();
            let Some((kept, source)) = self.narrow(kept, period, shift, finder)? else { continue };
            let taken: FxHashSet<Cell> = kept.iter().map(|island| island[0]).collect();
            free.retain(|island| !taken.contains(&island[0]));
            sources.push(source);
        }
        Ok(sources)
    }

    fn likely_shifts(&self, later: &[Cell], period: u64) -> Result<Vec<Cell>> {
        // A gun's loop can hold nothing but gliders and still lifes for a while.
        if self.voters.is_empty() {
            return Ok(vec![(0, 0)]);
        }
        let shape = |island: &Cluster| moved(island, (-island[0].0, -island[0].1)).collect::<Cluster>();
        let mut places: FxHashMap<Cluster, Vec<Cell>> =
            self.voters.iter().map(|island| (shape(island), Vec::new())).collect();
        for island in clusters::islands(later)? {
            places.entry(shape(&island)).and_modify(|places| places.push(island[0]));
        }
        let mut votes = FxHashMap::<Cell, usize>::default();
        for voter in &self.voters {
            let places = &places[&shape(voter)];
            for (x, y) in moved(places, (-voter[0].0, -voter[0].1)).filter(|_| places.len() <= MAX_COPIES) {
                if x.unsigned_abs().max(y.unsigned_abs()) <= period {
                    *votes.entry((x, y)).or_default() += voter.len();
                }
            }
        }
        let mut shifts: Vec<Cell> = votes.keys().copied().collect();
        shifts.sort_by_key(|shift| (std::cmp::Reverse(votes[shift]), *shift));
        shifts.truncate(MAX_SHIFTS);
        // A gun would take a puffer's still trail as its own, so it comes last.
        shifts.sort_by_key(|&shift| shift == (0, 0));
        Ok(shifts)
    }

    /// Drops islands until those that are left come back without the others, and add something.
    fn narrow<'a>(
        &self,
        mut kept: Vec<&'a Cluster>,
        period: u64,
        shift: Cell,
        finder: &mut CycleFinder,
    ) -> Result<Option<(Vec<&'a Cluster>, Source)>> {
        let mut laps = 1;
        for _ in 0..MAX_ROUNDS {
            let (count, cells) = (kept.len(), kept.iter().flat_map(|island| island.iter().copied()));
            let mut after = finder.evolve(cells, laps as u64 * period)?;
            kept.retain(|island| is_within(island, (laps * shift.0, laps * shift.1), &after));
            if kept.len() == count && laps == 1 {
                let mut cells: Vec<Cell> = kept.iter().flat_map(|island| moved(island, shift)).collect();
                budget::sort(&mut cells)?;
                after.retain(|cell| cells.binary_search(cell).is_err());
                return Ok((!after.is_empty()).then_some((kept, Source { shift, cells, output: after })));
            }
            // A stream with no gun loses a ship in each lap, so the laps double.
            laps = if kept.len() < count && 2 * laps as u64 * period <= self.age { 2 * laps } else { 1 };
        }
        Ok(None)
    }
}

pub(super) fn moved(cells: &[Cell], (dx, dy): Cell) -> impl Iterator<Item = Cell> {
    cells.iter().map(move |&(x, y)| (x + dx, y + dy))
}

fn is_within(island: &[Cell], shift: Cell, sorted: &[Cell]) -> bool {
    moved(island, shift).all(|cell| sorted.binary_search(&cell).is_ok())
}
