//! Which files a script may read and write. Links and `..` are resolved before anything is judged.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, ErrorKind, Result, bail};
use crate::format::Format;
use crate::render::save::extension;
use crate::text::{excerpt, one_line};

#[derive(Default)]
pub(crate) struct Files {
    /// Resolved folders, and single files.
    readable: Vec<PathBuf>,
    writable: Vec<PathBuf>,
    pub may_overwrite: bool,
    written: BTreeSet<PathBuf>,
    /// Puts a question to the user instead of refusing.
    pub ask: Option<fn(&str) -> bool>,
}

impl Files {
    pub fn allow_read(&mut self, path: &Path) -> Result<()> {
        fs::metadata(path).map_err(|error| Error::io("find", path, &error))?;
        self.readable.push(resolve(path)?);
        Ok(())
    }

    pub fn allow_write(&mut self, folder: &Path) -> Result<()> {
        self.writable.push(fs::canonicalize(folder).map_err(|error| Error::io("find", folder, &error))?);
        Ok(())
    }

    /// Lets scripts replace a file that the user has saved from this process.
    pub fn note_written(&mut self, path: &Path) {
        self.written.extend(resolve(path));
    }

    /// Opens a file, if scripts may read it.
    pub fn open(&mut self, path: &Path) -> Result<fs::File> {
        self.check_read(path)?;
        fs::File::open(path).map_err(|error| Error::io("read", path, &error))
    }

    pub fn check_read(&mut self, path: &Path) -> Result<()> {
        let real = resolve(path)?;
        if self.readable.contains(&real) {
            return Ok(());
        }
        if !self.readable.iter().any(|folder| real.starts_with(folder)) {
            self.confirm(
                "read",
                path,
                &real,
                "it is outside the folders that scripts may read",
                "--allow-read",
            )?;
        }
        // Opening a pipe or a device could wait for ever.
        if fs::metadata(&real).is_ok_and(|found| !found.is_file()) {
            bail!("cannot read {}: it is not an ordinary file", path.display());
        }
        Ok(())
    }

    pub fn check_write(&mut self, path: &Path) -> Result<()> {
        let real = resolve(path)?;
        if !is_harmless(path) || !is_harmless(&real) {
            let allowed = ".rle, .mc, .cells and .lif (with or without .gz), .png, .svg, .gif and .csv";
            return Err(refusal("write", path, &format!("scripts write only {allowed}")));
        }
        if fs::symlink_metadata(&real).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return Err(refusal(
                "write",
                path,
                "it is a broken link or a special file, which --allow-write cannot cover",
            ));
        }
        if self.written.contains(&real) {
            return Ok(());
        }
        let is_hidden = |below: &Path| below.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
        let places: Vec<&Path> =
            self.writable.iter().filter_map(|folder| real.strip_prefix(folder).ok()).collect();
        if places.iter().all(|below| is_hidden(below)) {
            let why = if places.is_empty() {
                "it is outside the folders that scripts may write"
            } else {
                "it is hidden, or in a hidden folder"
            };
            self.confirm("write", path, &real, why, "--allow-write")?;
        }
        if real.exists() && !self.may_overwrite {
            self.confirm("replace", path, &real, "it already exists", "--overwrite")?;
        }
        Ok(())
    }

    fn confirm(&self, verb: &str, path: &Path, real: &Path, why: &str, flag: &str) -> Result<()> {
        if self
            .ask
            .is_some_and(|ask| ask(&one_line(&format!("Let the script {verb} {} ({why})?", real.display()))))
        {
            return Ok(());
        }
        let folder = if flag == "--overwrite" { "" } else { " DIR" };
        Err(refusal(verb, path, &format!("{why}; {flag}{folder} allows that")))
    }
}

fn refusal(verb: &str, path: &Path, why: &str) -> Error {
    Error::new(ErrorKind::Refused, format!("the sandbox refuses to {verb} {}: {why}", path.display()))
}

fn is_harmless(path: &Path) -> bool {
    match extension(path).as_str() {
        "gz" => Format::from_extension(&extension(&path.with_extension(""))).is_some(),
        "png" | "svg" | "gif" | "csv" => true,
        other => Format::from_extension(other).is_some(),
    }
}

/// The place that a path names, whether or not anything is there.
pub(super) fn resolve(path: &Path) -> Result<PathBuf> {
    if path.as_os_str().is_empty() || path.as_os_str().len() > 4096 {
        bail!("\"{}\" is not a file name", excerpt(&path.to_string_lossy()));
    }
    let mut real = PathBuf::new();
    for component in std::path::absolute(path).map_err(|error| Error::io("find", path, &error))?.components()
    {
        match component {
            Component::ParentDir => drop(real.pop()),
            Component::Normal(name) => {
                real.push(name);
                real = fs::canonicalize(&real).unwrap_or(real);
            }
            other => real.push(other),
        }
    }
    Ok(real)
}
