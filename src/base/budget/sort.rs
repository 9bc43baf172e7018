//! Sorting that heeds the budget.

use super::check;
use crate::error::Result;

/// Sorts in pieces that are short enough to be interrupted between.
pub(crate) fn sort<T: Ord>(items: &mut [T]) -> Result<()> {
    if items.len() <= 1 << 18 {
        items.sort_unstable();
        return Ok(());
    }
    check()?;
    let (before, _, after) = items.select_nth_unstable(items.len() / 2);
    sort(before).and_then(|()| sort(after))
}
