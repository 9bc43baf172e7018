//! The one error type of the crate.

use std::fmt;

/// A result whose error is lifebox's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in a sentence for the user, with a [kind](Error::kind) for programs.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, String, Option<Site>)>);

/// The place in a model's code with which a message starts. That code is not the running script's, so its line comes along.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Site {
    pub file: String,
    /// Both count from 1.
    pub line: usize,
    pub column: usize,
    pub code: String,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument, a pattern or a script is wrong.
    Invalid,
    /// A file could not be read or written.
    Io,
    /// The sandbox does not allow this path.
    Refused,
    /// The work needs more memory than its [`Budget`](crate::Budget) allows.
    MemoryLimit,
    /// The work took longer than its [`Budget`](crate::Budget) allows.
    TimeLimit,
    /// [`Budget::interrupt`](crate::Budget::interrupt) was called.
    Interrupted,
    /// A script has written as many bytes or files as one run may.
    WriteLimit,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new((kind, message.into(), None)))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// A failed file operation, such as `io("read", path, error)`.
    pub(crate) fn io(verb: &str, path: &std::path::Path, error: &std::io::Error) -> Self {
        let cause = error.to_string();
        let cause = cause.split(" (os error").next().unwrap_or_default();
        Self::new(ErrorKind::Io, format!("cannot {verb} {}: {cause}", path.display()))
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// Puts a place in a model's code before the message.
    pub(crate) fn in_model(self, site: Site) -> Self {
        Self(Box::new((self.kind(), format!("{site}, {self}"), Some(site))))
    }

    /// That place, and the message without it.
    pub(crate) fn site(&self) -> Option<(&Site, &str)> {
        let site = self.0.2.as_ref()?;
        Some((site, self.0.1.strip_prefix(&format!("{site}, "))?))
    }

    /// Whether the budget ended the work, rather than anything wrong with the request.
    pub(crate) fn is_stop(&self) -> bool {
        use ErrorKind::{Interrupted, MemoryLimit, TimeLimit, WriteLimit};
        matches!(self.kind(), MemoryLimit | TimeLimit | WriteLimit | Interrupted)
    }

    /// Puts the place, such as a file name, before the message.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        if self.is_stop() { self } else { Self::new(self.kind(), format!("{place}: {self}")) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

/// Shows the message, since `main` and `unwrap` print errors this way.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}

/// Returns an [`ErrorKind::Invalid`] error with a formatted message.
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::error::Error::invalid(format!($($message)*)).into())
    };
}
pub(crate) use bail;
