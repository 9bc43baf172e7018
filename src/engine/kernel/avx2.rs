//! 256-bit vectors.

use std::arch::x86_64::*;

use super::job::{Job, run_with};
use super::lanes::{Lanes, POWERS_OF_TWO, bitwise_operators, simd};
use crate::rule::logic::{Logic, PackedTable};
use crate::tree::Rows;

pub(super) fn is_supported() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn run<J: Job>(logic: &Logic, job: J) -> J::Output {
    run_with::<Avx2, J>(logic, job)
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
#[inline(never)]
pub(super) fn with_features<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

bitwise_operators!(Avx2: BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);

#[inline(always)]
fn transpose([a, b, c, d]: [Avx2; 4]) -> [Avx2; 4] {
    simd!({
        let (ab_even, ab_odd) = (_mm256_unpacklo_epi64(a.0, b.0), _mm256_unpackhi_epi64(a.0, b.0));
        let (cd_even, cd_odd) = (_mm256_unpacklo_epi64(c.0, d.0), _mm256_unpackhi_epi64(c.0, d.0));
        [
            Avx2(_mm256_permute2x128_si256::<0x20>(ab_even, cd_even)),
            Avx2(_mm256_permute2x128_si256::<0x20>(ab_odd, cd_odd)),
            Avx2(_mm256_permute2x128_si256::<0x31>(ab_even, cd_even)),
            Avx2(_mm256_permute2x128_si256::<0x31>(ab_odd, cd_odd)),
        ]
    })
}

impl Lanes for Avx2 {
    const COUNT: usize = 4;
    type Block = [Self; 16];

    #[inline(always)]
    fn call_apart<T>(work: impl FnOnce() -> T) -> T {
        simd!(with_features(work))
    }
    #[inline(always)]
    fn splat(word: u64) -> Self {
        simd!(Self(_mm256_set1_epi64x(word as i64)))
    }
    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        simd!(Self(_mm256_loadu_si256(words[..4].as_ptr().cast())))
    }
    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        simd!(_mm256_storeu_si256(words[..4].as_mut_ptr().cast(), self.0))
    }
    #[inline(always)]
    fn load_block(rows: &Rows) -> [Self; 16] {
        let mut block = [Self::splat(0); 16];
        for first in [0, 4, 8, 12] {
            let runs = &rows[first..];
            let square =
                [Self::load(runs), Self::load(&runs[16..]), Self::load(&runs[32..]), Self::load(&runs[48..])];
            block[first..first + 4].copy_from_slice(&transpose(square));
        }
        block
    }
    #[inline(always)]
    fn store_block(block: [Self; 16], rows: &mut Rows) {
        for first in [0, 4, 8, 12] {
            let square = transpose([block[first], block[first + 1], block[first + 2], block[first + 3]]);
            for run in 0..4 {
                square[run].store(&mut rows[first + 16 * run..]);
            }
        }
    }
    #[inline(always)]
    fn transpose(from: &[u64], from_stride: usize, to: &mut [u64], to_stride: usize) {
        let mut square = [Self::splat(0); 4];
        for row in 0..4 {
            square[row] = Self::load(&from[row * from_stride..]);
        }
        let square = transpose(square);
        for row in 0..4 {
            square[row].store(&mut to[row * to_stride..]);
        }
    }
    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        simd!(Self(_mm256_sllv_epi64(self.0, Self::splat(bits.into()).0)))
    }
    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        simd!(Self(_mm256_srlv_epi64(self.0, Self::splat(bits.into()).0)))
    }
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        simd!(Self(_mm256_add_epi64(self.0, other.0)))
    }
    /// Looks up each half byte's count, then sums the bytes of a lane.
    #[inline(always)]
    fn count_ones(self) -> Self {
        let [low, high] = [0x0302_0201_0201_0100, 0x0403_0302_0302_0201];
        let (counts, nibbles) = (Self::load(&[low, high, low, high]), Self::splat(0x0f0f_0f0f_0f0f_0f0f));
        simd!({
            let lower = _mm256_shuffle_epi8(counts.0, (self & nibbles).0);
            let upper = _mm256_shuffle_epi8(counts.0, (self.shift_right(4) & nibbles).0);
            Self(_mm256_sad_epu8(_mm256_add_epi8(lower, upper), _mm256_setzero_si256()))
        })
    }
    /// A shuffle reads 16 bytes, and gives 0 for an index whose top bit is set. So each quarter of the table is read
    /// for the indices in it or before it, and holds only its difference from the next.
    #[inline(always)]
    fn shift_in(self, table: &PackedTable, index: Self, bit: Self) -> Self {
        simd!({
            let mut bytes = Self::splat(0);
            for quarter in 0..4 {
                let differences =
                    _mm256_broadcastsi128_si256(_mm_loadu_si128(table.differences[quarter].as_ptr().cast()));
                let index = _mm256_add_epi8(index.0, _mm256_set1_epi8([0x70, 0x60, 0x50, 0][quarter]));
                bytes = bytes ^ Self(_mm256_shuffle_epi8(differences, index));
            }
            let mask = Self(_mm256_shuffle_epi8(Self::splat(POWERS_OF_TWO).0, bit.0));
            // The mean with 0 or 255, rounded up.
            Self(_mm256_avg_epu8(self.0, _mm256_cmpeq_epi8((bytes & mask).0, mask.0)))
        })
    }
    #[inline(always)]
    fn next_lane(self) -> Self {
        simd!(Self(_mm256_permute4x64_epi64::<0b10_01_00_11>(self.0)))
    }
    /// AVX2 moves only half lanes by a vector of numbers.
    #[inline(always)]
    fn permute(self, sources: Self) -> Self {
        let halves = sources.shift_left(1) | sources.shift_left(33) | Self::splat(1 << 32);
        simd!(Self(_mm256_permutevar8x32_epi32(self.0, halves.0)))
    }
    #[inline(always)]
    fn previous_lane(self) -> Self {
        simd!(Self(_mm256_permute4x64_epi64::<0b00_11_10_01>(self.0)))
    }
    #[inline(always)]
    fn sum(self) -> u64 {
        simd!({
            let pair = _mm_add_epi64(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            _mm_cvtsi128_si64(_mm_add_epi64(pair, _mm_unpackhi_epi64(pair, pair))) as u64
        })
    }
    #[inline(always)]
    fn occupied(self) -> u64 {
        let empty = simd!(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256()));
        simd!(_mm256_movemask_pd(_mm256_castsi256_pd(empty))) as u64 ^ 0b1111
    }
    #[inline(always)]
    fn any(self) -> u64 {
        simd!({
            let pair = _mm_or_si128(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            _mm_cvtsi128_si64(_mm_or_si128(pair, _mm_unpackhi_epi64(pair, pair))) as u64
        })
    }
}
