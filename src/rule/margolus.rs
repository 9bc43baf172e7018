//! Margolus's rules of two states, which change whole blocks of 2×2 cells. The blocks move one cell along the
//! diagonal in each generation.
//!
//! A cell's block lies within its 3×3 one, so such a rule is a diagram. Where another would draw a chance, it asks
//! which corner of its block the cell is.

use super::diagram::Diagram;
use super::diagram::chance::Outcome;
use super::label::{Label, Source};
use super::{Kind, Rule};
use crate::error::Result;

/// What each block becomes. From the lowest, a block's bits are nw, ne, sw and se.
type Blocks = [u8; 16];

/// Reads `M0,8,4,...`, and MCell's `MS,D0;8;4;...`. Gives nothing unless the text looks like those.
pub(super) fn parse(spelling: &str) -> Option<Result<Blocks, String>> {
    let text = spelling.to_ascii_lowercase().replace(char::is_whitespace, "");
    let numbers = text.strip_prefix("ms,d").or(text.strip_prefix('m'))?;
    if !numbers.starts_with(|first: char| first.is_ascii_digit()) || !numbers.contains([',', ';']) {
        return None;
    }
    let blocks = numbers.trim_end_matches([',', ';']).split([',', ';']);
    let blocks: Option<Vec<u8>> =
        blocks.map(|block| block.parse().ok().filter(|&block| block < 16)).collect();
    let wrong = "a Margolus rule has 16 numbers from 0 to 15, as in M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15";
    Some(blocks.and_then(|blocks| blocks.try_into().ok()).ok_or(wrong.into()))
}

pub(super) fn rule(blocks: Blocks) -> Result<Rule> {
    let read = |&around: &usize, cell: usize, state: u8| around | usize::from(state) << cell;
    let as_corner = |around: usize, corner: usize| {
        let from_nw = around >> (4 - corner % 2 - 3 * (corner / 2));
        Outcome::State(blocks[from_nw & 0b11 | from_nw >> 1 & 0b1100] >> corner & 1)
    };
    let finish = |&around: &usize| {
        Ok((0..3).rev().fold(as_corner(around, 3), |later, corner| match as_corner(around, corner) {
            same if same == later => later,
            own => Outcome::Chance(corner as u64 + 1, Box::new([own, later])),
        }))
    };
    let diagram = Diagram::fold(2, &[0, 1, 2, 3, 4, 5, 6, 7, 8], 0, read, finish)?;
    let name = format!("M{}", blocks.map(|block| block.to_string()).join(","));
    let label = Label { name: Some(name.clone()), source: Source::Known(name), ..Label::default() };
    Ok(Rule::new(Kind::Diagram(Diagram { is_margolus: true, ..diagram }), label))
}
