//! Zip files: patterns, and the rule tables that they need. Nothing is unpacked to the disk.

use std::io::{Cursor, Read};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::source::{MAX_TEXT_BYTES, Source, Wanted, read_whole};
use super::{png, text};
use crate::budget;
use crate::encoding::decode;
use crate::error::{Error, Result, bail};
use crate::memory;
use crate::pattern::Pattern;
use crate::rule::MAX_TABLE_BYTES;
use crate::text::{counted, excerpt, grouped, near_miss, one_line, shorten};

const MAX_MEMBERS: usize = 20_000;
const MAX_LISTED: usize = 40;

const PATTERNS: [&str; 7] = ["rle", "mc", "cells", "lif", "life", "mcl", "l"];
const TABLES: [&str; 3] = ["rule", "table", "tree"];

pub(crate) fn is_pattern_name(path: &Path) -> bool {
    ends_in(&path.to_string_lossy(), &PATTERNS)
}

/// The file may be packed with gzip.
fn ends_in(name: &str, extensions: &[&str]) -> bool {
    let name = name.to_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').is_some_and(|(_, last)| extensions.contains(&last))
}

type Zip = ZipArchive<Cursor<Vec<u8>>>;

struct Member {
    index: usize,
    name: String,
    size: u64,
    method: CompressionMethod,
    is_encrypted: bool,
}

impl Member {
    fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// It is not read beyond the size that it claims, and its checksum is tested at its end.
    fn open<'z>(&self, zip: &'z mut Zip) -> Result<impl Read + use<'z>> {
        if self.is_encrypted {
            bail!("it has a password; unpack the zip first");
        }
        if ![CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&self.method) {
            bail!("it is neither stored nor deflated; unpack the zip first");
        }
        Ok(zip.by_index(self.index).map_err(damaged)?.take(self.size.saturating_add(1)))
    }

    fn locate(&self, error: Error) -> Error {
        error.at(one_line(&shorten(&self.name, 200)))
    }
}

fn damaged(error: ZipError) -> Error {
    Error::invalid(format!(
        "cannot read the zip, which is cut short or damaged: {}",
        one_line(&error.to_string())
    ))
}

/// One spelling for a path: with `/`, without `./`, and with accents composed, which macOS takes apart.
fn normal_name(name: &str) -> String {
    name.split(['/', '\\'])
        .filter(|part| !["", "."].contains(part))
        .collect::<Vec<_>>()
        .join("/")
        .nfc()
        .collect()
}

/// Of files with one name the last counts, as it would after unpacking.
fn members(zip: &Zip) -> Result<Vec<Member>> {
    if zip.len() > MAX_MEMBERS {
        bail!("the zip has more than {} files, which is the limit", grouped(MAX_MEMBERS));
    }
    let mut members = Vec::new();
    for index in 0..zip.len() {
        budget::check()?;
        let file = zip.by_index_data(index).map_err(damaged)?;
        let member = Member {
            index,
            name: normal_name(&file.name().map_err(damaged)?),
            size: file.size(),
            method: file.compression(),
            is_encrypted: file.encrypted(),
        };
        // macOS adds a hidden twin of each file.
        if file.is_file() && !member.file_name().starts_with('.') {
            members.push(member);
        }
    }
    Ok(members)
}

pub(super) fn read(reader: impl Read, source: &Source, wanted: Wanted<'_>) -> Result<Vec<Pattern>> {
    let mut zip = ZipArchive::new(Cursor::new(read_whole(reader, "zip")?)).map_err(damaged)?;
    let members = members(&zip)?;
    let chosen = choose(&members, source, wanted)?;
    let tables: Vec<_> = members.iter().filter(|member| ends_in(&member.name, &TABLES)).collect();
    check_size(&chosen, "patterns", MAX_TEXT_BYTES)?;
    check_size(&tables, "rule tables", MAX_TABLE_BYTES as u64)?;

    let mut source = Source { path: String::new(), ..source.clone() };
    for table in tables {
        let bytes = table.open(&mut zip).and_then(|file| read_whole(file, "table"));
        let bytes = bytes.map_err(|error| table.locate(error))?;
        source.library.carry(Some(table.file_name()), &decode(&bytes), 1);
    }
    let mut patterns = Vec::new();
    for member in chosen {
        let file = member.open(&mut zip).map_err(|error| member.locate(error))?;
        let found = match ends_in(&member.name, &["png"]) {
            true => png::read(file, &source),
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
    let among = |extensions: &[&str]| {
        members.iter().filter(|member| ends_in(&member.name, extensions)).collect::<Vec<_>>()
    };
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
        Wanted::Named(name)
            if let Some(member) = members.iter().rfind(|member| member.name == normal_name(name)) =>
        {
            Ok(vec![member])
        }
        _ if patterns.is_empty() && !among(&["npy"]).is_empty() => {
            bail!(
                "it holds NumPy's arrays, which only load(path) and the commands open, and only from an ordinary file"
            )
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
