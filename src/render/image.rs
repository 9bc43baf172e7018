//! Still pictures, as PNG and SVG.

use std::io::Write;

use super::drawable::{Drawable, Rgb};
use super::options::{Colours, ImageOptions};
use crate::budget;
use crate::error::{Result, bail};
use crate::format::stream_error;
use crate::geometry::Bounds;
use crate::grid::Grid;
use crate::pattern::Pattern;
use crate::text::{grouped, one_line};
use crate::tree::Window;

/// The pixels along the longer side, when no scale is asked for.
const USUAL_SIDE: usize = 640;
const LARGEST_USUAL_SCALE: usize = 24;

const MARGIN: i64 = 2;

/// The most pixels along a side: at most, and before a picture without a scale is zoomed out.
#[derive(Clone, Copy)]
pub(super) struct Sides {
    pub limit: usize,
    pub unscaled: usize,
}

const STILL: Sides = Sides { limit: 16_384, unscaled: 2048 };

/// What a picture shows, with `scale` pixels for each of the window's.
pub(super) struct Layout {
    pub window: Window,
    pub scale: usize,
}

impl Layout {
    pub fn new(
        cells: Option<Bounds>,
        grid: Option<Grid>,
        options: &ImageOptions,
        sides: Sides,
    ) -> Result<Self> {
        let whole = grid.and_then(|grid| grid.size()).map(|(width, height)| Bounds::at_origin(width, height));
        let region = match (options.region.clone(), grid.and_then(|grid| grid.bounds_if_small())) {
            (Some(region), _) if region.width < 1 || region.height < 1 => {
                bail!("a picture's region must be at least one cell wide and high")
            }
            (Some(region), _) | (None, Some(region)) => region,
            (None, None) if let Some(whole) = whole.filter(|whole| Some(whole) == cells.as_ref()) => whole,
            (None, None) => {
                let Bounds { x, y, width, height } = cells.unwrap_or(Bounds::at_origin(1, 1));
                let (margin, both) = (&MARGIN.into(), &(2 * MARGIN).into());
                Bounds { x: &x - margin, y: &y - margin, width: &width + both, height: &height + both }
            }
        };
        let Some(scale) = options.scale else {
            let window = Window::around(&region, sides.unscaled, sides.unscaled);
            let scale = (USUAL_SIDE / window.width.max(window.height)).clamp(1, LARGEST_USUAL_SCALE);
            return Ok(Self { window, scale });
        };
        let side = region.width.clone().max(region.height.clone()) * scale.into();
        if scale == 0 || side > sides.limit as i64 {
            bail!(
                "at scale {scale} the picture would be {} pixels long; it must be from 1 to {}",
                grouped(side),
                grouped(sides.limit)
            );
        }
        Ok(Self { window: Window::around(&region, sides.limit, sides.limit), scale: scale as usize })
    }

    pub fn size(&self) -> (usize, usize) {
        (self.window.width * self.scale, self.window.height * self.scale)
    }

    /// The colour of the lines between cells, if there are any.
    fn lines(&self, colours: &Colours) -> Option<u8> {
        colours.line.filter(|_| self.scale >= 4 && self.window.zoom == 0)
    }

    /// A row of colours, starting at pixel (`left`, `y`) of some enlarged inks, `width` to a row.
    pub fn row(
        &self,
        (inks, width): (&[u8], usize),
        colours: &Colours,
        left: usize,
        y: usize,
    ) -> impl Iterator<Item = u8> {
        let (is_line, line) = (|at: usize| at % self.scale == self.scale - 1, self.lines(colours));
        let row = &inks[y / self.scale * width..][..width];
        (left..left + self.size().0)
            .map(move |x| line.filter(|_| is_line(x) || is_line(y)).unwrap_or(row[x / self.scale]))
    }
}

