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

/// How to work on a puzzle. By default the SAT solver does it all.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plan {
    /// The cells that backtracking sets for each that the SAT solver does, which takes about seven times as long.
    pub backtracking: u32,
    /// Which state backtracking tries first.
    pub guesses_alive: bool,
}

pub(super) enum Event {
    /// A solution. The same one may come again.
    Found(Vec<Cell>),
    /// Both methods have had a turn. The dead ends are all those of this run.
    Turn { dead_ends: u64 },
}

/// The work on one puzzle, which may be done in several runs. Backtracking goes on from where it was. What the SAT
/// solver has learnt is too large to keep, so it starts again, in another order.
pub(super) struct Search {
    plan: Plan,
    backtracker: Option<Backtracker>,
    runs: u32,
}

impl Search {
    pub fn new(plan: Plan) -> Self {
        Self { plan, backtracker: None, runs: 0 }
    }

    /// Works until `hear` breaks, or until every solution has been found, for which it returns true.
    pub fn run(
        &mut self,
        puzzle: &Puzzle,
        hear: impl FnMut(Event) -> Result<ControlFlow<()>>,
    ) -> Result<bool> {
        let (plan, links) = (self.plan, Links::new(puzzle)?);
        let Some(forced) = links.forced_at_start()? else { return Ok(true) };
        if plan.backtracking > 0 && self.runs == 0 {
            self.backtracker = Some(Backtracker::new(puzzle, &links, &forced, plan.guesses_alive));
        }
        let earlier_dead_ends = self.backtracker.as_ref().map_or(0, |backtracker| backtracker.dead_ends);
        let hear = RefCell::new(hear);
        // It breaks with whether every solution has been found.
        let mut other_turn = |mut dead_ends: u64| {
            budget::check()?;
            if let Some(backtracker) = &mut self.backtracker {
                backtracker.grant(plan.backtracking * TURN);
                loop {
                    match backtracker.take_turn(puzzle, &links) {
                        Turn::Paused => break,
                        Turn::Exhausted => return Ok(ControlFlow::Break(true)),
                        Turn::Found(cells) => {
                            if hear.borrow_mut()(Event::Found(cells))?.is_break() {
                                return Ok(ControlFlow::Break(false));
                            }
                        }
                    }
                }
                dead_ends += backtracker.dead_ends - earlier_dead_ends;
            }
            Ok(hear.borrow_mut()(Event::Turn { dead_ends })?.map_break(|()| false))
        };
        // The SAT solver drops much of what it has learnt whenever it returns, so the other turns are taken inside it.
        let mut last_turn = Ok(ControlFlow::Continue(()));
        let mut pause = |dead_ends| {
            last_turn = other_turn(dead_ends);
            last_turn == Ok(ControlFlow::Continue(()))
        };
        let mut sat = Sat::new(puzzle, &links, &forced, self.runs, &mut pause)?;
        self.runs += 1;
        while let Some(cells) = sat.next_solution()? {
            if hear.borrow_mut()(Event::Found(cells))?.is_break() {
                return Ok(false);
            }
        }
        drop(sat);
        Ok(last_turn?.break_value().unwrap_or(true))
    }
}

pub(super) fn break_if(is_done: bool) -> ControlFlow<()> {
    if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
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
