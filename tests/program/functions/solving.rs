//! The solver, as a script sees it.

use crate::support::{assert_errors, assert_values};

#[test]
fn the_rule_is_the_patterns_own_or_the_boards() {
    assert_values(&[
        ("solve(#{width: 1, height: 1}) == ()", "true"),
        ("set_rule(\"B3/S0\"); solve(#{width: 1, height: 1}).population", "1"),
        ("set_rule(\"B/S\"); pattern(\"block\").predecessor() == ()", "true"),
        ("set_rule(\"B/S\"); pattern(\"block\").with_rule(\"Life\").predecessor().evolve(1).population", "4"),
        (
            "set_rule(\"B013/S1\"); let p = pattern(\"block\").evolve(2); p.predecessor().evolve(1) == p",
            "true",
        ),
        ("set_rule(\"LifeHistory\"); solve(#{width: 2, height: 2}).population", "4"),
    ]);
}

#[test]
fn options_narrow_the_search() {
    assert_values(&[
        ("solve(#{width: 4, height: 4, alive: \"block\", max_population: 4}) == pattern(\"block\")", "true"),
        ("solve(#{width: 3, height: 2, dead: [[0, 0]]}) == pattern(\"block\").at(1, 0)", "true"),
        ("solve(#{width: 4, height: 4, alive: [[4, 0]]}) == ()", "true"),
        ("solve(#{width: 4, height: 4, dx: -9223372036854775807}) == ()", "true"),
        ("solve_all(#{width: 4, height: 4, symmetry: \"D8\"}, 9).len()", "2"),
        ("[0, 2].map(|n| solve_all(#{width: 4, height: 4}, n).len())", "[0, 2]"),
        ("let seen = []; solve_all(#{width: 3, height: 3}, 3, |p| seen.push(p)) == seen", "true"),
        ("let n = 0; try { solve_all(#{width: 9, height: 9}, 99, |p| { n += 1; throw 1 }) } catch {} n", "1"),
        ("[2, 3].map(|n| pattern(\"block\").predecessor(#{max_population: n}) == ())", "[true, false]"),
    ]);
}

#[test]
fn wrong_options_are_named() {
    assert_errors(&[
        ("solve(#{width: 5})", "solve needs the size of a box"),
        ("solve(5)", "`options` must be a map"),
        ("solve(#{width: 5, height: 0})", "`height` must be a whole number, 1 or more, not 0"),
        ("solve(#{width: 5, height: 5, perod: 2})", "did you mean `period`?"),
        ("solve(#{width: 5, height: 5, alive: 3})", "`alive` must be a pattern"),
        ("solve(#{width: 5, height: 5, symmetry: \"D3\"})", "there is no symmetry `D3`"),
        ("solve(#{width: 5, height: 5, symmetry: \"D4_+1\"})", "here it is `D4+`"),
        ("solve(#{width: 5, height: 5, symmetry: \"D8_2\"})", "there is no symmetry `D8_2`"),
        ("solve(#{width: 5, height: 4, symmetry: \"C4\"})", "both odd or both even"),
        ("set_rule(\"B03/S\"); solve(#{width: 5, height: 5})", "the period must be even"),
        ("set_rule(\"B2/S/C3\"); text(\"A\").is_orphan()", "no solving under the rule"),
        ("rect(0, 0, 99, 99).predecessor(#{max_population: 2000})", "limit the population to 196 at most"),
        ("text(\"A\").predecessor(#{margin: -1})", "`margin` must be a whole number"),
        ("text(\"A\").predecessor(#{generations: 2 ** 62})", "a search of this size needs"),
        ("text(\"A\").predecessor(#{margin: 4000000000})", "a search of this size needs"),
    ]);
}
