//! Stepping cells: the engines, and the choice between them.

mod bytes;
mod cycle;
mod dense;
mod generations;
mod hashlife;
mod kernel;
mod lookup;
mod many;
mod patches;
#[cfg(test)]
mod plain;
mod plane;
mod pool;
mod progress;
mod race;
mod ranged;
mod running;
#[cfg(test)]
mod samples;
#[cfg(test)]
mod tests;
mod tiles;
mod turn;
mod two_state;
mod universe;

use std::fmt;
use std::str::FromStr;

pub(crate) use self::kernel::Kernel;
#[cfg(feature = "cli")]
pub(crate) use self::kernel::Simd;
pub(crate) use self::tiles::Tiles;
pub(crate) use self::universe::Universe;
use crate::error::{Error, Result};
use crate::text::excerpt;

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
