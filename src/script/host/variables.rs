//! The variables that last from one run to the next.
//!
//! Rhai searches a scope from end to end, so once there are many they are set aside by name, and a
//! run gets back only those that its code mentions.

use std::collections::{BTreeMap, HashSet};

use rhai::{Array, Blob, Dynamic, FnPtr, ImmutableString, Map, Scope};

use crate::script::internals::Constants;
use crate::script::syntax::is_in_name;
use crate::{budget, memory};

const MAX_IN_SCOPE: usize = 128;

/// A value that nests deeper than this is taken for a runaway's.
const RUNAWAY_DEPTH: usize = 1000;

#[derive(Default)]
pub(crate) struct Variables {
    scope: Scope<'static>,
    /// No name here is in the scope too.
    set_aside: BTreeMap<String, Dynamic>,
    pub(in crate::script) constants: Constants,
}

impl Variables {
    /// Without values, for hints and completion.
    pub(in crate::script) fn named<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        Self { set_aside: names.map(|name| (name.into(), Dynamic::UNIT)).collect(), ..Self::default() }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.scope.contains(name) || self.set_aside.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.scope.iter_raw().map(|(name, ..)| name).chain(self.set_aside.keys().map(String::as_str))
    }

    pub(in crate::script) fn forget(&mut self, name: &str) {
        drop((self.scope.remove::<Dynamic>(name), self.set_aside.remove(name)));
    }

    /// Makes a variable that replaces none, by adding a number to the name if need be. Returns its name.
    pub(super) fn add_new(&mut self, name: &str, value: Dynamic) -> String {
        let numbered = |number| if number == 1 { name.to_owned() } else { format!("{name}{number}") };
        let name = (1u64..).map(numbered).find(|name| !self.contains(name)).unwrap_or_default();
        self.scope.push_dynamic(name.clone(), value);
        name
    }

    /// The scope to run `code` in.
    pub(in crate::script) fn scope_for(&mut self, code: &str) -> &mut Scope<'static> {
        if reaches_unnamed_variables(code) {
            for (name, value) in std::mem::take(&mut self.set_aside) {
                self.scope.push_dynamic(name, value);
            }
            return &mut self.scope;
        }
        if self.scope.len() > MAX_IN_SCOPE {
            let all = std::mem::take(&mut self.scope).into_iter();
            self.set_aside.extend(all.map(|(name, value, _)| (name, value)));
        }
        if !self.set_aside.is_empty() {
            for word in code.split(|c| !is_in_name(c)) {
                if let Some(value) = self.set_aside.remove(word) {
                    self.scope.push_dynamic(word, value);
                }
            }
        }
        &mut self.scope
    }

    /// After a stop for memory, drops all but the `older` variables of the scope. Nothing more could
    /// run beside a value that is too large or too deep, so its variable is emptied, and named.
    pub(in crate::script) fn make_room(&mut self, older: usize) -> Option<String> {
        self.scope.rewind(older);
        self.constants.borrow_mut().retain(|name, _| self.contains(name));
        let is_short_of_stack = memory::stack::is_short(2 * budget::STACK_MARGIN)
            || memory::in_use() > memory::allocated().max(budget::max_memory() / 8 * 7);
        let is_overgrown = |value: &Dynamic| {
            (budget::holds_too_large_a_value() && own_bytes(value) as u64 > budget::max_memory() / 4)
                || (is_short_of_stack && is_deeper(value, RUNAWAY_DEPTH, &mut HashSet::new()))
        };
        let name = self.scope.iter_raw().find(|(.., value)| is_overgrown(value))?.0.to_owned();
        drop(self.scope.remove::<Dynamic>(&name));
        self.constants.borrow_mut().remove(name.as_str());
        self.scope.push(name.as_str(), ());
        Some(name)
    }
}

/// A call such as `f!()` runs in its caller's scope, and `is_def_var` takes any string.
fn reaches_unnamed_variables(code: &str) -> bool {
    let is_call = |(at, _): (usize, &str)| {
        let name = code[..at].trim_end().rsplit(|c| !is_in_name(c)).next().unwrap_or_default();
        code[at + 1..].trim_start().starts_with('(')
            && !["", "if", "while", "until", "return"].contains(&name)
    };
    code.contains("is_def_var") || code.match_indices('!').any(is_call)
}

fn own_bytes(value: &Dynamic) -> usize {
    let text = value.read_lock::<ImmutableString>().map(|text| text.len());
    let items = || value.read_lock::<Array>().map(|items| items.capacity() * size_of::<Dynamic>());
    text.or_else(items).or_else(|| value.read_lock::<Blob>().map(|bytes| bytes.capacity())).unwrap_or(0)
}

/// `seen` has the captured variables that have been looked into, since they can form cycles.
fn is_deeper(value: &Dynamic, depth: usize, seen: &mut HashSet<*const Dynamic>) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return true };
    if value.is_shared() && !value.read_lock::<Dynamic>().is_some_and(|inner| seen.insert(&raw const *inner))
    {
        return false;
    }
    let mut is_deep = |item: &Dynamic| is_deeper(item, depth, seen);
    value.read_lock::<Array>().is_some_and(|items| items.iter().any(&mut is_deep))
        || value.read_lock::<Map>().is_some_and(|map| map.values().any(&mut is_deep))
        || value.read_lock::<FnPtr>().is_some_and(|function| function.iter_curry().any(&mut is_deep))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scope_stays_small_and_loses_nothing() {
        let (mut variables, engine) = (Variables::default(), rhai::Engine::new());
        let mut run = |code: &str| {
            let scope = variables.scope_for(code);
            (scope.len(), engine.eval_with_scope::<Dynamic>(scope, code).map(|value| value.to_string()).ok())
        };
        run("const FIXED = 7; let total = 0; let shares = || total; let again = 0;");
        for n in 0..1000 {
            let (searched, value) = run(&format!("let v{n} = {n}; let again = again + 1; total += v{n};"));
            assert!(searched < 2 * MAX_IN_SCOPE && value.is_some());
        }
        assert_eq!(run("`${total} ${again} ${v3} ${FIXED}`").1.unwrap(), "499500 1000 3 7");
        assert_eq!(run("FIXED = 8").1, None);
        assert_eq!(run("is_def_var(\"v\" + 5)").1.unwrap(), "true");
        assert!(reaches_unnamed_variables("f!(1)") && !reaches_unnamed_variables("if !(a != b) { !(c) }"));
    }
}
