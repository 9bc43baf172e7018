//! The machine that runs a tape along a row.

// Indexed loops over fixed arrays unroll into registers, where iterator adapters may not inline.
#![allow(clippy::needless_range_loop, clippy::manual_memcpy)]

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};

use super::formula::{Binary, Formula, Unary};
use super::tape::Code;
use crate::engine;
use crate::rule::chance;

/// The accumulator has this many vectors.
const VECTORS: usize = 8;
/// The cells in the widest accumulator. Slots are this wide, and rows a multiple of it.
pub(super) const WIDEST: usize = VECTORS * 8;

/// Where an operand is, for the first cells of the row.
#[derive(Clone, Copy, Default)]
pub(super) struct Address {
    pub start: usize,
    /// All ones if it moves along with the cells.
    pub moves: usize,
    /// 0 for the workspace, or else which of the row's fields, from 1.
    pub field: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Instruction {
    pub code: Code,
    pub operands: [Address; 2],
}

/// One row's work.
pub(super) struct Row<'a, 'o> {
    pub formula: &'a Formula,
    pub instructions: &'a [Instruction],
    /// The same for the `inner` cells, which read real fields where they are.
    pub inner_instructions: &'a [Instruction],
    pub inner: Range<usize>,
    pub space: &'a mut [f64],
    pub fields: &'a [&'a [f64]],
    /// This row of each layer that is filled.
    pub outputs: &'a mut [&'o mut [u8]],
    pub cells: usize,
    /// What the draws depend on.
    pub key: u64,
    pub y: i64,
}

/// The most cells that the accumulator holds.
pub(super) fn cells_at_once(allowed: engine::Simd) -> usize {
    VECTORS * allowed.width() / 64
}

impl Row<'_, '_> {
    /// Returns false if a real field's new value is not finite.
    pub fn run(self, allowed: engine::Simd) -> bool {
        match (Arch::new(), allowed.width()) {
            (_, 64) => Arch::Scalar,
            #[cfg(target_arch = "x86_64")]
            (Arch::V4(wide), 256) => Arch::V3(*wide),
            (best, _) => best,
        }
        .dispatch(self)
    }
}

