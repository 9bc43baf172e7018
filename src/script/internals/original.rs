//! [`Original`]: a node of Rhai's own tree, which the rest of the code can hold but not read.

use std::rc::Rc;

/// It has no operands. Its name's hashes, which only Rhai's parser can make, let Rhai run it again.
#[derive(Clone)]
pub(crate) struct Original(pub(super) Rc<rhai::Expr>);

impl Original {
    pub(in crate::script) fn position(&self) -> rhai::Position {
        self.0.position()
    }
}
