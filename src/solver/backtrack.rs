//! Depth-first search from one side of the box to the other, in the manner of David Bell's lifesrc.
//!
//! It remembers nothing, so it tries cells many times faster than the SAT solver does. That wins where the
//! box is narrow and every cell matters, as in a spaceship.

use super::deductions::{Deduction, UNKNOWN, digit};
use super::links::Links;
use super::puzzle::{ALIVE, DEAD, FIRST_UNKNOWN, Id, Puzzle};
use crate::geometry::Cell;

/// A guess is made among this many cells, counting from the first that is unknown.
const WINDOW: usize = 32;

pub(super) enum Turn {
    Found(Vec<Cell>),
    /// Every solution has been found.
    Exhausted,
    /// The effort that was granted has been spent.
    Paused,
}

/// A cell that was set without need, and how things stood before.
#[derive(Clone, Copy, Default)]
struct Guess {
    trail_length: usize,
    first_unknown: usize,
    population: u64,
}

/// It borrows nothing, so the puzzle may be dropped between turns and built again.
pub(super) struct Backtracker {
    guesses_alive: bool,
    /// Some dead cells follow the last id, so that every window is whole.
    digits: Vec<u8>,
    states: Vec<u32>,
    /// The cells that are set, in order.
    trail: Vec<Id>,
    /// How much of `trail` is in use. It has room for all cells and one more, so that setting one needs no branch.
    trail_length: usize,
    /// How many of them are in `states` and `population`.
    applied: usize,
    guesses: Vec<Guess>,
    /// No cell before this one is unknown.
    first_unknown: usize,
    population: u64,
    /// How many cells of the answer each id stands for.
    copies: Vec<u32>,
    /// For each list of differences, a pair that could still differ when last looked at.
    watched: Vec<usize>,
    /// For each id, the number of the latest dead end that it had a part in.
    last_blamed: Vec<i32>,
    pub dead_ends: u64,
    /// How many more cells it may apply.
    effort: i64,
    must_retreat: bool,
}

impl Backtracker {
    /// `forced` is what the constants force.
    pub fn new(puzzle: &Puzzle, links: &Links<'_>, forced: &[(Id, bool)], guesses_alive: bool) -> Self {
        let mut copies = vec![0; puzzle.ids()];
        puzzle.answer.iter().for_each(|&(_, id)| copies[id as usize] += 1);
        let mut search = Self {
            guesses_alive,
            digits: [vec![UNKNOWN; puzzle.ids()], vec![digit(false); WINDOW]].concat(),
            states: links.first_states.clone(),
            trail: vec![DEAD; puzzle.ids() + 1],
            trail_length: 0,
            applied: 0,
            guesses: Vec::new(),
            first_unknown: FIRST_UNKNOWN as usize,
            population: 0,
            copies,
            watched: vec![0; puzzle.differences.len()],
            last_blamed: vec![0; puzzle.ids() + WINDOW],
            dead_ends: 0,
            effort: 0,
            must_retreat: false,
        };
        let mut known = [(DEAD, false), (ALIVE, true)].iter().chain(forced);
        search.must_retreat = !known.all(|&(id, is_alive)| search.set(id, is_alive));
        search
    }

    pub fn grant(&mut self, effort: u32) {
        self.effort += i64::from(effort);
    }

    /// Goes on from where the last turn ended.
    pub fn take_turn(&mut self, puzzle: &Puzzle, links: &Links<'_>) -> Turn {
        while self.effort > 0 {
            if self.must_retreat {
                if !self.retreat(links) {
                    return Turn::Exhausted;
                }
                self.must_retreat = false;
            } else if self.applied < self.trail_length {
                self.must_retreat = !self.propagate(puzzle, links);
            } else if !self.meets_conditions(puzzle) {
                self.must_retreat = true;
            } else if !self.guess() {
                self.must_retreat = true;
                // Checking a solution takes longer than most searching does.
                self.effort -= 10 * self.digits.len() as i64;
                return Turn::Found(puzzle.live_cells(|id| self.digits[id as usize] == digit(true)));
            }
        }
        Turn::Paused
    }

    fn set(&mut self, id: Id, is_alive: bool) -> bool {
        set(&mut self.digits, &mut self.trail, &mut self.trail_length, id, is_alive)
    }

