//! A world with a past: undo, redo and going back, for anything that is [`Replayable`].

mod board;
mod cells;
mod files;
mod model;
mod random;
#[cfg(test)]
mod tests;
mod timeline;
mod world;

use std::collections::VecDeque;

pub(crate) use self::files::Opened;
pub(crate) use self::random::Random;
use self::timeline::Moment;
pub(crate) use self::timeline::Replayable;
pub(crate) use self::world::{World, WorldSnapshot};
use crate::budget;
use crate::error::{Result, bail};
use crate::int::Int;
use crate::text::grouped;

const MAX_UNDO: usize = 1000;

/// Beyond its newest entry, the undo list takes at most one part in this many of the memory limit.
const MEMORY_SHARE: u64 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Grouping {
    Off,
    /// The next change starts an action.
    Starting,
    /// Changes join the last action.
    Joining,
}

pub(crate) struct Session<W: Replayable = World> {
    world: W,
    now: Moment<W>,
    /// Earlier moments, each with the bytes that it keeps alive.
    undo: VecDeque<(Moment<W>, u64)>,
    undo_bytes: u64,
    redo: Vec<Moment<W>>,
    grouping: Grouping,
    revision: u64,
    pub random: Random,
    /// The world has stepped under chance since the last seed or trial.
    has_used_chances: bool,
}

impl<W: Replayable> Session<W> {
    pub fn starting_with(world: W, random: Random) -> Self {
        let (now, grouping) = (Moment::start(&world), Grouping::Off);
        let (undo, undo_bytes, redo, revision) = Default::default();
        Self { world, now, undo, undo_bytes, redo, grouping, revision, random, has_used_chances: false }
    }

    /// Rises with every change to the world.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Makes the changes until `end_group` one action. Returns false if a group is open already.
    pub fn start_group(&mut self) -> bool {
        let is_new = self.grouping == Grouping::Off;
        if is_new {
            self.grouping = Grouping::Starting;
        }
        is_new
    }

    pub fn end_group(&mut self) {
        self.grouping = Grouping::Off;
    }

    /// `change` must leave the world as it was if it fails.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut W) -> Result<T>) -> Result<T> {
        let result = change(&mut self.world)?;
        self.move_on(Moment::start(&self.world));
        Ok(result)
    }

    /// An edit that cannot fail.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut W) -> T) -> T {
        let result = change(&mut self.world);
        self.move_on(Moment::start(&self.world));
        result
    }

    /// An edit that is too small to be worth a snapshot.
    fn edit_by(&mut self, event: W::Event) -> Result<()> {
        self.world.apply(&event)?;
        self.move_on(self.now.after_edit(event, &self.world));
        Ok(())
    }

    /// Unlike an edit, this can be gone back past, and it then happens again when its generation is stepped to.
    /// It drops the changes that were to come.
    pub fn change_setting(&mut self, event: W::Event) -> Result<()> {
        self.world.apply(&event)?;
        self.move_on(self.now.after_setting(event, &self.world));
        Ok(())
    }

    pub fn has_settings_to_come(&self) -> bool {
        self.now.has_settings_to_come()
    }

    pub fn step(&mut self, generations: &Int) -> Result<()> {
        let result = self.now.advance(&mut self.world, generations);
        if result.is_ok() || self.now.generation != self.world.generation() {
            self.has_used_chances |= self.world.has_chance();
            self.move_on(self.now.after_step(&self.world));
        }
        result
    }

    /// Goes back to an earlier generation since the last edit.
    pub fn rewind(&mut self, generation: Int) -> Result<()> {
        if generation < *self.now.last_edit() {
            let (wanted, start) = (grouped(generation), grouped(self.now.last_edit()));
            bail!(
                "cannot go back to generation {wanted}: the board was last edited at generation {start}; undo() goes further"
            );
        }
        self.go_back_to(self.now.at(generation))
    }

    /// Goes back one generation, past any edits made in this one. Returns false if none is known.
    pub fn step_back(&mut self) -> Result<bool> {
        let generation = &self.now.generation;
        let earlier = self.undo.iter().rev().map(|(moment, _)| moment);
        let mut moments = std::iter::once(&self.now).chain(earlier);
        let found =
            moments.find(|moment| moment.generation == *generation && moment.last_edit() < generation);
        let Some(moment) = found else { return Ok(false) };
        self.go_back_to(moment.at(generation - &1.into())).map(|()| true)
    }

    pub fn undo(&mut self) -> Result<bool> {
        let Some((moment, bytes)) = self.undo.back().cloned() else { return Ok(false) };
        let left = self.travel(moment)?;
        self.undo.pop_back();
        self.undo_bytes -= bytes;
        self.redo.push(left);
        if self.grouping == Grouping::Joining {
            self.grouping = Grouping::Starting;
        }
        Ok(true)
    }

    pub fn redo(&mut self) -> Result<bool> {
        let Some(moment) = self.redo.last().cloned() else { return Ok(false) };
        let left = self.travel(moment)?;
        self.redo.pop();
        self.push_undo(left, 0);
        Ok(true)
    }

    /// Returns the moment that it left.
    fn travel(&mut self, to: Moment<W>) -> Result<Moment<W>> {
        self.world.restore(&to.visit()?);
        self.revision += 1;
        Ok(std::mem::replace(&mut self.now, to))
    }

    fn go_back_to(&mut self, moment: Moment<W>) -> Result<()> {
        self.travel(moment).map(|before| self.remember(before, 0))
    }

    /// The world has come to this moment already.
    fn move_on(&mut self, next: Moment<W>) {
        let before = std::mem::replace(&mut self.now, next);
        let bytes = before.leave_for(&self.now);
        self.remember(before, bytes);
    }

    fn remember(&mut self, before: Moment<W>, bytes: u64) {
        self.revision += 1;
        self.redo.clear();
        if self.grouping != Grouping::Joining {
            self.push_undo(before, bytes);
        }
        if self.grouping == Grouping::Starting {
            self.grouping = Grouping::Joining;
        }
    }

    fn push_undo(&mut self, moment: Moment<W>, bytes: u64) {
        self.undo.push_back((moment, bytes));
        self.undo_bytes += bytes;
        while (self.undo.len() > MAX_UNDO
            || (bytes > 0 && self.undo_bytes > budget::max_memory() / MEMORY_SHARE))
            && self.undo.len() > 1
            && let Some((_, freed)) = self.undo.pop_front()
        {
            self.undo_bytes -= freed;
        }
    }
}
