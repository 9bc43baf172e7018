//! The ghost cells around each slice, which stand for its neighbours and for what is across the edges.
//!
//! Before a pass each thread gathers its own ghost rows, one for each generation on either side of each
//! slice; they are then stepped with the rest. The ghost columns are made afresh for each generation.
//! Where ghost rows would not evolve as their originals do, a pass is one generation.

use std::ops::Range;

use super::band::{Band, Frame};
use super::layout::{CellPlace, Layout, Words};
use super::plan::{Plan, Target};
use crate::engine::kernel::Lanes;
use crate::error::Result;
use crate::grid::Grid;

/// How a pair of opposite edges is joined.
#[derive(Clone, Copy, PartialEq)]
enum Join {
    Dead,
    /// Each cell to the one straight across.
    Straight,
    /// In some other way, which takes a `Plan`.
    Planned,
}

#[derive(Clone, Copy)]
pub(super) struct Edges {
    grid: Grid,
    sides: Join,
    ends: Join,
}

impl Edges {
    /// An endless strip is joined like a finite one, since no cell reaches the ends of its area.
    pub fn of(grid: Grid) -> Self {
        let (sides, ends) = match grid.size() {
            _ if grid.has_dead_edges() => (Join::Dead, Join::Dead),
            Some((width, height)) if !grid.is_plain_torus() => {
                // Every join is a shift or a reflection, so the corners and two rows tell which.
                let same = |a, b, y| grid.across_edge((a, y)) == grid.across_edge((b, y));
                let is_straight =
                    [-1, 0, 1, height].into_iter().all(|y| same(-1, width - 1, y) && same(width, 0, y));
                (if is_straight { Join::Straight } else { Join::Planned }, Join::Planned)
            }
            _ => (Join::Straight, Join::Straight),
        };
        Self { grid, sides, ends }
    }

    /// Whether ghost rows evolve as their originals do. Across a twist they are mirror images.
    pub fn allow_deep_ghosts(&self, rule_is_symmetric: impl FnOnce() -> bool) -> bool {
        self.sides != Join::Planned
            && (self.ends != Join::Planned || self.grid.wraps() || rule_is_symmetric())
    }
}

/// One band's ghost cells.
pub(super) struct Ghosts {
    layout: Layout,
    band: usize,
    sides: Join,
    /// The ghost rows, by strand, then above and below, then from the nearest outwards. With planned
    /// sides there follows a vector for each row from -1, with the cell to its west in the last bit of
    /// its last lane, and the cell to its east in the first bit of that lane.
    gathered: Vec<u64>,
    plan: Plan,
    /// The rows just beyond a dead edge, each with the lanes that are not beyond it.
    dead_rows: Vec<(isize, Words)>,
    last_cell: CellPlace,
    first_slice: Words,
    last_slice: Words,
    /// The lane of each slice that has the rows' last cell, and that cell's bit.
    last_lane: Words,
    last_bit: Words,
    /// For `Lanes::permute`: each lane's neighbour in four directions, going round at the ends.
    above: Words,
    below: Words,
    west: Words,
    east: Words,
}

impl Ghosts {
    pub fn new(layout: &Layout, edges: Edges, band: usize) -> Result<Self> {
        let (slices, last_cell) = (layout.slices_per_band(), layout.cell_place(layout.width - 1));
        let used_lanes = last_cell.lane + 1;
        let neighbour = |down: usize, right: usize| {
            layout.by_lane(|slice, lane| {
                ((slice + down) % slices * layout.slice_lanes + (lane + right) % used_lanes) as u64
            })
        };
        let in_last_lane = |word| layout.by_lane(|_, lane| if lane == last_cell.lane { word } else { 0 });
        let (is_top, is_bottom) = (band == 0, band == layout.bands - 1);
        let dead_rows = [(is_top, -1, 0), (is_bottom, layout.rows as isize, slices - 1)]
            .into_iter()
            .filter(|&(is_at_edge, ..)| is_at_edge && edges.ends == Join::Dead)
            .map(|(_, row, outermost)| (row, layout.slice_mask(|slice| slice != outermost)));
        let mut ghosts = Self {
            layout: *layout,
            band,
            sides: edges.sides,
            gathered: vec![0; Self::vectors(layout, edges) * layout.lanes],
            plan: Plan::default(),
            dead_rows: dead_rows.collect(),
            last_cell,
            first_slice: layout.slice_mask(|slice| slice == 0),
            last_slice: layout.slice_mask(|slice| slice == slices - 1),
            last_lane: in_last_lane(u64::MAX),
            last_bit: in_last_lane(1 << last_cell.bit),
            above: neighbour(slices - 1, 0),
            below: neighbour(1, 0),
            west: neighbour(0, used_lanes - 1),
            east: neighbour(0, 1),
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
                (layout.rows_of(self.band, slice), slice * layout.slice_lanes + self.last_cell.lane);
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
        let CellPlace { strand: last_strand, bit, .. } = self.last_cell;
        let (last_lane, last_bit) = (L::load(&self.last_lane), L::load(&self.last_bit));
        let (west, east) = (L::load(&self.west), L::load(&self.east));
        let start = |column| frame.index(column, rows.start);
        let (west_ghost, first, last, east_ghost) = (start(0), start(1), start(strands), start(strands + 1));
        let (last_cell, beyond) = (start(last_strand + 1), start(last_strand + 2));
        let sides = Self::side_index(&self.layout, rows.start.max(-1));
        for row in 0..rows.len() {
            let at = row * L::COUNT;
            let (first, last) =
                (L::load(&words[first + at..][..L::COUNT]), L::load(&words[last + at..][..L::COUNT]));
            let following = first.permute(east);
            // In the last lane: the cell to the west as the last bit, and that to the east as the first.
            let (to_west, to_east) = match self.sides {
                Join::Dead => (L::splat(0), L::splat(0)),
                Join::Straight => {
                    (L::load(&words[last_cell + at..][..L::COUNT]).shift_left(63 - bit), following)
                }
                Join::Planned => {
                    let both = L::load(&self.gathered[sides + at..][..L::COUNT]);
                    (both, both)
                }
            };
            last.western(last_lane.select(to_west, last).permute(west))
                .store(&mut words[west_ghost + at..][..L::COUNT]);
            first.eastern(following).store(&mut words[east_ghost + at..][..L::COUNT]);
            let beyond = &mut words[beyond + at..][..L::COUNT];
            last_bit.select(to_east.shift_left(bit), L::load(beyond)).store(beyond);
        }
    }
}
