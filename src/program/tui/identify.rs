//! What the I key says of the object at the cursor, or of a selection.

use crate::analysis::{Identity, Report};
use crate::board::Board;
use crate::error::Result;
use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::text::{counted, shorten};

/// The player is waiting, so fewer generations are tried than `info` tries.
const GENERATIONS: u64 = 20_000;

pub(super) fn at_cursor(board: &Board, cell: Cell) -> Result<String> {
    board.piece_near(cell)?.map_or(Ok("There is nothing near the cursor".into()), |object| describe(&object))
}

/// A line for what the cells are when alone, and then one for each figure.
pub(super) fn describe(cells: &Pattern) -> Result<String> {
    let cells = &cells.on_plane().snapshot();
    // A large selection gets as much work as a small one, and so fewer generations.
    let identity =
        cells.identify_within(GENERATIONS.min(100_000_000 / cells.population().clamped().max(1)).max(4))?;
    let report = Report::new(cells, &identity)?;
    let name = report.entry.map_or_else(|| counted(cells.population(), "cell"), |entry| entry.name.into());
    let heading = match &identity {
        Identity::Repeats { apgcode: Some(code), .. } => {
            format!("{name}: {identity} ({})", shorten(code, 24))
        }
        Identity::Repeats { .. } => format!("{name}: {identity}"),
        _ => format!("{name}: alone, {identity}"),
    };
    Ok(report.rows().iter().fold(heading, |text, (label, row)| format!("{text}\n{label:<11}{row}")))
}
