//! The vector operations that the kernel is written in, and their portable form.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::rule::logic::PackedTable;
use crate::tree::Rows;

/// The lanes of the widest vector.
pub(crate) const MOST_LANES: usize = 8;

/// Byte `n` is 2 to the `n`.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) const POWERS_OF_TWO: u64 = 0x8040_2010_0804_0201;

/// A vector of 64-bit words, each holding 64 cells of a row.
///
/// Everything that touches these must be `#[inline(always)]` and free of closures, so that it is
/// compiled inside the function that enables the instruction set.
pub(crate) trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const COUNT: usize;

    /// 64 rows in `64 / COUNT` vectors. Each lane holds a run of rows, so a row's vertical
    /// neighbours are the same lane of the vectors before and after it.
    type Block: AsRef<[Self]> + AsMut<[Self]> + Copy;

    /// Compiles `work` once, in a function of its own that has this instruction set, and not into every caller. It
    /// must be `#[inline(always)]`. The default is for the processor's baseline, which on AArch64 has NEON.
    #[inline(never)]
    fn call_apart<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    fn splat(word: u64) -> Self;
    fn load(words: &[u64]) -> Self;
    fn store(self, words: &mut [u64]);
    fn load_block(rows: &Rows) -> Self::Block;
    fn store_block(block: Self::Block, rows: &mut Rows);

    /// Copies a square of `COUNT` by `COUNT` words, turning its rows into columns. The rows of each
    /// side start a stride apart.
    #[inline(always)]
    fn transpose(from: &[u64], from_stride: usize, to: &mut [u64], to_stride: usize) {
        for row in 0..Self::COUNT {
            for column in 0..Self::COUNT {
                to[row * to_stride + column] = from[column * from_stride + row];
            }
        }
    }

    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    /// Wraps round.
    fn add(self, other: Self) -> Self;
    fn count_ones(self) -> Self;

    /// Moves each byte down a bit, and puts bit `bit` of `table[index]` at its top. The byte's lowest bit must be
    /// clear, and the bytes of `index` and `bit` below 64 and 8.
    fn shift_in(self, table: &PackedTable, index: Self, bit: Self) -> Self;

    /// Lane `i` takes lane `i - 1`. The first lane's value is unspecified.
    fn next_lane(self) -> Self;
    /// Lane `i` takes lane `i + 1`. The last lane's value is unspecified.
    fn previous_lane(self) -> Self;

    /// Lane `i` takes the lane whose number is in lane `i` of `sources`.
    #[inline(always)]
    fn permute(self, sources: Self) -> Self {
        let (mut words, mut lanes) = ([0; 8], [0; 8]);
        self.store(&mut words);
        sources.store(&mut lanes);
        for lane in 0..Self::COUNT {
            lanes[lane] = words[lanes[lane] as usize % Self::COUNT];
        }
        Self::load(&lanes)
    }

    /// Each cell's western neighbour, given the words to the west.
    #[inline(always)]
    fn western(self, west: Self) -> Self {
        self.shift_left(1) | west.shift_right(63)
    }

    /// Each cell's eastern neighbour, given the words to the east.
    #[inline(always)]
    fn eastern(self, east: Self) -> Self {
        self.shift_right(1) | east.shift_left(63)
    }

    /// The low and high bits of `a + b + c`.
    #[inline(always)]
    fn full_add(a: Self, b: Self, c: Self) -> (Self, Self) {
        let either = a ^ b;
        (either ^ c, (a & b) | (either & c))
    }

    /// `full_add` of the first three, and of the last three.
    #[inline(always)]
    fn full_add_pair([a, b, c, d]: [Self; 4]) -> [(Self, Self); 2] {
        [Self::full_add(a, b, c), Self::full_add(d, c, b)]
    }

    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        if_clear ^ (self & (if_set ^ if_clear))
    }

    #[inline(always)]
    fn or_difference(self, a: Self, b: Self) -> Self {
        self | (a ^ b)
    }

    /// Where `a + b + 2 * double` is `SUM`.
    #[inline(always)]
    fn adds_up_to<const SUM: u32>(a: Self, b: Self, double: Self) -> Self {
        match SUM {
            0 => !(a | b | double),
            1 => (a ^ b) & !double,
            2 => (a ^ double) & (b ^ double),
            3 => (a ^ b) & double,
            _ => a & b & double,
        }
    }

    /// Life for the middle two of four rows. Of each row's three cells it is given the two bits of their
    /// sum, and whether they are mixed, which takes one operation fewer than the high bit.
    ///
    /// These 26 gates were found by a random walk among correct circuits. They rely on a live cell
    /// counting itself.
    #[inline(always)]
    fn life(sums: [[Self; 3]; 4], alive: [Self; 2]) -> [Self; 2] {
        let [above, [a_odd, _, a_mixed], [b_odd, _, b_mixed], below] = sums;
        let (a_high, odd) = (a_odd ^ a_mixed, a_odd ^ b_odd);
        let p = a_high ^ b_mixed;
        let q = b_odd ^ p;
        let (r, s) = (a_high & !q, p | odd);
        let mut next = alive;
        for (row, [c_odd, _, c_mixed]) in [(0, above), (1, below)] {
            let t = c_odd ^ q;
            let may_live = (r ^ (c_mixed | t)) & (alive[row] | (c_odd ^ odd));
            next[row] = may_live & !(s ^ c_mixed ^ (odd & t));
        }
        next
    }

    /// The lanes, and then zeros.
    #[inline(always)]
    fn words(self) -> [u64; MOST_LANES] {
        let mut words = [0; MOST_LANES];
        self.store(&mut words);
        words
    }

    /// Wraps round.
    #[inline(always)]
    fn sum(self) -> u64 {
        self.words().iter().fold(0, |sum, &word| sum.wrapping_add(word))
    }

    /// A bit for each lane that is not zero.
    #[inline(always)]
    fn occupied(self) -> u64 {
        let (words, mut bits) = (self.words(), 0);
        for lane in 0..Self::COUNT {
            bits |= u64::from(words[lane] != 0) << lane;
        }
        bits
    }

    #[inline(always)]
    fn any(self) -> u64 {
        self.words().iter().fold(0, |any, word| any | word)
    }
}

