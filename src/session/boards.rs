//! [`Boards`]: several named sessions, of which one is current and two may be side by side.

use std::collections::BTreeMap;
use std::mem::swap;

use super::savepoint::Savepoint;
use super::{Random, Session, World, WorldSnapshot};
use crate::budget;
use crate::error::{Result, bail};
use crate::text::{excerpt, near_miss, one_line};

const MAIN: &str = "main";
const MAX_BOARDS: usize = 1000;
const LONGEST_NAME: usize = 64;

/// Hidden boards give up what they can once more than one part in this many of the memory limit is in use.
const TIGHT_SHARE: u64 = 4;

/// With snapshots in place of sessions, it is a game that can be saved or go to another thread.
#[derive(Clone)]
pub(crate) struct Boards<T = Session> {
    /// In the order in which they were made.
    all: Vec<(String, T)>,
    current: usize,
    previous: usize,
    /// The left and the right. They are side by side whenever one of them is current.
    pair: Option<[usize; 2]>,
    /// Rises when the boards are rearranged.
    changes: u64,
}

impl<T> From<T> for Boards<T> {
    fn from(main: T) -> Self {
        Self { all: vec![(MAIN.into(), main)], current: 0, previous: 0, pair: None, changes: 0 }
    }
}

impl<T> Boards<T> {
    /// As a file lists them.
    pub(super) fn listed(all: Vec<(String, T)>, current: &str, pair: Option<&[String; 2]>) -> Result<Self> {
        let mut all = all.into_iter();
        let Some((_, main)) = all.next().filter(|(name, _)| name == MAIN) else {
            bail!("the first board must be \"{MAIN}\"")
        };
        let mut boards = Self::from(main);
        for (name, board) in all {
            boards.check_new(&name)?;
            boards.all.push((name, board));
        }
        if let Some([left, right]) = pair {
            boards.current = boards.index_of(left)?;
            boards.set_beside(Some(right))?;
        }
        Ok(Self { current: boards.index_of(current)?, ..boards })
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &T)> {
        self.all.iter().map(|(name, board)| (name.as_str(), board))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.all.iter_mut().map(|(_, board)| board)
    }

    pub fn has(&self, name: &str) -> bool {
        self.iter().any(|(own, _)| own == name)
    }

    pub fn name(&self) -> &str {
        &self.all[self.current].0
    }

    pub fn current(&self) -> &T {
        &self.all[self.current].1
    }

    pub fn current_mut(&mut self) -> &mut T {
        &mut self.all[self.current].1
    }

    pub fn next_name(&self) -> &str {
        &self.all[(self.current + 1) % self.all.len()].0
    }

    /// Of the board that was current before this one, or else of any other.
    pub fn previous_name(&self) -> Option<&str> {
        let name = if self.previous == self.current { self.next_name() } else { &self.all[self.previous].0 };
        Some(name).filter(|&name| name != self.name())
    }

    /// The least number from 2 on that no board has.
    pub fn free_name(&self) -> String {
        (2u32..).map(|number| number.to_string()).find(|name| !self.has(name)).unwrap_or_default()
    }

    pub fn pair(&self) -> Option<[&str; 2]> {
        self.pair.map(|pair| pair.map(|index| self.all[index].0.as_str()))
    }

    fn index_beside(&self) -> Option<usize> {
        self.pair.filter(|pair| pair.contains(&self.current)).map(|[left, right]| left + right - self.current)
    }

    /// The board that is side by side with the current one.
    pub fn beside(&self) -> Option<(&str, &T)> {
        self.index_beside().map(|index| (self.all[index].0.as_str(), &self.all[index].1))
    }

    /// The current board, and the one beside it with its name.
    pub(super) fn both_mut(&mut self) -> Option<(&mut T, &str, &mut T)> {
        let other = self.index_beside()?;
        let [(_, own), (name, other)] = self.all.get_disjoint_mut([self.current, other]).ok()?;
        Some((own, name.as_str(), other))
    }

    pub fn set_beside(&mut self, name: Option<&str>) -> Result<()> {
        let other = name.map(|name| self.index_of(name)).transpose()?;
        if other == Some(self.current) {
            bail!("a board cannot be beside itself");
        }
        self.pair = other.map(|other| [self.current.min(other), self.current.max(other)]);
        self.changes += 1;
        Ok(())
    }

    /// The same arrangement of other things.
    pub fn map<'a, U>(&'a self, mut make: impl FnMut(&'a T) -> U) -> Boards<U> {
        let all = self.all.iter().map(|(name, board)| (name.clone(), make(board))).collect();
        Boards { all, current: self.current, previous: self.previous, pair: self.pair, changes: self.changes }
    }

    fn index_of(&self, name: &str) -> Result<usize> {
        if let Some(index) = self.iter().position(|(own, _)| own == name) {
            return Ok(index);
        }
        let hint =
            near_miss(name, self.iter().map(|(own, _)| own)).map(|own| format!("; did you mean \"{own}\"?"));
        bail!("there is no board \"{}\"{}", excerpt(name), hint.unwrap_or_default())
    }

