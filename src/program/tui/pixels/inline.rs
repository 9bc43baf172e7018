//! Pictures among the lines that the REPL prints.

use std::io::{self, IsTerminal};

use super::inks::Dots;
use crate::error::Result;
use crate::format::stream_error;
use crate::geometry::Bounds;
use crate::pattern::Pattern;
use crate::program::tui::camera::dot_layout::{self, DotLayout};
use crate::program::tui::terminal::{self, Device, Protocol};
use crate::program::tui::theme::{Look, Theme};
use crate::render::Drawable;
use crate::render::chart::Figure;
use crate::render::glyphs::scale_note;
use crate::render::majority;
use crate::render::picture::{LONGEST_SIXEL_SIDE, Picture, write_kitty, write_sixel};
use crate::script::Drawing;
use crate::tree::Window;

/// At scale 1, a chart's letters suit a line of so many pixels.
const CHART_LINE: f64 = 18.0;
/// A smaller chart could not be read.
const LEAST_CHART_SCALE: f64 = 0.55;

/// What to print, unless that should be text.
pub(crate) fn in_pixels(drawing: Drawing<'_>) -> Result<Option<Vec<u8>>> {
    let is_free = io::stdout().is_terminal() && !terminal::is_taken() && terminal::is_foreground();
    let Some(device) = is_free.then(terminal::ask_for_device).flatten() else { return Ok(None) };
    let paper = terminal::paper();
    let longest = if device.protocol == Protocol::Kitty { 4096 } else { LONGEST_SIXEL_SIDE };
    let room = [0, 1].map(|axis| ([paper.columns, paper.rows][axis] * device.character[axis]).min(longest));
    let drawn = match drawing {
        Drawing::Cells(subject) => subject.extent().map(|bounds| cells(subject, &bounds, room, device)),
        Drawing::Chart(chart) => plot(&chart.figure()?, room, device)?.map(|picture| (picture, None)),
    };
    let Some((picture, note)) = drawn else { return Ok(None) };
    let mut bytes = Vec::new();
    let written = match device.protocol {
        Protocol::Kitty => write_kitty(&picture, &picture.whole(), "", &mut bytes),
        Protocol::Sixel { colours } => write_sixel(&picture, &picture.whole(), colours, &mut bytes),
    };
    bytes.push(b'\n');
    bytes.extend(note.into_iter().flat_map(|note| (note + "\n").into_bytes()));
    written.map(|()| Some(bytes)).map_err(stream_error)
}

/// The cells with a margin of one dot, and a note of what its shades stand for, and if a dot is many cells.
fn cells(
    cells: &dyn Drawable,
    bounds: &Bounds,
    room: [usize; 2],
    device: Device,
) -> (Picture, Option<String>) {
    let is_hexagonal = cells.as_pattern().and_then(Pattern::rule).is_some_and(dot_layout::is_hexagonal);
    let bounds = if is_hexagonal { dot_layout::slanted(bounds) } else { bounds.clone() };
    let tight = Window::around(&bounds, room[0].saturating_sub(2), room[1].saturating_sub(2));
    let dots = [tight.width + 2, tight.height + 2];
    let side = (room[0] / dots[0]).min(room[1] / dots[1]).clamp(1, device.character[1]);
    let view = Window { left: &tight.left - &1.into(), top: &tight.top - &1.into(), ..tight };
    let dot_layout = DotLayout::new(side as i64, is_hexagonal).starting_at(&view.top);
    let size = [0, 1].map(|axis| dots[axis] * dot_layout.pitch[axis] as usize);
    let source = dot_layout.source(&view, size);
    let states = majority::pixel_inks(cells, &source, cells.inks(&source), &mut false);
    let palette = Dots::palette(Look::new(Theme::Default), &cells.palette(), device.background);
    let notes = cells.palette().scale.map(|scale| format!("({})", scale.describe())).into_iter();
    let note = notes.chain(scale_note(view.zoom)).reduce(|first, second| format!("{first}\n{second}"));
    (Dots::new(cells, source, &states).picture(dot_layout, size, palette), note)
}

fn plot(figure: &Figure, room: [usize; 2], device: Device) -> Result<Option<Picture>> {
    let fitting = (room[0] as f64 / figure.width).min(room[1] as f64 / figure.height);
    let scale = fitting.min((device.character[1] as f64 / CHART_LINE).max(1.0));
    // The terminal has letters that the chart's font lacks.
    if scale < LEAST_CHART_SCALE || figure.missing_letter().is_some() {
        return Ok(None);
    }
    let pixels = figure.pixels(scale)?;
    Ok(Some(Picture::from_colours(pixels.width, &pixels.colours)))
}
