//! What the I key says of the object at the cursor, or of a selection.

use crate::analysis::{Identity, Report};
use crate::board::Board;
use crate::error::Result;
use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::text::{counted, grouped, shorten};

/// The player is waiting, so fewer generations are tried than `info` tries.
const GENERATIONS: u64 = 20_000;
/// A board with more is seldom one machine, and would keep the player waiting.
const MAX_MACHINE_CELLS: u64 = 1000;

const MORE: &str = "Press I again for its measures.";

/// What the cells are, in plain words, and a line for each figure.
struct Answer {
    heading: String,
    figures: Vec<String>,
}

impl Answer {
    fn in_full(self) -> String {
        [vec![self.heading], self.figures].concat().join("\n")
    }
}

/// The place and the heading of an answer whose figures have been held back.
pub(super) type Brief = Option<(Cell, String)>;

/// The figures come when the same question is asked again.
pub(super) fn at_cursor(board: &Board, cell: Cell, last: &mut Brief) -> Result<String> {
    let Some(answer) = near(board, cell)? else { return Ok("There is nothing near the cursor".into()) };
    let asked = Some((cell, answer.heading.clone()));
    if last.take() == asked || answer.figures.is_empty() {
        return Ok(answer.in_full());
    }
    *last = asked;
    Ok(format!("{}\n{MORE}", answer.heading))
}

/// A piece that does not repeat on its own may be part of a gun or a puffer, so then the whole board is tried.
fn near(board: &Board, cell: Cell) -> Result<Option<Answer>> {
    let Some(piece) = board.piece_near(cell)? else { return Ok(None) };
    let (piece, identity) = identified(&piece)?;
    let whole = board.snapshot();
    if !matches!(identity, Identity::Repeats { .. })
        && piece.population() != whole.population()
        && whole.population().clamped() <= MAX_MACHINE_CELLS
        && let (whole, identity @ (Identity::Grows { .. } | Identity::Repeats { .. })) = identified(&whole)?
    {
        let Answer { heading, figures } = answer(&whole, &identity)?;
        return Ok(Some(Answer { heading: format!("The whole board: {heading}"), figures }));
    }
    answer(&piece, &identity).map(Some)
}

/// Whoever selects cells to ask about them gets the figures at once.
pub(super) fn describe(cells: &Pattern) -> Result<String> {
    identified(cells).and_then(|(cells, identity)| answer(&cells, &identity)).map(Answer::in_full)
}

/// The cells alone on the plane, and what they are there.
fn identified(cells: &Pattern) -> Result<(Pattern, Identity)> {
    let cells = cells.on_plane().snapshot();
    // A large selection gets as much work as a small one, and so fewer generations.
    let identity =
        cells.identify_within(GENERATIONS.min(100_000_000 / cells.population().clamped().max(1)).max(4))?;
    Ok((cells, identity))
}

fn answer(cells: &Pattern, identity: &Identity) -> Result<Answer> {
    let report = Report::new(cells, identity)?;
    let name = report.entry.map_or_else(|| counted(cells.population(), "cell"), |entry| entry.name.into());
    let code = match identity {
        Identity::Repeats { apgcode: Some(code), .. } => Some(shorten(code, 60).into_owned()),
        _ => None,
    };
    let own = [("speed", identity.speed()), ("apgcode", code)];
    let rows = own.into_iter().filter_map(|(label, text)| Some((label, text?))).chain(report.rows());
    let figures = rows.map(|(label, row)| format!("{label:<11}{row}")).collect();
    Ok(Answer { heading: format!("{name}, {}", in_plain_words(identity)), figures })
}

/// It follows a name and a comma.
fn in_plain_words(identity: &Identity) -> String {
    match *identity {
        Identity::Repeats { period: 1, dx: 0, dy: 0, .. } => "a still life".into(),
        Identity::Repeats { period, dx: 0, dy: 0, .. } => {
            format!("an oscillator of period {}", grouped(period))
        }
        Identity::Repeats { period, .. } => format!("a spaceship of period {}", grouped(period)),
        Identity::Replicates { period, copies } => {
            format!("a replicator, which makes {copies} copies in {}", counted(period, "generation"))
        }
        Identity::Unknown { generations } => {
            format!("still changing after {} on its own", counted(generations, "generation"))
        }
        Identity::Empty => "with nothing alive".into(),
        _ => format!("a pattern that on its own {identity}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn board_of(name: &str) -> Board {
        name.parse::<Pattern>().unwrap().at(0, 0).unwrap().on_plane()
    }

    #[test]
    fn plain_words_come_first_and_the_figures_on_request() {
        for (name, heading) in [
            ("blinker", "blinker, an oscillator of period 2"),
            ("block", "block, a still life"),
            ("glider", "glider, a spaceship of period 4"),
        ] {
            let mut last = None;
            let mut ask = || at_cursor(&board_of(name), (1, 0), &mut last).unwrap();
            assert_eq!(ask(), format!("{heading}\n{MORE}"));
            assert!(ask().strip_prefix(heading).is_some_and(|figures| figures.contains("symmetry")));
        }
        let text = at_cursor(&board_of("2o!"), (0, 0), &mut None).unwrap();
        assert!(text.ends_with(", a pattern that on its own dies after 1 generation"), "{text}");
    }

    #[test]
    fn a_piece_of_a_gun_stands_for_the_gun() {
        let board = board_of("gosper glider gun");
        assert!(at_cursor(&board, (0, 4), &mut None).unwrap().starts_with("block, a still life"));
        let text = at_cursor(&board, (21, 3), &mut None).unwrap();
        assert!(text.starts_with("The whole board") && text.contains("30"), "{text}");
    }
}
