//! The functions that an engine has before any script: the table's, Rhai's and the host's.

use std::collections::{BTreeMap, BTreeSet};

use rhai::Engine;

use super::{reference, rhai_help};

/// For each name, the numbers of arguments that it takes. A method's receiver is one of them.
pub(super) struct Natives(BTreeMap<String, BTreeSet<usize>>);

impl Natives {
    pub fn of(engine: &Engine) -> Self {
        let entry = |function: rhai::FuncInfo<'_>| {
            let name = &function.metadata.name;
            rhai::is_valid_identifier(name).then(|| (name.to_string(), function.metadata.num_params))
        };
        let registered = engine.collect_fn_metadata(None, entry, true);
        // A few, such as `type_of`, are built into Rhai's evaluator, so only their help tells of them.
        let forms = rhai_help::functions().flat_map(|page| &page.forms);
        let told = forms.map(|&form| (reference::name_in(form).into(), reference::parameters(form).len()));
        let mut natives = BTreeMap::<_, BTreeSet<_>>::new();
        for (name, count) in registered.into_iter().chain(told) {
            natives.entry(name).or_default().insert(count);
        }
        Self(natives)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    #[cfg(feature = "cli")]
    pub fn takes(&self, name: &str, count: usize) -> bool {
        // These two pass any number of arguments on.
        (["call", "curry"].contains(&name) && count > 0)
            || self.0.get(name).is_some_and(|counts| counts.contains(&count))
    }
}
