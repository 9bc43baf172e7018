//! [`Job`]: an engine's inner loop, to be compiled for each instruction set and kind of rule.

use super::lanes::Lanes;
use super::stepper::{self, Stepper};
use crate::rule::{Logic, Neighborhood};

/// Work to be done with some vector type and rule. `run` must be `#[inline(always)]`.
pub(crate) trait Job {
    type Output;
    fn run<L: Lanes, S: Stepper<L>>(self, stepper: &mut S) -> Self::Output;
}

#[inline(always)]
pub(super) fn run_with<L: Lanes, J: Job>(logic: &Logic, job: J) -> J::Output {
    match logic {
        Logic::Life => job.run::<L, _>(&mut stepper::Life),
        Logic::Counts(counts, around @ Neighborhood::Moore) => {
            job.run::<L, _>(&mut stepper::ByCount::<L, true>::new(counts, *around))
        }
        Logic::Counts(counts, around) => {
            job.run::<L, _>(&mut stepper::ByCount::<L, false>::new(counts, *around))
        }
        Logic::Tables(tables) => job.run::<L, _>(&mut stepper::ByTable(tables)),
    }
}
