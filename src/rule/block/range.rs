//! The range of rules in which a pattern runs the same: those that agree on every block that it meets.

use super::BlockRule;
use super::letters::Letters;
use super::spell::by_count;
use super::table::{CENTRE, Neighborhood, Table};
use crate::rule::{Generations, Kind, Label, Rule};

/// The 3×3 blocks that some cells have met under a two-state or a Generations rule.
pub(crate) struct RuleRange {
    base: BlockRule,
    states: usize,
    is_met: [bool; 512],
}

impl RuleRange {
    /// `None` if the rule is of another kind.
    pub fn new(rule: &Rule) -> Option<Self> {
        let base = match rule.kind() {
            Kind::Block(base) | Kind::Generations(Generations { base, .. }) => base.clone(),
            _ => return None,
        };
        // The background must do what it did.
        let is_met = std::array::from_fn(|block| block == 0 || (block == 511 && base.table()[0]));
        Some(Self { base, states: rule.states(), is_met })
    }

    /// Notes a block of stored cells, which under B0 may be the opposite of the true ones.
    pub fn meet(&mut self, block: usize, odd_generation: bool) {
        let is_inverted = self.base.table()[0] && (odd_generation || !self.base.alternates());
        self.is_met[if is_inverted { 511 - block } else { block }] = true;
    }

    /// The least and greatest of the rules that only count neighbours, if there are any.
    pub fn totalistic(&self) -> Option<[Rule; 2]> {
        self.extremes(|_| 0)
    }

    /// The least and greatest of the isotropic rules, if there are any.
    pub fn isotropic(&self) -> Option<[Rule; 2]> {
        self.extremes(Letters::of(self.base.neighborhood()).letter)
    }

    /// Among the rules that tell blocks apart only by the centre, the count and this letter.
    fn extremes(&self, letter: fn(usize) -> u8) -> Option<[Rule; 2]> {
        let neighborhood = self.base.neighborhood();
        let class = |block: usize| {
            let count = neighborhood.count(block) + if block & CENTRE == 0 { 0 } else { 9 };
            128 * count + usize::from(letter(block & neighborhood.mask()))
        };
        let mut needed = [None; 128 * 18];
        for (block, &next) in self.base.table().iter().enumerate().filter(|&(block, _)| self.is_met[block]) {
            if *needed[class(block)].get_or_insert(next) != next {
                return None;
            }
        }
        Some(
            [false, true]
                .map(|unmet| self.rule(std::array::from_fn(|block| needed[class(block)].unwrap_or(unmet)))),
        )
    }

    fn rule(&self, table: Table) -> Rule {
        // Von Neumann's neighbourhood has no letters, and Moore's tell more than a MAP.
        let base = match self.base.neighborhood() {
            around @ Neighborhood::VonNeumann if by_count(&table, around).is_none() => BlockRule::new(table),
            around => BlockRule::on(around, table),
        };
        let kind = match self.states {
            2 => Kind::Block(base),
            states => Kind::Generations(Generations { base, states }),
        };
        Rule::new(kind, Label::default())
    }
}
