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
/// Likewise for the run of a sweep.
const IN_RUN: &str = "run$";

impl Failure {
    /// The same failure, whose report names a cell. What a script catches of its own errors stays as it was.
    pub(super) fn at_cell(self, place: String) -> Self {
        self.at(AT_CELL, place)
    }

    /// Likewise for the run of a sweep.
    pub(super) fn in_run(self, place: String) -> Self {
        self.at(IN_RUN, place)
    }

    fn at(self, kind: &str, place: String) -> Self {
        match self {
            Self::Own(error) if error.is_stop() => error.into(),
            Self::Own(error) => error.at(place).into(),
            Self::Script(error) if error.is_catchable() => {
                Box::new(EvalAltResult::ErrorInFunctionCall(kind.into(), place, error, Position::NONE)).into()
            }
            other => other,
        }
    }
}

/// The innermost run and cell that an error has been given, as the start of its message.
pub(super) fn run_and_cell_of(mut error: &EvalAltResult) -> String {
    let (mut run, mut cell) = (None, None);
    loop {
        error = match error {
            EvalAltResult::ErrorInFunctionCall(name, place, inner, _) => {
                run = if name == IN_RUN { Some(place) } else { run };
                cell = if name == AT_CELL { Some(place) } else { cell };
                inner
            }
            EvalAltResult::ErrorInModule(_, inner, _) => inner,
            _ => return run.into_iter().chain(cell).map(|place| format!("{place}: ")).collect(),
        };
    }
}

/// What a panic is reported as.
pub(super) fn internal_error() -> Error {
    Error::invalid("the script was stopped by an internal error")
}