    fn check_new(&self, name: &str) -> Result<()> {
        if name.trim().is_empty() || name.chars().nth(LONGEST_NAME).is_some() || one_line(name) != name {
            bail!("a board's name is one line of 1 to {LONGEST_NAME} characters, not \"{}\"", excerpt(name));
        }
        if self.has(name) {
            bail!("there is a board \"{name}\" already");
        }
        if self.all.len() == MAX_BOARDS {
            bail!("there are 1,000 boards, which is the limit");
        }
        Ok(())
    }
}

impl Boards<World> {
    /// Each starts a history.
    pub fn start(self, random: &Random) -> Boards {
        let Self { all, current, previous, pair, changes } = self;
        let start = |(name, world)| (name, Session::with_random(world, random.clone()));
        Boards { all: all.into_iter().map(start).collect(), current, previous, pair, changes }
    }
}

impl Boards {
    /// Rises with every change to any of them, and when they are rearranged.
    pub fn revision(&self) -> u64 {
        self.changes + self.iter().map(|(_, session)| session.revision()).sum::<u64>()
    }

    pub fn snapshot(&self) -> Boards<WorldSnapshot> {
        self.map(|session| session.world.whole_snapshot())
    }

    pub fn go_to(&mut self, name: &str) -> Result<()> {
        let index = self.index_of(name)?;
        let Ok([(_, left), (_, entered)]) = self.all.get_disjoint_mut([self.current, index]) else {
            return Ok(());
        };
        // There is one stream of random numbers, so that one seed repeats a whole run.
        swap(&mut left.random, &mut entered.random);
        (self.previous, self.current) = (self.current, index);
        self.changes += 1;
        self.make_room();
        Ok(())
    }

    /// Makes a board, and goes to it.
    pub fn add(&mut self, name: &str, mut world: World) -> Result<()> {
        world.set_algorithm(self.current().world.algorithm());
        self.push(name, Session::with_random(world, self.current().random.clone()))
    }

    /// Likewise for a copy of the current one.
    pub fn add_copy(&mut self, name: &str) -> Result<()> {
        self.push(name, self.current().copy())
    }

    fn push(&mut self, name: &str, mut session: Session) -> Result<()> {
        self.check_new(name)?;
        if self.current().is_grouping() {
            session.start_group();
        }
        self.all.push((name.into(), session));
        self.go_to(name)
    }

    /// From a board that is removed it goes to the one before.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        let index = self.index_of(name)?;
        if index == 0 {
            bail!("the board \"{MAIN}\" cannot be removed");
        }
        if let Some(previous) = self.previous_name().filter(|_| index == self.current).map(String::from) {
            self.go_to(&previous)?;
        }
        self.changes += 1 + self.all.remove(index).1.revision();
        let moved = |own: usize| own - usize::from(own >= index);
        self.pair = self.pair.filter(|pair| !pair.contains(&index)).map(|pair| pair.map(moved));
        (self.current, self.previous) = (moved(self.current), moved(self.previous));
        Ok(())
    }

    /// Also brings back the boards that were removed since, and removes those that were made.
    pub fn roll_back(&mut self, to: Boards<Savepoint>) {
        if self.changes == to.changes {
            return self.iter_mut().zip(to.all).for_each(|(session, (_, saved))| session.roll_back(saved));
        }
        self.changes = self.revision() + 1;
        let mut sessions = BTreeMap::from_iter(self.all.drain(..));
        for (name, saved) in to.all {
            let mut session = Session::standing_for(&saved, sessions.remove(&name));
            session.roll_back(saved);
            self.all.push((name, session));
        }
        (self.current, self.previous, self.pair) = (to.current, to.previous, to.pair);
    }

    /// Like [`Session::start_group`]. The changes to each board become one action in its own history.
    pub fn start_group(&mut self) -> bool {
        self.iter_mut().fold(false, |is_new, session| is_new | session.start_group())
    }

    pub fn end_group(&mut self) {
        self.iter_mut().for_each(Session::end_group);
    }

    /// Each session takes its shares of the memory limit as if it were alone.
    fn make_room(&mut self) {
        let limit = budget::max_memory();
        if limit.saturating_sub(budget::free_memory()) > limit / TIGHT_SHARE {
            let (shown, count) = ([Some(self.current), self.index_beside()], self.all.len() as u64);
            let hidden = self.all.iter_mut().enumerate().filter(|(index, _)| !shown.contains(&Some(*index)));
            hidden.for_each(|(_, (_, session))| session.shrink(count));
        }
    }
}

impl Session {
    /// It can go back as far as the last edit, but has nothing to undo.
    fn copy(&self) -> Self {
        let fresh = Self::starting_with(self.world.without_caches(), self.random.clone());
        let (now, readings) = (self.now.for_another_world(), self.readings.clone());
        Self { now, readings, has_used_chances: self.has_used_chances, ..fresh }
    }

    /// Frees what can be worked out again, and the oldest actions beyond its part of the undo lists' memory.
    fn shrink(&mut self, parts: u64) {
        self.world = self.world.without_caches();
        self.now.forget_checkpoints();
        self.trim_undo(budget::max_memory() / super::MEMORY_SHARE / parts);
    }
}
