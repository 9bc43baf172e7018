//! Limits on time, memory and threads, and the interrupt that every long loop polls.
//!
//! A budget applies to a thread while [`Budget::run`] runs, so inner code calls [`check`] and
//! [`reserve`] without having one passed down.

mod alarm;
mod items;

use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

pub(crate) use self::alarm::Alarm;
pub(crate) use self::items::Items;
use crate::error::{Error, ErrorKind, Result};
use crate::memory;
use crate::setting::Setting;

/// Limits for some work, and a handle to interrupt it from another thread.
///
/// Each [`run`](Self::run) has the limits to itself; clones share only interrupts and cancelling. Work that is
/// stopped returns an error, and a board that was stepping rests at a whole generation.
///
/// ```
/// use std::time::Duration;
/// use lifebox::{Board, Budget, ErrorKind, Grid, Pattern};
///
/// let mut board = Board::with_grid(Grid::plane())?;
/// board.set_rule("Seeds".parse()?);
/// board.paste(&"OO\n.O".parse::<Pattern>()?)?;
/// let budget = Budget::new().with_timeout(Duration::from_millis(50));
/// let stopped = budget.run(|| board.step(u64::MAX)).unwrap_err();
/// assert_eq!(stopped.kind(), ErrorKind::TimeLimit);
/// # Ok::<(), lifebox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Budget {
    timeout: Option<Duration>,
    max_memory: u64,
    threads: usize,
    signals: Arc<Signals>,
    /// Present in the copy that a run, and its helper threads, work under.
    run: Option<Arc<Run>>,
    /// Present in the copy that items run under, and set when their results are no longer wanted.
    is_abandoned: Option<Arc<AtomicBool>>,
}

/// What clones share.
#[derive(Debug, Default)]
struct Signals {
    /// How many interrupts there have been.
    interrupts: AtomicU64,
    is_cancelled: AtomicBool,
    /// The program keeps an interrupt until a run has ended for it, and counts those here.
    answered: Option<AtomicU64>,
    /// Ends the current call only; the game uses it to answer a key in the middle of a step.
    is_cut_short: AtomicBool,
    on_progress: OnceLock<fn(Option<Progress>)>,
}

#[derive(Debug, Default)]
struct Run {
    /// Why the work must end. It stays set until the run is over, so nothing can catch it.
    stop: AtomicU8,
    earlier_interrupts: u64,
    /// How far the resident size has grown, when allocations are not counted.
    resident_growth: AtomicU64,
    /// Memory that it is not charged for, so that a user can free what the last run left.
    excused: u64,
    /// The run that this one is inside, whose limits still hold.
    outer: Option<Budget>,
}

const RUNNING: u8 = 0;
const OUT_OF_TIME: u8 = 1;
const OUT_OF_MEMORY: u8 = 2;
const OUT_OF_STACK: u8 = 3;
const WROTE_TOO_MUCH: u8 = 4;

thread_local! {
    static CURRENT: RefCell<Option<Budget>> = const { RefCell::new(None) };
}

impl Default for Budget {
    fn default() -> Self {
        Self::new()
    }
}

impl Budget {
    /// No timeout, half of the memory that the process may have (at most 4 GiB), and every core.
    pub fn new() -> Self {
        Self {
            timeout: None,
            max_memory: memory::default_limit(),
            threads: cores(),
            signals: Arc::default(),
            run: None,
            is_abandoned: None,
        }
    }

    /// Limits each [`run`](Self::run) to this much wall-clock time.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Limits memory, as [`CountingAllocator`](crate::CountingAllocator) describes. A limit that the
    /// process's address space cannot hold is lowered to fit, but `u64::MAX` means none at all.
    #[must_use]
    pub fn with_max_memory(self, bytes: u64) -> Self {
        let max_memory = if bytes == u64::MAX { bytes } else { bytes.min(memory::system::largest_limit()) };
        Self { max_memory, ..self }
    }

