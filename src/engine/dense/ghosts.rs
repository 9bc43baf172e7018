//! The ghost cells around each slice, which stand for its neighbours and for what is across the edges.
//!
//! Before a pass each thread gathers its own ghost rows, one for each generation on either side of each
//! slice; they are then stepped with the rest. Where ghost rows would not evolve as their originals do,
//! a pass is one generation.

use std::ops::Range;

use super::band::{Band, Frame};
use super::layout::{CellPlace, Edges, Join, Layout, Words};
use super::plan::{Plan, Target};
use super::sides::Sides;
use crate::engine::kernel::Lanes;
use crate::error::Result;
use crate::grid::Grid;

/// One band's ghost cells.
pub(super) struct Ghosts {
    layout: Layout,
    band: usize,
    sides: Sides,
    /// The ghost rows, by strand, then above and below, then from the nearest outwards. With planned
    /// sides there follows a vector for each row from -1, for `Sides::fill`.
    gathered: Vec<u64>,
    plan: Plan,
    /// The rows just beyond a dead edge, each with the lanes that are not beyond it.
    dead_rows: Vec<(isize, Words)>,
    first_slice: Words,
    last_slice: Words,
    /// For `Lanes::permute`: the same lane of the slices above and below, going round at the ends.
    above: Words,
    below: Words,
}

impl Ghosts {
    pub fn new(layout: &Layout, edges: Edges, band: usize) -> Result<Self> {
        let slices = layout.slices_per_band();
        let neighbour = |down: usize| {
            layout.by_lane(|slice, lane| ((slice + down) % slices * layout.slice_lanes + lane) as u64)
        };
        let (is_top, is_bottom) = (band == 0, band == layout.bands - 1);
        let dead_rows = [(is_top, -1, 0), (is_bottom, layout.rows as isize, slices - 1)]
            .into_iter()
            .filter(|&(is_at_edge, ..)| is_at_edge && edges.ends == Join::Dead)
            .map(|(_, row, outermost)| (row, layout.slice_mask(|slice| slice != outermost)));
        let mut ghosts = Self {
            layout: *layout,
            band,
            sides: Sides::new(layout, edges.sides),
            gathered: vec![0; Self::vectors(layout, edges) * layout.lanes],
            plan: Plan::default(),
            dead_rows: dead_rows.collect(),
            first_slice: layout.slice_mask(|slice| slice == 0),
            last_slice: layout.slice_mask(|slice| slice == slices - 1),
            above: neighbour(slices - 1),
            below: neighbour(1),
        };
        for (is_below, is_at_edge) in [(false, is_top), (true, is_bottom)] {
            if is_at_edge && edges.ends == Join::Planned {
                ghosts.plan_end(edges.grid, is_below)?;
            }
        }
        if edges.sides == Join::Planned {
            ghosts.plan_sides(edges.grid)?;
        }
        Ok(ghosts)
    }

    fn vectors(layout: &Layout, edges: Edges) -> usize {
        2 * layout.strands * layout.depth + if edges.sides == Join::Planned { layout.rows + 2 } else { 0 }
    }

    pub fn bytes(layout: &Layout, edges: Edges) -> u128 {
        8 * layout.lanes as u128 * Self::vectors(layout, edges) as u128
    }

    /// Where a strand's nearest ghost row is in `gathered`.
    #[inline(always)]
    fn row_index(layout: &Layout, strand: usize, is_below: bool) -> usize {
        (2 * strand + usize::from(is_below)) * layout.depth * layout.lanes
    }

    /// Where the cells beside a row are in `gathered`.
    #[inline(always)]
    fn side_index(layout: &Layout, row: isize) -> usize {
        (2 * layout.strands * layout.depth + (row + 1) as usize) * layout.lanes
    }

    fn plan_end(&mut self, grid: Grid, is_below: bool) -> Result<()> {
        let layout = &self.layout;
        let (y, first_lane, outward) =
            if is_below { (layout.height as i64, layout.lanes - layout.slice_lanes, 1) } else { (-1, 0, -1) };
        let copies = (0..layout.width).filter_map(|x| {
            let CellPlace { strand, lane, bit } = layout.cell_place(x);
            let index = Self::row_index(layout, strand, is_below) + first_lane + lane;
            Some((grid.across_edge((x as i64, y))?, Target { index, bit }))
        });
        self.plan.add(layout, copies, outward)
    }

