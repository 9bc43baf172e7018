//! [`Job`]: an engine's inner loop, to be compiled for each instruction set and kind of rule.

use super::lanes::Lanes;
use super::stepper::{self, Stepper};
use crate::rule::Logic;

/// Work to be done with some vector type and rule. `run` must be `#[inline(always)]`.
pub(crate) trait Job {
    type Output;
    fn run<L: Lanes, S: Stepper<L>>(self, stepper: &mut S) -> Self::Output;
}

#[inline(always)]
pub(super) fn run_with<L: Lanes, J: Job>(logic: &Logic, job: J) -> J::Output {
    match logic {
        Logic::Life => job.run::<L, _>(&mut stepper::Life),
        Logic::Counts(counts) => job.run::<L, _>(&mut stepper::ByCount::new(counts)),
        Logic::Circuits(circuits) => job.run::<L, _>(&mut stepper::ByCircuit::new::<L>(circuits)),
    }
}
