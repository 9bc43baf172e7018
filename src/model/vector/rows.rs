//! The rows that a kernel reads. They are floats, with a border of the cells beyond the edges.

use std::ops::Range;

use super::exponential::ROUNDER;
use super::formula::{LARGEST_LOADED, Source};
use super::plan::Plan;
use crate::engine::prefetch;
use crate::model::cells::{Area, Cells};
use crate::model::shape::{STATE, Shape};

/// All that the sources are read from.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub cells: &'a Cells,
    pub shape: &'a Shape,
    pub generation: i64,
    pub sums: &'a [&'a [f64]],
}

impl<'a> Sources<'a> {
    /// Fills `row` with the cells from `first_x` on. Returns false if a whole number among them is too large.
    #[inline(always)]
    pub fn fill(&self, source: Source, (first_x, y): (i64, i64), row: &mut [f64]) -> bool {
        let area @ Area { width, height, .. } = self.cells.area();
        let y = area.along(0, y, height);
        match source {
            Source::X => {
                row.iter_mut().zip(first_x..).for_each(|(own, x)| *own = area.along(0, x, width).into())
            }
            Source::Y => row.fill(y.into()),
            Source::Generation => row.fill(self.generation as f64),
            _ if y as usize >= height => row.fill(self.outside(source)),
            _ => {
                let (mut x, mut rest, mut are_small) = (first_x, row, true);
                while !rest.is_empty() {
                    let from = area.along(0, x, width) as usize;
                    let count = if from < width {
                        width - from
                    } else if x < 0 {
                        -x as usize
                    } else {
                        usize::MAX
                    };
                    let (part, later) = rest.split_at_mut(count.min(rest.len()));
                    if from < width {
                        are_small &= self.copy(source, y as usize * width + from, part);
                    } else {
                        part.fill(self.outside(source));
                    }
                    (x, rest) = (x + part.len() as i64, later);
                }
                return are_small && self.outside(source).abs() < self.largest(source);
            }
        }
        self.outside(source).abs() < self.largest(source)
    }

    /// All the cells of a source that is stored as floats.
    #[inline(always)]
    pub fn field(&self, source: Source) -> &'a [f64] {
        match source {
            Source::Layer(layer) if !self.shape.start(layer).is_whole() => {
                bytemuck::cast_slice(self.cells.field(layer))
            }
            Source::Sum(sum) => self.sums[sum],
            _ => &[],
        }
    }

    fn largest(&self, source: Source) -> f64 {
        match source {
            Source::Layer(layer) if self.shape.start(layer).is_whole() => LARGEST_LOADED,
            _ => f64::INFINITY,
        }
    }

    fn outside(&self, source: Source) -> f64 {
        match source {
            Source::Layer(layer) => self.shape.start(layer).to_f64(),
            _ => f64::from(source == Source::IsState(0)),
        }
    }

    #[inline(always)]
    fn copy(&self, source: Source, first: usize, part: &mut [f64]) -> bool {
        let states = part.iter_mut().zip(&self.cells.states()[first..]);
        match source {
            Source::Layer(STATE) => states.for_each(|(own, &state)| *own = state.into()),
            Source::IsState(wanted) => {
                states.for_each(|(own, &state)| *own = u8::from(state == wanted).into())
            }
            Source::IsAlive => states.for_each(|(own, &state)| *own = state.min(1).into()),
            Source::Layer(layer) if self.shape.start(layer).is_whole() => {
                let (limit, mut excess) = (LARGEST_LOADED as u64, 0);
                for (own, &bits) in part.iter_mut().zip(&self.cells.field(layer)[first..]) {
                    *own = f64::from_bits(bits.wrapping_add(ROUNDER.to_bits())) - ROUNDER;
                    excess |= bits.wrapping_add(limit) / (2 * limit);
                }
                return excess == 0;
            }
            Source::Layer(layer) => {
                part.copy_from_slice(bytemuck::cast_slice(&self.cells.field(layer)[first..][..part.len()]))
            }
            Source::Sum(sum) => part.copy_from_slice(&self.sums[sum][first..][..part.len()]),
            _ => part.fill(1.0),
        }
        true
    }
}

