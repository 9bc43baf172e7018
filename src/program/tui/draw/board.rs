//! Drawing the board in text: the cells, the grid's edges, the cursor and whatever is in hand.

use std::ops::RangeInclusive;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};

use crate::geometry::{Bitmap, Bounds};
use crate::int::Int;
use crate::program::tui::camera::Place;
use crate::program::tui::keymap::Mode;
use crate::program::tui::link::{ShownHand, Snapshot};
use crate::program::tui::screen::Screen;
use crate::program::tui::theme::{CURSOR_ON_DEAD, CURSOR_ON_LIVE, DIFFERENT, PREVIEW, Theme};
use crate::render::glyphs::{Density, lit};
use crate::render::{Palette, majority};
use crate::tree::{Tree, Window};

/// The columns and rows of glyphs that a rectangle of cells touches.
type Glyphs = [RangeInclusive<i64>; 2];

/// A board to draw.
pub(super) struct Shown {
    pub snapshot: Snapshot,
    /// From the board beside it.
    pub differences: Option<Tree>,
    /// Only that one has the cursor, the selection and the hand.
    pub is_current: bool,
}

impl Shown {
    /// Its grid's width and height, where it has them.
    pub fn sides(&self) -> [Option<i64>; 2] {
        self.snapshot.cells.surface().map_or([None; 2], |grid| [grid.width(), grid.height()])
    }

    pub fn differences(&self, window: &Window) -> Bitmap {
        self.differences.as_ref().map_or_else(Bitmap::default, |cells| cells.sample(window))
    }
}

struct Painter<'a> {
    screen: &'a Screen,
    sides: [Option<i64>; 2],
    differences: Bitmap,
    density: Density,
    /// The board's cells and those in hand together, and those in hand alone.
    cells: Bitmap,
    preview: Bitmap,
    /// The state of each of the board's pixels.
    states: Vec<u8>,
    /// For a dense field in place of braille, the commonest state in each half of a character.
    halves: Option<Vec<u8>>,
    palette: &'a Palette,
    cursor: [i64; 2],
}

pub(super) fn draw(screen: &mut Screen, shown: &Shown, area: Rect, buffer: &mut Buffer) {
    let window = screen.camera.window();
    let (mut states, palette) = (sample(screen, &shown.snapshot, &window), &*shown.snapshot.palette);
    let density = screen.camera.density();
    // Braille is exact while a dot is one cell, unless there are colours to lose.
    let may_mislead = density == Density::Braille && (window.zoom > 0 || palette.colour(1).is_some());
    let drawable = &*shown.snapshot.cells;
    screen.is_dense = may_mislead && majority::is_dense(drawable, &window, &states, screen.is_dense);
    let halves = screen.is_dense.then(|| {
        let [left, top] = [&window.left, &window.top].map(|edge| Int(&edge.0 >> 1));
        let (width, height, zoom) = (window.width / 2, window.height / 2, window.zoom + 1);
        majority::commonest(drawable, &Window { left, top, width, height, zoom })
    });
    let has_one_colour = density != Density::Half || !screen.look.unicode;
    if palette.has_marks && has_one_colour {
        hide_marks_beside_cells(&mut states, window.width, density.pixels());
    }
    let mut cells = lit(&window, &states);
    let preview = if shown.is_current { preview(screen, &window) } else { Bitmap::default() };
    cells.pixels.iter_mut().zip(&preview.pixels).for_each(|(cell, held)| *cell |= held);
    let cursor = cursor(screen).filter(|_| shown.is_current).unwrap_or([i64::MIN; 2]);
    let (sides, differences) = (shown.sides(), shown.differences(&window));
    let painter =
        Painter { sides, differences, density, cells, preview, states, halves, palette, cursor, screen };

    let grid = painter.grid();
    let selection = screen.selection().filter(|_| shown.is_current).map(|area| painter.glyphs(&area));
    let columns = painter.density.columns() as u16;
    for (row, column) in
        (0..area.height).flat_map(|row| (0..area.width / columns).map(move |column| (row, column)))
    {
        let at = [i64::from(column), i64::from(row)];
        let holds = |glyphs: &Glyphs| glyphs[0].contains(&at[0]) && glyphs[1].contains(&at[1]);
        let (symbols, style) = if holds(&grid) {
            let under = if selection.as_ref().is_some_and(holds) {
                screen.look.selection()
            } else {
                screen.look.ground(palette)
            };
            let (symbols, style) = painter.glyph(column.into(), row.into());
            (symbols, under.patch(style))
        } else {
            (painter.edge(&grid, at), screen.look.faint())
        };
        for (x, symbol) in (column * columns..).zip(symbols).take(columns.into()) {
            buffer[(area.x + x, area.y + row)].set_char(symbol).set_style(style);
        }
    }
}

