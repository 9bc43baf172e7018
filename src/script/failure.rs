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

/// Stands among an error's calls for the cell at which it happened. No script can name it.
const AT_CELL: &str = "cell$";

impl Failure {
    /// The same failure, whose report names a cell. What a script catches of its own errors stays as it was.
    pub(super) fn at_cell(self, place: String) -> Self {
        match self {
            Self::Own(error) if error.is_stop() => error.into(),
            Self::Own(error) => error.at(place).into(),
            Self::Script(error) if error.is_catchable() => {
                Box::new(EvalAltResult::ErrorInFunctionCall(AT_CELL.into(), place, error, Position::NONE))
                    .into()
            }
            other => other,
        }
    }
}

/// The innermost place that [`Failure::at_cell`] has given an error.
pub(super) fn cell_of(mut error: &EvalAltResult) -> Option<String> {
    let mut found = None;
    loop {
        error = match error {
            EvalAltResult::ErrorInFunctionCall(name, place, inner, _) => {
                found = if name == AT_CELL { Some(place) } else { found };
                inner
            }
            EvalAltResult::ErrorInModule(_, inner, _) => inner,
            _ => return found.cloned(),
        };
    }
}

/// What a panic is reported as.
pub(super) fn internal_error() -> Error {
    Error::invalid("the script was stopped by an internal error")
}
