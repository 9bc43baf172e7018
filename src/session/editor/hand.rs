//! [`Held`]: a pattern in hand, which can be turned, rephased and put down.

use std::sync::Arc;

use super::areas::PasteMode;
use crate::analysis::Identity;
use crate::error::{Result, bail};
use crate::int::Int;
use crate::pattern::{About, Pattern};
use crate::rule::Rule;
use crate::session::{Session, WorldSnapshot};
use crate::tree::Turn;

/// The longest period that is looked for, to go back past the phase that was picked up.
const MAX_PERIOD: u64 = 4096;

#[derive(Clone)]
pub(crate) struct Held {
    pub pattern: Pattern,
    /// The cell of the pattern that lies under the cursor. A change of phase keeps it, so an oscillator stays put.
    pub grip: [Int; 2],
    /// It was pasted as text, so an empty board takes on its grid and comments.
    pub is_pasted: bool,
    /// The earliest phase that is known, and the generations from that to `pattern`.
    first_phase: (Pattern, u64),
    replaced: Option<Replaced>,
}

/// The cells that putting down removes. Until then the board keeps them, so emptying the hand loses nothing.
#[derive(Clone)]
struct Replaced {
    cells: Pattern,
    /// The board without them, if they were lifted.
    left_behind: Option<WorldSnapshot>,
    /// The session's, when they were last seen to be there.
    revision: u64,
}

impl Held {
    pub fn new(pattern: Pattern) -> Result<Self> {
        let Some(bounds) = pattern.planes.bounds() else { bail!("the pattern has no live cells") };
        let first_phase = (pattern.clone(), 0);
        Ok(Self { pattern, grip: bounds.middle(), is_pasted: false, first_phase, replaced: None })
    }

    pub fn pasted(pattern: Pattern) -> Result<Self> {
        Ok(Self { is_pasted: true, ..Self::new(pattern)? })
    }

    /// A pattern that is to take the place of some of the board's cells, which stay on show.
    pub fn in_place_of(cells: Pattern, pattern: Pattern, session: &Session) -> Result<Self> {
        let replaced = Replaced { cells, left_behind: None, revision: session.revision() };
        Ok(Self { replaced: Some(replaced), ..Self::new(pattern)? })
    }

    /// The board's cells that lie where a pattern's do.
    pub fn lifted(place: &Pattern, session: &Session) -> Result<Self> {
        let (whole, board) = (session.board().snapshot(), session.world.board());
        let fitted = if board.grid().wraps() { board.fit(&place.planes)? } else { place.planes.clone() };
        let cells = whole.with_tree(whole.planes.within(fitted.occupied())?);
        if cells.planes.is_empty() {
            bail!("there are no live cells to lift");
        }
        let left_behind = Some(without(&cells, session)?);
        let replaced = Replaced { cells: cells.clone(), left_behind, revision: session.revision() };
        // Cells that lie across an edge stay together in hand, where the pattern has them.
        let held = if fitted == cells.planes { whole.with_tree(place.planes.clone()) } else { cells };
        Ok(Self { replaced: Some(replaced), ..Self::new(held)? })
    }

    pub fn replaces_cells(&self) -> bool {
        self.replaced.is_some()
    }

    /// What is shown in place of the board while cells are lifted.
    pub fn left_behind(&self) -> Option<&WorldSnapshot> {
        self.replaced.as_ref()?.left_behind.as_ref()
    }

    pub(super) fn as_copy(&self) -> Self {
        Self { replaced: None, ..self.clone() }
    }

    /// No revision of another session says anything of its cells.
    pub(super) fn leave_board(&mut self) {
        self.replaced.iter_mut().for_each(|replaced| replaced.revision = u64::MAX);
    }

    pub(super) fn is_behind(&self, session: &Session) -> bool {
        self.replaced.as_ref().is_some_and(|replaced| replaced.revision != session.revision())
    }

    /// Once any of the cells that it replaces has changed, it is only a copy.
    pub(super) fn checked_against(&self, session: &Session) -> Result<Self> {
        let Some(Replaced { cells, left_behind, .. }) = self.still_replaced(session)? else {
            return Ok(self.as_copy());
        };
        let left_behind = left_behind.as_ref().map(|_| without(cells, session)).transpose()?;
        let replaced = Replaced { cells: cells.clone(), left_behind, revision: session.revision() };
        Ok(Self { replaced: Some(replaced), ..self.clone() })
    }

