//! [`Convolution`]: a wide weighted sum for every cell at once, by Fourier transform.

use std::sync::Arc;

use realfft::num_complex::Complex64;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::{Fft, FftPlanner};

use super::formula::{Source, WideSum};
use super::rows::Sources;
use crate::budget;
use crate::engine::{Simd, pool};
use crate::error::Result;
use crate::model::cells::Area;

/// Rows and columns are exchanged this many at a time, which is two cache lines.
const GROUP: usize = 8;
const CELLS_FOR_THREAD: usize = 16_000;

/// One direction of the grid that is transformed.
#[derive(Clone, Copy)]
struct Side {
    length: usize,
    /// How many cells lie before the first of the real grid.
    border: usize,
}

pub(super) struct Convolution {
    source: Source,
    is_whole: bool,
    area: Area,
    across: Side,
    down: Side,
    along_rows: (Arc<dyn RealToComplex<f64>>, Arc<dyn ComplexToReal<f64>>),
    along_columns: [Arc<dyn Fft<f64>>; 2],
    /// The transforms of the rows, and then those of their columns, column by column.
    rows: Vec<Complex64>,
    columns: Vec<Complex64>,
    /// Like `columns`.
    weights: Vec<Complex64>,
    sums: Vec<f64>,
}

impl Side {
    /// A torus of a length that is quick to transform is used as it is. Any other side gets borders.
    fn new(cells: usize, reach: usize, wraps: bool) -> Self {
        // It is even, and has no prime factor above 5.
        let is_quick = |&length: &usize| {
            length.is_multiple_of(2) && (0..32).fold(1, |power, _| power * 30 % length) == 0
        };
        match (cells + 2 * reach..).find(is_quick) {
            Some(length) if !(wraps && is_quick(&cells)) => Self { length, border: reach },
            _ => Self { length: cells, border: 0 },
        }
    }
}

/// Does `work` on each group of lines, which it is told the first of. It gets something to work in from `prepare`.
fn in_groups<T: Send, S>(
    lines: &mut [T],
    length: usize,
    prepare: impl Fn() -> S + Sync,
    work: impl Fn(usize, &mut [T], &mut S) + Sync,
) -> Result<()> {
    let threads = (lines.len() / CELLS_FOR_THREAD).clamp(1, budget::threads());
    let share = (lines.len() / length).div_ceil(threads).next_multiple_of(GROUP);
    let mut parts: Vec<_> = lines.chunks_mut(share * length).zip((0..).step_by(share)).collect();
    pool::for_each(&mut parts, |(part, first)| {
        let (groups, mut scratch) =
            (part.chunks_mut(GROUP * length).zip((*first..).step_by(GROUP)), prepare());
        groups
            .take_while(|_| budget::check().is_ok())
            .for_each(|(group, first)| work(first, group, &mut scratch));
    });
    budget::check()
}

/// Fills the lines of `group` with the columns of `from`, from the `first` on.
#[inline(always)]
fn gather(from: &[Complex64], from_length: usize, first: usize, group: &mut [Complex64]) {
    let length = from.len() / from_length;
    let count = group.len() / length;
    for (at, line) in from.chunks_exact(from_length).enumerate() {
        line[first..first + count]
            .iter()
            .enumerate()
            .for_each(|(own, &value)| group[own * length + at] = value);
    }
}

