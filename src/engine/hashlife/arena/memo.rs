//! What is known of one square's future: two results in an atomic word.
//!
//! A result is stored with `Release` and read with `Acquire`, so that a thread which reads it also sees the
//! square that it names. During a leap, the square's size decides which result is wanted, and no thread
//! changes the other. So writing one of them back beside the other loses nothing.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// A result that has not been worked out, and one that a thread has set out to. No square has these numbers.
pub(crate) const UNKNOWN: u32 = u32::MAX;
pub(crate) const CLAIMED: u32 = u32::MAX - 1;

/// Which of the results. Each is the square's central quarter.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Span {
    /// After as many generations as the square can tell: a quarter of its side.
    Full = 0,
    /// After the current leap, where that is shorter.
    Partial = 32,
}

#[derive(Clone, Copy)]
pub(crate) struct Memo<'a>(pub &'a AtomicU64);

impl Memo<'_> {
    #[inline(always)]
    pub fn get(self, span: Span) -> u32 {
        (self.0.load(Acquire) >> span as u32) as u32
    }

    /// The word with one result replaced. The other is only copied, so reading it need order nothing.
    #[inline(always)]
    fn with(self, span: Span, result: u32) -> u64 {
        self.0.load(Relaxed) & !(u64::from(u32::MAX) << span as u32) | u64::from(result) << span as u32
    }

    /// Threads that both work out a result store equally right ones, so either may be last.
    #[inline(always)]
    pub fn set(self, span: Span, result: u32) {
        self.0.store(self.with(span, result), Release);
    }

    /// Marks an unknown result as claimed, unless it is so already. Other threads may try at once if it `is_shared`.
    #[inline(always)]
    pub fn claim(self, span: Span, is_shared: bool) -> bool {
        if self.get(span) != UNKNOWN {
            return false;
        }
        if is_shared {
            return self.try_mark(span, UNKNOWN, CLAIMED);
        }
        self.set(span, CLAIMED);
        true
    }

    /// Swaps one of the two marks for the other, unless something else is there by now. A mark names no
    /// square and is only advice, so it needs no ordering.
    #[inline(always)]
    pub fn try_mark(self, span: Span, from: u32, to: u32) -> bool {
        self.0.compare_exchange(self.with(span, from), self.with(span, to), Relaxed, Relaxed).is_ok()
    }
}
