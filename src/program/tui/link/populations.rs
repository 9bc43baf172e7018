//! The populations that the view has seen. Unlike a monitor's, they skip the generations that it did not show.

use crate::int::Int;
use crate::session::{Readings, Row};

const MAX_SAMPLES: usize = 400;

/// After a jump that dwarfs all the rest, the graph starts afresh once it has this many samples.
const SAMPLES_AFTER_JUMP: usize = 20;

#[derive(Clone, Default)]
pub(crate) struct Populations(Readings);

impl Populations {
    pub const NAME: &str = "population";

    /// The newest first.
    pub fn rows(&self) -> Vec<&Row> {
        self.0.rows().take(MAX_SAMPLES).collect()
    }

    pub fn note(&mut self, generation: Int, population: Int) {
        self.0.note(generation, vec![(Self::NAME.into(), population.into())]);
        let rows = Vec::from_iter(self.0.rows());
        let between = |newer: usize, older: usize| (&rows[newer].generation - &rows[older].generation).0;
        let landing = SAMPLES_AFTER_JUMP - 1;
        if rows.len() > SAMPLES_AFTER_JUMP && between(landing, landing + 1) > between(0, landing) * 10u8 {
            self.0.keep_newest(SAMPLES_AFTER_JUMP);
        } else if rows.len() > 2 * MAX_SAMPLES {
            self.0.keep_newest(MAX_SAMPLES);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_steps_after_a_huge_jump_get_the_whole_width() {
        let (far, mut seen): (Int, _) = ("2^2000".parse().unwrap(), Populations::default());
        seen.note(0.into(), 9.into());
        (0..SAMPLES_AFTER_JUMP as i64).for_each(|step| seen.note(&far + &step.into(), 5.into()));
        assert_eq!(seen.rows().last().unwrap().generation, far);
    }
}
