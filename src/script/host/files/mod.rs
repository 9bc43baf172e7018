//! Which files a script may read and write. Links and `..` are resolved before anything is judged, and
//! then only the place that was judged is opened.

mod exact;
mod ledger;
mod shard;
#[cfg(all(test, unix))]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::mem::replace;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use self::ledger::{Change, Ledger};
pub(crate) use self::shard::Shard;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::format::Format;
use crate::format::atomic::{self, Destination, Folder};
use crate::save::extension;
use crate::setting::Setting;
use crate::text::{counted, excerpt, is_hidden, one_line};
use crate::{budget, memory};

/// The most that one run may write, unless it is told otherwise.
const MAX_BYTES: u64 = 4 << 30;
const MAX_FILES: u64 = 100_000;

#[derive(Default)]
struct Written {
    paths: BTreeSet<PathBuf>,
    /// How many of those are from earlier runs.
    earlier: usize,
}

/// What one script may do and the next may not: read its own folder, and replace what it wrote on earlier runs.
#[derive(Clone)]
pub(crate) struct Grants {
    nearby: Vec<PathBuf>,
    ledger: Option<Arc<Mutex<Ledger>>>,
}

/// Clones share what has been written.
#[derive(Clone, Default)]
pub(crate) struct Files {
    /// Resolved folders, and single files, that the user has named.
    readable: Vec<PathBuf>,
    /// Resolved folders that are open by default, except for what is hidden in them.
    nearby: Vec<PathBuf>,
    /// Those of `readable` that are no ordinary files, such as `/dev/stdin`, as they were when allowed.
    special: BTreeMap<PathBuf, fs::Metadata>,
    writable: Vec<PathBuf>,
    pub may_overwrite: bool,
    pub max_bytes: Option<u64>,
    pub max_files: Option<u64>,
    pub shard: Option<Shard>,
    written: Arc<Mutex<Written>>,
    /// It is below 0 once a save has passed the limit.
    bytes_left: Arc<AtomicI64>,
    /// What the running script has written on earlier runs.
    ledger: Option<Arc<Mutex<Ledger>>>,
    /// Puts a question to the user instead of refusing.
    pub ask: Option<fn(&str) -> bool>,
    pub asks_only_to_replace: bool,
    /// Comes before each write and each question.
    await_turn: Option<Arc<dyn Fn() -> Result<()> + Send + Sync>>,
}

impl Files {
    pub fn allow_read(&mut self, path: &Path) -> Result<()> {
        let found = fs::metadata(path).map_err(|error| Error::io("find", path, &error))?;
        let real = resolve(path)?;
        if !found.is_file() || real.is_symlink() {
            self.special.insert(real.clone(), found);
        }
        self.readable.push(real);
        Ok(())
    }

    /// Opens a folder that the user has not named, such as the current one. One that is gone has nothing to read.
    pub fn allow_read_unless_hidden(&mut self, folder: &Path) {
        self.nearby.extend(fs::canonicalize(folder.join(".")));
    }

    /// Gives the run that starts now the whole of the limit.
    pub fn start_run(&self) {
        let mut written = self.written();
        written.earlier = written.paths.len();
        self.bytes_left.store(self.max_bytes.unwrap_or(MAX_BYTES).try_into().unwrap_or(i64::MAX), Relaxed);
    }

    pub fn allow_write(&mut self, folder: &Path) -> Result<()> {
        self.writable.push(fs::canonicalize(folder).map_err(|error| Error::io("find", folder, &error))?);
        Ok(())
    }

    /// The same policy for a worker of `parallel_map`, whose writes must come in the order of the items.
    pub fn taking_turns(&self, await_turn: impl Fn() -> Result<()> + Send + Sync + 'static) -> Self {
        Self { await_turn: Some(Arc::new(await_turn)), ..self.clone() }
    }

    fn await_turn(&self) -> Result<()> {
        self.await_turn.as_ref().map_or(Ok(()), |wait| wait())
    }