impl WithSimd for Row<'_, '_> {
    type Output = bool;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> bool {
        let Self { formula, instructions, inner_instructions, inner, space, fields, outputs, cells, key, y } =
            self;
        // It stays 0 until something that is not finite has been multiplied by 0.
        let (width, mut zeros, mut are_finite) = (VECTORS * S::F64_LANES, simd.splat_f64s(0.0), true);
        for x in (0..cells).step_by(width) {
            let mut sums = [simd.splat_f64s(0.0); VECTORS];
            let is_inner = inner.start <= x && x + width <= inner.end;
            for Instruction { code, operands } in if is_inner { inner_instructions } else { instructions } {
                macro_rules! cells {
                    ($operand:expr) => {{
                        let Address { start, moves, field } = $operand;
                        let start = start.wrapping_add(x & moves);
                        &(if field == 0 { &*space } else { fields[field - 1] })[start..][..width]
                    }};
                }
                // Gives each vector of the accumulator a new value, from its own and the operand's.
                macro_rules! each {
                    (|$own:ident| $new:expr) => {
                        for index in 0..VECTORS {
                            let $own = sums[index];
                            sums[index] = $new;
                        }
                    };
                    (|$own:pat_param, $first:ident, $second:ident| $new:expr) => {{
                        let firsts = S::as_simd_f64s(cells!(operands[0])).0;
                        let seconds = S::as_simd_f64s(cells!(operands[1])).0;
                        for index in 0..VECTORS {
                            let ($own, $first, $second) = (sums[index], firsts[index], seconds[index]);
                            sums[index] = $new;
                        }
                    }};
                    (|$own:pat_param, $other:ident| $new:expr) => {{
                        let others = S::as_simd_f64s(cells!(operands[0])).0;
                        for index in 0..VECTORS {
                            let ($own, $other) = (sums[index], others[index]);
                            sums[index] = $new;
                        }
                    }};
                }
                // Likewise for each cell, through a copy, so that the accumulator itself need not be in memory.
                macro_rules! each_cell {
                    (|$own:ident, $index:pat_param| $new:expr) => {{
                        let mut copy = sums;
                        for ($index, cell) in
                            bytemuck::cast_slice_mut::<_, f64>(&mut copy).iter_mut().enumerate()
                        {
                            let $own = *cell;
                            *cell = $new;
                        }
                        sums = copy;
                    }};
                }
                macro_rules! binary {
                    ($operator:expr, $is_swapped:expr, $($name:ident)* ; $($symmetric:ident)*) => {
                        match ($operator, $is_swapped) {
                            $((Binary::$name, false) => each!(|own, other| Binary::$name.apply(simd, own, other)),
                            (Binary::$name, true) => each!(|own, other| Binary::$name.apply(simd, other, own)),)*
                            $((Binary::$symmetric, _) => each!(|own, other| Binary::$symmetric.apply(simd, own, other)),)*
                            (operator, is_swapped) => {
                                let others = cells!(operands[0]);
                                each_cell!(|own, index| {
                                    let (a, b) = if is_swapped { (others[index], own) } else { (own, others[index]) };
                                    match operator {
                                        Binary::Call(function) => formula.functions[function].apply(a, b),
                                        _ => chance::fraction(chance::draw(key, ((b as i32).into(), y), (a as u32).into())),
                                    }
                                })
                            }
                        }
                    };
                }
                match *code {
                    Code::Load => each!(|_, other| other),
                    Code::Store => {
                        let start = operands[0].start + (x & operands[0].moves);
                        let place = S::as_mut_simd_f64s(&mut space[start..][..width]).0;
                        for index in 0..VECTORS {
                            place[index] = sums[index];
                        }
                    }
                    Code::Give(output) => {
                        let row = &mut bytemuck::cast_slice_mut::<u8, f64>(outputs[output])[x..];
                        if let Some(whole) = row.get_mut(..width) {
                            let (place, mut total) = (S::as_mut_simd_f64s(whole).0, zeros);
                            for index in 0..VECTORS {
                                (place[index], total) = (sums[index], simd.add_f64s(total, sums[index]));
                            }
                            zeros = simd.mul_f64s(total, simd.splat_f64s(0.0));
                        } else {
                            let copy = sums;
                            for (cell, &value) in row.iter_mut().zip(bytemuck::cast_slice::<_, f64>(&copy)) {
                                (*cell, are_finite) = (value, are_finite & value.is_finite());
                            }
                        }
                    }
                    Code::Sum => each!(|_, a, b| simd.add_f64s(a, b)),
                    Code::Product => each!(|_, a, b| simd.mul_f64s(a, b)),
                    Code::AddTwo => each!(|own, a, b| simd.add_f64s(simd.add_f64s(own, a), b)),
                    Code::Add => each!(|own, other| simd.add_f64s(own, other)),
                    Code::Subtract => each!(|own, other| simd.sub_f64s(own, other)),
                    Code::SubtractFrom => each!(|own, other| simd.sub_f64s(other, own)),
                    Code::Multiply => each!(|own, other| simd.mul_f64s(own, other)),
                    Code::AddNumber(number) => each!(|own| simd.add_f64s(own, simd.splat_f64s(number))),
                    Code::Scale(number) => each!(|own| simd.mul_f64s(own, simd.splat_f64s(number))),
                    Code::AddScaled(number) => {
                        each!(|own, other| simd.add_f64s(own, simd.mul_f64s(other, simd.splat_f64s(number))))
                    }
                    Code::Binary(operator, is_swapped) => binary!(
                        operator, is_swapped, Divide Min Max Less AtMost ClearlyLess NearlyAtMost; Equal NearlyEqual And Or Xor
                    ),
                    Code::Unary(Unary::Sqrt) => each!(|own| simd.sqrt_f64s(own)),
                    Code::Unary(Unary::Floor) => each_cell!(|own, _| formula.apply(Unary::Floor, own)),
                    Code::Unary(Unary::Truncate) => each_cell!(|own, _| formula.apply(Unary::Truncate, own)),
                    Code::Unary(Unary::Exp) => each_cell!(|own, _| formula.apply(Unary::Exp, own)),
                    Code::Unary(operator) => each_cell!(|own, _| formula.apply(operator, own)),
                    Code::Select => {
                        each!(|mask, a, b| simd.xor_f64s(b, simd.and_f64s(mask, simd.xor_f64s(a, b))))
                    }
                }
            }
        }
        are_finite && simd.reduce_sum_f64s(zeros) == 0.0
    }
}
