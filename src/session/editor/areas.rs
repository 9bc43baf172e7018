//! Edits of a part of the board: clearing or stepping one side of a rectangle, and the ways to paste.

use crate::board::Board;
use crate::error::{Result, bail};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::session::Session;
use crate::text::excerpt;
use crate::tree::{Combine, Planes, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Inside,
    Outside,
}

impl Side {
    fn of(self, area: Rect, cells: &Planes) -> Result<Planes> {
        let inside = cells.crop(area)?;
        if self == Self::Inside { Ok(inside) } else { cells.without(inside.occupied()) }
    }
}

/// What becomes of the cells that a pattern lands on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PasteMode {
    #[default]
    Or,
    /// Where both are alive, the cell dies.
    Xor,
    /// All within the pattern's bounds are replaced.
    Copy,
}

impl PasteMode {
    const ALL: [Self; 3] = [Self::Or, Self::Xor, Self::Copy];

    pub fn name(self) -> &'static str {
        ["or", "xor", "copy"][self as usize]
    }

    pub fn named(name: &str) -> Result<Self> {
        match Self::ALL.into_iter().find(|mode| mode.name().eq_ignore_ascii_case(name)) {
            Some(mode) => Ok(mode),
            None => {
                bail!("there is no paste mode \"{}\"; there are \"or\", \"xor\" and \"copy\"", excerpt(name))
            }
        }
    }

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    /// A copy of the board, with a pattern pasted after some cells have been erased.
    pub fn pasted(self, board: &Board, erased: &Pattern, pattern: &Pattern) -> Result<Board> {
        let mut board = board.clone();
        board.erase(erased)?;
        let on_grid = |cells: Tree| board.fit(&cells.into()).map(|cells| cells.occupied().clone());
        let (cleared_before, cleared_after) = match (self, pattern.planes.bounds()) {
            (Self::Copy, Some(bounds)) => (on_grid(Tree::solid(bounds.to_rect()?))?, Tree::default()),
            (Self::Xor, _) => (
                Tree::default(),
                on_grid(pattern.tree.clone())?.combine(Combine::Intersection, &board.snapshot().tree)?,
            ),
            _ => Default::default(),
        };
        board.set_planes(board.planes().without(&cleared_before)?);
        board.paste(pattern)?;
        board.set_planes(board.planes().without(&cleared_after)?);
        Ok(board)
    }
}

impl Session {
    pub fn paste_as(&mut self, mode: PasteMode, erased: &Pattern, pattern: &Pattern) -> Result<()> {
        self.edit_board(|board| mode.pasted(board, erased, pattern).map(|new| *board = new))
    }

    pub fn clear_part(&mut self, side: Side, area: Rect) -> Result<()> {
        let whole = self.world.snapshot();
        self.erase(&whole.with_tree(side.of(area, &whole.planes)?))
    }

    /// Steps the cells on one side as if there were no others, and drops those that cross over. It is an edit, so the
    /// generation stays.
    pub fn step_part(&mut self, side: Side, area: Rect, generations: u64) -> Result<()> {
        let whole = self.world.ordinary()?.snapshot();
        if !generations.is_multiple_of(self.world.rule().phases()) {
            bail!(
                "odd generations differ under this rule, so a part can only go an even number of generations"
            );
        }
        let (mut moving, first) = (Board::resume(&whole), side.of(area, &whole.planes)?);
        let still = whole.planes.without(first.occupied())?;
        moving.set_planes(first);
        for _ in 0..generations {
            moving.step(1)?;
            moving.set_planes(side.of(area, &moving.planes())?);
        }
        let cells = still.overlay(&moving.planes())?;
        self.edit_board(|board| {
            board.set_planes(cells);
            Ok(())
        })
    }
}
