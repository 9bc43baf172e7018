//! What Space, the mouse and B draw: states, or the values of a model's shown field.

use super::View;
use crate::budget;
use crate::error::Result;
use crate::geometry::{Cell, Rect};
use crate::model::Number;
use crate::program::tui::link::field::ShownField;
use crate::script::Host;

const SCATTERED_CELLS: u64 = 100;
/// A field gets squares of noise, since lone cells would be smoothed away at once.
const SCATTERED_SQUARES: usize = 5;
const SQUARES_TO_A_SIDE: i64 = 8;

impl View {
    /// Draws a cell, or erases it if it is drawn already. In a field that is done to all of its dot.
    pub(super) fn toggle(&self, host: &Host, cell: Cell, dot: Cell) -> Result<()> {
        let is_drawn = match self.field_pen(host) {
            Some((field, value)) => host.world.session().model()?.value(field.layer, cell) == value,
            None => host.world.board().state(cell.0, cell.1) == self.state_pen(host),
        };
        self.paint(host, &[cell], dot, !is_drawn)
    }

    /// `dot` is the width and height of the cells that are painted together in a field.
    pub(super) fn paint(&self, host: &Host, cells: &[Cell], dot: Cell, draws: bool) -> Result<()> {
        let Some((field, value)) = self.field_pen(host) else {
            let state = if draws { self.state_pen(host) } else { 0 };
            return cells.iter().try_for_each(|&cell| host.world.session().set_state(cell, state));
        };
        let grid = host.world.board().grid();
        let (width, height) = grid.size().unwrap_or_default();
        let on_grid = cells.iter().filter_map(|&cell| grid.locate(cell));
        let mut corners: Vec<Cell> = on_grid.map(|(x, y)| (x - x % dot.0, y - y % dot.1)).collect();
        corners.dedup();
        corners.into_iter().try_for_each(|(x, y)| {
            let area = Rect { x, y, width: dot.0.min(width - x), height: dot.1.min(height - y) };
            fill(host, &field, area, || if draws { value } else { field.start })
        })
    }

    pub(super) fn scatter(&self, host: &Host, area: Rect) -> Result<()> {
        let Some((field, value)) = self.field_pen(host) else {
            return host.world.session().scatter(SCATTERED_CELLS, Some(area));
        };
        let (width, height) = host.world.board().grid().size().unwrap_or_default();
        let side = (width.min(height) / SQUARES_TO_A_SIDE).max(1);
        (0..SCATTERED_SQUARES).try_for_each(|_| {
            let [x, y] = [width, height].map(|length| host.world.session().random.between(0, length - side));
            fill(host, &field, Rect { x, y, width: side, height: side }, || {
                let share = host.world.session().random.fraction();
                field.nearest(field.start.to_f64() * (1.0 - share) + value.to_f64() * share)
            })
        })
    }

    fn state_pen(&self, host: &Host) -> u8 {
        self.link.lock().scene.pen.state(host.world.board().rule().states())
    }

    /// The field that the pen paints, and with what, unless it draws states.
    fn field_pen(&self, host: &Host) -> Option<(ShownField, Number)> {
        host.world.board().model()?;
        // A handler may have changed the model since it was last shown.
        self.publish(host);
        let scene = &self.link.lock().scene;
        let (field, value) =
            scene.snapshot.field.clone().zip(scene.pen.value(scene.snapshot.field.as_ref()))?;
        self.painted_scale.replace(Some((host.world.board().generation(), field.scale.clone())));
        Some((field, value))
    }
}

fn fill(host: &Host, field: &ShownField, area: Rect, value: impl FnMut() -> Number) -> Result<()> {
    let count = (area.width * area.height) as usize;
    budget::reserve(2 * (count * size_of::<Number>()) as u128, || "the paint".into())?;
    let values: Vec<_> = std::iter::repeat_with(value).take(count).collect();
    host.world.session().set_values(field.layer, (area.x, area.y), area.width as usize, &values)
}
