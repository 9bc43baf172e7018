//! [`Editor`]: the selection and the hand, and what is done with them. Keys and scripts both come here.

mod areas;
mod hand;

use std::sync::Arc;

pub(crate) use self::areas::{PasteMode, Side};
pub(crate) use self::hand::Held;
use super::{Session, World, WorldSnapshot};
use crate::error::{Result, bail};
use crate::geometry::{Bounds, Rect};
use crate::int::Int;
use crate::pattern::{About, Pattern};

#[derive(Clone, Default)]
pub(crate) struct Editor {
    selection: Option<Bounds>,
    pub held: Option<Arc<Held>>,
    pub paste_mode: PasteMode,
    pub copied: Option<Pattern>,
    /// Where the cursor is to go, until a view has taken it there.
    pub moved_cursor: Option<[Int; 2]>,
}

impl Editor {
    /// As much of it as lies on the grid, which may have changed.
    pub fn selection(&self, world: &World) -> Option<Bounds> {
        on_grid(self.selection.as_ref()?, world)
    }

    /// An area with no cells is no selection.
    pub fn select(&mut self, area: Option<Bounds>, world: &World) -> Result<()> {
        let area = area.filter(|area| area.width > 0 && area.height > 0);
        if area.as_ref().is_some_and(|area| on_grid(area, world).is_none()) {
            bail!("the selection would lie outside the {}", world.grid().describe());
        }
        self.selection = area;
        Ok(())
    }

    pub fn deselect(&mut self) {
        self.selection = None;
    }

    pub fn area(&self, world: &World) -> Result<Rect> {
        let Some(area) = self.selection(world) else { bail!("nothing is selected; M marks a selection") };
        area.to_rect()
    }

    /// The selected cells where they are, or else the whole board. Its name and comments go with them if they are all
    /// that it has, and its grid only if all of that is selected.
    pub fn selected(&self, world: &World) -> Result<Pattern> {
        let whole = world.snapshot();
        let Some(area) = self.selection(world).filter(|area| Some(area) != whole_grid(world).as_ref()) else {
            return Ok(whole);
        };
        let part = whole.with_tree(whole.planes.crop(area.to_rect()?)?);
        if part != whole {
            return Ok(part);
        }
        let About { name, author, comments, postscript, .. } = (*whole.about).clone();
        Ok(Pattern::new(part.planes, About { name, author, comments, postscript, ..(*part.about).clone() }))
    }

    /// What saving writes: the selected cells, or else the whole world.
    pub fn to_save(&self, world: &World) -> Result<WorldSnapshot> {
        match self.selection(world) {
            Some(_) => self.selected(world).map(WorldSnapshot::Board),
            None => Ok(world.whole_snapshot()),
        }
    }

    /// Selects the whole grid, or the cells where that is endless or is selected already.
    pub fn select_all(&mut self, world: &World) -> Result<()> {
        let whole = whole_grid(world).filter(|whole| Some(whole) != self.selection(world).as_ref());
        let Some(area) = whole.or_else(|| world.planes().bounds()) else {
            bail!("the board has no live cells")
        };
        self.select(Some(area), world)
    }

    pub fn hand(&self) -> Result<&Held> {
        let Some(held) = &self.held else { bail!("there is no pattern in hand") };
        Ok(held)
    }

    pub fn hold(&mut self, held: Held) {
        // What replaces some cells starts where they are.
        if held.replaces_cells() {
            self.moved_cursor = Some(held.grip.clone());
        }
        self.held = Some(held.into());
    }

    /// Changes what is in hand, and leaves the cursor alone.
    pub fn change_hand(&mut self, change: impl FnOnce(&Held) -> Result<Held>) -> Result<()> {
        self.held = Some(change(self.hand()?)?.into());
        Ok(())
    }

    /// The selection and the hand go along to another board, which `follow` must then look at.
    pub fn leave_board(&mut self) {
        self.held
            .iter_mut()
            .filter(|held| held.replaces_cells())
            .for_each(|held| Arc::make_mut(held).leave_board());
    }

    /// Brings lifted cells up to date with a board that has changed under them.
    pub fn follow(&mut self, session: &Session) -> Result<()> {
        match &self.held {
            Some(held) if held.is_behind(session) => self.change_hand(|held| held.checked_against(session)),
            _ => Ok(()),
        }
    }

    /// Adds the pattern in hand to the board, with its middle at a cell. Returns it as it lies there.
    pub fn put_down(&mut self, session: &mut Session, at: &[Int; 2]) -> Result<Pattern> {
        let placed = self.hand()?.put_down(session, at, self.paste_mode)?;
        self.change_hand(|held| Ok(held.as_copy()))?;
        Ok(placed)
    }
}

fn whole_grid(world: &World) -> Option<Bounds> {
    world.grid().size().map(|(width, height)| Bounds::at_origin(width, height))
}

fn on_grid(area: &Bounds, world: &World) -> Option<Bounds> {
    let clip = |start: &Int, length: &Int, side: Option<i64>| {
        let Some(side) = side else { return Some((start.clone(), length.clone())) };
        let (start, end) = (start.clone().max(0.into()), (start + length).min(side.into()));
        (start < end).then(|| (start.clone(), end - start))
    };
    let (x, width) = clip(&area.x, &area.width, world.grid().width())?;
    let (y, height) = clip(&area.y, &area.height, world.grid().height())?;
    Some(Bounds { x, y, width, height })
}

#[cfg(test)]
mod tests;
