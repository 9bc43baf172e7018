//! Measuring the process's memory: exactly with [`CountingAllocator`], or roughly without it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};

static ALLOCATED: AtomicIsize = AtomicIsize::new(0);
/// The size of the latest large block, while it lives.
static LARGE_BLOCK: AtomicUsize = AtomicUsize::new(0);
const LARGE: usize = 4 << 20;
static HARD_CAP: AtomicIsize = AtomicIsize::new(isize::MAX);
static AT_HARD_CAP: OnceLock<fn() -> !> = OnceLock::new();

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

// SAFETY: every request goes unchanged to `System`; counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(footprint(layout.size()));
        // SAFETY: the caller upholds `alloc`'s contract.
        note_if_large(unsafe { System.alloc(layout) }, layout.size())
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
        count(footprint(layout.size()));
        // SAFETY: the caller upholds `alloc_zeroed`'s contract.
        note_if_large(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-footprint(layout.size()));
        if layout.size() >= LARGE {
            LARGE_BLOCK.compare_exchange(layout.size(), 0, Relaxed, Relaxed).ok();
        }
        // SAFETY: the pointer came from `System` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(footprint(size) - footprint(layout.size()));
        // SAFETY: the pointer came from `System` with this layout.
        note_if_large(unsafe { System.realloc(pointer, layout, size) }, size)
    }
}

/// What a block really occupies: `malloc` adds a header and rounds up.
fn footprint(size: usize) -> isize {
    (size.clamp(24, 1 << 60) + 8).next_multiple_of(16) as isize
}

#[inline]
fn count(bytes: isize) {
    let unreported = UNREPORTED.get() + bytes;
    if unreported.abs() < REPORT_AT {
        return UNREPORTED.set(unreported);
    }
    UNREPORTED.set(0);
    let total = ALLOCATED.fetch_add(unreported, Relaxed) + unreported;
    if (total > HARD_CAP.load(Relaxed) || is_stack_nearly_full())
        && let Some(end_process) = AT_HARD_CAP.get()
    {
        // The handler may allocate.
        HARD_CAP.store(isize::MAX, Relaxed);
        end_process();
    }
}

/// Copying a deeply nested value allocates on its way down, so this sees an overflow coming.
fn is_stack_nearly_full() -> bool {
    #[cfg(feature = "cli")]
    if HARD_CAP.load(Relaxed) < isize::MAX {
        return stacker::remaining_stack().is_some_and(|left| left < 256 << 10);
    }
    false
}

/// Whether the system would grant this much address space.
#[cfg(feature = "script")]
pub(crate) fn can_map(bytes: usize) -> bool {
    let Ok(layout) = Layout::array::<u8>(bytes.max(1)) else { return false };
    // SAFETY: the layout is not empty, and the block is freed at once with that layout.
    unsafe {
        let pointer = std::hint::black_box(System.alloc(layout));
        if !pointer.is_null() {
            System.dealloc(pointer, layout);
        }
        !pointer.is_null()
    }
}

#[cfg(feature = "script")]
pub(crate) fn large_block() -> u64 {
    LARGE_BLOCK.load(Relaxed) as u64
}

/// The most that may be allocated under a limit, even for a moment.
#[cfg(feature = "script")]
pub(crate) fn hard_cap(limit: u64) -> u64 {
    limit.saturating_mul(2).saturating_add(40 << 20)
}

#[inline]
fn note_if_large(pointer: *mut u8, size: usize) -> *mut u8 {
    if size >= LARGE && !pointer.is_null() {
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

/// Calls `end_process` when more than `bytes` are allocated: the last resort behind a budget.
#[cfg(feature = "cli")]
pub(crate) fn set_hard_cap(bytes: u64, end_process: fn() -> !) {
    AT_HARD_CAP.get_or_init(|| end_process);
    HARD_CAP.store(bytes.try_into().unwrap_or(isize::MAX), Relaxed);
}

/// The bytes in use, or 0 without [`CountingAllocator`].
#[inline]
pub(crate) fn allocated() -> u64 {
    ALLOCATED.load(Relaxed).max(0) as u64
}

pub(crate) fn is_counted() -> bool {
    static COUNTED: OnceLock<bool> = OnceLock::new();
    *COUNTED.get_or_init(|| {
        let _probe = std::hint::black_box(Vec::<u8>::with_capacity(4 * REPORT_AT as usize));
        ALLOCATED.load(Relaxed) != 0
    })
}

/// The process's resident size, or 0 where the system does not tell.
pub(crate) fn resident() -> u64 {
    let (Ok(pid), Ok(mut system)) = (sysinfo::get_current_pid(), sysinfo::System::new()) else { return 0 };
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
    system.process(pid).map_or(0, sysinfo::Process::memory)
}

/// Half of the machine's (or container's) memory, at most 4 GiB.
pub(crate) fn default_limit() -> u64 {
    static LIMIT: OnceLock<u64> = OnceLock::new();
    *LIMIT.get_or_init(|| {
        let total = sysinfo::System::new().map_or(0, |mut system| {
            system.refresh_memory();
            system.cgroup_limits().map_or(system.total_memory(), |group| group.total_memory)
        });
        if total == 0 { 1 << 30 } else { (total / 2).min(4 << 30) }
    })
}

/// `128 MiB`, `4 GiB`.
pub(crate) fn describe(bytes: u128) -> String {
    let units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
    let unit = (bytes.max(1).ilog2() as usize / 10).min(units.len() - 1);
    let amount = format!("{:.1}", bytes as f64 / (1u64 << (10 * unit)) as f64);
    format!("{} {}", amount.trim_end_matches(".0"), units[unit])
}
