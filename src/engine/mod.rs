//! Stepping cells: the engines, and the choice between them.
//!
//! | Where | Job |
//! |---|---|
//! | `universe` | holding the cells, and choosing the engine |
//! | `dense`, `tiles` | two states, on a grid with edges and on the plane |
//! | `bytes`, `generations`, `ranged` | the other kinds of rule. The last two share `patches` |
//! | `hashlife` | regular patterns and huge distances |
//! | `kernel`, `pool`, `progress` | what they share: vectors, threads, and the count of generations |

mod bytes;
mod dense;
mod generations;
mod hashlife;
mod kernel;
mod patches;
pub(crate) mod pool;
mod progress;
mod ranged;
#[cfg(test)]
mod testing;
mod tiles;
mod universe;

use std::fmt;
use std::str::FromStr;

pub(crate) use self::kernel::{Kernel, Simd, prefetch};
use self::progress::Progress;
pub(crate) use self::tiles::Tiles;
pub(crate) use self::universe::Universe;
use crate::error::{Error, Result};
use crate::geometry::Cell;
use crate::text::excerpt;
use crate::tree::Planes;

/// Engines with 64-bit coordinates take trees up to this level, which leaves room to grow.
const MAX_LEVEL: u32 = 60;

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
    /// HashLife that steps streams of spaceships apart where they pass each other, as they do in
    /// self-constructing patterns. It runs two states.
    StreamLife,
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let all = [Self::Auto, Self::Dense, Self::Tiles, Self::HashLife, Self::StreamLife];
        let found = all.into_iter().find(|algorithm| algorithm.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            Error::invalid(format!("`{}` is not auto, dense, tiles, hashlife or streamlife", excerpt(name)))
        })
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What every engine for more than two states can do with the cells that it holds.
trait Running: Send + Sync {
    /// Steps until nothing remains. After an error the cells rest at the generation that was recorded.
    fn advance(&mut self, progress: &mut Progress<'_>) -> Result<()>;

    fn to_planes(&self) -> Planes;

    fn state(&self, cell: Cell) -> u8;

    /// Returns false, and does nothing, if the cell is out of its reach.
    fn try_set(&mut self, cell: Cell, state: u8) -> bool;

    /// How many cells are in each state, if it can tell cheaply. The count for state 0 means nothing.
    fn count_states(&self) -> Option<Vec<u64>>;

    /// How many cells are not in state 0, if it keeps count. Under marks it must not.
    fn count_occupied(&self) -> Option<u64> {
        None
    }
}
