//! Run-length encoding, with Golly's extensions for position and generation.

use super::Out;
use super::lines::Lines;
use super::notes::{self, Notes};
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::low_bits;
use crate::int::Int;
use crate::pattern::Pattern;
use crate::rule::{RuleLine, States};
use crate::text::{excerpt, grouped};
use crate::tree::{Canvas, LEAF_BYTES, Tree};

const MAX_LIVE_RUN: i64 = 1 << 31;
/// The furthest that a cell can be from the text's top-left corner.
const MAX_EXTENT: i64 = 1 << 62;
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

/// Where a header starts in a line that has other words before it.
pub(super) fn header_within(text: &str) -> Option<usize> {
    let start = &text[..text.floor_char_boundary(200)];
    let is_full_header = |&at: &usize| {
        let tight = start[at..].to_lowercase().replace(char::is_whitespace, "");
        is_header(&start[at..])
            && tight[2..].trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(",y=")
    };
    start.match_indices(['x', 'X']).map(|(at, _)| at).find(is_full_header).filter(|_| !is_header(text))
}

/// Whether a line, up to any `!`, has only the characters of two-state runs.
pub(super) fn is_bare_body(text: &str) -> bool {
    let runs = text.split('!').next().unwrap_or_default();
    !runs.is_empty() && runs.bytes().all(|c| c.is_ascii_digit() || b"boBOA.$ \t".contains(&c))
}

pub(super) fn read(lines: &mut Lines<'_>, notes: &mut Notes) -> Result<Tree> {
    let mut runs = Runs::default();
    while !runs.ended {
        let Some(line) = lines.next()? else { break };
        if line.text.starts_with('#') && !line.continues {
            notes.read_comment(&line.text, false)?;
            continue;
        }
        let body =
            if !runs.started && is_header(&line.text) { read_header(&line.text, notes)? } else { &line.text };
        runs.read(body, notes)?;
        if line.fenced && runs.started {
            break;
        }
    }
    let (width, height) = notes.size;
    if runs.count.is_some() && !runs.ended {
        bail!("the text ends in the middle of a run; it may have been cut short");
    }
    if !runs.ended && (runs.has_odd_letters || (width > 0 && runs.y + 1 == height && runs.x > width)) {
        bail!("without a `!` at its end, the pattern cannot be told from the words after it");
    }
    if runs.count.is_some() || (!runs.ended && runs.y + 1 < height) {
        notes.warn("its last run or rows seem to be missing; it may have been cut short");
    }
    // Reading on to the end also verifies a gzip checksum.
    let mut has_more = false;
    while let Some(line) = lines.next()? {
        has_more |= is_header(&line.text) || (is_bare_body(&line.text) && line.text.contains("o$"));
    }
    if has_more {
        notes.warn("it holds more than one pattern, and only the first was read");
    }
    runs.finish()
}