    /// Limits the threads that step a large board, or that share a script's `parallel_map`.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, 1024), ..self }
    }

    /// Stops the runs of this budget and its clones that are under way. One that starts later is not stopped.
    pub fn interrupt(&self) {
        self.signals.interrupts.fetch_add(1, Relaxed);
    }

    /// Stops the runs of this budget and its clones for good, those that have yet to start too.
    pub fn cancel(&self) {
        self.signals.is_cancelled.store(true, Relaxed);
    }

    /// Does `work` on this thread under these limits, and those of any run that it is inside.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        let running = self.for_new_run();
        let _watchdog = running.start_watchdog();
        let result = running.enter(work);
        self.clear_interrupt();
        result
    }

    fn for_new_run(&self) -> Self {
        let outer = with_current(Self::clone).filter(|outer| outer.run.is_some());
        let max_memory = outer.iter().fold(self.max_memory, |most, outer| most.min(outer.max_memory));
        let threads = outer.iter().fold(self.threads, |most, outer| most.min(outer.threads));
        let excess = memory::in_use().checked_sub(max_memory).filter(|_| outer.is_none());
        let excused = excess.map_or(0, |excess| (excess + (2 << 20)).min(max_memory));
        let run = Run {
            earlier_interrupts: self.signals.interrupts.load(Relaxed),
            excused,
            outer,
            ..Run::default()
        };
        Self { max_memory, threads, run: Some(Arc::new(run)), ..self.clone() }
    }

    /// Fails once the run that this thread is in must end. Call it from long loops of your own, and
    /// from a Rhai progress hook that replaces lifebox's.
    pub fn check() -> Result<()> {
        check()
    }

    /// Puts a helper thread under the limits of a run that is under way.
    pub(crate) fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Budget>);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }
        let _restore = Restore(CURRENT.replace(Some(self.clone())));
        work()
    }

    pub(crate) fn timeout(&self) -> Option<Duration> {
        self.timeout
    }

    /// Makes an interrupt between runs stop the next one, as Ctrl-C must.
    pub(crate) fn keeping_interrupts(self) -> Self {
        Self { signals: Arc::new(Signals { answered: Some(0.into()), ..Signals::default() }), ..self }
    }

    /// Clears a kept interrupt, once whatever it was meant for has ended.
    pub(crate) fn clear_interrupt(&self) {
        if let Some(answered) = &self.signals.answered {
            answered.store(self.signals.interrupts.load(Relaxed), Relaxed);
        }
    }

    #[inline]
    pub(crate) fn is_interrupted(&self) -> bool {
        let answered = self.signals.answered.as_ref().map(|answered| answered.load(Relaxed));
        answered
            .or(self.run.as_ref().map(|run| run.earlier_interrupts))
            .is_some_and(|past| past != self.signals.interrupts.load(Relaxed))
            || self.signals.is_cancelled.load(Relaxed)
    }

    pub(crate) fn set_cut_short(&self, is_cut_short: bool) {
        self.signals.is_cut_short.store(is_cut_short, Relaxed);
    }

    /// Watches the clock, so that polling need not read it.
    fn start_watchdog(&self) -> Option<Alarm> {
        let baseline = (!memory::is_counted()).then(memory::resident);
        let deadline = self.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let pause = if baseline.is_some() { Duration::from_millis(3) } else { deadline.and(self.timeout)? };
        let budget = self.clone();
        let alarm = Alarm::set(pause, move || {
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                budget.stop(OUT_OF_TIME);
                return None;
            }
            let growth = memory::resident().saturating_sub(baseline?);
            budget.run.as_ref()?.resident_growth.store(growth, Relaxed);
            Some(pause)
        });
        if alarm.is_none() {
            // Work that cannot be watched must not run.
            self.stop(OUT_OF_MEMORY);
        }
        alarm
    }

    fn stop(&self, reason: u8) {
        if let Some(run) = &self.run {
            run.stop.compare_exchange(RUNNING, reason, Relaxed, Relaxed).ok();
        }
    }

    #[inline]
    fn memory_used(&self) -> u64 {
        let (growth, excused) =
            self.run.as_ref().map_or((0, 0), |run| (run.resident_growth.load(Relaxed), run.excused));
        (memory::in_use() + growth).saturating_sub(excused)
    }

    #[inline]
    fn poll(&self) -> Result<()> {
        let mut stop = self.run.as_ref().map_or(RUNNING, |run| run.stop.load(Relaxed));
        if stop == RUNNING && self.memory_used() > self.max_memory {
            stop = OUT_OF_MEMORY;
            self.stop(stop);
        }
        let is_abandoned = self.is_abandoned.as_ref().is_some_and(|flag| flag.load(Relaxed));
        if stop != RUNNING || is_abandoned || self.is_interrupted() || self.signals.is_cut_short.load(Relaxed)
        {
            return Err(self.explain(stop));
        }
        self.run.as_ref().and_then(|run| run.outer.as_ref()).map_or(Ok(()), Self::poll_outer)
    }

    #[inline(never)]
    fn poll_outer(&self) -> Result<()> {
        self.poll()
    }

    #[cold]
    fn explain(&self, stop: u8) -> Error {
        match stop {
            OUT_OF_TIME => out_of_time(self.timeout.unwrap_or_default()),
            OUT_OF_MEMORY => out_of_memory(self.max_memory),
            OUT_OF_STACK => too_deep(),
            WROTE_TOO_MUCH => {
                let settings = format!("{}, {}", Setting::MaxWrite, Setting::MaxFiles);
                Error::new(ErrorKind::WriteLimit, format!("the script has written too much ({settings})"))
            }
            _ => Error::new(ErrorKind::Interrupted, "interrupted"),
        }
    }
}

fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

#[inline(always)]
fn with_current<T>(read: impl FnOnce(&Budget) -> T) -> Option<T> {
    CURRENT.with_borrow(|budget| budget.as_ref().map(read))
}

/// Fails once this thread's work must end. It is cheap enough for any loop but the innermost.
#[inline]
pub(crate) fn check() -> Result<()> {
    with_current(Budget::poll).unwrap_or(Ok(()))
}

/// Like [`check`], for scripts. One operation can take a value's size twice more, as `s += s` does,
/// so this stops a value that would then pass the hard cap.
#[inline]
pub(crate) fn check_between_operations() -> Result<()> {
    if memory::large_block() > 0 && holds_too_large_a_value() {
        return Err(exhausted());
    }
    if memory::stack::is_short(STACK_MARGIN) {
        return Err(out_of_stack());
    }
    check()
}

/// The stack that one operation of a script may take.
pub(crate) const STACK_MARGIN: u64 = 1 << 20;

#[cold]
fn out_of_stack() -> Error {
    with_current(|budget| budget.stop(OUT_OF_STACK));
    too_deep()
}

fn too_deep() -> Error {
    let message = "out of memory: the script's values could need more stack than the system allows";
    Error::new(ErrorKind::MemoryLimit, format!("{message} (ulimit -v, {})", Setting::MaxMemory))
}

pub(crate) fn holds_too_large_a_value() -> bool {
    let (block, limit) = (memory::large_block(), max_memory());
    let cap = memory::hard_cap(limit);
    block > limit.min(cap / 2) / 4 && memory::allocated() + memory::unreturned() + 2 * block > cap
}

/// Refuses `what` before it is allocated, if `bytes` more would pass the memory limit.
pub(crate) fn reserve(bytes: u128, what: impl FnOnce() -> String) -> Result<()> {
    if bytes <= u128::from(free_memory()) { Ok(()) } else { Err(refuse(bytes, &what())) }
}

