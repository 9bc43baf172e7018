//! Run-length encoding, with Golly's extensions for position and generation.

use super::lines::Lines;
use super::notes::Notes;
use super::output::{Out, position_line, spell_rule};
use super::runs::{LETTERS, Letters, MAX_EXTENT, Runs};
use super::tables;
use crate::error::{Result, bail};
use crate::geometry::low_bits;
use crate::int::Int;
use crate::pattern::Pattern;
use crate::text::{excerpt, visible};
use crate::tree::Planes;

const LINE_LENGTH: usize = 70;

pub(super) fn is_header(text: &str) -> bool {
    let Some((key, value)) = text.get(..text.floor_char_boundary(64)).and_then(|start| start.split_once('='))
    else {
        return false;
    };
    match key.trim().to_ascii_lowercase().as_str() {
        "x" | "y" => value.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '-'),
        key => key == "rule",
    }
}

/// Whether it starts as `x = 3, y =` does.
pub(super) fn is_full_header(text: &str) -> bool {
    let tight = text[..text.floor_char_boundary(200)].to_lowercase().replace(char::is_whitespace, "");
    is_header(text) && tight[2..].trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(",y=")
}

/// Where a header starts in a line that has other words before it.
pub(super) fn header_within(text: &str) -> Option<usize> {
    let mut places = text[..text.floor_char_boundary(200)].match_indices(['x', 'X']).map(|(at, _)| at);
    places.find(|&at| is_full_header(&text[at..])).filter(|_| !is_header(text))
}

/// Whether a line, up to any `!`, has only the characters of two-state runs.
pub(super) fn is_bare_body(text: &str) -> bool {
    let runs = text.split('!').next().unwrap_or_default();
    !runs.is_empty() && runs.bytes().all(|c| c.is_ascii_digit() || b"boBOA.$ \t".contains(&c))
}

/// Like [`is_bare_body`], for runs with states, which must show a row's or the pattern's end.
pub(super) fn is_bare_body_with_states(text: &str) -> bool {
    let is_symbol =
        |c: u8| matches!(c, b'0'..=b'9' | b'A'..=b'X' | b'p'..=b'y' | b'.' | b'$' | b'!' | b'b' | b'o');
    text.contains(['$', '!']) && !text.starts_with('!') && text.bytes().all(is_symbol)
}

pub(super) fn read(lines: &mut Lines<'_>, notes: &mut Notes<'_>) -> Result<Planes> {
    let mut runs = Runs::new(Letters::TwoStates);
    notes.ignores_letter_case = true;
    while !runs.ended {
        let Some(line) = lines.next()? else { break };
        notes.line = line.number;
        if tables::starts_table(&line.text) {
            lines.put_back([line].into_iter());
            break;
        }
        if line.text.starts_with('#') && !line.continues {
            notes.read_comment(&line, false)?;
            continue;
        }
        let body =
            if !runs.started && is_header(&line.text) { read_header(&line.text, notes)? } else { &line.text };
        runs.letters = match notes.states() {
            _ if notes.has_marks() => Letters::Marks,
            Some(2) => Letters::TwoStates,
            _ => Letters::ManyStates,
        };
        runs.read(body, notes)?;
        if runs.ended
            && let Some(after) = body.split_once('!').map(|(_, after)| after.trim())
            && !after.is_empty()
        {
            // As a comment, it cannot pass for a header once it has a line of its own.
            notes.read_postscript(&format!("{}{after}", if after.starts_with('#') { "" } else { "#C " }))?;
        }
        if line.fenced && runs.started {
            break;
        }
    }
    let (width, height) = notes.size;
    if runs.count.is_some() {
        bail!("the pattern ends in the middle of a run; it may have been cut short");
    }
    if !runs.ended && (runs.has_odd_letters || (width > 0 && runs.y + 1 == height && runs.x > width)) {
        bail!("without a `!` at its end, the pattern cannot be told from the words after it");
    }
    // Some files in Golly's collection end so: with a row's `$`, and one row fewer than their header says.
    if !runs.ended && runs.x == 0 && runs.y + 2 == height {
        notes.warn("it has no `!` at its end, and one row fewer than its header says");
    } else if !runs.ended && runs.y + 1 < height {
        bail!(
            "the text ends after {} of its {height} rows; if it has not been cut short, end it with `!`",
            runs.y + 1
        );
    }
    runs.finish()
}

