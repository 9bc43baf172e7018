//! Stepping with a script's handlers, and what one `undo` takes back.

use super::runtime::Runtime;
use crate::int::Int;
use crate::script::failure::Outcome;
use crate::script::internals::Handler;

impl Runtime<'_> {
    pub fn call(self, handler: &Handler) -> Outcome<()> {
        Ok(handler.call(self.engine).map(drop)?)
    }

    /// Steps at once, with the step handler after each generation. Its own steps do not call it.
    pub fn step(self, generations: &Int) -> Outcome<()> {
        let host = self.host;
        let handler =
            || host.world.step_handler.borrow().clone().filter(|_| !host.world.in_step_handler.get());
        if handler().is_none() || *generations <= 0 {
            return Ok(host.world.session().step(generations)?);
        }
        self.as_one_action(|| {
            (0..generations.clamped()).try_for_each(|_| {
                host.world.session().step(&1.into())?;
                let Some(handler) = handler() else { return Ok(()) };
                host.world.in_step_handler.set(true);
                let outcome = self.call(&handler);
                host.world.in_step_handler.set(false);
                outcome
            })
        })
    }

    /// Goes to a generation, forwards or as far back as the last edit.
    pub fn jump(self, generation: Int) -> Outcome<()> {
        let now = self.host.world.board().generation();
        if generation < now {
            return Ok(self.host.world.session().rewind(generation)?);
        }
        self.step(&(generation - now))
    }

    /// One `undo` takes back all that `work` does.
    pub fn as_one_action<T>(self, work: impl FnOnce() -> T) -> T {
        let is_outermost = self.host.world.session().start_group();
        let result = work();
        if is_outermost {
            self.host.world.session().end_group();
        }
        result
    }
}
