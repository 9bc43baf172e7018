//! The board as real pixels, on a terminal that has them.
//!
//! A frame is laid out as text, with a placeholder in each character of the board. The picture is then
//! sent for those characters where nothing else has been drawn, so it never lies over or under any text.

mod inks;
mod inline;
mod tiles;

use std::io::{self, Write};

use crossterm::event::MouseEvent;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Modifier;

pub(super) use self::inks::{CURSOR, Dots, OUTSIDE, PREVIEW, SELECTED};
pub(crate) use self::inline::in_pixels;
use self::tiles::Tiles;
use super::dot_layout;
use super::terminal::{Device, Protocol};
use super::zoom::Medium;
use crate::pattern::Pattern;
use crate::render::Drawable;
use crate::render::picture::Picture;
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
        self.next = Some((picture, vec![false; area.area() as usize]));
    }

    /// Notes what is left of that area once all the text is drawn.
    pub fn settle(&mut self, buffer: &mut Buffer) {
        let Some((_, are_free)) = &mut self.next else { return };
        for (cell, is_free) in buffer.content.iter_mut().zip(are_free) {
            *is_free = cell.symbol() == PLACEHOLDER;
            if *is_free {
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
