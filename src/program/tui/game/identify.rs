//! What the I key says of the object at the cursor, or of a selection.

use crate::analysis::{Identity, Report};
use crate::board::Board;
use crate::error::Result;
use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::text::{counted, shorten};

/// The player is waiting, so fewer generations are tried than `info` tries.
const GENERATIONS: u64 = 20_000;
/// A board with more is seldom one machine, and would keep the player waiting.
const MAX_MACHINE_CELLS: u64 = 1000;

/// A piece that does not repeat on its own may be part of a gun or a puffer, so then the whole board is tried.
pub(super) fn at_cursor(board: &Board, cell: Cell) -> Result<String> {
    let Some(piece) = board.piece_near(cell)? else { return Ok("There is nothing near the cursor".into()) };
    let (piece, identity) = identified(&piece)?;
    let whole = board.snapshot();
    if matches!(identity, Identity::Repeats { .. }) || piece.population() == whole.population() {
        return summary(&piece, &identity);
    }
    if whole.population().clamped() <= MAX_MACHINE_CELLS
        && let (whole, identity @ (Identity::Grows { .. } | Identity::Repeats { .. })) = identified(&whole)?
    {
        return Ok(format!("The whole board, {}", summary(&whole, &identity)?));
    }
    summary(&piece, &identity)
}

pub(super) fn describe(cells: &Pattern) -> Result<String> {
    identified(cells).and_then(|(cells, identity)| summary(&cells, &identity))
}

/// The cells alone on the plane, and what they are there.
fn identified(cells: &Pattern) -> Result<(Pattern, Identity)> {
    let cells = cells.on_plane().snapshot();
    // A large selection gets as much work as a small one, and so fewer generations.
    let identity =
        cells.identify_within(GENERATIONS.min(100_000_000 / cells.population().clamped().max(1)).max(4))?;
    Ok((cells, identity))
}

/// A line for what the cells are, and then one for each figure.
fn summary(cells: &Pattern, identity: &Identity) -> Result<String> {
    let report = Report::new(cells, identity)?;
    let name = report.entry.map_or_else(|| counted(cells.population(), "cell"), |entry| entry.name.into());
    let heading = match identity {
        Identity::Repeats { apgcode: Some(code), .. } => {
            format!("{name}: {identity} ({})", shorten(code, 24))
        }
        Identity::Repeats { .. } => format!("{name}: {identity}"),
        _ => format!("{name}: alone, {identity}"),
    };
    Ok(report.rows().iter().fold(heading, |text, (label, row)| format!("{text}\n{label:<11}{row}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_of_a_gun_stands_for_the_gun() {
        let gun: Pattern = "gosper glider gun".parse().unwrap();
        let board = gun.at(0, 0).unwrap().on_plane();
        assert!(at_cursor(&board, (0, 4)).unwrap().starts_with("block: still life"));
        let text = at_cursor(&board, (21, 3)).unwrap();
        assert!(text.starts_with("The whole board") && text.contains("30"), "{text}");
    }
}
