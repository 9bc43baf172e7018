//! Depth-first search from one side of the box to the other, in the manner of David Bell's lifesrc.
//!
//! It remembers nothing, so it tries cells many times faster than the SAT solver does. That wins where the
//! box is narrow and every cell matters, as in a spaceship.

use super::links::{Deduction, Links, UNKNOWN, digit};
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

pub(super) struct Backtracker<'a> {
    puzzle: &'a Puzzle,
    links: &'a Links,
    guesses_alive: bool,
    digits: Vec<u8>,
    states: Vec<u32>,
    /// The cells that are set, in order.
    trail: Vec<Id>,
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
    last_blamed: Vec<u64>,
    pub dead_ends: u64,
    /// How many more cells it may apply.
    effort: i64,
    must_retreat: bool,
}

impl<'a> Backtracker<'a> {
    /// `forced` is what the constants force.
    pub fn new(puzzle: &'a Puzzle, links: &'a Links, forced: &[(Id, bool)], guesses_alive: bool) -> Self {
        let mut copies = vec![0; puzzle.ids()];
        puzzle.answer.iter().for_each(|&(_, id)| copies[id as usize] += 1);
        let mut search = Self {
            puzzle,
            links,
            guesses_alive,
            digits: vec![UNKNOWN; puzzle.ids()],
            states: links.first_states.clone(),
            trail: Vec::new(),
            applied: 0,
            guesses: Vec::new(),
            first_unknown: FIRST_UNKNOWN as usize,
            population: 0,
            copies,
            watched: vec![0; puzzle.differences.len()],
            last_blamed: vec![0; puzzle.ids()],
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
    pub fn take_turn(&mut self) -> Turn {
        while self.effort > 0 {
            if self.must_retreat {
                if !self.retreat() {
                    return Turn::Exhausted;
                }
                self.must_retreat = false;
            } else if self.applied < self.trail.len() {
                self.must_retreat = !self.propagate();
            } else if !self.meets_conditions() {
                self.must_retreat = true;
            } else if !self.guess() {
                self.must_retreat = true;
                // Checking a solution takes longer than most searching does.
                self.effort -= 10 * self.digits.len() as i64;
                return Turn::Found(self.puzzle.live_cells(|id| self.digits[id as usize] == digit(true)));
            }
        }
        Turn::Paused
    }

    fn set(&mut self, id: Id, is_alive: bool) -> bool {
        set(&mut self.digits, &mut self.trail, id, is_alive)
    }

    /// Sets all that follows from the cells on the trail. Returns false at a conflict.
    fn propagate(&mut self) -> bool {
        let links = self.links;
        let (states, digits, trail) = (&mut self.states[..], &mut self.digits[..], &mut self.trail);
        // Only the symmetry of a square, with eight cells to an id, gives as many as 80 links.
        let mut news = [0; 128];
        while let Some(&id) = trail.get(self.applied).filter(|_| self.effort > 0) {
            let own = u32::from(digits[id as usize]);
            self.applied += 1;
            self.effort -= 1;
            self.population += u64::from(self.copies[id as usize] * (own - 1));
            // Which transitions have news cannot be predicted, so they are gathered without a branch.
            let mut count = 0;
            for link in links.of(id) {
                let state = &mut states[link.transition as usize];
                *state += link.weight * own;
                news[count % news.len()] = link.transition;
                count += usize::from(links.deduce(*state) != Deduction::NOTHING);
            }
            for &transition in &news[..count] {
                let (cells, found) =
                    (&links.transitions[transition as usize], links.deduce(states[transition as usize]));
                if found == Deduction::CONFLICT
                    || !found.forced().all(|(place, is)| set(digits, trail, cells[place], is))
                {
                    self.dead_ends += 1;
                    cells.iter().for_each(|&id| self.last_blamed[id as usize] = self.dead_ends);
                    return false;
                }
            }
        }
        true
    }

    /// Whether all that the puzzle asks besides the rule can still come true.
    fn meets_conditions(&mut self) -> bool {
        let digits = |pair: &[Id; 2]| pair.map(|id| self.digits[id as usize]);
        let may_differ = |pair: &[Id; 2]| matches!(digits(pair), [a, b] if a != b || a == UNKNOWN);
        for (pairs, watched) in self.puzzle.differences.iter().zip(&mut self.watched) {
            if !pairs.get(*watched).is_some_and(may_differ) {
                let found = pairs.iter().rposition(may_differ);
                self.effort -= (pairs.len() - found.unwrap_or(0)) as i64 / 32;
                let Some(index) = found else { return false };
                *watched = index;
            }
        }
        let first_unequal = self.puzzle.mirrored.iter().find(|pair| may_differ(pair));
        first_unequal.map(digits) != Some([digit(false), digit(true)])
            && self.puzzle.max_population.is_none_or(|most| self.population <= most)
    }

    /// Sets an unknown cell, if there is one. Those of the latest conflicts go first, since they fail soonest.
    fn guess(&mut self) -> bool {
        let skipped = self.digits[self.first_unknown..].iter().position(|&digit| digit == UNKNOWN);
        let Some(skipped) = skipped else { return false };
        self.first_unknown += skipped;
        self.effort -= skipped as i64 / 32;
        let window = self.first_unknown..self.digits.len().min(self.first_unknown + WINDOW);
        let cells = self.digits[window.clone()].iter().zip(&self.last_blamed[window]);
        let rank = |(offset, (&digit, &blamed)): (usize, (&u8, &u64))| {
            (blamed * WINDOW as u64 + (WINDOW - 1 - offset) as u64) * u64::from(digit == UNKNOWN)
        };
        let offset = WINDOW - 1 - (cells.enumerate().map(rank).fold(0, u64::max) % WINDOW as u64) as usize;
        let Self { first_unknown, population, .. } = *self;
        self.guesses.push(Guess { trail_length: self.trail.len(), first_unknown, population });
        self.set((first_unknown + offset) as Id, self.guesses_alive)
    }

    /// Takes back the latest guess and sets its opposite. Returns false if there is none.
    fn retreat(&mut self) -> bool {
        let Some(guess) = self.guesses.pop() else { return false };
        let guessed = self.trail[guess.trail_length];
        for &id in &self.trail[guess.trail_length..self.applied] {
            self.links.forget(id, self.digits[id as usize], &mut self.states);
        }
        self.trail.drain(guess.trail_length..).for_each(|id| self.digits[id as usize] = UNKNOWN);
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
fn set(digits: &mut [u8], trail: &mut Vec<Id>, id: Id, is_alive: bool) -> bool {
    let own = &mut digits[id as usize];
    if *own == UNKNOWN {
        *own = digit(is_alive);
        trail.push(id);
    }
    *own == digit(is_alive)
}
