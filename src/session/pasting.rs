//! Adding a pattern that the user has pasted or picked, which an empty board makes room for.

use super::Session;
use crate::board::Board;
use crate::error::Result;
use crate::grid::Grid;
use crate::pattern::{About, Pattern};
use crate::rule::Rule;

impl Session {
    /// Adds a pattern: centred, or else where it is. An empty board takes on its rule, and its grid or
    /// the plane if it needs them.
    pub fn add_pattern(&mut self, pattern: &Pattern, centred: bool) -> Result<()> {
        self.become_snapshot(&with_pattern(self.board.clone(), pattern, centred)?.snapshot())
    }

    /// Like `add_pattern`, for text that a person has pasted. An empty board keeps its
    /// comments. Unless someone has chosen the grid, it also takes the pattern's, which is the plane
    /// if the pattern names none.
    pub fn add_pasted_by_user(&mut self, pattern: &Pattern, centred: bool) -> Result<()> {
        if !self.board.planes().is_empty() || pattern.planes.is_empty() {
            return self.add_pattern(pattern, centred);
        }
        let mut board = self.board.clone();
        if self.would_take_grid_of(pattern) {
            board.set_grid(pattern.about.grid_or_plane())?;
        }
        let added = with_pattern(board, pattern, centred)?.snapshot();
        let About { name, author, comments, postscript, .. } = (*pattern.about).clone();
        self.become_snapshot(&Pattern::new(
            added.planes,
            About { name, author, comments, postscript, ..(*added.about).clone() },
        ))
    }

    pub fn would_take_grid_of(&self, pattern: &Pattern) -> bool {
        let (board, rule) = (&self.board, pattern.rule().unwrap_or(self.board.rule()));
        let is_untouched =
            board.planes().is_empty() && board.grid() == Grid::default() && !board.has_chosen_grid;
        let needs_edges = rule.stirs_empty_space();
        is_untouched && (!needs_edges || pattern.about.grid_or_plane().size().is_some())
    }

    fn become_snapshot(&mut self, snapshot: &Pattern) -> Result<()> {
        self.change(|board| board.restore(snapshot));
        Ok(())
    }
}

fn with_pattern(mut board: Board, pattern: &Pattern, centred: bool) -> Result<Board> {
    if let Some(bounds) = pattern.planes.bounds().filter(|_| board.planes().is_empty()) {
        let too_large = (!board.grid().has_room_for(&bounds)).then_some(Grid::plane());
        let rule = pattern.rule().unwrap_or(board.rule()).clone();
        board.set_grid(pattern.about.grid.filter(|_| centred).or(too_large).unwrap_or(board.grid()))?;
        board.set_rule(rule);
    }
    // Marks can join a board whose rule they annotate, and Super has all the marks of History.
    let own = board.rule();
    let adds_marks =
        |rule: &&Rule| rule.states() > own.states() && rule.without_marks() == own.without_marks();
    if let Some(rule) = pattern.rule().filter(adds_marks) {
        board.set_rule(rule.clone());
    }
    let has_own_place = !centred || pattern.about.grid == Some(board.grid());
    if has_own_place { board.paste(pattern) } else { board.place(pattern) }?;
    Ok(board)
}
