//! Watching a copy of a board, a generation at a time, until it is clear what it is.

use super::growth::GrowthDetector;
use super::identity::Identity;
use super::names;
use super::objects::cycle::{self, CycleFinder};
use super::objects::torus;
use super::settle::ending::{Finding, SettleTest, Settled};
use super::settle::{DEFAULT_GENERATIONS, MAX_SKIPPED, replicator};
use crate::board::{Board, SingleSteps};
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::pattern::Pattern;

/// Without a stated limit, a large pattern is given up when its populations add up to this. The engine for two
/// states on the plane is quick enough for more.
const DEFAULT_WORK: u64 = 1_000_000_000;
const PLANE_WORK: u64 = 4 * DEFAULT_WORK;

impl Pattern {
    /// What it is on the plane, trying up to 100,000 generations, and fewer if it is large. Those in
    /// which spaceships only approach a collision are skipped, and do not count.
    ///
    /// ```
    /// let it = "xq4_153".parse::<lifebox::Pattern>()?.identify()?;
    /// assert_eq!(it.to_string(), "spaceship, c/4 diagonal, period 4");
    /// # Ok::<(), lifebox::Error>(())
    /// ```
    pub fn identify(&self) -> Result<Identity> {
        self.on_plane().identify()
    }

    /// What it is on the plane, trying up to `max_generations`.
    pub fn identify_within(&self, max_generations: u64) -> Result<Identity> {
        self.on_plane().identify_within(max_generations)
    }

    /// Catagolue's code for a still life, oscillator or spaceship.
    pub fn apgcode(&self) -> Result<String> {
        match self.identify()? {
            Identity::Empty => Ok("xs0_0".into()),
            Identity::Repeats { apgcode: Some(code), .. } => Ok(code),
            Identity::Repeats { .. }
                if let Some(rule) = self.rule().filter(|rule| rule.without_marks().block().is_none()) =>
            {
                bail!("there are no apgcodes under the rule {rule}")
            }
            Identity::Repeats { .. } => bail!("the pattern is too large for an apgcode"),
            other => Err(other.lacks("an apgcode")),
        }
    }
}

impl Board {
    /// Like [`Pattern::identify`], on the board's own grid. The board does not change.
    pub fn identify(&self) -> Result<Identity> {
        watch(self, None)
    }

    /// Like [`Pattern::identify_within`], on the board's own grid.
    pub fn identify_within(&self, max_generations: u64) -> Result<Identity> {
        watch(self, Some(max_generations))
    }
}

fn watch(original: &Board, stated_limit: Option<u64>) -> Result<Identity> {
    if original.rule().has_chance() {
        let rule = original.rule();
        bail!("no period can be found under the rule {rule}, which depends on {}", rule.depends_on());
    }
    let mut unmarked = original.clone();
    unmarked.set_rule(original.rule().without_marks());
    let identity = watch_until(unmarked, stated_limit);
    budget::report_progress(None);
    identity
}

fn watch_until(mut start: Board, stated_limit: Option<u64>) -> Result<Identity> {
    let stays_empty = !start.rule().stirs_empty_space();
    if start.tree().is_empty() && stays_empty {
        return Ok(Identity::Empty);
    }
    if start.grid().is_plane() {
        start.restore(&Pattern::new(start.snapshot().upright()?.planes, (*start.snapshot().about).clone()));
    }
    let (mut board, first_population) = (start.clone(), start.population());
    let (mut test, mut growth) = (SettleTest::new(&start)?, GrowthDetector::new(&start));
    let has_objects = test.separator().is_some();
    let (limit, max_work) = match stated_limit {
        Some(limit) => (limit, u64::MAX),
        None => (DEFAULT_GENERATIONS, if has_objects { PLANE_WORK } else { DEFAULT_WORK }),
    };
    let mut steps = SingleSteps::new();
    let (mut time, mut uncounted, mut skips, mut work) = (0, 0, 0, 0u64);
    while time - uncounted < limit && (work <= max_work || time < 4) {
        if time % 16 == 0 {
            let share = ((time - uncounted) as f64 / limit as f64).max(work as f64 / max_work as f64);
            budget::report_progress(Some(share));
        }
        let population = steps.step(&mut board)?;
        // A finite grid is stepped whole, however few its cells.
        let effort = board.grid().size().map_or(0, |(width, height)| (width * height / 64) as u64);
        (time, work) = (time + 1, work.saturating_add(population.clamped().max(effort)));
        growth.push(population.clamped());
        if population.is_zero() && stays_empty {
            return Ok(Identity::Dies { lifespan: time });
        }
        if board.rule().alternates() && time % 2 == 1 {
            continue;
        }
        if population == first_population
            && let Some(shift) = shift_between(&start, &board, time)?
        {
            let (period, shift) = first_return(&start, time, skips)?.unwrap_or((time, shift));
            return repeats(&start, period, shift);
        }
        if has_objects && let Some(replicator) = replicator::recognise(&start, &board, time)? {
            return Ok(replicator);
        }
        match test.check(&start, &board, time)? {
            Finding::Settled(settled) => return settles(&start, settled, limit),
            Finding::Spreading if stated_limit.is_none() => {
                return Ok(Identity::Unknown { generations: time });
            }
            Finding::Quiet(generations) if time < MAX_SKIPPED => {
                let skip = stated_limit.map_or(generations, |limit| generations.min(limit - time));
                board.step(skip)?;
                (time, skips) = (time + skip, skips + 1);
                uncounted += if stated_limit.is_none() { skip } else { 0 };
                growth.restart(board.population().clamped());
            }
            _ => {}
        }
        if let Some(grows) = growth.check(&board, time, test.separator(), false)? {
            return Ok(grows);
        }
    }
    if let Finding::Settled(settled) = test.check_at_limit(&start, &board, time)? {
        // An oscillator has not settled just because the limit is shorter than its period.
        let is_cut_short = |period| limit < period && period <= DEFAULT_GENERATIONS;
        if settled.lifespan <= time
            && !(settled.lifespan == 0 && settled.common_period.is_some_and(is_cut_short))
        {
            return settles(&start, settled, limit);
        }
    }
    Ok(growth.check(&board, time, test.separator(), true)?.unwrap_or(Identity::Unknown { generations: time }))
}

