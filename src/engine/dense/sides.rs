//! The ghost cells to the west and east of each row, which are made afresh for each generation.

use std::ops::Range;

use super::band::Frame;
use super::layout::{CellPlace, Join, Layout, Words};
use crate::engine::kernel::Lanes;

pub(super) struct Sides {
    pub join: Join,
    pub last_cell: CellPlace,
    strands: usize,
    /// The lane of each slice that has the rows' last cell, and that cell's bit.
    last_lane: Words,
    last_bit: Words,
    /// For `Lanes::permute`: each lane's neighbours in its slice, going round at the ends of the row.
    west: Words,
    east: Words,
}

impl Sides {
    pub fn new(layout: &Layout, join: Join) -> Self {
        let last_cell = layout.cell_place(layout.width - 1);
        let in_last_lane = |word| layout.by_lane(|_, lane| if lane == last_cell.lane { word } else { 0 });
        let neighbour = |right: usize| {
            layout.by_lane(|slice, lane| {
                (slice * layout.slice_lanes + (lane + right) % (last_cell.lane + 1)) as u64
            })
        };
        Self {
            join,
            last_cell,
            strands: layout.strands,
            last_lane: in_last_lane(u64::MAX),
            last_bit: in_last_lane(1 << last_cell.bit),
            west: neighbour(last_cell.lane),
            east: neighbour(1),
        }
    }

    /// With a planned join, `planned` has a vector for each of the rows. In the lane of the row's last
    /// cell, its last bit is the cell to the row's west, and its first bit the cell to the east.
    #[inline(always)]
    pub fn fill<L: Lanes>(&self, words: &mut [u64], frame: Frame, rows: Range<isize>, planned: &[u64]) {
        let (strands, CellPlace { strand: last_strand, bit, .. }) = (self.strands, self.last_cell);
        let (last_lane, last_bit) = (L::load(&self.last_lane), L::load(&self.last_bit));
        let (west, east) = (L::load(&self.west), L::load(&self.east));
        let length = rows.len() * L::COUNT;
        let column = |column| {
            let start = frame.index(column, rows.start);
            start..start + length
        };

        // Each lane's first cell has the last of the lane before to its west.
        let (ghosts, others) = Around::split(words, column(0));
        let ghosts =
            ghosts.chunks_exact_mut(L::COUNT).zip(others.get(column(strands)).chunks_exact(L::COUNT));
        if self.join == Join::Dead {
            for (ghost, last) in ghosts {
                let last = L::load(last);
                last.western((last & !last_lane).permute(west)).store(ghost);
            }
        } else {
            let (across, shift) = match self.join {
                Join::Planned => (planned, 0),
                _ => (others.get(column(last_strand + 1)), 63 - bit),
            };
            for ((ghost, last), across) in ghosts.zip(across.chunks_exact(L::COUNT)) {
                let (last, across) = (L::load(last), L::load(across).shift_left(shift));
                last.western(last_lane.select(across, last).permute(west)).store(ghost);
            }
        }

        // Each lane's last cell has the first of the next lane to its east.
        let (ghosts, others) = Around::split(words, column(strands + 1));
        for (ghost, first) in
            ghosts.chunks_exact_mut(L::COUNT).zip(others.get(column(1)).chunks_exact(L::COUNT))
        {
            let first = L::load(first);
            first.eastern(first.permute(east)).store(ghost);
        }

        // The row's last cell may be anywhere in its lane, and so may the bit to its east.
        let (beyond, others) = Around::split(words, column(last_strand + 2));
        let beyond = beyond.chunks_exact_mut(L::COUNT);
        match self.join {
            Join::Dead => {
                for beyond in beyond {
                    (L::load(beyond) & !last_bit).store(beyond);
                }
            }
            // In a lane that is full, it is the ghost's.
            Join::Straight if (last_strand, bit) == (strands - 1, 63) => {}
            Join::Straight => {
                for (beyond, first) in beyond.zip(others.get(column(1)).chunks_exact(L::COUNT)) {
                    last_bit
                        .select(L::load(first).permute(east).shift_left(bit), L::load(beyond))
                        .store(beyond);
                }
            }
            Join::Planned => {
                for (beyond, across) in beyond.zip(planned.chunks_exact(L::COUNT)) {
                    last_bit.select(L::load(across).shift_left(bit), L::load(beyond)).store(beyond);
                }
            }
        }
    }
}

/// The words before and after some that are being written.
struct Around<'a> {
    before: &'a [u64],
    after: &'a [u64],
    after_start: usize,
}

impl<'a> Around<'a> {
    #[inline(always)]
    fn split(words: &'a mut [u64], written: Range<usize>) -> (&'a mut [u64], Self) {
        let (rest, after) = words.split_at_mut(written.end);
        let (before, middle) = rest.split_at_mut(written.start);
        (middle, Self { before, after, after_start: written.end })
    }

    #[inline(always)]
    fn get(&self, range: Range<usize>) -> &'a [u64] {
        match range.start.checked_sub(self.after_start) {
            Some(start) => &self.after[start..][..range.len()],
            None => &self.before[range],
        }
    }
}