    fn written(&self) -> MutexGuard<'_, Written> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Until the ledger is closed, what is written is this script's, which may replace it on later runs.
    pub fn open_ledger(&mut self, folder: &Path, script: &Path) {
        self.ledger = Some(Arc::new(Ledger::new(folder, script, self.shard.clone()).into()));
    }

    pub fn close_ledger(&mut self) {
        self.ledger = None;
    }

    pub fn grants(&self) -> Grants {
        Grants { nearby: self.nearby.clone(), ledger: self.ledger.clone() }
    }

    /// Returns those that it had.
    pub fn replace_grants(&mut self, Grants { nearby, ledger }: Grants) -> Grants {
        Grants { nearby: replace(&mut self.nearby, nearby), ledger: replace(&mut self.ledger, ledger) }
    }

    fn ledger(&self) -> Option<MutexGuard<'_, Ledger>> {
        self.ledger.as_ref().map(|ledger| ledger.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Lets scripts replace a file that the user has saved from this process.
    pub fn note_written(&mut self, path: &Path) {
        self.written().paths.extend(resolve(path));
    }

    /// Whether a save would replace a file that this process did not write, without leave to do so.
    pub fn is_protected(&self, path: &Path) -> bool {
        let is_own = resolve(path).is_ok_and(|real| self.written().paths.contains(&real));
        path.is_file() && !is_own && !self.may_overwrite
    }

    /// Lets `save` make the file, if scripts may write it, and lets them replace it afterwards.
    pub fn write(&mut self, path: &Path, save: impl FnOnce(&Destination) -> Result<()>) -> Result<()> {
        self.await_turn()?;
        // Resolving again after the save could give leave for another place.
        let real = resolve(path)?;
        self.count_file(&real)?;
        save(&self.destination(path, &real)?).map_err(|error| match self.bytes_left.load(Relaxed) {
            0.. => error,
            _ => self.too_many_bytes(),
        })?;
        self.note(real, Change::Replace);
        Ok(())
    }

    /// Adds all that `more` gives, or nothing, to a file that scripts could replace. `more` can read the file, if
    /// there is anything in it.
    pub fn append(&mut self, path: &Path, more: impl Fn(Option<&File>) -> Result<Vec<u8>>) -> Result<()> {
        self.await_turn()?;
        let (real, failed) = (resolve(path)?, |error| Error::io("write", path, &error));
        self.count_file(&real)?;
        self.check_place(path, &real)?;
        // What is going to fail must not leave an empty file.
        if !real.exists() && more(None)?.len() as i64 > self.bytes_left.load(Relaxed) {
            return Err(self.too_many_bytes());
        }
        let mut file = atomic::locate(path).and_then(|_| exact::open_to_append(&real)).map_err(failed)?;
        lock(&file)?;
        let length = file.metadata().map_err(failed)?.len();
        if length > 0 {
            self.check_change(path, &real, Change::Add)?;
        }
        let bytes = more((length > 0).then_some(&file))?;
        if self.bytes_left.fetch_sub(bytes.len() as i64, Relaxed) < bytes.len() as i64 {
            return Err(self.too_many_bytes());
        }
        let undo = |file: &File, error: io::Error| file.set_len(length).and(Err(error));
        file.write_all(&bytes).or_else(|error| undo(&file, error)).map_err(failed)?;
        self.note(real, Change::Add);
        Ok(())
    }

    fn too_many_bytes(&self) -> Error {
        budget::wrote_too_much(
            &memory::describe(self.max_bytes.unwrap_or(MAX_BYTES).into()),
            Setting::MaxWrite,
        )
    }

    fn note(&self, real: PathBuf, change: Change) {
        if let Some(mut ledger) = self.ledger() {
            ledger.note(&real, change);
        }
        self.written().paths.insert(real);
    }

    /// A file that is saved again counts once.
    fn count_file(&self, real: &Path) -> Result<()> {
        let (Written { paths, earlier }, most) = (&*self.written(), self.max_files.unwrap_or(MAX_FILES));
        if (paths.len() - earlier) as u64 >= most && !paths.contains(real) {
            return Err(budget::wrote_too_much(&counted(most, "file"), Setting::MaxFiles));
        }
        Ok(())
    }

    /// Whether scripts may read what is in a folder. Nobody is asked.
    pub fn may_read_below(&self, folder: &Path) -> bool {
        resolve(&folder.join(".")).is_ok_and(|real| self.why_unreadable(&real).is_none())
    }

    fn why_unreadable(&self, real: &Path) -> Option<&'static str> {
        let is_named = self.readable.iter().any(|allowed| real.starts_with(allowed));
        why_closed(&self.nearby, real, "it is outside the folders that scripts may read")
            .filter(|_| !is_named)
    }

