//! Choosing a rule between two others.

use rustc_hash::FxHashMap;

use super::block::letters::Letters;
use super::{BlockRule, CENTRE, Generations, Kind, Label, Neighborhood, Rule, Table};
use crate::error::{Result, bail};

impl Rule {
    /// A rule with every birth and survival of `least`, and those others of `most` that `takes` agrees to. It is asked
    /// once for each, in a fixed order. Between isotropic rules the result is isotropic.
    pub(crate) fn between(least: &Self, most: &Self, mut takes: impl FnMut() -> bool) -> Result<Self> {
        let (low, high, states) =
            (least.births_and_survivals()?, most.births_and_survivals()?, least.states());
        if most.states() != states {
            bail!("no rule lies between {least} and {most}, which have different numbers of states");
        }
        if low.table().iter().zip(high.table()).any(|(low, high)| low > high) {
            bail!(
                "no rule lies between {least} and {most}: the first has a birth or survival that the second lacks"
            );
        }
        let is_isotropic_on = |&around: &Neighborhood| {
            [low, high].iter().all(|end| by_class(around, |block| end.table()[block]) == *end.table())
        };
        let around =
            [high.neighborhood(), low.neighborhood(), Neighborhood::Moore].into_iter().find(is_isotropic_on);
        let next = |block: usize| low.table()[block] || high.table()[block] && takes();
        let base = match around {
            Some(around) => BlockRule::on(around, by_class(around, next)),
            None => BlockRule::new(std::array::from_fn(next)),
        };
        let kind =
            if states == 2 { Kind::Block(base) } else { Kind::Generations(Generations { base, states }) };
        Ok(Self::new(kind, Label::default()))
    }

    fn births_and_survivals(&self) -> Result<&BlockRule> {
        match self.kind() {
            Kind::Block(base) | Kind::Generations(Generations { base, .. }) => Ok(base),
            _ => bail!("a range needs rules such as B3/S23 or B2/S/C3, and {self} is of another kind"),
        }
    }
}

/// A table in which `next` of the first block of each isotropic class holds for the rest.
fn by_class(around: Neighborhood, mut next: impl FnMut(usize) -> bool) -> Table {
    let (letter, mut classes) = (Letters::of(around).letter, FxHashMap::default());
    std::array::from_fn(|block| {
        // The notation for von Neumann's neighbourhood has no letters.
        let letter = (around != Neighborhood::VonNeumann).then(|| letter(block));
        *classes.entry((block & CENTRE, around.count(block), letter)).or_insert_with(|| next(block))
    })
}
