//! Opening and saving a board that may be a model. Only `.npz` and `.boards` are handled here;
//! the other formats hold patterns.

mod array;
mod game;
mod npz;

use std::fs::File;
use std::path::Path;

pub(crate) use self::game::BOARDS_EXTENSION;
use super::Boards;
use super::world::WorldSnapshot;
use crate::error::{Error, Result};
use crate::format::ReadOptions;
use crate::format::atomic::Destination;
use crate::format::read::first;
use crate::model::Start;
use crate::pattern::Pattern;
use crate::render::ImageOptions;
use crate::save::{Target, check_not_of_model, extension};

/// What a file holds, and what was lost or doubtful in reading it.
pub(crate) struct Opened {
    pub snapshot: WorldSnapshot,
    /// All that it holds, if that is more than one board. The snapshot is then the current one.
    pub boards: Option<Boards<WorldSnapshot>>,
    pub warnings: Vec<String>,
}

impl Opened {
    /// `open` may refuse a path, and `may_look_in` a folder of tables.
    pub fn read(
        path: &Path,
        options: &ReadOptions,
        start: Start,
        mut open: impl FnMut(&Path) -> Result<File>,
        may_look_in: impl Fn(&Path) -> bool,
    ) -> Result<Self> {
        let file = match open(path) {
            Ok(file) if game::has_boards(&file, path) => {
                let (boards, warnings) =
                    game::read(file, options, start).map_err(|error| error.at(path.display()))?;
                let (snapshot, is_one) = (boards.current().clone(), boards.iter().len() == 1);
                return Ok(Self { snapshot, boards: (!is_one).then_some(boards), warnings });
            }
            Ok(file) if npz::is_npz(&file, path) => {
                let (snapshot, warnings) =
                    npz::read(file, start).map_err(|error| error.at(path.display()))?;
                return Ok(Self { snapshot, boards: None, warnings });
            }
            other => other,
        };
        // Opening it again could ask the user again.
        let mut file = Some(file);
        let open = |path: &Path| file.take().unwrap_or_else(|| open(path));
        options.read_via(path, false, open, may_look_in).and_then(first).map(Self::from)
    }

    /// For a reader that has no use for the other boards.
    pub fn only_current(mut self) -> Self {
        if let Some(boards) = self.boards.take() {
            let (count, name) = (boards.iter().len(), boards.name());
            self.warnings.push(format!("it holds {count} boards, of which only \"{name}\" is used"));
        }
        self
    }
}

impl From<Pattern> for Opened {
    fn from(pattern: Pattern) -> Self {
        Self { warnings: pattern.warnings().into(), snapshot: WorldSnapshot::Board(pattern), boards: None }
    }
}

impl WorldSnapshot {
    /// Fails if the format that a name asks for does not exist, or would drop a model's fields or code.
    pub fn check_name(&self, path: &Path) -> Result<()> {
        let failed = |error: Error| error.at(format_args!("cannot save {}", path.display()));
        match (self, extension(path) == "npz") {
            (Self::Model(_), true) => Ok(()),
            (Self::Model(_), false) if Target::of(path)?.is_picture() => Ok(()),
            (Self::Model(_), false) => {
                Err(failed(Error::invalid("only .npz holds a model, with its fields and its code")))
            }
            (Self::Board(pattern), true) => {
                check_not_of_model(pattern, path)?;
                npz::area_of(pattern).map(drop).map_err(failed)
            }
            (Self::Board(_), false) => Target::of(path).map(drop),
        }
    }

    /// Returns a warning if Golly would misread the file.
    pub fn save(&self, path: &Path) -> Result<Option<String>> {
        self.write(&Destination::of(path)?, &ImageOptions::new())
    }

    /// Like [`save`](Self::save), to a place that is already settled.
    pub fn write(&self, file: &Destination, options: &ImageOptions) -> Result<Option<String>> {
        self.check_name(file.path())?;
        if extension(file.path()) == "npz" {
            return file.write(|out| npz::write(self, out)).map(|()| None);
        }
        match (self, Target::of(file.path())?) {
            (Self::Board(pattern), target) => target.write(pattern, file, options),
            (Self::Model(model), picture) => picture.draw(&*model.picture(), file, options).map(|()| None),
        }
    }
}
