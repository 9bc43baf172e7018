//! What tells the player where they are, drawn over the board: the grid's edges where there is no room
//! for a frame, what lies beyond the screen, lines that point at the cursor, and what to do first.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use crate::geometry::Bounds;
use crate::int::Int;
use crate::pattern::Pattern;
use crate::program::tui::camera::Place;
use crate::program::tui::keymap::Mode;
use crate::program::tui::link::Activity;
use crate::program::tui::screen::Screen;
use crate::program::tui::theme::{CURSOR_ON_DEAD, Theme};
use crate::text::counted;

/// Counting more cells than this on every frame would slow the view.
const MAX_COUNTED: i64 = 100_000;

/// The longest that fits is shown.
const FIRST_STEPS: [&str; 2] =
    [" Draw with the arrows and Space, or press B or P. Then A runs it. ", " B adds cells, and A runs "];

#[derive(Clone, Copy)]
struct Side {
    axis: usize,
    is_far: bool,
}

struct Guides<'a> {
    screen: &'a Screen,
    area: Rect,
    buffer: &'a mut Buffer,
    /// The first cell in view, and the first beyond it.
    corners: [Place; 2],
    /// The cursor's column and row, if it is in view.
    cursor: Option<[u16; 2]>,
}

pub(super) fn draw(screen: &Screen, area: Rect, buffer: &mut Buffer) {
    if screen.look.theme == Theme::Classic || screen.scene.is_fullscreen || area.width < 20 || area.height < 5
    {
        return;
    }
    let camera = &screen.camera;
    let corners = [camera.place_at(0, 0), camera.place_at(area.width, area.height)];
    let mut guides = Guides { screen, area, buffer, corners, cursor: None };
    guides.cursor = camera.character_of(&camera.cursor).filter(|&[x, y]| x < area.width && y < area.height);
    let sides = [(1, false), (1, true), (0, false), (0, true)].map(|(axis, is_far)| Side { axis, is_far });
    let is_drawing = screen.mode() == Mode::Board && screen.scene.activity != Activity::Running;
    if is_drawing && screen.scene.script_keys.is_empty() {
        guides.point_at_cursor();
        if screen.scene.snapshot.cells.extent().is_none() && screen.scene.caption.is_none() {
            guides.suggest_first_steps();
        }
    }
    // A picture shows the edges itself.
    sides.into_iter().filter(|_| camera.dot_layout().is_none()).for_each(|side| guides.edge(side));
    let pattern = screen.scene.snapshot.cells.as_pattern();
    let live = pattern.and_then(|pattern| Some((pattern, pattern.bounds()?)));
    // Among hexagons, the sides of the view are not columns of the board.
    for side in sides.into_iter().filter(|side| side.axis == 1 || !camera.is_hexagonal()) {
        guides.label(
            side,
            live.clone().and_then(|(pattern, bounds)| guides.cells_beyond(side, pattern, bounds)),
        );
    }
}

