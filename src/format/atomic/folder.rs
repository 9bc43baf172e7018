//! An open folder, whose entries are reached by name whatever becomes of the path that led to it.

use std::fs::Permissions;

pub(crate) use self::system::Folder;

/// What a name in a folder stands for. A link is not followed.
pub(crate) enum Entry {
    File(Permissions),
    Other,
}

#[cfg(unix)]
mod system {
    use std::ffi::OsStr;
    use std::fs::{File, Permissions};
    use std::io;
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;

    use rustix::fs::{self, AtFlags, FileType, Mode, OFlags};

    use super::Entry;

    const NEW_FILE_MODE: Mode = Mode::from_raw_mode(0o666);

    pub(crate) struct Folder(File);

    impl Folder {
        pub fn open(path: &Path) -> io::Result<Self> {
            // With O_PATH, a folder that may be written to but not listed opens too.
            #[cfg(target_os = "linux")]
            let access = OFlags::PATH;
            #[cfg(not(target_os = "linux"))]
            let access = OFlags::RDONLY;
            Ok(Self(fs::open(path, access | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?.into()))
        }

        pub fn from_dir(dir: File, _path: &Path) -> Self {
            Self(dir)
        }

        pub fn entry(&self, name: &OsStr) -> io::Result<Entry> {
            let mode = fs::statat(&self.0, name, AtFlags::SYMLINK_NOFOLLOW)?.st_mode;
            Ok(match FileType::from_raw_mode(mode) {
                FileType::RegularFile => Entry::File(Permissions::from_mode(mode as _)),
                _ => Entry::Other,
            })
        }

        pub fn create_new(&self, name: &OsStr) -> io::Result<File> {
            let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
            Ok(fs::openat(&self.0, name, flags, NEW_FILE_MODE)?.into())
        }

        pub fn hard_link(&self, from: &OsStr, to: &OsStr) -> io::Result<()> {
            Ok(fs::linkat(&self.0, from, &self.0, to, AtFlags::empty())?)
        }

        pub fn rename(&self, from: &OsStr, to: &OsStr) -> io::Result<()> {
            Ok(fs::renameat(&self.0, from, &self.0, to)?)
        }

        pub fn remove(&self, name: &OsStr) -> io::Result<()> {
            Ok(fs::unlinkat(&self.0, name, AtFlags::empty())?)
        }
    }

    #[cfg(target_os = "linux")]
    impl Folder {
        /// A file that vanishes with the process unless it is given a name, if the file system has such.
        pub fn create_unnamed(&self) -> Option<File> {
            let flags = OFlags::WRONLY | OFlags::TMPFILE | OFlags::CLOEXEC;
            let file = fs::openat(&self.0, ".", flags, NEW_FILE_MODE).ok()?.into();
            fs::stat(path_in_proc(&file)).is_ok().then_some(file)
        }

        pub fn give_name(&self, unnamed: &File, name: &OsStr) -> io::Result<()> {
            Ok(fs::linkat(fs::CWD, path_in_proc(unnamed), &self.0, name, AtFlags::SYMLINK_FOLLOW)?)
        }
    }

    /// Without privileges, an unnamed file can be linked only through this path.
    #[cfg(target_os = "linux")]
    fn path_in_proc(file: &File) -> String {
        format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file))
    }
}

#[cfg(not(unix))]
mod system {
    use std::ffi::OsStr;
    use std::fs::{self, File};
    use std::io;
    use std::path::{Path, PathBuf};

    use super::Entry;

    pub(crate) struct Folder {
        path: PathBuf,
        /// Windows does not rename a folder that is held open, so the path stays true.
        _handle: Option<File>,
    }

    impl Folder {
        pub fn open(path: &Path) -> io::Result<Self> {
            Ok(Self { path: fs::canonicalize(path)?, _handle: None })
        }

        pub fn from_dir(dir: File, path: &Path) -> Self {
            Self { path: path.into(), _handle: Some(dir) }
        }

        pub fn entry(&self, name: &OsStr) -> io::Result<Entry> {
            let found = fs::symlink_metadata(self.path.join(name))?;
            Ok(if found.is_file() { Entry::File(found.permissions()) } else { Entry::Other })
        }

        pub fn create_new(&self, name: &OsStr) -> io::Result<File> {
            File::create_new(self.path.join(name))
        }

        pub fn hard_link(&self, from: &OsStr, to: &OsStr) -> io::Result<()> {
            fs::hard_link(self.path.join(from), self.path.join(to))
        }

        pub fn rename(&self, from: &OsStr, to: &OsStr) -> io::Result<()> {
            fs::rename(self.path.join(from), self.path.join(to))
        }

        pub fn remove(&self, name: &OsStr) -> io::Result<()> {
            fs::remove_file(self.path.join(name))
        }
    }
}

#[cfg(not(target_os = "linux"))]
impl Folder {
    pub fn create_unnamed(&self) -> Option<std::fs::File> {
        None
    }

    pub fn give_name(&self, _: &std::fs::File, _: &std::ffi::OsStr) -> std::io::Result<()> {
        Err(std::io::ErrorKind::Unsupported.into())
    }
}
