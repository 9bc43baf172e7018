//! Telling that a board which is being watched has settled, and since when.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::populations::{Hint, STRIDE, SettleDetector};
use super::replicator;
use crate::analysis::objects::cycle::CycleFinder;
use crate::analysis::objects::shape::Group;
use crate::analysis::objects::{self, Found, Look, Separator, contact, torus};
use crate::analysis::settle;
use crate::board::Board;
use crate::error::Result;
use crate::tree::{Planes, Tree};

/// With no sign from the populations, only this many cells get a last look.
const LAST_LOOK_POPULATION: i64 = 10_000;

pub(crate) struct Settled {
    pub lifespan: u64,
    pub census: BTreeMap<String, u64>,
    /// When the whole repeats, if all its objects keep pace.
    pub common_period: Option<u64>,
}

pub(crate) enum Finding {
    None,
    Settled(Settled),
    /// Nothing meets for this many generations, a multiple of `STRIDE`.
    Quiet(u64),
    /// A replicator is at large.
    Spreading,
}

/// How to tell that a board has settled.
pub(crate) enum SettleTest {
    /// On the plane, it falls into objects that never meet.
    Apart(SettleDetector, Box<Separator>),
    /// Nothing can leave a grid, so the whole of it repeats. Brent's method keeps one earlier board.
    Whole { earlier: Planes, time: u64 },
}

impl SettleTest {
    pub fn new(start: &Board) -> Result<Self> {
        if !start.grid().is_plane() || start.rule().block().is_none() {
            return Ok(Self::Whole { earlier: start.planes(), time: 0 });
        }
        let finder = CycleFinder::new(start.rule(), start.generation().is_odd())?;
        Ok(Self::Apart(SettleDetector::default(), Box::new(Separator::new(finder))))
    }

    /// There is one if the cells can be taken as objects on the plane.
    pub fn separator(&mut self) -> Option<&mut Separator> {
        match self {
            Self::Apart(_, separator) => Some(separator),
            Self::Whole { .. } => None,
        }
    }

    pub fn check(&mut self, start: &Board, board: &Board, now: u64) -> Result<Finding> {
        match self {
            Self::Apart(detector, separator) if now.is_multiple_of(STRIDE as u64) => {
                let finding = match detector.sample(board.population().clamped()) {
                    Hint::Steady(look) => settled_apart(separator, start, board, now, look)?,
                    Hint::Rising { falls_back: true } if has_spread(separator, start, board, now)? => {
                        Finding::Spreading
                    }
                    _ => Finding::None,
                };
                if matches!(finding, Finding::Quiet(_)) {
                    detector.forget_failures();
                }
                Ok(finding)
            }
            Self::Apart(..) => Ok(Finding::None),
            Self::Whole { earlier, time } => {
                if earlier.occupied().population() == board.population() && *earlier == board.planes() {
                    return settled_whole(start, board, *time, now - *time).map(Finding::Settled);
                }
                if now.is_power_of_two() {
                    (*earlier, *time) = (board.planes(), now);
                }
                Ok(Finding::None)
            }
        }
    }

    /// At the limit, looks even though the populations have given no sign yet.
    pub fn check_at_limit(&mut self, start: &Board, board: &Board, now: u64) -> Result<Finding> {
        let Self::Apart(detector, separator) = self else { return Ok(Finding::None) };
        let quick = (board.population() <= LAST_LOOK_POPULATION).then_some(Look::quick(2 * STRIDE));
        let Some(look) = detector.last_look().or(quick) else { return Ok(Finding::None) };
        let mut even = board.clone();
        even.step(now % 2)?;
        settled_apart(separator, start, &even, now + now % 2, look)
    }
}

fn has_spread(separator: &mut Separator, start: &Board, board: &Board, now: u64) -> Result<bool> {
    Ok(now >= settle::crossing_time(start.tree())
        && objects::can_separate(board.tree())
        && replicator::has_spread(
            separator,
            &objects::sorted_cells(board.tree())?,
            settle::size(start.tree()),
            now,
        )?)
}

fn settled_apart(
    separator: &mut Separator,
    start: &Board,
    board: &Board,
    now: u64,
    look: Look,
) -> Result<Finding> {
    if !objects::can_separate(board.tree()) {
        return Ok(Finding::None);
    }
    let groups = match separator.look(&objects::sorted_cells(board.tree())?, look)? {
        Found::Apart(groups) => groups,
        Found::Colliding(_, time) if time >= objects::DISTANT => {
            // The start may come round again, as long before this contact as it was before its own.
            let clear = time
                .checked_sub(time_to_contact(separator, start, look)?)
                .map_or(time, |wait| wait.saturating_sub(2));
            return Ok(settle::skip_before(clear).map_or(Finding::None, Finding::Quiet));
        }
        Found::Colliding(..) | Found::Unsettled => return Ok(Finding::None),
    };
    let finder = &mut separator.shapes.finder;
    let lifespan = first_time(start, now, |board, time| {
        // Where the objects would have been then, had they always existed.
        let cells = objects::cells_at(&groups, time as i64 - now as i64, finder)?;
        Ok(board.population() == cells.len() as i64 && *board.tree() == Tree::from_cells(cells)?)
    })?;
    let (census, common_period) = (objects::count(&groups), common_period(&groups));
    Ok(Finding::Settled(Settled { lifespan, census, common_period }))
}

/// How long a board stays in objects that keep apart, if it is in such and they will meet. Otherwise 0.
fn time_to_contact(separator: &mut Separator, board: &Board, look: Look) -> Result<u64> {
    if objects::can_separate(board.tree())
        && let Found::Colliding(groups, _) = separator.look(&objects::sorted_cells(board.tree())?, look)?
    {
        return Ok(contact::first_contact(&groups, 0)?.unwrap_or(0).min(settle::MAX_SKIPPED));
    }
    Ok(0)
}

fn common_period(groups: &[Group]) -> Option<u64> {
    let mut cycles =
        groups.iter().flat_map(|group| &group.shape).map(|shape| (shape.period as i64, shape.shift));
    let (first_period, (dx, dy)) = cycles.clone().next().unwrap_or((1, (0, 0)));
    cycles.try_fold(1, |common: u64, (period, shift)| {
        let keeps_pace = (shift.0 * first_period, shift.1 * first_period) == (dx * period, dy * period);
        common.checked_mul(period as u64 / common.gcd(&(period as u64))).filter(|_| keeps_pace)
    })
}

fn settled_whole(start: &Board, board: &Board, in_cycle_by: u64, period: u64) -> Result<Settled> {
    let lifespan = first_time(start, in_cycle_by, |board, _| {
        let mut later = board.clone();
        later.step(period)?;
        Ok(later.planes() == board.planes())
    })?;
    // Objects can be told apart only under two states on the 3×3 block.
    let census =
        board.rule().block().map(|_| torus::census(board, period, (0, 0))).transpose()?.unwrap_or_default();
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
