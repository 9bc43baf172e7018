//! History, Super and Investigator: families that add states to any two-state rule, as in Golly.

mod investigator;
mod looks;
#[cfg(test)]
mod tests;
mod trails;

use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use super::label::Source;
use super::spell::Reader;
use super::table::Neighborhood;
use super::{BlockRule, Diagram, Kind, Label, OWN_CELL, Rule};
use crate::error::{Result, bail};

/// How many rules stay built. A script may sweep through any number of them.
const REMEMBERED: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    History,
    Super,
    Investigator,
}

impl Family {
    /// What follows the base rule in a name.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
    }

    fn looks(self) -> &'static [looks::Look] {
        match self {
            Self::History => &looks::HISTORY,
            Self::Super => &looks::SUPER,
            Self::Investigator => &looks::INVESTIGATOR,
        }
    }
}

/// The family's rule over `base`. The added states act on all of its neighbourhood, even on cells that its
/// table ignores.
pub(crate) fn rule(family: Family, base: &BlockRule) -> Result<Rule> {
    type Key = (Family, BlockRule, Neighborhood);
    static BUILT: Mutex<VecDeque<(Key, Rule)>> = Mutex::new(VecDeque::new());
    let built = || BUILT.lock().unwrap_or_else(PoisonError::into_inner);

    let key = (family, base.clone(), base.neighborhood());
    if let Some((_, rule)) = built().iter().find(|(known, _)| *known == key) {
        return Ok(rule.clone());
    }
    let rule = build(family, base)?;
    let mut built = built();
    built.push_front((key, rule.clone()));
    built.truncate(REMEMBERED);
    Ok(rule)
}

fn build(family: Family, base: &BlockRule) -> Result<Rule> {
    if base.alternates() {
        bail!(
            "{} needs a rule without B0, or with S{} as well: under {base} the background flashes",
            family.suffix(),
            base.neighborhood().size()
        );
    }
    let looks = family.looks();
    let diagram = match family {
        Family::History | Family::Super => diagram::<trails::View>(looks.len(), base),
        Family::Investigator => diagram::<investigator::View>(looks.len(), base),
    }?;
    let name =
        |reader| if base.is_life() { "Life".into() } else { base.spell(reader, true) } + family.suffix();
    let label = Label {
        name: Some(name(Reader::Lifebox)),
        colours: looks
            .iter()
            .enumerate()
            .map(|(state, &(_, colour))| (state > 0).then_some(colour))
            .collect(),
        state_names: looks.iter().map(|&(name, _)| Some(name.into())).collect(),
        annotates: (family != Family::Investigator).then(|| base.clone()),
        source: Source::Known(name(Reader::Golly)),
    };
    Ok(Rule::new(Kind::Diagram(diagram), label))
}

/// What a cell has seen of its neighbours, beyond what the base rule asks. It keeps no more than can
/// change the cell's next state, since each distinct value costs time when the diagram is built.
trait CellView: Copy + Hash + Eq {
    fn new(own: u8) -> Self;

    /// Whether the base rule takes a cell in this state, the viewer included, for alive.
    fn counts(&self, state: u8) -> bool;

    fn with_neighbour(self, state: u8) -> Self;

    /// The next state, given whether the base rule would have the cell alive.
    fn next(&self, alive: bool) -> u8;
}

fn diagram<V: CellView>(states: usize, base: &BlockRule) -> Result<Diagram> {
    let cells = [&[OWN_CELL], base.neighborhood().cells()].concat();
    // A node of the base's own diagram stands for all the arrangements that it treats alike.
    let table = base.stored_table(false);
    let add = |block: &usize, cell: usize, state: u8| block | usize::from(state) << (8 - cell);
    let base = Diagram::fold(2, &cells, 0, add, |&block| Ok(u8::from(table[block])))?;
    let read = |&(node, view): &(u32, V), cell, state| {
        let view = if cell == OWN_CELL { V::new(state) } else { view.with_neighbour(state) };
        (base.nodes[node as usize + usize::from(view.counts(state))], view)
    };
    Diagram::fold(states, &cells, (base.root, V::new(0)), read, |(alive, view)| Ok(view.next(*alive == 1)))
}
