//! Stepping on the plane, where tiles and HashLife take turns as the [`Race`] decides.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::hashlife::{HashLife, Streams};
use super::progress::Progress;
use super::race::{Race, SHORTEST_SLICE, next_slice};
use super::tiles::{BYTES_PER_LEAF, Tiles};
use super::turn::{Rival, Turn};
use super::two_state::{Live, TwoState};
use super::{Algorithm, MAX_LEVEL};
use crate::budget;
use crate::error::{Result, bail};
use crate::setting::Setting;

/// Whoever steps this little at a time will probably ask for the population.
const SHORT_STEP: f64 = 16.0;

/// Generations that repay taking spaceships out of the tiles.
const LONG_STEP: i64 = 512;

/// Generations between looks at the clock, when tiles catch up with HashLife.
const CATCH_UP_SLICE: u64 = 32;

impl TwoState {
    pub(super) fn cross_plane(&mut self, progress: &mut Progress<'_>, algorithm: Algorithm) -> Result<()> {
        if let Live::Tiles(tiles) = &mut self.live
            && progress.length <= SHORT_STEP
            && matches!(algorithm, Algorithm::Auto | Algorithm::Tiles)
        {
            self.tree = OnceLock::new();
            return progress.cover(u64::MAX, |remaining| tiles.advance(remaining, true)).map(drop);
        }
        let mut may_hash = true;
        while !progress.remaining.is_zero() {
            let tiles = self.survey();
            match (algorithm, tiles) {
                (Algorithm::HashLife, _) => self.run_hashlife(progress, None, Streams::Never)?,
                (Algorithm::StreamLife, _) => self.run_hashlife(progress, None, Streams::Always)?,
                (Algorithm::Auto, None) => self.run_hashlife(progress, None, Streams::WhereItPays)?,
                (Algorithm::Auto, Some(tiles))
                    if may_hash && self.race.is_hashlife_due(tiles, progress.remaining.to_f64()) =>
                {
                    let before = progress.remaining.clone();
                    self.run_hashlife(progress, Some(tiles), Streams::WhereItPays)?;
                    let covered = (&before - &progress.remaining).to_f64();
                    may_hash = !progress.remaining.is_zero()
                        && self.survey().is_some_and(|now| self.race.pattern_grew(tiles, now, covered));
                }
                _ => {
                    self.run_tiles(progress, algorithm == Algorithm::Auto)?;
                    may_hash = true;
                }
            }
        }
        Ok(())
    }

    /// About how many tiles the cells take, unless that is out of the question. Tells the race of a new tree.
    fn survey(&mut self) -> Option<u64> {
        if let Live::Tiles(tiles) = &self.live {
            return Some(tiles.tile_count() as u64);
        }
        let leaves = self.tree().expanded_leaves();
        self.race.note_density(self.tree().root().population(), leaves);
        let fits = leaves <= budget::free_memory() / BYTES_PER_LEAF && self.tree().level() <= MAX_LEVEL;
        fits.then(|| 2 * leaves + 1)
    }

    /// Runs to the end or, if `racing`, until HashLife is due.
    fn run_tiles(&mut self, progress: &mut Progress<'_>, racing: bool) -> Result<()> {
        if !matches!(self.live, Live::Tiles(_)) {
            if self.tree().level() > MAX_LEVEL {
                let auto = Setting::AutoEngine;
                bail!("the tiles engine cannot reach cells beyond 2^{}; use {auto}", MAX_LEVEL - 1);
            }
            let bytes = u128::from(self.tree().expanded_leaves()) * u128::from(BYTES_PER_LEAF / 2);
            budget::reserve(bytes, || "the tiles engine".into())?;
            self.live = Live::Tiles(Box::new(Tiles::new(
                self.tree(),
                self.kernel.clone(),
                progress.generation.is_odd(),
            )?));
        }
        let Live::Tiles(tiles) = &mut self.live else { return Ok(()) };
        self.tree = OnceLock::new();
        if progress.length <= SHORT_STEP {
            return progress.cover(u64::MAX, |remaining| tiles.advance(remaining, true)).map(drop);
        }
        let result = run_slices(tiles, progress, &mut self.race, racing);
        tiles.land_ships();
        result
    }

