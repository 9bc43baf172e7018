//! Why a computation in HashLife unwound. What it had worked out is remembered, so starting again is cheap.

use crate::error::Error;

pub(crate) enum Halt {
    /// The arena must grow, or be collected.
    Full,
    /// The time or the work that was allowed is used up, or another thread has halted.
    Paused,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Halt {
    /// An error if it is one. The other halts are let pass.
    pub fn into_failure(self) -> Result<(), Error> {
        match self {
            Self::Failed(error) => Err(error),
            Self::Full | Self::Paused => Ok(()),
        }
    }
}
