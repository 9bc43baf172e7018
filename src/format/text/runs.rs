//! Reading run-length encoded cells, as RLE and MCell have them.

use super::notes::Notes;
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::{low_bits, set_bits};
use crate::text::{excerpt, grouped};
use crate::tree::{LEAF_BYTES, Planes, StateCanvas};

const MAX_LIVE_RUN: i64 = 1 << 31;
/// The furthest that a cell can be from the text's top-left corner.
pub(super) const MAX_EXTENT: i64 = 1 << 62;

/// `A` to `X` are so many states, and each further prefix adds as many.
pub(super) const LETTERS: u8 = 24;

/// What lower-case letters other than `b` and `o` mean. Where they mean nothing else, they are state 1.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Letters {
    #[default]
    TwoStates,
    /// `p` to `y` are prefixes.
    ManyStates,
    /// Likewise, and the rest are capitals that a post has lowered.
    Marks,
    /// `a` to `j` are prefixes, and a state that the rule lacks is 1.
    MCell {
        states: usize,
        /// As under the longer table of HistoricalLife.
        is_renumbered: bool,
    },
}

/// The kinds of character in a short run. A digit's kind is its value.
const DEAD: u8 = 10;
const ALIVE: u8 = 11;
const OTHER: u8 = 12;

static KINDS: [u8; 256] = {
    let (mut kinds, mut byte) = ([OTHER; 256], 0);
    while byte < 128 {
        kinds[byte as usize] = match byte {
            b'0'..=b'9' => byte - b'0',
            b'b' | b'.' => DEAD,
            b'o' | b'A' => ALIVE,
            _ => OTHER,
        };
        byte += 1;
    }
    kinds
};

/// What a character adds to a row, if its count has one digit at most.
#[derive(Clone, Copy)]
struct ShortRun {
    cells: u16,
    length: u16,
}

/// This length ends any word, so one test finds both.
const NOT_SHORT: u16 = 64;

/// For the kinds of two characters, as two hexadecimal digits, what the second adds.
static SHORT_RUNS: [ShortRun; 256] = {
    let (mut runs, mut pair) = ([ShortRun { cells: 0, length: NOT_SHORT }; 256], 0);
    while pair < 256 {
        let (previous, kind) = (pair as u8 >> 4, pair as u8 & 15);
        let length = if let 1..DEAD = previous { previous as u16 } else { 1 };
        match kind {
            DEAD => runs[pair].length = length,
            ALIVE => runs[pair] = ShortRun { cells: (1 << length) - 1, length },
            ..DEAD if previous >= DEAD => runs[pair].length = 0,
            _ => {}
        }
        pair += 1;
    }
    runs
};

#[derive(Default)]
pub(super) struct Runs {
    pub letters: Letters,
    canvas: StateCanvas,
    pub x: i64,
    pub y: i64,
    /// For each bit of the state, the cells so far among the 64 that `x` is in.
    words: [u64; 8],
    /// The bits that any state has had.
    bits_used: u8,
    pub count: Option<i64>,
    /// The number of the prefix that the last character was, or 0.
    prefix: u8,
    pub started: bool,
    pub ended: bool,
    /// Any lower-case letter is a live cell, so words could pass for cells.
    pub has_odd_letters: bool,
}

impl Runs {
    pub fn new(letters: Letters) -> Self {
        Self { letters, ..Self::default() }
    }

    pub fn read(&mut self, text: &str, notes: &mut Notes<'_>) -> Result<()> {
        self.started |= !text.is_empty();
        let is_mcell = matches!(self.letters, Letters::MCell { .. });
        let mut is_vetted = false;
        let (bytes, mut next) = (text.as_bytes(), 0);
        loop {
            if !is_mcell && self.count.is_none() && self.prefix == 0 && self.bits_used <= 1 {
                next += self.read_short_runs(&bytes[next..])?;
            }
            let (at, Some(&byte)) = (next, bytes.get(next)) else { break };
            next += 1;
            // A line may be broken between a prefix and its letter.
            let is_prefix = || bytes.get(next).is_none_or(|next| (b'A'..=b'X').contains(next));
            let state = match byte {
                b'a'..=b'j' if is_mcell => {
                    self.prefix = byte - b'a' + 1;
                    continue;
                }
                b'b' | b'.' => 0,
                b'o' => 1,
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
                b'A'..=b'X' => self.state_of(byte, notes)?,
                b'p'..=b'y' if self.letters != Letters::TwoStates && is_prefix() => {
                    self.prefix = byte - b'p' + 1;
                    continue;
                }
                b'a'..=b'z' => {
                    if !std::mem::replace(&mut is_vetted, true) && looks_like_words(text) {
                        bail!("`{}` looks like words, not cells; is a `!` missing above it?", excerpt(text));
                    }
                    self.has_odd_letters |= self.letters != Letters::Marks;
                    if self.letters == Letters::Marks {
                        self.state_of(byte.to_ascii_uppercase(), notes)?
                    } else {
                        1
                    }
                }
                _ => bail!("`{}` cannot be part of RLE", excerpt(&text[at..text.ceil_char_boundary(at + 1)])),
            };
            let length = self.take_count();
            self.add_run(length, state)?;
        }
        Ok(())
    }

