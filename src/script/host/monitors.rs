//! A board's monitors, and calling them for a row of its readings.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rhai::{Array, Dynamic};

use crate::budget;
use crate::error::{Error, Result, bail};
use crate::script::failure::{HINT, Outcome};
use crate::script::internals::Handler;
use crate::script::values::{self, numbers};
use crate::session::{Boards, Random, Reading};
use crate::text::excerpt;

const MAX_MONITORS: usize = 64;

struct Monitor {
    name: Arc<str>,
    function: Handler,
    /// Its error has been reported. Were that repeated, the board could never be stepped past the cause.
    is_failing: Cell<bool>,
}

#[derive(Default)]
pub(crate) struct Monitors {
    /// In the order in which they were first set.
    all: Vec<Rc<Monitor>>,
    /// The session's revision that the newest row is of.
    measured: Option<u64>,
    is_measuring: bool,
}

impl Monitors {
    /// Adds one, or replaces or removes the one of this name.
    pub(in crate::script) fn set(&mut self, name: &str, function: Option<Handler>) -> Result<()> {
        let found = self.all.iter().position(|monitor| *monitor.name == *name);
        if found.is_none() && function.is_some() && self.all.len() == MAX_MONITORS {
            bail!("a board has at most {MAX_MONITORS} monitors");
        }
        let new = function.map(|function| Monitor { name: name.into(), function, is_failing: false.into() });
        let place = found.map_or(self.all.len()..self.all.len(), |index| index..index + 1);
        self.all.splice(place, new.map(Rc::new));
        self.measured = None;
        Ok(())
    }

    pub(super) fn for_another_board(&self) -> Self {
        Self { all: self.all.clone(), ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn names(&self) -> Vec<Arc<str>> {
        self.all.iter().map(|monitor| monitor.name.clone()).collect()
    }

    /// Whether steps must go a generation at a time. Those of a monitor itself need not.
    pub fn are_watching(&self) -> bool {
        !self.all.is_empty() && !self.is_measuring
    }
}

/// While it lasts, monitors are not called again, and have random numbers of their own: watching must not change a run.
struct Measuring<'a> {
    monitors: &'a RefCell<Monitors>,
    boards: &'a RefCell<Boards>,
    scripts_random: Random,
}

impl<'a> Measuring<'a> {
    fn begin(monitors: &'a RefCell<Monitors>, boards: &'a RefCell<Boards>) -> Self {
        monitors.borrow_mut().is_measuring = true;
        let mut all = boards.borrow_mut();
        let session = all.current_mut();
        let own = session.random.for_monitors(&session.board().generation());
        Self { monitors, boards, scripts_random: std::mem::replace(&mut session.random, own) }
    }
}

impl Drop for Measuring<'_> {
    fn drop(&mut self) {
        self.monitors.borrow_mut().is_measuring = false;
        self.boards.borrow_mut().current_mut().random = self.scripts_random.clone();
    }
}

/// Calls the monitors, unless the session's newest row is that of the board as it is.
pub(super) fn measure(
    monitors: &RefCell<Monitors>,
    boards: &RefCell<Boards>,
    call: &dyn Fn(&Handler) -> Outcome,
) -> Outcome<()> {
    let revision = boards.borrow().current().revision();
    if !monitors.borrow().are_watching() || monitors.borrow().measured == Some(revision) {
        return Ok(());
    }
    let (_measuring, all) = (Measuring::begin(monitors, boards), monitors.borrow().all.clone());
    let (mut row, mut outcome) = (Vec::with_capacity(all.len()), Ok(()));
    for monitor in all {
        let before = boards.borrow().current().revision();
        let reading = monitor.read(boards, call);
        // Its error comes only once, and it must not go on editing unseen.
        if boards.borrow().current().revision() != before {
            monitors.borrow_mut().set(&monitor.name, None)?;
        }
        let was_failing = monitor.is_failing.get();
        // One that was stopped has not failed, and is called again.
        if reading.is_err() && budget::check().is_err() {
            return reading.map(drop);
        }
        monitor.is_failing.set(reading.is_err() && (was_failing || outcome.is_ok()));
        let reading = reading.unwrap_or_else(|failure| {
            if outcome.is_ok() && !was_failing {
                outcome = Err(failure);
            }
            Reading::Missing
        });
        row.push((monitor.name.clone(), reading));
    }
    monitors.borrow_mut().measured = Some(revision);
    boards.borrow_mut().current_mut().note_readings(row);
    outcome
}

impl Monitor {
    fn read(&self, boards: &RefCell<Boards>, call: &dyn Fn(&Handler) -> Outcome) -> Outcome<Reading> {
        let revision = || boards.borrow().current().revision();
        let (before, value) = (revision(), call(&self.function)?);
        let wrong = |what: String| Error::invalid(format!("the monitor \"{}\" {what}", excerpt(&self.name)));
        if revision() != before {
            return Err(wrong(format!(
                "changed the board, and is removed{HINT}a monitor only looks; on_step may edit"
            ))
            .into());
        }
        let gave = |value: &Dynamic, place: &str| {
            let value = values::quote(value);
            wrong(format!("must give a number or an array of numbers, not {place}{value}"))
        };
        if let Some(items) = value.read_lock::<Array>() {
            budget::reserve(size_of_val(&**items) as u128, || "a monitor's array".into())?;
            let number = |item| values::any_number(item).ok_or_else(|| gave(item, "an array with "));
            return Ok(Reading::Numbers(items.iter().map(number).collect::<Result<_>>()?));
        }
        let number = values::number(&value).map(Reading::Number);
        let reading = number.or_else(|| numbers::to_int(&value).map(Reading::from));
        Ok(reading.or(value.is_unit().then_some(Reading::Missing)).ok_or_else(|| gave(&value, ""))?)
    }
}
