//! The engine against the plain one.

use super::plan::Plan;
use crate::engine::testing::{Dice, agrees_with_plain};
use crate::grid::Grid;
use crate::rule::{Kind, Ranged, Rule};

const SHAPES: &str = "MNC2BD+X*#HA3LG";

fn ranged(rule: &Rule) -> &Ranged {
    let Kind::Ranged(ranged) = rule.kind() else { panic!("{rule} is not Larger than Life") };
    ranged
}

/// Its counts are short spans all over the range, so that a wrong total soon shows.
fn random_rule(range: i64, states: i64, shape: &str, dice: &mut Dice) -> Rule {
    let with = |survival: &str, birth: &str| format!("R{range},C{states},S{survival},B{birth},N{shape}");
    let most = ranged(&with("", "").parse().unwrap()).limits().1;
    let spans = [2, 8, 60][dice.below(3) as usize];
    let [survival, birth] = [0, i64::from(states > 2 || dice.below(2) == 0)].map(|lowest| {
        let span = |index: i64| {
            let least = if index == 0 { lowest } else { lowest + dice.below(most * 2 / 3 + 1) };
            format!("{}-{}", least, most.min(least + dice.below(most / spans / 2 + 1)))
        };
        (0..spans).map(span).collect::<Vec<_>>().join(",")
    });
    with(&survival, &birth).parse().unwrap()
}

/// Triangles that do not fit round the grid get one that they do.
fn check(rule: &Rule, grid: &str, steps: &[u64], dice: &mut Dice) {
    let grid = grid.parse().ok().filter(|&grid| ranged(rule).check_edges(grid).is_ok());
    let grid: Grid = grid.unwrap_or("T12+5,9".parse().unwrap());
    agrees_with_plain((rule, grid), steps, dice, |simd, planes| {
        super::start_with(simd, planes, ranged(rule), grid).unwrap()
    });
}

#[test]
fn every_shape_on_every_grid() {
    let mut dice = Dice::new(1);
    for shape in SHAPES.chars() {
        for grid in ["plane", "T0,7", "P9,0", "T259,5", "P11,67", "T12+5,9", "T7,66-3", "T2,3"] {
            let (range, states) = (1 + dice.below(3), [2, 2, 3, 256][dice.below(4) as usize]);
            check(&random_rule(range, states, &shape.to_string(), &mut dice), grid, &[1, 2, 1], &mut dice);
        }
    }
}

#[test]
fn long_ranges_take_sums_along_the_sides() {
    let mut dice = Dice::new(2);
    // At a middling range, a square adds up columns instead.
    for range in [4, 9] {
        let rule = random_rule(range, 3, "M", &mut dice);
        assert!(Plan::new(ranged(&rule).shape(), 2).unwrap().column_height.is_some());
        check(&rule, "plane", &[2], &mut dice);
    }
    for shape in SHAPES.chars() {
        let range = if "+X*#A3".contains(shape) {
            70
        } else if shape == 'M' {
            24
        } else {
            20
        };
        let rule = random_rule(range, 2, &shape.to_string(), &mut dice);
        let plan = Plan::new(ranged(&rule).shape(), 2).unwrap();
        assert!(plan.directions.len() > 1 || "C2".contains(shape), "{shape}");
        check(&rule, "T67,5", &[2], &mut dice);
        check(&rule, "P11,23", &[2], &mut dice);
    }
}

#[test]
fn custom_and_weighted_shapes() {
    let mut dice = Dice::new(3);
    for _ in 0..40 {
        let (range, states) = (1 + dice.below(3), 2 + dice.below(3));
        let (cells, kind) = ((2 * range + 1).pow(2), dice.below(4));
        let mut digits = |count| (0..count).map(|_| format!("{:x}", dice.below(16))).collect::<String>();
        let shape = match kind {
            0 => format!("@f{}", digits(cells / 4 - 1)),
            1 => format!("W7{}", digits(cells - 1)),
            2 => format!("W7{}", digits(2 * cells - 1)),
            _ => format!("W7{},{}f", digits(2 * cells - 1), digits(states - 1)),
        } + ["", "H", "L"][dice.below(3) as usize];
        let rule = random_rule(range, states, &shape, &mut dice);
        let endless = if ranged(&rule).fills_empty_space() { "P258,3" } else { "plane" };
        for grid in [endless, "T9,65"] {
            check(&rule, grid, &[1, 2], &mut dice);
        }
    }
}

#[test]
fn settled_cells_wake_for_edits_and_repeats_are_skipped() {
    let mut dice = Dice::new(4);
    for rule in ["R2,C0,M1,S13..25,B13..25,NM", "R1,C0,S2-3,B3", "R1,C4,S2-5,B3,NC", "R1,C0,S2-3,B0,3"] {
        check(&rule.parse().unwrap(), "T260,5", &[30, 1, 1, 2, 9, 1, 1], &mut dice);
        check(&rule.parse().unwrap(), "T6,7", &[701, 2], &mut dice);
    }
}
