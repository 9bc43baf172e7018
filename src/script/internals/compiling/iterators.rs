//! [`Iterators`]: what a `for` goes through, for a loop that Rhai does not drive itself.

use rhai::packages::{BasicBlobPackage, BasicIteratorPackage, Package};
use rhai::{Dynamic, Engine, GlobalRuntimeState, Module};

use super::operation::Evaluated;

pub(crate) type Items = Box<dyn Iterator<Item = Evaluated>>;

/// An engine shows its own to nobody, but those of an imported module can be had.
pub(crate) struct Iterators(GlobalRuntimeState);

impl Iterators {
    /// `own` are the modules with lifebox's.
    pub fn new(engine: &Engine, own: Vec<Module>) -> Self {
        let mut state = engine.new_global_runtime_state();
        // The tag holds whatever holds this.
        state.tag = Dynamic::UNIT;
        state.push_import("", BasicIteratorPackage::new().as_shared_module());
        state.push_import("", BasicBlobPackage::new().as_shared_module());
        for mut module in own {
            module.build_index();
            state.push_import("", module);
        }
        Self(state)
    }

    pub fn of(&self, source: Dynamic) -> Option<Items> {
        self.0.get_iter(source.type_id()).map(|start| start(source))
    }
}
