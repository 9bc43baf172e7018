//! Several boards in one `.boards` file. It is a stored format, which docs/formats.md describes.

use std::fs::File;
use std::io::{BufReader, Read, Seek, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::npz::{self, FailingOnce, Versioned, zip_error};
use crate::error::{Error, Result, bail};
use crate::format::atomic::Destination;
use crate::format::{Format, ReadOptions, stream_error};
use crate::model::Start;
use crate::save::extension;
use crate::session::{Boards, WorldSnapshot};
use crate::text::{excerpt, one_line, shorten};

pub(crate) const BOARDS_EXTENSION: &str = "boards";
const VERSION: u64 = 1;
const RECORD: &str = "lifebox-boards.json";
const MAX_RECORD_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Record {
    version: u64,
    boards: Vec<Entry>,
    current: String,
    side_by_side: Option<[String; 2]>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    file: String,
}

impl Boards<WorldSnapshot> {
    /// Those that are no models are written as RLE or else as macrocell.
    pub fn write(&self, file: &Destination, as_rle: bool) -> Result<()> {
        let (format, kind) = if as_rle { (Format::Rle, "rle") } else { (Format::Macrocell, "mc") };
        // A model is read in place, so it must not be compressed.
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::STORE);
        file.write(|out| {
            let (mut zip, mut boards) = (ZipWriter::new_stream(FailingOnce(Some(out))), Vec::new());
            for (number, (name, board)) in (1..).zip(self.iter()) {
                let file =
                    format!("{number}.{}", if let WorldSnapshot::Model(_) = board { "npz" } else { kind });
                zip.start_file(file.as_str(), options.large_file(true)).map_err(zip_error)?;
                match board {
                    WorldSnapshot::Board(pattern) => format.write_text(pattern, &mut zip)?,
                    model => npz::write(model, &mut zip)?,
                }
                boards.push(Entry { name: name.into(), file });
            }
            let (current, side_by_side) =
                (self.name().into(), self.pair().map(|pair| pair.map(String::from)));
            let record =
                serde_json::to_vec_pretty(&Record { version: VERSION, boards, current, side_by_side });
            zip.start_file(RECORD, options).map_err(zip_error)?;
            zip.write_all(&record.map_err(|error| Error::invalid(error.to_string()))?)
                .map_err(stream_error)?;
            zip.finish().map(drop).map_err(zip_error)
        })
    }
}

/// Whether it is named like one or is a zip with their list. The file is left at its start, and a pipe is not touched.
pub(super) fn has_boards(mut file: &File, path: &Path) -> bool {
    if !file.metadata().is_ok_and(|about| about.is_file()) {
        return false;
    }
    let mut mark = [0; 2];
    let has_record = file.read_exact(&mut mark).is_ok()
        && mark == *b"PK"
        && ZipArchive::new(BufReader::new(file)).is_ok_and(|zip| zip.index_for_name(RECORD).is_some());
    file.rewind().is_ok() && (has_record || extension(path) == BOARDS_EXTENSION)
}

/// The options are for the current board. Also returns what was doubtful.
pub(super) fn read(
    file: File,
    options: &ReadOptions,
    start: Start,
) -> Result<(Boards<WorldSnapshot>, Vec<String>)> {
    let mut zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    let mut text = Vec::new();
    zip.by_name(RECORD).map_err(damaged)?.take(MAX_RECORD_BYTES).read_to_end(&mut text).map_err(damaged)?;
    let Versioned { version } = serde_json::from_slice(&text).map_err(damaged)?;
    if version > VERSION {
        bail!("it is of version {version}, from a newer lifebox; this one reads version {VERSION}");
    }
    let Record { boards, current, side_by_side, .. } = serde_json::from_slice(&text).map_err(damaged)?;
    let files = boards.into_iter().map(|entry| (entry.name, entry.file)).collect();
    let (files, mut all, mut warnings) =
        (Boards::listed(files, &current, side_by_side.as_ref())?, Vec::new(), Vec::new());
    for (name, file) in files.iter() {
        let place = format!("the board \"{}\"", excerpt(name));
        let options = if name == current { options.clone() } else { ReadOptions::new() };
        let read = match file.ends_with(".npz") {
            true => zip.by_name_seek(file).map_err(damaged).and_then(|file| npz::read(file, start)),
            false => {
                zip.by_name(file).map_err(damaged).and_then(|file| options.read_from(file)).map(|pattern| {
                    let warnings = pattern.warnings().to_vec();
                    (WorldSnapshot::Board(pattern), warnings)
                })
            }
        };
        let (board, own) = read.map_err(|error| error.at(&place))?;
        warnings.extend(own.iter().map(|warning| format!("{place}: {warning}")));
        all.push((name.to_owned(), board));
    }
    Ok((Boards::listed(all, &current, side_by_side.as_ref())?, warnings))
}

fn damaged(error: impl ToString) -> Error {
    let cause = one_line(&shorten(&error.to_string(), 200));
    Error::invalid(format!("cannot read its boards, since it is cut short or damaged: {cause}"))
}
