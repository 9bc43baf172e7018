//! Files that are sound, but that Golly misreads or cannot open.

use super::output::{MAX_MACROCELL_LINE_BYTES, is_life_on_plane, spell_rule};
use crate::int::Int;
use crate::pattern::Pattern;
use crate::rule::Kind;

/// Golly keeps the numbers of RLE and Life 1.06 in 32 bits. Only RLE has sizes and runs.
pub(super) fn number_warning(pattern: &Pattern, has_runs: bool) -> Option<String> {
    let bounds = pattern.planes.bounds()?;
    let centre = pattern.about.grid_or_plane().centre();
    let fits = |start: &Int, centre: i64, size: &Int| {
        let (Some(start), Some(size)) = (start.to_i64(), size.to_i64()) else { return false };
        let (first, size, most) =
            (i128::from(start) - i128::from(centre), i128::from(size), i128::from(i32::MAX));
        // Golly negates y, so the least 32-bit number is too far as well.
        first >= -most && first + size - 1 <= most && (size <= most || !has_runs)
    };
    if fits(&bounds.x, centre.0, &bounds.width) && fits(&bounds.y, centre.1, &bounds.height) {
        return None;
    }
    let advice = if macrocell_warning(pattern).is_none() { "; it reads .mc correctly" } else { "" };
    Some(format!("Golly may misread this file, whose positions or distances go beyond 32 bits{advice}"))
}

/// Only Golly's hashing engines read macrocell files. They do not run every rule, and take no table from one.
pub(super) fn macrocell_warning(pattern: &Pattern) -> Option<String> {
    let rule = pattern.rule()?;
    if matches!(rule.kind(), Kind::Ranged(_)) || rule.alternates() {
        return Some(format!("Golly cannot open a macrocell file under the rule {rule}; it opens .rle"));
    }
    let needs_table = rule.needs_table() && !rule.has_chance();
    needs_table
        .then(|| format!("Golly opens this file only if it has {rule}.rule; it takes the table from an .rle"))
}

pub(super) fn plaintext_warning(pattern: &Pattern) -> Option<String> {
    let warning = "Golly skips the comment that holds this file's rule and grid; it reads them from an .rle";
    (!is_life_on_plane(pattern)).then(|| warning.into())
}

pub(super) fn rule_warning(pattern: &Pattern) -> Option<String> {
    match pattern.rule()? {
        rule if rule.has_chance() => {
            Some(format!("Golly cannot run the rule {rule}, which depends on chance"))
        }
        _ if spell_rule(pattern).len() > MAX_MACROCELL_LINE_BYTES => {
            Some("Golly cannot read a rule so long".into())
        }
        _ => None,
    }
}
