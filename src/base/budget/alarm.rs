//! [`Alarm`]: doing something later, on the one thread that watches the clock for all runs.
//!
//! A REPL sets several for each entry and calls them off within microseconds, so neither may cost a new
//! thread, nor as a rule wake this one.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Returns how long to wait before it is called again, if it is to be.
type Action = Box<dyn FnMut() -> Option<Duration> + Send>;

struct Entry {
    id: u64,
    due: Instant,
    /// Absent while it is being called.
    action: Option<Action>,
}

struct Alarms {
    entries: Vec<Entry>,
    last_id: u64,
    /// When the thread looks next, if there is one.
    next_look: Option<Instant>,
}

static ALARMS: Mutex<Alarms> = Mutex::new(Alarms { entries: Vec::new(), last_id: 0, next_look: None });
static EARLIER_ALARM: Condvar = Condvar::new();

fn alarms() -> MutexGuard<'static, Alarms> {
    ALARMS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn after(delay: Duration) -> Instant {
    const CENTURY: Duration = Duration::from_secs(100 * 365 * 86_400);
    Instant::now() + delay.min(CENTURY)
}

/// Dropping it calls it off.
pub(crate) struct Alarm(u64);

impl Alarm {
    /// Gives nothing if the system has no thread to spare. The action holds up all others, so it must be brief.
    pub fn set(delay: Duration, action: impl FnMut() -> Option<Duration> + Send + 'static) -> Option<Self> {
        let (due, mut alarms) = (after(delay), alarms());
        match alarms.next_look {
            None => drop(std::thread::Builder::new().spawn(watch_the_clock).ok()?),
            Some(look) if due < look => EARLIER_ALARM.notify_one(),
            Some(_) => {}
        }
        let id = alarms.last_id + 1;
        (alarms.last_id, alarms.next_look) = (id, Some(alarms.next_look.map_or(due, |look| look.min(due))));
        alarms.entries.push(Entry { id, due, action: Some(Box::new(action)) });
        Some(Self(id))
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        alarms().entries.retain(|entry| entry.id != self.0);
    }
}

/// Ends when it looks and finds no alarm.
fn watch_the_clock() {
    let mut all = alarms();
    while let Some(look) = all.next_look {
        if let Some(wait) = look.checked_duration_since(Instant::now()) {
            all = EARLIER_ALARM.wait_timeout(all, wait).unwrap_or_else(PoisonError::into_inner).0;
            continue;
        }
        if let Some(entry) = all.entries.iter_mut().find(|entry| entry.due <= look)
            && let (id, Some(mut action)) = (entry.id, entry.action.take())
        {
            drop(all);
            let again = action();
            all = alarms();
            match (all.entries.iter_mut().find(|entry| entry.id == id), again) {
                (Some(entry), Some(delay)) => (entry.due, entry.action) = (after(delay), Some(action)),
                _ => all.entries.retain(|entry| entry.id != id),
            }
        }
        all.next_look = all.entries.iter().map(|entry| entry.due).min();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_alarm_repeats_while_it_asks_to_and_does_not_wait_for_later_ones() {
        let (sender, rings) = std::sync::mpsc::channel();
        let never = sender.clone();
        let later = Alarm::set(Duration::MAX, move || never.send(0).ok().and(None));
        let mut count = 0;
        let _soon = Alarm::set(Duration::from_millis(1), move || {
            count += 1;
            sender.send(count).unwrap();
            (count < 3).then_some(Duration::ZERO)
        });
        assert_eq!(rings.recv(), Ok(1));
        drop(later);
        assert_eq!(rings.iter().collect::<Vec<_>>(), [2, 3]);
    }
}
