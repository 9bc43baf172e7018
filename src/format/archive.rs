//! Zip files: patterns, and the rule tables that they need. Nothing is unpacked to the disk.

use std::io::Read;

use flate2::bufread::DeflateDecoder;
use rawzip::extra_fields::ExtraFieldId;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipFileHeaderRecord, ZipSliceArchive};
use rustc_hash::FxHashMap;

use super::lines::{MAX_TEXT_BYTES, read_whole};
use super::source::{Source, Wanted};
use super::{image, text};
use crate::budget;
use crate::error::{Error, Result, bail};
use crate::memory;
use crate::pattern::Pattern;
use crate::rule::MAX_TABLE_BYTES;
use crate::text::{counted, excerpt, grouped, near_miss, one_line, shorten};

const MAX_MEMBERS: usize = 20_000;
const MAX_LISTED: usize = 40;

const PATTERNS: [&str; 7] = ["rle", "mc", "cells", "lif", "life", "mcl", "l"];
const TABLES: [&str; 3] = ["rule", "table", "tree"];

type Zip = ZipSliceArchive<Vec<u8>>;

struct Member {
    place: ZipArchiveEntryWayfinder,
    name: String,
    size: u64,
    method: CompressionMethod,
    is_encrypted: bool,
}

impl Member {
    fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    fn is_among(&self, extensions: &[&str]) -> bool {
        let name = self.name.to_lowercase();
        name.trim_end_matches(".gz").rsplit_once('.').is_some_and(|(_, last)| extensions.contains(&last))
    }

    /// It is not read beyond the size that it claims, and its checksum is tested at its end.
    fn open<'z>(&self, zip: &'z Zip) -> Result<impl Read + 'z> {
        let entry = zip.get_entry(self.place).map_err(damaged)?;
        let unpacked: Box<dyn Read> = match self.method {
            _ if self.is_encrypted => bail!("it has a password; unpack the zip first"),
            CompressionMethod::STORE => Box::new(entry.data()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.data())),
            method => bail!("its compression method, {method}, is not supported; unpack the zip first"),
        };
        Ok(entry.verifying_reader(unpacked).take(self.size.saturating_add(1)))
    }

    fn locate(&self, error: Error) -> Error {
        error.at(one_line(&shorten(&self.name, 200)))
    }
}

fn damaged(error: rawzip::Error) -> Error {
    Error::invalid(format!(
        "cannot read the zip, which is cut short or damaged: {}",
        one_line(&error.to_string())
    ))
}

/// An old-fashioned name may have its Unicode beside it, after a version and the name's checksum.
fn name_of(file: &ZipFileHeaderRecord<'_>) -> String {
    let path = file.file_path();
    let start = [&[1][..], &rawzip::crc32(path.as_ref()).to_le_bytes()].concat();
    let mut fields = file.extra_fields().filter(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH);
    let unicode = fields.find_map(|(_, field)| field.strip_prefix(&start[..]));
    String::from_utf8_lossy(unicode.unwrap_or(path.as_ref())).replace('\\', "/")
}

/// Of files with one name the last counts, as it would after unpacking.
fn members(zip: &Zip) -> Result<Vec<Member>> {
    let (mut members, mut places) = (Vec::new(), FxHashMap::default());
    for (count, file) in zip.entries().enumerate() {
        budget::check()?;
        if count == MAX_MEMBERS {
            bail!("the zip has more than {} files, which is the limit", grouped(MAX_MEMBERS));
        }
        // Padding may follow the directory.
        if file.is_err() && count as u64 >= zip.entries_hint() {
            break;
        }
        let file = file.map_err(damaged)?;
        let member = Member {
            place: file.wayfinder(),
            name: name_of(&file),
            size: file.uncompressed_size_hint(),
            method: file.compression_method(),
            is_encrypted: file.flags().is_encrypted(),
        };
        // macOS adds a hidden twin of each file.
        let is_hidden = member.file_name().starts_with('.');
        if member.name.ends_with('/') || file.mode().is_symlink() || is_hidden {
            continue;
        }
        // Names that are not UTF-8 can differ and yet read alike.
        let place =
            *places.entry((member.name.clone(), file.file_path().as_ref().to_vec())).or_insert(members.len());
        match members.get_mut(place) {
            Some(earlier) => *earlier = member,
            None => members.push(member),
        }
    }
    Ok(members)
}

