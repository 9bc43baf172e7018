//! A stored result under a hexagonal rule may have apgcodes that are the least of only four of the twelve
//! orientations. A file does not say so, and each is converted as it is read.

use std::collections::BTreeMap;

use super::tally::Tally;
use crate::analysis::objects::cycle::{self, CycleFinder};
use crate::analysis::objects::sorted_cells;
use crate::analysis::settle::DEFAULT_GENERATIONS;
use crate::error::Result;
use crate::format::apgcode;
use crate::rule::Rule;

impl Tally {
    /// Gives each object its one code, adding up the counts and listing together the samples of the old ones.
    pub(super) fn recode(&mut self) -> Result<()> {
        let may_be_hexagonal = self.rule.ends_with('H') || self.rule.starts_with("MAP");
        let rule = may_be_hexagonal.then(|| self.rule.parse::<Rule>().ok()).flatten();
        let finder = rule.and_then(|rule| CycleFinder::new(&rule, false).ok());
        let Some(mut finder) = finder.filter(|finder| cycle::are_hexagonal(&finder.orientations)) else {
            return Ok(());
        };
        let (mut census, mut samples) = (BTreeMap::<_, u64>::new(), BTreeMap::<_, Vec<_>>::new());
        for (code, &count) in &self.census {
            let total = census.entry(current_code(code, &mut finder)?).or_default();
            *total = total.saturating_add(count);
        }
        for (code, ids) in &self.samples {
            let all = samples.entry(current_code(code, &mut finder)?).or_default();
            all.extend_from_slice(ids);
            // One soup may have held the object in several orientations.
            all.sort_unstable();
            all.dedup();
        }
        (self.census, self.samples) = (census, samples);
        Ok(())
    }
}

/// What is no apgcode, or is not of the kind and period that it states, stays as it is.
fn current_code(code: &str, finder: &mut CycleFinder) -> Result<String> {
    let Some((prefix, _)) = code.split_once('_').filter(|_| apgcode::is_apgcode(code)) else {
        return Ok(code.into());
    };
    let period = if prefix.starts_with("xs") { 1 } else { prefix[2..].parse().unwrap_or(0) };
    let Some(cells) = apgcode::decode(code).ok().filter(|_| period <= 2 * DEFAULT_GENERATIONS) else {
        return Ok(code.into());
    };
    let new = finder.cycle_of(&sorted_cells(&cells)?, period as usize)?.map(|cycle| finder.apgcode(&cycle));
    Ok(new.filter(|new| new.split('_').next() == Some(prefix)).unwrap_or_else(|| code.into()))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::analysis::search::Search;
    use crate::analysis::search::tally::Part;

    const OLD: &str = include_str!("../../../tests/data/hexagonal-search-old-codes.json");

    fn read(text: &str) -> Tally {
        Tally::from_reader(text.as_bytes(), Path::new("old.json")).unwrap()
    }

    fn extended(mut tally: Tally, soups: u64) -> Tally {
        let wanted = Part { seed: "lifebox_".into(), from: 0, soups };
        let search = Search { rule: "B2/S34H".parse().unwrap(), symmetry: "C1".parse().unwrap(), wanted };
        search.run(&mut tally, &mut |_| Ok(())).unwrap();
        tally
    }

    #[test]
    fn an_old_result_becomes_what_a_search_finds_now() {
        assert!(OLD.contains("xp2_12") && OLD.contains("xp2_3"));
        let (old, empty) = (read(OLD), Tally::new("B2/S34H".into(), "C1".into()));
        assert_eq!((old.census["xp2_3"], old.census.get("xp2_12")), (80 + 53, None));
        assert_eq!(old, extended(empty.clone(), 40));
        assert_eq!(read(&old.to_json().to_string()), old);
        assert_eq!(extended(old, 50), extended(empty, 50));
    }

    #[test]
    fn what_cannot_be_converted_is_kept() {
        for code in ["zz_OTHER", "xp7_12", "xp2_", "xs2_12", "xp2_1y", "xq2_12", "xp99999999999999999999_12"]
        {
            assert_eq!(read(&OLD.replace("\"xp2_12\"", &format!("{code:?}"))).census[code], 53);
        }
        assert_eq!(read(&OLD.replace("B2/S34H", "B2/S34")).census["xp2_12"], 53);
    }
}
