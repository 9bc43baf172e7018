//! The files of the last few games.

use std::fs::{self, File};
use std::io::ErrorKind::AlreadyExists;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::error::{Error, Result, bail};
use crate::format::atomic::Destination;
use crate::program::state_folder::{folder, place_for};
use crate::session::{BOARDS_EXTENSION, Boards, WorldSnapshot};

/// So many games are kept, and any more that are still open.
const KEPT_GAMES: usize = 10;

/// A stored game may have this name, and may then be a copy of a numbered one. It is only read.
const LAST_GAME: &str = "last-game.mc";

/// Macrocell holds any board, however large, and RLE takes less memory to write.
pub(crate) const EXTENSIONS: [&str; 2] = ["mc", "rle"];
const MODEL_EXTENSION: &str = "npz";

/// The 12 of `game-12.mc`.
fn number_of(path: &Path) -> Option<u32> {
    let (stem, extension) = path.file_name()?.to_str()?.split_once('.')?;
    stem.strip_prefix("game-")
        .filter(|_| {
            EXTENSIONS.contains(&extension) || [MODEL_EXTENSION, BOARDS_EXTENSION].contains(&extension)
        })?
        .parse()
        .ok()
}

struct Entry {
    path: PathBuf,
    modified: SystemTime,
    length: u64,
}

/// The folder's files, latest first.
fn entries(folder: &Path) -> Vec<Entry> {
    let describe = |entry: fs::DirEntry| {
        let about = fs::metadata(entry.path()).ok()?;
        Some(Entry { path: entry.path(), modified: about.modified().ok()?, length: about.len() })
    };
    let mut entries: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect();
    entries.sort_by_key(|entry| std::cmp::Reverse((entry.modified, number_of(&entry.path))));
    entries
}

/// `last-game.mc`, unless it is the copy of a numbered game, whose time and length it would have.
fn unnumbered_game(entries: &[Entry]) -> Option<&Entry> {
    let last = entries.iter().find(|entry| entry.path.ends_with(LAST_GAME) && entry.length > 0)?;
    let is_original = |entry: &Entry| {
        number_of(&entry.path).is_some() && (entry.modified, entry.length) == (last.modified, last.length)
    };
    (!entries.iter().any(is_original)).then_some(last)
}

/// Claims the next number, with an empty file.
fn claim_number() -> Result<PathBuf> {
    let last = entries(&folder()?).iter().filter_map(|entry| number_of(&entry.path)).max();
    let mut number = last.unwrap_or(0);
    loop {
        number = number.wrapping_add(1);
        let path = place_for(&format!("game-{number}.mc"))?;
        match File::create_new(&path) {
            Ok(_) => return Ok(path),
            Err(error) if error.kind() == AlreadyExists => {}
            Err(error) => return Err(Error::io("write", &path, &error)),
        }
    }
}

/// The file of one game, which no other game writes.
pub(crate) struct GameFile {
    path: PathBuf,
    /// Tells other processes that the game is still open.
    lock: Option<File>,
}

impl GameFile {
    pub fn new() -> Result<Self> {
        Ok(Self { path: claim_number()?, lock: None })
    }

    /// The `extension` is for a board that is no model.
    pub fn save(&mut self, game: &Boards<WorldSnapshot>, extension: &str) -> Result<()> {
        let has_several = game.iter().len() > 1;
        let path = self.path.with_extension(match game.current() {
            _ if has_several => BOARDS_EXTENSION,
            WorldSnapshot::Model(_) => MODEL_EXTENSION,
            WorldSnapshot::Board(_) => extension,
        });
        match has_several {
            true => game.write(&Destination::of(&path)?, extension == "rle")?,
            false => drop(game.current().save(&path)?),
        }
        self.lock = File::open(&path).ok().filter(|file| file.try_lock_shared().is_ok());
        if path != self.path {
            fs::remove_file(std::mem::replace(&mut self.path, path)).ok();
        }
        self.path.parent().into_iter().for_each(remove_old_files);
        Ok(())
    }

    /// Makes it the latest game.
    pub fn close(self) {
        File::options()
            .write(true)
            .open(&self.path)
            .and_then(|file| file.set_modified(SystemTime::now()))
            .ok();
    }
}

fn remove_old_files(folder: &Path) {
    const DAY: Duration = Duration::from_secs(24 * 60 * 60);
    let (games, others): (Vec<_>, Vec<_>) =
        entries(folder).into_iter().partition(|entry| number_of(&entry.path).is_some() && entry.length > 0);
    let is_open = |game: &&Entry| {
        File::open(&game.path).is_ok_and(|file| matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)))
    };
    // A process that is killed while it saves leaves an empty game or a hidden file.
    let is_litter = |entry: &&Entry| {
        let is_hidden =
            entry.path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(".lifebox-"));
        (is_hidden || number_of(&entry.path).is_some()) && entry.modified.elapsed().is_ok_and(|age| age > DAY)
    };
    for old in
        games.iter().skip(KEPT_GAMES).filter(|game| !is_open(game)).chain(others.iter().filter(is_litter))
    {
        fs::remove_file(&old.path).ok();
    }
}

/// The latest game's file, and a sentence on where the others are, if there are any.
pub(crate) fn latest_game() -> Result<(PathBuf, Option<String>)> {
    let folder = folder()?;
    let entries = entries(&folder);
    let old = unnumbered_game(&entries).map(|entry| &entry.path);
    let is_game =
        |entry: &&Entry| entry.length > 0 && (number_of(&entry.path).is_some() || Some(&entry.path) == old);
    let games: Vec<_> = entries.iter().filter(is_game).map(|entry| entry.path.clone()).collect();
    let [latest, earlier @ ..] = &games[..] else {
        bail!("there is no game to resume; `lifebox play` starts one");
    };
    let names: Vec<_> = earlier.iter().filter_map(|path| path.file_name()?.to_str()).collect();
    let others = format!("Earlier games, latest first, are in {}: {}", folder.display(), names.join(", "));
    Ok((latest.clone(), (!names.is_empty()).then_some(others)))
}