/// The ink of each of a window's dots, whose ages are noted if the theme shows them.
pub(super) fn sample(screen: &mut Screen, snapshot: &Snapshot, window: &Window) -> Vec<u8> {
    let inks = snapshot.cells.inks(window);
    if screen.look.theme == Theme::Age {
        screen.ages.update(window, &lit(window, &inks), &snapshot.about.generation);
    }
    inks
}

/// In a glyph of one colour, a trail would pass for live cells.
fn hide_marks_beside_cells(states: &mut [u8], width: usize, (across, down): (usize, usize)) {
    for band in states.chunks_mut(width * down) {
        for left in (0..width).step_by(across) {
            let dots = (0..across * down).map(|dot| dot / across * width + left + dot % across);
            if dots.clone().any(|at| band.get(at).is_some_and(|state| state % 2 == 1)) {
                dots.for_each(|at| band.get_mut(at).into_iter().for_each(|state| *state *= *state % 2));
            }
        }
    }
}

/// The cursor's dot, unless the player is only watching.
pub(super) fn cursor(screen: &Screen) -> Option<[i64; 2]> {
    let is_watching = screen.mode() == Mode::Script && screen.scene.script_keys.is_empty();
    (!is_watching).then(|| screen.camera.pixel_of(&screen.camera.cursor))
}

/// The pattern in hand, where it would land.
pub(super) fn preview(screen: &Screen, window: &Window) -> Bitmap {
    let Some(ShownHand { held, .. }) = &screen.scene.hand else { return Bitmap::default() };
    let [x, y] = held.shift_to(&screen.camera.cursor).map(|shift| Int(shift.0 >> window.zoom));
    held.pattern.planes.occupied().sample(&Window {
        left: &window.left - &x,
        top: &window.top - &y,
        ..window.clone()
    })
}

fn half_blocks(upper: Option<Color>, lower: Option<Color>) -> ([char; 2], Style) {
    match (upper, lower) {
        (None, None) => ([' '; 2], Style::new()),
        (Some(upper), None) => (['▀'; 2], Style::new().fg(upper)),
        (None, Some(lower)) => (['▄'; 2], Style::new().fg(lower)),
        (Some(upper), Some(lower)) if upper == lower => (['█'; 2], Style::new().fg(upper)),
        (Some(upper), Some(lower)) => (['▀'; 2], Style::new().fg(upper).bg(lower)),
    }
}

