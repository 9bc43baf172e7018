//! The allocator that counts. Nothing that it calls may allocate, unwind or take a lock of ours.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicIsize, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::{last_resort, stack, system};

static ALLOCATED: AtomicIsize = AtomicIsize::new(0);
/// The size of the latest large block, while it lives.
static LARGE_BLOCK: AtomicUsize = AtomicUsize::new(0);
const LARGE: usize = 4 << 20;
/// Bytes freed since pages were last returned to the system. They may all be resident still.
static FREED: AtomicU64 = AtomicU64::new(0);
/// Free bytes that stayed resident then, because they share their pages with blocks in use.
static UNRETURNED: AtomicU64 = AtomicU64::new(0);
/// Roughly what is resident beside the heap and the stack: code, and the libraries' data.
const PROGRAM_BYTES: u64 = 16 << 20;

thread_local! {
    /// Bytes not yet added to `ALLOCATED`, so that threads seldom contend for it.
    static UNREPORTED: Cell<isize> = const { Cell::new(0) };
}
const REPORT_AT: isize = 32 << 10;

/// The system's allocator, counting what is in use so that memory limits are exact.
///
/// Without it, a [`Budget`](crate::Budget) samples the process's resident size instead, which
/// reacts a few milliseconds late. On Linux it also asks for huge pages for blocks of 4 MiB and more.
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: lifebox::CountingAllocator = lifebox::CountingAllocator;
/// # fn main() {}
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct CountingAllocator;

// SAFETY: every request goes unchanged to `System`. Counting neither allocates nor unwinds; past the
// hard cap it only wakes another thread and sleeps.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller upholds `alloc`'s contract.
        note_result(unsafe { System.alloc(layout) }, None, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // `calloc` may touch a block of this size before huge pages have been asked for.
        if (LARGE..=8 * LARGE).contains(&layout.size()) {
            // SAFETY: the caller upholds `alloc`'s contract, and only the new block is written.
            unsafe {
                let pointer = self.alloc(layout);
                if !pointer.is_null() {
                    pointer.write_bytes(0, layout.size());
                }
                return pointer;
            }
        }
        // SAFETY: the caller upholds `alloc_zeroed`'s contract.
        note_result(unsafe { System.alloc_zeroed(layout) }, None, layout.size())
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        stack::count_block(layout.size(), -1);
        count(-footprint(layout.size()));
        if layout.size() >= LARGE {
            LARGE_BLOCK.compare_exchange(layout.size(), 0, Relaxed, Relaxed).ok();
        }
        // SAFETY: the pointer came from `System` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the pointer came from `System` with this layout.
        note_result(unsafe { System.realloc(pointer, layout, size) }, Some(layout.size()), size)
    }
}

/// What a block really occupies: `malloc` adds a header and rounds up.
fn footprint(size: usize) -> isize {
    (size.clamp(24, isize::MAX as usize / 8) + 8).next_multiple_of(16) as isize
}

#[inline]
fn count(bytes: isize) {
    let unreported = UNREPORTED.get() + bytes;
    if unreported.abs() < REPORT_AT {
        return UNREPORTED.set(unreported);
    }
    UNREPORTED.set(0);
    report(unreported);
}

/// Counts pages that were mapped, or with a negative number unmapped, past the allocator.
pub(crate) fn count_mapped(bytes: isize) {
    if is_counted() {
        ALLOCATED.fetch_add(bytes, Relaxed);
    }
}

/// Adds what this thread has yet to report, which thousands of short threads would make a large error.
pub(crate) fn report_before_thread_ends() {
    ALLOCATED.fetch_add(UNREPORTED.take(), Relaxed);
    stack::report_all();
}

#[inline(never)]
fn report(change: isize) {
    let total = (ALLOCATED.fetch_add(change, Relaxed) + change).max(0) as u64;
    stack::return_unused_pages();
    let (bytes, cap) = (change.unsigned_abs() as u64, last_resort::cap());
    if change < 0 {
        FREED.fetch_add(bytes, Relaxed);
        return;
    }
    // Copying a deeply nested value allocates on its way down, so this sees the stack grow too.
    let is_over = || total + unreturned() + stack::used() > cap;
    let freed = FREED.load(Relaxed);
    if is_over() || (freed > LARGE as u64 && total + unreturned() + stack::needed() + freed > cap) {
        FREED.store(0, Relaxed);
        let accounted = total.saturating_sub(bytes) + stack::used() + PROGRAM_BYTES;
        UNRETURNED.store(system::return_free_pages().unwrap_or(0).saturating_sub(accounted), Relaxed);
    }
    let is_stack_full = stack::is_nearly_full();
    if is_over() || is_stack_full || last_resort::is_held() {
        last_resort::hold(bytes < LARGE as u64 && !is_stack_full);
    }
}

/// Counts a new block in place of any `old_size`, unless the system refused it. Nothing has touched its new pages
/// yet, so a block that passes the hard cap is still held back in time.
#[inline]
fn note_result(pointer: *mut u8, old_size: Option<usize>, size: usize) -> *mut u8 {
    if pointer.is_null() {
        // Rust would abort.
        last_resort::hold(false);
        return pointer;
    }
    old_size.inspect(|&old_size| stack::count_block(old_size, -1));
    stack::count_block(size, 1);
    count(footprint(size) - old_size.map_or(0, footprint));
    if size >= LARGE {
        LARGE_BLOCK.store(size, Relaxed);
        // HashLife reads big tables at random, which huge pages make much faster.
        #[cfg(target_os = "linux")]
        {
            let skew = pointer.addr() % 4096;
            // SAFETY: the pages overlap a live allocation, and this advice never alters memory.
            unsafe { libc::madvise(pointer.wrapping_sub(skew).cast(), size + skew, libc::MADV_HUGEPAGE) };
        }
    }
    pointer
}

/// The bytes in use, or 0 without [`CountingAllocator`].
#[inline]
pub(crate) fn allocated() -> u64 {
    ALLOCATED.load(Relaxed).max(0) as u64
}

/// Free bytes that were still resident when the hard cap was last near.
pub(crate) fn unreturned() -> u64 {
    UNRETURNED.load(Relaxed)
}

pub(crate) fn large_block() -> u64 {
    LARGE_BLOCK.load(Relaxed) as u64
}

pub(crate) fn is_counted() -> bool {
    static COUNTED: OnceLock<bool> = OnceLock::new();
    *COUNTED.get_or_init(|| {
        let _probe = std::hint::black_box(Vec::<u8>::with_capacity(4 * REPORT_AT as usize));
        ALLOCATED.load(Relaxed) != 0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_that_the_system_refuses_is_not_counted() {
        const SIZE: usize = isize::MAX as usize / 16;
        assert!(note_result(std::ptr::null_mut(), None, SIZE).is_null());
        assert!(allocated() < SIZE as u64 / 2);
    }
}
