//! [`Label`]: what a rule is called and how it looks, none of which changes how it steps.
//! Only `annotates` changes anything else: which states count as alive.

use std::sync::Arc;

use super::block::BlockRule;

#[derive(Clone, Default)]
pub(crate) struct Label {
    /// How it is spelt, if not by its kind's own notation.
    pub name: Option<String>,
    /// By state. Either list may be short.
    pub colours: Vec<Option<[u8; 3]>>,
    pub state_names: Vec<Option<String>>,
    /// Under History and Super, the rule that the odd states follow. Only they count as alive.
    pub annotates: Option<BlockRule>,
    pub source: Source,
    /// The rule only names the states of a model, and cannot be stepped.
    pub is_of_model: bool,
    /// If a script's closure made it: a number for the closure, and one for the values that it had captured.
    #[cfg(feature = "script")]
    pub made_from: Option<(u64, u64)>,
}

impl Label {
    pub fn state_named(&self, name: &str) -> Option<u8> {
        self.state_names.iter().position(|own| own.as_deref() == Some(name)).map(|state| state as u8)
    }

    /// For a rule that has been changed, so that the text it was read from no longer describes it.
    pub(super) fn without_text(&self) -> Self {
        let is_outdated = matches!(self.source, Source::Table(_));
        Self { source: if is_outdated { Source::Made } else { self.source.clone() }, ..self.clone() }
    }
}

/// Where a rule came from, which decides what a saved file must say about it.
#[derive(Clone, Default)]
pub(crate) enum Source {
    /// A notation or a program. A file spells it out, or carries its diagram.
    #[default]
    Made,
    /// Golly and lifebox both know it by this name.
    Known(String),
    /// A rule file, of which this is the text below the `@RULE` line.
    Table(Arc<str>),
}

/// The colour of a live state, on a gradient from state 1 to the last.
pub(super) fn blend(from: [u8; 3], to: [u8; 3], state: usize, states: usize) -> [u8; 3] {
    let steps = (states - 2).max(1);
    let step = (state - 1).min(steps);
    let mix =
        |from: u8, to: u8| (usize::from(from) * (steps - step) + usize::from(to) * step + steps / 2) / steps;
    std::array::from_fn(|channel| mix(from[channel], to[channel]) as u8)
}
