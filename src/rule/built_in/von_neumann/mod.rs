//! Von Neumann's automaton of 29 states, and Nobili's and Hutton's of 32.

mod state;
mod transitions;

use std::sync::OnceLock;

use self::state::State;
use self::transitions::View;
use crate::error::Result;
use crate::rule::label::Source;
use crate::rule::{Diagram, Kind, Label, OWN_CELL, Rule};

/// The neighbours in a block, by direction: east, north, west and south.
const SIDES: [usize; 4] = [5, 1, 3, 7];

struct Variant {
    /// The present name, and the one in older files.
    names: [&'static str; 2],
    states: u8,
    next: fn(&View) -> State,
    built: OnceLock<Rule>,
}

static VARIANTS: [Variant; 3] = [
    Variant {
        names: ["JvN29", "JvN-29"],
        states: 29,
        next: transitions::von_neumann,
        built: OnceLock::new(),
    },
    Variant { names: ["Nobili32", "JvN-32"], states: 32, next: transitions::nobili, built: OnceLock::new() },
    Variant {
        names: ["Hutton32", "modJvN-32"],
        states: 32,
        next: transitions::hutton,
        built: OnceLock::new(),
    },
];

/// The rule of this name, in upper or lower case, if it is one of the three.
pub(crate) fn rule(name: &str) -> Option<Result<Rule>> {
    let variant =
        VARIANTS.iter().find(|variant| variant.names.iter().any(|known| known.eq_ignore_ascii_case(name)))?;
    Some(match variant.built.get() {
        Some(rule) => Ok(rule.clone()),
        None => build(variant).map(|rule| variant.built.get_or_init(|| rule).clone()),
    })
}

fn build(variant: &Variant) -> Result<Rule> {
    let read = |view: &View, cell, state| match SIDES.iter().position(|&side| side == cell) {
        Some(side) => view.with_neighbour(side as u8, State::from_number(state)),
        None => View::new(State::from_number(state)),
    };
    let cells = [&[OWN_CELL][..], &SIDES].concat();
    let finish = |view: &View| Ok((variant.next)(view).number());
    let diagram = Diagram::fold(variant.states.into(), &cells, View::new(State::Ground), read, finish)?;
    let states = (0..variant.states).map(State::from_number);
    let label = Label {
        name: Some(variant.names[0].into()),
        colours: states.clone().map(State::colour).collect(),
        state_names: states.map(|state| Some(state.name())).collect(),
        source: Source::Known(variant.names[0].into()),
        ..Label::default()
    };
    Ok(Rule::new(Kind::Diagram(diagram), label))
}
