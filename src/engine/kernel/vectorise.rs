//! Letting the compiler vectorise plain loops, for work on bytes that [`Lanes`](super::Lanes) cannot do.

use super::{Level, Simd};

impl Simd {
    /// Runs `work` as compiled for this instruction set. It must be `#[inline(always)]`, as must the
    /// functions that hold its loops.
    #[inline(always)]
    pub fn vectorise<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a `Simd` exists only for an instruction set that was detected.
            Level::Avx2 => unsafe { with_avx2(work) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Level::Avx512 => unsafe { with_avx512(work) },
            #[cfg(target_arch = "aarch64")]
            Level::Neon => with_baseline(work),
            Level::Portable => with_baseline(work),
        }
    }
}

#[inline(never)]
fn with_baseline<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,bmi1,bmi2,popcnt")]
fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}
