//! The [`Stepper`] that runs a model's code, on an engine of its own.
//!
//! The code may be a stranger's, from a file. Its host has no files and no output, and refuses the board's functions.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;

use rhai::{Engine, EvalAltResult, FnPtr, Position};

use super::phases::{CellFailure, Phases};
use super::reviving::{Revived, revive};
use crate::budget;
use crate::error::{Error, ErrorKind, Result, Site};
use crate::model::code::Value;
use crate::model::{Cells, Conditions, Definition, Stepper};
use crate::script::errors::{self, Mistake};
use crate::script::failure::{Failure, HINT, internal_error};
use crate::script::host::stack::on_large_stack;
use crate::script::host::{Host, NewEngine, Runtime};
use crate::script::internals::Environment;
use crate::script::sources::{Place, Source};
use crate::text::one_line;

const CAPTURED_IS_CONSTANT: &str =
    "a model cannot change the variables that it captures; count in a field, and add that up with sum_cells";

/// Makes a model's code ready to run, on an engine of this kind.
pub(in crate::script) fn start(
    definition: &Arc<Definition>,
    new_engine: NewEngine,
) -> Result<Box<dyn Stepper>> {
    Ok(Box::new(Running::start(definition, new_engine)?))
}

struct Running {
    definition: Arc<Definition>,
    phases: Phases,
    functions: Vec<FnPtr>,
    environments: Vec<Environment>,
    engine: Engine,
    host: Rc<Host>,
    warnings: Rc<RefCell<Vec<String>>>,
}

impl Running {
    fn start(definition: &Arc<Definition>, new_engine: NewEngine) -> Result<Self> {
        let (host, warnings) = (Rc::<Host>::default(), Rc::<RefCell<Vec<String>>>::default());
        let (for_print, for_warning) = (warnings.clone(), warnings.clone());
        let mut has_printed = false;
        *host.output.on_print.borrow_mut() = Box::new(move |_| {
            if !std::mem::replace(&mut has_printed, true) {
                let advice =
                    "what a model's closure prints is not shown; keep the value in a field, or throw it";
                for_print.borrow_mut().push(advice.into());
            }
        });
        *host.output.on_warning.borrow_mut() =
            Box::new(move |text| for_warning.borrow_mut().push(text.into()));
        host.code.args.replace(definition.code.args.clone());
        host.world.asked_rule.replace(Some(definition.shape.label.clone().into()));
        let engine = new_engine(&host);
        let runtime = Runtime { engine: &engine, host: &host };
        let Revived { phases: functions, environments } = on_large_stack(|| {
            let revived = revive(&definition.code, runtime);
            revived.map_err(|failure| errors::explain(failure, runtime, None, &Default::default()))
        })?;
        let phases = definition.phases.iter().cloned().zip(functions.iter().cloned()).collect();
        let (phases, definition) = (Phases::new(definition.shape.clone(), phases), definition.clone());
        Ok(Self { definition, phases, functions, environments, engine, host, warnings })
    }

    /// Where a phase's closure starts.
    fn site_of_phase(&self, phase: usize) -> Option<Site> {
        let code = &self.definition.code;
        let Value::Closure(closure) = &code.phases[phase] else { return None };
        let file = &code.modules[closure.module].files[closure.file];
        let (first_line, text) = file.text().ok()?;
        let source = Source { first_line, ..Source::typed(&file.name, &text) };
        Some(site(&source, (closure.line as usize).checked_sub(first_line)?, closure.column as usize))
    }

    /// Where a position is, in that closure or in a function that it calls.
    fn site_of(&self, phase: usize, position: Position) -> Option<Site> {
        let name = self.functions[phase].fn_name();
        let unit = self.host.code.origins.borrow().unit_at(name, position).filter(|_| !position.is_none());
        unit.and_then(|unit| site_at(&Place { unit, position })).or_else(|| self.site_of_phase(phase))
    }

    /// The message has one line, for `catch` and the game. A script's report shows its site.
    fn explain(&self, CellFailure { failure, phase, cell }: CellFailure, generation: i64) -> Error {
        let changes_constant = matches!(&failure, Failure::Script(error) if matches!(
            error.unwrap_inner(),
            EvalAltResult::ErrorAssignmentToConstant(..) | EvalAltResult::ErrorNonPureMethodCallOnConstant(..)
        ));
        let failure = match failure {
            Failure::Script(error) if !matches!(*error, EvalAltResult::ErrorInFunctionCall(..)) => {
                let name = self.functions[phase].fn_name().into();
                Box::new(EvalAltResult::ErrorInFunctionCall(name, String::new(), error, Position::NONE))
                    .into()
            }
            other => other,
        };
        let runtime = Runtime { engine: &self.engine, host: &self.host };
        let (kind, mistake, places) = match errors::diagnose(failure, runtime, None, &Default::default()) {
            Ok(errors::Diagnosis { kind, mistake, places, .. }) => (kind, mistake, places),
            Err(own) if own.is_stop() || cell.is_none() => return own,
            Err(own) => (own.kind(), Mistake::new(own.to_string(), None), Vec::new()),
        };
        let (message, hint) = mistake.harmless();
        if kind == ErrorKind::Interrupted {
            return Error::new(kind, message);
        }
        let site = places.last().and_then(site_at).or_else(|| self.site_of_phase(phase));
        let cell = cell.map(|cell| format!("cell ({}, {}), ", cell.x, cell.y)).unwrap_or_default();
        let hint = hint
            .or(changes_constant.then(|| CAPTURED_IS_CONSTANT.into()))
            .map(|hint| format!("{HINT}{hint}"))
            .unwrap_or_default();
        let error = Error::new(kind, format!("{cell}generation {generation}: {message}{hint}"));
        site.into_iter().fold(error, Error::in_model)
    }
}

/// `index` counts the source's lines from 0.
fn site(source: &Source, index: usize, column: usize) -> Site {
    let code = source.text.lines().nth(index).unwrap_or_default().into();
    Site { file: one_line(&source.name), line: source.first_line + index, column, code }
}

fn site_at(place: &Place) -> Option<Site> {
    place.line_and_column().ok().map(|(index, column)| site(&place.unit.source, index, column))
}

impl Stepper for Running {
    fn step(&mut self, cells: &mut Cells, are_new: bool, conditions: Conditions<'_>) -> Result<()> {
        budget::check()?;
        self.host.code.last_error.take();
        on_large_stack(|| {
            let Self { environments, engine, phases, .. } = self;
            let environment = &environments[environments.len() - 1];
            let step =
                || environment.enter(engine, |context| phases.step(context, cells, are_new, conditions));
            let outcome = catch_unwind(AssertUnwindSafe(step)).map_err(|_| internal_error())?;
            outcome.map_err(|failure| self.explain(failure, conditions.generation))
        })
    }

    fn take_warnings(&mut self) -> Vec<String> {
        let mut warnings = self.warnings.take();
        for (phase, reason, position) in self.phases.take_warnings().collect::<Vec<_>>() {
            let place = self.site_of(phase, position).map(|place| format!("{place}: ")).unwrap_or_default();
            warnings.push(format!("{place}the closure is not compiled, and so is slow, because {reason}"));
        }
        warnings
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // A closure among the constants would keep them all.
        self.environments.iter().for_each(|environment| drop(environment.constants.take()));
        self.host.code.forget();
    }
}
