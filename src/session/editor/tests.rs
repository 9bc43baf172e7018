//! The editor's actions, against sets of cells.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::board::Board;
use crate::geometry::{AROUND, Cell};
use crate::grid::Grid;

type Cells = BTreeSet<Cell>;

fn pattern(cells: &Cells) -> Pattern {
    Pattern::from_cells(cells.iter().copied()).unwrap()
}

fn session_with(cells: &Cells) -> Session {
    let mut session = Session::new(Board::with_grid(Grid::plane()).unwrap());
    session.paste(&pattern(cells)).unwrap();
    session
}

fn cells_of(session: &Session) -> Cells {
    session.board().snapshot().cells().unwrap().into_iter().collect()
}

fn next(cells: &Cells) -> Cells {
    let around = |(x, y): Cell| AROUND.map(|(dx, dy)| (x + dx, y + dy));
    let count = |cell| around(cell).iter().filter(|other| cells.contains(other)).count();
    let lives = |&cell: &Cell| count(cell) == 3 || count(cell) == 2 && cells.contains(&cell);
    cells.iter().copied().flat_map(around).filter(lives).collect()
}

fn soup() -> impl Strategy<Value = Cells> {
    prop::collection::btree_set((-5..5i64, -5..5i64), 1..60)
}

proptest! {
    #![proptest_config(crate::seeded_cases(60))]

    #[test]
    fn one_side_is_stepped_or_cleared(cells in soup(), x in -5..2i64, y in -5..2i64, is_inside: bool, count in 0..4u64) {
        let (area, side) = (Rect::new(x, y, 5, 4).unwrap(), if is_inside { Side::Inside } else { Side::Outside });
        let is_on_side = |cell: &Cell| ((x..x + 5).contains(&cell.0) && (y..y + 4).contains(&cell.1)) == is_inside;
        let (mut moving, still): (Cells, Cells) = cells.iter().partition(|cell| is_on_side(cell));
        (0..count).for_each(|_| moving = next(&moving).into_iter().filter(is_on_side).collect());
        let mut session = session_with(&cells);
        session.step_part(side, area, count).unwrap();
        prop_assert_eq!((cells_of(&session), session.board().generation()), (&moving | &still, 0.into()));
        session.clear_part(side, area).unwrap();
        prop_assert_eq!(cells_of(&session), still);
    }

    #[test]
    fn each_paste_mode_combines_as_it_says(cells in soup(), added in soup()) {
        let Rect { x, y, width, height } = pattern(&added).bounds().unwrap().to_rect().unwrap();
        let is_outside = |cell: &Cell| !(x..x + width).contains(&cell.0) || !(y..y + height).contains(&cell.1);
        let copied = &cells.iter().copied().filter(is_outside).collect() | &added;
        for (name, wanted) in [("or", &cells | &added), ("xor", &cells ^ &added), ("copy", copied)] {
            let mut session = session_with(&cells);
            session.paste_as(PasteMode::named(name).unwrap(), &Pattern::default(), &pattern(&added)).unwrap();
            prop_assert_eq!(cells_of(&session), wanted, "{}", name);
        }
    }
}

#[test]
fn earlier_phases_lead_to_the_one_that_was_picked_up() {
    let life = crate::rule::Rule::default();
    for name in ["glider", "lwss", "pentadecathlon", "block"] {
        let picked: Pattern = name.parse().unwrap();
        let mut held = Held::new(picked.clone()).unwrap();
        for back in 1..20 {
            held = held.stepped(-1, &life).unwrap();
            assert_eq!(held.pattern.evolve(back).unwrap(), picked, "{name}");
        }
        assert_eq!(held.stepped(19, &life).unwrap().pattern, picked);
    }
    let acorn = Held::new("acorn".parse().unwrap()).unwrap();
    assert_eq!(acorn.stepped(2, &life).unwrap().stepped(-2, &life).unwrap().pattern, acorn.pattern);
    assert!(acorn.stepped(-1, &life).is_err());
}
