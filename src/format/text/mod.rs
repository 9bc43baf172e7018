//! The text formats, one to a file, and going through a text that may hold several patterns and rule tables.

pub(crate) mod apgcode;
mod lines;
mod macrocell;
mod mcell;
mod naming;
mod notes;
mod output;
mod picture;
mod rle;
mod runs;
mod sniff;
mod tables;
mod write;

use std::io::Read;

use self::lines::{Line, Lines, MAX_COMMENT_BYTES};
use self::notes::Notes;
use self::sniff::Kind;
use self::tables::{Tables, starts_table};
pub(crate) use self::write::Format;
use super::source::{Source, Wanted};
use crate::error::{Result, bail};
use crate::pattern::Pattern;
use crate::text::{counted, excerpt};
use crate::tree::Planes;

pub(super) fn read(reader: impl Read, source: &Source, wanted: Wanted<'_>) -> Result<Vec<Pattern>> {
    let number = match wanted {
        Wanted::Only => Some(1),
        Wanted::Named(name) if let Ok(number @ 1..) = name.parse::<u64>() => Some(number),
        Wanted::Named(name) => bail!("it is no zip, so its patterns go by number, not `{}`", excerpt(name)),
        Wanted::All => None,
    };
    let (mut lines, mut tables, mut found, mut count) =
        (Lines::new(reader)?, Tables::default(), Vec::new(), 0);
    loop {
        count += 1;
        let is_wanted = number.is_none_or(|number| number == count);
        if is_wanted || count == 1 {
            let mut notes = Notes::new(source);
            let cells = read_one(&mut lines, &mut notes, &mut tables).map_err(|error| lines.locate(error))?;
            found.extend(is_wanted.then_some((notes, cells)));
        } else {
            skip_pattern(&mut lines)?;
        }
        // A file that is opened as one pattern gives that all its comments, as in Golly.
        let takes_all = wanted == Wanted::Only;
        let mut notes = found.last_mut().filter(|_| is_wanted || takes_all).map(|(notes, _)| notes);
        // Reading on to the end also verifies a gzip checksum.
        if !find_next(&mut lines, &mut tables, notes.as_deref_mut())? {
            break;
        }
        if let Some(notes) = notes.filter(|_| takes_all) {
            take_comments(&mut lines, notes)?;
        }
    }
    match &mut found[..] {
        [] => bail!("it holds only {}", counted(count, "pattern")),
        [(notes, _)] if wanted == Wanted::Only && count > 1 => {
            let advice = if source.path.is_empty() {
                String::new()
            } else {
                format!("; {}/2 is the second of {count}", source.path)
            };
            notes.warn(&format!("it holds more than one pattern, and only the first was read{advice}"));
        }
        _ => {}
    }
    let mut carried = tables.added_to(&source.library);
    found.into_iter().map(|(notes, cells)| notes.into_pattern(cells, carried.as_mut())).collect()
}

/// Whether a text is RLE with more after it. Its cells are not read.
pub(crate) fn holds_several(reader: impl Read) -> Result<bool> {
    let (mut lines, mut tables, source) = (Lines::new(reader)?, Tables::default(), Source::default());
    sniff::find_start(&mut lines, &mut Notes::new(&source), &mut tables)?;
    skip_pattern(&mut lines)?;
    find_next(&mut lines, &mut tables, None)
}

fn read_one(lines: &mut Lines<'_>, notes: &mut Notes<'_>, tables: &mut Tables) -> Result<Planes> {
    match sniff::find_start(lines, notes, tables)? {
        Kind::Rle => rle::read(lines, notes),
        Kind::Picture => picture::read(lines, notes),
        Kind::Coordinates => picture::read_coordinates(lines, notes).map(Planes::from),
        Kind::Macrocell => macrocell::read(lines, notes, tables),
        Kind::MCell => mcell::read(lines, notes),
        Kind::Apgcode => apgcode::read(lines).map(Planes::from),
    }
}

/// Goes on to the start of the next RLE, if there is one. What it passes is a postscript to `notes`.
fn find_next(lines: &mut Lines<'_>, tables: &mut Tables, mut notes: Option<&mut Notes<'_>>) -> Result<bool> {
    // Comments belong to the next pattern, if its header follows them.
    let (mut leading, mut leading_bytes) = (Vec::new(), 0);
    let mut keep = |line: Line| match &mut notes {
        Some(notes) if !(line.fenced && line.text.is_empty()) => notes.read_postscript(line.as_written()),
        _ => Ok(()),
    };
    while let Some(line) = lines.next()? {
        // The whole of `x = 3, y` is asked for, since a table may have a variable named x.
        let is_header = rle::is_header(&line.text) && (!tables.is_open() || rle::is_full_header(&line.text));
        if is_header || (rle::is_bare_body(&line.text) && line.text.contains("o$")) {
            tables.close();
            lines.put_back(leading.into_iter().chain([line]));
            return Ok(true);
        }
        let was_in_table = tables.is_open();
        let is_table = tables.offer(&line).map_err(|error| lines.locate(error))?;
        if !line.text.starts_with('#') {
            leading
                .drain(..)
                .filter(|_| !was_in_table)
                .chain((!is_table).then_some(line))
                .try_for_each(&mut keep)?;
            leading_bytes = 0;
        } else {
            leading_bytes += line.text.len();
            if leading_bytes > MAX_COMMENT_BYTES {
                bail!("it has more than 16 MiB of comments, which is the limit");
            }
            leading.push(line);
        }
    }
    leading.into_iter().filter(|_| !tables.is_open()).try_for_each(keep)?;
    Ok(false)
}

/// Adds the comments above the next pattern to an earlier one's postscript.
fn take_comments(lines: &mut Lines<'_>, notes: &mut Notes<'_>) -> Result<()> {
    while let Some(line) = lines.next()? {
        if !line.text.starts_with('#') {
            lines.put_back([line].into_iter());
            break;
        }
        notes.read_postscript(line.as_written())?;
    }
    Ok(())
}

/// Passes over an RLE without reading it, so that a fault in it does no harm.
fn skip_pattern(lines: &mut Lines<'_>) -> Result<()> {
    let mut has_started = false;
    while let Some(line) = lines.next()? {
        if (has_started && rle::is_header(&line.text)) || starts_table(&line.text) {
            lines.put_back([line].into_iter());
            break;
        }
        if line.text.starts_with('#') {
            continue;
        }
        has_started |= !line.text.is_empty() && !rle::is_header(&line.text);
        if line.text.contains('!') || line.fenced {
            break;
        }
    }
    Ok(())
}
