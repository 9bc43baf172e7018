//! A turn of HashLife's: leaps of growing length, to the end or until the [`Race`] calls for its rival.

use std::time::{Duration, Instant};

use num_bigint::BigInt;

use super::hashlife::{HashLife, LeafRule};
use super::progress::Progress;
use super::race::Race;
use crate::error::Result;
use crate::int::Int;

/// The engine that HashLife has to beat.
#[derive(Clone, Copy)]
pub(super) struct Rival {
    /// The size of the cells, as the race counts it.
    pub tiles: u64,
    /// While a generation takes HashLife fewer seconds than this, the rival need not be measured again.
    pub clear_lead: f64,
}

pub(super) struct Turn<'a> {
    pub race: &'a mut Race,
    pub rival: Option<Rival>,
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
            let may_go_on = self.rival.is_none_or(|Rival { tiles, clear_lead }| {
                self.race.hashlife_ran(tiles, covered.to_f64(), seconds)
                    || covered.to_f64() * clear_lead > seconds
            });
            if !has_more_time && (!finished || !may_go_on) {
                self.race.hashlife_yielded(first_limit.filter(|_| !finished));
                break;
            }
        }
        Ok(())
    }

    fn allowance(&self, progress: &Progress<'_>) -> Option<f64> {
        self.rival.map(|rival| self.race.allowance(rival.tiles, progress.remaining.to_f64()))
    }
}
