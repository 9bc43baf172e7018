//! The rows that a tape reads and writes. They are floats, with a border of the cells beyond the edges.

use std::ops::Range;

use super::exponential::ROUNDER;
use super::formula::{LARGEST_LOADED, Source};
use super::machine::{Address, Instruction, WIDEST};
use super::tape::{Operand, Tape};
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
#[derive(Clone)]
struct Ring {
    start: usize,
    /// How far the tape reads to the sides, rounded up so that the cells themselves are aligned.
    margin: usize,
    /// How far it reads up and down.
    reach: (i32, i32),
    /// Each row's y, and whether its numbers are small enough.
    rows: Vec<Option<(i64, bool)>>,
}

/// One thread's memory for a tape: its slots, its outputs, and then a ring for each source.
#[derive(Clone)]
pub(super) struct Workspace {
    memory: Vec<f64>,
    rings: Vec<Ring>,
    instructions: Vec<Instruction>,
    inner_instructions: Vec<Instruction>,
    /// The cells of a row that are far enough from its ends to read real fields where they are.
    pub inner: Range<usize>,
    /// A row's cells, rounded up.
    length: usize,
    outputs: usize,
}

impl Workspace {
    /// The inner cells come in whole runs of `at_once`.
    pub fn new(tape: &Tape, width: usize, at_once: usize) -> Self {
        // A row of blocks may start a cell early.
        let cells = width + 2;
        let (length, outputs) = (cells.next_multiple_of(WIDEST), tape.slots.len() * WIDEST);
        let mut rings = vec![
            Ring { start: 0, margin: 0, reach: (i32::MAX, i32::MIN), rows: Vec::new() };
            tape.sources.len()
        ];
        for operand in tape.instructions.iter().flat_map(|(_, operands)| operands) {
            if let Operand::Source(source, dx, dy) = *operand {
                let Ring { margin, reach, .. } = &mut rings[source];
                *margin = (*margin).max(dx.unsigned_abs().next_multiple_of(8) as usize);
                *reach = (reach.0.min(dy), reach.1.max(dy));
            }
        }
        let mut end = outputs + tape.outputs * length;
        for ring in &mut rings {
            ring.rows = vec![None; (ring.reach.1 - ring.reach.0) as usize + 1];
            ring.start = end;
            end += ring.rows.len() * (length + 2 * ring.margin);
        }
        let fixed = |operand| match operand {
            Operand::Slot(slot) => Address { start: slot * WIDEST, moves: 0, field: 0 },
            Operand::Output(output) => {
                Address { start: outputs + output * length, moves: usize::MAX, field: 0 }
            }
            _ => Address { start: 0, moves: usize::MAX, field: 0 },
        };
        let instructions = tape
            .instructions
            .iter()
            .map(|&(code, operands)| Instruction { code, operands: operands.map(fixed) });
        let margin = rings.iter().map(|ring| ring.margin).max().unwrap_or_default();
        let inner = margin.next_multiple_of(at_once)..width.saturating_sub(margin) / at_once * at_once;
        let (instructions, memory): (Vec<_>, _) = (instructions.collect(), vec![0.0; end + 8]);
        Self { memory, rings, inner_instructions: instructions.clone(), instructions, inner, length, outputs }
    }

    /// Its memory from the first cache line on, and the instructions for the ends and for the inner cells.
    pub fn parts(&mut self) -> (&mut [f64], [&[Instruction]; 2]) {
        let skipped = self.memory.as_ptr().addr().wrapping_neg() % 64 / 8;
        (&mut self.memory[skipped..], [&self.instructions, &self.inner_instructions])
    }

    /// Gets ready for another generation.
    pub fn reset(&mut self, tape: &Tape) {
        self.rings.iter_mut().for_each(|ring| ring.rows.fill(None));
        self.parts().0.chunks_mut(WIDEST).zip(&tape.slots).for_each(|(slot, &start)| slot.fill(start));
    }

    /// Gets ready for the row that starts at this cell. Returns false if a whole number near it is too large.
    #[inline(always)]
    pub fn move_to(&mut self, tape: &Tape, sources: &Sources<'_>, (x, y): (i64, i64)) -> bool {
        let (mut rings, length, mut are_small) = (std::mem::take(&mut self.rings), self.length, true);
        let (inner, area) = (self.inner.clone(), sources.cells.area());
        // Where a row starts in its field, if the inner cells are to read it there.
        let row_in_field = |source, y| {
            let row = area.along(0, y, area.height) as usize;
            (x == 0 && !inner.is_empty() && row < area.height && !sources.field(source).is_empty())
                .then(|| row * area.width)
        };
        for (ring, &source) in rings.iter_mut().zip(&tape.sources) {
            let (count, stride) = (ring.rows.len() as i64, length + 2 * ring.margin);
            for y in y + i64::from(ring.reach.0)..=y + i64::from(ring.reach.1) {
                let index = y.rem_euclid(count) as usize;
                if ring.rows[index].is_none_or(|(held, _)| held != y) {
                    let row = &mut self.parts().0[ring.start + index * stride..][..stride];
                    let (first, mut ends) = (x - ring.margin as i64, stride);
                    if row_in_field(source, y).is_some() {
                        sources.fill(source, (first + inner.end as i64, y), &mut row[inner.end..]);
                        ends = inner.start + 2 * ring.margin;
                    }
                    ring.rows[index] = Some((y, sources.fill(source, (first, y), &mut row[..ends])));
                }
                are_small &= ring.rows[index] == Some((y, true));
            }
        }
        let both = self.instructions.iter_mut().zip(&mut self.inner_instructions);
        for ((at_ends, inner), (_, operands)) in both.zip(&tape.instructions) {
            for (which, operand) in operands.iter().enumerate() {
                let Operand::Source(source, dx, dy) = *operand else { continue };
                let (Ring { start, margin, rows, .. }, y) = (&rings[source], y + i64::from(dy));
                let index = (y as i32).rem_euclid(rows.len() as i32) as usize;
                let in_ring = (start + index * (length + 2 * margin) + margin, 0);
                let in_field = row_in_field(tape.sources[source], y).map_or(in_ring, |row| (row, source + 1));
                for (instruction, (start, field)) in [(&mut *at_ends, in_ring), (&mut *inner, in_field)] {
                    let start = start.wrapping_add_signed(dx as isize);
                    instruction.operands[which] = Address { start, moves: usize::MAX, field };
                }
            }
        }
        self.rings = rings;
        are_small
    }

    pub fn outputs(&mut self) -> std::slice::Chunks<'_, f64> {
        let (start, length) = (self.outputs, self.length);
        self.parts().0[start..].chunks(length)
    }
}
