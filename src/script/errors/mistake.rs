//! [`Mistake`], and the advice that several kinds of error share.

use crate::script::failure::HINT;
use crate::text::{one_line, shorten, visible};

pub(in crate::script) const CONDITION: &str =
    "a condition is true or false; compare the value, as in `n != 0`";
pub(in crate::script) const WHAT_A_CELL_HAS: &str =
    "a rule can ask c.state, c.count(), c.count(state), c.n, c.ne, ... c.nw and c.chance(p)";
pub(in crate::script) const PROPERTY_OF_NOTHING: &str =
    "the value is `()`, as from a search or a c.pick(state) that found nothing; test it with `!= ()` first";
pub(in crate::script) const VALUE_IN_USE: &str =
    "give the closure a copy, made with `let` beforehand, or write `a.map(f)` as `map(a, f)`";
pub(in crate::script) const RULE_WITH_STATES: &str =
    "a rule with states is a map: set_rule(#{states: 3, next: |c| ...})";

/// What is wrong, and perhaps how to mend it.
pub(crate) struct Mistake {
    pub message: String,
    pub hint: Option<String>,
}

impl Mistake {
    pub(in crate::script) fn new(message: impl Into<String>, hint: impl Into<Option<String>>) -> Self {
        Self { message: message.into(), hint: hint.into() }
    }

    /// The message and the hint, which may have come inside it, fit for a terminal.
    pub(in crate::script) fn harmless(&self) -> (String, Option<String>) {
        let message = shorten(&self.message, 2000);
        let (message, inner) =
            message.split_once(HINT).map_or((&*message, None), |(first, hint)| (first, Some(hint)));
        (visible(message).into(), self.hint.as_deref().or(inner).map(|hint| one_line(&shorten(hint, 2000))))
    }

    pub fn in_one_line(&self) -> String {
        match self.harmless() {
            (message, Some(hint)) => format!("{message}; {hint}"),
            (message, None) => message,
        }
    }
}

/// Rhai's messages start with a capital, and ours do not.
pub(in crate::script) fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

pub(in crate::script) fn did_you_mean(name: &str) -> String {
    format!("did you mean `{name}`?")
}
