//! Saving the game as it changes, on a thread of its own, and once more when it ends.

use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError, TryLockError};
use std::time::{Duration, Instant};

use super::saved::{EXTENSIONS, GameFile};
use crate::budget::{self, Budget};
use crate::error::{ErrorKind, Result};
use crate::memory;
use crate::session::{Boards, WorldSnapshot};

/// Changes are gathered for this long.
const DELAY: Duration = Duration::from_secs(1);
/// During a run, the rest after a save is this many times as long as the save.
const REST_FACTOR: u32 = 9;

struct State {
    /// The game as the player last changed it, until that is on the disk.
    unsaved: Option<Boards<WorldSnapshot>>,
    /// Rises with every change.
    version: u64,
    is_running: bool,
    /// The budget of the autosave under way.
    saving: Option<Budget>,
    /// Why autosaves have begun to fail, until the player has been told.
    failure: Option<String>,
}

static STATE: Mutex<State> =
    Mutex::new(State { unsaved: None, version: 0, is_running: false, saving: None, failure: None });
static CHANGE: Condvar = Condvar::new();
/// Locked for the length of a save.
static FILE: Mutex<Option<GameFile>> = Mutex::new(None);

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn note_game(snapshot: Boards<WorldSnapshot>) {
    static THREAD: Once = Once::new();
    THREAD.call_once(|| {
        let max_memory = budget::max_memory();
        // Trees can be thousands of levels deep.
        let thread = std::thread::Builder::new().stack_size(64 << 20).spawn(move || keep_saving(max_memory));
        state().failure = thread.err().map(|error| error.to_string());
    });
    let mut state = state();
    state.version += 1;
    if state.unsaved.replace(snapshot).is_none() {
        CHANGE.notify_one();
    }
}

pub(crate) fn note_running(is_running: bool) {
    state().is_running = is_running;
}

pub(crate) fn take_failure() -> Option<String> {
    state().failure.take()
}

fn keep_saving(max_memory: u64) {
    let (mut rested, mut has_failed) = (Instant::now(), false);
    loop {
        drop(CHANGE.wait_while(state(), |state| state.unsaved.is_none()));
        std::thread::sleep(DELAY);
        while (has_failed || state().is_running) && Instant::now() < rested {
            std::thread::sleep(DELAY / 10);
        }
        let (mut file, started) = (FILE.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
        let mut saved = Ok(());
        for extension in EXTENSIONS {
            // It must give up well before its memory would stop the game's own work.
            let used = memory::allocated();
            let budget =
                Budget::new().with_max_memory(used + (max_memory.saturating_sub(used) / 4).max(1 << 20));
            state().saving = Some(budget.clone());
            saved = budget.run(|| save_to(&mut file, extension));
            if !saved.as_ref().is_err_and(|error| error.kind() == ErrorKind::MemoryLimit) {
                break;
            }
        }
        rested = Instant::now() + REST_FACTOR * started.elapsed();
        let failure = saved.err().filter(|error| error.kind() != ErrorKind::Interrupted);
        if !std::mem::replace(&mut has_failed, failure.is_some()) {
            state().failure = failure.map(|error| match error.kind() {
                ErrorKind::MemoryLimit => "there is too little memory to spare (--max-memory)".into(),
                _ => error.to_string(),
            });
        }
    }
}

fn save_to(file: &mut Option<GameFile>, extension: &str) -> Result<()> {
    let unsaved = {
        let state = state();
        state.unsaved.clone().map(|game| (game, state.version))
    };
    let Some((game, version)) = unsaved else { return Ok(()) };
    let file = match file {
        Some(file) => file,
        None => file.insert(GameFile::new()?),
    };
    file.save(&game, extension)?;
    let mut state = state();
    if state.version == version {
        state.unsaved = None;
    }
    Ok(())
}

/// Saves the game if the player has changed it, and closes its file. No limit or interrupt prevents that.
/// Returns whether there was such a game.
pub(crate) fn save_game() -> Result<bool> {
    // A thread that has met the hard memory cap never finishes its save, so another file may be needed.
    let (mut own, mut spare) = (lock_file(Duration::from_secs(5)), None);
    let file = own.as_deref_mut().unwrap_or(&mut spare);
    let saved = Budget::new().with_max_memory(u64::MAX).enter(|| save_to(file, EXTENSIONS[0]));
    let was_changed = file.take().map(GameFile::close).is_some();
    state().unsaved = None;
    saved.map(|()| was_changed)
}

/// Cuts an autosave short.
fn lock_file(longest: Duration) -> Option<MutexGuard<'static, Option<GameFile>>> {
    let started = Instant::now();
    while started.elapsed() < longest {
        match FILE.try_lock() {
            Ok(file) => return Some(file),
            Err(TryLockError::Poisoned(file)) => return Some(file.into_inner()),
            Err(TryLockError::WouldBlock) => state().saving.iter().for_each(Budget::interrupt),
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    None
}
