//! Measuring the process's memory: exactly with [`CountingAllocator`], or roughly without it.
//!
//! Under a limit, the heap stays within the limit between operations, and the heap and the stack
//! together stay within [`hard_cap`] at all times.

mod allocator;
mod last_resort;
pub(crate) mod stack;
pub(crate) mod system;

pub use allocator::CountingAllocator;
pub(crate) use allocator::{
    allocated, count_mapped, is_counted, large_block, report_before_thread_ends, unreturned,
};
pub(crate) use last_resort::set_hard_cap;
pub(crate) use system::{default_limit, resident};

/// What the heap and the stack may take beyond twice the limit before work is stopped.
const STACK_ALLOWANCE: u64 = 24 << 20;

/// The bytes that count against a limit: the heap, or half of the heap and stack if that is more.
#[inline]
pub(crate) fn in_use() -> u64 {
    let heap = allocated();
    heap.max((heap + stack::needed()).saturating_sub(STACK_ALLOWANCE) / 2)
}

/// The most that may be in use under a limit, even for a moment.
pub(crate) fn hard_cap(limit: u64) -> u64 {
    limit.saturating_mul(2).saturating_add(40 << 20).min(system::room_for_heap())
}

/// `128 MiB`, `4 GiB`.
pub(crate) fn describe(bytes: u128) -> String {
    let units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
    let unit = (bytes.max(1).ilog2() as usize / 10).min(units.len() - 1);
    let amount = format!("{:.1}", bytes as f64 / (1u64 << (10 * unit)) as f64);
    format!("{} {}", amount.trim_end_matches(".0"), units[unit])
}
