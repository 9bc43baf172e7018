//! The large stack. Rhai copies and frees nested values by recursion, so it must be as large as
//! they can be. Its pages take no memory until they are used.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Once;
use std::thread::{Builder, Scope};

use crate::budget;
use crate::memory::{self, stack, system};
use crate::script::internals;

pub(in crate::script) const MAX_CALL_DEPTH: usize = 1200;

/// On Windows a stack that is made for this thread is charged in full at once, used or not.
const MOST_BYTES: u64 = if cfg!(windows) { 256 << 20 } else { 16 << 30 };

/// The sizes to try, from the one that is always enough downwards.
fn sizes(most: u64) -> impl Iterator<Item = usize> {
    // Without the allocator's count of nested values, a chain of them can fill the whole limit.
    let (times, more) = if memory::is_counted() { (2, 64 << 20) } else { (4, 256 << 20) };
    let wanted = budget::max_memory().saturating_mul(times).saturating_add(more);
    let wanted = wanted.min(most).min(system::room_for_stack());
    (0..12).filter_map(move |halvings| usize::try_from(wanted >> halvings).ok())
}

/// Does `work` on this thread, on a large stack.
pub(crate) fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    if stack::is_large() {
        return work();
    }
    on_first_granted(sizes(MOST_BYTES).filter(|&size| system::can_map(size.saturating_add(size / 4))), work)
}

/// Another thread may take the room that there was a moment ago, and `stacker` panics when it is refused a stack.
fn on_first_granted<T>(sizes: impl Iterator<Item = usize>, work: impl FnOnce() -> T) -> T {
    let mut work = Some(work);
    let run = |work: &mut Option<_>| measured(work.take().expect("the work is begun only once"));
    for size in sizes {
        match catch_unwind(AssertUnwindSafe(|| stacker::grow(size, || run(&mut work)))) {
            Ok(result) => return result,
            Err(panic) if work.is_none() => resume_unwind(panic),
            Err(_) => {}
        }
    }
    stacker::grow(8 << 20, || run(&mut work))
}

/// Like [`on_large_stack`], for the whole program. On Windows it moves to a new thread, whose stack
/// is only reserved, and so can be as large as elsewhere.
pub(crate) fn on_largest_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let mut work = Some(work);
    for size in sizes(16 << 30).filter(|_| cfg!(windows)) {
        let budget = budget::current().unwrap_or_default();
        let result = std::thread::scope(|scope| {
            let run = || budget.enter(|| work.take().map(measured));
            let thread = Builder::new().stack_size(size).spawn_scoped(scope, run).ok()?;
            thread.join().unwrap_or_else(|panic| resume_unwind(panic))
        });
        if let Some(result) = result {
            return result;
        }
    }
    on_large_stack(work.expect("no thread has taken the work"))
}

/// The part of the address space for the stacks of all workers together. It comes out of the heap's.
fn room_for_workers() -> u64 {
    system::room_for_stack() / 4
}

/// As many of the wanted workers as can have stacks that are deep enough for any chain of calls.
pub(in crate::script) fn most_threads(wanted: usize) -> usize {
    wanted.min(usize::try_from(room_for_workers() / (64 << 20)).unwrap_or(usize::MAX))
}

/// Starts one of so many `workers` on a large stack, unless the system refuses.
pub(in crate::script) fn spawn_worker<'s>(
    scope: &'s Scope<'s, '_>,
    workers: usize,
    work: impl FnOnce() + Clone + Send + 's,
) -> bool {
    sizes((room_for_workers() / workers as u64).min(16 << 30)).take_while(|&size| size >= 64 << 20).any(
        |size| {
            let work = work.clone();
            let run = || {
                measured(work);
                memory::report_before_thread_ends();
            };
            Builder::new().stack_size(size).spawn_scoped(scope, run).is_ok()
        },
    )
}

fn measured<T>(work: impl FnOnce() -> T) -> T {
    static FRAMES: Once = Once::new();
    FRAMES.call_once(|| {
        internals::nesting_blocks().into_iter().for_each(|(size, frame)| stack::charge_blocks(size, frame))
    });
    stack::measured(stacker::remaining_stack().unwrap_or(1 << 20), work)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stack_that_is_refused_gives_way_to_a_smaller_one() {
        let left = on_first_granted([usize::MAX / 2, 1 << 20].into_iter(), stacker::remaining_stack);
        assert!((1 << 19..2 << 20).contains(&left.unwrap()));
    }

    #[test]
    fn a_panic_of_the_work_is_passed_on() {
        let outcome =
            catch_unwind(|| on_first_granted([1 << 20; 2].into_iter(), || resume_unwind(Box::new(7))));
        assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&7));
    }
}
