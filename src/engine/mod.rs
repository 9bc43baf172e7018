//! Holding a board's cells in whichever form steps them fastest.

mod cycle;
mod dense;
mod hashlife;
mod kernel;
mod plane;
mod pool;
mod race;
mod ranged;
#[cfg(test)]
mod tests;
mod tiles;

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use self::dense::Dense;
use self::hashlife::HashLife;
pub(crate) use self::kernel::Kernel;
use self::race::Race;
pub(crate) use self::tiles::Tiles;
use crate::budget;
use crate::error::{Error, Result, bail};
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::{Ranged, Rule};
use crate::text::excerpt;
use crate::tree::Tree;

/// Engines with 64-bit coordinates take trees up to this level, which leaves room to grow.
const MAX_LEVEL: u32 = 60;

/// Generations that repay weaving a dense board. Tests keep their runs short.
const WEAVE_FROM: i64 = if cfg!(test) { 8 } else { 128 };

/// The algorithm that steps a board. It changes the speed, and never the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Whichever is fastest, measured as it runs.
    #[default]
    Auto,
    /// Steps every cell. It runs every grid but the plane.
    Dense,
    /// Steps the parts of the plane that are changing.
    Tiles,
    /// Remembers the future of every square of the plane that it has seen.
    HashLife,
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let all = [Self::Auto, Self::Dense, Self::Tiles, Self::HashLife];
        let found = all.into_iter().find(|algorithm| algorithm.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            Error::invalid(format!("`{}` is not auto, dense, tiles or hashlife", excerpt(name)))
        })
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The form that was last stepped, if it is still up to date.
enum Live {
    None,
    Dense(Box<Dense>),
    Tiles(Box<Tiles>),
}

/// Cells that can be read, edited and stepped under one rule on one grid.
pub(crate) struct Universe {
    kernel: Kernel,
    grid: Grid,
    live: Live,
    /// Made from `live` when it is wanted. Without `live`, it is always there.
    tree: OnceLock<Tree>,
    hashlife: Option<Box<HashLife>>,
    race: Race,
}

/// A request to step, and how far it has got.
struct Journey<'a> {
    generation: &'a mut Int,
    remaining: Int,
    length: f64,
}

impl Journey<'_> {
    fn record(&mut self, generations: &Int) {
        self.generation.0 += &generations.0;
        self.remaining.0 -= &generations.0;
        if !self.remaining.is_zero() {
            budget::report_progress(Some(1.0 - self.remaining.to_f64() / self.length));
        }
    }

    /// Lets an engine count down at most `limit` generations.
    fn cover(&mut self, limit: u64, advance: impl FnOnce(&mut u64) -> Result<()>) -> Result<u64> {
        let wanted = self.remaining.clamped().min(limit);
        let mut left = wanted;
        let result = advance(&mut left);
        self.record(&(wanted - left).into());
        result.map(|()| wanted)
    }
}

impl Universe {
    pub fn new(tree: Tree, rule: Rule, grid: Grid) -> Self {
        Self {
            kernel: Kernel::new(rule),
            grid,
            live: Live::None,
            tree: tree.into(),
            hashlife: None,
            race: Race::default(),
        }
    }

    /// Refuses a grid that could not be stepped within the memory limit.
    pub fn reserve(grid: Grid) -> Result<()> {
        Dense::reserve(grid, (grid.width().unwrap_or(1), grid.height().unwrap_or(1)))
    }

    pub fn rule(&self) -> &Rule {
        &self.kernel.rule
    }

    pub fn grid(&self) -> Grid {
        self.grid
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

    /// The tree, if it can be had without converting.
    #[cfg(feature = "script")]
    pub fn ready_tree(&self) -> Option<&Tree> {
        self.tree.get()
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

    /// Adds to `generation` as it goes, so after an error it tells how far the cells have come.
    pub fn advance(&mut self, generation: &mut Int, count: &Int, algorithm: Algorithm) -> Result<()> {
        let runs_here = match algorithm {
            Algorithm::Auto => true,
            _ if self.rule().ranged().is_some() => {
                bail!("the {algorithm} engine cannot run Larger than Life; use --engine auto")
            }
            Algorithm::Dense => !self.grid.is_plane(),
            Algorithm::Tiles | Algorithm::HashLife => self.grid.is_plane(),
        };
        if !runs_here {
            bail!("the {algorithm} engine cannot run the {}; use --engine auto", self.grid.describe());
        }
        if count.is_zero() {
            return Ok(());
        }
        if *count > 1 {
            budget::report_progress(Some(0.0));
        }
        let mut journey = Journey { generation, remaining: count.clone(), length: count.to_f64() };
        let result = if let Some(rule) = self.rule().ranged().cloned() {
            self.cross_ranged(&mut journey, &rule)
        } else if self.grid.is_plane() {
            self.cross_plane(&mut journey, algorithm)
        } else {
            self.cross_grid(&mut journey)
        };
        if *count > 1 {
            budget::report_progress(None);
        }
        result
    }

    fn cross_ranged(&mut self, journey: &mut Journey<'_>, rule: &Ranged) -> Result<()> {
        while !journey.remaining.is_zero() {
            let next = ranged::step(self.tree(), rule, self.grid)?;
            // Once nothing changes, nothing ever will.
            journey.record(&if next == *self.tree() { journey.remaining.clone() } else { 1.into() });
            self.set_tree(next);
        }
        Ok(())
    }

    fn cross_grid(&mut self, journey: &mut Journey<'_>) -> Result<()> {
        if !matches!(self.live, Live::Dense(_)) {
            let dense = Dense::new(self.tree(), self.kernel.clone(), self.grid, journey.generation.is_odd())?;
            self.live = Live::Dense(Box::new(dense));
        }
        self.tree = OnceLock::new();
        match &mut self.live {
            Live::Dense(dense) if journey.remaining >= WEAVE_FROM => {
                dense.woven(|dense| cycle::advance(dense, journey))
            }
            Live::Dense(dense) => cycle::advance(dense, journey),
            _ => Ok(()),
        }
    }
}
