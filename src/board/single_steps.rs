//! Going a generation at a time for long, as an analysis that looks at each one does.
//!
//! The engines race only within a long step. But a regular pattern that keeps growing is far quicker in HashLife
//! even a generation at a time, so here HashLife gets a share of the time, and goes on while it is ahead.

use std::time::Instant;

use super::Board;
use crate::budget;
use crate::engine::Algorithm;
use crate::error::Result;
use crate::int::Int;
use crate::rule::Kind;

/// HashLife's trials cost at most about this share of the other engine's time.
const SHARE: f64 = 0.1;

/// The first trial may take this many seconds, and each later one twice as long as the last.
const FIRST_TRIAL: f64 = 0.002;

/// A trial lasts at least as long as this many generations of the other engine, since the cells are converted.
const SHORTEST_TRIAL: f64 = 32.0;

/// What HashLife may need for each cell of chaos.
const BYTES_PER_CELL: u64 = 256;

pub(crate) struct SingleSteps {
    is_hashing: bool,
    /// The seconds that HashLife may still lose, and those that it needs to start a trial.
    lead: f64,
    trial: f64,
    /// The other engine's seconds for a generation of one cell, on a moving average.
    pace: f64,
}

impl SingleSteps {
    pub fn new() -> Self {
        Self { is_hashing: false, lead: 0.0, trial: FIRST_TRIAL, pace: 0.0 }
    }

    /// Steps the board once, and returns its population.
    pub fn step(&mut self, board: &mut Board) -> Result<Int> {
        let (started, chosen) = (Instant::now(), board.algorithm);
        board.algorithm = if self.is_hashing { Algorithm::HashLife } else { chosen };
        let stepped = board.step(1);
        board.algorithm = chosen;
        let population = stepped.map(|()| board.population())?;
        let (seconds, cells) = (started.elapsed().as_secs_f64(), population.to_f64().max(1.0));
        if self.is_hashing {
            // An old lead is cut short, or HashLife could lose for as long as it had won.
            self.lead =
                (self.lead + self.pace * cells - seconds).min(self.trial.max(4.0 * SHORTEST_TRIAL * seconds));
            self.is_hashing = self.lead > 0.0 && can_hash(board, &population);
        } else {
            self.pace += (seconds / cells - self.pace) / 16.0;
            self.lead += SHARE * seconds;
            if self.lead > self.trial.max(SHORTEST_TRIAL * self.pace * cells) {
                (self.is_hashing, self.trial) = (can_hash(board, &population), 2.0 * self.lead);
            }
        }
        Ok(population)
    }
}

fn can_hash(board: &Board, population: &Int) -> bool {
    board.algorithm == Algorithm::Auto
        && board.grid().is_plane()
        && !matches!(board.rule().kind(), Kind::Ranged(_))
        && !board.rule().has_chance()
        && population.clamped() < budget::free_memory() / BYTES_PER_CELL
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Pattern;

    #[test]
    fn changing_engines_changes_no_generation() {
        for rule in ["B3/S23", "B026/S1", "/2/3", "LifeInvestigator"] {
            let soup = Pattern::soup("a", "C1").unwrap().with_rule(rule.parse().unwrap());
            let (mut board, mut steps) = (soup.on_plane(), SingleSteps::new());
            for time in 1..40 {
                steps.is_hashing = time % 7 > 3;
                assert_eq!(
                    steps.step(&mut board).unwrap(),
                    soup.evolve(time).unwrap().population(),
                    "{rule}"
                );
            }
            assert_eq!(board.algorithm, Algorithm::Auto);
        }
    }
}
