//! Saving a search as it goes. Each save adds the new soups to whatever the file holds by then.

use std::path::{Path, PathBuf};

use super::result_file::{update, write_beside};
use crate::analysis::tally::Tally;
use crate::budget::Budget;
use crate::error::{Error, Result};

pub(super) struct Checkpoint {
    path: PathBuf,
    /// The search's own tally at its last save.
    saved: Tally,
    /// The file after that save, with what others have added.
    pub in_file: Tally,
}

#[derive(PartialEq)]
pub(super) enum Saved {
    Added,
    /// Another search has done some of the same soups. Counts cannot be taken apart, so none of the new
    /// soups were added, and the search must [restart](Checkpoint::restart).
    Overlap,
}

impl Checkpoint {
    /// Writes the file at once, so that one that cannot be written is found before the work.
    pub fn open(path: &Path, empty: &Tally) -> Result<Self> {
        // `/dev/stdout` would no longer lead to its file once that has been replaced.
        let path = path.canonicalize().ok().filter(|_| path.is_symlink()).unwrap_or(path.into());
        let in_file = update(&path, |old| {
            let Some(old) = old else { return Ok(empty.clone()) };
            let held = old.read()?;
            empty
                .check_can_add(&held)
                .map_err(|error| error.at(format_args!("cannot carry on from {}", path.display())))?;
            Ok(held)
        })?;
        Ok(Self { path, saved: in_file.clone(), in_file })
    }

    /// The tally to carry on from.
    pub fn restart(&mut self) -> Tally {
        self.saved = self.in_file.clone();
        self.saved.clone()
    }

    /// `tally` is what [`restart`](Self::restart) gave, and the soups searched since.
    pub fn save(&mut self, tally: &Tally) -> Result<Saved> {
        let mut outcome = Saved::Added;
        self.in_file = update(&self.path, |old| {
            let Some(old) = old else { return Ok(tally.clone()) };
            let mut held = old.read()?;
            if held.has_soups_of(&self.saved) {
                outcome = held.add(tally.since(&self.saved)).map_or(Saved::Overlap, |()| Saved::Added);
                return Ok(held);
            }
            // Something has replaced the file, so all that it lost goes back in.
            if let Some(whole) = tally.in_place_of(&held) {
                return Ok(whole);
            }
            let place = format_args!("cannot add to {}, which was replaced", self.path.display());
            held.check_can_add(tally).map_err(|error| error.at(place))?;
            held.add(tally.clone()).map(|()| held)
        })?;
        if outcome == Saved::Added {
            self.saved = tally.clone();
        }
        Ok(outcome)
    }

    /// The save after a stop or an error, which waits for the lock whatever limit or signal has come.
    pub fn save_last(&mut self, tally: &Tally) -> Result<()> {
        let unlimited = Budget::new().with_max_memory(u64::MAX);
        unlimited.enter(|| self.save(tally).map(drop).map_err(|error| self.save_elsewhere(tally, error)))
    }

    /// After a last save has failed, tries another name, and adds that to the error.
    fn save_elsewhere(&self, tally: &Tally, error: Error) -> Error {
        match write_beside(&self.path, "new", None, |out| tally.write(out)) {
            Ok(name) => {
                Error::new(error.kind(), format!("{error}; this search is kept in {}", name.display()))
            }
            Err(_) => error,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::analysis::search::Search;
    use crate::analysis::tally::Part;

    fn extend(mut tally: Tally, seed: &str, soups: u64) -> Tally {
        let wanted = Part { seed: seed.into(), from: 0, soups };
        let search = Search { rule: Default::default(), symmetry: "C1".parse().unwrap(), wanted };
        search.run(&mut tally, &mut |_| Ok(())).unwrap();
        tally
    }

    fn empty() -> Tally {
        Tally::new("B3/S23".into(), "C1".into())
    }

    #[test]
    fn two_searches_add_up_whoever_saves_when() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("c.json");
        let mut files = [(); 2].map(|()| Checkpoint::open(&path, &empty()).unwrap());
        let mut tallies = files.each_mut().map(Checkpoint::restart);
        for (who, seed, soups) in [(0, "b", 3), (1, "a", 8), (1, "a", 9), (0, "b", 12), (1, "a", 14)] {
            tallies[who] = extend(tallies[who].clone(), seed, soups);
            assert!(files[who].save(&tallies[who]).unwrap() == Saved::Added);
        }
        assert_eq!(Tally::read(&path).unwrap(), extend(extend(empty(), "a", 14), "b", 12));

        // The first has not seen the second's last soups, and does some of them again.
        assert!(files[0].save(&extend(tallies[0].clone(), "a", 16)).unwrap() == Saved::Overlap);
        let redone = extend(files[0].restart(), "a", 16);
        assert!(files[0].save(&redone).unwrap() == Saved::Added);
        assert_eq!(Tally::read(&path).unwrap(), extend(extend(empty(), "a", 16), "b", 12));
    }

    #[test]
    fn a_file_that_changes_under_a_search_loses_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("c.json");
        let put = |tally: &Tally| tally.write(&mut fs::File::create(&path).unwrap()).unwrap();
        let (mut file, own) = (Checkpoint::open(&path, &empty()).unwrap(), extend(empty(), "a", 6));
        let mut saved = || file.save(&own).map(|_| Tally::read(&path).unwrap());
        saved().unwrap();
        fs::remove_file(&path).unwrap();
        assert_eq!(saved().unwrap(), own);
        put(&extend(empty(), "a", 2));
        assert_eq!(saved().unwrap(), own);
        put(&extend(empty(), "b", 2));
        assert_eq!(saved().unwrap(), extend(own.clone(), "b", 2));
        fs::write(&path, fs::read_to_string(&path).unwrap().replacen('{', r#"{"note": 1,"#, 1)).unwrap();
        assert_eq!(saved().unwrap().to_json()["note"], 1);

        put(&extend(extend(empty(), "a", 2), "b", 2));
        assert!(saved().unwrap_err().to_string().contains("overlap"));
        fs::write(&path, "3o!").unwrap();
        let error = saved().unwrap_err();
        assert!(file.save_elsewhere(&own, error).to_string().ends_with("c.json.new1"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "3o!");
        assert_eq!(Tally::read(&folder.path().join("c.json.new1")).unwrap(), own);
    }
}
