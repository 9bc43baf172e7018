//! The functions that an engine has before any script: the table's, Rhai's and the host's.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use rhai::Engine;

use super::rhai_manual;
use crate::script::{internals, reference};

/// They are listed when they are first asked for, which takes a moment.
pub(in crate::script) struct Natives<'a> {
    engine: &'a Engine,
    /// For each name, the numbers of arguments that it takes. A method's receiver is one of them.
    counts: OnceCell<BTreeMap<String, BTreeSet<usize>>>,
}

impl<'a> Natives<'a> {
    pub fn of(engine: &'a Engine) -> Self {
        Self { engine, counts: OnceCell::new() }
    }

    fn counts(&self) -> &BTreeMap<String, BTreeSet<usize>> {
        self.counts.get_or_init(|| {
            // A few, such as `type_of`, are built into Rhai's evaluator, so only their help tells of them.
            let forms = rhai_manual::functions().flat_map(|page| &page.forms);
            let told =
                forms.map(|&form| (reference::name_in(form).into(), reference::parameters(form).len()));
            let registered = internals::registered_functions(self.engine).into_iter();
            let mut counts = BTreeMap::<_, BTreeSet<_>>::new();
            for (name, count) in registered.map(|(name, types)| (name, types.len())).chain(told) {
                counts.entry(name).or_default().insert(count);
            }
            counts
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.counts().keys().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.counts().contains_key(name)
    }

    pub fn takes(&self, name: &str, count: usize) -> bool {
        // These two pass any number of arguments on.
        (["call", "curry"].contains(&name) && count > 0)
            || self.counts().get(name).is_some_and(|counts| counts.contains(&count))
    }
}
