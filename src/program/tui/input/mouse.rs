//! Drawing, selecting, panning and zooming with the mouse.

use crossterm::event::{KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use crate::error::Result;
use crate::geometry::Cell;
use crate::program::tui::camera::Place;
use crate::program::tui::keymap::Mode;
use crate::program::tui::link::Command;
use crate::program::tui::link::boards::BoardRequest;
use crate::program::tui::link::editing::Code;
use crate::program::tui::screen::{Drag, Screen};
use crate::script::CLICK;

const ROWS_PER_NOTCH: isize = 3;

impl Screen {
    pub(super) fn point(&mut self, mouse: MouseEvent) -> Result<()> {
        let (mouse, pixel) = self.pictures.locate(mouse);
        let MouseEvent { kind, column, row, modifiers } = mouse;
        if self.panel.is_none() && self.point_at_dashboard(mouse) {
            return Ok(());
        }
        // A drag that began on the board stays the board's.
        if self.drag.is_none() && self.pane.area.contains((column, row).into()) {
            match kind {
                MouseEventKind::ScrollUp => self.pane.scroll(&self.scene.printed, -ROWS_PER_NOTCH),
                MouseEventKind::ScrollDown => self.pane.scroll(&self.scene.printed, ROWS_PER_NOTCH),
                _ => {}
            }
            return Ok(());
        }
        if self.panel.is_some() {
            return Ok(());
        }
        let (half, is_beside) = self.half_under(column);
        let is_click = kind == MouseEventKind::Down(MouseButton::Left) && self.camera.has_row(row);
        if is_beside && is_click {
            if self.mode() != Mode::Script {
                self.link.send(Command::Boards(BoardRequest::Cross));
            }
            return Ok(());
        }
        let shift = self.pictures.device().map_or(0, |device| i64::from(half.x) * device.character[0] as i64);
        let (inner_column, pixel) = (column.saturating_sub(half.x), pixel.map(|[x, y]| [x - shift, y]));
        let (place, glyph) = match self.camera.dot_layout().zip(pixel) {
            Some((dot_layout, pixel)) => (
                self.camera.place_of(dot_layout.dot_at(pixel)),
                [0, 1].map(|axis| pixel[axis] / dot_layout.pitch[axis]),
            ),
            None => {
                let glyph = [i64::from(inner_column) / self.camera.density().columns() as i64, row.into()];
                (self.camera.place_at(inner_column, row), glyph)
            }
        };
        let button = self.pen_buttons.iter().find(|(area, _)| area.contains((column, row).into()));
        match (kind, self.drag.take()) {
            (MouseEventKind::Down(_), _) if let Some(&(_, choice)) = button => {
                self.link.send(Command::Choose(choice))
            }
            // The lines under the board have no cells behind them.
            (MouseEventKind::Down(_), _) if !self.camera.has_row(row) => {}
            (MouseEventKind::ScrollUp | MouseEventKind::ScrollDown, _) => {
                self.camera.step_zoom(kind == MouseEventKind::ScrollDown, &place);
                self.is_framed_for_player = false;
            }
            (MouseEventKind::Down(MouseButton::Left), _) => self.click(place, glyph, modifiers)?,
            (MouseEventKind::Down(_), _) => self.drag = Some(Drag::Pan { last: glyph }),
            (MouseEventKind::Drag(_), Some(Drag::Pan { last })) => {
                self.camera.pan([last[0] - glyph[0], last[1] - glyph[1]]);
                (self.drag, self.is_framed_for_player) = (Some(Drag::Pan { last: glyph }), false);
            }
            (MouseEventKind::Drag(_), Some(Drag::Paint { alive, last })) => {
                self.camera.put_cursor(place);
                self.paint(last, alive)?;
            }
            (MouseEventKind::Drag(_), Some(Drag::Carry)) => {
                self.camera.put_cursor(place);
                self.stretch_to_cursor();
                self.drag = Some(Drag::Carry);
            }
            (MouseEventKind::Up(_), Some(Drag::Paint { .. })) => self.link.send(Command::EndStroke),
            (MouseEventKind::Up(_), Some(Drag::Carry)) if self.mode() == Mode::Placing => {
                self.put_down(false)
            }
            (MouseEventKind::Up(_), _) => {}
            (_, drag) => self.drag = drag,
        }
        Ok(())
    }

    fn click(&mut self, place: Place, glyph: [i64; 2], modifiers: KeyModifiers) -> Result<()> {
        self.camera.put_cursor(place.clone());
        self.drag = Some(Drag::Carry);
        let snapshot = &self.scene.snapshot;
        match self.mode() {
            _ if modifiers.is_empty() && self.scene.script_keys.iter().any(|name| name == CLICK) => {
                self.drag = None;
                if self.camera.cursor == place {
                    self.link.send(Command::Run(Code::Click(self.cursor_cell()?)));
                }
            }
            Mode::Script | Mode::Placing => {}
            mode if mode == Mode::Selecting || !modifiers.is_empty() => self.select_cursor(),
            _ if self.camera.cursor == place
                && let Some((model, field)) = snapshot.model.as_ref().zip(snapshot.field.as_ref())
                && let Some(value) = self.scene.pen.value(snapshot.field.as_ref()) =>
            {
                let cell = self.cursor_cell()?;
                self.paint(cell, model.value(field.layer, cell) != value)?;
            }
            // A dot that is many cells cannot be given a state.
            _ if self.camera.zoom() > 0 || self.camera.cursor != place => {
                self.drag = Some(Drag::Pan { last: glyph })
            }
            _ => {
                let cell = self.cursor_cell()?;
                let state = self.scene.pen.state(snapshot.palette.states());
                let is_drawn = self.cells_of_glyph(cell).any(|cell| snapshot.cells.ink_at(cell) == state);
                self.paint(cell, state != 0 && !is_drawn)?;
            }
        }
        Ok(())
    }

    /// In text the mouse knows only characters, and one may show several cells.
    fn cells_of_glyph(&self, (x, y): Cell) -> impl Iterator<Item = Cell> + use<> {
        let ((across, down), grid) = (self.camera.density().pixels(), self.camera.grid);
        let cells = (0..(across * down) as i64).map(move |index| {
            (x.saturating_add(index % across as i64), y.saturating_add(index / across as i64))
        });
        cells.filter(move |&cell| grid.locate(cell) == Some(cell))
    }

    /// Draws or erases a line to the cursor.
    fn paint(&mut self, from: Cell, alive: bool) -> Result<()> {
        let to = self.cursor_cell()?;
        let (dx, dy) =
            (to.0.saturating_sub(from.0).clamp(-4096, 4096), to.1.saturating_sub(from.1).clamp(-4096, 4096));
        let steps = dx.abs().max(dy.abs()).max(1);
        let line = (0..=steps).map(|step| (to.0 - dx * step / steps, to.1 - dy * step / steps));
        let cells = if alive || self.scene.pen.value(self.scene.snapshot.field.as_ref()).is_some() {
            line.collect()
        } else {
            line.flat_map(|cell| self.cells_of_glyph(cell)).collect()
        };
        let ((across, down), side) = (self.camera.density().pixels(), self.camera.dot_side());
        // A field is painted by whole characters, or a stroke would leave stripes.
        self.link.send(Command::Paint { cells, dot: (across as i64 * side, down as i64 * side), alive });
        self.drag = Some(Drag::Paint { alive, last: to });
        Ok(())
    }
}
