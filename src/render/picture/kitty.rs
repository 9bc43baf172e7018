//! The kitty graphics protocol. Pixels go as PNG, with as few bits to each as their colours need.

use std::io::{self, Write};

use base64::Engine;
use png::BitDepth;

use super::{Part, Picture};

/// The protocol's limit.
const CHUNK_BYTES: usize = 4096;

/// Removes every image on the screen, and frees its memory.
pub(crate) const DELETE_ALL: &[u8] = b"\x1b_Ga=d,d=A,q=2\x1b\\";

pub(crate) fn delete(id: u32, out: &mut Vec<u8>) -> io::Result<()> {
    write!(out, "\x1b_Ga=d,d=I,i={id},q=2\x1b\\")
}

/// Shows a part at the cursor. `keys` are further keys of the protocol, each after a comma.
pub(crate) fn write(picture: &Picture, part: &Part, keys: &str, out: &mut Vec<u8>) -> io::Result<()> {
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
