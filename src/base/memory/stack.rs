//! The large stack that scripts run on: how much of it is in use, and how much may be needed.
//!
//! A nested value is freed by recursion, and nothing can stop it on its way down. Each level of nesting
//! is a small heap block, so the allocator counts those by size, and the stack that they would take
//! if they were all one chain is charged in advance.

use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, AtomicU64, Ordering::Relaxed};

const WORD: usize = size_of::<usize>();

/// Blocks of fewer words than this are counted.
const SIZES: usize = 64;

/// By size in words: how many blocks are alive, and the stack that freeing one may take.
static BLOCKS: [AtomicIsize; SIZES] = [const { AtomicIsize::new(0) }; SIZES];
static FRAMES: [AtomicU64; SIZES] = [const { AtomicU64::new(0) }; SIZES];
/// The sum of their products.
static FOR_FREEING: AtomicU64 = AtomicU64::new(0);
const REPORT_AT: isize = 256;

/// Addresses. The stack grows down from `top`; both are 0 on a thread that has no large stack.
#[derive(Clone, Copy)]
struct Bounds {
    bottom: usize,
    top: usize,
}

thread_local! {
    static UNREPORTED: [Cell<isize>; SIZES] = const { [const { Cell::new(0) }; SIZES] };
    static BOUNDS: Cell<Bounds> = const { Cell::new(Bounds { bottom: 0, top: 0 }) };
    /// The lowest address at which the allocator has been called since pages were last returned.
    static DEEPEST: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Roughly the stack pointer.
#[inline(always)]
pub(crate) fn address() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

/// The current address and the bounds, if this is the large stack.
#[inline]
fn place() -> Option<(usize, Bounds)> {
    let (here, bounds) = (address(), BOUNDS.get());
    (bounds.bottom..bounds.top).contains(&here).then_some((here, bounds))
}

/// Does `work`, taking the `bytes` of stack that are left for the large stack.
pub(crate) fn measured<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    struct Restore(Bounds);
    impl Drop for Restore {
        fn drop(&mut self) {
            BOUNDS.set(self.0);
            DEEPEST.set(usize::MAX);
        }
    }
    // The caller's frame, which `work` may be inlined into, is within the page above.
    let here = address();
    let _restore = Restore(BOUNDS.replace(Bounds { bottom: here.saturating_sub(bytes), top: here + 4096 }));
    DEEPEST.set(usize::MAX);
    work()
}

pub(crate) fn is_large() -> bool {
    place().is_some()
}

/// Says that values nest through blocks of `size` bytes, and that freeing one takes `frame` bytes of stack.
pub(crate) fn charge_blocks(size: usize, frame: usize) {
    FRAMES[size / WORD].fetch_max(frame as u64, Relaxed);
}

#[inline]
pub(super) fn used() -> u64 {
    place().map_or(0, |(here, bounds)| (bounds.top - here) as u64)
}

/// What is in use, and the most that freeing values could add.
#[inline]
pub(super) fn needed() -> u64 {
    used() + FOR_FREEING.load(Relaxed)
}

pub(super) fn is_nearly_full() -> bool {
    place().is_some_and(|(here, bounds)| here - bounds.bottom < 256 << 10)
}

/// Whether the stack could soon be too small. Only one that the system has kept small can be.
#[inline]
pub(crate) fn is_short(margin: u64) -> bool {
    place().is_some_and(|(here, bounds)| ((here - bounds.bottom) as u64) < FOR_FREEING.load(Relaxed) + margin)
}

#[inline]
pub(super) fn count_block(size: usize, change: isize) {
    let kind = size / WORD;
    if kind >= SIZES || !size.is_multiple_of(WORD) {
        return;
    }
    UNREPORTED.with(|unreported| {
        let count = unreported[kind].get() + change;
        unreported[kind].set(count);
        if count.abs() >= REPORT_AT {
            report(kind, unreported[kind].take());
        }
    });
}

pub(super) fn report_all() {
    UNREPORTED.with(|unreported| (0..SIZES).for_each(|kind| report(kind, unreported[kind].take())));
}

#[cold]
fn report(kind: usize, change: isize) {
    BLOCKS[kind].fetch_add(change, Relaxed);
    let bytes = |kind: usize| BLOCKS[kind].load(Relaxed).max(0) as u64 * FRAMES[kind].load(Relaxed);
    FOR_FREEING.store((0..SIZES).map(bytes).sum(), Relaxed);
}

/// Gives back the pages that a deep recursion has left behind, which would stay resident for good.
pub(super) fn return_unused_pages() {
    /// A multiple of every page size, and more than the frames that this function itself goes on to use.
    const GAP: usize = 64 << 10;
    let Some((here, _)) = place() else { return };
    let deepest = DEEPEST.get().min(here);
    DEEPEST.set(deepest);
    if here - deepest > 2 << 20 {
        DEEPEST.set(here);
        let unused = deepest.next_multiple_of(GAP)..(here - GAP) / GAP * GAP;
        #[cfg(unix)]
        // SAFETY: the pages are part of this thread's stack, and lie well below the stack pointer.
        unsafe {
            libc::madvise(std::ptr::without_provenance_mut(unused.start), unused.len(), libc::MADV_DONTNEED);
        }
        #[cfg(not(unix))]
        let _ = unused;
    }
}
