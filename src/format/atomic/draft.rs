//! A file that is still being written. It has no name where the system allows that, so that nothing is
//! left however the process ends. Elsewhere it has a hidden name, which is listed for removal.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::folder::Folder;

type HiddenFiles = Vec<(Arc<Folder>, OsString)>;

static HIDDEN_FILES: Mutex<HiddenFiles> = Mutex::new(Vec::new());

fn hidden_files() -> MutexGuard<'static, HiddenFiles> {
    HIDDEN_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the hidden files of the saves under way, which then fail. For just before the process ends.
pub(crate) fn remove_unfinished() {
    // The thread that holds the list may be stuck, and the process must end all the same.
    for _ in 0..200 {
        if let Ok(files) = HIDDEN_FILES.try_lock() {
            return files.iter().for_each(|(folder, name)| drop(folder.remove(name)));
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

pub(super) struct Draft {
    pub file: File,
    folder: Arc<Folder>,
    hidden_name: Option<OsString>,
}

impl Draft {
    pub fn new(folder: &Arc<Folder>) -> io::Result<Self> {
        match folder.create_unnamed() {
            Some(file) => Ok(Self { file, folder: folder.clone(), hidden_name: None }),
            None => Self::hidden(folder),
        }
    }

    fn hidden(folder: &Arc<Folder>) -> io::Result<Self> {
        let (file, name) = make_hidden(folder, |name| folder.create_new(name))?;
        Ok(Self { file, folder: folder.clone(), hidden_name: Some(name) })
    }

    /// Takes the name, or fails with `AlreadyExists`.
    pub fn finish_as_new(&self, name: &OsStr) -> io::Result<()> {
        let Some(hidden) = &self.hidden_name else { return self.folder.give_name(&self.file, name) };
        match self.folder.hard_link(hidden, name) {
            Ok(()) => Ok(()),
            Err(_) if self.folder.entry(name).is_ok() => Err(ErrorKind::AlreadyExists.into()),
            // Some file systems have no hard links.
            Err(_) => self.folder.rename(hidden, name),
        }
    }

    /// Takes the name from whatever has it.
    pub fn finish(&mut self, name: &OsStr) -> io::Result<()> {
        if let Some(hidden) = &self.hidden_name {
            return self.folder.rename(hidden, name);
        }
        match self.finish_as_new(name) {
            // Only a rename replaces, and only a file with a name can be renamed.
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                let ((), hidden) = make_hidden(&self.folder, |name| self.folder.give_name(&self.file, name))?;
                self.folder.rename(self.hidden_name.insert(hidden), name)
            }
            outcome => outcome,
        }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(hidden) = &self.hidden_name {
            self.folder.remove(hidden).ok();
            hidden_files().retain(|(_, name)| name != hidden);
        }
    }
}

/// Offers `make` hidden names until one is free, and lists that one.
fn make_hidden<T>(folder: &Arc<Folder>, make: impl Fn(&OsStr) -> io::Result<T>) -> io::Result<(T, OsString)> {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    // Machines that share a folder can have the same process ids.
    let salt = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
    let mut files = hidden_files();
    loop {
        let name = format!(".lifebox-{}-{salt:x}-{}", std::process::id(), COUNT.fetch_add(1, Relaxed));
        match make(name.as_ref()) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            made => {
                let made = made?;
                files.push((folder.clone(), name.clone().into()));
                return Ok((made, name.into()));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

    use super::*;

    #[test]
    fn both_kinds_of_draft_finish_and_leave_nothing_else() {
        for start in [Draft::new, Draft::hidden] {
            let place = tempfile::tempdir().unwrap();
            let folder = Arc::new(Folder::open(place.path()).unwrap());
            let draft = |text: &str| {
                let mut draft = start(&folder).unwrap();
                draft.file.write_all(text.as_bytes()).unwrap();
                draft
            };
            let text = || fs::read_to_string(place.path().join("a")).unwrap();
            draft("first").finish_as_new("a".as_ref()).unwrap();
            let taken = draft("second").finish_as_new("a".as_ref()).unwrap_err();
            assert_eq!((taken.kind(), text()), (ErrorKind::AlreadyExists, "first".into()));
            draft("third").finish("a".as_ref()).unwrap();
            drop(draft("abandoned"));
            assert_eq!((text(), fs::read_dir(place.path()).unwrap().count()), ("third".into(), 1));
        }
    }

    /// It would spoil the saves of other tests, so it runs again in a process of its own.
    #[test]
    fn unfinished_files_are_removed() {
        const ALONE: &str = "LIFEBOX_TEST_ALONE";
        if std::env::var_os(ALONE).is_none() {
            let mut again = std::process::Command::new(std::env::current_exe().unwrap());
            let output = again.arg("unfinished_files_are_removed").env(ALONE, "1").output().unwrap();
            return assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
        }
        let place = tempfile::tempdir().unwrap();
        let count = || fs::read_dir(place.path()).unwrap().count();
        let mut draft = Draft::hidden(&Arc::new(Folder::open(place.path()).unwrap())).unwrap();
        assert_eq!(count(), 1);
        remove_unfinished();
        assert!(draft.finish("a".as_ref()).is_err());
        assert_eq!(count(), 0);
    }
}
