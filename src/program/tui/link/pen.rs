//! The state or the value that Space and the mouse draw.

use std::time::{Duration, Instant};

use super::field::{ShownField, TOP_LEVEL};
use crate::error::Result;
use crate::model::{Number, STATE};
use crate::rule::Rule;

/// Digits that come this close together are one number, if the rule has such a state.
const DIGIT_GAP: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub(crate) enum Choice {
    State(u8),
    /// So many tenths of the shown field's scale.
    Level(u8),
    /// And when it was typed.
    Digit(u8, Instant),
    Previous,
    Next,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Pen {
    chosen: Option<u8>,
    last_digit: Option<Instant>,
    level: Option<u8>,
    /// Though a field is shown.
    prefers_states: bool,
}

impl Pen {
    /// Under two states there is no strip, and so no choice that could go unseen.
    pub fn state(self, states: usize) -> u8 {
        self.chosen.filter(|&state| states > 2 && usize::from(state) < states).unwrap_or(1)
    }

    /// What it paints the shown field with, unless it draws states.
    pub fn value(self, field: Option<&ShownField>) -> Option<Number> {
        let field = field?;
        self.level(field).map(|level| field.value(level))
    }

    fn level(self, field: &ShownField) -> Option<u8> {
        (!self.prefers_states || field.layer == STATE).then(|| self.level.unwrap_or(field.usual_level()))
    }

    /// Under a field, digits choose its levels, and the live states follow the top one.
    pub fn after(self, choice: Choice, rule: &Rule, field: Option<&ShownField>) -> Result<Self> {
        let Some(field) = field else { return self.after_state(choice, rule) };
        let with_level = |level| Self { level: Some(level), prefers_states: false, ..self };
        let with_state = |state| Self { chosen: Some(state), prefers_states: true, ..self };
        // A whole field may have one value at several levels.
        let other = |now: u8, levels: &mut dyn Iterator<Item = u8>| {
            levels.filter(|&level| field.value(level) != field.value(now)).map(with_level).next()
        };
        let (state, last) = (self.state(rule.states()), (rule.states() - 1) as u8);
        let beyond = |state| if field.layer == STATE { self } else { with_state(state) };
        Ok(match (choice, self.level(field)) {
            (Choice::Level(level) | Choice::Digit(level, _), _) => with_level(level),
            (Choice::State(state), _) => with_state(state),
            (Choice::Next, Some(now)) => other(now, &mut (now..=TOP_LEVEL)).unwrap_or(beyond(1)),
            (Choice::Previous, Some(now)) => other(now, &mut (0..now).rev()).unwrap_or(beyond(last)),
            (Choice::Next, None) if state == last => with_level(0),
            (Choice::Next, None) => with_state(state + 1),
            (Choice::Previous, None) if state <= 1 => with_level(TOP_LEVEL),
            (Choice::Previous, None) => with_state(state - 1),
        })
    }

    fn after_state(self, choice: Choice, rule: &Rule) -> Result<Self> {
        if rule.states() <= 2 {
            return Ok(self);
        }
        let (now, count) = (usize::from(self.state(rule.states())), rule.states());
        let (state, last_digit) = match choice {
            Choice::Level(_) => return Ok(self),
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
        Ok(Self { chosen: Some(state), last_digit, ..self })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quick_digits_make_a_number_while_there_is_such_a_state() {
        let (rule, start, mut pen): (Rule, _, _) = ("/2/30".parse().unwrap(), Instant::now(), Pen::default());
        for (digit, seconds, wanted) in [(2, 0, 2), (5, 0, 25), (1, 0, 1), (7, 5, 7), (0, 5, 0)] {
            pen = pen.after(Choice::Digit(digit, start + Duration::from_secs(seconds)), &rule, None).unwrap();
            assert_eq!(pen.state(30), wanted);
        }
        let last = pen.after(Choice::Previous, &rule, None).unwrap();
        assert_eq!((last.state(30), last.state(3)), (29, 1));
    }
}
