//! Watching a copy of a board, a generation at a time, until it is clear what it is.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::cycle::{self, CycleFinder};
use super::identity::Identity;
use super::objects::{self, Group, Separator, Unsettled};
use super::settle::{self, DEFAULT_GENERATIONS, Hint, STRIDE, SettleDetector};
use super::{names, periodicity, torus};
use crate::board::Board;
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::rule::Kind;
use crate::tree::{Planes, Tree};

/// Without a stated limit, a large pattern is given up when its populations add up to this.
const DEFAULT_WORK: u64 = 1_000_000_000;

/// Larger patterns are not taken apart into objects.
const MAX_POPULATION: u64 = 5_000_000;

/// Growth must be seen for this many generations and periods.
const GROWTH_GENERATIONS: u64 = 2048;
const GROWTH_PERIODS: usize = 6;

impl Pattern {
    /// What it is on the plane, trying up to 100,000 generations, and fewer if it is large.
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
            other => bail!("only a still life, oscillator or spaceship has an apgcode, and this {other}"),
        }
    }
}

impl Board {
    /// Like [`Pattern::identify`], on the board's own grid. The board does not change.
    pub fn identify(&self) -> Result<Identity> {
        watch(self, DEFAULT_GENERATIONS, DEFAULT_WORK)
    }

    /// Like [`Pattern::identify_within`], on the board's own grid.
    pub fn identify_within(&self, max_generations: u64) -> Result<Identity> {
        watch(self, max_generations, u64::MAX)
    }
}

fn watch(original: &Board, max_generations: u64, max_work: u64) -> Result<Identity> {
    if original.rule().has_chance() {
        bail!("nothing has a period under the rule {}, which depends on chance", original.rule());
    }
    let mut unmarked = original.clone();
    unmarked.set_rule(original.rule().without_marks());
    let identity = watch_until(unmarked, max_generations, max_work);
    budget::report_progress(None);
    identity
}

fn watch_until(mut start: Board, max_generations: u64, max_work: u64) -> Result<Identity> {
    let stays_empty = !matches!(start.rule().kind(), Kind::Diagram(diagram) if diagram.stirs_empty_space());
    if start.tree().is_empty() && stays_empty {
        return Ok(Identity::Empty);
    }
    if start.grid().is_plane() {
        start.restore(&Pattern::new(start.planes().at_origin()?, (*start.snapshot().about).clone()));
    }
    let (mut board, first_population) = (start.clone(), start.population());
    let mut populations = vec![first_population.clamped()];
    let mut test = SettleTest::new(&start)?;
    let (mut time, mut work, mut settled) = (0, 0u64, None);
    while time < max_generations && (work <= max_work || time < 4) {
        if time % 16 == 0 {
            budget::report_progress(Some(
                (time as f64 / max_generations as f64).max(work as f64 / max_work as f64),
            ));
        }
        board.step(1)?;
        let population = board.population();
        // A finite grid is stepped whole, however few its cells.
        let effort = board.grid().size().map_or(0, |(width, height)| (width * height / 64) as u64);
        (time, work) = (time + 1, work.saturating_add(population.clamped().max(effort)));
        populations.push(population.clamped());
        if population.is_zero() && stays_empty {
            return Ok(Identity::Dies { lifespan: time });
        }
        if board.rule().alternates() && time % 2 == 1 {
            continue;
        }
        if population == first_population
            && let Some(shift) = shift_between(&start, &board, time)?
        {
            return repeats(&start, time, shift);
        }
        if settled.is_none()
            && let Some(found) = test.check(&start, &board, time)?
        {
            // Objects in step from the start are one oscillator or spaceship, of a longer period.
            if !(found.lifespan == 0 && found.common_period.is_some_and(|period| period <= max_generations)) {
                return Ok(found.into());
            }
            settled = Some(found);
        }
        if time.is_power_of_two()
            && let Some(growth) = growth(&start, &populations, GROWTH_GENERATIONS)
        {
            return Ok(growth);
        }
    }
    if settled.is_none() {
        settled = test.check_at_limit(&start, &mut board, time)?.filter(|found| {
            found.lifespan <= time && !(found.lifespan == 0 && found.common_period.is_some())
        });
    }
    Ok(settled
        .map(Identity::from)
        .or_else(|| growth(&start, &populations, 256))
        .unwrap_or(Identity::Unknown { generations: time }))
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
        return Ok(torus::shift_between(&cells, after, time)?.filter(keeps_states));
    }
    let Some((from, to)) = before.bounds().zip(after.bounds()).filter(|_| grid.size().is_none()) else {
        return Ok(None);
    };
    let (dx, dy) = (&to.x - &from.x, &to.y - &from.y);
    // On a strip, only a move along it can go on for ever.
    let is_free = (dx.is_zero() || grid.width().is_none()) && (dy.is_zero() || grid.height().is_none());
    let same = is_free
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

fn growth(start: &Board, populations: &[u64], least_generations: u64) -> Option<Identity> {
    let is_long_enough =
        populations.len() as u64 > least_generations.max(settle::crossing_time(start.tree()));
    let is_endless = start.grid().size().is_none();
    let found = (is_long_enough && is_endless)
        .then(|| periodicity::find(&populations[populations.len() / 2..], GROWTH_PERIODS))??;
    (found.gain > 0).then_some(Identity::Grows { period: found.period as u64, gain: found.gain as u64 })
}