impl Convolution {
    pub fn new(sum: &WideSum, area: Area) -> Result<Self> {
        let reach = |pick: fn((i32, i32)) -> i32| {
            sum.terms.iter().map(|&(offset, _)| pick(offset).unsigned_abs()).max().unwrap_or(0) as usize
        };
        let across = Side::new(area.width, reach(|(dx, _)| dx), area.wraps);
        let down = Side::new(area.height, reach(|(_, dy)| dy), area.wraps);
        let count = (across.length / 2 + 1) * down.length;
        budget::reserve(3 * 16 * count as u128 + 8 * area.len() as u128, || {
            "the Fourier transform of a wide sum".into()
        })?;
        let (mut real, mut complex, zeros) =
            (RealFftPlanner::new(), FftPlanner::new(), vec![Complex64::ZERO; count]);
        let mut made = Self {
            source: sum.source,
            is_whole: sum.is_whole,
            area,
            across,
            down,
            along_rows: (real.plan_fft_forward(across.length), real.plan_fft_inverse(across.length)),
            along_columns: [complex.plan_fft_forward(down.length), complex.plan_fft_inverse(down.length)],
            rows: zeros.clone(),
            columns: zeros,
            weights: Vec::new(),
            sums: vec![0.0; area.len()],
        };
        // A product of transforms mirrors the weights, so they go in mirrored. The way back does not divide by the size.
        let (size, mirrored) = ((across.length * down.length) as f64, |offset: i32, side: Side| {
            (-offset).rem_euclid(side.length as i32) as usize
        });
        made.transform_rows(|y, row| {
            row.fill(0.0);
            let own = sum.terms.iter().filter(|((_, dy), _)| mirrored(*dy, down) == y);
            own.for_each(|&((dx, _), weight)| row[mirrored(dx, across)] += weight / size);
        })?;
        made.transform_columns(Simd::best())?;
        made.weights = made.columns.clone();
        Ok(made)
    }

    fn transform_rows(&mut self, fill: impl Fn(usize, &mut [f64]) + Sync) -> Result<()> {
        let (plan, length) = (&self.along_rows.0, self.across.length / 2 + 1);
        in_groups(
            &mut self.rows,
            length,
            || (plan.make_input_vec(), plan.make_scratch_vec()),
            |first, group, (row, scratch)| {
                for (y, transformed) in (first..).zip(group.chunks_mut(length)) {
                    fill(y, row);
                    plan.process_with_scratch(row, transformed, scratch).expect("the lengths are the plan's");
                }
            },
        )
    }

    /// Once there are weights, also multiplies by them and transforms back.
    fn transform_columns(&mut self, simd: Simd) -> Result<()> {
        let ([forward, back], rows, weights) = (&self.along_columns, &self.rows, &self.weights);
        let (length, row_length) = (self.down.length, self.across.length / 2 + 1);
        let scratch =
            || vec![Complex64::ZERO; forward.get_inplace_scratch_len().max(back.get_inplace_scratch_len())];
        in_groups(&mut self.columns, length, scratch, |first, group, scratch| {
            gather(rows, row_length, first, group);
            forward.process_with_scratch(group, scratch);
            if !weights.is_empty() {
                let weights = &weights[first * length..];
                simd.vectorise(
                    #[inline(always)]
                    || group.iter_mut().zip(weights).for_each(|(own, weight)| *own *= weight),
                );
                back.process_with_scratch(group, scratch);
            }
        })
    }

    /// Gives the sum of each cell, row by row.
    pub fn run(&mut self, sources: &Sources<'_>, simd: Simd) -> Result<&[f64]> {
        let (source, across, down, is_whole) = (self.source, self.across, self.down, self.is_whole);
        self.transform_rows(|y, row| {
            _ = sources.fill(source, (-(across.border as i64), y as i64 - down.border as i64), row)
        })?;
        self.transform_columns(simd)?;
        let (plan, columns, width, length) =
            (&self.along_rows.1, &self.columns, self.area.width, across.length / 2 + 1);
        let scratch =
            || (vec![Complex64::ZERO; GROUP * length], plan.make_output_vec(), plan.make_scratch_vec());
        in_groups(&mut self.sums, width, scratch, |first, group, (rows, row, scratch)| {
            let rows = &mut rows[..group.len() / width * length];
            gather(columns, down.length, first + down.border, rows);
            for (sums, transformed) in group.chunks_mut(width).zip(rows.chunks_mut(length)) {
                // These are 0 but for rounding, and the plan insists.
                (transformed[0].im, transformed[length - 1].im) = (0.0, 0.0);
                plan.process_with_scratch(transformed, row, scratch).expect("the lengths are the plan's");
                sums.copy_from_slice(&row[across.border..][..width]);
                sums.iter_mut().filter(|_| is_whole).for_each(|sum| *sum = sum.round());
            }
        })?;
        Ok(&self.sums)
    }
}
