//! Copying, lifting, turning and placing patterns. The board's thread does it, since they may be huge.

use std::io::Cursor;
use std::sync::Arc;

use super::identify;
use crate::catalog;
use crate::error::{Result, bail};
use crate::format::Format;
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::program::tui::camera::middle;
use crate::program::tui::link::{Handling, Held, Link, PickUp};
use crate::script::{Host, values};
use crate::session::Session;
use crate::text::counted;

/// Terminals drop a clipboard message of over 1,000 to 100,000 bytes, and say nothing. Base 64 adds a third.
const SURE_CLIPBOARD_BYTES: usize = 740;
const MAX_CLIPBOARD_BYTES: usize = 74_000;
/// The RLE of more cells than this is not worth trying.
const MAX_CLIPBOARD_CELLS: i64 = 1 << 22;

pub(super) fn pick_up(source: PickUp, host: &Host, link: &Link) -> Result<()> {
    let held = match source {
        PickUp::Pattern(pattern) => Held::new(pattern)?,
        PickUp::Clipboard => {
            let Some(copied) = link.lock().clipboard.clone() else {
                bail!("nothing has been copied; M marks a selection")
            };
            Held::new(copied)?
        }
        PickUp::Text(text) => {
            let pattern = catalog::parse(&text, &host.world.options_for_cells())?;
            let held = Held { is_pasted: true, ..Held::new(pattern.clone())? };
            let warnings: String =
                pattern.warnings().iter().map(|warning| format!("\nwarning: {warning}")).collect();
            link.tell(format!("Pasted {}; Enter places it{warnings}", values::size(&pattern)), false);
            held
        }
        #[cfg(feature = "solver")]
        PickUp::Predecessor(area) => predecessor(host.world.board().ordinary()?, area, link)?,
        PickUp::Selection(area) => {
            let cells = selected(area, host)?;
            let mut rest = Session::new(host.world.board().clone());
            rest.erase(&cells)?;
            let left_behind = rest.board().whole_snapshot();
            Held { replaces: Some(cells.clone()), left_behind: Some(left_behind.into()), ..Held::new(cells)? }
        }
    };
    // What replaces some cells starts where they are.
    let cursor = held.replaces.is_some().then(|| middle(&held.bounds));
    link.hold(Some(held));
    link.lock().picked_up = Some(cursor);
    Ok(())
}

pub(super) fn handle(handling: Handling, host: &Host, link: &Link) -> Result<()> {
    let held = link.lock().held.clone();
    match (handling, held) {
        (Handling::Copy(area), _) => copy(&selected(area, host)?, link)?,
        (ref erasing @ (Handling::Cut(area) | Handling::Erase(area)), _) => {
            let cells = selected(area, host)?;
            if let Handling::Cut(_) = erasing {
                copy(&cells, link)?;
            }
            host.world.session().erase(&cells)?;
        }
        (Handling::Identify(area), _) => {
            host.world.board().ordinary()?;
            link.tell(identify::describe(&selected(area, host)?)?, false)
        }
        (Handling::Turn(turn), Some(held)) => {
            let Held { pattern, bounds, .. } =
                Held::new(with_notes_of(&held.pattern, held.pattern.turn(turn)?))?;
            link.hold(Some(Held { pattern, bounds, ..held }))
        }
        (Handling::Place(cursor), Some(held)) => {
            let [x, y] = held.corner(&cursor);
            let pattern = held.pattern.shift(x - held.bounds.x.clone(), y - held.bounds.y.clone())?;
            if let Some(cells) = &held.replaces {
                host.world
                    .session()
                    .edit_board(|board| Held::replace(board, cells, &pattern).map(|new| *board = new))?;
                // The old cells must not show again for a frame.
                link.show_board(host.world.board().whole_snapshot());
                link.hold(Some(Held::new(pattern.clone())?));
            } else if held.is_pasted {
                place_pasted(&held.pattern, pattern.clone(), host, link)?;
            } else {
                host.world.session().add_pattern(&pattern, false)?;
            }
            host.check_rule(&pattern);
        }
        (Handling::PutAway, _) | (_, None) => link.hold(None),
    }
    Ok(())
}

/// Moving or turning a pattern drops its grid and its comments, which an empty board will want.
fn with_notes_of(original: &Pattern, moved: Pattern) -> Pattern {
    Pattern { about: original.about.clone(), ..moved }
}

fn place_pasted(original: &Pattern, moved: Pattern, host: &Host, link: &Link) -> Result<()> {
    let (was_empty, before) = (host.world.board().planes().is_empty(), host.world.board().grid());
    let has_own_grid = !original.about.grid_or_plane().is_plane();
    // Once it has been turned, it may be too large for its own grid.
    let fits = original.bounds().is_none_or(|bounds| original.about.grid_or_plane().has_room_for(&bounds));
    let takes_own_grid = has_own_grid && fits && host.world.session().would_take_grid_of(original);
    let mut pattern = if takes_own_grid { original.clone() } else { with_notes_of(original, moved) };
    if !fits {
        Arc::make_mut(&mut pattern.about).grid = None;
    }
    host.world.session().add_pasted_by_user(&pattern, takes_own_grid)?;
    let grid = host.world.board().grid();
    if grid != before {
        link.tell(format!("The grid is now the {}; G changes it", grid.describe()), false);
    }
    if was_empty {
        // The camera must have the new board before it is aimed.
        link.show_board(host.world.board().whole_snapshot());
        link.follow_settings(original);
    }
    Ok(())
}

fn selected(area: Rect, host: &Host) -> Result<Pattern> {
    let cells = host.world.board().snapshot().crop(area.x, area.y, area.width, area.height)?;
    if cells.planes.is_empty() {
        bail!("the selection has no live cells");
    }
    Ok(cells)
}

fn copy(cells: &Pattern, link: &Link) -> Result<()> {
    link.lock().clipboard = Some(cells.clone());
    // Writing fails once it is full.
    let mut rle = Cursor::new(vec![0; MAX_CLIPBOARD_BYTES].into_boxed_slice());
    let fits = cells.population() <= MAX_CLIPBOARD_CELLS
        && Format::Rle.write(&cells.at(0, 0)?, &mut rle, false).is_ok();
    let rle = &rle.get_ref()[..rle.position() as usize];
    let reach = match rle.len() {
        _ if !fits => "too many for the clipboard",
        ..=SURE_CLIPBOARD_BYTES => "also to the clipboard",
        _ => "which may be too many for the clipboard",
    };
    link.lock().to_copy = fits.then(|| rle.into());
    link.tell(format!("Copied {}, {reach}; V pastes them", counted(cells.population(), "cell")), false);
    Ok(())
}

/// Cells that would turn into the board's, or into a selection's.
#[cfg(feature = "solver")]
fn predecessor(board: &crate::Board, area: Option<Rect>, link: &Link) -> Result<Held> {
    let (cells, what) = match area {
        Some(area) => (board.snapshot().crop(area.x, area.y, area.width, area.height)?, "selection"),
        None => (board.snapshot(), "board"),
    };
    if cells.tree.is_empty() {
        bail!("the {what} has no live cells");
    }
    // Where the background flashes, only every other generation has the board's.
    let generations = 1 + u64::from(board.rule().alternates());
    let options = crate::solver::PredecessorOptions::new().with_generations(generations);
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