#[cold]
fn refuse(bytes: u128, what: &str) -> Error {
    with_current(|budget| budget.stop(OUT_OF_MEMORY));
    let (needed, limit, setting) =
        (memory::describe(bytes), memory::describe(max_memory().into()), memory_setting(max_memory()));
    let message = format!("{what} needs {needed} of memory; the limit is {limit} in all ({setting})");
    Error::new(ErrorKind::MemoryLimit, message)
}

/// The budget of this thread's run, for handing to helper threads.
pub(crate) fn current() -> Option<Budget> {
    with_current(Budget::clone)
}

pub(crate) fn max_memory() -> u64 {
    with_current(|budget| budget.max_memory).unwrap_or_else(memory::default_limit)
}

pub(crate) fn free_memory() -> u64 {
    max_memory().saturating_sub(with_current(Budget::memory_used).unwrap_or(0))
}

pub(crate) fn threads() -> usize {
    with_current(|budget| budget.threads).unwrap_or_else(cores)
}

/// Ends the work because it cannot go on within the memory limit.
pub(crate) fn exhausted() -> Error {
    with_current(|budget| budget.stop(OUT_OF_MEMORY));
    out_of_memory(max_memory())
}

/// Ends the work because a script would write more than `limit`.
pub(crate) fn wrote_too_much(limit: &str, setting: Setting) -> Error {
    with_current(|budget| budget.stop(WROTE_TOO_MUCH));
    Error::new(ErrorKind::WriteLimit, format!("one run may write at most {limit} ({setting})"))
}

fn memory_setting(limit: u64) -> String {
    let is_lowered = limit < u64::MAX && limit == memory::system::largest_limit();
    format!("{}{}", Setting::MaxMemory, if is_lowered { ", lowered to fit ulimit -v" } else { "" })
}

fn out_of_memory(limit: u64) -> Error {
    let (limit, setting) = (memory::describe(limit.into()), memory_setting(limit));
    Error::new(ErrorKind::MemoryLimit, format!("out of memory: the limit is {limit} ({setting})"))
}

pub(crate) fn out_of_time(timeout: Duration) -> Error {
    Error::new(
        ErrorKind::TimeLimit,
        format!("out of time after {} s ({})", timeout.as_secs_f64(), Setting::Timeout),
    )
}

#[derive(Clone, Copy)]
pub(crate) enum Progress {
    /// The fraction that is done.
    Step(f64),
    Items {
        done: usize,
        count: usize,
    },
    /// How often the solver has had to turn back. Nothing tells how much is left.
    DeadEnds(u64),
}

impl Budget {
    /// `report` hears how far each piece of long work has come, and `None` when it ends.
    pub(crate) fn on_progress(&self, report: fn(Option<Progress>)) {
        self.signals.on_progress.get_or_init(|| report);
    }
}

/// Tells whoever shows progress what fraction of a step is done, or that it has ended.
pub(crate) fn report_progress(fraction: Option<f64>) {
    report(fraction.map(Progress::Step));
}

/// Tells whoever shows progress how many dead ends the solver has met, or that it has ended.
pub(crate) fn report_dead_ends(count: Option<u64>) {
    report(count.map(Progress::DeadEnds));
}

/// Work inside an item is not reported, since the items are.
fn report(progress: Option<Progress>) {
    let listener = with_current(|budget| {
        budget.signals.on_progress.get().copied().filter(|_| budget.is_abandoned.is_none())
    });
    if let Some(Some(report)) = listener {
        report(progress);
    }
}

/// Sorts in pieces that are short enough to be interrupted between.
pub(crate) fn sort<T: Ord>(items: &mut [T]) -> Result<()> {
    if items.len() <= 1 << 18 {
        items.sort_unstable();
        return Ok(());
    }
    check()?;
    let (before, _, after) = items.select_nth_unstable(items.len() / 2);
    sort(before).and_then(|()| sort(after))
}
