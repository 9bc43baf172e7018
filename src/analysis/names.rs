//! The catalogue's names are Life's, and hold in any rule where a pattern runs as it does in Life.

use super::objects::cycle::CycleFinder;
use super::objects::sorted_cells;
use crate::catalog;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// No object in the catalogue has more cells, or a greater width and height together.
const MAX_NAMED: i64 = 5000;

impl Pattern {
    /// Whether, on the plane, it goes through the same cells as in Life for some generations.
    fn runs_as_in_life(&self, generations: u64) -> Result<bool> {
        let rule = self.rule().map(Rule::without_marks).unwrap_or_default();
        if rule.is_life() || rule.has_chance() || rule.stirs_empty_space() || !self.live_planes().is_binary()
        {
            return Ok(rule.is_life());
        }
        let [mut own, mut life] = [rule, Rule::life()].map(|rule| self.with_rule(rule).on_plane());
        for _ in 0..generations {
            own.step(1)?;
            life.step(1)?;
            if own.planes() != life.planes() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The name of a pattern that repeats under its own rule after `period`.
    pub(super) fn common_name(&self, period: u64) -> Result<Option<&'static str>> {
        let is_compact = self.bounds().is_some_and(|bounds| bounds.width + bounds.height <= MAX_NAMED);
        if !is_compact || self.population() > MAX_NAMED || !self.runs_as_in_life(period)? {
            return Ok(None);
        }
        // Under a rule with other symmetries its own code is not Life's.
        let cells = sorted_cells(&self.tree.at_origin()?)?;
        let mut finder = CycleFinder::new(&Rule::life(), false)?;
        let code = finder.cycle_of(&cells, period as usize)?.map(|cycle| finder.apgcode(&cycle));
        Ok(code.and_then(|code| catalog::with_apgcode(&code)).map(|entry| entry.name))
    }

    /// The entry for a gun, methuselah or the like that has this shape, and that does the same under its rule.
    pub(crate) fn recognise(&self) -> Result<Option<&'static catalog::Entry>> {
        let Some(entry) = catalog::with_shape(&self.with_tree(self.live_planes()))? else { return Ok(None) };
        let generations = entry.lifespan.unwrap_or(2048) + 2 * entry.period.unwrap_or(30);
        Ok(self.runs_as_in_life(generations)?.then_some(entry))
    }
}

/// The name of the object that has this code under a rule.
pub(crate) fn name_of(apgcode: &str, rule: &Rule) -> Result<Option<&'static str>> {
    if rule.without_marks().is_life() {
        return Ok(catalog::with_apgcode(apgcode).map(|entry| entry.name));
    }
    let period = match apgcode.split_once('_').and_then(|(prefix, _)| prefix.split_at_checked(2)) {
        Some(("xs", _)) => Some(1),
        Some(("xp" | "xq", digits)) => digits.parse().ok().filter(|&period| period <= 1024),
        _ => None,
    };
    match (period, apgcode.parse::<Pattern>()) {
        (Some(period), Ok(object)) => object.with_rule(rule.clone()).common_name(period),
        _ => crate::budget::check().map(|()| None),
    }
}
