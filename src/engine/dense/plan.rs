//! Copying the cells across a twisted or shifted edge, by masked words that are worked out once.

use rustc_hash::FxHashMap;

use super::band::Band;
use super::layout::Layout;
use crate::budget;
use crate::error::Result;
use crate::geometry::Cell;

/// The bit that a cell is copied to.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub index: usize,
    pub bit: u32,
}

#[derive(Default)]
pub(super) struct Plan(Vec<(Run, Bits)>);

/// Words at even steps in one lane of a band, and where they go.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Run {
    band: usize,
    lane: usize,
    /// The first word's column, row and target, and what is added to them for each of the others.
    first: [isize; 3],
    step: [isize; 3],
    count: isize,
    /// From a source row to the one that is copied a row further out.
    outward: isize,
}

/// What is done to each word: it is reversed or not, rotated left, and masked.
#[derive(Clone, Copy)]
struct Bits {
    reversed: bool,
    rotation: u32,
    mask: u64,
}

impl Run {
    /// Takes in a run of one word, if that comes next.
    fn try_extend(&mut self, next: &Self) -> bool {
        let offset: [isize; 3] = std::array::from_fn(|i| next.first[i] - self.first[i]);
        let follows = (self.band, self.lane) == (next.band, next.lane)
            && (self.count == 1 || offset == self.step.map(|step| step * self.count));
        if follows {
            self.step = offset.map(|offset| offset / self.count);
            self.count += 1;
        }
        follows
    }
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the copies for one edge, in their order along it.
    pub fn add(
        &mut self,
        layout: &Layout,
        copies: impl Iterator<Item = (Cell, Target)>,
        outward: isize,
    ) -> Result<()> {
        // Runs that differ only in their bits become one. Whether reversing merges more is seen last.
        let mut masks: [FxHashMap<(Run, u32), u64>; 2] = Default::default();
        let mut copies = copies
            .map(|((x, y), target)| {
                let (row, cell) = (layout.row_place(y as usize), layout.cell_place(x as usize));
                let first = [cell.strand + 1, row.row, target.index].map(|number| number as isize);
                let run = Run {
                    band: row.band,
                    lane: row.lane + cell.lane,
                    first,
                    step: [0; 3],
                    count: 1,
                    outward,
                };
                (run, (cell.bit, target.bit))
            })
            .peekable();
        while let Some((mut run, (from, to))) = copies.next() {
            budget::check()?;
            while copies.next_if(|(next, bits)| *bits == (from, to) && run.try_extend(next)).is_some() {
                budget::check()?;
            }
            for (masks, from) in masks.iter_mut().zip([from, 63 - from]) {
                *masks.entry((run, (64 + to - from) % 64)).or_default() |= 1 << to;
            }
        }
        let reversed = masks[1].len() < masks[0].len();
        let merged = masks[usize::from(reversed)].iter();
        self.0.extend(merged.map(|(&(run, rotation), &mask)| (run, Bits { reversed, rotation, mask })));
        Ok(())
    }

    /// Copies `depth` rows. A target's next row out is `lanes` words on.
    pub fn apply(&self, bands: &[Band], targets: &mut [u64], lanes: usize, depth: usize) {
        for distance in 0..depth as isize {
            for &(run, Bits { reversed, rotation, mask }) in &self.0 {
                let (words, frame) = (&bands[run.band].words[run.lane..], bands[run.band].frame);
                let [mut column, row, index] = run.first;
                let (mut row, mut index) = (row + distance * run.outward, index + distance * lanes as isize);
                for _ in 0..run.count {
                    let (word, target) =
                        (words[frame.index(column as usize, row)], &mut targets[index as usize]);
                    let word = if reversed { word.reverse_bits() } else { word };
                    *target = *target & !mask | word.rotate_left(rotation) & mask;
                    (column, row, index) = (column + run.step[0], row + run.step[1], index + run.step[2]);
                }
            }
        }
    }
}
