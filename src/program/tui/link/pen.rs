//! The state that Space and the mouse draw.

use std::time::{Duration, Instant};

use crate::error::Result;
use crate::rule::Rule;

/// Digits that come this close together are one number, if the rule has such a state.
const DIGIT_GAP: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub(crate) enum Choice {
    State(u8),
    /// And when it was typed.
    Digit(u8, Instant),
    Previous,
    Next,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Pen {
    chosen: Option<u8>,
    last_digit: Option<Instant>,
}

impl Pen {
    /// Under two states there is no strip, and so no choice that could go unseen.
    pub fn state(self, states: usize) -> u8 {
        self.chosen.filter(|&state| states > 2 && usize::from(state) < states).unwrap_or(1)
    }

    pub fn after(self, choice: Choice, rule: &Rule) -> Result<Self> {
        if rule.states() <= 2 {
            return Ok(self);
        }
        let (now, count) = (usize::from(self.state(rule.states())), rule.states());
        let (state, last_digit) = match choice {
            Choice::State(state) => (state, None),
            Choice::Digit(digit, time) => {
                let number = 10 * now + usize::from(digit);
                let goes_on = number < count && self.last_digit.is_some_and(|last| time < last + DIGIT_GAP);
                (if goes_on { number as u8 } else { digit }, Some(time))
            }
            Choice::Previous => (((now + count - 1) % count) as u8, None),
            Choice::Next => (((now + 1) % count) as u8, None),
        };
        rule.check_state(state)?;
        Ok(Self { chosen: Some(state), last_digit })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quick_digits_make_a_number_while_there_is_such_a_state() {
        let (rule, start, mut pen): (Rule, _, _) = ("/2/30".parse().unwrap(), Instant::now(), Pen::default());
        for (digit, seconds, wanted) in [(2, 0, 2), (5, 0, 25), (1, 0, 1), (7, 5, 7), (0, 5, 0)] {
            pen = pen.after(Choice::Digit(digit, start + Duration::from_secs(seconds)), &rule).unwrap();
            assert_eq!(pen.state(30), wanted);
        }
        let last = pen.after(Choice::Previous, &rule).unwrap();
        assert_eq!((last.state(30), last.state(3)), (29, 1));
    }
}