    /// Runs to the end or, if there are `rival` tiles, while it beats them.
    fn run_hashlife(
        &mut self,
        progress: &mut Progress<'_>,
        rival: Option<u64>,
        streams: Streams,
    ) -> Result<()> {
        let started = Instant::now();
        let mut hashlife =
            self.hashlife.take().unwrap_or_else(|| Box::new(HashLife::new(self.kernel.clone())));
        hashlife.set_streams(streams);
        hashlife.load(self.tree())?;
        let before = progress.remaining.clone();
        let turn = Turn {
            race: &mut self.race,
            rival: rival.map(|tiles| Rival { tiles, clear_lead: 0.0 }),
            started,
            alternates: self.kernel.rule.alternates(),
        };
        let result = turn.run(&mut hashlife, progress);
        let covered = (&before - &progress.remaining).clamped();
        let has_lost = rival
            .is_some_and(|tiles| covered as f64 * self.race.pace(tiles) < started.elapsed().as_secs_f64());
        if covered > 0 && !(has_lost && self.catch_up(covered, started.elapsed())) {
            self.set_tree(hashlife.export());
        }
        // What it remembers must not crowd out a script's own values.
        if hashlife.bytes() <= budget::max_memory() / 4 {
            self.hashlife = Some(hashlife);
        }
        result
    }

    /// Steps the tiles, if there are any, over what HashLife covered in a losing turn. New tiles would
    /// all be awake, and have no recordings. Gives up after the `time` that HashLife took, which had
    /// then not lost after all: the pattern may have grown since tiles were measured.
    fn catch_up(&mut self, mut generations: u64, time: Duration) -> bool {
        let Live::Tiles(tiles) = &mut self.live else { return false };
        self.tree = OnceLock::new();
        let started = Instant::now();
        while generations > 0 {
            let mut slice = generations.min(CATCH_UP_SLICE);
            generations -= slice;
            if started.elapsed() >= time || tiles.advance(&mut slice, false).is_err() {
                return false;
            }
        }
        true
    }
}

/// Runs tiles a little at a time, telling the race their pace.
fn run_slices(tiles: &mut Tiles, progress: &mut Progress<'_>, race: &mut Race, racing: bool) -> Result<()> {
    let is_long = progress.remaining >= LONG_STEP;
    let advance = |tiles: &mut Tiles, remaining: &mut u64| {
        if is_long { tiles.advance_unseen(remaining) } else { tiles.advance(remaining, false) }
    };
    // The first round updates every tile, so it says little about the pace.
    progress.cover(8, |remaining| advance(tiles, remaining))?;
    let mut slice = SHORTEST_SLICE;
    while !progress.remaining.is_zero() {
        let started = Instant::now();
        let generations = progress.cover(slice, |remaining| advance(tiles, remaining))?;
        let elapsed = started.elapsed();
        race.tiles_ran(tiles.tile_count() as u64, generations, elapsed.as_secs_f64());
        slice = next_slice(slice, elapsed);
        if racing && race.is_hashlife_due(tiles.tile_count() as u64, progress.remaining.to_f64()) {
            break;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Grid;
    use crate::int::Int;
    use crate::pattern::Pattern;
    use crate::rule::Rule;

    /// Tiles alone would never finish, and HashLife is not worth starting for a few generations.
    #[test]
    fn a_gun_goes_from_tiles_to_hashlife() {
        let (gun, life): (Pattern, Rule) = ("gosper-glider-gun".parse().unwrap(), "B3/S23".parse().unwrap());
        let mut cells = TwoState::new(gun.tree, life.block().unwrap().clone(), Grid::plane());
        let mut generation = Int::default();
        let mut step = |cells: &mut TwoState, count: i64| {
            cells.advance(&mut Progress::new(&mut generation, &count.into()), Algorithm::Auto).unwrap();
            (matches!(cells.live, Live::Tiles(_)), cells.population())
        };
        assert_eq!(step(&mut cells, 30), (true, 41.into()));
        assert_eq!(step(&mut cells, 30 << 40), (false, (41 + (5_i64 << 40)).into()));
    }

    #[test]
    fn tiles_catch_up_only_while_there_is_time() {
        let (gun, life): (Pattern, Rule) = ("gosper-glider-gun".parse().unwrap(), "B3/S23".parse().unwrap());
        let mut cells = TwoState::new(gun.tree, life.block().unwrap().clone(), Grid::plane());
        cells.advance(&mut Progress::new(&mut Int::default(), &30.into()), Algorithm::Tiles).unwrap();
        assert!(cells.catch_up(90, Duration::MAX));
        assert_eq!(cells.population(), 56);
        assert!(!cells.catch_up(1 << 40, Duration::ZERO));
    }
}
