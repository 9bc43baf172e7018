//! Opening exactly the place that the policy judged. Such a path has no links, so a link that is met on
//! the way was put there since. Each name is opened within the folder before it, which stays open.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::{Component, Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, Metadata, OpenOptions};

pub(super) fn open_folder(real: &Path) -> io::Result<Dir> {
    let is_root = |part: &Component<'_>| matches!(part, Component::Prefix(_) | Component::RootDir);
    let root: PathBuf = real.components().take_while(is_root).collect();
    let mut names = real.components().skip_while(is_root).map(Component::as_os_str);
    names.try_fold(Dir::open_ambient_dir(root, ambient_authority())?, |outer, name| {
        let inner = outer.open_dir(name)?;
        if is_entry(&outer, name, &inner.dir_metadata()?)? { Ok(inner) } else { Err(changed()) }
    })
}

/// Opens an ordinary file for reading.
pub(super) fn open_file(real: &Path) -> io::Result<File> {
    open(real, OpenOptions::new())
}

/// Opens an ordinary file for reading and for adding to, and makes it if there is none.
pub(super) fn open_to_append(real: &Path) -> io::Result<File> {
    let opening = |is_new| open(real, OpenOptions::new().append(true).create_new(is_new).clone());
    // Only `create_new` is sure not to make a file at the far end of a link.
    opening(true).or_else(|error| {
        if error.kind() == io::ErrorKind::AlreadyExists { opening(false) } else { Err(error) }
    })
}

fn open(real: &Path, mut options: OpenOptions) -> io::Result<File> {
    let (folder, name) = real.parent().zip(real.file_name()).ok_or(io::ErrorKind::IsADirectory)?;
    let folder = open_folder(folder)?;
    // Opening a pipe would wait for its writer. Ordinary files ignore the flag.
    #[cfg(unix)]
    cap_std::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK | libc::O_NOCTTY);
    // A file that is being saved again and again can be replaced between the two looks.
    for _ in 0..8 {
        let file = folder.open_with(name, options.read(true))?;
        let opened = file.metadata()?;
        if opened.is_file() && is_entry(&folder, name, &opened)? {
            return Ok(file.into_std());
        }
    }
    Err(changed())
}

pub(super) fn changed() -> io::Error {
    io::Error::other("its path changed while it was being opened")
}

/// Whether what was opened is the folder's own entry. cap-std follows a link that stays below the folder,
/// but even that could lead to a hidden folder, or to a file that was not named.
fn is_entry(folder: &Dir, name: &OsStr, opened: &Metadata) -> io::Result<bool> {
    #[cfg(unix)]
    let identity = |found: &Metadata| {
        use cap_std::fs::MetadataExt;
        (found.dev(), found.ino())
    };
    #[cfg(not(unix))]
    let identity = |found: &Metadata| (found.is_symlink(), found.created().ok());
    Ok(identity(&folder.symlink_metadata(name)?) == identity(opened))
}
