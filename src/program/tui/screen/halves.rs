//! Where two boards that are side by side lie. The camera is as wide as one of them.

use ratatui::layout::Rect;

use super::Screen;

impl Screen {
    /// The current board's part of an area, and that of the one beside it, if there is room for that.
    pub fn halves(&self, area: Rect) -> (Rect, Option<Rect>) {
        let Some(beside) = self.scene.boards.beside.as_ref().filter(|_| area.width >= 5) else {
            return (area, None);
        };
        let left = Rect { width: (area.width - 1) / 2, ..area };
        let right = Rect { x: area.right() - left.width, ..left };
        if beside.is_left { (right, Some(left)) } else { (left, Some(right)) }
    }

    /// The half that the mouse points into, and whether that is the other board's. A drag stays the current one's.
    pub fn half_under(&self, column: u16) -> (Rect, bool) {
        match self.halves(self.board_area) {
            (own, Some(other)) if self.drag.is_none() && !(own.x..own.right()).contains(&column) => {
                (other, true)
            }
            (own, _) => (own, false),
        }
    }
}
