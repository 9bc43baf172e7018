//! The dashboard, which has a model's sliders and a script's monitors: where it goes, and which slider is in use.

use ratatui::layout::Rect;

use crate::model::{Number, Param};
use crate::program::tui::link::Scene;

/// On a narrower screen it goes under the board.
const LEAST_COLUMNS_BESIDE: u16 = 64;
const COLUMNS_BESIDE: [u16; 2] = [31, 76];
const ROWS_UNDER: [u16; 2] = [5, 14];

#[derive(Default)]
pub(crate) struct Dashboard {
    pub area: Rect,
    /// Each slider on the screen: its track, and its place among the parameters.
    pub tracks: Vec<(Rect, usize)>,
    pub chosen: usize,
    /// The player has pressed E, and so the arrows move the sliders.
    pub has_keys: bool,
    /// The track that the mouse holds.
    pub dragged: Option<Rect>,
}

impl Scene {
    /// Each parameter, with its value.
    pub fn sliders(&self) -> Vec<(&Param, Number)> {
        let models = self.snapshot.model.iter();
        models.flat_map(|model| model.shape().params.iter().zip(model.params().iter().copied())).collect()
    }
}

/// Takes the dashboard's room from the board: beside it or under it, whichever leaves the grid larger.
pub(super) fn take_room(scene: &Scene, board: &mut Rect) -> Rect {
    let sliders = scene.sliders().len().min(u8::MAX.into()) as u16;
    if scene.is_fullscreen || sliders == 0 && scene.monitors.is_empty() {
        return Rect::ZERO;
    }
    let width = (board.width / 5 * 2).clamp(COLUMNS_BESIDE[0], COLUMNS_BESIDE[1]);
    let height = (board.height / 3).clamp(ROWS_UNDER[0], ROWS_UNDER[1]);
    let height =
        if scene.monitors.is_empty() { height.min(sliders + 1) } else { height }.min(board.height / 2);
    let (across, down) = scene.snapshot.cells.surface().and_then(|grid| grid.size()).unwrap_or((1, 1));
    let across = if scene.boards.beside.is_some() { 2 * across } else { across };
    // A character is twice as high as it is wide.
    let scale = |columns: u16, rows: u16| {
        (f64::from(columns) / across as f64).min(2.0 * f64::from(rows) / down as f64)
    };
    if board.width >= LEAST_COLUMNS_BESIDE
        && scale(board.width - width, board.height) >= scale(board.width, board.height - height)
    {
        board.width -= width;
        return Rect { x: board.right() + 1, width: width - 2, ..*board };
    }
    board.height -= height;
    Rect { y: board.bottom(), height, ..*board }
}
