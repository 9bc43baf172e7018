//! The machine that runs a tape along a row.

// Indexed loops over fixed arrays unroll into registers, where iterator adapters may not inline.
#![allow(clippy::needless_range_loop)]

use pulp::{Arch, Simd, WithSimd};

use super::formula::{Binary, Formula, Unary};
use super::tape::Code;
use crate::engine;
use crate::rule::chance;

/// The accumulator has this many vectors.
const VECTORS: usize = 8;
/// The cells in the widest accumulator. Slots are this wide, and rows a multiple of it.
pub(super) const WIDEST: usize = VECTORS * 8;

/// Where an operand is in the workspace, for the first cells of the row.
#[derive(Clone, Copy, Default)]
pub(super) struct Address {
    pub start: usize,
    /// All ones if it moves along with the cells.
    pub moves: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Instruction {
    pub code: Code,
    pub operands: [Address; 2],
}

/// One row's work.
pub(super) struct Row<'a> {
    pub formula: &'a Formula,
    pub instructions: &'a [Instruction],
    pub space: &'a mut [f64],
    pub cells: usize,
    /// What the draws depend on.
    pub key: u64,
    pub y: i64,
}

impl Row<'_> {
    pub fn run(self, allowed: engine::Simd) {
        match (Arch::new(), allowed.width()) {
            (_, 64) => Arch::Scalar,
            #[cfg(target_arch = "x86_64")]
            (Arch::V4(wide), 256) => Arch::V3(*wide),
            (best, _) => best,
        }
        .dispatch(self)
    }
}

impl WithSimd for Row<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { formula, instructions, space, cells, key, y } = self;
        let width = VECTORS * S::F64_LANES;
        for x in (0..cells).step_by(width) {
            let mut sums = [simd.splat_f64s(0.0); VECTORS];
            for Instruction { code, operands } in instructions {
                macro_rules! cells {
                    ($operand:expr) => {{
                        let start = $operand.start + (x & $operand.moves);
                        start..start + width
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
                    (|$own:pat_param, $other:ident| $new:expr) => {{
                        let others = S::as_simd_f64s(&space[cells!(operands[0])]).0;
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
                                let others = &space[cells!(operands[0])];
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
                        let place = S::as_mut_simd_f64s(&mut space[cells!(operands[0])]).0;
                        for index in 0..VECTORS {
                            place[index] = sums[index];
                        }
                    }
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
                        let then = S::as_simd_f64s(&space[cells!(operands[0])]).0;
                        let otherwise = S::as_simd_f64s(&space[cells!(operands[1])]).0;
                        for index in 0..VECTORS {
                            let differences =
                                simd.and_f64s(sums[index], simd.xor_f64s(then[index], otherwise[index]));
                            sums[index] = simd.xor_f64s(otherwise[index], differences);
                        }
                    }
                }
            }
        }
    }
}
