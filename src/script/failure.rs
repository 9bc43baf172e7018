//! [`Failure`]: an error of lifebox's or of a script's, on its way through Rhai.

use rhai::{Dynamic, EvalAltResult, Position};

use crate::error::Error;

/// Divides an error's message from advice on mending it.
pub(super) const HINT: &str = "\nhelp: ";

pub(crate) enum Failure {
    Own(Error),
    /// From a script's code that was called back.
    Script(Box<EvalAltResult>),
}

pub(crate) type Outcome<T = Dynamic> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Own(error)
    }
}

impl From<Box<EvalAltResult>> for Failure {
    fn from(error: Box<EvalAltResult>) -> Self {
        Self::Script(error)
    }
}

/// Lets a host's script function use `?`. Scripts can catch the error, unless it is a limit or an interrupt.
impl From<Error> for Box<EvalAltResult> {
    fn from(error: Error) -> Self {
        let wrap = if error.is_stop() { EvalAltResult::ErrorTerminated } else { EvalAltResult::ErrorRuntime };
        Self::new(wrap(error.to_string().into(), Position::NONE))
    }
}

/// What a panic is reported as.
pub(super) fn internal_error() -> Error {
    Error::invalid("the script was stopped by an internal error")
}
