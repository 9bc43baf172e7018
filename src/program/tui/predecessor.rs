//! What the W key offers: cells that would turn into the board's, or into a selection's.

use super::link::{Held, Link};
use crate::board::Board;
use crate::error::{Result, bail};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::solver::PredecessorOptions;
use crate::text::counted;

/// A predecessor for the player's hand.
pub(super) fn offer(board: &Board, area: Option<Rect>, link: &Link) -> Result<Held> {
    let chosen = |board: &Board| match area {
        Some(area) => board.snapshot().crop(area.x, area.y, area.width, area.height),
        None => Ok(board.snapshot()),
    };
    let (cells, what) = (chosen(board)?, if area.is_some() { "selection" } else { "board" });
    if cells.tree.is_empty() {
        bail!("the {what} has no live cells");
    }
    // Where the background flashes, only every other generation has the board's.
    let generations = 1 + u64::from(board.rule().alternates());
    let options = PredecessorOptions::new().with_generations(generations);
    let Some(found) = cells.predecessor_on(board.grid(), &options)? else {
        bail!("nothing within 2 cells of its bounds leads to the {what}");
    };
    // The marks among the old cells stay.
    let live = cells.with_state(1)?;
    let mut trial = Held::replace(board, &live, &found)?;
    trial.step(generations)?;
    let mut others = Held::replace(board, &live, &Pattern::default())?;
    others.step(generations)?;
    let is_clear = trial.snapshot().tree == others.snapshot().union(&cells)?.tree;
    let doubt = if is_clear { "" } else { "\nHere it would collide with the cells around" };
    let (size, time) = (counted(found.population(), "cell"), counted(generations, "generation"));
    let held = Held { replaces: Some(live), ..Held::new(found)? };
    link.tell(format!("Found {size}, {time} earlier; Enter replaces the {what}{doubt}"), false);
    Ok(held)
}
