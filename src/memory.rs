//! Measuring the process's memory: exactly with [`CountingAllocator`], or roughly without it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};

static ALLOCATED: AtomicIsize = AtomicIsize::new(0);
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
/// reacts a few milliseconds late.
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
        prefer_huge_pages(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(footprint(layout.size()));
        // SAFETY: the caller upholds `alloc_zeroed`'s contract.
        prefer_huge_pages(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-footprint(layout.size()));
        // SAFETY: the pointer came from `System` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(footprint(size) - footprint(layout.size()));
        // SAFETY: the pointer came from `System` with this layout.
        prefer_huge_pages(unsafe { System.realloc(pointer, layout, size) }, size)
    }
}

/// What a block really occupies: `malloc` adds a header and rounds up.
fn footprint(size: usize) -> isize {
    (size.min(1 << 60).max(24) + 8).next_multiple_of(16) as isize
}

#[inline]
fn count(bytes: isize) {
    let unreported = UNREPORTED.get() + bytes;
    if unreported.abs() < REPORT_AT {
        return UNREPORTED.set(unreported);
    }
    UNREPORTED.set(0);
    let total = ALLOCATED.fetch_add(unreported, Relaxed) + unreported;
    if total > HARD_CAP.load(Relaxed)
        && let Some(end_process) = AT_HARD_CAP.get()
    {
        // The handler may allocate.
        HARD_CAP.store(isize::MAX, Relaxed);
        end_process();
    }
}

/// HashLife reads big tables at random, which huge pages make much faster.
#[inline]
fn prefer_huge_pages(pointer: *mut u8, size: usize) -> *mut u8 {
    if cfg!(target_os = "linux") && size >= 4 << 20 && !pointer.is_null() {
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