/// Returns any runs that follow on the same line, as they do in a chat message.
fn read_header<'a>(line: &'a str, notes: &mut Notes) -> Result<&'a str> {
    let is_separator = |c: char| c.is_whitespace() || c == ',';
    let mut rest = line;
    while let Some((key, after)) = rest.split_once('=').filter(|_| is_header(rest)) {
        let (key, after) = (key.trim().to_ascii_lowercase(), after.trim_start());
        let end = if key == "rule" {
            let has_runs = after.contains(['$', '!']);
            let gaps: Vec<usize> = after
                .match_indices(char::is_whitespace)
                .map(|(at, _)| at)
                .take(if has_runs { 4 } else { 0 })
                .collect();
            let longest_rule = gaps.iter().rfind(|&&at| RuleLine::parse(&after[..at]).is_ok());
            let end = longest_rule.or(gaps.first()).copied().unwrap_or(after.len());
            let rule = after[..end].trim_end_matches(is_separator);
            if !rule.is_empty() {
                notes.set_rule(rule)?;
            }
            end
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
    if !rest.is_empty() && !rest.contains(['$', '!']) {
        bail!("`{}` does not belong in a header such as `x = 3, y = 3, rule = B3/S23`", excerpt(rest));
    }
    Ok(rest)
}

#[derive(Default)]
struct Runs {
    canvas: Canvas,
    x: i64,
    y: i64,
    /// The live cells so far in the 64 that `x` is among.
    word: u64,
    count: Option<i64>,
    started: bool,
    ended: bool,
    /// Any lower-case letter is a live cell, so words could pass for cells.
    has_odd_letters: bool,
}

impl Runs {
    fn read(&mut self, text: &str, notes: &mut Notes) -> Result<()> {
        self.started |= !text.is_empty();
        let is_marked = notes.states == States::Marked;
        let mut is_vetted = false;
        for (at, byte) in text.bytes().enumerate() {
            let alive = match byte {
                b'b' | b'.' | b'B' => false,
                b'o' | b'A' | b'O' => true,
                b'0'..=b'9' => {
                    let count = self.count.unwrap_or(0).saturating_mul(10);
                    self.count = Some(count.saturating_add((byte - b'0').into()));
                    continue;
                }
                b'$' => {
                    self.end_word()?;
                    (self.x, self.y) = (0, further(self.y, self.take_count())?);
                    continue;
                }
                b'!' => {
                    self.ended = true;
                    break;
                }
                b' ' | b'\t' | 0x0b | 0x0c => continue,
                // A prefix adds 24 to the state, which leaves it odd or even.
                b'p' if is_marked && text[at + 1..].starts_with(|c: char| c.is_ascii_uppercase()) => continue,
                b'C'..=b'X' => notes.is_alive(byte - b'A' + 1)?,
                b'a'..=b'z' => {
                    if !std::mem::replace(&mut is_vetted, true) && looks_like_words(text) {
                        bail!("`{}` looks like words, not cells; is a `!` missing above it?", excerpt(text));
                    }
                    self.has_odd_letters |= !is_marked;
                    !is_marked || notes.is_alive(byte - b'a' + 1)?
                }
                _ => bail!("`{}` cannot be part of RLE", excerpt(&text[at..text.ceil_char_boundary(at + 1)])),
            };
            let length = self.take_count();
            self.add_run(length, alive)?;
        }
        Ok(())
    }

    /// As in Golly, a count of 0 means 1.
    fn take_count(&mut self) -> i64 {
        self.count.take().unwrap_or(1).max(1)
    }

    #[inline]
    fn add_run(&mut self, length: i64, alive: bool) -> Result<()> {
        let end = further(self.x, length)?;
        if alive && length > 4096 {
            if length > MAX_LIVE_RUN {
                bail!("a run of {} live cells is over the limit of 2^31", grouped(length));
            }
            budget::reserve(length as u128 / 64 * u128::from(LEAF_BYTES), || {
                format!("a run of {} cells", grouped(length))
            })?;
        }
        while self.x < end {
            let word_end = (self.x | 63) + 1;
            let stop = if alive { end.min(word_end) } else { end };
            if alive {
                self.word |= low_bits((stop - self.x) as usize) << (self.x & 63);
            }
            if stop >= word_end {
                self.end_word()?;
            }
            self.x = stop;
        }
        Ok(())
    }

    fn end_word(&mut self) -> Result<()> {
        self.canvas.add_word(self.x >> 6, self.y, std::mem::take(&mut self.word))
    }

    fn finish(mut self) -> Result<Tree> {
        self.end_word()?;
        self.canvas.finish()
    }
}

#[inline]
fn further(at: i64, distance: i64) -> Result<i64> {
    if distance > MAX_EXTENT - at {
        bail!("a run reaches beyond 2^62 cells, which is the limit");
    }
    Ok(at + distance)
}

fn looks_like_words(text: &str) -> bool {
    let runs = text.split('!').next().unwrap_or_default();
    let letters = ('a'..='w').filter(|&letter| !"bo".contains(letter) && runs.contains(letter)).count();
    !runs.contains('$')
        && letters >= if runs.contains(|c: char| c.is_ascii_digit() || c == '.') { 4 } else { 2 }
}

pub(super) fn write(pattern: &Pattern, out: &mut Out<'_>) -> Result<()> {
    // A leaf seldom takes fewer bytes than this, and visiting more of them would take minutes.
    out.expect(u128::from(pattern.tree.expanded_leaves()) * 64)?;
    let cells = pattern.tree.at_origin()?;
    let Some(size) = cells.rect().ok().filter(|size| size.width.max(size.height) <= MAX_EXTENT) else {
        bail!("the cells are too far apart for RLE; save them as .mc");
    };
    let (grid, generation) = (pattern.about.grid_or_plane(), &pattern.about.generation);
    let (x, y) = pattern.bounds().map_or_else(Default::default, |bounds| {
        (bounds.x - grid.centre().0.into(), bounds.y - grid.centre().1.into())
    });
    // Golly heeds this only as the first line.
    if !(x.is_zero() && y.is_zero() && generation.is_zero() && grid.is_plane()) {
        let generation = if generation.is_zero() { String::new() } else { format!(" Gen={generation}") };
        out.put(format!("#CXRLE Pos={x},{y}{generation}\n"))?;
    }
    notes::write(pattern, ["#N ", "#O ", "#C "], out)?;
    out.put(format!("x = {}, y = {}, rule = {}\n", size.width, size.height, notes::spell_rule(pattern)))?;
    let mut writer = RunWriter { out, column: 0, x: 0, y: 0, pending: 0 };
    cells.for_each_word(|(left, y), mut word| {
        while word != 0 {
            let start = word.trailing_zeros();
            let length = (word >> start).trailing_ones();
            word &= !low_bits((start + length) as usize);
            writer.add_live(left + i64::from(start), y, length.into())?;
        }
        Ok(())
    })?;
    writer.put_run(writer.pending, b'o')?;
    writer.put_run(1, b'!')?;
    out.put("\n")
}

struct RunWriter<'a, 'b> {
    out: &'a mut Out<'b>,
    column: usize,
    /// Just past the last live cell, which ends a run of `pending` that may yet grow.
    x: i64,
    y: i64,
    pending: i64,
}

impl RunWriter<'_, '_> {
    fn add_live(&mut self, x: i64, y: i64, length: i64) -> Result<()> {
        if (x, y) != (self.x, self.y) {
            let pending = std::mem::take(&mut self.pending);
            self.put_run(pending, b'o')?;
            self.put_run(y - self.y, b'$')?;
            self.put_run(if y == self.y { x - self.x } else { x }, b'b')?;
        }
        (self.x, self.y, self.pending) = (x + length, y, self.pending + length);
        Ok(())
    }

    fn put_run(&mut self, length: i64, symbol: u8) -> Result<()> {
        if length == 0 {
            return Ok(());
        }
        let mut digits = itoa::Buffer::new();
        let count = if length == 1 { "" } else { digits.format(length) };
        if self.column + count.len() >= LINE_LENGTH {
            self.column = 0;
            self.out.put("\n")?;
        }
        self.column += count.len() + 1;
        self.out.put(count)?;
        self.out.put([symbol])
    }
}
