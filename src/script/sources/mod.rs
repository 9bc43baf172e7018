//! Where code comes from: its text, the files that it imports, and the way back from a function or a position to them.

pub(super) mod definitions;
pub(super) mod imports;
pub(super) mod origins;
pub(super) mod preparing;
pub(super) mod resolver;
mod text;

pub(super) use self::text::{Place, Unit};
pub(crate) use self::text::{Source, read_script};
