//! A figure as SVG. Its words stay text, so that they can be searched and edited.

use std::io::Write;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;

use super::axis::Point;
use super::figure::{Anchor, Figure, Frame, INK, Pixels, Shape, Words};
use super::pixels::PNG_SCALE;
use crate::budget;
use crate::error::Result;
use crate::format::stream_error;
use crate::render::image::{escape, hex};

impl Figure {
    pub fn write_svg(&self, out: &mut dyn Write) -> Result<()> {
        let Self { width, height, title, shapes } = self;
        let mut put = |text: String| {
            budget::check().and_then(|()| out.write_all(text.as_bytes()).map_err(stream_error))
        };
        // The other fonts are no wider than the one that the layout was measured in.
        put(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"DejaVu Sans, Helvetica, Arial, sans-serif\" fill=\"{}\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
             <title>{}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n",
            hex(INK),
            escape(if title.is_empty() { "A chart" } else { title }),
        ))?;
        for shape in shapes {
            match shape {
                Shape::Words(words) => put(text(words))?,
                Shape::Image(pixels, frame) => put(image(pixels, *frame)?)?,
                Shape::Areas { outlines, colour, opacity } => {
                    put(format!("<g fill=\"{}\" fill-opacity=\"{opacity}\">\n", hex(*colour)))?;
                    outlines.iter().try_for_each(|outline| {
                        put(format!("<polygon points=\"{}\"/>\n", coordinates(outline)))
                    })?;
                    put("</g>\n".into())?;
                }
                Shape::Lines { paths, .. } if paths.is_empty() => {}
                Shape::Lines { paths, colour, thickness, is_data } => {
                    put(format!(
                        "<g fill=\"none\" stroke=\"{}\" stroke-width=\"{thickness}\">\n",
                        hex(*colour)
                    ))?;
                    let start = if *is_data { "<polyline points=\"" } else { "<path d=\"M" };
                    paths.iter().try_for_each(|path| put(format!("{start}{}\"/>\n", coordinates(path))))?;
                    put("</g>\n".into())?;
                }
            }
        }
        put("</svg>\n".into())
    }
}

fn coordinates(path: &[Point]) -> String {
    path.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

/// It has the pixels that a PNG would, since many viewers blur an image that they have to enlarge.
fn image(pixels: &Pixels, frame: Frame) -> Result<String> {
    let (x, y, width, height, mut png) = (frame.left, frame.top, frame.width(), frame.height(), Vec::new());
    pixels.resized((width * PNG_SCALE) as usize, (height * PNG_SCALE) as usize)?.write_png(&mut png)?;
    Ok(format!(
        "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" preserveAspectRatio=\"none\" \
         xmlns:xlink=\"http://www.w3.org/1999/xlink\" xlink:href=\"data:image/png;base64,{}\"/>\n",
        BASE64_STANDARD.encode(png)
    ))
}

fn text(&Words { ref text, at: (x, y), anchor, size, colour, is_upright }: &Words) -> String {
    let anchor = match anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    let fill = if colour == INK { String::new() } else { format!(" fill=\"{}\"", hex(colour)) };
    let turn = if is_upright { format!(" transform=\"rotate(-90 {x:.1} {y:.1})\"") } else { String::new() };
    format!(
        "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size}\" text-anchor=\"{anchor}\"{fill}{turn}>{}</text>\n",
        escape(text)
    )
}