    /// Sets all that follows from the cells on the trail. Returns false at a conflict.
    fn propagate(&mut self, puzzle: &Puzzle, links: &Links<'_>) -> bool {
        let (states, digits, trail) = (&mut self.states[..], &mut self.digits[..], &mut self.trail[..]);
        let (mut applied, mut length, mut broken) = (self.applied, self.trail_length, None);
        // Only the symmetry of a square, with eight cells to an id, gives as many as 80 links.
        let mut news = [0; 128];
        let last = applied + self.effort as usize;
        while applied < length.min(last) && broken.is_none() {
            let id = trail[applied];
            let own = u32::from(digits[id as usize]);
            applied += 1;
            // Which transitions have news cannot be predicted, so they are gathered without a branch.
            let mut count = 0;
            for link in links.of(id) {
                let state = &mut states[link.transition as usize];
                *state += link.weight * own;
                news[count % news.len()] = link.transition;
                count += usize::from(links.deduce(*state) != Deduction::NOTHING);
            }
            let is_broken = |&transition: &u32| match links.deduce(states[transition as usize]) {
                Deduction::CONFLICT => true,
                // A cell on a mirror is in some transitions twice, and may have been the news itself.
                Deduction::NOTHING => false,
                found => {
                    let (place, is_alive) = found.forced();
                    !set(digits, trail, &mut length, links.transitions[transition as usize][place], is_alive)
                }
            };
            broken = news[..count].iter().copied().find(is_broken);
        }
        if puzzle.max_population.is_some() {
            let alive = trail[self.applied..applied].iter().filter(|&&id| digits[id as usize] == digit(true));
            self.population += alive.map(|&id| u64::from(self.copies[id as usize])).sum::<u64>();
        }
        self.effort -= (applied - self.applied) as i64;
        (self.applied, self.trail_length) = (applied, length);
        let Some(broken) = broken else { return true };
        self.dead_ends += 1;
        // The number starts again before a rank could overflow, which only makes a few guesses worse.
        let number = (self.dead_ends % (i32::MAX as u64 / WINDOW as u64)) as i32;
        links.transitions[broken as usize].iter().for_each(|&id| self.last_blamed[id as usize] = number);
        false
    }

    /// Whether all that the puzzle asks besides the rule can still come true.
    fn meets_conditions(&mut self, puzzle: &Puzzle) -> bool {
        let digits = |pair: &[Id; 2]| pair.map(|id| self.digits[id as usize]);
        let may_differ = |pair: &[Id; 2]| matches!(digits(pair), [a, b] if a != b || a == UNKNOWN);
        for (pairs, watched) in puzzle.differences.iter().zip(&mut self.watched) {
            if !pairs.get(*watched).is_some_and(may_differ) {
                let found = pairs.iter().rposition(may_differ);
                self.effort -= (pairs.len() - found.unwrap_or(0)) as i64 / 32;
                let Some(index) = found else { return false };
                *watched = index;
            }
        }
        let first_unequal = puzzle.mirrored.iter().find(|pair| may_differ(pair));
        first_unequal.map(digits) != Some([digit(false), digit(true)])
            && puzzle.max_population.is_none_or(|most| self.population <= most)
    }

    /// Sets an unknown cell, if there is one. Those of the latest conflicts go first, since they fail soonest.
    fn guess(&mut self) -> bool {
        let skipped = self.digits[self.first_unknown..].iter().position(|&digit| digit == UNKNOWN);
        let Some(skipped) = skipped else { return false };
        self.first_unknown += skipped;
        self.effort -= skipped as i64 / 32;
        let digits = &self.digits[self.first_unknown..][..WINDOW];
        let blamed = &self.last_blamed[self.first_unknown..][..WINDOW];
        let rank = |offset: usize| {
            let rank = blamed[offset] * WINDOW as i32 + (WINDOW - 1 - offset) as i32;
            rank & -i32::from(digits[offset] == UNKNOWN)
        };
        let offset = WINDOW - 1 - (0..WINDOW).map(rank).fold(0, i32::max) as usize % WINDOW;
        let Self { first_unknown, population, .. } = *self;
        self.guesses.push(Guess { trail_length: self.trail_length, first_unknown, population });
        self.set((first_unknown + offset) as Id, self.guesses_alive)
    }

    /// Takes back the latest guess and sets its opposite. Returns false if there is none.
    fn retreat(&mut self, links: &Links<'_>) -> bool {
        let Some(guess) = self.guesses.pop() else { return false };
        let guessed = self.trail[guess.trail_length];
        for &id in &self.trail[guess.trail_length..self.applied] {
            links.forget(id, self.digits[id as usize], &mut self.states);
        }
        for &id in &self.trail[guess.trail_length..self.trail_length] {
            self.digits[id as usize] = UNKNOWN;
        }
        self.trail_length = guess.trail_length;
        Guess {
            trail_length: self.applied,
            first_unknown: self.first_unknown,
            population: self.population,
        } = guess;
        self.set(guessed, !self.guesses_alive)
    }
}

/// Returns false if the cell is already the opposite.
#[inline]
fn set(digits: &mut [u8], trail: &mut [Id], length: &mut usize, id: Id, is_alive: bool) -> bool {
    let own = &mut digits[id as usize];
    let is_new = *own == UNKNOWN;
    trail[*length] = id;
    *length += usize::from(is_new);
    *own |= digit(is_alive) * u8::from(is_new);
    *own == digit(is_alive)
}