struct Settled {
    lifespan: u64,
    census: BTreeMap<String, u64>,
    /// When the whole repeats, if all its objects keep pace.
    common_period: Option<u64>,
}

impl From<Settled> for Identity {
    fn from(Settled { lifespan, census, .. }: Settled) -> Self {
        Self::Settles { lifespan, census }
    }
}

/// How to tell that a board has settled.
enum SettleTest {
    /// On the plane, it falls into objects that never meet.
    Apart(SettleDetector, Box<Separator>),
    /// Nothing can leave a grid, so the whole of it repeats. Brent's method keeps one earlier board.
    Whole { earlier: Planes, time: u64 },
}

impl SettleTest {
    fn new(start: &Board) -> Result<Self> {
        if !start.grid().is_plane() || start.rule().block().is_none() {
            return Ok(Self::Whole { earlier: start.planes(), time: 0 });
        }
        let finder = CycleFinder::new(start.rule(), start.generation().is_odd())?;
        Ok(Self::Apart(SettleDetector::default(), Box::new(Separator::new(finder))))
    }

    fn check(&mut self, start: &Board, board: &Board, now: u64) -> Result<Option<Settled>> {
        match self {
            Self::Apart(detector, separator) if now.is_multiple_of(STRIDE as u64) => {
                match detector.sample(board.population().clamped()) {
                    Hint::Steady(limit) => settled_apart(separator, start, board, now, limit),
                    _ => Ok(None),
                }
            }
            Self::Apart(..) => Ok(None),
            Self::Whole { earlier, time } => {
                if earlier.occupied().population() == board.population() && *earlier == board.planes() {
                    return settled_whole(start, board, *time, now - *time).map(Some);
                }
                if now.is_power_of_two() {
                    (*earlier, *time) = (board.planes(), now);
                }
                Ok(None)
            }
        }
    }

    /// At the limit, looks even though the populations have given no sign yet.
    fn check_at_limit(&mut self, start: &Board, board: &mut Board, now: u64) -> Result<Option<Settled>> {
        match self {
            Self::Apart(_, separator) if board.population() <= 10_000 => {
                board.step(now % 2)?;
                settled_apart(separator, start, board, now + now % 2, 2 * STRIDE)
            }
            _ => Ok(None),
        }
    }
}

fn settled_apart(
    separator: &mut Separator,
    start: &Board,
    board: &Board,
    now: u64,
    limit: usize,
) -> Result<Option<Settled>> {
    if board.population().clamped() > MAX_POPULATION || board.tree().level() > objects::MAX_LEVEL {
        return Ok(None);
    }
    let Some(groups) = separator.separate(&objects::sorted_cells(board.tree())?, limit, Unsettled::GiveUp)?
    else {
        return Ok(None);
    };
    let lifespan =
        first_time(start, now, |board, time| Ok(*board.tree() == wound_back(&groups, now - time)?))?;
    let mut cycles = groups
        .iter()
        .flat_map(|group| &group.shape)
        .map(|shape| (shape.cycle.period() as i64, shape.cycle.shift));
    let (first_period, (dx, dy)) = cycles.clone().next().unwrap_or((1, (0, 0)));
    let common_period = cycles.try_fold(1, |common: u64, (period, shift)| {
        let keeps_pace = (shift.0 * first_period, shift.1 * first_period) == (dx * period, dy * period);
        common.checked_mul(period as u64 / common.gcd(&(period as u64))).filter(|_| keeps_pace)
    });
    Ok(Some(Settled { lifespan, census: objects::count(&groups), common_period }))
}

/// Where the objects would have been some generations ago, had they always existed.
fn wound_back(groups: &[Group], generations: u64) -> Result<Tree> {
    let shaped = groups.iter().filter_map(|group| Some((group, group.shape.as_ref()?)));
    Tree::from_cells(
        shaped.flat_map(|(group, shape)| {
            shape.cycle.cells_at(-(generations as i64)).map(|cell| group.place(cell))
        }),
    )
}

fn settled_whole(start: &Board, board: &Board, in_cycle_by: u64, period: u64) -> Result<Settled> {
    let lifespan = first_time(start, in_cycle_by, |board, _| {
        let mut later = board.clone();
        later.step(period)?;
        Ok(later.planes() == board.planes())
    })?;
    // Objects can be told apart only under two states on the 3×3 block.
    let census = board.rule().block().map(|_| torus::census(board, period)).transpose()?.unwrap_or_default();
    Ok(Settled { lifespan, census, common_period: None })
}

/// Bisects for the first time at which something holds, given that it does from `latest` on.
fn first_time(
    start: &Board,
    mut latest: u64,
    mut holds: impl FnMut(&Board, u64) -> Result<bool>,
) -> Result<u64> {
    if holds(start, 0)? {
        return Ok(0);
    }
    let (mut early, mut early_time) = (start.clone(), 0);
    while early_time + 1 < latest {
        let (mut middle, time) = (early.clone(), early_time.midpoint(latest));
        middle.step(time - early_time)?;
        if holds(&middle, time)? {
            latest = time;
        } else {
            (early, early_time) = (middle, time);
        }
    }
    Ok(latest)
}
