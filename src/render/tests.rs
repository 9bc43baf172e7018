//! Every kind of picture, of something that is no pattern.

use super::glyphs::Paper;
use super::scale::Scale;
use super::{Drawable, ImageOptions, Palette, animation, image};
use crate::geometry::Bounds;
use crate::grid::Grid;
use crate::tree::Window;

/// A grid of so many columns and half as many rows. A quantity rises from black on the left to white on the
/// right, and the cell at the origin is alive and red.
pub(crate) struct Ramp(pub i64);

impl Drawable for Ramp {
    fn extent(&self) -> Option<Bounds> {
        Some(Bounds::at_origin(self.0, self.0 / 2))
    }

    fn surface(&self) -> Option<Grid> {
        format!("{}x{}", self.0, self.0 / 2).parse().ok()
    }

    fn palette(&self) -> Palette {
        let colours = [None, Some([255, 0, 0])].into_iter().chain((0..254).map(|grey| Some([grey; 3])));
        let scale = Some(Scale { name: "heat".into(), low: 0.0, high: 1.0 });
        Palette { colours: colours.collect(), names: vec![None, Some("ant".into())], has_marks: false, scale }
    }

    fn inks(&self, window: &Window) -> Vec<u8> {
        let [left, top] = [&window.left, &window.top].map(|edge| edge.to_i64().unwrap());
        let ink = |x: i64, y: i64| match (x << window.zoom, y << window.zoom) {
            (0, 0) => 1,
            (x @ 0.., y @ 0..) if x < self.0 && y < self.0 / 2 => 2 + (x * 254 / self.0) as u8,
            _ => 0,
        };
        (top..)
            .take(window.height)
            .flat_map(|y| (left..).take(window.width).map(move |x| ink(x, y)))
            .collect()
    }
}

#[test]
fn shades_are_printed_as_signs() {
    assert_eq!(Paper::PLAIN.picture(&Ramp(4)), "A-+#\n.-+#\n(A ant)\n(.:-=+*#%@ is heat from 0 to 1)");
    let paper = Paper { columns: 4, rows: 4, unicode: true };
    assert_eq!(
        paper.picture(&Ramp(8)),
        "A-+#\n.-+#\n(A ant)\n(.:-=+*#%@ is heat from 0 to 1)\n(each dot is 2x2 cells)"
    );
}

#[test]
fn shades_are_written_in_their_colours() {
    let (options, [mut png, mut svg, mut gif]) =
        (ImageOptions::new().with_scale(1), <[Vec<u8>; 3]>::default());
    let inks = [1, 65, 129, 192, 2, 65, 129, 192];
    image::write_png(&Ramp(4), &options, &mut png).unwrap();
    let (mut reader, mut pixels) =
        (png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap(), [0; 8]);
    reader.next_frame(&mut pixels).unwrap();
    assert_eq!((pixels, &reader.info().palette.as_ref().unwrap()[3 * 65..][..3]), (inks, &[63; 3][..]));

    image::write_svg(&Ramp(4), &options, &mut svg).unwrap();
    assert!(
        String::from_utf8(svg).unwrap().contains(r##"<path fill="#3f3f3f" d="M1 0h1v1h-1zM1 1h1v1h-1z"/>"##)
    );

    animation::write_gif([4, 2].into_iter().map(|width| Ok(Box::new(Ramp(width)) as _)), &options, &mut gif)
        .unwrap();
    let frames = gif::Decoder::new(&gif[..]).unwrap().into_iter().map(|frame| frame.unwrap().buffer.to_vec());
    assert_eq!(Vec::from_iter(frames), [inks, [1, 129, 0, 0, 0, 0, 0, 0]]);
}

#[test]
fn every_state_has_its_own_letters() {
    let palette = Palette { colours: vec![None; 256], names: vec![None; 256], has_marks: false, scale: None };
    assert_eq!(std::collections::BTreeSet::from_iter((0..=255).map(|ink| palette.letters(ink))).len(), 256);
}