/// The last few rows of a source.
struct Ring {
    source: Source,
    /// The least and the most that it is read below the cells.
    reach: (i32, i32),
    /// As many as a power of two.
    rows: Vec<HeldRow>,
}

#[derive(Clone)]
struct HeldRow {
    y: Option<i64>,
    cells: Vec<f64>,
    are_small: bool,
    /// Where it starts in its field, if that is to be read in place. Then only the ends of `cells` are filled.
    in_field: Option<usize>,
}

impl Ring {
    fn index(&self, y: i64) -> usize {
        y as usize & (self.rows.len() - 1)
    }
}

/// The rows around the one that a thread is working on.
pub(super) struct Rows {
    rings: Vec<Ring>,
    /// The ring of each of the plan's lines.
    lines: Vec<(usize, i32)>,
    margin: usize,
}

impl Rows {
    /// For rows of at most this many cells.
    pub fn new(plan: &Plan, cells: usize) -> Self {
        let (mut rings, mut lines) = (Vec::<Ring>::new(), Vec::new());
        for &(source, dy) in &plan.lines {
            let index = rings.iter().position(|ring| ring.source == source).unwrap_or(rings.len());
            rings.extend((index == rings.len()).then(|| Ring { source, reach: (dy, dy), rows: Vec::new() }));
            rings[index].reach = (rings[index].reach.0.min(dy), rings[index].reach.1.max(dy));
            lines.push((index, dy));
        }
        let row =
            HeldRow { y: None, cells: vec![0.0; cells + 2 * plan.margin], are_small: true, in_field: None };
        for ring in &mut rings {
            ring.rows = vec![row.clone(); ((ring.reach.1 - ring.reach.0) as usize + 1).next_power_of_two()];
        }
        Self { rings, lines, margin: plan.margin }
    }

    /// Gets ready for another generation.
    pub fn reset(&mut self) {
        self.rings.iter_mut().flat_map(|ring| &mut ring.rows).for_each(|row| row.y = None);
    }

    /// Gets ready for the row that starts at this cell. Its `inner` cells, if there are any, are to read real fields in
    /// place. Returns false if a whole number near it is too large.
    #[inline(always)]
    pub fn move_to(&mut self, sources: &Sources<'_>, (x, y): (i64, i64), inner: &Range<usize>) -> bool {
        let (area, first, mut are_small) = (sources.cells.area(), x - self.margin as i64, true);
        for ring in &mut self.rings {
            for y in y + i64::from(ring.reach.0)..=y + i64::from(ring.reach.1) {
                let index = ring.index(y);
                let row = &mut ring.rows[index];
                if row.y.replace(y) != Some(y) {
                    let (own, mut head) = (area.along(0, y, area.height) as usize, row.cells.len());
                    let is_in_place =
                        !inner.is_empty() && own < area.height && !sources.field(ring.source).is_empty();
                    row.in_field = is_in_place.then(|| own * area.width);
                    if is_in_place {
                        // The next row's ends are wanted before the processor has been led to them.
                        for ahead in [area.width, 2 * area.width - 8, 2 * area.width - 1] {
                            prefetch(sources.field(ring.source), own * area.width + ahead);
                        }
                        let tail = inner.end;
                        sources.fill(ring.source, (first + tail as i64, y), &mut row.cells[tail..]);
                        head = inner.start + 2 * self.margin;
                    }
                    row.are_small = sources.fill(ring.source, (first, y), &mut row.cells[..head]);
                }
                are_small &= row.are_small;
            }
        }
        are_small
    }

    /// The plan's lines for some cells of row `y`.
    #[inline(always)]
    pub fn lines<'a>(
        &'a self,
        sources: &Sources<'a>,
        y: i64,
        cells: &Range<usize>,
        are_inner: bool,
        lines: &mut Lines<'a>,
    ) {
        lines.clear();
        for &(ring, dy) in &self.lines {
            let (ring, length) = (&self.rings[ring], cells.len() + 2 * self.margin);
            let row = &ring.rows[ring.index(y + i64::from(dy))];
            lines.push(match row.in_field.filter(|_| are_inner) {
                Some(start) => &sources.field(ring.source)[start + cells.start - self.margin..][..length],
                None => &row.cells[cells.start..][..length],
            });
        }
    }
}

pub(super) type Lines<'a> = smallvec::SmallVec<[&'a [f64]; 16]>;
