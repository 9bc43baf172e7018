//! Replacing a file all at once, so that a failure leaves the old one whole.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use super::stream_error;
use crate::error::{Error, ErrorKind, Result};

/// Writes beside the file, and then takes its place. A link is followed, and permissions are kept.
pub(crate) fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    replace(path, fill).map_err(|error| match error.kind() {
        ErrorKind::Io | ErrorKind::Invalid => error.at(format_args!("cannot write {}", path.display())),
        _ => error,
    })
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let fill_file = |file: &File| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer)?;
        writer.flush().map_err(stream_error)
    };
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe cannot be replaced.
        return fill_file(&File::create(path).map_err(stream_error)?);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(Error::new(ErrorKind::Io, "it is read-only"));
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(stream_error)?;
    let folder = target.parent().unwrap_or(&target);
    fs::metadata(folder).map_err(stream_error)?;
    let create = |path: &Path| File::create_new(path);
    let temporary =
        tempfile::Builder::new().prefix(".lifebox-").make_in(folder, create).map_err(stream_error)?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions()).map_err(stream_error)?;
    }
    fill_file(temporary.as_file())?;
    temporary.as_file().sync_all().map_err(stream_error)?;
    temporary.persist(&target).map(drop).map_err(|failure| stream_error(failure.error))
}