/// Returns any runs that follow on the same line, as they do in a chat message.
fn read_header<'a>(line: &'a str, notes: &mut Notes<'_>) -> Result<&'a str> {
    let is_separator = |c: char| c.is_whitespace() || c == ',';
    // Life32 adds `h` and `v`, which Golly ignores.
    let is_offset =
        |text: &str| text.split_once('=').is_some_and(|(key, _)| ["h", "v"].contains(&key.trim()));
    let mut rest = line;
    while let Some((key, after)) = rest.split_once('=').filter(|_| is_header(rest) || is_offset(rest)) {
        let (key, after) = (key.trim().to_ascii_lowercase(), after.trim_start());
        let end = if key == "rule" {
            let has_runs = after.contains(['$', '!']);
            let gaps: Vec<usize> = after
                .match_indices(char::is_whitespace)
                .map(|(at, _)| at)
                .take(if has_runs { 4 } else { 0 })
                .collect();
            let longest_rule = gaps.iter().rfind(|&&at| notes.is_rule(&after[..at]));
            let end = longest_rule.or(gaps.first()).copied().unwrap_or(after.len());
            let rule = after[..end].trim_end_matches(is_separator);
            if !rule.is_empty() {
                notes.set_rule(rule)?;
                notes.has_rule_in_header = true;
            }
            end
        } else if is_offset(rest) {
            after.find(is_separator).unwrap_or(after.len())
        } else {
            let end = after.find(is_separator).unwrap_or(after.len());
            let Ok(size) = after[..end].parse::<Int>() else {
                bail!("`{}` is not a size in the header", excerpt(&after[..end]))
            };
            *if key == "x" { &mut notes.size.0 } else { &mut notes.size.1 } = size.to_i64().unwrap_or(0);
            end
        };
        rest = after[end..].trim_start_matches(is_separator);
    }
    if rest.starts_with("z=") || rest.starts_with("z =") {
        bail!("this is a three-dimensional pattern (RLE3), which is not supported");
    }
    if !rest.is_empty() && !rest.contains(['$', '!']) {
        bail!("`{}` does not belong in a header such as `x = 3, y = 3, rule = B3/S23`", excerpt(rest));
    }
    Ok(rest)
}

pub(super) fn write(pattern: &Pattern, out: &mut Out<'_>) -> Result<()> {
    // A leaf seldom takes fewer bytes than this, and visiting more of them would take minutes.
    out.expect(u128::from(pattern.planes.occupied().expanded_leaves()) * 64)?;
    let cells = pattern.planes.at_origin()?;
    let Some(size) = cells.occupied().rect().ok().filter(|size| size.width.max(size.height) <= MAX_EXTENT)
    else {
        bail!("the cells are too far apart for RLE; save them as .mc");
    };
    // Golly heeds this only as the first line.
    out.put(position_line(pattern).unwrap_or_default())?;
    out.put_notes(pattern, pattern.comments().iter().map(String::as_str), ["#N ", "#O ", "#C "])?;
    out.put(format!("x = {}, y = {}, rule = {}\n", size.width, size.height, spell_rule(pattern)))?;
    let has_letters = pattern.rule().is_some_and(|rule| rule.states() > 2) || !cells.is_binary();
    let mut writer = RunWriter { out, has_letters, column: 0, x: 0, y: 0, pending: (0, 0) };
    if cells.is_binary() {
        cells.occupied().for_each_word(|(left, y), mut word| {
            while word != 0 {
                let start = word.trailing_zeros();
                let length = (word >> start).trailing_ones();
                word &= !low_bits((start + length) as usize);
                writer.add(left + i64::from(start), y, length.into(), 1)?;
            }
            Ok(())
        })?;
    } else {
        cells.for_each_cell(|(x, y), state| writer.add(x, y, 1, state))?;
    }
    writer.put_cells(writer.pending)?;
    writer.put_run(1, b"!")?;
    out.put("\n")?;
    for line in &pattern.about.postscript {
        // No piece of a broken line may pass for a header.
        let is_long = visible(line).len() > out.max_line_bytes;
        out.put_comment(if is_long { "#C " } else { "" }, line)?;
    }
    tables::write(pattern, "", out)
}

struct RunWriter<'a, 'b> {
    out: &'a mut Out<'b>,
    has_letters: bool,
    column: usize,
    /// Just past the last cell, which ends the `pending` run: a length that may yet grow, and a state.
    x: i64,
    y: i64,
    pending: (i64, u8),
}

impl RunWriter<'_, '_> {
    fn add(&mut self, x: i64, y: i64, length: i64, state: u8) -> Result<()> {
        if (x, y, state) != (self.x, self.y, self.pending.1) {
            let pending = std::mem::take(&mut self.pending);
            self.put_cells(pending)?;
            self.put_run(y - self.y, b"$")?;
            self.put_cells((if y == self.y { x - self.x } else { x }, 0))?;
        }
        (self.x, self.y, self.pending) = (x + length, y, (self.pending.0 + length, state));
        Ok(())
    }

    fn put_cells(&mut self, (length, state): (i64, u8)) -> Result<()> {
        match state {
            _ if !self.has_letters => self.put_run(length, if state == 0 { b"b" } else { b"o" }),
            0 => self.put_run(length, b"."),
            1..=LETTERS => self.put_run(length, &[b'A' + state - 1]),
            _ => self.put_run(length, &[b'o' + (state - 1) / LETTERS, b'A' + (state - 1) % LETTERS]),
        }
    }

    #[inline]
    fn put_run(&mut self, length: i64, symbol: &[u8]) -> Result<()> {
        if length == 0 {
            return Ok(());
        }
        let mut digits = itoa::Buffer::new();
        let count = if length == 1 { "" } else { digits.format(length) };
        if self.column + count.len() + symbol.len() > LINE_LENGTH {
            self.column = 0;
            self.out.put("\n")?;
        }
        self.column += count.len() + symbol.len();
        self.out.put(count)?;
        self.out.put(symbol)
    }
}
