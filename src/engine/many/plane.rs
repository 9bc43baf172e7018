//! Stepping many states on the plane, where HashLife takes turns with the engine that goes a generation
//! at a time. In the [`Race`](crate::engine::race::Race), that engine has the part of tiles.

use std::time::Instant;

use super::ManyStates;
use crate::budget;
use crate::engine::MAX_LEVEL;
use crate::engine::bytes::BYTES_PER_LEAF;
use crate::engine::hashlife::HashLife;
use crate::engine::progress::Progress;
use crate::engine::race::Race;
use crate::engine::turn::{TakesTurns, Turn, kept, run_slices};
use crate::error::Result;

/// While HashLife is this many times as fast, measuring its rival again would cost more than it tells.
const CLEAR_LEAD: f64 = 1.5;

/// Converting a leaf with states takes about as long as converting this many tiles.
const TILES_PER_LEAF: u64 = 8;

impl TakesTurns for ManyStates {
    const TRACKS_SIZE: bool = false;

    fn race(&mut self) -> &mut Race {
        &mut self.race
    }

    fn size(&mut self) -> Option<u64> {
        if self.running.is_none() {
            let cells = self.planes().occupied();
            let leaves = cells.expanded_leaves();
            if cells.level() > MAX_LEVEL || leaves > budget::free_memory() / BYTES_PER_LEAF {
                return None;
            }
            self.size = TILES_PER_LEAF * leaves + 1;
        }
        Some(self.size)
    }

    fn rival_turn(&mut self, progress: &mut Progress<'_>) -> Result<()> {
        self.start()?;
        let Some(running) = &mut self.running else { return Ok(()) };
        run_slices(&mut self.race, progress, (1, true), |progress, limit| {
            Ok((progress.part(limit, |part| running.advance(part))?, self.size))
        })
    }

    fn hashlife_turn(&mut self, progress: &mut Progress<'_>, size: Option<u64>) -> Result<()> {
        let (started, lookup) = (Instant::now(), self.lookup()?);
        let mut hashlife = self.hashlife.take().unwrap_or_else(|| Box::new(HashLife::new(lookup)));
        hashlife.load(self.planes())?;
        let before = progress.remaining.clone();
        let clear_lead = self.race.latest_pace / CLEAR_LEAD;
        let turn = Turn { race: &mut self.race, size, clear_lead, started, alternates: false };
        let result = turn.run(&mut hashlife, progress);
        if progress.remaining != before {
            (self.running, self.planes) = (None, hashlife.export().into());
        }
        self.hashlife = kept(hashlife);
        result
    }
}
