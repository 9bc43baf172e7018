//! Sharing the work on a puzzle between the SAT solver and backtracking.
//!
//! Turns are measured in cells that were set, never by the clock, so the same method wins on every run.

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::backtrack::{Backtracker, Turn};
use super::links::Links;
use super::puzzle::Puzzle;
use super::sat::Sat;
use super::theory::TURN;
use crate::budget;
use crate::error::{Error, Result, bail};
use crate::geometry::Cell;
use crate::rule::{Rule, Table};

/// How to work on a puzzle. By default the SAT solver does it all, for as long as it takes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plan {
    /// The cells that backtracking sets for each that the SAT solver does, which takes about ten times as long.
    pub backtracking: u32,
    /// Which state backtracking tries first.
    pub guesses_alive: bool,
    /// When to give up.
    pub max_dead_ends: Option<u64>,
}

/// Hands solutions to `found` until it breaks or there are no more; one may come twice. Returns false if it
/// gave up before that.
pub(super) fn search(
    puzzle: &Puzzle,
    plan: Plan,
    found: impl FnMut(Vec<Cell>) -> Result<ControlFlow<()>>,
) -> Result<bool> {
    let result = take_turns(puzzle, plan, found);
    budget::report_dead_ends(None);
    result
}

fn take_turns(
    puzzle: &Puzzle,
    plan: Plan,
    found: impl FnMut(Vec<Cell>) -> Result<ControlFlow<()>>,
) -> Result<bool> {
    let links = Links::new(puzzle)?;
    let Some(forced) = links.forced_at_start()? else { return Ok(true) };
    let mut backtracker =
        (plan.backtracking > 0).then(|| Backtracker::new(puzzle, &links, &forced, plan.guesses_alive));
    let (found, mut has_given_up) = (RefCell::new(found), false);
    let mut other_turn = |mut dead_ends: u64| {
        budget::check()?;
        if let Some(backtracker) = &mut backtracker {
            backtracker.grant(plan.backtracking * TURN);
            if backtrack(backtracker, &mut *found.borrow_mut())?.is_break() {
                return Ok(false);
            }
            dead_ends += backtracker.dead_ends;
        }
        budget::report_dead_ends(Some(dead_ends));
        has_given_up = plan.max_dead_ends.is_some_and(|most| dead_ends > most);
        Ok(!has_given_up)
    };
    // The SAT solver drops much of what it has learnt whenever it returns, so the other turns are taken inside it.
    let mut goes_on = Ok(true);
    let mut pause = |dead_ends| {
        goes_on = other_turn(dead_ends);
        goes_on == Ok(true)
    };
    let mut sat = Sat::new(puzzle, &links, &forced, &mut pause)?;
    while let Some(cells) = sat.next_solution()? {
        if found.borrow_mut()(cells)?.is_break() {
            break;
        }
    }
    drop(sat);
    goes_on.map(|_| !has_given_up)
}

/// Spends the effort that was granted. Breaks if the whole search is over.
fn backtrack(
    backtracker: &mut Backtracker<'_>,
    found: &mut impl FnMut(Vec<Cell>) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    loop {
        match backtracker.take_turn() {
            Turn::Paused => return Ok(ControlFlow::Continue(())),
            Turn::Exhausted => return Ok(ControlFlow::Break(())),
            Turn::Found(cells) => {
                if found(cells)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
    }
}

/// The table for each generation in turn, from an even or an odd one. There are two if the background
/// flashes.
pub(super) fn tables(rule: &Rule, starts_odd: bool) -> Result<Vec<Table>> {
    let Some(block) = rule.block() else {
        bail!("there is no solving under the rule {rule}: it needs two states, range 1 and no chance");
    };
    let turns = [starts_odd, !starts_odd].into_iter().take(1 + usize::from(block.alternates()));
    Ok(turns.map(|is_odd| block.stored_table(is_odd)).collect())
}

/// For an answer that the engine has stepped.
pub(super) fn confirm(is_right: bool) -> Result<()> {
    let fault =
        || Error::invalid("the solver's answer does not do what was asked, which is a bug in lifebox");
    is_right.then_some(()).ok_or_else(fault)
}
