//! Converting between a tree's leaves and the strands of a dense board.
//!
//! A lane holds as many leaves across as there are strands. Transposing those leaves makes a word of
//! each column of cells; the words are dealt out to the strands, and each strand's are transposed back.

use super::band::Band;
use super::layout::{CellPlace, Layout, RowPlace};
use crate::error::Result;
use crate::geometry::{Cell, low_bits};
use crate::tree::{Canvas, Rows, Tree, transpose};

/// The working space that a conversion takes.
pub(super) fn bytes(layout: &Layout) -> u128 {
    layout.strands as u128 * size_of::<Rows>() as u128
}

/// Fills empty bands. The board's top-left cell is at `corner`, which is also a leaf's.
pub(super) fn load(tree: &Tree, corner: Cell, layout: &Layout, bands: &mut [Band]) -> Result<()> {
    let strands = layout.strands;
    let (mut columns, mut places) = (vec![[0; 64]; strands], Vec::new());
    let leaf_number = |x: i64| (x - corner.0) as usize / 64;
    tree.for_each_band(|top, leaves| {
        find_rows(layout, (top - corner.1) as usize, &mut places);
        for leaves in leaves.chunk_by(|a, b| leaf_number(a.0) / strands == leaf_number(b.0) / strands) {
            columns.fill([0; 64]);
            for &(x, leaf) in leaves.iter().filter(|(_, leaf)| !leaf.is_empty()) {
                let block = &mut columns[leaf_number(x) % strands];
                *block = *leaf.rows();
                transpose(block);
            }
            let (columns, lane) = (columns.as_flattened(), leaf_number(leaves[0].0) / strands);
            for strand in 0..strands {
                let mut block: Rows = std::array::from_fn(|bit| columns[bit * strands + strand]);
                if is_empty(&block) {
                    continue;
                }
                transpose(&mut block);
                for &(place, ref rows) in &places {
                    let band = &mut bands[place.band];
                    let start = band.index(place, CellPlace { strand, lane, bit: 0 });
                    for (vector, &word) in
                        band.words[start..].chunks_mut(layout.lanes).zip(&block[rows.clone()])
                    {
                        vector[0] = word;
                    }
                }
            }
        }
        Ok(())
    })
}

pub(super) fn to_tree(corner: Cell, layout: &Layout, bands: &[Band]) -> Tree {
    let strands = layout.strands;
    let (mut columns, mut places, mut canvas) = (vec![[0; 64]; strands], Vec::new(), Canvas::default());
    for top in (0..layout.height).step_by(64) {
        find_rows(layout, top, &mut places);
        for (lane, left) in (0..layout.width).step_by(64 * strands).enumerate() {
            for strand in 0..strands {
                let cells = low_bits((layout.width - left).saturating_sub(strand).div_ceil(strands));
                let mut block = [0; 64];
                for &(place, ref rows) in &places {
                    let band = &bands[place.band];
                    let start = band.index(place, CellPlace { strand, lane, bit: 0 });
                    for (word, vector) in
                        block[rows.clone()].iter_mut().zip(band.words[start..].chunks(layout.lanes))
                    {
                        *word = vector[0] & cells;
                    }
                }
                if !is_empty(&block) {
                    transpose(&mut block);
                }
                for (bit, column) in block.into_iter().enumerate() {
                    columns.as_flattened_mut()[bit * strands + strand] = column;
                }
            }
            for (x, block) in (left..).step_by(64).zip(&mut columns).filter(|(_, block)| !is_empty(block)) {
                transpose(block);
                canvas.add_block((corner.0 + x as i64, corner.1 + top as i64), block);
            }
        }
    }
    canvas.into_tree()
}

/// Splits the 64 rows from `top` by slice: where each run starts, and which of the 64 it has.
fn find_rows(layout: &Layout, top: usize, places: &mut Vec<(RowPlace, std::ops::Range<usize>)>) {
    places.clear();
    let (mut y, end) = (top, layout.height.min(top + 64));
    while y < end {
        let place = layout.row_place(y);
        let next = layout.rows_of(place.band, place.lane / layout.slice_lanes).end.min(end);
        places.push((place, y - top..next - top));
        y = next;
    }
}

fn is_empty(block: &Rows) -> bool {
    block.iter().fold(0, |any, word| any | word) == 0
}
