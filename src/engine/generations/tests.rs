//! The engine against the plain one, on every grid.

use super::BitPlanes;
use crate::engine::kernel::Kernel;
use crate::engine::patches;
use crate::engine::progress::Progress;
use crate::engine::testing::{self, Dice, agrees_with_plain};
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::{Generations, Kind, Rule};
use crate::tree::Planes;

/// Life, other counts and circuits are stepped by different code, and so are two bits of state and more.
const RULES: [&str; 8] =
    ["/2/3", "345/2/4", "23/3/5", "2-i34q/2n3/8", "34/24/9H", "012/13/25V", "3457/357/200", "1234/34/256"];

fn generations(rule: &Rule) -> &Generations {
    let Kind::Generations(generations) = rule.kind() else { panic!("{rule} is not Generations") };
    generations
}

fn check(grids: &[&str], steps: &[u64]) {
    let mut dice = Dice::new(1);
    for (rule, grid) in RULES.into_iter().flat_map(|rule| grids.iter().map(move |grid| (rule, grid))) {
        let (rule, grid): (Rule, Grid) = (rule.parse().unwrap(), grid.parse().unwrap());
        agrees_with_plain((&rule, grid), steps, &mut dice, |simd, planes| {
            let kernel = Kernel { simd, ..Kernel::new(generations(&rule).base.clone()) };
            patches::start(BitPlanes { kernel, last_state: rule.states() - 1 }, planes, grid, "").unwrap()
        });
    }
}

#[test]
fn endless_grids() {
    check(&["plane", "T0,5", "T50,0", "P0,49", "P7,0"], &[1, 8, 2, 19, 1]);
}

#[test]
fn tori_and_dead_edges() {
    check(&["T49,50", "T97,3", "T50+7,20", "T13,53-20", "P51,49", "P48,5"], &[1, 8, 2, 19, 1]);
}

#[test]
fn twisted_grids() {
    check(&["K50*,9", "K9,49*", "K52*+1,7", "K5,50*+1", "C49,11", "S50"], &[1, 2, 14]);
}

#[test]
fn tiny_grids_that_soon_repeat() {
    check(&["T1,1", "T3,2", "T5+2,4", "P1,1", "P6,5", "K4*+1,3", "C1,2", "S4"], &[3, 2700, 8, 5]);
}

#[test]
fn an_oscillator_goes_any_distance() {
    // Three ships of Brian's Brain circle a torus, side by side.
    let (rule, grid): (Rule, Grid) = ("/2/3".parse().unwrap(), "T100,60".parse().unwrap());
    let ship = [((1, 0), 1), ((1, 1), 1), ((0, 0), 2), ((0, 1), 2)];
    let cells = [0, 20, 47].into_iter().flat_map(|top| ship.map(|((x, y), state)| ((x, top + y), state)));
    let start = cells.fold(Planes::default(), |planes, (cell, state)| planes.with_state(cell, state));
    let mut generation = Int::default();
    let mut engine = super::start(&start, generations(&rule), grid).unwrap();
    engine.advance(&mut Progress::new(&mut generation, &(10i128.pow(30) + 1).into())).unwrap();
    assert_eq!(engine.to_planes(), testing::step_plainly(&start, &rule, grid, &generation).unwrap());
    assert_eq!(engine.count_occupied(), Some(12));
}
