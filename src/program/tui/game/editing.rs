//! What the keys do with the selection and the hand, and showing those. The board's thread does it, since
//! patterns may be huge.

use std::sync::Arc;

use super::{View, identify};
use crate::catalog;
use crate::error::{Result, bail};
use crate::geometry::Bounds;
use crate::pattern::Pattern;
use crate::program::tui::camera::Place;
use crate::program::tui::link::editing::Edit;
use crate::program::tui::link::{Cue, ShownHand, Snapshot};
use crate::script::{Copied, Host, Outcome, Runtime, Viewer, values};
use crate::session::{Held, PasteMode, Side};

const SOUP_DENSITY: f64 = 0.5;

impl View {
    pub(super) fn edit(&self, runtime: Runtime<'_>, edit: Edit) -> Outcome<()> {
        let (host, ends_selection) = (runtime.host, edit.ends_selection());
        if let Edit::Step(_) = edit {
            runtime.follow_variables()?;
        }
        let result = self.change(host, edit);
        if ends_selection {
            host.world.editor.borrow_mut().deselect();
        }
        Ok(result?)
    }

    fn change(&self, host: &Host, edit: Edit) -> Result<()> {
        let world = &host.world;
        let (editor, area) = (|| world.editor.borrow_mut(), || world.editor.borrow().area(&world.board()));
        let hold = |held: Result<Held>| held.map(|held| editor().hold(held));
        match edit {
            Edit::Hold(pattern) => hold(Held::new(pattern)),
            Edit::HoldCopied => {
                let Some(copied) = editor().copied.clone() else {
                    bail!("nothing has been copied; M marks a selection")
                };
                hold(Held::new(copied))
            }
            Edit::HoldText(text) => hold(self.pasted(host, &text)),
            #[cfg(feature = "solver")]
            Edit::HoldPredecessor => hold(self.predecessor(host)),
            Edit::Lift(turn) => {
                let cells = selected_cells(host)?;
                hold(Held::lifted(&cells, &world.session()))?;
                turn.map_or(Ok(()), |turn| editor().change_hand(|held| held.turned(turn)))
            }
            Edit::Copy => self.copy(host, Copied::Selected),
            Edit::Cut => {
                self.copy(host, Copied::Selected)?;
                self.change(host, Edit::Clear(Side::Inside))
            }
            Edit::Clear(side) => area().and_then(|area| world.session().clear_part(side, area)),
            Edit::Step(side) => {
                let (area, generations) = (area()?, world.board().rule().phases());
                world.session().step_part(side, area, generations)
            }
            Edit::Fill => area().and_then(|area| world.session().fill(Some(area), SOUP_DENSITY)),
            Edit::SelectAll => editor().select_all(&world.board()),
            Edit::Shrink => {
                let bounds = selected_cells(host)?.planes.bounds();
                editor().select(bounds, &world.board())
            }
            Edit::Identify => {
                world.board().ordinary()?;
                identify::describe(&selected_cells(host)?).map(|text| self.show_note(&text))
            }
            Edit::Turn(turn) => editor().change_hand(|held| held.turned(turn)),
            Edit::StepHand(by) => editor().change_hand(|held| held.stepped(by, world.board().rule())),
            Edit::NextPasteMode => {
                let mode = editor().paste_mode.next();
                editor().paste_mode = mode;
                self.show_note(match mode {
                    PasteMode::Or => "Paste mode or: the cells under it stay",
                    PasteMode::Xor => "Paste mode xor: where both are alive, the cell dies",
                    PasteMode::Copy => "Paste mode copy: it replaces all within its bounds",
                });
                Ok(())
            }
            Edit::PutDown { at, keeps_copy } => {
                let result = self.put_down(host, &at);
                editor().held.take_if(|_| !keeps_copy);
                result
            }
            Edit::PutAway => {
                editor().held = None;
                Ok(())
            }
        }
    }

    fn pasted(&self, host: &Host, text: &str) -> Result<Held> {
        let pattern = catalog::parse(text, &host.world.options_for_cells())?;
        let warnings: String =
            pattern.warnings().iter().map(|warning| format!("\nwarning: {warning}")).collect();
        let note = format!("Pasted {}; Enter places it{warnings}", values::size(&pattern));
        Held::pasted(pattern).inspect(|_| self.show_note(&note))
    }

