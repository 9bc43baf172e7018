//! A progress bar on standard error for any step, search or `parallel_map` that takes more than a second.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::budget::Progress;
use crate::program::tui::terminal;

const DELAY: Duration = Duration::from_secs(1);
const RESOLUTION: u64 = 1000;

struct Work {
    started: Instant,
    progress: Progress,
    bar: Option<ProgressBar>,
}

static WORK: Mutex<Option<Work>> = Mutex::new(None);
/// How many things are using the terminal, so that the bar must keep off it.
static HIDERS: AtomicUsize = AtomicUsize::new(0);

fn current() -> MutexGuard<'static, Option<Work>> {
    WORK.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It draws nothing unless standard error is a terminal.
pub(crate) fn bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length).with_style(style.progress_chars(if terminal::has_unicode() {
        "█░"
    } else {
        "#-"
    }))
}

/// Hears how far work has come, or that it has ended.
pub(crate) fn hear(progress: Option<Progress>) {
    static DRAWER: Once = Once::new();
    let mut work = current();
    match progress {
        Some(progress) => {
            work.get_or_insert_with(|| Work { started: Instant::now(), progress, bar: None }).progress =
                progress;
            // One leap of HashLife can be long, so the bar cannot wait for news.
            DRAWER.call_once(|| drop(std::thread::spawn(keep_drawing)));
        }
        None => work.take().and_then(|work| work.bar).iter().for_each(ProgressBar::finish_and_clear),
    }
}

/// Clears the bar for something that is printed or asked. It comes back below that.
pub(crate) fn while_hidden<T>(use_terminal: impl FnOnce() -> T) -> T {
    HIDERS.fetch_add(1, SeqCst);
    current().as_mut().and_then(|work| work.bar.take()).iter().for_each(ProgressBar::finish_and_clear);
    let result = use_terminal();
    HIDERS.fetch_sub(1, SeqCst);
    result
}

fn keep_drawing() {
    loop {
        std::thread::sleep(Duration::from_millis(200));
        let is_due = |work: &&mut Work| {
            work.started.elapsed() > DELAY && !terminal::is_taken() && HIDERS.load(SeqCst) == 0
        };
        if let Some(work) = current().as_mut().filter(is_due) {
            let (done, length, template) = match work.progress {
                Progress::Step(fraction) => (
                    (fraction * RESOLUTION as f64) as u64,
                    RESOLUTION,
                    "stepping {wide_bar} {percent}%  {elapsed}  Ctrl-C stops",
                ),
                Progress::Items { done, count } => (
                    done as u64,
                    count as u64,
                    "{wide_bar} {human_pos}/{human_len} items  {elapsed}  Ctrl-C stops",
                ),
                Progress::DeadEnds(count) => {
                    (count, u64::MAX, "solving  {human_pos} dead ends  {elapsed}  Ctrl-C stops")
                }
            };
            work.bar
                .get_or_insert_with(|| bar(length, template).with_elapsed(work.started.elapsed()))
                .set_position(done);
        }
    }
}
