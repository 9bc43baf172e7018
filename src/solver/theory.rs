//! The rule as a theory of the SAT solver, in place of some hundreds of clauses for each cell.
//!
//! The solver tells it which cells are set, and it answers with those that follow. A clause is made only
//! when a conflict has to be explained.

use std::cell::Cell;
use std::cmp::Reverse;
use std::rc::Rc;

use batsat::{Lit, Theory, TheoryArg, Var, lbool};

use super::deductions::{Deduction, UNKNOWN, WEIGHTS, digit, digits_of};
use super::links::Links;
use super::puzzle::{FIRST_UNKNOWN, Id};

/// How many variables are set between pauses.
pub(super) const TURN: u32 = 1024;

/// That a cell is alive, or that it is dead. A cell's variable has the number of its id.
pub(super) fn literal(id: Id, is_alive: bool) -> Lit {
    Lit::new(Var::unsafe_from_idx(id), is_alive)
}

/// A transition in a state that breaks the rule.
#[derive(Clone, Copy, Default)]
struct Conflict {
    transition: u32,
    state: u32,
}

pub(super) struct RuleTheory<'a> {
    links: &'a Links<'a>,
    states: Vec<u32>,
    /// The start of the solver's trail, as far as it is in `states`.
    applied: Vec<Lit>,
    /// The length of `applied` where each level starts.
    levels: Vec<usize>,
    /// Where each cell was last put in `applied`.
    positions: Vec<u32>,
    /// For a cell that was forced, the conflict that its opposite would make, and its place in that.
    reasons: Vec<(Conflict, u8)>,
    explanation: Vec<Lit>,
    dead_ends: u64,
    until_pause: u32,
    /// Hears the number of dead ends, and returns whether to go on.
    pause: &'a mut dyn FnMut(u64) -> bool,
    /// Once this is set the rule is no longer enforced, so what the solver returns means nothing.
    is_stopped: Rc<Cell<bool>>,
}

impl<'a> RuleTheory<'a> {
    pub fn new(
        links: &'a Links<'a>,
        ids: usize,
        pause: &'a mut dyn FnMut(u64) -> bool,
        is_stopped: Rc<Cell<bool>>,
    ) -> Self {
        Self {
            links,
            states: links.first_states.clone(),
            applied: Vec::new(),
            levels: Vec::new(),
            positions: vec![0; ids],
            reasons: vec![Default::default(); ids],
            explanation: Vec::new(),
            dead_ends: 0,
            until_pause: 0,
            pause,
            is_stopped,
        }
    }

    fn apply(&mut self, set: Lit, solver: &mut TheoryArg) {
        let (links, id) = (self.links, set.var().idx());
        if let Some(position) = self.positions.get_mut(id as usize) {
            *position = self.applied.len() as u32;
        }
        self.applied.push(set);
        for link in links.of(id) {
            let state = &mut self.states[link.transition as usize];
            *state += link.weight * u32::from(digit(set.sign()));
            if links.deduce(*state) != Deduction::NOTHING
                && solver.is_ok()
                && let Err(conflict) = self.propagate(link.transition, solver)
            {
                self.explain(conflict, None);
                self.explanation.iter_mut().for_each(|cause| *cause = !*cause);
                solver.raise_conflict(&self.explanation, false);
            }
        }
    }

    fn propagate(&mut self, transition: u32, solver: &mut TheoryArg) -> Result<(), Conflict> {
        let state = self.states[transition as usize];
        let (mut deduction, mut completed) = (self.links.deduce(state), state);
        if deduction == Deduction::CONFLICT {
            return Err(Conflict { transition, state });
        }
        while deduction != Deduction::NOTHING {
            let (place, is_alive) = deduction.forced();
            completed += WEIGHTS[place] * u32::from(digit(is_alive));
            deduction = self.links.deduce(completed);
            let id = self.links.transitions[transition as usize][place];
            let opposite =
                Conflict { transition, state: state + WEIGHTS[place] * u32::from(digit(!is_alive)) };
            let (forced, value) = (literal(id, is_alive), solver.value(Var::unsafe_from_idx(id)));
            if value == lbool::UNDEF {
                self.reasons[id as usize] = (opposite, place as u8);
                solver.propagate(forced);
            } else if value != lbool::new(is_alive) {
                return Err(opposite);
            }
        }
        Ok(())
    }

    /// Lists enough of a conflict's cells to cause it, besides the constants and any at the place `given`.
    /// The latest are the first to be left out, so that the solver can jump further back.
    fn explain(&mut self, Conflict { transition, mut state }: Conflict, given: Option<usize>) {
        let (cells, digits) = (&self.links.transitions[transition as usize], digits_of(state));
        let mut places: [usize; 10] = std::array::from_fn(|place| place);
        // A stable sort, so that no version of Rust breaks a tie in another way.
        places.sort_by_key(|&place| Reverse(self.positions[cells[place] as usize]));
        self.explanation.clear();
        for place in places {
            if digits[place] == UNKNOWN || cells[place] < FIRST_UNKNOWN || given == Some(place) {
                continue;
            }
            let without = state - WEIGHTS[place] * u32::from(digits[place]);
            if self.links.deduce(without) == Deduction::CONFLICT {
                state = without;
            } else {
                self.explanation.push(literal(cells[place], digits[place] == digit(true)));
            }
        }
    }
}

impl Theory for RuleTheory<'_> {
    fn partial_check(&mut self, solver: &mut TheoryArg) {
        while let Some(&set) = solver.model().get(self.applied.len()).filter(|_| solver.is_ok()) {
            if self.until_pause == 0 {
                if self.is_stopped.get() || !(self.pause)(self.dead_ends) {
                    return self.is_stopped.set(true);
                }
                self.until_pause = TURN;
            }
            self.until_pause -= 1;
            self.apply(set, solver);
        }
    }

    fn final_check(&mut self, solver: &mut TheoryArg) {
        self.partial_check(solver);
    }

    fn create_level(&mut self) {
        self.levels.push(self.applied.len());
    }

    fn pop_levels(&mut self, count: usize) {
        let Some(length) = self.levels.drain(self.levels.len() - count..).next() else { return };
        self.dead_ends += 1;
        if !self.is_stopped.get() {
            for set in self.applied.drain(length..) {
                self.links.forget(set.var().idx(), digit(set.sign()), &mut self.states);
            }
        }
    }

    fn n_levels(&self) -> usize {
        self.levels.len()
    }

    fn explain_propagation(&mut self, forced: Lit) -> &[Lit] {
        let (conflict, place) = self.reasons[forced.var().idx() as usize];
        self.explain(conflict, Some(place.into()));
        &self.explanation
    }
}
