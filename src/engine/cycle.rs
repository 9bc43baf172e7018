//! Long runs on a dense board: once it repeats, whole cycles are skipped.

use super::dense::Dense;
use super::progress::Progress;
use crate::error::Result;
use crate::int::Int;

/// Generations between comparisons. It is even, so an alternating rule is in the same phase.
const STRIDE: u64 = 64;

/// Larger boards seldom repeat, and the copy would be one more bit for each cell.
const MAX_CELLS: u128 = 1 << 23;

/// Brent's method: compare with a copy, and take a new one each time the distance doubles.
pub(super) fn advance(dense: &mut Dense, progress: &mut Progress<'_>) -> Result<()> {
    let mut copy = None;
    let (mut since_copy, mut patience) = (0, 4 * STRIDE);
    while !progress.remaining.is_zero() {
        since_copy += progress.cover(STRIDE, |remaining| dense.advance(remaining))?;
        if copy.as_ref().is_some_and(|copy| dense.matches(copy)) {
            progress.record(&Int(&progress.remaining.0 / since_copy * since_copy));
        } else if since_copy >= patience && dense.cell_count() <= MAX_CELLS {
            copy = Some(dense.snapshot());
            (since_copy, patience) = (0, 2 * patience);
        }
    }
    Ok(())
}
