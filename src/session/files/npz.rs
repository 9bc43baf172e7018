//! A whole board as NumPy's `.npz`. It is a stored format, which docs/formats.md describes.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::array::{Array, damaged, write_header};
use crate::error::{Error, Result, bail};
use crate::format::{Format, ReadOptions, stream_error};
use crate::model::{
    Area, Cells, Description, Layer, Model, Number, Painting, STATE, Shape, Start, checked_bits,
};
use crate::pattern::{About, Pattern};
use crate::save::extension;
use crate::session::world::WorldSnapshot;
use crate::text::{excerpt, near_miss, one_line, shorten};
use crate::tree::Planes;
use crate::{budget, memory};

const VERSION: u64 = 1;
/// The array that holds all but the cells. No field can have this name.
const RECORD: &str = "lifebox-model";
const MAX_RECORD_BYTES: u64 = 256 << 20;
/// So many items are written between two looks at the budget.
const CHUNK: usize = 1 << 16;

/// The grid's size is that of the arrays.
#[derive(Serialize, Deserialize)]
struct Record {
    version: u64,
    wraps: bool,
    board: Board,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Board {
    Model {
        generation: i64,
        seed: u64,
        params: BTreeMap<String, Number>,
        rule: Box<Description>,
    },
    /// Under any other rule: RLE without cells, which has the rule, its table, the generation and the comments.
    Rle(String),
}

/// All that a later version is sure to have.
#[derive(Deserialize)]
pub(super) struct Versioned {
    pub version: u64,
}

pub(super) fn area_of(pattern: &Pattern) -> Result<Area> {
    let grid = pattern.about.grid_or_plane();
    Area::of(grid).or_else(|_| {
        bail!(".npz needs a torus or dead edges, not the {}; .rle and .mc hold any grid", grid.describe())
    })
}

/// For cells that have nothing but the states of a pattern's rule.
fn shape_of(pattern: &Pattern) -> Shape {
    Shape {
        states: pattern.rule().map_or(256, |rule| rule.states()),
        label: Default::default(),
        neighborhood: Default::default(),
        range: 1,
        fields: Vec::new(),
        params: Vec::new(),
    }
}

pub(super) fn write(snapshot: &WorldSnapshot, out: &mut dyn Write) -> Result<()> {
    match snapshot {
        WorldSnapshot::Model(model) => {
            let names = model.shape().params.iter().map(|param| param.name.clone());
            let board = Board::Model {
                generation: model.generation(),
                seed: model.seed(),
                params: names.zip(model.params().iter().copied()).collect(),
                rule: Description::of(model.definition()).into(),
            };
            write_arrays(board, model.shape(), model.cells(), out)
        }
        WorldSnapshot::Board(pattern) => {
            let (area, shape) = (area_of(pattern)?, shape_of(pattern));
            let states = pattern
                .on_grid(pattern.about.grid_or_plane())?
                .checked_planes_under(&pattern.rule().cloned().unwrap_or_default())?;
            let (mut cells, mut rle) = (Cells::new(area, &shape)?, Vec::new());
            Painting::new(states.occupied(), &states)?.apply(&mut cells);
            Format::Rle
                .write_text(&Pattern::new(Planes::default(), About::clone(&pattern.about)), &mut rle)?;
            write_arrays(Board::Rle(String::from_utf8_lossy(&rle).into()), &shape, &cells, out)
        }
    }
}

fn write_arrays(board: Board, shape: &Shape, cells: &Cells, out: &mut dyn Write) -> Result<()> {
    let area = cells.area();
    let record = serde_json::to_vec(&Record { version: VERSION, wraps: area.wraps, board });
    let record = record.map_err(|error| Error::invalid(error.to_string()))?;
    check_record_size(record.len() as u64)?;

    let mut zip = ZipWriter::new_stream(FailingOnce(Some(out)));
    let start = |zip: &mut ZipWriter<_>, name: &str, kind: &str, sides: &[u64]| {
        // Deflating floats is slow, and saves little.
        let options = match kind {
            "<f8" => SimpleFileOptions::default().compression_method(CompressionMethod::STORE),
            _ => SimpleFileOptions::default().compression_level(Some(1)),
        };
        zip.start_file(format!("{name}.npy"), options.large_file(area.len() >= 1 << 28))
            .map_err(zip_error)?;
        write_header(zip, kind, sides)
    };
    let put = |zip: &mut ZipWriter<_>, bytes: &[u8]| {
        budget::check().and(zip.write_all(bytes).map_err(stream_error))
    };
    let sides = [area.height as u64, area.width as u64];
    start(&mut zip, "state", "|u1", &sides)?;
    cells.states().chunks(CHUNK).try_for_each(|states| put(&mut zip, states))?;
    for (layer, name) in shape.layer_names().enumerate().skip(1) {
        start(&mut zip, name, if shape.start(layer).is_whole() { "<i8" } else { "<f8" }, &sides)?;
        for chunk in cells.field(layer).chunks(CHUNK) {
            put(&mut zip, chunk.iter().map(|bits| bits.to_le_bytes()).collect::<Vec<_>>().as_flattened())?;
        }
    }
    start(&mut zip, RECORD, &format!("|S{}", record.len()), &[])?;
    put(&mut zip, &record)?;
    zip.finish().map(drop).map_err(zip_error)
}

/// Also returns a warning for each array that is no part of the board.
pub(super) fn read(file: impl Read + Seek, start: Start) -> Result<(WorldSnapshot, Vec<String>)> {
    let mut zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    let mut indices = arrays_in(&zip)?;
    let Some(index) = indices.remove(RECORD) else {
        bail!(
            "there is no model in it, since it lacks the array `{RECORD}`; to change one that lifebox saved, keep \
             all its arrays, as in np.savez(path, **{{**np.load(old), \"u\": u}})"
        )
    };
    let record =
        Array::open(&mut zip, index).and_then(read_record).map_err(|error| in_array(RECORD, error))?;
    let snapshot = match record.board {
        Board::Model { generation, seed, params, rule } => {
            let definition = rule.into_definition(start)?;
            let cells = read_cells(&mut zip, &mut indices, &definition.shape, record.wraps)?;
            let mut model = Model::from_parts(definition, cells, generation, seed)?;
            params.iter().try_for_each(|(name, &value)| model.set_param(name, value))?;
            WorldSnapshot::Model(model)
        }
        Board::Rle(text) => {
            let empty =
                ReadOptions::new().read_from(text.as_bytes()).map_err(|error| in_array(RECORD, error))?;
            let cells = read_cells(&mut zip, &mut indices, &shape_of(&empty), record.wraps)?;
            let Area { width, height, wraps } = cells.area();
            let grid = format!("{}{width},{height}", if wraps { 'T' } else { 'P' }).parse()?;
            let about = About { grid: Some(grid), ..About::clone(&empty.about) };
            WorldSnapshot::Board(Pattern::new(cells.planes(), about))
        }
    };
    let unused =
        |name: &String| format!("the array `{}` is no field of the rule, and is left out", excerpt(name));
    Ok((snapshot, indices.keys().take(20).map(unused).collect()))
}

/// Takes the arrays that it reads out of `indices`. Nothing large is allocated until all are known to be there, and of
/// one size.
fn read_cells(
    zip: &mut ZipArchive<impl Read + Seek>,
    indices: &mut BTreeMap<String, usize>,
    shape: &Shape,
    wraps: bool,
) -> Result<Cells> {
    let (mut layers, mut size) = (Vec::new(), None);
    for name in shape.layer_names() {
        let Some(index) = indices.remove(name) else {
            let others = indices.keys().map(String::as_str).filter(|name| shape.layer_named(name).is_none());
            let hint = near_miss(name, others).map(|other| format!("; is it `{}`?", excerpt(other)));
            bail!("the array `{name}` is missing{}", hint.unwrap_or_default())
        };
        let own =
            Array::open(zip, index).and_then(|array| array.size()).map_err(|error| in_array(name, error))?;
        let (width, height) = *size.get_or_insert(own);
        if own != (width, height) {
            bail!("`{name}` has {} rows of {}, but `state` has {height} of {width}", own.1, own.0);
        }
        layers.push((name, index));
    }
    let (width, height) = size.unwrap_or_default();
    let side = |side| usize::try_from(side).unwrap_or(usize::MAX);
    let mut cells = Cells::new(Area { width: side(width), height: side(height), wraps }, shape)?;
    for (layer, (name, index)) in layers.into_iter().enumerate() {
        let read = Array::open(zip, index).and_then(|array| read_layer(array, shape, layer, &mut cells));
        read.map_err(|error| in_array(name, error))?;
    }
    Ok(cells)
}

/// Whether it is a zip that has a model or is named like one. The file is left at its start, and a pipe is not touched.
pub(super) fn is_npz(mut file: &File, path: &Path) -> bool {
    let Some(about) = file.metadata().ok().filter(|about| about.is_file()) else { return false };
    let (mut mark, is_named) = ([0; 2], extension(path) == "npz");
    let is_zip = file.read_exact(&mut mark).is_ok() && mark == *b"PK";
    let has_record = |zip| arrays_in(&zip).is_ok_and(|arrays| arrays.contains_key(RECORD));
    let is_npz = match is_named {
        true => is_zip || about.len() < 2,
        false => is_zip && ZipArchive::new(BufReader::new(file)).is_ok_and(has_record),
    };
    file.rewind().is_ok() && is_npz
}

/// Their names and indices.
fn arrays_in(zip: &ZipArchive<impl Read + Seek>) -> Result<BTreeMap<String, usize>> {
    let mut arrays = BTreeMap::new();
    for index in 0..zip.len() {
        budget::check()?;
        let file = zip.by_index_data(index).map_err(damaged)?;
        arrays
            .extend(file.name().map_err(damaged)?.strip_suffix(".npy").map(|name| (name.to_owned(), index)));
    }
    Ok(arrays)
}

fn in_array(name: &str, error: Error) -> Error {
    error.at(format_args!("the array `{name}`"))
}

fn check_record_size(bytes: u64) -> Result<()> {
    if bytes > MAX_RECORD_BYTES {
        let limit = memory::describe(MAX_RECORD_BYTES.into());
        bail!("the model's code and what it has captured take more than {limit}, which is the limit");
    }
    Ok(())
}

fn read_record(array: Array<'_>) -> Result<Record> {
    check_record_size(array.bytes())?;
    // The text, and the values that are made of it.
    budget::reserve(6 * u128::from(array.bytes()), || "the model's code".into())?;
    let text = array.read_text()?;
    let wrong = |error: serde_json::Error| {
        Error::invalid(format!(
            "it does not describe a model: {}",
            one_line(&shorten(&error.to_string(), 200))
        ))
    };
    let Versioned { version } = serde_json::from_str(&text).map_err(wrong)?;
    if version > VERSION {
        bail!("it is of version {version}, from a newer lifebox; this one reads version {VERSION}");
    }
    serde_json::from_str(&text).map_err(wrong)
}

fn read_layer(array: Array<'_>, shape: &Shape, layer: Layer, cells: &mut Cells) -> Result<()> {
    let width = cells.area().width;
    array.read_numbers(|x, y, value| {
        let Ok(bits) = checked_bits(shape, layer, value) else {
            let held = match shape.start(layer) {
                _ if layer == STATE => format!("a state is a whole number from 0 to {}", shape.states - 1),
                Number::Whole(_) => "this field holds whole numbers of 64 bits".into(),
                Number::Real(_) => "a field holds finite numbers".into(),
            };
            bail!("row {y}, column {x} is {value}, but {held}")
        };
        cells.set_bits(layer, y * width + x, bits);
        Ok(())
    })
}

pub(super) fn zip_error(error: zip::result::ZipError) -> Error {
    match error {
        zip::result::ZipError::Io(error) => stream_error(error),
        error => Error::invalid(error.to_string()),
    }
}

/// Discards all that follows a failure. A `ZipWriter` that is dropped writes on, and prints what goes wrong.
pub(super) struct FailingOnce<'a>(pub Option<&'a mut dyn Write>);

impl Write for FailingOnce<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(out) = self.0.take() {
            out.write_all(bytes)?;
            self.0 = Some(out);
        }
        Ok(bytes.len())
    }

    /// The owner of the stream flushes it.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
