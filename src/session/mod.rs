//! A world with a past: undo, redo and going back, for anything that is [`Replayable`].

mod board;
mod boards;
mod cells;
mod editor;
mod files;
mod model;
mod random;
mod readings;
mod savepoint;
#[cfg(test)]
mod tests;
mod timeline;
mod together;
mod world;

use std::collections::VecDeque;
use std::mem::replace;

pub(crate) use self::boards::Boards;
pub(crate) use self::editor::{Editor, Held, PasteMode, Side};
pub(crate) use self::files::{BOARDS_EXTENSION, Opened};
pub(crate) use self::random::Random;
pub(crate) use self::readings::{Reading, Readings, Row, Values};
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
/// Likewise for the readings, and again for those that only the undo list still has.
const READINGS_SHARE: u64 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Grouping {
    Off,
    /// The next change starts an action.
    Starting,
    /// Changes join the last action.
    Joining,
}

/// What `undo` or `redo` comes back to.
#[derive(Clone)]
struct Left<W: Replayable> {
    moment: Moment<W>,
    readings: Readings,
}

pub(crate) struct Session<W: Replayable = World> {
    world: W,
    now: Moment<W>,
    readings: Readings,
    /// Of the rows that have been dropped from those, and that the undo list may have.
    dropped_bytes: u64,
    /// Earlier moments, each with the bytes that it keeps alive.
    undo: VecDeque<(Left<W>, u64)>,
    undo_bytes: u64,
    redo: Vec<Left<W>>,
    grouping: Grouping,
    revision: u64,
    pub random: Random,
    /// The world has stepped under chance since the last seed or trial.
    has_used_chances: bool,
}

impl<W: Replayable> Session<W> {
    pub fn starting_with(world: W, random: Random) -> Self {
        let (now, grouping) = (Moment::start(&world), Grouping::Off);
        let (readings, dropped_bytes, undo, undo_bytes, redo, revision) = Default::default();
        Self {
            world,
            now,
            readings,
            dropped_bytes,
            undo,
            undo_bytes,
            redo,
            grouping,
            revision,
            random,
            has_used_chances: false,
        }
    }

    /// Rises with every change to the world.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// After going back or an edit, the newest rows are out of date until the next is noted.
    pub fn readings(&self) -> &Readings {
        &self.readings
    }

    /// Makes these the present generation's row.
    pub fn note_readings(&mut self, values: Values) {
        let room = budget::max_memory() / READINGS_SHARE;
        self.dropped_bytes += self.readings.note(self.now.generation.clone(), values);
        // The newest row cannot be thinned, however large.
        if self.readings.earlier_bytes() > room {
            self.dropped_bytes += self.readings.bytes();
            self.readings.halve();
        }
        if self.dropped_bytes > room {
            self.dropped_bytes = 0;
            self.undo.iter_mut().rev().skip(1).for_each(|(left, _)| left.readings = Readings::default());
        }
    }

    /// Makes the changes until `end_group` one action. Returns false if a group is open already.
    pub fn start_group(&mut self) -> bool {
        let is_new = self.grouping == Grouping::Off;
        if is_new {
            self.grouping = Grouping::Starting;
        }
        is_new
    }

    fn is_grouping(&self) -> bool {
        self.grouping != Grouping::Off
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
            self.note_step();
        }
        result
    }

    fn note_step(&mut self) {
        self.has_used_chances |= self.world.has_chance();
        self.move_on(self.now.after_step(&self.world));
    }

    /// Goes back to an earlier generation since the last edit.
    pub fn rewind(&mut self, generation: Int) -> Result<()> {
        self.check_rewind(&generation)?;
        self.go_back_to(self.now.at(generation))
    }

    fn check_rewind(&self, generation: &Int) -> Result<()> {
        if generation < self.now.last_edit() {
            let (wanted, start) = (grouped(generation), grouped(self.now.last_edit()));
            bail!(
                "cannot go back to generation {wanted}: the board was last edited at generation {start}; undo() goes further"
            );
        }
        Ok(())
    }

    /// Goes back one generation, past any edits made in this one. Returns false if none is known.
    pub fn step_back(&mut self) -> Result<bool> {
        self.generation_before().map_or(Ok(false), |moment| self.go_back_to(moment).map(|()| true))
    }

    fn generation_before(&self) -> Option<Moment<W>> {
        let generation = &self.now.generation;
        let earlier = self.undo.iter().rev().map(|(left, _)| &left.moment);
        let mut moments = std::iter::once(&self.now).chain(earlier);
        let found =
            moments.find(|moment| moment.generation == *generation && moment.last_edit() < generation);
        found.map(|moment| moment.at(generation - &1.into()))
    }

    pub fn undo(&mut self) -> Result<bool> {
        let Some(&(ref earlier, bytes)) = self.undo.back() else { return Ok(false) };
        let left = self.travel(earlier.moment.clone(), earlier.readings.clone())?;
        self.undo.pop_back();
        self.undo_bytes -= bytes;
        self.redo.push(left);
        if self.grouping == Grouping::Joining {
            self.grouping = Grouping::Starting;
        }
        Ok(true)
    }

    pub fn redo(&mut self) -> Result<bool> {
        let Some(later) = self.redo.last() else { return Ok(false) };
        let left = self.travel(later.moment.clone(), later.readings.clone())?;
        self.redo.pop();
        self.push_undo(left, 0);
        Ok(true)
    }

    fn travel(&mut self, to: Moment<W>, readings: Readings) -> Result<Left<W>> {
        self.world.restore(&to.visit()?);
        self.revision += 1;
        Ok(Left { moment: replace(&mut self.now, to), readings: replace(&mut self.readings, readings) })
    }

    fn go_back_to(&mut self, moment: Moment<W>) -> Result<()> {
        self.travel(moment, self.readings.clone()).map(|before| self.remember(before, 0))
    }

    /// The world has come to this moment already.
    fn move_on(&mut self, next: Moment<W>) {
        let moment = replace(&mut self.now, next);
        let bytes = moment.leave_for(&self.now);
        self.remember(Left { moment, readings: self.readings.clone() }, bytes);
    }

    fn remember(&mut self, before: Left<W>, bytes: u64) {
        self.revision += 1;
        self.redo.clear();
        if self.grouping != Grouping::Joining {
            self.push_undo(before, bytes);
        }
        if self.grouping == Grouping::Starting {
            self.grouping = Grouping::Joining;
        }
    }

    fn push_undo(&mut self, left: Left<W>, bytes: u64) {
        self.undo.push_back((left, bytes));
        self.undo_bytes += bytes;
        self.trim_undo(if bytes > 0 { budget::max_memory() / MEMORY_SHARE } else { u64::MAX });
    }

    fn trim_undo(&mut self, most_bytes: u64) {
        while (self.undo.len() > MAX_UNDO || self.undo_bytes > most_bytes)
            && self.undo.len() > 1
            && let Some((_, freed)) = self.undo.pop_front()
        {
            self.undo_bytes -= freed;
        }
    }
}