    fn plan_sides(&mut self, grid: Grid) -> Result<()> {
        let layout = &self.layout;
        for slice in 0..layout.slices_per_band() {
            let (rows, lane) =
                (layout.rows_of(self.band, slice), slice * layout.slice_lanes + self.sides.last_cell.lane);
            for (x, bit) in [(-1, 63), (layout.width as i64, 0)] {
                let copies = (-1..=rows.len() as isize).filter_map(|row| {
                    let target = Target { index: Self::side_index(layout, row) + lane, bit };
                    Some((grid.across_edge((x, rows.start as i64 + row as i64))?, target))
                });
                self.plan.add(layout, copies, 0)?;
            }
        }
        Ok(())
    }

    /// Copies from all the bands what this one needs for some generations.
    #[inline(always)]
    pub fn gather<L: Lanes>(&mut self, bands: &[Band], depth: usize) {
        let (layout, own) = (&self.layout, &bands[self.band]);
        let upper = &bands[if self.band == 0 { bands.len() } else { self.band } - 1];
        let lower = bands.get(self.band + 1).unwrap_or(&bands[0]);
        let (own_tall, upper_tall) = (L::load(&own.tall), L::load(&upper.tall));
        let (first_slice, last_slice) = (L::load(&self.first_slice), L::load(&self.last_slice));
        let (above, below) = (L::load(&self.above), L::load(&self.below));
        let bottom = layout.rows as isize - 1 - depth as isize;
        for strand in 0..layout.strands {
            let (own_end, upper_end) =
                (own.strand(strand, bottom, depth + 1), upper.strand(strand, bottom, depth + 1));
            let (own_start, lower_start) = (own.strand(strand, 0, depth), lower.strand(strand, 0, depth));
            for distance in 0..depth {
                let (at, tall_row) = (distance * L::COUNT, (depth - distance) * L::COUNT);
                let short_row = tall_row - L::COUNT;
                let ends = last_slice.select(
                    upper_tall.select(L::load(&upper_end[tall_row..]), L::load(&upper_end[short_row..])),
                    own_tall.select(L::load(&own_end[tall_row..]), L::load(&own_end[short_row..])),
                );
                ends.permute(above).store(&mut self.gathered[Self::row_index(layout, strand, false) + at..]);
                let starts = first_slice.select(L::load(&lower_start[at..]), L::load(&own_start[at..]));
                starts.permute(below).store(&mut self.gathered[Self::row_index(layout, strand, true) + at..]);
            }
        }
        if !self.plan.is_empty() {
            self.plan.apply(bands, &mut self.gathered, L::COUNT, depth);
        }
    }

    /// Puts the gathered rows around the band's slices.
    #[inline(always)]
    pub fn place_rows<L: Lanes>(&self, band: &mut Band, depth: usize) {
        let (layout, tall) = (&self.layout, L::load(&band.tall));
        for strand in 0..layout.strands {
            let column = band.strand_mut(strand, -(depth as isize), layout.rows + 2 * depth);
            let above = &self.gathered[Self::row_index(layout, strand, false)..];
            let below = &self.gathered[Self::row_index(layout, strand, true)..];
            // A short slice's ghost rows start one row sooner.
            let mut at = (depth + layout.rows - 1) * L::COUNT;
            let mut previous = L::load(&column[at..]);
            for distance in 0..depth {
                L::load(&above[distance * L::COUNT..])
                    .store(&mut column[(depth - 1 - distance) * L::COUNT..]);
                let next = L::load(&below[distance * L::COUNT..]);
                tall.select(previous, next).store(&mut column[at..]);
                (previous, at) = (next, at + L::COUNT);
            }
            previous.store(&mut column[at..]);
        }
    }

    /// Makes some rows of a generation ready to be read: clears those beyond a dead edge, and gives each
    /// the cells to its west and east.
    #[inline(always)]
    pub fn complete<L: Lanes>(&self, words: &mut [u64], frame: Frame, rows: Range<isize>) {
        let strands = self.layout.strands;
        for (row, kept) in &self.dead_rows {
            if rows.contains(row) {
                for column in 1..=strands {
                    let vector = &mut words[frame.index(column, *row)..];
                    (L::load(vector) & L::load(kept)).store(vector);
                }
            }
        }
        let planned = match self.sides.join {
            Join::Planned => &self.gathered[Self::side_index(&self.layout, rows.start)..],
            _ => &[],
        };
        self.sides.fill::<L>(words, frame, rows, planned);
    }
}
