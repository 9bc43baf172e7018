//! Where lifebox keeps its files between runs: the last few games, and the REPL's history.

use std::fs;
use std::path::PathBuf;

use etcetera::BaseStrategy;

use crate::error::{Error, Result, bail};

pub(crate) fn folder() -> Result<PathBuf> {
    let Ok(places) = etcetera::choose_base_strategy() else {
        bail!("there is no home folder to keep files in")
    };
    Ok(places.state_dir().unwrap_or_else(|| places.data_dir()).join("lifebox"))
}

/// Where to write one of the files.
pub(crate) fn place_for(name: &str) -> Result<PathBuf> {
    let folder = folder()?;
    fs::create_dir_all(&folder).map_err(|error| Error::io("create", &folder, &error))?;
    Ok(folder.join(name))
}
