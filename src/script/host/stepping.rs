//! Stepping with a script's handlers and monitors, and what one `undo` takes back.

use rhai::Dynamic;

use super::runtime::Runtime;
use super::written_rules::{MAKE_RULE, fingerprint};
use crate::error::Result;
use crate::int::Int;
use crate::model::AnyRule;
use crate::script::failure::Outcome;
use crate::session::Session;

impl Runtime<'_> {
    /// Calls the handler for a key or a click, if there is one.
    pub fn handle(self, name: &str, arguments: Vec<Dynamic>) -> Result<()> {
        let Some((handler, grants)) = self.host.world.key_handlers.borrow().get(name).cloned() else {
            return Ok(());
        };
        let call = || self.enter(|| Ok(handler.call_with(self.engine, arguments).map(drop)?));
        self.with_grants(grants, || self.all_or_nothing(call))
    }

    /// Brings the monitors' readings up to date with the board.
    pub fn measure(self) -> Outcome<()> {
        self.host.world.measure(self.engine)
    }

    /// Whether a script's code runs after each generation.
    pub fn is_watched(self) -> bool {
        let world = &self.host.world;
        world.step_handler.borrow().is_some() && !world.in_step_handler.get()
            || world.monitors.borrow().are_watching()
            || world.has_monitors_beside()
    }

    /// Steps at once, with the step handler and then the monitors after each generation. The handler's own steps do
    /// not call it. Side by side, each board has its turn with them.
    pub fn step(self, generations: &Int) -> Outcome<()> {
        let host = self.host;
        let handler =
            || host.world.step_handler.borrow().clone().filter(|_| !host.world.in_step_handler.get());
        let step = |generations: &Int| -> Outcome<()> {
            if *generations > 0 {
                self.follow_variables()?;
            }
            // That a model is slow is found in its first generation, and should be said before the rest.
            let is_first = {
                let world = host.world.board();
                *generations > 1 && world.model().is_some_and(|model| !world.stepper().has_started(model))
            };
            let parts = if is_first {
                vec![1.into(), generations - &Int::from(1)]
            } else {
                vec![generations.clone()]
            };
            parts.iter().try_for_each(|part| {
                let outcome = host.world.boards().step(part);
                self.pass_on_warnings();
                Ok(outcome?)
            })
        };
        self.as_one_action(|| {
            if !self.is_watched() || *generations <= 0 {
                return step(generations);
            }
            (0..generations.clamped()).try_for_each(|_| {
                host.world.on_both(|| self.measure())?;
                step(&1.into())?;
                host.world.on_both(|| {
                    if let Some(handler) = handler() {
                        host.world.in_step_handler.set(true);
                        let outcome = handler.call(self.engine).map(drop);
                        host.world.in_step_handler.set(false);
                        outcome?;
                    }
                    self.measure()
                })
            })
        })
    }

    /// Brings the rule up to date with the variables that it captured, as a step must first.
    pub fn follow_variables(self) -> Outcome<()> {
        self.host.world.on_both(|| self.update_rule())
    }

    fn update_rule(self) -> Outcome<()> {
        self.pass_on_warnings();
        match self.remade_rule()? {
            Some(AnyRule::Table(rule)) => Ok(self.host.world.session().update_rule(rule)?),
            Some(AnyRule::Model(definition)) => {
                self.host.world.session().update_definition(definition)?;
                self.host.world.remember_model();
                Ok(())
            }
            None => Ok(()),
        }
    }

    /// Those of a model's code.
    fn pass_on_warnings(self) {
        let warnings = self.host.world.board().stepper().take_warnings();
        warnings.iter().for_each(|warning| self.host.warn(warning));
    }

    /// Nothing if the board's rule is the one that the next step should have.
    fn remade_rule(self) -> Outcome<Option<AnyRule>> {
        let world = &self.host.world;
        let Some(written) = world.written_rules.borrow().of(world.board().rule()) else { return Ok(None) };
        let Some(now) = fingerprint(&written.source)? else { return Ok(None) };
        // After a jump back, the changes that were made happen again by themselves.
        let is_replaying = now == written.latest.get() && world.session().has_settings_to_come();
        if is_replaying || world.board().rule().label().made_from == Some((written.id, now)) {
            return Ok(None);
        }
        // A model stays one, so that its chances fall as before.
        let source = (written.source.clone(), world.board().model().is_none());
        let rule: AnyRule =
            written.environment.enter(self.engine, |context| context.call_native_fn(MAKE_RULE, source))?;
        // The closure may itself have changed a variable.
        written.latest.set(fingerprint(&written.source)?.unwrap_or(now));
        let rule = rule.made_from(written.id, written.latest.get());
        let AnyRule::Table(rule) = rule else { return Ok(Some(rule)) };
        if written.source.is_map() {
            world.remember_rule(&rule);
        }
        Ok(Some(AnyRule::Table(world.session().seeded(&rule))))
    }

    /// Goes to a generation, forwards or as far back as the last edit.
    pub fn jump(self, generation: Int) -> Outcome<()> {
        let now = self.host.world.board().generation();
        if generation < now {
            return Ok(self.host.world.boards().rewind(generation)?);
        }
        self.step(&(generation - now))
    }

    /// Like `as_one_action`, but after an error the boards, their histories, the selection, the hand and the handlers
    /// are as they were.
    pub fn all_or_nothing<T>(self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let world = &self.host.world;
        let (savepoint, editor) = (world.boards().map(Session::savepoint), world.editor.borrow().clone());
        let (keys, on_step) = (world.key_handlers.borrow().clone(), world.step_handler.borrow().clone());
        self.as_one_action(work).inspect_err(|_| {
            drop((world.key_handlers.replace(keys), world.step_handler.replace(on_step)));
            world.rearrange(|boards| boards.roll_back(savepoint));
            world.editor.replace(editor);
        })
    }

    /// One `undo` takes back all that `work` does.
    pub fn as_one_action<T>(self, work: impl FnOnce() -> T) -> T {
        let is_outermost = self.host.world.boards().start_group();
        let result = work();
        if is_outermost {
            self.host.world.boards().end_group();
        }
        result
    }
}
