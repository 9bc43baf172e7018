//! What there is to call, for `help`, completion, hints and the reference page.

pub(super) mod cell;
pub(super) mod natives;
pub(crate) mod reference;
pub(super) mod rhai_manual;
