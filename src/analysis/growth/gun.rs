//! The true period and the output of a gun or puffer, and whether anything can ever stop it.
//!
//! The pattern is taken apart into sources, their output in one period, and debris. From those, its cells
//! some periods later are predicted, and stepping must give just those cells.

use std::collections::BTreeSet;

use num_integer::Integer;

use super::source::{Source, SourceFinder, moved};
use crate::analysis::objects::contact::{self, Extent};
use crate::analysis::objects::shape::Group;
use crate::analysis::objects::{self, Found, Look, Separator, clusters};
use crate::budget;
use crate::error::Result;
use crate::geometry::Cell;

/// A mechanism that is symmetric in time has a population that repeats up to this many times in its period.
const MAX_MULTIPLE: u64 = 8;

/// The prediction is for at least this many periods, and at most this many times the pattern's age.
const LEAST_LAPS: u64 = 3;
const MAX_AGES: u64 = 16;

/// For telling the objects of the output and the debris apart.
const LOOK: Look = Look { limit: 1024, work: 200_000 };

pub(super) struct Gun {
    pub period: u64,
    /// Sorted apgcodes.
    pub emits: Vec<String>,
    pub verdict: GrowthVerdict,
}

/// Whether the growth is shown to go on for ever.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GrowthVerdict {
    /// Nothing will ever meet. The changes of the population repeat after this many generations.
    Clear(u64),
    /// The oldest output is on course to hit something.
    Blocked,
    Unproved,
}

/// The mechanism of sorted cells that have run for `age`, and whose population rises with a period.
pub(super) fn find(
    separator: &mut Separator,
    cells: &[Cell],
    population_period: u64,
    age: u64,
) -> Result<Option<Gun>> {
    let mut finder = SourceFinder::new(cells, age, &mut separator.shapes)?;
    let step = if separator.shapes.finder.rule.alternates() { 2 } else { 1 };
    let periods = (step..=(MAX_MULTIPLE * population_period).min(age / 2)).step_by(step as usize);
    let periods = periods.filter(|period| (24 * population_period).is_multiple_of(*period));
    let Some(gun) = with_first_period(separator, &mut finder, cells, periods.clone(), age)? else {
        return Ok(None);
    };
    // An oscillator that is no part of it can hide its period, and leave a multiple.
    let is_shorter = |&period: &u64| period < gun.period && gun.period.is_multiple_of(period);
    finder.keep_oscillators_whole(cells, separator)?;
    let divisors = periods.filter(is_shorter);
    Ok(with_first_period(separator, &mut finder, cells, divisors, age)?.or(Some(gun)))
}

/// Tries rising periods.
fn with_first_period(
    separator: &mut Separator,
    finder: &mut SourceFinder,
    cells: &[Cell],
    periods: impl Iterator<Item = u64>,
    age: u64,
) -> Result<Option<Gun>> {
    let (mut tiles, mut time) = (separator.shapes.finder.empty_tiles()?, 0);
    tiles.load_cells(cells.iter().copied(), separator.shapes.finder.odd_generation);
    for period in periods {
        tiles.advance(&mut (period - std::mem::replace(&mut time, period)), false)?;
        let later = tiles.cells()?;
        let sources = finder.sources(&later, period, &mut separator.shapes.finder)?;
        if sources.is_empty() {
            continue;
        }
        let mut parts = Parts::of(separator, &later, sources, period)?;
        // A source may have taken the still parts of an oscillator that is no part of it.
        if parts.is_none() && finder.keep_oscillators_whole(cells, separator)? {
            let sources = finder.sources(&later, period, &mut separator.shapes.finder)?;
            parts = Parts::of(separator, &later, sources, period)?;
        }
        if let Some(parts) = parts
            && let Some(gun) = parts.confirm(separator, &later, age)?
        {
            return Ok(Some(gun));
        }
    }
    Ok(None)
}

struct Parts {
    period: u64,
    /// Each with the objects of its output.
    sources: Vec<(Source, Vec<Group>)>,
    debris: Vec<Group>,
    debris_collides: bool,
}

impl Parts {
    /// Fails unless all but the sources is objects.
    fn of(
        separator: &mut Separator,
        cells: &[Cell],
        found: Vec<Source>,
        period: u64,
    ) -> Result<Option<Self>> {
        let (mut rest, mut sources) = (cells.to_vec(), Vec::new());
        for source in found {
            let Found::Apart(output) = separator.look(&source.output, LOOK)? else { return Ok(None) };
            rest.retain(|cell| {
                source.cells.binary_search(cell).or(source.output.binary_search(cell)).is_err()
            });
            sources.push((source, output));
        }
        if sources.is_empty() {
            return Ok(None);
        }
        Ok(match separator.look(&rest, LOOK)? {
            Found::Apart(debris) => Some(Self { period, sources, debris, debris_collides: false }),
            Found::Colliding(debris, _) => Some(Self { period, sources, debris, debris_collides: true }),
            Found::Unsettled => None,
        })
    }

