//! Changing a result file that other searches and merges may be changing too.
//!
//! The lock is on the file itself, so no other file is needed, and it ends with the process. A change
//! replaces the file, so whoever gets the lock must see that the path still leads to what it locked.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::analysis::tally::Tally;
use crate::budget;
use crate::error::{Error, ErrorKind, Result};
use crate::format::atomic::{self, Destination};
use crate::format::stream_error;

/// A lock is held for one save, so a longer wait means that its holder has been stopped.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// The file that is about to be replaced. It is locked, and not empty.
pub(super) struct Old<'a> {
    path: &'a Path,
    file: &'a File,
}

impl Old<'_> {
    pub fn read(&self) -> Result<Tally> {
        Tally::from_reader(self.rewound()?, self.path)
    }

    /// Returns the name of the copy.
    pub fn keep_copy(&self) -> Result<PathBuf> {
        let permissions = self.file.metadata().ok().map(|found| found.permissions());
        write_beside(self.path, "old", permissions, |out| {
            io::copy(&mut self.rewound()?, out).map(drop).map_err(stream_error)
        })
    }

    fn rewound(&self) -> Result<&File> {
        let mut file = self.file;
        file.rewind().map(|()| file).map_err(|error| Error::io("read", self.path, &error))
    }
}

/// Replaces the file by what `change` makes of it, and returns that. If another process creates the file
/// first, `change` is called again. A stop ends the wait for the lock.
pub(super) fn update(path: &Path, mut change: impl FnMut(Option<Old<'_>>) -> Result<Tally>) -> Result<Tally> {
    let started = Instant::now();
    while started.elapsed() < LONGEST_WAIT {
        match fs::metadata(path) {
            Ok(found) if found.is_file() => {
                if let Some((file, length)) =
                    try_lock(path).map_err(|error| Error::io("read", path, &error))?
                {
                    let new = change((length > 0).then_some(Old { path, file: &file }))?;
                    return atomic::write(path, |out| new.write(out)).map(|()| new);
                }
            }
            // A device or a pipe holds nothing that could be lost.
            Ok(_) => {
                return change(None).and_then(|new| atomic::write(path, |out| new.write(out)).map(|()| new));
            }
            Err(_) => {
                let new = change(None)?;
                if Destination::of(path)?.write_new(None, |out| new.write(out))? {
                    return Ok(new);
                }
            }
        }
        budget::check()?;
        std::thread::sleep(Duration::from_millis(10));
    }
    Err(Error::new(
        ErrorKind::Io,
        format!("cannot write {}: another process keeps it locked", path.display()),
    ))
}

/// The locked file and its length, unless another process has it or has just replaced it.
fn try_lock(path: &Path) -> io::Result<Option<(File, u64)>> {
    // NFS locks only a file that is open for writing.
    let file = match File::options().read(true).write(true).open(path).or_else(|_| File::open(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        opened => opened?,
    };
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => return Ok(None),
        // Some cluster file systems have no locks, and a search must still run there.
        Ok(()) | Err(TryLockError::Error(_)) => {}
    }
    let locked = file.metadata()?;
    let is_current = fs::metadata(path).is_ok_and(|now| atomic::is_same_file(&locked, &now));
    Ok(is_current.then_some((file, locked.len())))
}

/// Writes the first of `a.json.tag1`, `a.json.tag2` and so on that is free, and returns its name.
pub(super) fn write_beside(
    path: &Path,
    tag: &str,
    permissions: Option<fs::Permissions>,
    fill: impl Fn(&mut dyn Write) -> Result<()>,
) -> Result<PathBuf> {
    let mut number = 0u64;
    loop {
        number += 1;
        let name = path.with_added_extension(format!("{tag}{number}"));
        if name.symlink_metadata().is_err()
            && Destination::of(&name)?.write_new(permissions.clone(), &fill)?
        {
            return Ok(name);
        }
    }
}
