//! 128-bit vectors on 64-bit Arm.

use std::arch::aarch64::*;

use super::job::{Job, run_with};
use super::lanes::{Lanes, POWERS_OF_TWO, bitwise_operators, simd};
use crate::rule::logic::{Logic, PackedTable};
use crate::tree::Rows;

pub(super) fn is_supported() -> bool {
    std::arch::is_aarch64_feature_detected!("neon")
}

#[target_feature(enable = "neon")]
pub(super) fn run<J: Job>(logic: &Logic, job: J) -> J::Output {
    run_with::<Neon, J>(logic, job)
}

#[derive(Clone, Copy)]
struct Neon(uint64x2_t);

bitwise_operators!(Neon: BitAnd bitand vandq_u64, BitOr bitor vorrq_u64, BitXor bitxor veorq_u64);

impl Lanes for Neon {
    const COUNT: usize = 2;
    type Block = [Self; 32];

    #[inline(always)]
    fn splat(word: u64) -> Self {
        simd!(Self(vdupq_n_u64(word)))
    }
    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        simd!(Self(vld1q_u64(words[..2].as_ptr())))
    }
    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        simd!(vst1q_u64(words[..2].as_mut_ptr(), self.0))
    }
    #[inline(always)]
    fn load_block(rows: &Rows) -> [Self; 32] {
        let mut block = [Self::splat(0); 32];
        for y in 0..32 {
            block[y] = Self::load(&[rows[y], rows[y + 32]]);
        }
        block
    }
    #[inline(always)]
    fn store_block(block: [Self; 32], rows: &mut Rows) {
        for y in 0..32 {
            let mut pair = [0; 2];
            block[y].store(&mut pair);
            [rows[y], rows[y + 32]] = pair;
        }
    }
    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        simd!(Self(vshlq_u64(self.0, vdupq_n_s64(bits.into()))))
    }
    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        simd!(Self(vshlq_u64(self.0, vdupq_n_s64(-i64::from(bits)))))
    }
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        simd!(Self(vaddq_u64(self.0, other.0)))
    }
    #[inline(always)]
    fn count_ones(self) -> Self {
        simd!(Self(vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(vreinterpretq_u8_u64(self.0)))))))
    }
    #[inline(always)]
    fn shift_in(self, table: &PackedTable, index: Self, bit: Self) -> Self {
        simd!({
            let bytes = vqtbl4q_u8(vld1q_u8_x4(table.bytes.as_ptr()), vreinterpretq_u8_u64(index.0));
            let mask =
                vqtbl1q_u8(vreinterpretq_u8_u64(vdupq_n_u64(POWERS_OF_TWO)), vreinterpretq_u8_u64(bit.0));
            Self(vreinterpretq_u64_u8(vsriq_n_u8::<1>(vtstq_u8(bytes, mask), vreinterpretq_u8_u64(self.0))))
        })
    }
    #[inline(always)]
    fn next_lane(self) -> Self {
        simd!(Self(vextq_u64::<1>(self.0, self.0)))
    }
    #[inline(always)]
    fn previous_lane(self) -> Self {
        self.next_lane()
    }
    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        simd!(Self(vbslq_u64(self.0, if_set.0, if_clear.0)))
    }
    #[inline(always)]
    fn full_add(a: Self, b: Self, c: Self) -> (Self, Self) {
        let either = a ^ b;
        (either ^ c, either.select(c, a))
    }
}
