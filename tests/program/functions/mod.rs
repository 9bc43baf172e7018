//! The functions, as a script sees them: here those for numbers, shapes and charts.

mod arrays;
mod boards;
mod language;
mod models;
mod monitors;
mod notes_and_ranges;
mod parallel;
mod replaced;
mod solving;
mod sweeps;
mod tables;

use crate::support::{assert_errors, assert_values};

#[test]
fn numbers_round_as_they_are_written() {
    assert_values(&[
        ("(0.1 + 0.05).round(2)", "0.15"),
        ("[2.675, 1.005, -0.125, -0.001, 9.999].map(|x| x.round(2))", "[2.68, 1.01, -0.13, 0.0, 10.0]"),
        ("[1250.round(-2), 7.round(2), 7.round(), 1250.0.round(-2)]", "[1300, 7, 7, 1300.0]"),
        ("[1e300.round(400), 1e-300.round(2), (1.0 / 0.0).round(2)]", "[1e300, 0.0, inf]"),
        ("[0.1.to_fixed(2), (-0.045).to_fixed(2), (-0.001).to_fixed(1)].join(' ')", "0.10 -0.05 0.0"),
        ("[3.to_fixed(1), 2.5.to_fixed(0), 1250.to_fixed(-2)].join(' ')", "3.0 3 1300"),
        ("[5.clamp(0, 3), (-1).clamp(0, 3), 0.5.clamp(0, 3)]", "[3, 0, 0.5]"),
    ]);
    assert_errors(&[("\"1\".round(2)", "a finite number"), ("1.clamp(3, 2)", "more than `high`")]);
}

#[test]
fn a_sequence_does_not_drift() {
    assert_values(&[
        ("sequence(0, 0.3, 0.1)", "[0.0, 0.1, 0.2, 0.3]"),
        ("sequence(10, 1, -4)", "[10, 6, 2]"),
        ("[sequence(1, 3), sequence(1, 0.5)]", "[[1, 2, 3], []]"),
    ]);
    assert_errors(&[("sequence(0, 1, 0)", "cannot be 0"), ("sequence(0, 1, 1e-300)", "of memory")]);
}

#[test]
fn shapes_lie_where_they_are_asked_for() {
    assert_values(&[
        ("rect(2, 3, 4, 5).to_string()", "pattern(20 cells, 4x5 at 2,3)"),
        ("rect(2, 3, 0, 5).population", "0"),
        ("circle(10, -10, 2) == pattern(\".OOO.\\nO...O\\nO...O\\nO...O\\n.OOO.\").at(8, -12)", "true"),
        ("disc(7, 7, 0).to_string()", "pattern(1 cell, 1x1 at 7,7)"),
        ("text(42) == text(\"42\")", "true"),
        ("fn line(a, b, c, d) { 7 } let text = 1; line(0, 0, 1, 1) + text", "8"),
        ("set_rule(|alive, n| n == line(0, 0, 2, 2).population); rule()", "B3/S3"),
    ]);
}

#[test]
fn huge_shapes_are_cheap_or_refused() {
    assert_values(&[
        ("rect(0, 0, 2 ** 60, 2 ** 60).population / 2 ** 60 == 2 ** 60", "true"),
        ("line(5, 2 ** 60, 5, 1).population == 2 ** 60", "true"),
    ]);
    assert_errors(&[
        ("line(0, 0, 2 ** 60, 1)", "of memory"),
        ("circle(0, 0, 9223372036854775807)", "of memory"),
        ("disc(0, 0, 2 ** 30)", "of memory"),
        ("circle(0, 0, -1)", "`radius` must be"),
        ("text(\"a\\ncafé\")", "no `é` (line 2, character 4)"),
    ]);
}

#[test]
fn a_fault_in_the_data_is_named() {
    assert_errors(&[
        ("plot([])", "nothing to plot"),
        ("plot(#{series: #{}, x: 0..9})", "nothing to plot"),
        ("plot(#{series: [(), ()]})", "nothing to plot"),
        ("plot(#{x: [1]})", "no `series`"),
        ("plot(#{series: [1], xlabel: \"n\"})", "did you mean `x_label`?"),
        ("plot(#{series: #{a: 1}})", "the series `a` must be an array"),
        ("plot(#{series: #{a: [1, \"2\"]}})", "item 1 of the series `a` is \"2\""),
        ("plot(#{x: 0..=2, series: #{a: [1, 2]}})", "the series `a` has 2 values, but `x` has 3"),
        ("plot(#{x: [1, ()], series: [1, 2]})", "item 1 of `x` is ()"),
    ]);
}
