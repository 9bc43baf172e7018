//! The files that lifebox keeps between runs: the last game, and the REPL's history.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use etcetera::BaseStrategy;

use crate::budget::Budget;
use crate::error::{Error, Result, bail};
use crate::pattern::Pattern;

/// Macrocell holds any board, however large.
const GAME: &str = "last-game.mc";

/// The game as the player last changed it, where even a signal's handler can find it.
static UNSAVED: Mutex<Option<Pattern>> = Mutex::new(None);

fn folder() -> Result<PathBuf> {
    let Ok(places) = etcetera::choose_base_strategy() else {
        bail!("there is no home folder to keep files in")
    };
    Ok(places.state_dir().unwrap_or_else(|| places.data_dir()).join("lifebox"))
}

/// Where to write one of the files.
pub(crate) fn place_for(name: &str) -> Result<PathBuf> {
    let folder = folder()?;
    std::fs::create_dir_all(&folder).map_err(|error| Error::io("create", &folder, &error))?;
    Ok(folder.join(name))
}

pub(super) fn note_game(snapshot: Pattern) {
    *UNSAVED.lock().unwrap_or_else(PoisonError::into_inner) = Some(snapshot);
}

/// Saves the game if the player has changed it. No limit or interrupt prevents that.
pub(crate) fn save_game() -> Result<()> {
    let mut unsaved = UNSAVED.lock().unwrap_or_else(PoisonError::into_inner);
    let Some(game) = unsaved.take() else { return Ok(()) };
    Budget::new().with_max_memory(u64::MAX).enter(|| game.save(place_for(GAME)?).map(drop))
}

pub(crate) fn last_game() -> Result<Pattern> {
    let path = folder()?.join(GAME);
    if !path.exists() {
        bail!("there is no game to resume; `lifebox play` starts one");
    }
    Pattern::read(path)
}
