//! Sixel: bands six pixels high, each painted one colour at a time.

use std::io::{self, Write};

use super::{Part, Picture};

/// By default xterm cuts off an image with a longer side.
pub(crate) const LONGEST_SIDE: usize = 1000;

/// Shows a part at the cursor, on a terminal that has so many colours.
pub(crate) fn write(picture: &Picture, part: &Part, colours: usize, out: &mut Vec<u8>) -> io::Result<()> {
    let (reduced, width) = (picture.reduce(part, colours), part[0].len());
    // The second parameter leaves alone what lies under the rest of the last band.
    write!(out, "\x1bP0;1q\"1;1;{width};{}", part[1].len())?;
    for (index, colour) in reduced.colours.iter().enumerate() {
        let [red, green, blue] = colour.map(|tint| (u32::from(tint) * 100 + 127) / 255);
        write!(out, "#{index};2;{red};{green};{blue}")?;
    }
    let rows: Vec<&[u16]> = picture.rows(part).collect();
    let mut layers = vec![0u8; width * reduced.colours.len()];
    for (index, band) in rows.chunks(6).enumerate() {
        layers.fill(0);
        for (y, row) in band.iter().enumerate() {
            for (x, &pixel) in row.iter().enumerate() {
                layers[usize::from(reduced.places[usize::from(pixel)]) * width + x] |= 1 << y;
            }
        }
        // The commonest colour fills the band in one run, and the others go over it.
        out.extend(if index == 0 { &b"#0"[..] } else { b"-#0" });
        write_run((1 << band.len()) - 1, width, out);
        for (colour, layer) in layers.chunks(width).enumerate().skip(1) {
            let Some(last) = layer.iter().rposition(|&bits| bits != 0) else { continue };
            write!(out, "$#{colour}")?;
            layer[..=last].chunk_by(u8::eq).for_each(|run| write_run(run[0], run.len(), out));
        }
    }
    out.write_all(b"\x1b\\")
}

fn write_run(bits: u8, length: usize, out: &mut Vec<u8>) {
    if length > 3 {
        out.push(b'!');
        out.extend(itoa::Buffer::new().format(length).as_bytes());
    }
    (0..if length > 3 { 1 } else { length }).for_each(|_| out.push(b'?' + bits));
}