    /// Reads runs of states 0 and 1 for as long as they are short, and returns how many bytes that took.
    /// Nothing predicts the next character of a soup, so this does not branch on it.
    fn read_short_runs(&mut self, bytes: &[u8]) -> Result<usize> {
        if self.x > MAX_EXTENT - 10 * bytes.len() as i64 {
            return Ok(0);
        }
        let (mut word, mut offset) = (self.words[0], (self.x & 63) as u32);
        let (mut previous, mut used) = (DEAD, bytes.len());
        for (at, &byte) in bytes.iter().enumerate() {
            let kind = KINDS[usize::from(byte)];
            let ShortRun { cells, length } = SHORT_RUNS[usize::from(previous << 4 | kind)];
            word |= u64::from(cells) << offset;
            offset += u32::from(length);
            if offset >= 64 {
                if length == NOT_SHORT {
                    (offset, used) = (offset - u32::from(length), at);
                    break;
                }
                self.canvas.add_word(self.x >> 6, self.y, word, 1)?;
                (self.x, offset) = (self.x + 64, offset - 64);
                word = u64::from(cells) >> (u32::from(length) - offset);
            }
            previous = kind;
        }
        (self.words[0], self.x) = (word, self.x & !63 | i64::from(offset));
        // A digit at the end is left, since its run has not been read.
        Ok(used - usize::from(previous < DEAD))
    }

    fn state_of(&mut self, letter: u8, notes: &mut Notes<'_>) -> Result<u8> {
        let state = usize::from(std::mem::take(&mut self.prefix)) * usize::from(LETTERS)
            + usize::from(letter - b'A')
            + 1;
        match (self.letters, u8::try_from(state)) {
            (Letters::MCell { is_renumbered: true, .. }, Ok(3)) => Ok(notes.saw_state(5)),
            (Letters::MCell { is_renumbered: true, .. }, Ok(5)) => Ok(notes.saw_state(3)),
            (Letters::MCell { is_renumbered: true, .. }, Ok(8)) => Ok(notes.saw_state(4)),
            (Letters::MCell { states, .. }, _) if state >= states => Ok(1),
            (_, Ok(state)) => Ok(notes.saw_state(state)),
            (_, Err(_)) => bail!("a cell has state {state}, but the highest is 255"),
        }
    }

    /// As in Golly, a count of 0 means 1.
    fn take_count(&mut self) -> i64 {
        self.count.take().unwrap_or(1).max(1)
    }

    #[inline]
    fn add_run(&mut self, length: i64, state: u8) -> Result<()> {
        let (end, alive) = (further(self.x, length)?, state != 0);
        if alive && length > 4096 {
            if length > MAX_LIVE_RUN {
                bail!("a run of {} live cells is over the limit of 2^31", grouped(length));
            }
            budget::reserve(length as u128 / 64 * u128::from(LEAF_BYTES), || {
                format!("a run of {} cells", grouped(length))
            })?;
        }
        self.bits_used |= state;
        while self.x < end {
            let word_end = (self.x | 63) + 1;
            let stop = if alive { end.min(word_end) } else { end };
            let cells = low_bits((stop - self.x) as usize) << (self.x & 63);
            for bit in set_bits(self.bits_used.into()) {
                self.words[bit] |= cells * u64::from(state >> bit & 1);
            }
            if stop >= word_end {
                self.end_word()?;
            }
            self.x = stop;
        }
        Ok(())
    }

    fn end_word(&mut self) -> Result<()> {
        for bit in set_bits(u64::from(self.bits_used | 1)) {
            if self.words[bit] != 0 {
                self.canvas.add_word(self.x >> 6, self.y, std::mem::take(&mut self.words[bit]), 1 << bit)?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Planes> {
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
