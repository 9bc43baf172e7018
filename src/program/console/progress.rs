//! A progress bar on standard error for any step that takes more than a second.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::program::tui::terminal;

const DELAY: Duration = Duration::from_secs(1);
const RESOLUTION: u64 = 1000;

struct Step {
    started: Instant,
    fraction: f64,
    bar: Option<ProgressBar>,
}

static STEP: Mutex<Option<Step>> = Mutex::new(None);

fn current() -> MutexGuard<'static, Option<Step>> {
    STEP.lock().unwrap_or_else(PoisonError::into_inner)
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

/// Hears the fraction done, or that the step has ended.
pub(crate) fn hear(fraction: Option<f64>) {
    static DRAWER: Once = Once::new();
    let mut step = current();
    match fraction {
        Some(fraction) => {
            step.get_or_insert_with(|| Step { started: Instant::now(), fraction, bar: None }).fraction =
                fraction;
            // One leap of HashLife can be long, so the bar cannot wait for news.
            DRAWER.call_once(|| drop(std::thread::spawn(keep_drawing)));
        }
        None => step.take().and_then(|step| step.bar).iter().for_each(ProgressBar::finish_and_clear),
    }
}

fn keep_drawing() {
    loop {
        std::thread::sleep(Duration::from_millis(200));
        if let Some(step) =
            current().as_mut().filter(|step| step.started.elapsed() > DELAY && !terminal::is_taken())
        {
            let new_bar = || {
                bar(RESOLUTION, "stepping {wide_bar} {percent}%  {elapsed}  Ctrl-C stops")
                    .with_elapsed(step.started.elapsed())
            };
            step.bar.get_or_insert_with(new_bar).set_position((step.fraction * RESOLUTION as f64) as u64);
        }
    }
}
