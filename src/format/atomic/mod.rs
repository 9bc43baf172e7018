//! Replacing a file all at once, so that a failure leaves the old one whole and nothing beside it.

mod draft;
mod folder;

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use self::draft::Draft;
pub(crate) use self::draft::remove_unfinished;
use self::folder::Entry;
pub(crate) use self::folder::Folder;
use super::stream_error;
use crate::error::{Error, ErrorKind, Result};

/// As many as Linux follows in one path.
pub(crate) const MAX_LINKS: usize = 40;

/// Writes beside the file, and then takes its place. A link is followed, and permissions are kept.
pub(crate) fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    Destination::of(path)?.write(fill)
}

/// Where a save will go, settled before anything is written.
pub(crate) struct Destination {
    /// As the user spelt it, for its extension and for messages.
    path: PathBuf,
    /// Absent for a device or a pipe, which cannot be replaced.
    place: Option<(Arc<Folder>, OsString)>,
    may_replace: bool,
    /// What is written is taken from this, and the save fails if that leaves less than 0.
    bytes_left: Option<Arc<AtomicI64>>,
}

impl Destination {
    /// Follows links, also to a file that is yet to be made.
    pub fn of(path: &Path) -> Result<Self> {
        let open = |(folder, name): (PathBuf, _)| Ok((Arc::new(Folder::open(&folder)?), name));
        let place = locate(path).and_then(|place| place.map(open).transpose());
        let place = place.map_err(|error| Error::io("write", path, &error))?;
        Ok(Self { path: path.into(), place, may_replace: true, bytes_left: None })
    }

    /// Exactly this name in this folder: no link is followed.
    pub fn in_folder(
        folder: Folder,
        name: &OsStr,
        path: &Path,
        may_replace: bool,
        bytes_left: Arc<AtomicI64>,
    ) -> Self {
        Self {
            path: path.into(),
            place: Some((Arc::new(folder), name.into())),
            may_replace,
            bytes_left: Some(bytes_left),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let fill = |out: &mut dyn Write| match &self.bytes_left {
            Some(bytes_left) => fill(&mut Limited { out, bytes_left }),
            None => fill(out),
        };
        let written = match &self.place {
            None => File::create(&self.path).map_err(stream_error).and_then(|file| fill_file(&file, fill)),
            Some((folder, name)) => self.replace(folder, name, fill),
        };
        written.map_err(|error| self.name_in(error))
    }

    /// Writes the file only if there is none, and says whether it did.
    pub fn write_new(
        &self,
        permissions: Option<fs::Permissions>,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<bool> {
        let Some((folder, name)) = &self.place else { return Ok(false) };
        let draft = filled_draft(folder, permissions, fill).map_err(|error| self.name_in(error))?;
        match draft.finish_as_new(name) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            outcome => outcome.map(|()| true).map_err(|error| Error::io("write", &self.path, &error)),
        }
    }

    fn replace(
        &self,
        folder: &Arc<Folder>,
        name: &OsStr,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let permissions = match folder.entry(name) {
            Ok(Entry::File(old)) if old.readonly() => {
                return Err(Error::new(ErrorKind::Io, "it is read-only"));
            }
            Ok(Entry::File(old)) => Some(old),
            Ok(Entry::Other) => return Err(Error::new(ErrorKind::Io, "it is not an ordinary file")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(stream_error(error)),
        };
        let mut draft = filled_draft(folder, permissions, fill)?;
        if self.may_replace { draft.finish(name) } else { draft.finish_as_new(name) }.map_err(stream_error)
    }

    fn name_in(&self, error: Error) -> Error {
        match error.kind() {
            ErrorKind::Io | ErrorKind::Invalid => {
                error.at(format_args!("cannot write {}", self.path.display()))
            }
            _ => error,
        }
    }
}

struct Limited<'a> {
    out: &'a mut dyn Write,
    bytes_left: &'a AtomicI64,
}

impl Write for Limited<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes_left.fetch_sub(bytes.len() as i64, Relaxed) < bytes.len() as i64 {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn filled_draft(
    folder: &Arc<Folder>,
    permissions: Option<fs::Permissions>,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<Draft> {
    let draft = Draft::new(folder).map_err(stream_error)?;
    if let Some(permissions) = permissions {
        draft.file.set_permissions(permissions).map_err(stream_error)?;
    }
    fill_file(&draft.file, fill)?;
    draft.file.sync_all().map_err(stream_error)?;
    Ok(draft)
}

fn fill_file(file: &File, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut writer = BufWriter::new(file);
    fill(&mut writer)?;
    writer.flush().map_err(stream_error)
}

/// The folder and the name that a path leads to, unless it leads to something that cannot be replaced.
pub(crate) fn locate(path: &Path) -> io::Result<Option<(PathBuf, OsString)>> {
    let exists = match fs::metadata(path) {
        Ok(found) if found.is_dir() => {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "Is a directory"));
        }
        Ok(found) if !found.is_file() => return Ok(None),
        Ok(_) => true,
        Err(error) if error.kind() == io::ErrorKind::NotFound => false,
        Err(error) => return Err(error),
    };
    let mut target = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(next) = fs::read_link(&target) else { break };
        target.pop();
        target.push(next);
    }
    // `/dev/stdout` can lead to a file that has been deleted.
    if exists && !target.exists() {
        return Ok(None);
    }
    let ends_path = |name: &&OsStr| target.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
    match target.parent().zip(target.file_name().filter(ends_path)) {
        Some((folder, name)) => fs::metadata(folder).map(|_| Some((folder.into(), name.into()))),
        None => Err(io::Error::new(io::ErrorKind::NotADirectory, "Not a directory")),
    }
}

/// Whether two looks found one file. Only Unix can tell for certain.
pub(crate) fn is_same_file(a: &fs::Metadata, b: &fs::Metadata) -> bool {
    #[cfg(unix)]
    let identity = |found: &fs::Metadata| {
        use std::os::unix::fs::MetadataExt;
        (found.dev(), found.ino())
    };
    #[cfg(not(unix))]
    let identity = |found: &fs::Metadata| (found.file_type(), found.len(), found.modified().ok());
    identity(a) == identity(b)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn save(path: &Path) -> Result<()> {
        write(path, |out| out.write_all(b"new").map_err(stream_error))
    }

    #[test]
    fn links_are_followed_and_never_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::create_dir(path("sub")).unwrap();
        for (link, target) in [("a", "sub/b"), ("sub/b", "c"), ("loop", "loop"), ("lost", "missing/d")] {
            symlink(target, path(link)).unwrap();
        }
        save(&path("a")).unwrap();
        assert_eq!(fs::read_to_string(path("sub/c")).unwrap(), "new");
        fs::set_permissions(path("sub/c"), fs::Permissions::from_mode(0o640)).unwrap();
        save(&path("a")).unwrap();
        assert_eq!(fs::metadata(path("sub/c")).unwrap().permissions().mode() & 0o777, 0o640);
        for (name, cause) in
            [("loop", "symbolic links"), ("lost", "No such"), ("e/", "Not a"), ("sub", "Is a")]
        {
            assert!(save(&path(name)).unwrap_err().to_string().contains(cause), "{name}");
        }
        assert!(["a", "sub/b", "loop", "lost"].iter().all(|link| path(link).is_symlink()));
    }

    #[test]
    fn a_failed_save_leaves_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept.rle");
        fs::write(&path, "old").unwrap();
        let failure =
            write(&path, |out| out.write_all(b"new").map_err(stream_error).and(Err(Error::invalid("full"))));
        assert!(failure.unwrap_err().to_string().ends_with("kept.rle: full"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
