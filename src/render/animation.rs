//! Looping GIFs.

use std::io::{self, Write};

use num_integer::Integer;
use num_traits::ToPrimitive;

use super::image::{Layout, Sides};
use super::options::{ImageOptions, Palette};
use crate::board::Board;
use crate::budget;
use crate::error::{Result, bail};
use crate::format::stream_error;
use crate::geometry::Bounds;
use crate::int::Int;
use crate::text::grouped;
use crate::tree::{Planes, Window};

const MAX_FRAMES: u64 = 10_000;
const SIDES: Sides = Sides { limit: 2048, unscaled: 1024 };

pub(crate) fn write_gif(
    mut board: Board,
    count: u64,
    options: &ImageOptions,
    out: &mut dyn Write,
) -> Result<()> {
    if !(1..=MAX_FRAMES).contains(&count) {
        bail!(
            "a GIF has from 1 to {} frames; the `step` option covers more generations",
            grouped(MAX_FRAMES)
        );
    }
    // It is run twice, first to see where the cells go, so that no frame need be kept.
    let (mut scout, mut places) = (board.clone(), Vec::new());
    for _ in 0..count {
        places.push(scout.planes().bounds());
        scout.step(options.step)?;
    }
    // The camera moves steadily, to where the frame after the last one has the cells.
    let travel = match places[0].clone().zip(scout.planes().bounds()).filter(|_| options.follow) {
        Some((from, to)) => [(from.x, from.width, to.x, to.width), (from.y, from.height, to.y, to.height)]
            .map(|(from, before, to, after)| Int((to - from).0 + (after - before).0 / 2)),
        None => Default::default(),
    };
    let moved = |frame: usize, scale: usize| {
        travel.each_ref().map(|far| (&far.0 * frame * scale).div_floor(&count.into()))
    };
    let mut seen = None;
    for (index, Bounds { x, y, width, height }) in
        places.into_iter().enumerate().filter_map(|(index, place)| Some((index, place?)))
    {
        budget::check()?;
        let [dx, dy] = moved(index, 1).map(Int);
        let bounds = Bounds { x: x - dx, y: y - dy, width, height };
        seen = Some(seen.map_or(bounds.clone(), |seen| around_both(seen, bounds)));
    }
    let layout = Layout::new(seen, Some(board.grid()).filter(|_| !options.follow), options, SIDES)?;

    let palette = options.palette(&board.snapshot());
    let failed = |error: gif::EncodingError| stream_error(io::Error::other(error));
    let (width, height) = (layout.size().0 as u16, layout.size().1 as u16);
    let mut encoder = gif::Encoder::new(out, width, height, &palette.colours.concat()).map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    let delay = (options.frame_time.as_secs_f64() * 100.0).round().max(2.0) as u16;
    for index in 0..count as usize {
        board.step(if index == 0 { 0 } else { options.step })?;
        let camera = moved(index, layout.scale).map(|pixels| Int(pixels >> layout.window.zoom));
        let buffer = pixels(&board.planes(), &layout, &palette, camera).into();
        encoder
            .write_frame(&gif::Frame { width, height, delay, buffer, ..gif::Frame::default() })
            .map_err(failed)?;
    }
    encoder.into_inner().map(drop).map_err(failed)
}

/// One frame, with the camera moved by some pixels.
fn pixels(cells: &Planes, layout: &Layout, palette: &Palette, camera: [Int; 2]) -> Vec<u8> {
    let [(dx, left), (dy, top)] = camera.map(|pixels| {
        let (whole, part) = pixels.0.div_mod_floor(&layout.scale.into());
        (Int(whole), part.to_usize().unwrap_or(0))
    });
    let home = &layout.window;
    let states = cells.sample(&Window {
        left: &home.left + &dx,
        top: &home.top + &dy,
        width: home.width + 1,
        height: home.height + 1,
        zoom: home.zoom,
    });
    (top..top + layout.size().1)
        .flat_map(|y| layout.row((&states, home.width + 1), palette, left, y))
        .collect()
}

fn around_both(a: Bounds, b: Bounds) -> Bounds {
    let (right, bottom) = ((&a.x + &a.width).max(&b.x + &b.width), (&a.y + &a.height).max(&b.y + &b.height));
    let (x, y) = (a.x.min(b.x), a.y.min(b.y));
    Bounds { width: &right - &x, height: &bottom - &y, x, y }
}