/// Implements the bitwise operators for a vector type from its intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! bitwise_operators {
    ($vector:ident: $($operator:ident $method:ident $intrinsic:ident),*) => {
        $(impl std::ops::$operator for $vector {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                simd!(Self($intrinsic(self.0, other.0)))
            }
        })*
        impl std::ops::Not for $vector {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                self ^ Self::splat(u64::MAX)
            }
        }
    };
}

/// Runs intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! simd {
    ($code:expr) => {
        // SAFETY: a vector type is private to its module, which uses it only after detecting its
        // instruction set. Each pointer comes from a slice just cut to the vector's length.
        unsafe { $code }
    };
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use {bitwise_operators, simd};

impl Lanes for u64 {
    const COUNT: usize = 1;
    type Block = Rows;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        word
    }
    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        words[0]
    }
    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[0] = self;
    }
    #[inline(always)]
    fn load_block(rows: &Rows) -> Rows {
        *rows
    }
    #[inline(always)]
    fn store_block(block: Rows, rows: &mut Rows) {
        *rows = block;
    }
    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        self << bits
    }
    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        self >> bits
    }
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }
    #[inline(always)]
    fn count_ones(self) -> Self {
        u64::count_ones(self).into()
    }
    #[inline(always)]
    fn shift_in(self, table: &PackedTable, index: Self, bit: Self) -> Self {
        let (index, bit, mut next) = (index.to_le_bytes(), bit.to_le_bytes(), self >> 1);
        for byte in 0..8 {
            next |= u64::from(table.bytes[usize::from(index[byte]) % 64] >> (bit[byte] % 8) & 1)
                << (8 * byte + 7);
        }
        next
    }
    #[inline(always)]
    fn next_lane(self) -> Self {
        self
    }
    #[inline(always)]
    fn previous_lane(self) -> Self {
        self
    }
}
