//! Deciding that a pattern grows for ever.

mod gun;
mod source;

use self::gun::{GrowthVerdict, Gun};
use super::identity::Identity;
use super::objects::{self, Separator};
use super::settle::populations::{self, Periodicity};
use super::settle::{self};
use crate::board::Board;
use crate::error::Result;

/// A mechanism is looked for once the population has risen alike for this many generations and periods.
const LEAST_GENERATIONS: u64 = 256;
const LEAST_PERIODS: usize = 2;

/// Without a proof, growth must be seen for this many.
const UNPROVED_GENERATIONS: u64 = 2048;
const UNPROVED_PERIODS: usize = 6;

/// The population of each generation since the last skip.
pub(crate) struct GrowthDetector {
    populations: Vec<u64>,
    /// By when all the parts have reached each other.
    crossing: u64,
}

impl GrowthDetector {
    pub fn new(start: &Board) -> Self {
        Self {
            populations: vec![start.population().clamped()],
            crossing: settle::crossing_time(start.tree()),
        }
    }

    pub fn push(&mut self, population: u64) {
        self.populations.push(population);
    }

    pub fn restart(&mut self, population: u64) {
        self.populations = vec![population];
    }

    /// Looks only when the generations have doubled, or if they have run out. `time` counts the skips too.
    pub fn check(
        &self,
        board: &Board,
        time: u64,
        separator: Option<&mut Separator>,
        is_last: bool,
    ) -> Result<Option<Identity>> {
        let watched = self.populations.len() as u64 - 1;
        if !(is_last || watched.is_power_of_two())
            || watched < LEAST_GENERATIONS
            || board.grid().size().is_some()
        {
            return Ok(None);
        }
        let recent = &self.populations[self.populations.len() / 2..];
        let Some(rise) = rise_of(recent, time + 1 - recent.len() as u64) else {
            return Ok(None);
        };
        let gun = match separator.filter(|_| objects::can_separate(board.tree())) {
            Some(separator) => {
                let mut even = board.clone();
                even.step(time % 2)?;
                gun::find(separator, &objects::sorted_cells(even.tree())?, rise.period as u64, watched)?
            }
            None => None,
        };
        let is_long = (is_last || watched >= UNPROVED_GENERATIONS)
            && time >= self.crossing
            && rise.period * UNPROVED_PERIODS < recent.len();
        let rise = match gun.as_ref().map(|gun| gun.verdict) {
            Some(GrowthVerdict::Clear(period)) => future_rise(board, time, period)?,
            Some(GrowthVerdict::Blocked) => None,
            _ => is_long.then_some(rise),
        };
        let (gun_period, emits) =
            gun.map(|Gun { period, emits, .. }| (Some(period), emits)).unwrap_or_default();
        Ok(rise.map(|rise| Identity::Grows {
            period: rise.period as u64,
            gain: rise.gain as u64,
            gun_period,
            emits,
        }))
    }
}

/// The shortest period of the population's rise, given a multiple of it.
fn future_rise(board: &Board, time: u64, period: u64) -> Result<Option<Periodicity>> {
    let (mut board, mut populations) = (board.clone(), Vec::new());
    // The parts were found a period on, which is when they are known to repeat from.
    board.step(period + 1)?;
    for _ in 0..=3 * period {
        populations.push(board.population().clamped());
        board.step(1)?;
    }
    Ok(rise_of(&populations, time + period + 1))
}

/// How the populations from generation `first` on keep rising, if they do.
fn rise_of(populations: &[u64], first: u64) -> Option<Periodicity> {
    let even = populations::find_period(populations, LEAST_PERIODS);
    even.or_else(|| populations::find_uneven_period(populations, LEAST_PERIODS, first))
        .filter(|rise| rise.gain > 0)
}
