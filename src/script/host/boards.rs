//! Going from board to board. A board's monitors go with it; handlers and rules by name are the script's.

use std::path::Path;

use super::monitors;
use super::world::ScriptWorld;
use crate::board::Board;
use crate::error::Result;
use crate::format::atomic::Destination;
use crate::save::extension;
use crate::script::failure::Outcome;
use crate::session::{BOARDS_EXTENSION, Boards, Opened, Random, World, WorldSnapshot};

impl ScriptWorld {
    /// Replaces all the boards. If there is only an empty one, later ones start as that does.
    pub fn start_with(&self, boards: Boards<World>) {
        let first = boards.current();
        if boards.iter().len() == 1 && first.model().is_none() && first.planes().is_empty() {
            let mut blank = first.to_board();
            blank.clear();
            self.blank.replace(blank.snapshot());
        }
        *self.boards() = boards.start(&Random::unseeded());
        drop((self.monitors.take(), self.other_monitors.take()));
    }

    /// Makes the board if there is none of that name.
    pub fn go_to(&self, name: &str) -> Result<()> {
        self.rearrange(|boards| match boards.has(name) {
            true => boards.go_to(name),
            false => boards.add(name, Board::from_pattern(&self.blank.borrow())?.into()),
        })
    }

    pub fn copy_board(&self, name: &str) -> Result<()> {
        let monitors = self.monitors.borrow().for_another_board();
        self.rearrange(|boards| boards.add_copy(name))?;
        self.monitors.replace(monitors);
        Ok(())
    }

    pub fn remove_board(&self, name: &str) -> Result<()> {
        self.rearrange(|boards| boards.remove(name))
    }

    /// Every change of the current board goes through here.
    pub(super) fn rearrange<T>(&self, change: impl FnOnce(&mut Boards) -> T) -> T {
        let mut boards = self.boards();
        let (before, result) = (boards.name().to_owned(), change(&mut boards));
        let mut others = self.other_monitors.borrow_mut();
        if boards.name() != before {
            self.editor.borrow_mut().leave_board();
            let left = self.monitors.replace(others.remove(boards.name()).unwrap_or_default());
            others.extend((!left.is_empty()).then_some((before, left)));
        }
        others.retain(|name, _| boards.has(name));
        result
    }

    /// Comes back to the current board after `work`, unless that has removed it.
    fn returning<T>(&self, work: impl FnOnce() -> T) -> T {
        let name = self.boards().name().to_owned();
        let result = work();
        if self.boards().name() != name {
            self.rearrange(|boards| boards.go_to(&name)).ok();
        }
        result
    }

    /// Does something for the current board, and then with the one beside it as the current one.
    pub(super) fn on_both<E: From<crate::Error>>(&self, work: impl Fn() -> Result<(), E>) -> Result<(), E> {
        let Some(beside) = self.boards().beside().map(|(name, _)| name.to_owned()) else { return work() };
        self.returning(|| {
            work()?;
            self.rearrange(|boards| boards.go_to(&beside))?;
            work()
        })
    }

    /// See [`monitors::measure`]. A monitor may look at other boards.
    pub(super) fn measure(&self, engine: &rhai::Engine) -> Outcome<()> {
        monitors::measure(&self.monitors, &self.boards, &|function| {
            self.returning(|| Ok(function.call(engine)?))
        })
    }

    pub(super) fn has_monitors_beside(&self) -> bool {
        let (boards, others) = (self.boards(), self.other_monitors.borrow());
        boards.beside().and_then(|(name, _)| others.get(name)).is_some_and(|monitors| monitors.are_watching())
    }

    /// Saves `one`, unless the name asks for all the boards. Returns a warning if Golly would misread the file.
    pub fn save(&self, one: &WorldSnapshot, path: &Path) -> Result<Option<String>> {
        if extension(path) != BOARDS_EXTENSION {
            return one.save(path);
        }
        self.boards().snapshot().write(&Destination::of(path)?, false).map(|()| None)
    }

    /// Replaces the board by a file's. Of several, each replaces the board of its name, where undo brings that back.
    pub fn open_file(&self, opened: &Opened) -> Result<()> {
        let Some(boards) = &opened.boards else { return self.open_snapshot(&opened.snapshot) };
        boards
            .iter()
            .try_for_each(|(name, board)| self.go_to(name).and_then(|()| self.open_snapshot(board)))?;
        let pair = boards.pair();
        self.go_to(pair.map_or(boards.name(), |[left, _]| left))?;
        self.boards().set_beside(pair.map(|[_, right]| right))?;
        self.go_to(boards.name())
    }
}
