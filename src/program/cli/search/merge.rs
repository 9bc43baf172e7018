//! Adding up result files.

use std::path::{Path, PathBuf};

use super::result_file::update;
use crate::analysis::tally::Tally;
use crate::error::{Error, Result};
use crate::program::console;

pub(super) fn sum(files: &[PathBuf]) -> Result<Tally> {
    let [first, others @ ..] = files else { return Err(Error::invalid("there is nothing to merge")) };
    let mut sum = Tally::read(first)?;
    for path in others {
        sum.add(Tally::read(path)?)
            .map_err(|error| error.at(format_args!("cannot merge {}", path.display())))?;
    }
    Ok(sum)
}

/// Saves the sum as `target`. If that held anything that the sum lacks, a copy is kept.
pub(super) fn sum_into(files: &[PathBuf], target: &Path) -> Result<Tally> {
    // A search may be adding to the target, so as an input it is read only under the lock.
    let real = target.canonicalize().ok().filter(|real| real.is_file());
    let place = files.iter().position(|path| real.is_some() && path.canonicalize().ok() == real);
    let mut others = files.to_vec();
    let own = place.map(|place| others.remove(place));
    let others = (own.is_none() || !others.is_empty()).then(|| sum(&others)).transpose()?;
    let mut copy = None;
    let outcome = update(target, |old| {
        let (Some(others), None) = (&others, &own) else {
            let mut sum = old.map_or_else(|| Tally::read(target), |old| old.read())?;
            if let Some(others) = &others {
                others
                    .check_can_add(&sum)
                    .map_err(|error| error.at(format_args!("cannot merge {}", target.display())))?;
                sum.add(others.clone())?;
            }
            return Ok(sum);
        };
        let Some(old) = old else { return Ok(others.clone()) };
        if let Some(sum) = old.read().ok().and_then(|held| others.in_place_of(&held)) {
            return Ok(sum);
        }
        copy = Some(old.keep_copy()?);
        Ok(others.clone())
    });
    match (copy, &outcome) {
        (Some(copy), Ok(_)) => console::warn(&format!(
            "{} held something that is not in this sum; it is kept as {}",
            target.display(),
            copy.display()
        )),
        // The target is as it was.
        (Some(copy), Err(_)) => drop(std::fs::remove_file(copy)),
        (None, _) => {}
    }
    outcome
}