pub(super) fn read(reader: impl Read, source: &Source, wanted: Wanted<'_>) -> Result<Vec<Pattern>> {
    let zip = ZipArchive::from_slice(read_whole(reader, "zip")?).map_err(damaged)?;
    let members = members(&zip)?;
    let chosen = choose(&members, source, wanted)?;
    let tables: Vec<_> = members.iter().filter(|member| member.is_among(&TABLES)).collect();
    check_size(&chosen, "patterns", MAX_TEXT_BYTES)?;
    check_size(&tables, "rule tables", MAX_TABLE_BYTES as u64)?;

    let mut source = Source { path: String::new(), ..source.clone() };
    for table in tables {
        let bytes = table.open(&zip).and_then(|file| read_whole(file, "table"));
        let bytes = bytes.map_err(|error| table.locate(error))?;
        source.library.carry(Some(table.file_name()), &String::from_utf8_lossy(&bytes), 1);
    }
    let mut patterns = Vec::new();
    for member in chosen {
        let file = member.open(&zip).map_err(|error| member.locate(error))?;
        let found = match member.is_among(&["png"]) {
            true => image::read(file, &source).map(|pattern| vec![pattern]),
            false => text::read(file, &source, if wanted == Wanted::All { wanted } else { Wanted::Only }),
        };
        patterns.extend(found.map_err(|error| member.locate(error))?);
    }
    Ok(patterns)
}

fn check_size(members: &[&Member], what: &str, limit: u64) -> Result<()> {
    if members.iter().map(|member| u128::from(member.size)).sum::<u128>() > limit.into() {
        bail!("the zip's {what} unpack to more than {}, which is the limit", memory::describe(limit.into()));
    }
    Ok(())
}

fn choose<'a>(members: &'a [Member], source: &Source, wanted: Wanted<'_>) -> Result<Vec<&'a Member>> {
    let among =
        |extensions: &[&str]| members.iter().filter(|member| member.is_among(extensions)).collect::<Vec<_>>();
    // Pictures and text files are mostly documentation, so they count only where there is nothing else.
    let patterns =
        Some(among(&PATTERNS)).filter(|found| !found.is_empty()).unwrap_or_else(|| among(&["png", "txt"]));
    let listing = || {
        let names = patterns
            .iter()
            .take(MAX_LISTED)
            .map(|member| format!("\n  {}", one_line(&shorten(&member.name, 200))));
        let more = (patterns.len() > MAX_LISTED)
            .then(|| format!("\n  and {} more", grouped(patterns.len() - MAX_LISTED)));
        names.chain(more).collect::<String>()
    };
    match wanted {
        Wanted::Named(name) if let Some(member) = members.iter().find(|member| member.name == name) => {
            Ok(vec![member])
        }
        _ if patterns.is_empty() => bail!("there is no pattern in the zip"),
        Wanted::Named(name) => match near_miss(name, patterns.iter().map(|member| member.name.as_str())) {
            Some(meant) => bail!("the zip has no `{}`; did you mean `{}`?", excerpt(name), one_line(meant)),
            None => bail!("the zip has no `{}`; it has{}", excerpt(name), listing()),
        },
        Wanted::Only if patterns.len() > 1 => {
            let path = if source.path.is_empty() { "FILE.zip" } else { &source.path };
            bail!(
                "the zip holds {}; choose one as {path}/NAME:{}",
                counted(patterns.len(), "pattern"),
                listing()
            )
        }
        _ => Ok(patterns),
    }
}
