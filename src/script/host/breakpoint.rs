//! `breakpoint()`: running typed code among the variables of a script that is paused.

use std::collections::BTreeSet;
use std::rc::Rc;

use rhai::{Dynamic, Engine, EvalAltResult, Position};

use super::runtime::{Host, Paused, Runtime};
use super::variables::Variables;
use crate::error::Result;
use crate::script::errors;
use crate::script::failure::Failure;
use crate::script::internals::{self, Frame};
use crate::script::sources::Source;
use crate::script::values;

pub(super) fn register(engine: &mut Engine, host: &Rc<Host>) {
    let host = host.clone();
    internals::on_breakpoint(engine, move |engine, frame, place| {
        // Code that is typed at a breakpoint stops at no other.
        let Some(debugger) = host.debugger.take() else { return Ok(()) };
        let runtime = Runtime { engine, host: &host };
        let mut breakpoint = Breakpoint { runtime, frame };
        breakpoint.note_names();
        let outcome = debugger(runtime, place, &mut breakpoint);
        host.code.paused_variables.take();
        host.debugger.set(Some(debugger).filter(|_| outcome != Ok(false)));
        outcome.map(drop).map_err(|error| Failure::Own(error).into_rhai(&host, Position::NONE))
    });
}

struct Breakpoint<'a> {
    runtime: Runtime<'a>,
    frame: &'a mut dyn Frame,
}

impl Breakpoint<'_> {
    fn names(&self) -> Variables {
        Variables::named(self.frame.scope().iter_raw().map(|(name, ..)| name))
    }

    fn note_names(&self) {
        self.runtime.host.code.paused_variables.replace(Some(self.names()));
    }
}

impl Paused for Breakpoint<'_> {
    fn variables(&self) -> Vec<(String, String)> {
        let (scope, mut seen) = (self.frame.scope(), BTreeSet::new());
        let this = self.frame.this().map(|value| ("this", value));
        let oldest_first: Vec<_> = scope.iter_raw().map(|(name, _, value)| (name, value)).collect();
        // The newer hide older ones of the same name.
        let visible = oldest_first.into_iter().rev().filter(|(name, _)| seen.insert(*name));
        let mut all: Vec<_> =
            visible.chain(this).map(|(name, value)| (name.into(), values::brief(value))).collect();
        all.reverse();
        all
    }

    fn eval(&mut self, source: Source) -> Result<Dynamic> {
        let (unit, code) = self.runtime.host.code.origins.borrow_mut().place(source, "", None)?;
        let outcome = self.runtime.compile(&unit, &code).and_then(|ast| self.frame.eval(&ast));
        self.note_names();
        outcome.map(Dynamic::flatten).or_else(|error| match *error {
            EvalAltResult::Return(value, _) | EvalAltResult::Exit(value, _) => Ok(value),
            _ => Err(errors::explain(error.into(), self.runtime, Some(&unit), &self.names())),
        })
    }
}
