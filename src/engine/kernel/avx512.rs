//! 512-bit vectors, where any function of three inputs is one instruction.

use std::arch::asm;
use std::arch::x86_64::*;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::job::{Job, run_with};
use super::lanes::{Lanes, POWERS_OF_TWO, bitwise_operators, simd};
use crate::rule::logic::{Logic, PackedTable};
use crate::tree::Rows;

/// Skylake and Cascade Lake have all the rest, and a second copy of every kernel is not worth one instruction.
static COUNTS_BITS: AtomicBool = AtomicBool::new(false);

pub(super) fn is_supported() -> bool {
    COUNTS_BITS.store(is_x86_feature_detected!("avx512vpopcntdq"), Relaxed);
    is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw") && super::avx2::is_supported()
}

/// The intrinsic would not be inlined where its feature is not enabled.
#[target_feature(enable = "avx512f")]
#[inline]
fn count_by_instruction(mut words: __m512i) -> Option<__m512i> {
    if !COUNTS_BITS.load(Relaxed) {
        return None;
    }
    // SAFETY: the instruction was detected, and it changes nothing but this register.
    unsafe { asm!("vpopcntq {0}, {0}", inout(zmm_reg) words, options(nomem, nostack, preserves_flags)) };
    Some(words)
}

#[target_feature(enable = "avx512f,avx512bw,bmi1,bmi2,popcnt")]
pub(super) fn run<J: Job>(logic: &Logic, job: J) -> J::Output {
    run_with::<Avx512, J>(logic, job)
}

#[target_feature(enable = "avx512f,avx512bw,bmi1,bmi2,popcnt")]
#[inline(never)]
pub(super) fn with_features<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[derive(Clone, Copy)]
struct Avx512(__m512i);

bitwise_operators!(Avx512: BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512);

/// Bit `4a + 2b + c` of `TABLE` is the result.
#[inline(always)]
fn ternary<const TABLE: i32>(a: Avx512, b: Avx512, c: Avx512) -> Avx512 {
    simd!(Avx512(_mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0)))
}

/// Three rounds of interleaving transpose 8×8 words.
#[inline(always)]
fn transpose(mut vectors: [Avx512; 8]) -> [Avx512; 8] {
    let low = Avx512::load(&[0, 8, 1, 9, 2, 10, 3, 11]);
    let high = Avx512::load(&[4, 12, 5, 13, 6, 14, 7, 15]);
    for _ in 0..3 {
        let before = vectors;
        for i in 0..4 {
            vectors[2 * i] = simd!(Avx512(_mm512_permutex2var_epi64(before[i].0, low.0, before[i + 4].0)));
            vectors[2 * i + 1] =
                simd!(Avx512(_mm512_permutex2var_epi64(before[i].0, high.0, before[i + 4].0)));
        }
    }
    vectors
}

impl Lanes for Avx512 {
    const COUNT: usize = 8;
    type Block = [Self; 8];

