//! The automata that need no table. Their states are numbered as in Golly's files of the same names.

pub(super) mod marks;
pub(super) mod von_neumann;

use super::diagram::{Diagram, OWN_CELL};
use super::label::{Label, Source};
use super::{Kind, Rule};
use crate::error::Result;

pub(crate) type Build = fn() -> Result<Rule>;

pub(crate) const BUILT_IN: [(&str, Build); 2] = [("WireWorld", wireworld), ("Langtons-Ant", langtons_ant)];

/// Brian Silverman's: a head becomes a tail and then wire, and wire beside one or two heads a head.
fn wireworld() -> Result<Rule> {
    const HEAD: u8 = 1;
    const TAIL: u8 = 2;
    const WIRE: u8 = 3;
    let read = |&(own, heads): &(u8, u8), cell, state| match cell {
        OWN_CELL => (state, heads),
        _ => (own, heads + u8::from(state == HEAD)),
    };
    let diagram = Diagram::fold(4, &[OWN_CELL, 1, 2, 5, 8, 7, 6, 3, 0], (0, 0), read, |summary| {
        Ok(match summary {
            (0, _) => 0,
            (HEAD, _) => TAIL,
            (WIRE, 1 | 2) => HEAD,
            _ => WIRE,
        })
    })?;
    let colours = vec![None, Some([40, 140, 255]), Some([240, 240, 240]), Some([230, 130, 20])];
    let names = ["empty", "electron head", "electron tail", "wire"].map(String::from);
    Ok(labelled("WireWorld", diagram, colours, names))
}

/// Christopher Langton's: an ant turns right on ground 0 and left on ground 1, flips it, and steps ahead.
/// State `2 + 4 * ground + heading` is an ant, with headings clockwise from north. Ants that meet vanish.
fn langtons_ant() -> Result<Rule> {
    // The cell itself, and then the neighbour from which an ant arrives with each heading.
    const CELLS: [usize; 5] = [OWN_CELL, 7, 3, 1, 5];
    let read = |&(ground, ants, heading): &(u8, u8, u8), cell, state: u8| {
        let ant = state.checked_sub(2).map(|ant| (ant / 4, (ant + if ant < 4 { 1 } else { 3 }) % 4));
        match ant {
            _ if cell == OWN_CELL => (ant.map_or(state, |(under, _)| 1 - under), 0, 0),
            Some((_, turned)) if CELLS[1 + usize::from(turned)] == cell => (ground, ants + 1, turned),
            _ => (ground, ants, heading),
        }
    };
    let diagram = Diagram::fold(10, &CELLS, (0, 0, 0), read, |&(ground, ants, heading)| {
        Ok(if ants == 1 { 2 + 4 * ground + heading } else { ground })
    })?;
    let colours = [vec![None, Some([170, 170, 170])], vec![Some([255, 50, 50]); 8]].concat();
    let ants = ["ground", "trail"].into_iter().flat_map(|under| {
        ["north", "east", "south", "west"].map(|way| format!("ant on {under}, facing {way}"))
    });
    Ok(labelled("Langtons-Ant", diagram, colours, ["ground".into(), "trail".into()].into_iter().chain(ants)))
}

fn labelled(
    name: &str,
    diagram: Diagram,
    colours: Vec<Option<[u8; 3]>>,
    state_names: impl IntoIterator<Item = String>,
) -> Rule {
    let state_names = state_names.into_iter().map(Some).collect();
    let label = Label {
        name: Some(name.into()),
        colours,
        state_names,
        source: Source::Known(name.into()),
        ..Label::default()
    };
    Rule::new(Kind::Diagram(diagram), label)
}
