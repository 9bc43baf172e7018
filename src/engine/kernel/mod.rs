//! The bit-parallel kernel: written once, and compiled for each instruction set and kind of rule.
//!
//! This is the only place that uses SIMD. An engine describes its inner loop as a [`Job`], and
//! [`Kernel::run`] calls the version that suits the processor.

// Indexed loops over fixed arrays unroll into registers, where iterator adapters may not inline.
#![allow(clippy::needless_range_loop, clippy::manual_memcpy)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod block;
mod job;
mod lanes;
#[cfg(target_arch = "aarch64")]
mod neon;
mod stepper;
pub(crate) mod strip;

use std::sync::LazyLock;

pub(crate) use block::{evolve_block, rows_around, rows_at_once, step_block, step_column};
pub(crate) use job::Job;
use job::run_with;
pub(crate) use lanes::{Lanes, MOST_LANES};
use stepper::Row;
pub(crate) use stepper::{BATCH, Stepper};

use crate::rule::{BlockRule, Logic};

/// Asks for an item to be brought into the cache, where the processor can be asked. It need not exist.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this SSE instruction, which reads nothing and cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast());
    }
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Simd(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

impl Simd {
    /// From the slowest to the fastest.
    pub fn supported() -> impl Iterator<Item = Self> {
        let levels = [
            (Level::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, avx2::is_supported()),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx512, avx512::is_supported()),
            #[cfg(target_arch = "aarch64")]
            (Level::Neon, neon::is_supported()),
        ];
        levels.into_iter().filter_map(|(level, supported)| supported.then_some(Self(level)))
    }

    /// The cells in a vector.
    pub fn width(self) -> usize {
        match self.0 {
            Level::Portable => 64,
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => 256,
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => 512,
            #[cfg(target_arch = "aarch64")]
            Level::Neon => 128,
        }
    }

    /// Runs `work` as compiled for this instruction set, for plain loops over bytes that [`Lanes`] cannot do. It
    /// must be `#[inline(always)]`, as must the functions that hold its loops.
    #[inline(always)]
    pub fn vectorise<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a `Simd` exists only for an instruction set that was detected.
            Level::Avx2 => unsafe { avx2::with_features(work) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Level::Avx512 => unsafe { avx512::with_features(work) },
            _ => u64::call_apart(work),
        }
    }

    /// The fastest that the processor has and `LIFEBOX_SIMD` allows.
    pub fn best() -> Self {
        static BEST: LazyLock<Simd> = LazyLock::new(|| Simd::up_to(&Simd::cap()));
        *BEST
    }

    /// The value of `LIFEBOX_SIMD`, if it was meant as a cap and is none.
    pub fn unknown_cap() -> Option<String> {
        Some(Self::cap()).filter(|name| !name.is_empty() && Self::width_of(name).is_none())
    }

    fn cap() -> String {
        std::env::var("LIFEBOX_SIMD").unwrap_or_default()
    }

    fn width_of(name: &str) -> Option<usize> {
        match name.trim().to_ascii_lowercase().as_str() {
            "portable" => Some(64),
            "neon" => Some(128),
            "avx2" => Some(256),
            "avx512" => Some(512),
            _ => None,
        }
    }

    /// The fastest whose vectors are no wider than those of the named set. Other text sets no cap.
    fn up_to(name: &str) -> Self {
        let widest = Self::width_of(name).unwrap_or(usize::MAX);
        Self::supported().filter(|simd| simd.width() <= widest).last().unwrap_or(Self(Level::Portable))
    }
}

/// A rule and the instruction set to run it with.
#[derive(Clone, PartialEq)]
pub(crate) struct Kernel {
    pub rule: BlockRule,
    pub simd: Simd,
}

impl Kernel {
    pub fn new(rule: BlockRule) -> Self {
        Self { rule, simd: Simd::best() }
    }

    #[inline]
    pub fn run<J: Job>(&self, job: J) -> J::Output {
        let logic = self.rule.logic();
        match self.simd.0 {
            Level::Portable => run_portable(logic, job),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a `Simd` exists only for an instruction set that was detected.
            Level::Avx2 => unsafe { avx2::run(logic, job) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Level::Avx512 => unsafe { avx512::run(logic, job) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: as above.
            Level::Neon => unsafe { neon::run(logic, job) },
        }
    }
}

#[inline(never)]
fn run_portable<J: Job>(logic: &Logic, job: J) -> J::Output {
    run_with::<u64, J>(logic, job)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_caps_the_instruction_set() {
        let fastest = Simd::supported().last().unwrap();
        assert_eq!(Simd::up_to("portable").width(), 64);
        assert_eq!(Simd::up_to("AVX2").width(), fastest.width().min(256));
        assert_eq!([Simd::up_to("avx512"), Simd::up_to("")], [fastest; 2]);
    }
}