/// Objects in step from the start are one oscillator or spaceship, if its period is within the limit.
fn settles(
    start: &Board,
    Settled { lifespan, census, common_period }: Settled,
    limit: u64,
) -> Result<Identity> {
    if let Some(period) = common_period.filter(|&period| lifespan == 0 && period <= limit) {
        let mut later = start.clone();
        later.step(period)?;
        if let Some(shift) = shift_between(start, &later, period)? {
            return repeats(start, period, shift);
        }
    }
    Ok(Identity::Settles { lifespan, census })
}

/// The period and the shift of a board that is back after `time`, if one of its `skips` hid an earlier return.
fn first_return(start: &Board, time: u64, skips: u64) -> Result<Option<(u64, Cell)>> {
    let is_whole = |period: &u64| !start.rule().alternates() || period.is_multiple_of(2);
    let laps = (2..=skips + 1).rev().filter(|&laps| time.is_multiple_of(laps));
    for period in laps.map(|laps| time / laps).filter(is_whole) {
        let mut later = start.clone();
        later.step(period)?;
        if later.population() == start.population()
            && let Some(shift) = shift_between(start, &later, period)?
        {
            return Ok(Some((period, shift)));
        }
    }
    Ok(None)
}

/// How far the cells have moved, if they have the same shape. The populations must be equal.
fn shift_between(before: &Board, after: &Board, time: u64) -> Result<Option<Cell>> {
    if before.planes() == after.planes() {
        return Ok(Some((0, 0)));
    }
    let grid = before.grid();
    if grid.wraps() && before.population() <= cycle::MAX_CELLS as i64 {
        let cells = before.tree().cells()?;
        let keeps_states =
            |&(dx, dy): &Cell| cells.iter().all(|&(x, y)| before.state(x, y) == after.state(x + dx, y + dy));
        let is_upright = |&(dx, dy): &Cell| !before.rule().is_turned_over_by(&dx.into(), &dy.into());
        return Ok(torus::shift_between(&cells, after, time)?.filter(keeps_states).filter(is_upright));
    }
    let Some((from, to)) = before.bounds().zip(after.bounds()).filter(|_| grid.size().is_none()) else {
        return Ok(None);
    };
    let (dx, dy) = (&to.x - &from.x, &to.y - &from.y);
    // On a strip, only a move along it can go on for ever.
    let is_free = (dx.is_zero() || grid.width().is_none()) && (dy.is_zero() || grid.height().is_none());
    let same = is_free
        && !before.rule().is_turned_over_by(&dx, &dy)
        && (&from.width, &from.height) == (&to.width, &to.height)
        && before.planes().shift(&dx, &dy)? == after.planes();
    Ok(dx.to_i64().zip(dy.to_i64()).filter(|_| same))
}

fn repeats(start: &Board, period: u64, (dx, dy): Cell) -> Result<Identity> {
    let mut apgcode = None;
    // The code of a sparse pattern grows with its extent.
    let is_compact = start.bounds().is_some_and(|bounds| bounds.width + bounds.height <= 100_000);
    if is_compact && start.rule().block().is_some() && start.population() <= cycle::MAX_CELLS as i64 {
        let mut finder = CycleFinder::new(start.rule(), start.generation().is_odd())?;
        let cycle = finder.cycle_of(&torus::unwrap(start.tree(), start.grid())?, period as usize)?;
        apgcode = cycle.filter(|cycle| cycle.period() as u64 == period).map(|cycle| finder.apgcode(&cycle));
    }
    let name = match &apgcode {
        Some(code) => names::name_of(code, start.rule())?,
        None if start.rule().block().is_none() => start.snapshot().common_name(period)?,
        None => None,
    };
    Ok(Identity::Repeats { period, dx, dy, apgcode, name: name.map(String::from) })
}
