//! Crossing the plane, where HashLife and its rival take turns as the [`Race`] decides.

use std::time::{Duration, Instant};

use num_bigint::BigInt;

use super::race::Race;
use crate::budget;
use crate::engine::hashlife::{HashLife, LeafRule};
use crate::engine::progress::Progress;
use crate::error::Result;
use crate::int::Int;

/// A step this short is not worth timing, and whoever takes it will probably ask for the population.
pub(super) const SHORT_STEP: f64 = 16.0;

/// The rival runs for about this long between decisions, and for at least this many generations.
const SLICE: Duration = Duration::from_micros(500);
const SHORTEST_SLICE: u64 = 8;

/// Cells that either engine can step.
pub(super) trait TakesTurns {
    /// Whether `size` follows the cells while the rival steps them.
    const TRACKS_SIZE: bool;

    fn race(&mut self) -> &mut Race;

    /// About how many tiles the cells take, unless they are beyond the rival.
    fn size(&mut self) -> Option<u64>;

    /// Runs to the end, or until HashLife is due.
    fn rival_turn(&mut self, progress: &mut Progress<'_>) -> Result<()>;

    /// Runs to the end or, if given the cells' size, while it beats its rival.
    fn hashlife_turn(&mut self, progress: &mut Progress<'_>, size: Option<u64>) -> Result<()>;

    fn take_turns(&mut self, progress: &mut Progress<'_>) -> Result<()> {
        let mut may_hash = true;
        while !progress.remaining.is_zero() {
            let Some(size) = self.size() else { return self.hashlife_turn(progress, None) };
            if may_hash && self.race().is_hashlife_due(size, progress.remaining.to_f64()) {
                let before = progress.remaining.clone();
                self.hashlife_turn(progress, Some(size))?;
                let covered = (&before - &progress.remaining).to_f64();
                may_hash = Self::TRACKS_SIZE
                    && !progress.remaining.is_zero()
                    && self.size().is_some_and(|now| self.race().pattern_grew(size, now, covered));
            } else {
                self.rival_turn(progress)?;
                may_hash = true;
            }
        }
        Ok(())
    }
}

/// Runs the rival a slice at a time, to the end or, if `racing`, until HashLife is due.
///
/// `step` covers at most so many generations, and returns how many and the cells' size. The `first` ones look at
/// every cell, so they say little about the pace.
pub(super) fn run_slices(
    race: &mut Race,
    progress: &mut Progress<'_>,
    (first, racing): (u64, bool),
    mut step: impl FnMut(&mut Progress<'_>, u64) -> Result<(u64, u64)>,
) -> Result<()> {
    step(progress, first)?;
    let mut slice = SHORTEST_SLICE;
    while !progress.remaining.is_zero() {
        let started = Instant::now();
        let (generations, size) = step(progress, slice)?;
        let elapsed = started.elapsed();
        race.rival_ran(size, generations, elapsed.as_secs_f64());
        if elapsed < SLICE {
            slice = slice.saturating_mul(2);
        } else if elapsed > 4 * SLICE {
            slice = (slice / 2).max(SHORTEST_SLICE);
        }
        if racing && race.is_hashlife_due(size, progress.remaining.to_f64()) {
            break;
        }
    }
    Ok(())
}

/// HashLife for its next turn, unless what it remembers would crowd out a script's own values.
pub(super) fn kept<R: LeafRule>(hashlife: Box<HashLife<R>>) -> Option<Box<HashLife<R>>> {
    Some(hashlife).filter(|hashlife| hashlife.bytes() <= budget::max_memory() / 4)
}

/// A turn of HashLife's: leaps of growing length.
pub(super) struct Turn<'a> {
    pub race: &'a mut Race,
    /// That of the cells, if there is a rival to beat.
    pub size: Option<u64>,
    /// While a generation takes HashLife fewer seconds than this, the rival need not be measured again.
    pub clear_lead: f64,
    /// When the cells began to be converted, which counts as part of the turn.
    pub started: Instant,
    /// Whether the rule differs in odd generations.
    pub alternates: bool,
}

impl Turn<'_> {
    pub fn run<R: LeafRule>(mut self, hashlife: &mut HashLife<R>, progress: &mut Progress<'_>) -> Result<()> {
        let first_limit = self.allowance(progress);
        while let Some(shortest) = progress.remaining.0.trailing_zeros() {
            let odd_start = self.alternates && progress.generation.is_odd();
            // Leaps double, so there is progress to show, and to keep after an interrupt. The short ones
            // that make up an uneven distance come first, before the pattern has grown.
            let longest = self.race.streak.0.bits().max(6) - 1;
            let exponent = if odd_start { 0 } else { longest.min(shortest) as u32 };
            let deadline = self
                .allowance(progress)
                .map(|seconds| self.started + Duration::from_secs_f64(seconds.clamp(0.0, 1e9)));
            let finished = hashlife.leap(exponent, odd_start, deadline)?;
            let covered = Int(BigInt::from(u8::from(finished)) << exponent);
            progress.record(&covered);
            self.race.streak.0 += &covered.0;
            let seconds = std::mem::replace(&mut self.started, Instant::now()).elapsed().as_secs_f64();
            let has_more_time = self.race.note_streams(hashlife.parts_streams());
            let may_go_on = self.size.is_none_or(|size| {
                self.race.hashlife_ran(size, covered.to_f64(), seconds)
                    || covered.to_f64() * self.clear_lead > seconds
            });
            if !has_more_time && (!finished || !may_go_on) {
                self.race.hashlife_yielded(first_limit.filter(|_| !finished));
                break;
            }
        }
        Ok(())
    }

    fn allowance(&self, progress: &Progress<'_>) -> Option<f64> {
        self.size.map(|size| self.race.allowance(size, progress.remaining.to_f64()))
    }
}
