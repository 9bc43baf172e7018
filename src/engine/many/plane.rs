//! Stepping many states on the plane, where HashLife takes turns with the engine that goes a generation
//! at a time. In the [`Race`](crate::engine::race::Race), that engine has the part of tiles.

use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::BigInt;

use super::ManyStates;
use crate::budget;
use crate::engine::MAX_LEVEL;
use crate::engine::bytes::BYTES_PER_LEAF;
use crate::engine::hashlife::HashLife;
use crate::engine::lookup::Lookup;
use crate::engine::progress::Progress;
use crate::engine::race::{SHORTEST_SLICE, next_slice};
use crate::error::Result;
use crate::int::Int;

/// A step this short is not worth timing.
const SHORT_STEP: f64 = 16.0;

/// While HashLife is this many times as fast, measuring its rival again would cost more than it tells.
const CLEAR_LEAD: f64 = 1.5;

/// Converting a leaf with states takes about as long as converting this many tiles.
const TILES_PER_LEAF: u64 = 8;

impl ManyStates {
    pub(super) fn race(&mut self, progress: &mut Progress<'_>) -> Result<()> {
        if self.running.is_some() && progress.length <= SHORT_STEP {
            return self.start()?.advance(progress);
        }
        let mut may_hash = true;
        while !progress.remaining.is_zero() {
            if self.running.is_none() {
                let cells = self.planes().occupied();
                let leaves = cells.expanded_leaves();
                if cells.level() > MAX_LEVEL || leaves > budget::free_memory() / BYTES_PER_LEAF {
                    return self.run_hashlife(progress, false);
                }
                self.tiles = TILES_PER_LEAF * leaves + 1;
            }
            if may_hash && self.is_hashlife_due(progress) {
                self.run_hashlife(progress, true)?;
                may_hash = false;
            } else {
                self.run_rival(progress)?;
                may_hash = true;
            }
        }
        Ok(())
    }

    fn is_hashlife_due(&self, progress: &Progress<'_>) -> bool {
        self.race.is_hashlife_due(self.tiles, progress.remaining.to_f64())
    }

    /// Runs to the end, or until HashLife is due.
    fn run_rival(&mut self, progress: &mut Progress<'_>) -> Result<()> {
        // The first generation looks at every cell, so it says little about the pace.
        progress.part(1, |part| self.start()?.advance(part))?;
        let mut slice = SHORTEST_SLICE;
        while !progress.remaining.is_zero() {
            let started = Instant::now();
            let generations = progress.part(slice, |part| self.start()?.advance(part))?;
            let elapsed = started.elapsed();
            self.race.tiles_ran(self.tiles, generations, elapsed.as_secs_f64());
            self.rival_pace = elapsed.as_secs_f64() / generations as f64;
            slice = next_slice(slice, elapsed);
            if self.is_hashlife_due(progress) {
                break;
            }
        }
        Ok(())
    }

    /// Runs to the end or, if `racing`, while it beats its rival.
    pub(super) fn run_hashlife(&mut self, progress: &mut Progress<'_>, racing: bool) -> Result<()> {
        let (started, lookup) = (Instant::now(), self.lookup()?);
        let mut hashlife = self.hashlife.take().unwrap_or_else(|| Box::new(HashLife::new(lookup)));
        hashlife.load(self.planes())?;
        let before = progress.remaining.clone();
        let result = self.leap_along(&mut hashlife, progress, racing, started);
        if progress.remaining != before {
            (self.running, self.planes) = (None, hashlife.export().into());
        }
        // What it remembers must not crowd out a script's own values.
        if hashlife.bytes() <= budget::max_memory() / 4 {
            self.hashlife = Some(hashlife);
        }
        result
    }

    fn leap_along(
        &mut self,
        hashlife: &mut HashLife<Arc<Lookup>>,
        progress: &mut Progress<'_>,
        racing: bool,
        mut started: Instant,
    ) -> Result<()> {
        let (race, tiles) = (&mut self.race, self.tiles);
        let first_limit = race.allowance(tiles, progress.remaining.to_f64());
        while let Some(shortest) = progress.remaining.0.trailing_zeros() {
            // Leaps double, so there is progress to show, and to keep after an interrupt. The short ones
            // that make up an uneven distance come first, before the pattern has grown.
            let exponent = shortest.min(race.streak.0.bits().max(6) - 1) as u32;
            let limit = race.allowance(tiles, progress.remaining.to_f64()).clamp(0.0, 1e9);
            let deadline = racing.then(|| started + Duration::from_secs_f64(limit));
            let finished = hashlife.leap(exponent, false, deadline)?;
            let covered = Int(BigInt::from(u8::from(finished)) << exponent);
            progress.record(&covered);
            race.streak.0 += &covered.0;
            let seconds = std::mem::replace(&mut started, Instant::now()).elapsed().as_secs_f64();
            let is_clearly_ahead = covered.to_f64() * self.rival_pace > CLEAR_LEAD * seconds;
            if racing
                && !((race.hashlife_ran(tiles, covered.to_f64(), seconds) || is_clearly_ahead) && finished)
            {
                race.hashlife_yielded((!finished).then_some(first_limit));
                break;
            }
        }
        Ok(())
    }
}
