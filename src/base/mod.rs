//! The vocabulary that every other module uses. The crate's root imports these, to keep their paths short.

pub(crate) mod budget;
pub(crate) mod encoding;
pub(crate) mod error;
pub(crate) mod geometry;
pub(crate) mod int;
pub(crate) mod memory;
pub(crate) mod setting;
pub(crate) mod text;