    #[inline(always)]
    fn call_apart<T>(work: impl FnOnce() -> T) -> T {
        simd!(with_features(work))
    }
    #[inline(always)]
    fn splat(word: u64) -> Self {
        simd!(Self(_mm512_set1_epi64(word as i64)))
    }
    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        simd!(Self(_mm512_loadu_si512(words[..8].as_ptr().cast())))
    }
    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        simd!(_mm512_storeu_si512(words[..8].as_mut_ptr().cast(), self.0))
    }
    #[inline(always)]
    fn load_block(rows: &Rows) -> [Self; 8] {
        let mut vectors = [Self::splat(0); 8];
        for i in 0..8 {
            vectors[i] = Self::load(&rows[8 * i..]);
        }
        transpose(vectors)
    }
    #[inline(always)]
    fn store_block(block: [Self; 8], rows: &mut Rows) {
        let vectors = transpose(block);
        for i in 0..8 {
            vectors[i].store(&mut rows[8 * i..]);
        }
    }
    #[inline(always)]
    fn transpose(from: &[u64], from_stride: usize, to: &mut [u64], to_stride: usize) {
        let mut square = [Self::splat(0); 8];
        for row in 0..8 {
            square[row] = Self::load(&from[row * from_stride..]);
        }
        let square = transpose(square);
        for row in 0..8 {
            square[row].store(&mut to[row * to_stride..]);
        }
    }
    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        simd!(Self(_mm512_sllv_epi64(self.0, Self::splat(bits.into()).0)))
    }
    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        simd!(Self(_mm512_srlv_epi64(self.0, Self::splat(bits.into()).0)))
    }
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        simd!(Self(_mm512_add_epi64(self.0, other.0)))
    }
    #[inline(always)]
    fn count_ones(self) -> Self {
        if let Some(counts) = simd!(count_by_instruction(self.0)) {
            return Self(counts);
        }
        let [low, high] = [0x0302_0201_0201_0100, 0x0403_0302_0302_0201];
        let counts = Self::load(&[low, high, low, high, low, high, low, high]);
        let nibbles = Self::splat(0x0f0f_0f0f_0f0f_0f0f);
        simd!({
            let lower = _mm512_shuffle_epi8(counts.0, (self & nibbles).0);
            let upper = _mm512_shuffle_epi8(counts.0, (self.shift_right(4) & nibbles).0);
            Self(_mm512_sad_epu8(_mm512_add_epi8(lower, upper), _mm512_setzero_si512()))
        })
    }
    /// As for AVX2.
    #[inline(always)]
    fn shift_in(self, table: &PackedTable, index: Self, bit: Self) -> Self {
        simd!({
            let mut bytes = Self::splat(0);
            for quarter in 0..4 {
                let differences =
                    _mm512_broadcast_i32x4(_mm_loadu_si128(table.differences[quarter].as_ptr().cast()));
                let index = _mm512_add_epi8(index.0, _mm512_set1_epi8([0x70, 0x60, 0x50, 0][quarter]));
                bytes = bytes ^ Self(_mm512_shuffle_epi8(differences, index));
            }
            let mask = _mm512_shuffle_epi8(Self::splat(POWERS_OF_TWO).0, bit.0);
            Self(_mm512_avg_epu8(self.0, _mm512_movm_epi8(_mm512_test_epi8_mask(bytes.0, mask))))
        })
    }
    #[inline(always)]
    fn next_lane(self) -> Self {
        simd!(Self(_mm512_alignr_epi64::<7>(self.0, self.0)))
    }
    #[inline(always)]
    fn previous_lane(self) -> Self {
        simd!(Self(_mm512_alignr_epi64::<1>(self.0, self.0)))
    }
    #[inline(always)]
    fn permute(self, sources: Self) -> Self {
        simd!(Self(_mm512_permutexvar_epi64(sources.0, self.0)))
    }
    #[inline(always)]
    fn full_add(a: Self, b: Self, c: Self) -> (Self, Self) {
        // The carry is taken from the sum, so that each instruction may overwrite an input.
        let low = ternary::<0x96>(a, b, c);
        (low, ternary::<0xd4>(c, b, low))
    }
    /// Five gates where two adders take four, but only two have three inputs. Zen 4 runs those at half the
    /// rate when their inputs are recent results.
    #[inline(always)]
    fn full_add_pair([a, b, c, d]: [Self; 4]) -> [(Self, Self); 2] {
        let differ = b ^ c;
        [(a ^ differ, differ.select(a, b)), (d ^ differ, differ.select(d, c))]
    }
    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        ternary::<0xca>(self, if_set, if_clear)
    }
    #[inline(always)]
    fn adds_up_to<const SUM: u32>(a: Self, b: Self, double: Self) -> Self {
        match SUM {
            0 => ternary::<0x01>(a, b, double),
            1 => ternary::<0x14>(a, b, double),
            2 => ternary::<0x42>(a, b, double),
            3 => ternary::<0x28>(a, b, double),
            _ => ternary::<0x80>(a, b, double),
        }
    }
    #[inline(always)]
    fn or_difference(self, a: Self, b: Self) -> Self {
        ternary::<0xf6>(self, a, b)
    }
    /// Eleven gates for two rows, found by a random walk among correct circuits. They rely on a live cell
    /// counting itself.
    #[inline(always)]
    fn life(sums: [[Self; 3]; 4], alive: [Self; 2]) -> [Self; 2] {
        let [above, [a0, a1, _], [b0, b1, _], below] = sums;
        let p = ternary::<0xd4>(a1, b1, a0);
        let (q, r) = (ternary::<0x9e>(p, a1, b1), ternary::<0x18>(p, b0, a0));
        let mut next = alive;
        for (row, [c0, c1, _]) in [(0, above), (1, below)] {
            let odd = ternary::<0x96>(b0, a0, c0);
            let may_live = ternary::<0x16>(q, c1, r.select(c0, p));
            next[row] = ternary::<0xa8>(alive[row], odd, may_live);
        }
        next
    }
    #[inline(always)]
    fn sum(self) -> u64 {
        simd!(_mm512_reduce_add_epi64(self.0) as u64)
    }
    #[inline(always)]
    fn occupied(self) -> u64 {
        simd!(_mm512_test_epi64_mask(self.0, self.0).into())
    }
    #[inline(always)]
    fn any(self) -> u64 {
        simd!(_mm512_reduce_or_epi64(self.0) as u64)
    }
}
