//! Looping GIFs.

use std::io::{self, Write};

use num_integer::Integer;
use num_traits::ToPrimitive;

use super::drawable::Drawable;
use super::image::{Layout, Sides};
use super::options::{Colours, ImageOptions};
use super::scale::Scale;
use crate::board::Board;
use crate::budget;
use crate::error::{Result, bail};
use crate::format::stream_error;
use crate::geometry::Bounds;
use crate::int::Int;
use crate::text::grouped;
use crate::tree::Window;

const MAX_FRAMES: u64 = 10_000;
const SIDES: Sides = Sides { limit: 2048, unscaled: 1024 };

pub(crate) type Frame = Result<Box<dyn Drawable>>;

/// The generations from each frame of a GIF to the next, starting with 0. A GIF that follows the cells needs
/// one frame more than it shows.
pub(crate) fn frame_steps(count: u64, options: &ImageOptions) -> Result<impl Iterator<Item = u64> + Clone> {
    if !(1..=MAX_FRAMES).contains(&count) {
        bail!(
            "a GIF has from 1 to {} frames; the `step` option covers more generations",
            grouped(MAX_FRAMES)
        );
    }
    Ok((0..count + u64::from(options.follow)).map(|index| if index == 0 { 0 } else { options.step }))
}

/// The frames of a board that runs by its rule alone.
pub(crate) fn frames_of(
    mut board: Board,
    count: u64,
    options: &ImageOptions,
) -> Result<impl Iterator<Item = Frame> + Clone> {
    Ok(frame_steps(count, options)?
        .map(move |step| board.step(step).map(|()| Box::new(board.snapshot()) as _)))
}

/// There is a frame for each of `frame_steps`. They are gone through twice, first to see where the cells go
/// and what values their shades take, so that none need be kept.
pub(crate) fn write_gif(
    frames: impl Iterator<Item = Frame> + Clone,
    options: &ImageOptions,
    out: &mut dyn Write,
) -> Result<()> {
    let Some(first) = frames.clone().next().transpose()? else { return Ok(()) };
    let (mut places, mut scale) = (Vec::new(), None::<Scale>);
    for frame in frames.clone() {
        let frame = frame?;
        places.push(frame.extent());
        scale = frame
            .palette()
            .scale
            .into_iter()
            .chain(scale)
            .reduce(|own, earlier| if own.name == earlier.name { own.joined(&earlier) } else { earlier });
    }
    // The camera moves steadily, to where the frame after the last one has the cells.
    let end = places.pop_if(|_| options.follow).flatten();
    let count = places.len();
    let travel = match first.extent().zip(end) {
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
    let layout = Layout::new(seen, first.surface().filter(|_| !options.follow), options, SIDES)?;

    let usual = options.colours(&first.palette()).all;
    let failed = |error: gif::EncodingError| stream_error(io::Error::other(error));
    let (width, height) = (layout.size().0 as u16, layout.size().1 as u16);
    let mut encoder = gif::Encoder::new(out, width, height, &usual.concat()).map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    let delay = (options.frame_time.as_secs_f64() * 100.0).round().max(2.0) as u16;
    for (index, frame) in frames.take(count).enumerate() {
        budget::check()?;
        let mut frame = frame?;
        scale.iter().for_each(|scale| frame.rescale(scale));
        let camera = moved(index, layout.scale).map(|pixels| Int(pixels >> layout.window.zoom));
        let own = options.colours(&frame.palette());
        let buffer = pixels(&*frame, &layout, &own, camera).into();
        // A script may change the rule on the way.
        let palette = (own.all != usual).then(|| own.all.concat());
        let frame = gif::Frame { width, height, delay, palette, buffer, ..gif::Frame::default() };
        encoder.write_frame(&frame).map_err(failed)?;
    }
    encoder.into_inner().map(drop).map_err(failed)
}

/// One frame, with the camera moved by some pixels.
fn pixels(cells: &dyn Drawable, layout: &Layout, colours: &Colours, camera: [Int; 2]) -> Vec<u8> {
    let [(dx, left), (dy, top)] = camera.map(|pixels| {
        let (whole, part) = pixels.0.div_mod_floor(&layout.scale.into());
        (Int(whole), part.to_usize().unwrap_or(0))
    });
    let home = &layout.window;
    let inks = cells.inks(&Window {
        left: &home.left + &dx,
        top: &home.top + &dy,
        width: home.width + 1,
        height: home.height + 1,
        zoom: home.zoom,
    });
    (top..top + layout.size().1).flat_map(|y| layout.row((&inks, home.width + 1), colours, left, y)).collect()
}

fn around_both(a: Bounds, b: Bounds) -> Bounds {
    let (right, bottom) = ((&a.x + &a.width).max(&b.x + &b.width), (&a.y + &a.height).max(&b.y + &b.height));
    let (x, y) = (a.x.min(b.x), a.y.min(b.y));
    Bounds { width: &right - &x, height: &bottom - &y, x, y }
}