impl Guides<'_> {
    fn length(&self, axis: usize) -> u16 {
        [self.area.width, self.area.height][axis]
    }

    fn grid_length(&self, axis: usize) -> Option<Int> {
        self.screen.camera.sides()[axis].map(Int::from)
    }

    /// The first cell of a column or row of characters.
    fn start_of(&self, axis: usize, at: u16) -> Int {
        self.screen.camera.place_at(at, at)[axis].clone()
    }

    /// The last column or row that shows a coordinate.
    fn locate(&self, axis: usize, coordinate: &Int) -> Option<u16> {
        let is_in_view = (&self.corners[0][axis]..&self.corners[1][axis]).contains(&coordinate);
        let all = Vec::from_iter(1..self.length(axis));
        is_in_view.then(|| all.partition_point(|&at| self.start_of(axis, at) <= *coordinate) as u16)
    }

    /// Draws only where there is no cell, nor anything else.
    fn put_if_blank(&mut self, [column, row]: [u16; 2], symbol: char, style: Style) {
        let is_free =
            column < self.area.width && row < self.area.height && self.cursor != Some([column, row]);
        if let Some(cell) = self.buffer.cell_mut((self.area.x + column, self.area.y + row))
            && is_free
            && [" ", "·"].contains(&cell.symbol())
        {
            cell.set_char(symbol).set_style(style);
        }
    }

    /// Covers cells, but never the cursor.
    fn write(&mut self, [column, row]: [u16; 2], text: &str, style: Style) {
        let columns = column..=column + text.width() as u16;
        if !self.cursor.is_some_and(|[x, y]| y == row && columns.contains(&x)) {
            let (room, style) = ((self.area.width - column).into(), Style::reset().patch(style));
            self.buffer.set_stringn(self.area.x + column, self.area.y + row, text, room, style);
        }
    }

    /// A cursor that is two characters wide is plain enough as it is.
    fn point_at_cursor(&mut self) {
        let Some([column, row]) = self.cursor.filter(|_| self.screen.camera.density().columns() == 1) else {
            return;
        };
        let look = self.screen.look;
        let [level, upright] = look.either(['─', '│'], ['-', '|']);
        let across = [-4, -3, -2, 2, 3, 4].map(|dx| (dx, 0, level));
        for (dx, dy, symbol) in across.into_iter().chain([(0, -1, upright), (0, 1, upright)]) {
            if let Some(at) = column.checked_add_signed(dx).zip(row.checked_add_signed(dy)) {
                self.put_if_blank(at.into(), symbol, look.ink(CURSOR_ON_DEAD));
            }
        }
    }

    fn suggest_first_steps(&mut self) {
        let Some(text) = FIRST_STEPS.into_iter().find(|text| text.len() <= self.area.width.into()) else {
            return;
        };
        let (upper, lower) = (self.area.height / 4, self.area.height * 3 / 4);
        let row = if self.cursor.is_some_and(|[_, row]| row.abs_diff(lower) <= 1) { upper } else { lower };
        self.write([(self.area.width - text.len() as u16) / 2, row], text, Style::new());
    }

    /// How far a range of cells reaches past one side of the view.
    fn overhang(&self, Side { axis, is_far }: Side, start: &Int, length: &Int) -> Int {
        if is_far { start + length - self.corners[1][axis].clone() } else { &self.corners[0][axis] - start }
    }

    /// A solid line where the grid ends in the outermost characters, and a broken one where it goes on.
    fn edge(&mut self, side: Side) {
        let (Side { axis, is_far }, look) = (side, self.screen.look);
        let Some(length) = self.grid_length(axis) else { return };
        let outermost = if is_far { self.length(axis) - 1 } else { 0 };
        let symbol = match self.overhang(side, &0.into(), &length) {
            hidden if hidden > 0 => look.either(['┆', '╌'], [':', '~'])[axis],
            // The board has room for its own frame.
            _ if is_far && self.start_of(axis, outermost) >= length => return,
            _ if !is_far && self.start_of(axis, 1) <= 0 && self.start_of(axis, 0) < 0 => return,
            _ => look.either([['▏', '▕'], ['▔', '▁']], [['|'; 2], ['-', '_']])[axis][usize::from(is_far)],
        };
        let along = 1 - axis;
        let first = self.locate(along, &0.into()).filter(|_| self.grid_length(along).is_some()).unwrap_or(0);
        let last = self.grid_length(along).and_then(|length| self.locate(along, &(length - 1.into())));
        for at in first..=last.unwrap_or(self.length(along) - 1) {
            self.put_if_blank(
                if axis == 0 { [outermost, at] } else { [at, outermost] },
                symbol,
                look.faint(),
            );
        }
    }

    /// The live cells past one side, in words. Those past a corner count for both of its sides.
    fn cells_beyond(&self, side: Side, snapshot: &Pattern, mut beyond: Bounds) -> Option<String> {
        let (start, length) = match side.axis {
            0 => (&mut beyond.x, &mut beyond.width),
            _ => (&mut beyond.y, &mut beyond.height),
        };
        let overhang =
            Some(self.overhang(side, start, length).min(length.clone())).filter(|cells| *cells > 0)?;
        if side.is_far {
            *start = &*start + &(&*length - &overhang);
        }
        *length = overhang;
        let area = beyond.to_rect().ok().filter(|_| snapshot.population() <= MAX_COUNTED);
        let cells = area.and_then(|area| snapshot.crop(area.x, area.y, area.width, area.height).ok());
        Some(cells.map_or("more cells".into(), |cells| counted(cells.population(), "cell")))
    }

    fn label(&mut self, side: Side, cells: Option<String>) {
        let (Side { axis, is_far }, look) = (side, self.screen.look);
        let hidden = self.grid_length(axis).map(|length| self.overhang(side, &0.into(), &length));
        // A label at the side lies across the board, so it says less.
        let rows = hidden.filter(|rows| axis == 1 && *rows > 0).map(|rows| counted(rows, "more row"));
        let style = if cells.is_some() { look.accent() } else { look.faint() };
        let Some(words) = rows.into_iter().chain(cells).reduce(|rows, cells| format!("{rows}, {cells}"))
        else {
            return;
        };
        let arrow =
            look.either([['←', '→'], ['↑', '↓']], [['<', '>'], ['^', 'v']])[axis][usize::from(is_far)];
        let text =
            if axis == 0 && is_far { format!(" {words} {arrow} ") } else { format!(" {arrow} {words} ") };
        let Some(spare) = self.area.width.checked_sub(text.width() as u16) else { return };
        let at = match axis {
            0 => [if is_far { spare } else { 0 }, self.area.height / 2],
            _ => [spare / 2, if is_far { self.area.height - 1 } else { 0 }],
        };
        self.write(at, &text, style);
    }
}
