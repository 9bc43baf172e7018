//! A chart as SVG. Its words stay text, so that they can be searched and edited.

use std::io::Write;

use super::Chart;
use super::axis::Point;
use super::figure::{Anchor, Figure, INK, Shape, Words};
use crate::budget;
use crate::error::Result;
use crate::format::stream_error;
use crate::render::image::{escape, hex};

impl Chart {
    pub fn write_svg(&self, out: &mut dyn Write) -> Result<()> {
        let Figure { width, height, shapes } = Figure::of(self)?;
        let mut put = |text: String| {
            budget::check().and_then(|()| out.write_all(text.as_bytes()).map_err(stream_error))
        };
        // The other fonts are no wider than the one that the layout was measured in.
        put(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"DejaVu Sans, Helvetica, Arial, sans-serif\" fill=\"{}\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
             <title>{}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n",
            hex(INK),
            escape(if self.title.is_empty() { "A chart" } else { &self.title }),
        ))?;
        for shape in shapes {
            match shape {
                Shape::Words(words) => put(text(&words))?,
                Shape::Lines { paths, .. } if paths.is_empty() => {}
                Shape::Lines { paths, colour, thickness, is_data } => {
                    put(format!(
                        "<g fill=\"none\" stroke=\"{}\" stroke-width=\"{thickness}\">\n",
                        hex(colour)
                    ))?;
                    let start = if is_data { "<polyline points=\"" } else { "<path d=\"M" };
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

fn text(&Words { ref text, at: (x, y), anchor, size, is_upright }: &Words) -> String {
    let anchor = match anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    let turn = if is_upright { format!(" transform=\"rotate(-90 {x:.1} {y:.1})\"") } else { String::new() };
    format!(
        "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size}\" text-anchor=\"{anchor}\"{turn}>{}</text>\n",
        escape(text)
    )
}