    fn put_down(&self, host: &Host, at: &Place) -> Result<()> {
        let world = &host.world;
        let (was_empty, before) = (world.board().planes().is_empty(), world.board().grid());
        let placed = world.editor.borrow_mut().put_down(&mut world.session(), at)?;
        let held = world.editor.borrow().held.clone();
        if let Some(held) = held.filter(|held| held.is_pasted && was_empty) {
            let grid = world.board().grid();
            if grid != before {
                self.show_note(&format!("The grid is now the {}; G changes it", grid.describe()));
            }
            // The camera must have the new board before it is aimed.
            self.publish(host);
            self.link.follow_settings(&held.pattern);
        }
        host.check_rule(&placed);
        Ok(())
    }

    /// Cells that would turn into the board's, or into the selection's.
    #[cfg(feature = "solver")]
    fn predecessor(&self, host: &Host) -> Result<Held> {
        use crate::text::counted;
        let what = selected_name(host);
        let (session, editor) = (host.world.session(), host.world.editor.borrow());
        let (board, cells) = (session.board().ordinary()?, editor.selected(session.board())?);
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
        let mut trial = PasteMode::Or.pasted(board, &live, &found)?;
        trial.step(generations)?;
        let mut others = PasteMode::Or.pasted(board, &live, &Pattern::default())?;
        others.step(generations)?;
        let is_clear = trial.snapshot().tree == others.snapshot().union(&cells)?.tree;
        let doubt = if is_clear { "" } else { "\nHere it would collide with the cells around" };
        let (size, time) = (counted(found.population(), "cell"), counted(generations, "generation"));
        let held = Held::in_place_of(live, found, &session)?;
        self.show_note(&format!("Found {size}, {time} earlier; Enter replaces the {what}{doubt}"));
        Ok(held)
    }

    /// The player has changed it on the screen.
    pub(super) fn take_selection(&self, host: &Host, area: Option<Bounds>) {
        let mut editor = host.world.editor.borrow_mut();
        // The grid may have changed meanwhile.
        editor.select(area.clone(), &host.world.board()).unwrap_or_else(|_| editor.deselect());
        self.shown_selection.replace(area);
    }

    /// Shows what has become of the selection, the hand and the cursor.
    pub(super) fn publish_editor(&self, host: &Host) {
        let mut editor = host.world.editor.borrow_mut();
        if let Err(error) = editor.follow(&host.world.session()) {
            editor.held = None;
            self.show_error(&error);
        }
        let shown = self.link.lock().scene.hand.clone();
        let is_same_pattern =
            shown.as_ref().map(|hand| Arc::as_ptr(&hand.held)) == editor.held.as_ref().map(Arc::as_ptr);
        if !is_same_pattern || shown.as_ref().is_some_and(|hand| hand.mode != editor.paste_mode) {
            let hand = editor.held.clone().map(|held| {
                let left_behind = held.left_behind().cloned().map(Snapshot::from);
                ShownHand { held, mode: editor.paste_mode, left_behind }
            });
            self.link.show(|scene| scene.hand = hand);
        }
        let selection = editor.selection(&host.world.board());
        if self.shown_selection.replace(selection.clone()) != selection {
            self.link.show_selection(selection);
        }
        if let Some([x, y]) = editor.moved_cursor.take() {
            let cell = x.to_i64().zip(y.to_i64());
            self.key_cursor.update(|pressed_at| pressed_at.and(cell));
            self.link.lock().cursor = cell;
            self.has_aimed.set(true);
            self.link.cue(Cue::Cursor([x, y]));
        }
    }
}

/// The selection's, or else the board's. There must be some.
pub(super) fn selected_cells(host: &Host) -> Result<Pattern> {
    let cells = host.world.editor.borrow().selected(&host.world.board())?;
    if cells.planes.is_empty() {
        bail!("the {} has no live cells", selected_name(host));
    }
    Ok(cells)
}

fn selected_name(host: &Host) -> &'static str {
    host.world.editor.borrow().selection(&host.world.board()).map_or("board", |_| "selection")
}
