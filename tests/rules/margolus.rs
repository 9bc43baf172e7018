//! Margolus's rules, against the plainest way to run them.

use std::collections::BTreeSet;

use lifebox::{Board, Pattern, Rule};
use proptest::prelude::*;

use crate::rule;

const BILLIARDS: &str = "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15";

type Cells = BTreeSet<(i64, i64)>;

fn after(blocks: &[u8], cells: &Cells, generation: i64, (width, height): (i64, i64), wraps: bool) -> Cells {
    let mut next = Cells::new();
    for y in (-(generation % 2)..height).step_by(2) {
        for x in (-(generation % 2)..width).step_by(2) {
            let corners = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]
                .map(|(x, y)| if wraps { (x.rem_euclid(width), y.rem_euclid(height)) } else { (x, y) });
            let block: usize = (0..4).map(|bit| usize::from(cells.contains(&corners[bit])) << bit).sum();
            next.extend((0..4).filter(|bit| blocks[block] >> bit & 1 == 1).map(|bit| corners[bit]));
        }
    }
    next.retain(|(x, y)| (0..width).contains(x) && (0..height).contains(y));
    next
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_blocks_run_as_written(
        blocks in prop::collection::vec(0..16u8, 16),
        mut cells in prop::collection::btree_set((0..36i64, 0..6i64), 0..60),
        wraps: bool,
    ) {
        let (width, height) = if wraps { (36, 6) } else { (37, 7) };
        let grid = format!("{}{width},{height}", if wraps { 'T' } else { 'P' });
        let mut board = Board::with_grid(grid.parse().unwrap()).unwrap();
        board.set_rule(rule(&format!("M{}", blocks.iter().map(u8::to_string).collect::<Vec<_>>().join(","))));
        cells.iter().for_each(|&(x, y)| board.set_state(x, y, 1).unwrap());
        for generation in 0..7 {
            cells = after(&blocks, &cells, generation, (width, height), wraps);
        }
        board.step(3).and_then(|()| board.step(4)).unwrap();
        prop_assert_eq!(board.snapshot().cells().unwrap().into_iter().collect::<Cells>(), cells);
    }
}

#[test]
fn a_ball_crosses_the_plane_in_any_direction() {
    let mut board = Board::with_grid("plane".parse().unwrap()).unwrap();
    board.set_rule(rule(BILLIARDS));
    [(0, 0), (-11, -21)].into_iter().for_each(|(x, y)| board.set_state(x, y, 1).unwrap());
    board.step(101).unwrap();
    assert_eq!(
        board.snapshot().cells().unwrap().into_iter().collect::<Cells>(),
        [(101, 101), (-112, -122)].into()
    );
}

#[test]
fn both_spellings_are_one_rule_in_files_too() {
    let mcell = "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15";
    assert_eq!(rule(mcell).to_string(), BILLIARDS);
    assert_eq!(rule(mcell).with_seed(5), rule(&BILLIARDS.replace(',', ", ")));
    for file in [
        format!("x = 2, y = 1, rule = {BILLIARDS}:T8,6\n2o!"),
        format!("#MCell 4.20\n#GAME Margolus\n#RULE {mcell}\n#BOARD 8x6\n#WRAP 1\n#L AA"),
    ] {
        assert_eq!(file.parse::<Pattern>().unwrap().rule(), Some(&rule(BILLIARDS)));
    }
}

#[test]
fn what_does_not_fit_is_refused() {
    for text in ["M0,8,4", "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,16", "MS,D0;x"] {
        assert!(text.parse::<Rule>().unwrap_err().to_string().contains("16 numbers"), "{text}");
    }
    for grid in ["T8,7", "K8,8*"] {
        let mut board = Board::with_grid(grid.parse().unwrap()).unwrap();
        board.set_rule(rule(BILLIARDS));
        assert!(board.step(1).unwrap_err().to_string().contains("sides are even"), "{grid}");
    }
}