/// The ink of each of the window's dots.
fn sample(cells: &dyn Drawable, options: &ImageOptions) -> Result<(Layout, Vec<u8>)> {
    if let Some(pattern) = cells.as_pattern() {
        pattern.rule().map(|rule| pattern.checked_planes_under(rule)).transpose()?;
    }
    let layout = Layout::new(cells.extent(), cells.surface(), options, STILL)?;
    budget::reserve((layout.window.width * layout.window.height) as u128, || "the picture".into())?;
    let mut inks = Vec::new();
    // In bands, so that a large picture can be interrupted.
    for top in (0..layout.window.height).step_by(32) {
        budget::check()?;
        let band = Window {
            top: &layout.window.top + &top.into(),
            height: 32.min(layout.window.height - top),
            ..layout.window.clone()
        };
        inks.append(&mut cells.inks(&band));
    }
    Ok((layout, inks))
}

pub(crate) fn write_png(cells: &dyn Drawable, options: &ImageOptions, out: &mut dyn Write) -> Result<()> {
    let (layout, inks) = sample(cells, options)?;
    let (width, height) = layout.size();
    let failed = |error: png::EncodingError| stream_error(error.into());
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    let colours = options.colours(&cells.palette());
    encoder.set_palette(colours.all.concat());
    let mut writer = encoder.write_header().map_err(failed)?;
    let mut rows = writer.stream_writer().map_err(failed)?;
    for y in 0..height {
        budget::check()?;
        rows.write_all(&layout.row((&inks, layout.window.width), &colours, 0, y).collect::<Vec<_>>())
            .map_err(stream_error)?;
    }
    rows.finish().map_err(failed)?;
    writer.finish().map_err(failed)
}

pub(crate) fn write_svg(cells: &dyn Drawable, options: &ImageOptions, out: &mut dyn Write) -> Result<()> {
    let (layout, inks) = sample(cells, options)?;
    let ((width, height), (columns, rows)) = (layout.size(), (layout.window.width, layout.window.height));
    let palette = cells.palette();
    let colours = options.colours(&palette);
    let name = cells.as_pattern().and_then(Pattern::name).unwrap_or("A Life pattern");
    let colour = |index: u8| hex(colours.all[usize::from(index)]);
    let (title, dead) = (escape(&palette.scale.map_or(name.into(), |scale| scale.describe())), colour(0));
    let start = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {columns} {rows}\" \
         shape-rendering=\"crispEdges\">\n<title>{title}</title>\n<rect width=\"{columns}\" height=\"{rows}\" fill=\"{dead}\"/>\n"
    );
    let mut put = |text: &str| out.write_all(text.as_bytes()).map_err(stream_error);
    put(&start)?;
    let mut is_used = [false; 256];
    inks.iter().for_each(|&ink| is_used[usize::from(ink)] = true);
    for ink in (1..=u8::MAX).filter(|&ink| ink == 1 || is_used[usize::from(ink)]) {
        put(&format!("<path fill=\"{}\" d=\"", colour(ink)))?;
        for (y, row) in inks.chunks(columns).enumerate() {
            budget::check()?;
            let mut x = 0;
            for run in row.chunk_by(u8::eq) {
                if run[0] == ink {
                    put(&format!("M{x} {y}h{0}v1h-{0}z", run.len()))?;
                }
                x += run.len();
            }
        }
        put("\"/>\n")?;
    }
    let mut end = String::new();
    if let Some(line) = layout.lines(&colours).map(colour) {
        let lines = (1..columns)
            .map(|x| format!("M{x} 0v{rows}"))
            .chain((1..rows).map(|y| format!("M0 {y}h{columns}")));
        let thickness = 1.0 / layout.scale as f64;
        end += &format!(
            "<path stroke=\"{line}\" stroke-width=\"{thickness:.4}\" d=\"{}\"/>\n",
            lines.collect::<String>()
        );
    }
    put(&(end + "</svg>\n"))
}

pub(super) fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Text that stays text in XML.
pub(super) fn escape(text: &str) -> String {
    one_line(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
