//! Drawing frames into memory, for the benchmarks.

use std::io;

use ratatui::backend::CrosstermBackend;
use ratatui::layout::Size;
use ratatui::{Terminal, TerminalOptions, Viewport};

use super::draw;
use super::link::Cue;
use super::screen::Screen;
use super::terminal::{Device, Protocol};
use super::theme::{Look, Theme};
use crate::pattern::Pattern;

const LOOK: Look =
    Look { theme: Theme::Default, colour: true, few_colours: false, true_colour: true, unicode: true };

fn open(size: Size) -> io::Result<(Screen, Terminal<CrosstermBackend<Vec<u8>>>)> {
    let options = TerminalOptions { viewport: Viewport::Fixed(size.into()) };
    Ok((
        Screen::new(Default::default(), LOOK),
        Terminal::with_options(CrosstermBackend::new(Vec::new()), options)?,
    ))
}

/// Draws frames of a pattern at 200×60 into memory, zooming in and out, and returns their bytes.
pub fn draw_frames(pattern: &Pattern, count: u32) -> io::Result<usize> {
    let size = Size::new(200, 60);
    let (mut screen, mut display) = open(size)?;
    screen.link.show(|scene| scene.snapshot = pattern.clone().into());
    screen.link.cue(Cue::Home);
    screen.catch_up(size);
    for frame in 0..count {
        let cursor = screen.camera.cursor.clone();
        screen.camera.step_zoom(frame / 15 % 2 == 1, &cursor);
        display.draw(|frame| draw::screen(&mut screen, frame))?;
    }
    Ok(display.backend().writer().len())
}

/// Draws a frame of each two-state pattern in 1600×900 pixels, as sixel or for kitty, and returns their bytes.
pub fn draw_pictures(patterns: &[Pattern], pixels_per_cell: f64, as_sixel: bool) -> io::Result<usize> {
    // Two rows are text.
    let (size, character) = (Size::new(160, 47), [10, 20]);
    let (mut screen, mut display) = open(size)?;
    let protocol = if as_sixel { Protocol::Sixel { colours: 256 } } else { Protocol::Kitty };
    screen.device = Some(Device { protocol, character, background: None, has_pixel_mouse: false });
    screen.link.cue(Cue::Zoom(pixels_per_cell));
    for pattern in patterns {
        screen.link.show(|scene| scene.snapshot = pattern.clone().into());
        screen.catch_up(size);
        display.draw(|frame| draw::screen(&mut screen, frame))?;
        screen.pictures.write(size.into(), display.backend_mut().writer_mut())?;
    }
    Ok(display.backend().writer().len())
}