impl Painter<'_> {
    fn glyph_of(&self, pixel: [i64; 2]) -> [i64; 2] {
        let (across, down) = self.density.pixels();
        [pixel[0].div_euclid(across as i64), pixel[1].div_euclid(down as i64)]
    }

    fn glyphs(&self, area: &Bounds) -> Glyphs {
        let glyph = |place: Place| self.glyph_of(self.screen.camera.pixel_of(&place));
        let first = glyph([area.x.clone(), area.y.clone()]);
        let last = glyph([&area.x + &area.width - 1.into(), &area.y + &area.height - 1.into()]);
        [first[0]..=last[0], first[1]..=last[1]]
    }

    fn grid(&self) -> Glyphs {
        let sides = self.sides;
        let [width, height] = sides.map(|side| side.unwrap_or(1));
        let glyphs = self.glyphs(&Bounds::at_origin(width, height));
        [0, 1].map(|axis| if sides[axis].is_some() { glyphs[axis].clone() } else { -2..=1 << 20 })
    }

    /// A line around the grid, where there is room for one.
    fn edge(&self, grid: &Glyphs, at: [i64; 2]) -> [char; 2] {
        let side = |axis: usize| match at[axis] {
            place if place == grid[axis].start() - 1 => Some(0),
            place if grid[axis].contains(&place) => Some(1),
            place => (place == grid[axis].end() + 1).then_some(2),
        };
        let Some((across, down)) = side(0).zip(side(1)) else { return [' '; 2] };
        let unicode = ['┌', '─', '┐', '│', ' ', '│', '└', '─', '┘'];
        let symbol = self.screen.look.either(unicode, ['+', '-', '+', '|', ' ', '|', '+', '-', '+'])
            [3 * down + across];
        match across {
            0 if self.density == Density::Wide => [' ', symbol],
            1 => [symbol; 2],
            _ => [symbol, ' '],
        }
    }

    /// The pixel must be lit.
    fn state(&self, x: usize, y: usize) -> u8 {
        self.states[y * self.cells.width + x]
    }

    fn is_alive(&self, x: usize, y: usize) -> bool {
        self.cells.get(x, y) && !self.palette.is_shade(self.state(x, y))
    }

    /// The colour of a pixel, unless it is dark.
    fn colour(&self, x: usize, y: usize) -> Option<Color> {
        match [x as i64, y as i64] == self.cursor {
            true => Some(if self.is_alive(x, y) { CURSOR_ON_LIVE } else { CURSOR_ON_DEAD }),
            false if self.preview.get(x, y) => Some(PREVIEW),
            false if self.differences.get(x, y) => {
                Some(self.screen.look.differing(self.palette, self.state(x, y)))
            }
            false => self
                .cells
                .get(x, y)
                .then(|| self.screen.look.cell(self.palette, self.state(x, y), self.screen.ages.get(x, y))),
        }
    }

    /// A character of a dense field. The pattern in hand keeps its finer dots.
    fn majority(&self, column: usize, row: usize, has_cells: bool) -> Option<([char; 2], Style)> {
        let (look, width, halves) = (self.screen.look, self.cells.width / 2, self.halves.as_ref()?);
        if (0..8).any(|dot| self.preview.get(2 * column + dot % 2, 4 * row + dot / 2)) {
            return None;
        }
        let [upper, lower] =
            [0, 1].map(|half| halves.get((2 * row + half) * width + column).copied().unwrap_or(0));
        let colour = |state: u8, half: usize| {
            let age = self.screen.ages.get(2 * column, 4 * row + 2 * half);
            (state != 0).then(|| look.cell(self.palette, state, age))
        };
        let state = if upper == 0 { lower } else { upper };
        let is_alone = || {
            let rows = halves.chunks(width).take(2 * row + 5).skip((2 * row).saturating_sub(3));
            rows.flat_map(|row| row.iter().take(column + 4).skip(column.saturating_sub(3)))
                .all(|&state| state == 0)
        };
        let symbol = match () {
            // A few cells far from any crowd leave a trace, so that they are not lost from sight.
            () if state == 0 && has_cells && is_alone() => {
                return Some(([look.either('·', '.'); 2], look.faint()));
            }
            () if state == 0 => return Some(([' '; 2], Style::new())),
            () if look.colour && look.unicode => {
                return Some(half_blocks(colour(upper, 0), colour(lower, 1)));
            }
            () if look.spells_states(self.palette) => self.palette.letter(state),
            () if upper != 0 && lower != 0 => look.either('█', '#'),
            () => look.either(['▀', '▄'], ['"', 'o'])[usize::from(upper == 0)],
        };
        Some(([symbol; 2], look.ink(colour(state, 0)?)))
    }

    fn glyph(&self, column: usize, row: usize) -> ([char; 2], Style) {
        let (look, (across, down)) = (self.screen.look, self.density.pixels());
        let (x, y) = (column * across, row * down);
        let symbol = self.density.glyph(&self.cells, column, row, look.unicode);
        // Each half of a block can have its own colour, so the cursor's cell is exact.
        if self.density == Density::Half && look.colour && look.unicode {
            return half_blocks(self.colour(x, y), self.colour(x, y + 1));
        }
        if self.glyph_of(self.cursor) == [column as i64, row as i64] {
            let is_alive = self.is_alive(self.cursor[0] as usize, self.cursor[1] as usize);
            let symbols = match self.density {
                // The cursor's colour hides the cell's, so it names the state as the strip does.
                Density::Wide if is_alive && self.palette.states() > 2 => match self.state(x, y).max(1) {
                    state if !look.colour => self.palette.letters(state),
                    state @ ..10 => ['#', (b'0' + state).into()],
                    state @ ..100 => [state / 10, state % 10].map(|digit| (b'0' + digit).into()),
                    _ => ['#'; 2],
                },
                Density::Single if is_alive && look.spells_states(self.palette) => {
                    [self.palette.letter(self.state(x, y).max(1)); 2]
                }
                Density::Wide if is_alive => ['#', '#'],
                Density::Wide => ['[', ']'],
                Density::Single if self.palette.has_shades() => [self.palette.letter(self.state(x, y)); 2],
                Density::Half => {
                    [[['^', 'A'], ['v', 'V']][self.cursor[1] as usize - y][usize::from(is_alive)]; 2]
                }
                _ => [symbol.unwrap_or(' '); 2],
            };
            return (symbols, look.cursor(is_alive));
        }
        let dots = (0..across * down).map(|index| (x + index % across, y + index / across));
        let differs =
            !self.differences.pixels.is_empty() && dots.clone().any(|(x, y)| self.differences.get(x, y));
        if let Some(glyph) = self.majority(column, row, symbol.is_some()).filter(|_| !differs) {
            return glyph;
        }
        // The lowest state stands for the rest, since it is the active one under most rules.
        let leader = || {
            let lit = dots.clone().filter(|&(x, y)| self.cells.get(x, y));
            lit.min_by_key(|&(x, y)| (!self.differences.get(x, y), self.state(x, y))).unwrap_or((x, y))
        };
        match symbol {
            None if differs => ([look.either('×', 'x'), ' '], look.ink(DIFFERENT)),
            Some(symbol) if differs && !look.colour => {
                let (x, y) = leader();
                let symbols = match self.density {
                    _ if look.spells_states(self.palette) => {
                        [self.palette.letter(self.state(x, y).max(1)); 2]
                    }
                    Density::Wide | Density::Single => ['@'; 2],
                    _ => [symbol; 2],
                };
                (symbols, Modifier::UNDERLINED.into())
            }
            Some(_) if !look.colour && self.density == Density::Wide && self.preview.get(x, y) => {
                ([look.either('▒', '+'); 2], Style::new())
            }
            Some(symbol) => {
                let (x, y) = leader();
                if look.spells_states(self.palette) {
                    let [first, last] = self.palette.letters(self.state(x, y).max(1));
                    return (
                        [if self.density == Density::Wide { first } else { last }, last],
                        look.ink(self.colour(x, y).unwrap_or_default()),
                    );
                }
                // A glyph of many dots stands out if any of them differs.
                let is_hidden = differs && !self.differences.get(x, y);
                (
                    [symbol; 2],
                    look.ink(if is_hidden { DIFFERENT } else { self.colour(x, y).unwrap_or_default() }),
                )
            }
            None if self.density == Density::Wide => ([look.either('·', '.'), ' '], look.faint()),
            None => ([' '; 2], Style::new()),
        }
    }
}
