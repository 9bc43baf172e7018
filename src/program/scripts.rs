//! [`ScriptFile`]: a script that the user has named, or their `init.rhai`, and the files that it may reach.

use std::fs::File;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::{bundled, state_folder};
use crate::error::{Result, bail};
use crate::save::extension;
use crate::script::{Host, Source, read_script};

pub(crate) struct ScriptFile {
    pub source: Source,
    pub path: PathBuf,
}

pub(crate) fn is_script(path: &Path) -> bool {
    extension(path) == "rhai"
}

impl ScriptFile {
    /// A file, or else the bundled script of that name.
    pub fn find(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy();
        let source = match bundled::script(&name) {
            Ok(text) if !path.is_file() => Source::typed(&format!("{name}.rhai"), text),
            _ if !path.exists() && path.with_extension("rhai").is_file() => {
                bail!(
                    "there is no script named `{name}`; did you mean `{}`?",
                    path.with_extension("rhai").display()
                )
            }
            Err(error) if !path.exists() && !name.contains(['.', '/']) => return Err(error),
            _ => read_script(path, File::open(path))?,
        };
        Ok(Self { source, path: path.into() })
    }

    /// The user's own keys and functions, if they have any.
    pub fn init() -> Option<Result<Self>> {
        let path = etcetera::choose_base_strategy().ok()?.config_dir().join("lifebox").join("init.rhai");
        path.is_file().then(|| Self::find(&path))
    }
}

/// Lets the script that is about to run read its own folder, and replace what it wrote on earlier runs.
pub(crate) fn admit(path: &Path, host: &Host) {
    // A script that comes through /dev/stdin or a pipe has no folder, and is a new one each time.
    let is_file = path.is_file() && !path.starts_with("/dev") && !path.starts_with("/proc");
    let mut files = host.files.borrow_mut();
    let identity = if is_file {
        files.allow_read_unless_hidden(&path.with_file_name(""));
        path.canonicalize().ok()
    } else {
        // Files go by their absolute paths, so none has a bundled script's name.
        bundled::script(&path.to_string_lossy()).ok().map(|_| path.into())
    };
    if let Some((script, folder)) = identity.zip(state_folder::folder().ok()) {
        files.open_ledger(&folder.join("written"), &script);
    }
}
