//! Drawing the board in pixels: the cells, what lies off the grid, the cursor and whatever is in hand.

use std::ops::Range;

use ratatui::layout::Rect;

use super::board::{self, Shown};
use crate::geometry::Bounds;
use crate::int::Int;
use crate::program::tui::camera::dot_layout::DotLayout;
use crate::program::tui::pixels::{CURSOR, Dots, OUTSIDE, PREVIEW, SELECTED};
use crate::program::tui::screen::Screen;
use crate::program::tui::terminal::Device;
use crate::program::tui::theme::{self, Look, Theme};
use crate::render::picture::Picture;
use crate::render::{Rgb, majority};
use crate::tree::Window;

/// The cursor is a ring this thick, and at least this wide inside, so that it shows round the smallest dot.
const RING: i64 = 2;
const LEAST_RING: i64 = 7;
/// Round a dot narrower than this, lines of this length point at the ring.
const ARM: i64 = 12;

pub(super) fn draw(
    screen: &mut Screen,
    shown: &Shown,
    device: Device,
    dot_layout: DotLayout,
    area: Rect,
) -> Picture {
    let size = [0, 1].map(|axis| usize::from([area.width, area.height][axis]) * device.character[axis]);
    let source = dot_layout.source(&screen.camera.window(), size);
    let (states, snapshot) = (board::sample(screen, &shown.snapshot, &source), &shown.snapshot);
    let (mut states, palette) =
        (majority::pixel_inks(&*snapshot.cells, &source, states, &mut screen.is_dense), &snapshot.palette);
    if screen.look.theme == Theme::Age && palette.colour(1).is_none() && !palette.has_shades() {
        for (at, state) in states.iter_mut().enumerate().filter(|(_, state)| **state != 0) {
            // Ages that share a colour share an ink, or old cells would be sent again and again.
            *state = 1 << screen.ages.get(at % source.width, at / source.width).max(1).ilog2();
        }
    }
    let mut dots = Dots::new(&*shown.snapshot.cells, source, &states);
    overlay(screen, shown, &mut dots);
    let mut colours = Dots::palette(screen.look, palette, device.background);
    if shown.differences.is_some() {
        mark_differences(shown, screen.look, &states, &mut dots, &mut colours);
    }
    let mut picture = dots.picture(dot_layout, size, colours);
    if let Some(dot) = board::cursor(screen).filter(|_| shown.is_current) {
        ring(&mut picture, dot_layout, dot);
    }
    picture
}

/// The palette gains each state as it looks where it differs. The hand and the selection stay on top.
fn mark_differences(shown: &Shown, look: Look, states: &[u8], dots: &mut Dots, colours: &mut Vec<Rgb>) {
    let (first, look) = (colours.len() as u16, Look { true_colour: true, ..look });
    colours.extend((0..=u8::MAX).map(|state| theme::rgb(look.differing(&shown.snapshot.palette, state))));
    let differences = shown.differences(&dots.window).pixels;
    for ((ink, &state), differs) in dots.inks.iter_mut().zip(states).zip(differences) {
        if differs && *ink < OUTSIDE {
            *ink = first + u16::from(state);
        }
    }
}

/// The window's columns or rows that some cells touch.
fn touched(window: &Window, axis: usize, start: &Int, length: &Int) -> Range<usize> {
    let (edge, count) = [(&window.left, window.width), (&window.top, window.height)][axis];
    let dot = |cell: Int, after: u8| {
        let dot = Int((cell.0 >> window.zoom) - &edge.0 + after).clamp(0.into(), count.into());
        dot.to_i64().unwrap_or(0) as usize
    };
    dot(start.clone(), 0)..dot(start + length - 1.into(), 1)
}

fn overlay(screen: &Screen, shown: &Shown, Dots { window, inks }: &mut Dots) {
    let sides = shown.sides();
    let [columns, rows] = [0, 1].map(|axis| match sides[axis] {
        Some(side) => touched(window, axis, &0.into(), &side.into()),
        None => 0..[window.width, window.height][axis],
    });
    for (y, row) in inks.chunks_mut(window.width).enumerate() {
        let inside = if rows.contains(&y) { columns.clone() } else { 0..0 };
        row[..inside.start].fill(OUTSIDE);
        row[inside.end..].fill(OUTSIDE);
    }
    if !shown.is_current {
        return;
    }
    let held = board::preview(screen, window).pixels;
    inks.iter_mut().zip(held).filter(|(_, is_held)| *is_held).for_each(|(ink, _)| *ink = PREVIEW);
    if let Some(Bounds { x, y, width, height }) = screen.selection() {
        let columns = touched(window, 0, &x, &width);
        for row in touched(window, 1, &y, &height) {
            inks[row * window.width..][columns.clone()].iter_mut().for_each(|ink| *ink += SELECTED);
        }
    }
}

/// A ring leaves the state of the cursor's cell in view.
fn ring(picture: &mut Picture, dot_layout: DotLayout, dot: [i64; 2]) {
    let (corner, inside) = (dot_layout.corner(dot), (dot_layout.pitch[0] - RING).max(LEAST_RING));
    let around = |axis: usize, length: usize| {
        (corner[axis] - 2 * ARM).max(0)..(corner[axis] + dot_layout.pitch[axis] + 2 * ARM).min(length as i64)
    };
    for y in around(1, picture.height) {
        for x in around(0, picture.width) {
            // Twice the distance from the dot's middle.
            let [across, down] =
                [0, 1].map(|axis| (2 * ([x, y][axis] - corner[axis]) + 1 - dot_layout.pitch[axis]).abs());
            let width =
                across.max(if dot_layout.is_hexagonal { (500 * across + 866 * down) / 1000 } else { down });
            let has_arm = dot_layout.pitch[0] < ARM && across.min(down) < RING;
            if (inside..inside + 2 * (RING + if has_arm { ARM } else { 0 })).contains(&width) {
                picture.pixels[y as usize * picture.width + x as usize] = CURSOR;
            }
        }
    }
}
