//! The board as real pixels, on a terminal that has them.
//!
//! A frame is laid out as text, with a placeholder in each character of the board. The picture is then
//! sent for those characters where nothing else has been drawn, so it never lies over or under any text.

mod inks;
mod inline;

use std::io::{self, Write};

use crossterm::event::MouseEvent;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};
use ratatui::style::Modifier;
use rustc_hash::FxHashSet;

pub(super) use self::inks::{CURSOR, Dots, OUTSIDE, PREVIEW, SELECTED};
pub(crate) use self::inline::in_pixels;
use super::camera::dot_layout;
use super::camera::zoom::Medium;
use super::terminal::{Device, Protocol};
use crate::geometry::Bitmap;
use crate::pattern::Pattern;
use crate::render::picture::{LONGEST_SIXEL_SIDE, Part, Picture, kitty_delete, write_kitty, write_sixel};
use crate::render::{DARK_GROUND, Drawable, Rgb};
use crate::rule::Rule;

/// A character that is in no text.
const PLACEHOLDER: &str = "\u{10fffd}";

/// A larger screen gets text.
const MOST_PIXELS: usize = 1 << 26;

#[derive(Default)]
pub(super) struct Pictures {
    /// A frame takes up to eight bytes a pixel, and gets a quarter of this at most.
    pub max_memory: Option<usize>,
    /// What the next frame is drawn for, unless it is text.
    device: Option<Device>,
    /// What the last one was drawn for, and the terminal's area then.
    shown: Option<(Device, Rect)>,
    /// The last rule, and whether it is hexagonal.
    rule: (Rule, bool),
    /// The next frame's picture, and whether each of its characters is free of text.
    next: Option<(Picture, Vec<bool>)>,
    tiles: Tiles,
}

impl Pictures {
    pub fn device(&self) -> Option<Device> {
        self.device
    }

    /// A report of the mouse in characters, and its pixel if the board is a picture.
    pub fn locate(&self, mouse: MouseEvent) -> (MouseEvent, Option<[i64; 2]>) {
        let Some((device, _)) = self.shown else { return (mouse, None) };
        let ([width, height], at) =
            (device.character.map(|side| side as u16), [mouse.column, mouse.row].map(i64::from));
        if !device.has_pixel_mouse {
            return (mouse, Some([0, 1].map(|axis| (2 * at[axis] + 1) * device.character[axis] as i64 / 2)));
        }
        // kitty counts pixels from 0, where every other report counts from 1.
        let [x, y] = [mouse.column, mouse.row].map(|at| at + u16::from(device.protocol == Protocol::Kitty));
        (MouseEvent { column: x / width, row: y / height, ..mouse }, Some([x, y].map(i64::from)))
    }

    /// Returns what the board is to be drawn with, unless that is text.
    pub fn choose(&mut self, device: Option<Device>, screen: Size, cells: &dyn Drawable) -> Option<Medium> {
        let pixels =
            |device: &Device| Rect::from(screen).area() as usize * device.character[0] * device.character[1];
        let most = self.max_memory.map_or(MOST_PIXELS, |bytes| MOST_PIXELS.min(bytes / 32));
        // On a lower screen the board reaches the last row, where an image would scroll it.
        self.device = device.filter(|device| screen.height > 2 && (1..=most).contains(&pixels(device)));
        let character = self.device?.character;
        let rule = cells.as_pattern().and_then(Pattern::rule).cloned().unwrap_or_default();
        if rule != self.rule.0 {
            self.rule = (rule.clone(), dot_layout::is_hexagonal(&rule));
        }
        Some(Medium::Pixels { character, is_hexagonal: self.rule.1 })
    }

    /// Reserves an area at the top left for a picture.
    pub fn place(&mut self, picture: Picture, area: Rect, buffer: &mut Buffer) {
        area.positions().for_each(|at| _ = buffer[at].set_symbol(PLACEHOLDER));
        self.next = Some((picture, Vec::new()));
    }

    /// Adds dots of one colour, on the terminal's background, in an area outside the board. The picture grows to hold it.
    pub fn add(&mut self, dots: &Bitmap, colour: Rgb, area: Rect, buffer: &mut Buffer) {
        let Some(((picture, _), device)) = self.next.as_mut().zip(self.device) else { return };
        area.positions().for_each(|at| _ = buffer[at].set_symbol(PLACEHOLDER));
        let [left, top] = [0, 1].map(|axis| usize::from([area.x, area.y][axis]) * device.character[axis]);
        if left + dots.width > picture.width {
            let width = usize::from(buffer.area.width) * device.character[0];
            let mut wider = vec![0; width * picture.height];
            let rows = wider.chunks_mut(width).zip(picture.pixels.chunks(picture.width.max(1)));
            rows.for_each(|(new, old)| new[..old.len()].copy_from_slice(old));
            (picture.pixels, picture.width) = (wider, width);
        }
        picture.height = picture.height.max(top + dots.height);
        picture.pixels.resize(picture.width * picture.height, 0);
        let ground = picture.palette.len() as u16;
        picture.palette.extend([device.background.unwrap_or(DARK_GROUND), colour]);
        for (row, dots) in
            picture.pixels.chunks_mut(picture.width).skip(top).zip(dots.pixels.chunks(dots.width))
        {
            row[left..].iter_mut().zip(dots).for_each(|(pixel, &is_lit)| *pixel = ground + u16::from(is_lit));
        }
    }

