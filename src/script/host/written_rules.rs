//! The rules that were made from closures, kept so that they can be made again when a captured variable changes.

use std::cell::Cell;
use std::collections::{HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use rhai::{Array, Dynamic, FnPtr, Map};

use crate::budget;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::script::internals::Environment;
use crate::script::values::{self, Notation};

/// The function that makes a rule from its source. No script can name it.
pub(in crate::script) const MAKE_RULE: &str = "rule$";

/// `undo` or a name can bring back an earlier rule, so this many are kept.
const MOST_KEPT: usize = 64;

pub(in crate::script) struct WrittenRule {
    pub id: u64,
    /// The closure or the map.
    pub source: Dynamic,
    pub environment: Environment,
    /// The [`fingerprint`] from which it was last made.
    pub latest: Cell<u64>,
}

#[derive(Clone, Default)]
pub(crate) struct WrittenRules(VecDeque<Rc<WrittenRule>>);

impl WrittenRules {
    pub(in crate::script) fn add(&mut self, written: WrittenRule) {
        self.0.truncate(MOST_KEPT - 1);
        self.0.push_front(written.into());
    }

    /// What a rule was made from.
    pub(in crate::script) fn of(&self, rule: &Rule) -> Option<Rc<WrittenRule>> {
        let (id, _) = rule.label().made_from?;
        self.0.iter().find(|written| written.id == id).cloned()
    }
}

/// A hash of a value, with all that its closures captured. Nothing if they captured no variable, or
/// if a method of one is running, so that it cannot be read.
pub(in crate::script) fn fingerprint(value: &Dynamic) -> Result<Option<u64>> {
    let (mut hasher, mut variables) = (DefaultHasher::new(), HashSet::new());
    Ok((add(value, &mut hasher, &mut variables)? && !variables.is_empty()).then(|| hasher.finish()))
}

/// Returns whether it could all be read.
fn add(value: &Dynamic, hasher: &mut DefaultHasher, variables: &mut HashSet<*const Dynamic>) -> Result<bool> {
    // This watches the stack too.
    budget::check_between_operations()?;
    let Some(inner) = value.read_lock::<Dynamic>() else { return Ok(false) };
    // A closure can hold itself.
    if value.is_shared() && !variables.insert(&raw const *inner) {
        return Ok(true);
    }
    let mut add_all = |hasher: &mut DefaultHasher, items: &mut dyn Iterator<Item = &Dynamic>| {
        items
            .map(|item| add(item, hasher, variables))
            .find(|is_read| *is_read != Ok(true))
            .unwrap_or(Ok(true))
    };
    inner.type_id().hash(hasher);
    if let Some(items) = inner.read_lock::<Array>() {
        items.len().hash(hasher);
        return add_all(hasher, &mut items.iter());
    } else if let Some(map) = inner.read_lock::<Map>() {
        map.keys().for_each(|key| key.hash(hasher));
        return add_all(hasher, &mut map.values());
    } else if let Some(function) = inner.read_lock::<FnPtr>() {
        function.fn_name().hash(hasher);
        return add_all(hasher, &mut function.iter_curry());
    } else if let Some(pattern) = inner.read_lock::<Pattern>() {
        pattern.hash(hasher);
    } else if inner.is_int() || inner.is_float() || inner.is_string() {
        inner.hash(hasher);
    } else {
        values::write(&inner, Notation::Rhai, None)?.hash(hasher);
    }
    Ok(true)
}