    /// Opens a file, if scripts may read it.
    pub fn open(&mut self, path: &Path) -> Result<File> {
        let real = resolve(path)?;
        let failed = |error| Error::io("read", path, &error);
        if let Some(allowed) = self.special.get(&real) {
            let file = File::open(&real).map_err(failed)?;
            let is_same = atomic::is_same_file(allowed, &file.metadata().map_err(failed)?);
            return if is_same { Ok(file) } else { Err(failed(exact::changed())) };
        }
        self.check_read(path, &real)?;
        // `missing/../a.rle` resolves, but names no file.
        fs::metadata(path).and_then(|_| exact::open_file(&real)).map_err(failed)
    }

    /// The sorted paths of the files in plain sight in a folder, if scripts may read it.
    pub fn list(&mut self, folder: &Path) -> Result<Vec<PathBuf>> {
        let (real, failed) = (resolve(folder)?, |error| Error::io("list", folder, &error));
        if let Some(why) = self.why_unreadable(&real) {
            self.confirm("list", folder, &real, why, Setting::AllowRead)?;
        }
        // Opening a pipe could wait for ever.
        if !fs::metadata(folder).map_err(failed)?.is_dir() {
            bail!("cannot list {}: it is not a folder", folder.display());
        }
        let mut paths = Vec::new();
        for entry in exact::open_folder(&real).and_then(|folder| folder.entries()).map_err(failed)? {
            budget::check()?;
            let entry = entry.map_err(failed)?;
            let (name, path) = (entry.file_name(), folder.join(entry.file_name()));
            let leads_to_file =
                || resolve(&path).is_ok_and(|to| self.why_unreadable(&to).is_none() && to.is_file());
            if !is_hidden(name.as_ref()) && (entry.file_type().map_err(failed)?.is_file() || leads_to_file())
            {
                paths.push(path);
            }
        }
        budget::sort(&mut paths).map(|()| paths)
    }

    fn destination(&self, path: &Path, real: &Path) -> Result<Destination> {
        self.check_place(path, real)?;
        let may_replace = self.check_change(path, real, Change::Replace)?;
        let (parent, name) = (real.parent().unwrap_or(real), real.file_name().unwrap_or_default());
        // A path that no save would take, such as `a.rle/`, fails here too.
        let dir = atomic::locate(path).and_then(|_| exact::open_folder(parent));
        let folder =
            Folder::from_dir(dir.map_err(|error| Error::io("write", path, &error))?.into_std_file(), parent);
        Ok(Destination::in_folder(folder, name, path, may_replace, self.bytes_left.clone()))
    }

    fn check_read(&self, path: &Path, real: &Path) -> Result<()> {
        if let Some(why) = self.why_unreadable(real) {
            self.confirm("read", path, real, why, Setting::AllowRead)?;
        }
        // Opening a pipe or a device could wait for ever.
        if fs::metadata(real).is_ok_and(|found| !found.is_file()) {
            bail!("cannot read {}: it is not an ordinary file", path.display());
        }
        Ok(())
    }

