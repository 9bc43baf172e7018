//! Pictures for a terminal, in the kitty graphics protocol and as sixel.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::ops::Range;

use base64::Engine;
use png::BitDepth;

use super::drawable::Rgb;

/// The columns and rows of some pixels.
pub(crate) type Part = [Range<usize>; 2];

pub(crate) struct Picture {
    pub width: usize,
    pub height: usize,
    pub palette: Vec<Rgb>,
    /// Places in the palette, in reading order.
    pub pixels: Vec<u16>,
}

/// The colours that a part is sent with.
struct Reduced {
    /// The commonest first.
    colours: Vec<Rgb>,
    /// Which of them stands for each colour of the picture's palette.
    places: Vec<u8>,
}

/// The square of how far apart two colours are.
pub(crate) fn distance(a: Rgb, b: Rgb) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

pub(crate) fn blend(from: Rgb, to: Rgb, percent: u16) -> Rgb {
    [0, 1, 2].map(|i| ((u16::from(from[i]) * (100 - percent) + u16::from(to[i]) * percent) / 100) as u8)
}

impl Picture {
    /// Keeps five bits of red, green and blue.
    pub fn from_colours(width: usize, colours: &[Rgb]) -> Self {
        let place = |colour: &Rgb| colour.iter().fold(0, |place, tint| place << 5 | u16::from(tint >> 3));
        let colour = |place: u32| [10, 5, 0].map(|shift| ((place >> shift & 31) * 255 / 31) as u8);
        let (palette, pixels) = ((0..1 << 15).map(colour).collect(), colours.iter().map(place).collect());
        Self { width, height: colours.len() / width, palette, pixels }
    }

    pub fn whole(&self) -> Part {
        [0..self.width, 0..self.height]
    }

    pub fn rows(&self, [columns, rows]: &Part) -> impl Iterator<Item = &[u16]> {
        rows.clone().map(|y| &self.pixels[y * self.width..][columns.clone()])
    }

    /// Chooses at most `most` colours, from 1 to 256.
    fn reduce(&self, part: &Part, most: usize) -> Reduced {
        // Counting in four lanes keeps a run of one colour from waiting on a single counter.
        let mut counts = vec![[0u32; 4]; self.palette.len()];
        for row in self.rows(part) {
            row.iter().enumerate().for_each(|(x, &pixel)| counts[usize::from(pixel)][x % 4] += 1);
        }
        let mut used: Vec<usize> = (0..counts.len()).filter(|&place| counts[place] != [0; 4]).collect();
        used.sort_by_key(|&place| Reverse(counts[place].iter().sum::<u32>()));
        let mut colours: Vec<Rgb> = used.iter().map(|&place| self.palette[place]).collect();
        let are_too_many = colours.len() > most;
        if are_too_many {
            colours = most_distinct(&colours, most);
        }
        let mut places = vec![0; counts.len()];
        for (own, place) in used.into_iter().enumerate() {
            let nearest = || (0..most).min_by_key(|&at| distance(colours[at], self.palette[place]));
            places[place] = if are_too_many { nearest().unwrap_or(0) } else { own } as u8;
        }
        Reduced { colours, places }
    }
}

/// The first colour, and then again and again the one least like those chosen, so that a rare one stays.
fn most_distinct(colours: &[Rgb], count: usize) -> Vec<Rgb> {
    let (mut chosen, mut gaps) = (vec![colours[0]], vec![u32::MAX; colours.len()]);
    for last in 0..count - 1 {
        gaps.iter_mut()
            .zip(colours)
            .for_each(|(gap, &colour)| *gap = distance(colour, chosen[last]).min(*gap));
        chosen.extend((0..colours.len()).max_by_key(|&at| gaps[at]).map(|at| colours[at]));
    }
    chosen
}

/// The kitty protocol's limit.
const CHUNK_BYTES: usize = 4096;

/// Removes every image on the screen, and frees its memory.
pub(crate) const KITTY_DELETE_ALL: &[u8] = b"\x1b_Ga=d,d=A,q=2\x1b\\";

pub(crate) fn kitty_delete(id: u32, out: &mut Vec<u8>) -> io::Result<()> {
    write!(out, "\x1b_Ga=d,d=I,i={id},q=2\x1b\\")
}

/// Shows a part at the cursor. `keys` are further keys of the protocol, each after a comma.
pub(crate) fn write_kitty(picture: &Picture, part: &Part, keys: &str, out: &mut Vec<u8>) -> io::Result<()> {
    let text = base64::engine::general_purpose::STANDARD.encode(png(picture, part)?);
    let last = (text.len() - 1) / CHUNK_BYTES;
    for (index, chunk) in text.as_bytes().chunks(CHUNK_BYTES).enumerate() {
        let start = if index == 0 { format!("a=T,f=100{keys},") } else { String::new() };
        write!(out, "\x1b_G{start}q=2,m={};", u8::from(index < last))?;
        out.extend(chunk);
        out.extend(b"\x1b\\");
    }
    Ok(())
}

/// With as few bits to a pixel as its colours need.
fn png(picture: &Picture, part: &Part) -> io::Result<Vec<u8>> {
    let reduced = picture.reduce(part, 256);
    let depth = match reduced.colours.len() {
        ..=2 => BitDepth::One,
        3..=4 => BitDepth::Two,
        5..=16 => BitDepth::Four,
        _ => BitDepth::Eight,
    };
    let bits = depth as usize;
    let pack = |pixels: &[u16]| {
        let byte = pixels
            .iter()
            .fold(0, |byte, &pixel| byte << bits | u32::from(reduced.places[usize::from(pixel)]));
        (byte << (8 - bits * pixels.len())) as u8
    };
    let (mut packed, mut bytes) = (Vec::new(), Vec::new());
    picture.rows(part).for_each(|row| packed.extend(row.chunks(8 / bits).map(pack)));
    let mut encoder = png::Encoder::new(&mut bytes, part[0].len() as u32, part[1].len() as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(depth);
    encoder.set_palette(reduced.colours.concat());
    // Ordinary deflate takes longer to start than a tile is worth. This filter makes zeros of a repeated line.
    encoder.set_deflate_compression(png::DeflateCompression::FdeflateUltraFast);
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&packed)?;
    writer.finish()?;
    Ok(bytes)
}

/// By default xterm cuts off an image with a longer side.
pub(crate) const LONGEST_SIXEL_SIDE: usize = 1000;

/// Shows a part at the cursor, on a terminal that has so many colours. It goes in bands six pixels high,
/// each painted one colour at a time.
pub(crate) fn write_sixel(
    picture: &Picture,
    part: &Part,
    colours: usize,
    out: &mut Vec<u8>,
) -> io::Result<()> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_colour_outlasts_shades_of_a_common_one() {
        let palette = vec![[0, 0, 0], [9, 9, 9], [20, 20, 20], [255, 0, 0]];
        let picture = Picture { width: 8, height: 1, palette, pixels: vec![0, 0, 0, 1, 1, 2, 2, 3] };
        let Reduced { colours, places } = picture.reduce(&picture.whole(), 2);
        assert_eq!((colours, places), (vec![[0, 0, 0], [255, 0, 0]], vec![0, 0, 0, 1]));
    }
}