    fn output(&self) -> impl Iterator<Item = &Group> + Clone {
        self.sources.iter().flat_map(|(_, output)| output)
    }

    fn confirm(&self, separator: &mut Separator, cells: &[Cell], age: u64) -> Result<Option<Gun>> {
        let free: Vec<Group> = self.output().chain(&self.debris).cloned().collect();
        let mut periods = free.iter().flat_map(|group| &group.shape).map(|shape| shape.period as u64);
        let common = periods.try_fold(self.period, |common, period| {
            Some(common.lcm(&period)).filter(|&time| time <= MAX_AGES * age)
        });
        // What keeps pace with the source has shown all that it will after the common period.
        let proof = common.zip(self.time_to_leave()?).map(|(common, time)| (common, time.max(common)));
        let (verdict, time) = match proof {
            _ if self.debris_collides => (GrowthVerdict::Unproved, 0),
            _ if contact::first_contact(&free, u64::MAX)?.is_some() => (GrowthVerdict::Blocked, 0),
            Some((common, time)) if time <= MAX_AGES * age => (GrowthVerdict::Clear(common), time),
            _ => (GrowthVerdict::Unproved, 0),
        };
        let mut holds = |laps: u64| -> Result<bool> {
            let stepped = separator.shapes.finder.evolve(cells.iter().copied(), laps * self.period)?;
            Ok(stepped == self.predict(separator, laps as i64)?)
        };
        if !holds(LEAST_LAPS)? {
            return Ok(None);
        }
        let verdict = if time == 0 || holds(LEAST_LAPS + time / self.period)? {
            verdict
        } else {
            GrowthVerdict::Blocked
        };
        let codes = self.sources.iter().flat_map(|(_, output)| objects::codes(output));
        let emits = codes.map(|code| code.to_string()).collect::<BTreeSet<_>>().into_iter().collect();
        Ok(Some(Gun { period: self.period, emits, verdict }))
    }

    /// The sorted cells some periods later, if no parts disturb each other.
    fn predict(&self, separator: &mut Separator, laps: i64) -> Result<Vec<Cell>> {
        let (finder, period, mut cells) = (&mut separator.shapes.finder, self.period as i64, Vec::new());
        for (source, output) in &self.sources {
            let after = |laps: i64| (laps * source.shift.0, laps * source.shift.1);
            cells.extend(moved(&source.cells, after(laps)));
            for (lap, group) in (0..=laps).flat_map(|lap| output.iter().map(move |group| (lap, group))) {
                budget::check()?;
                cells.extend(moved(&group.cells_at((laps - lap) * period, finder)?, after(lap)));
            }
        }
        cells.extend(objects::cells_at(&self.debris, laps * period, finder)?);
        budget::sort(&mut cells).map(|()| cells)
    }

    /// The generations after which no things of different velocities can meet, if that can be shown.
    ///
    /// Seen from a single source, its output flows along fixed rays. No ray may cross another, or the course of
    /// some debris. Then it is enough to wait until everything that moves has passed all of the source.
    fn time_to_leave(&self) -> Result<Option<u64>> {
        let [(source, output)] = &self.sources[..] else { return Ok(None) };
        let velocity = [source.shift.0, source.shift.1].map(|shift| shift as f64 / self.period as f64);
        let extents = |groups: &[Group]| -> Vec<Extent> {
            groups.iter().filter_map(|group| Some(Extent::of(group)?.seen_from(velocity))).collect()
        };
        let (rays, debris) = (extents(output), extents(&self.debris));
        let crosses = |ray: &Extent| {
            rays.iter()
                .chain(&debris)
                .any(|other| ray.velocity != other.velocity && ray.crosses_course(other))
        };
        if rays.iter().any(crosses) {
            return Ok(None);
        }
        let mut time = 0;
        for cluster in clusters::of_sorted(&source.cells)? {
            budget::check()?;
            let home = Extent::around(&cluster, 2 * self.period + 2);
            let passing = rays.iter().chain(&debris).filter(|extent| extent.velocity != home.velocity);
            let leaves = passing.filter_map(|extent| extent.meeting(&home)).map(|(_, until)| until as u64);
            time = leaves.fold(time, u64::max);
        }
        Ok(Some(time))
    }
}