    /// Fails unless scripts may write such a file there.
    fn check_place(&self, path: &Path, real: &Path) -> Result<()> {
        if !is_harmless(path) || !is_harmless(real) {
            let allowed =
                ".rle, .mc, .cells and .lif (with or without .gz), .npz, .boards, .png, .svg, .gif and .csv";
            let advice = if path.extension().is_none() { "its name needs an ending, as " } else { "" };
            return Err(refusal("write", path, &format!("{advice}scripts write only {allowed}")));
        }
        if fs::symlink_metadata(real).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return Err(refusal(
                "write",
                path,
                &format!("it is a broken link or a special file, which {} cannot cover", Setting::AllowWrite),
            ));
        }
        let is_own = self.written().paths.contains(real);
        match why_closed(&self.writable, real, "it is outside the folders that scripts may write") {
            Some(why) if !is_own => self.confirm("write", path, real, why, Setting::AllowWrite),
            _ => Ok(()),
        }
    }

    /// Says whether a file that is there may be changed.
    fn check_change(&self, path: &Path, real: &Path, change: Change) -> Result<bool> {
        if self.written().paths.contains(real) {
            return Ok(true);
        }
        if real.exists() && !self.may_overwrite {
            let why = match self.ledger().and_then(|mut ledger| ledger.is_unchanged(real, change)) {
                Some(true) => return Ok(true),
                Some(false) => "it has changed since the script wrote it",
                None if self.shard.is_some() => "it already exists, and may be another shard's",
                None => "it already exists",
            };
            self.confirm(
                if change == Change::Add { "add to" } else { "replace" },
                path,
                real,
                why,
                Setting::Overwrite,
            )?;
            return Ok(true);
        }
        Ok(self.may_overwrite)
    }

    fn confirm(&self, verb: &str, path: &Path, real: &Path, why: &str, setting: Setting) -> Result<()> {
        self.await_turn()?;
        if self
            .ask
            .filter(|_| matches!(setting, Setting::Overwrite) || !self.asks_only_to_replace)
            .is_some_and(|ask| ask(&one_line(&format!("Let the script {verb} {} ({why})?", real.display()))))
        {
            return Ok(());
        }
        Err(refusal(verb, path, &format!("{why}; {setting} allows that")))
    }
}

/// The lock ends when the file is closed. On a file system that has none, the work goes on without.
fn lock(file: &File) -> Result<()> {
    while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
        budget::check()?;
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}

/// Nothing if a place is in plain sight below one of the folders.
fn why_closed(folders: &[PathBuf], real: &Path, outside: &'static str) -> Option<&'static str> {
    let places: Vec<_> = folders.iter().filter_map(|folder| real.strip_prefix(folder).ok()).collect();
    let why = if places.is_empty() { outside } else { "it is hidden, or in a hidden folder" };
    places.into_iter().all(is_hidden).then_some(why)
}

fn refusal(verb: &str, path: &Path, why: &str) -> Error {
    Error::new(ErrorKind::Refused, format!("the sandbox refuses to {verb} {}: {why}", path.display()))
}

fn is_harmless(path: &Path) -> bool {
    match extension(path).as_str() {
        "gz" => Format::from_extension(&extension(&path.with_extension(""))).is_some(),
        "npz" | "boards" | "png" | "svg" | "gif" | "csv" => true,
        other => Format::from_extension(other).is_some(),
    }
}

/// The place that a path names, whether or not anything is there.
pub(in crate::script) fn resolve(path: &Path) -> Result<PathBuf> {
    if path.as_os_str().is_empty() || path.as_os_str().len() > 4096 {
        bail!("\"{}\" is not a file name", excerpt(&path.to_string_lossy()));
    }
    let absolute = std::path::absolute(path).map_err(|error| Error::io("find", path, &error))?;
    Ok(follow(PathBuf::new(), &absolute, &mut { atomic::MAX_LINKS }))
}

/// Goes along `path` from the resolved folder `real`.
fn follow(mut real: PathBuf, path: &Path, links_left: &mut usize) -> PathBuf {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(real.pop()),
            Component::Normal(name) => {
                let next = real.join(name);
                real = match (fs::canonicalize(&next), fs::read_link(&next)) {
                    (Ok(found), _) => found,
                    (_, Ok(target)) if *links_left > 0 && next.try_exists().is_ok_and(|exists| !exists) => {
                        *links_left -= 1;
                        follow(real, &target, links_left)
                    }
                    _ => next,
                };
            }
            other => real.push(other),
        }
    }
    real
}
