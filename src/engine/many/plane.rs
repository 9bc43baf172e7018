//! Stepping many states on the plane, where HashLife takes turns with the engine that goes a generation
//! at a time. In the [`Race`](crate::engine::race::Race), that engine has the part of tiles.

use std::time::Instant;

use super::ManyStates;
use crate::budget;
use crate::engine::MAX_LEVEL;
use crate::engine::bytes::BYTES_PER_LEAF;
use crate::engine::hashlife::HashLife;
use crate::engine::progress::Progress;
use crate::engine::race::{SHORTEST_SLICE, next_slice};
use crate::engine::turn::{Rival, Turn};
use crate::error::Result;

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
        let rival = racing.then_some(Rival { tiles: self.tiles, clear_lead: self.rival_pace / CLEAR_LEAD });
        let result =
            Turn { race: &mut self.race, rival, started, alternates: false }.run(&mut hashlife, progress);
        if progress.remaining != before {
            (self.running, self.planes) = (None, hashlife.export().into());
        }
        // What it remembers must not crowd out a script's own values.
        if hashlife.bytes() <= budget::max_memory() / 4 {
            self.hashlife = Some(hashlife);
        }
        result
    }
}