    fn still_replaced(&self, session: &Session) -> Result<Option<&Replaced>> {
        let Some(replaced) = &self.replaced else { return Ok(None) };
        let there = session.board().planes().within(replaced.cells.planes.occupied())?;
        Ok((there == replaced.cells.planes).then_some(replaced))
    }

    /// Another pattern, which replaces the same cells.
    pub fn with_pattern(&self, pattern: Pattern) -> Result<Self> {
        Ok(Self { is_pasted: self.is_pasted, replaced: self.replaced.clone(), ..Self::new(pattern)? })
    }

    pub fn turned(&self, turn: Turn) -> Result<Self> {
        self.with_pattern(with_notes_of(&self.pattern, self.pattern.turn(turn)?))
    }

    /// Some generations later or earlier, under its own rule or else the board's.
    pub fn stepped(&self, generations: i64, board_rule: &Rule) -> Result<Self> {
        let ruled = |pattern: &Pattern| pattern.with_rule(pattern.rule().unwrap_or(board_rule).clone());
        let (mut first, mut age) =
            (ruled(&self.first_phase.0), i128::from(self.first_phase.1) + i128::from(generations));
        if age < 0 {
            let Identity::Repeats { period, dx, dy, .. } =
                first.on_plane().snapshot().identify_within(MAX_PERIOD)?
            else {
                bail!("the pattern in hand does not repeat, so no earlier phase is known");
            };
            let periods = Int::from(age.div_euclid(period.into()) as i64);
            first = first.shift(Int(&periods.0 * dx), Int(&periods.0 * dy))?;
            age = age.rem_euclid(period.into());
        }
        let Ok(age) = u64::try_from(age) else {
            bail!("that is too many generations for the pattern in hand")
        };
        let phase = first.evolve(age)?;
        if phase.planes.is_empty() {
            bail!("the pattern in hand would die out");
        }
        let about = About { generation: phase.generation(), ..(*self.pattern.about).clone() };
        let first = Pattern { about: self.first_phase.0.about.clone(), ..first };
        Ok(Self { pattern: Pattern::new(phase.planes, about), first_phase: (first, age), ..self.clone() })
    }

    /// How far it moves, when its grip goes to a cell.
    pub fn shift_to(&self, at: &[Int; 2]) -> [Int; 2] {
        [0, 1].map(|axis| &at[axis] - &self.grip[axis])
    }

    pub(super) fn put_down(&self, session: &mut Session, at: &[Int; 2], mode: PasteMode) -> Result<Pattern> {
        let [dx, dy] = self.shift_to(at);
        let moved = self.pattern.shift(dx, dy)?;
        match self.still_replaced(session)? {
            Some(replaced) => session.paste_as(mode, &replaced.cells, &moved)?,
            None if mode != PasteMode::Or && !session.board().planes().is_empty() => {
                session.paste_as(mode, &Pattern::default(), &moved)?
            }
            None if self.is_pasted => self.put_down_pasted(session, moved.clone())?,
            None => session.add_pattern(&moved, false)?,
        }
        Ok(moved)
    }

    fn put_down_pasted(&self, session: &mut Session, moved: Pattern) -> Result<()> {
        let (original, grid) = (&self.pattern, self.pattern.about.grid_or_plane());
        // Once it has been turned, it may be too large for its own grid.
        let fits = original.bounds().is_none_or(|bounds| grid.has_room_for(&bounds));
        let takes_own_grid = !grid.is_plane() && fits && session.would_take_grid_of(original);
        let mut pattern = if takes_own_grid { original.clone() } else { with_notes_of(original, moved) };
        if !fits {
            Arc::make_mut(&mut pattern.about).grid = None;
        }
        session.add_pasted_by_user(&pattern, takes_own_grid)
    }
}

fn without(cells: &Pattern, session: &Session) -> Result<WorldSnapshot> {
    let mut rest = Session::new(session.board().clone());
    rest.erase(cells)?;
    Ok(rest.board().whole_snapshot())
}

/// Moving a pattern drops its grid and its comments, and turning may drop its grid. An empty board will want them.
fn with_notes_of(original: &Pattern, moved: Pattern) -> Pattern {
    Pattern { about: original.about.clone(), ..moved }
}
