//! Still pictures, as PNG and SVG.

use std::io::{self, Write};

use super::ImageOptions;
use crate::budget;
use crate::error::{Result, bail};
use crate::format::stream_error;
use crate::geometry::{Bitmap, Bounds};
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
        let region = match (options.region.clone(), grid.and_then(|grid| grid.bounds_if_small())) {
            (Some(region), _) if region.width < 1 || region.height < 1 => {
                bail!("a picture's region must be at least one cell wide and high")
            }
            (Some(region), _) | (None, Some(region)) => region,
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

    fn has_lines(&self) -> bool {
        self.scale >= 4 && self.window.zoom == 0
    }

    /// A row of palette indices, starting at pixel (`left`, `y`) of the enlarged bitmap.
    pub fn row(&self, bitmap: &Bitmap, left: usize, y: usize) -> impl Iterator<Item = u8> {
        let is_line = |at: usize| self.has_lines() && at % self.scale == self.scale - 1;
        (left..left + self.size().0).map(move |x| {
            if is_line(x) || is_line(y) { 2 } else { bitmap.get(x / self.scale, y / self.scale).into() }
        })
    }
}

fn sample(pattern: &Pattern, options: &ImageOptions) -> Result<(Layout, Bitmap)> {
    let layout = Layout::new(pattern.bounds(), pattern.about.grid, options, STILL)?;
    budget::reserve((layout.window.width * layout.window.height) as u128, || "the picture".into())?;
    let mut bitmap = Bitmap { pixels: Vec::new(), width: layout.window.width, height: layout.window.height };
    // In bands, so that a large picture can be interrupted.
    for top in (0..bitmap.height).step_by(128) {
        budget::check()?;
        let band = Window {
            top: &layout.window.top + &top.into(),
            height: 128.min(bitmap.height - top),
            ..layout.window.clone()
        };
        bitmap.pixels.append(&mut pattern.tree.sample(&band).pixels);
    }
    Ok((layout, bitmap))
}

pub(crate) fn write_png(pattern: &Pattern, options: &ImageOptions, out: &mut dyn Write) -> Result<()> {
    let (layout, bitmap) = sample(pattern, options)?;
    let (width, height) = layout.size();
    let failed = |error: png::EncodingError| stream_error(error.into());
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(options.palette().concat());
    let mut writer = encoder.write_header().map_err(failed)?;
    let mut rows = writer.stream_writer().map_err(failed)?;
    for y in 0..height {
        budget::check()?;
        rows.write_all(&layout.row(&bitmap, 0, y).collect::<Vec<_>>()).map_err(stream_error)?;
    }
    rows.finish().map_err(failed)?;
    writer.finish().map_err(failed)
}

pub(crate) fn write_svg(pattern: &Pattern, options: &ImageOptions, out: &mut dyn Write) -> Result<()> {
    let (layout, bitmap) = sample(pattern, options)?;
    let ((width, height), (columns, rows)) = (layout.size(), (bitmap.width, bitmap.height));
    let [dead, alive, line] =
        options.palette().map(|[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}"));
    let title = escape(pattern.name().unwrap_or("A Life pattern"));
    let start = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {columns} {rows}\" \
         shape-rendering=\"crispEdges\">\n<title>{title}</title>\n<rect width=\"{columns}\" height=\"{rows}\" fill=\"{dead}\"/>\n\
         <path fill=\"{alive}\" d=\""
    );
    let mut put = |text: &str| -> io::Result<()> { out.write_all(text.as_bytes()) };
    put(&start).map_err(stream_error)?;
    for (y, row) in bitmap.pixels.chunks(columns).enumerate() {
        budget::check()?;
        let mut x = 0;
        for run in row.chunk_by(bool::eq) {
            if run[0] {
                put(&format!("M{x} {y}h{0}v1h-{0}z", run.len())).map_err(stream_error)?;
            }
            x += run.len();
        }
    }
    let mut end = String::from("\"/>\n");
    if layout.has_lines() {
        let lines = (1..columns)
            .map(|x| format!("M{x} 0v{rows}"))
            .chain((1..rows).map(|y| format!("M0 {y}h{columns}")));
        let thickness = 1.0 / layout.scale as f64;
        end += &format!(
            "<path stroke=\"{line}\" stroke-width=\"{thickness:.4}\" d=\"{}\"/>\n",
            lines.collect::<String>()
        );
    }
    put(&(end + "</svg>\n")).map_err(stream_error)
}

/// Text that stays text in XML.
fn escape(text: &str) -> String {
    one_line(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
