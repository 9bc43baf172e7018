//! Solving a puzzle with BatSat, which learns a clause from each dead end.
//!
//! That wins where a mistake shows only far from where it was made: in wide boxes, and among cells that
//! can be filled in many ways, as in a predecessor or the stator of an oscillator.

use std::cell::Cell;
use std::rc::Rc;

use batsat::{BasicCallbacks, BasicSolver, Lit, SolverInterface, SolverOpts, lbool};

use super::links::Links;
use super::puzzle::{ALIVE, DEAD, Id, Puzzle};
use super::theory::{RuleTheory, literal};
use crate::error::{Result, bail};
use crate::{budget, geometry};

/// A short clause, with its two watches and room for their lists to grow.
const BYTES_PER_CLAUSE: u128 = 80;
/// Beyond this, one pass of the solver over its clauses would keep an interrupt waiting.
const MOST_CLAUSES: u128 = 1 << 22;

pub(super) struct Sat<'a> {
    puzzle: &'a Puzzle,
    solver: BasicSolver,
    theory: RuleTheory<'a>,
    is_stopped: Rc<Cell<bool>>,
}

impl<'a> Sat<'a> {
    /// `forced` is what the constants force. `pause` is called often with the number of dead ends so far,
    /// and ends the search by returning false. With a `seed` above 0 it starts on the cells in a shuffled order.
    pub fn new(
        puzzle: &'a Puzzle,
        links: &'a Links<'a>,
        forced: &[(Id, bool)],
        seed: u32,
        pause: &'a mut dyn FnMut(u64) -> bool,
    ) -> Result<Self> {
        let (is_stopped, mut callbacks) = (Rc::new(Cell::new(false)), BasicCallbacks::new());
        let flag = is_stopped.clone();
        callbacks.set_stop(move || flag.get());
        // Slow decay and rare restarts keep the search in one part of a large box until that is done.
        let options = SolverOpts {
            var_decay: 0.997,
            restart_first: 5000,
            min_learnts_lim: 3000,
            learntsize_factor: 0.0,
            rnd_init_act: seed > 0,
            random_seed: SolverOpts::default().random_seed + f64::from(seed),
            ..SolverOpts::default()
        };
        let theory = RuleTheory::new(links, puzzle.ids(), pause, is_stopped.clone());
        let mut sat = Self { puzzle, solver: BasicSolver::new(options, callbacks), theory, is_stopped };
        for _ in 0..puzzle.ids() {
            sat.variable()?;
        }
        for &(id, is_alive) in [(DEAD, false), (ALIVE, true)].iter().chain(forced) {
            sat.require([literal(id, is_alive)])?;
        }
        puzzle.differences.iter().try_for_each(|pairs| sat.require_difference(pairs))?;
        sat.require_order(&puzzle.mirrored)?;
        puzzle.max_population.map_or(Ok(()), |most| sat.limit_population(most))?;
        Ok(sat)
    }

    /// A solution that it has not given before. `None` if there is none, or if `pause` ended the search.
    pub fn next_solution(&mut self) -> Result<Option<Vec<geometry::Cell>>> {
        if self.solver.solve_limited_th(&mut self.theory, &[]) != lbool::TRUE || self.is_stopped.get() {
            return Ok(None);
        }
        let is_alive = |id: Id| self.solver.get_model()[id as usize] == lbool::TRUE;
        let cells = self.puzzle.live_cells(is_alive);
        let another: Vec<_> = self.puzzle.answer.iter().map(|&(_, id)| literal(id, !is_alive(id))).collect();
        self.require(another)?;
        Ok(Some(cells))
    }

    fn variable(&mut self) -> Result<Lit> {
        budget::check()?;
        Ok(Lit::new(self.solver.new_var_default(), true))
    }

    fn require(&mut self, one_of: impl Into<Vec<Lit>>) -> Result<()> {
        self.solver.add_clause_reuse(&mut one_of.into());
        budget::check()
    }

    fn require_difference(&mut self, pairs: &[[Id; 2]]) -> Result<()> {
        let mut one_of = Vec::new();
        for &[a, b] in pairs {
            if b == DEAD {
                one_of.push(literal(a, true));
                continue;
            }
            let differs = self.variable()?;
            self.require([!differs, literal(a, true), literal(b, true)])?;
            self.require([!differs, literal(a, false), literal(b, false)])?;
            one_of.push(differs);
        }
        self.require(one_of)
    }

    fn require_order(&mut self, pairs: &[[Id; 2]]) -> Result<()> {
        let mut is_tied = literal(ALIVE, true);
        for pair in pairs {
            let ([a, b], stays_tied) = (pair.map(|id| literal(id, true)), self.variable()?);
            self.require([!is_tied, a, !b])?;
            self.require([!is_tied, a, stays_tied])?;
            self.require([!is_tied, !b, stays_tied])?;
            is_tied = stays_tied;
        }
        Ok(())
    }

    fn limit_population(&mut self, most: u64) -> Result<()> {
        let cells: Vec<_> = self.puzzle.answer.iter().map(|&(_, id)| literal(id, true)).collect();
        if most >= cells.len() as u64 {
            return Ok(());
        }
        let clauses = 2 * cells.len() as u128 * (u128::from(most) + 1);
        if clauses > MOST_CLAUSES {
            let (cells, highest) = (cells.len(), (MOST_CLAUSES / 2 / cells.len() as u128).saturating_sub(1));
            bail!(
                "among {cells} cells, the solver can limit the population to {highest} at most, not {most}"
            );
        }
        budget::reserve(clauses * BYTES_PER_CLAUSE, || format!("a limit of {most} on the population"))?;
        let at_least = self.count(&cells, most as usize + 1)?;
        self.require([!at_least[most as usize + 1]])
    }

    /// Adds up in a tree. Item n of the result, up to `highest`, is true if n of the cells are.
    fn count(&mut self, cells: &[Lit], highest: usize) -> Result<Vec<Lit>> {
        let mut at_least = vec![literal(ALIVE, true)];
        if let [cell] = cells {
            at_least.push(*cell);
            return Ok(at_least);
        }
        let (left, right) = cells.split_at(cells.len() / 2);
        let (left, right) = (self.count(left, highest)?, self.count(right, highest)?);
        for _ in 0..cells.len().min(highest) {
            // Sums follow from the cells. Guessing them as well is many times slower.
            at_least.push(Lit::new(self.solver.new_var(lbool::UNDEF, false), true));
        }
        for (i, &on_left) in left.iter().enumerate() {
            for (&on_right, &in_all) in right.iter().zip(&at_least[i..]) {
                self.require([!on_left, !on_right, in_all])?;
            }
        }
        Ok(at_least)
    }
}