    /// Notes what is left of those areas once all the text is drawn.
    pub fn settle(&mut self, buffer: &mut Buffer) {
        let Some(((picture, are_free), device)) = self.next.as_mut().zip(self.device) else { return };
        for at in characters(picture, device).positions() {
            let cell = &mut buffer[at];
            are_free.push(cell.symbol() == PLACEHOLDER);
            if cell.symbol() == PLACEHOLDER {
                cell.reset();
                // Unlike any other blank, so that one which takes its place is sent, and erases the pixels.
                cell.modifier = Modifier::HIDDEN;
            }
        }
    }

    /// The terminal has been cleared and set up anew.
    pub fn forget(&mut self) {
        (self.shown, self.tiles) = Default::default();
    }

    /// The screen has been cleared.
    pub fn send_again(&mut self) {
        self.tiles.picture = None;
    }

    /// Writes what has changed, after the text of a frame of this area. Returns whether anything has.
    pub fn write(&mut self, area: Rect, out: &mut impl Write) -> io::Result<bool> {
        let (wanted, mut bytes) = (self.device.map(|device| (device, area)), Vec::new());
        if self.shown != wanted {
            bytes.extend(self.shown.iter().flat_map(|(device, _)| device.end()));
            bytes.extend(self.device.iter().flat_map(|device| device.start()));
            (self.shown, self.tiles) = (wanted, Tiles::default());
        }
        if let Some(((picture, are_free), device)) = self.next.take().zip(self.device) {
            self.tiles.update(picture, &are_free, device, &mut bytes)?;
        }
        if !bytes.is_empty() {
            // The cursor goes back to where a prompt has put it.
            [b"\x1b7", &bytes[..], b"\x1b8"].into_iter().try_for_each(|part| out.write_all(part))?;
        }
        Ok(!bytes.is_empty())
    }
}

/// Those that a picture covers.
fn characters(picture: &Picture, Device { character: [width, height], .. }: Device) -> Rect {
    Rect::new(0, 0, (picture.width / width) as u16, (picture.height / height) as u16)
}

/// Columns and rows.
const TILE: [u16; 2] = [16, 4];

/// What the terminal is showing, so that only the rectangles of characters that have changed are sent.
#[derive(Default)]
struct Tiles {
    picture: Option<Picture>,
    tiles: FxHashSet<Rect>,
}

impl Tiles {
    /// `are_free` says, in reading order, which characters the picture may cover.
    fn update(
        &mut self,
        picture: Picture,
        are_free: &[bool],
        device: Device,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        let [width, height] = device.character;
        let area = characters(&picture, device);
        let index = |at: Position| usize::from(at.y) * usize::from(area.width) + usize::from(at.x);
        let part = |tile: Rect| -> Part {
            let [left, right, top, bottom] = [tile.x, tile.right(), tile.y, tile.bottom()].map(usize::from);
            [left * width..right * width, top * height..bottom * height]
        };
        let tiles = rectangles(area, TILE, |at| are_free[index(at)]);
        let before = self
            .picture
            .take()
            .filter(|old| old.whole() == picture.whole() && old.palette == picture.palette);
        let is_shown = |tile: Rect| {
            let is_same = |old: &Picture| old.rows(&part(tile)).eq(picture.rows(&part(tile)));
            self.tiles.contains(&tile) && before.as_ref().is_some_and(is_same)
        };
        let changed: Vec<Rect> = tiles.iter().copied().filter(|&tile| !is_shown(tile)).collect();
        let tiles = FxHashSet::from_iter(tiles);
        let go_to = |tile: Rect, out: &mut Vec<u8>| write!(out, "\x1b[{};{}H", tile.y + 1, tile.x + 1);
        match device.protocol {
            // Each tile is an image, which the next with the same number replaces.
            Protocol::Kitty => {
                let id = |tile: Rect| index(tile.as_position()) as u32 + 1;
                self.tiles.difference(&tiles).try_for_each(|&tile| kitty_delete(id(tile), out))?;
                for tile in changed {
                    go_to(tile, out)?;
                    let keys = format!(",i={},p=1,c={},r={},C=1", id(tile), tile.width, tile.height);
                    write_kitty(&picture, &part(tile), &keys, out)?;
                }
            }
            // Each image costs a terminal much, so tiles that touch are joined.
            Protocol::Sixel { colours } => {
                let mut are_changed = vec![false; are_free.len()];
                changed.iter().flat_map(|tile| tile.positions()).for_each(|at| are_changed[index(at)] = true);
                let largest = device.character.map(|side| (LONGEST_SIXEL_SIDE / side) as u16);
                for joined in rectangles(area, largest, |at| are_changed[index(at)]) {
                    go_to(joined, out)?;
                    write_sixel(&picture, &part(joined), colours, out)?;
                }
            }
        }
        *self = Self { picture: Some(picture), tiles };
        Ok(())
    }
}

/// Rectangles that cover just the wanted characters, each within one block of a grid.
fn rectangles(area: Rect, [across, down]: [u16; 2], is_wanted: impl Fn(Position) -> bool) -> Vec<Rect> {
    let mut found: Vec<Rect> = Vec::new();
    for top in (0..area.height).step_by(down.into()) {
        for left in (0..area.width).step_by(across.into()) {
            let (block, first) = (Rect::new(left, top, across, down).intersection(area), found.len());
            for row in block.rows() {
                let places: Vec<Position> = row.positions().filter(|&at| is_wanted(at)).collect();
                for run in places.chunk_by(|a, b| a.x + 1 == b.x) {
                    let run = Rect::new(run[0].x, row.y, run.len() as u16, 1);
                    let is_above =
                        |old: &&mut Rect| (old.x, old.width, old.bottom()) == (run.x, run.width, run.y);
                    match found[first..].iter_mut().find(is_above) {
                        Some(above) => above.height += 1,
                        None => found.push(run),
                    }
                }
            }
        }
    }
    found
}
