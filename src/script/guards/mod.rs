//! Making an engine safe for a stranger's code.
//!
//! Rhai's own size limits rescan values on every call, and miss the host's types, so memory is
//! counted by the budget instead. Those of Rhai's functions that can allocate or loop without
//! bound in one call are replaced here.

mod callback;
mod callbacks;
mod collections;
mod printing;
mod replacer;
pub(super) mod strings;

use std::rc::Rc;

use rhai::{Engine, OptimizationLevel};

use self::replacer::Replacer;
use super::host::Host;
use super::internals;
use super::sources::resolver;
use crate::budget;
use crate::script::host::stack::MAX_CALL_DEPTH;

/// Rhai's count of nested expressions, for an engine that compiles on its host's own stack. A `Sandbox`
/// brings a larger stack, and so raises this to `parse::MAX_PARSER_DEPTH`.
const MAX_PARSER_DEPTH_ON_HOST_STACK: usize = 1000;

pub(super) fn install(engine: &mut Engine, host: &Rc<Host>) {
    engine.set_max_call_levels(MAX_CALL_DEPTH);
    engine.set_max_expr_depths(MAX_PARSER_DEPTH_ON_HOST_STACK, MAX_PARSER_DEPTH_ON_HOST_STACK);
    // The optimiser would join constant strings where no limit sees it.
    engine.set_optimization_level(OptimizationLevel::None);
    engine.disable_symbol("eval");
    resolver::install(engine, host.clone());
    engine.on_progress(|_| budget::check_between_operations().err().map(|stop| stop.to_string().into()));
    let noter = host.clone();
    internals::watch_parser(engine, move |name, at| noter.code.origins.borrow_mut().note_call(name, at));
    let (printer, debugger) = (host.clone(), host.clone());
    engine.on_print(move |text| printer.print(text));
    engine.on_debug(move |text, _, _| debugger.print(text));

    let mut replacer = Replacer { engine, host };
    printing::install(&mut replacer);
    collections::install(&mut replacer);
    callbacks::install(&mut replacer);
    strings::install(&mut replacer);
}
