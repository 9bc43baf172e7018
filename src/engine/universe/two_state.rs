//! Holding two-state cells under a 3×3 rule in whichever form steps them fastest.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::race::Race;
use super::turns::{SHORT_STEP, TakesTurns, Turn, kept, run_slices};
use crate::budget;
use crate::engine::dense::Dense;
use crate::engine::hashlife::{HashLife, Streams};
use crate::engine::kernel::Kernel;
use crate::engine::progress::Progress;
use crate::engine::tiles::{BYTES_PER_LEAF, Tiles};
use crate::engine::{Algorithm, MAX_LEVEL};
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::BlockRule;
use crate::setting::Setting;
use crate::tree::Tree;

/// The form that was last stepped, if it is still up to date.
pub(super) enum Live {
    None,
    Dense(Box<Dense>),
    Tiles(Box<Tiles>),
}

/// Cells that can be read, edited and stepped under one rule on one grid.
pub(super) struct TwoState {
    pub kernel: Kernel,
    grid: Grid,
    pub live: Live,
    /// Made from `live` when it is wanted. Without `live`, it is always there.
    pub tree: OnceLock<Tree>,
    pub hashlife: Option<Box<HashLife>>,
    pub race: Race,
}

impl TwoState {
    pub fn new(tree: Tree, rule: BlockRule, grid: Grid) -> Self {
        Self {
            kernel: Kernel::new(rule),
            grid,
            live: Live::None,
            tree: tree.into(),
            hashlife: None,
            race: Race::default(),
        }
    }

    pub fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| match &self.live {
            Live::Dense(dense) => dense.to_tree(),
            Live::Tiles(tiles) => tiles.to_tree(),
            Live::None => Tree::default(),
        })
    }

    /// Replaces the cells, and keeps what HashLife has learnt.
    pub fn set_tree(&mut self, tree: Tree) {
        (self.live, self.tree) = (Live::None, tree.into());
    }

    pub fn get(&self, cell: Cell) -> bool {
        match (self.tree.get(), &self.live) {
            (None, Live::Dense(dense)) => dense.get(cell),
            (None, Live::Tiles(tiles)) => tiles.get(cell),
            _ => self.tree().get(cell),
        }
    }

    /// The cell must be on the grid.
    pub fn toggle(&mut self, cell: Cell) {
        let alive = !self.get(cell);
        let is_near = cell.0.unsigned_abs().max(cell.1.unsigned_abs()) < 1 << (MAX_LEVEL - 1);
        let done = match &mut self.live {
            Live::Dense(dense) => dense.try_set(cell, alive),
            Live::Tiles(tiles) if is_near => {
                tiles.toggle(cell);
                true
            }
            _ => false,
        };
        if done { self.tree = OnceLock::new() } else { self.set_tree(self.tree().with_cell(cell, alive)) }
    }

    pub fn population(&self) -> Int {
        match (self.tree.get(), &self.live) {
            (None, Live::Dense(dense)) => dense.population().into(),
            (None, Live::Tiles(tiles)) => tiles.population().into(),
            _ => self.tree().population(),
        }
    }

    /// The algorithm must be one that runs the grid.
    pub fn advance(&mut self, progress: &mut Progress<'_>, algorithm: Algorithm) -> Result<()> {
        if self.grid.is_plane() { self.cross_plane(progress, algorithm) } else { self.cross_grid(progress) }
    }

    fn cross_grid(&mut self, progress: &mut Progress<'_>) -> Result<()> {
        if !matches!(self.live, Live::Dense(_)) {
            let dense =
                Dense::new(self.tree(), self.kernel.clone(), self.grid, progress.generation.is_odd())?;
            self.live = Live::Dense(Box::new(dense));
        }
        self.tree = OnceLock::new();
        match &mut self.live {
            Live::Dense(dense) => dense.advance_skipping_cycles(progress),
            _ => Ok(()),
        }
    }
}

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
        match algorithm {
            Algorithm::Auto => self.take_turns(progress),
            Algorithm::HashLife => self.run_hashlife(progress, None, Streams::Never),
            Algorithm::StreamLife => self.run_hashlife(progress, None, Streams::Always),
            Algorithm::Tiles | Algorithm::Dense => self.run_tiles(progress, false),
        }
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
        let is_long = progress.remaining >= LONG_STEP;
        let result = run_slices(&mut self.race, progress, (8, racing), |progress, limit| {
            let advance = |left: &mut u64| {
                if is_long { tiles.advance_unseen(left) } else { tiles.advance(left, false) }
            };
            Ok((progress.cover(limit, advance)?, tiles.tile_count() as u64))
        });
        tiles.land_ships();
        result
    }

    /// Runs to the end or, if given the cells' size, while it beats the tiles.
    fn run_hashlife(
        &mut self,
        progress: &mut Progress<'_>,
        size: Option<u64>,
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
            size,
            clear_lead: 0.0,
            started,
            alternates: self.kernel.rule.alternates(),
        };
        let result = turn.run(&mut hashlife, progress);
        let covered = (&before - &progress.remaining).clamped();
        let has_lost =
            size.is_some_and(|size| covered as f64 * self.race.pace(size) < started.elapsed().as_secs_f64());
        if covered > 0 && !(has_lost && self.catch_up(covered, started.elapsed())) {
            self.set_tree(hashlife.export());
        }
        self.hashlife = kept(hashlife);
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

impl TakesTurns for TwoState {
    const TRACKS_SIZE: bool = true;

    fn race(&mut self) -> &mut Race {
        &mut self.race
    }

    /// It also tells the race of a new tree.
    fn size(&mut self) -> Option<u64> {
        if let Live::Tiles(tiles) = &self.live {
            return Some(tiles.tile_count() as u64);
        }
        let leaves = self.tree().expanded_leaves();
        self.race.note_density(self.tree().root().population(), leaves);
        let fits = leaves <= budget::free_memory() / BYTES_PER_LEAF && self.tree().level() <= MAX_LEVEL;
        fits.then(|| 2 * leaves + 1)
    }

    fn rival_turn(&mut self, progress: &mut Progress<'_>) -> Result<()> {
        self.run_tiles(progress, true)
    }

    fn hashlife_turn(&mut self, progress: &mut Progress<'_>, size: Option<u64>) -> Result<()> {
        self.run_hashlife(progress, size, Streams::WhereItPays)
    }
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
        // Steps this short are not timed, so a busy machine changes nothing.
        assert_eq!([15, 15].map(|count| step(&mut cells, count))[1], (true, 41.into()));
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
