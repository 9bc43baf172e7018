//! Sending only those parts of a picture that have changed. They are rectangles of characters.

use std::io::{self, Write};

use ratatui::layout::{Position, Rect};
use rustc_hash::FxHashSet;

use crate::program::tui::terminal::{Device, Protocol};
use crate::render::picture::{LONGEST_SIXEL_SIDE, Part, Picture, kitty_delete, write_kitty, write_sixel};

/// Columns and rows.
const TILE: [u16; 2] = [16, 4];

/// What the terminal is showing.
#[derive(Default)]
pub(super) struct Tiles {
    picture: Option<Picture>,
    tiles: FxHashSet<Rect>,
}

impl Tiles {
    /// `are_free` says, in reading order, which characters the picture may cover.
    pub fn update(
        &mut self,
        picture: Picture,
        are_free: &[bool],
        device: Device,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        let [width, height] = device.character;
        let area = Rect::new(0, 0, (picture.width / width) as u16, (picture.height / height) as u16);
        let index = |at: Position| usize::from(at.y) * usize::from(area.width) + usize::from(at.x);
        let part = |tile: Rect| -> Part {
            let [left, right, top, bottom] = [tile.x, tile.right(), tile.y, tile.bottom()].map(usize::from);
            [left * width..right * width, top * height..bottom * height]
        };
        let tiles = rectangles(area, TILE, |at| are_free[index(at)]);
        let before =
            self.picture.take().filter(|old| old.width == picture.width && old.palette == picture.palette);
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
