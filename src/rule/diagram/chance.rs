//! Results that depend on chance. How it falls for a seed is promised for every release.

use rustc_hash::FxHashMap;

use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::int::Int;

/// What becomes of a cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Outcome {
    State(u8),
    /// The first if a draw is below the threshold, and otherwise the second.
    Chance(u64, Box<[Outcome; 2]>),
}

impl From<u8> for Outcome {
    fn from(state: u8) -> Self {
        Self::State(state)
    }
}

/// An [`Outcome::Chance`] inside a diagram, where `yes` and `no` are results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Chance {
    pub threshold: u64,
    pub yes: u32,
    pub no: u32,
}

/// Gives each distinct outcome a number: its state, or the next number above the states.
pub(crate) struct Numbering {
    states: usize,
    known: FxHashMap<Chance, u32>,
    list: Vec<Chance>,
}

impl Numbering {
    pub fn new(states: usize) -> Self {
        Self { states, known: FxHashMap::default(), list: Vec::new() }
    }

    pub fn number(&mut self, outcome: &Outcome) -> Result<u32> {
        match *outcome {
            Outcome::State(state) if usize::from(state) < self.states => Ok(state.into()),
            Outcome::State(state) => bail!("the rule gives state {state}, but has only {}", self.states),
            Outcome::Chance(threshold, ref either) => {
                let chance =
                    Chance { threshold, yes: self.number(&either[0])?, no: self.number(&either[1])? };
                Ok(*self.known.entry(chance).or_insert_with(|| {
                    self.list.push(chance);
                    (self.states + self.list.len() - 1) as u32
                }))
            }
        }
    }

    pub fn into_list(self) -> Vec<Chance> {
        self.list
    }
}

/// What all the draws of one generation share.
pub(crate) fn key(seed: u64, generation: &Int) -> u64 {
    generation.0.iter_u64_digits().fold(scramble(seed), |key, digit| scramble(key ^ scramble(digit)))
}

/// A cell's first, second or later draw of a generation.
#[inline(always)]
pub(crate) fn draw(key: u64, cell: Cell, number: u64) -> u64 {
    draw_from(start(key, cell), number)
}

/// What all of a cell's draws share.
#[inline(always)]
pub(crate) fn start(key: u64, (x, y): Cell) -> u64 {
    let row = scramble(key ^ (y as u64).wrapping_mul(0xd1b5_4a32_d192_ed03));
    row.wrapping_add((x as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

#[inline(always)]
pub(crate) fn draw_from(start: u64, number: u64) -> u64 {
    scramble(start.wrapping_add(number.wrapping_mul(0x8cb9_2ba7_2f3d_8dd7)))
}

/// A draw as a number that is at least 0 and less than 1.
#[inline(always)]
pub(crate) fn fraction(draw: u64) -> f64 {
    (draw >> 11) as i64 as f64 / (1u64 << 53) as f64
}

/// The last step of Vigna's SplitMix64.
#[inline(always)]
fn scramble(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}
