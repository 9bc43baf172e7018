//! Which captured variables an item may change. The others are not copied again for each item.

use std::any::TypeId;
use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use rhai::{Engine, Module};

use crate::pattern::Pattern;
use crate::script::host::Runtime;
use crate::script::internals::{self, ScriptFunction, convert};
use crate::script::syntax::parse::parse;
use crate::script::syntax::tree::{Kind, Link, Node, Script};
use crate::script::values::packed::Captured;

/// Copying this many values takes less time than reading the code.
const FEW_COPIES: usize = 10_000;

/// Methods that leave their value as it is, besides those of patterns.
const READING: [&str; 22] = [
    "len",
    "is_empty",
    "contains",
    "get",
    "index_of",
    "keys",
    "values",
    "extract",
    "sub_string",
    "map",
    "filter",
    "find",
    "some",
    "all",
    "reduce",
    "order",
    "abs",
    "to_int",
    "to_float",
    "to_string",
    "round",
    "choose",
];

/// Their indices. `copies` is how many values would be copied if they all changed.
pub(super) fn changing_variables(
    captured: &[Captured],
    copies: usize,
    libraries: &[Rc<Module>],
    runtime: Runtime<'_>,
) -> Vec<usize> {
    let code = (copies > FEW_COPIES).then(|| Code::of(libraries, runtime)).flatten();
    let only_reads = |holder: &Option<(Box<str>, usize)>| {
        code.as_ref()
            .zip(holder.as_ref())
            .is_some_and(|(code, (function, parameter))| code.only_reads(function, *parameter))
    };
    (0..captured.len()).filter(|&index| !captured[index].holders.iter().all(only_reads)).collect()
}

/// All that an item can run.
struct Code {
    scripts: Vec<Script>,
    /// The methods that are sure to change nothing.
    reading: HashSet<String>,
}

impl Code {
    fn of(libraries: &[Rc<Module>], runtime: Runtime<'_>) -> Option<Self> {
        let (definitions, mut seen, mut scripts) =
            (runtime.host.code.definitions.borrow(), HashSet::new(), Vec::new());
        for function in libraries.iter().flat_map(|library| ScriptFunction::all_in(library)) {
            let text = definitions.code_of(&function)?;
            if seen.insert(Arc::as_ptr(text)) {
                scripts.push(convert::script(&parse(runtime.engine, text).ok()?));
            }
        }
        // A method of the host's or the script's may have any name, and change `this`.
        let mut has_own_methods = runtime.host.new_engine.get().is_none();
        scripts
            .iter()
            .for_each(|script| script.walk(&mut |node| has_own_methods |= matches!(node.kind, Kind::This)));
        Some(Self {
            scripts,
            reading: if has_own_methods { HashSet::new() } else { reading_methods(runtime.engine) },
        })
    }

    /// Whether each mention of a closure's parameter is of a kind that cannot change it.
    fn only_reads(&self, closure: &str, parameter: usize) -> bool {
        let found =
            self.scripts.iter().find_map(|script| script.function(closure)).filter(|_| closure.contains('$'));
        let Some((function, name)) = found.and_then(|found| Some((found, found.parameters.get(parameter)?)))
        else {
            return false;
        };
        let is_it = |node: &Node| matches!(&node.kind, Kind::Variable(own) if own == name);
        let may_change = |node: &Node| match &node.kind {
            Kind::Closure { function, captured, .. } => captured
                .iter()
                .position(|own| own.text == *name)
                .is_some_and(|inner| !self.only_reads(function, inner)),
            Kind::Chain(root, links) if is_it(root) => {
                links.iter().filter_map(Link::method).any(|call| !self.reading.contains(call.name.as_str()))
            }
            Kind::Call(call) if call.shares_scope => true,
            // These take a copy.
            Kind::Call(call) if call.name != "curry" => false,
            Kind::Let { .. } | Kind::Chain(..) | Kind::Text(_) => false,
            Kind::For { body, .. } => body.iter().any(is_it),
            _ => node.children().into_iter().any(is_it),
        };
        !function.assigns(name) && !function.body.iter().any(is_it) && !function.has_node(may_change)
    }
}

fn reading_methods(engine: &Engine) -> HashSet<String> {
    let functions = internals::registered_functions(engine).into_iter();
    let (of_patterns, others): (HashSet<_>, HashSet<_>) =
        functions.partition(|(_, types)| types.first() == Some(&TypeId::of::<Pattern>()));
    let [of_patterns, others] =
        [of_patterns, others].map(|all| all.into_iter().map(|(name, _)| name).collect::<HashSet<_>>());
    of_patterns.difference(&others).cloned().chain(READING.map(String::from)).collect()
}
