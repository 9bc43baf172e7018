//! [`Savepoint`]: a session as it was, for taking back work that has failed and leaving no trace in its history.

use std::collections::VecDeque;

use super::{Grouping, Left, Random, Replayable, Session, World};

pub(crate) struct Savepoint {
    /// Going back by replay could itself fail, or be stopped.
    world: <World as Replayable>::Snapshot,
    now: Left<World>,
    undo: VecDeque<(Left<World>, u64)>,
    undo_bytes: u64,
    redo: Vec<Left<World>>,
    grouping: Grouping,
    revision: u64,
    random: Random,
    has_used_chances: bool,
}

impl Session {
    pub fn savepoint(&self) -> Savepoint {
        Savepoint {
            world: Replayable::snapshot(&self.world),
            now: Left { moment: self.now.clone(), readings: self.readings.clone() },
            undo: self.undo.clone(),
            undo_bytes: self.undo_bytes,
            redo: self.redo.clone(),
            grouping: self.grouping,
            revision: self.revision,
            random: self.random.clone(),
            has_used_chances: self.has_used_chances,
        }
    }

    /// One that `roll_back` can turn into the saved one, whatever it is now.
    pub(super) fn standing_for(saved: &Savepoint, old: Option<Self>) -> Self {
        let new = || Self::starting_with(World::resume(&saved.world), saved.random.clone());
        let old = old.unwrap_or_else(new);
        Self { revision: old.revision.max(saved.revision) + 1, ..old }
    }

    pub fn roll_back(&mut self, to: Savepoint) {
        (self.random, self.has_used_chances, self.grouping) = (to.random, to.has_used_chances, to.grouping);
        if self.revision == to.revision {
            return;
        }
        to.now.moment.note_revisited();
        self.world.restore(&to.world);
        (self.now, self.readings) = (to.now.moment, to.now.readings);
        (self.undo, self.undo_bytes, self.redo) = (to.undo, to.undo_bytes, to.redo);
        self.revision += 1;
    }
}
