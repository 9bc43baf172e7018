//! Statistics and shuffling, as a script sees them.

use crate::support::{assert_errors, assert_values};

#[test]
fn statistics_are_exact_where_they_can_be() {
    assert_values(&[
        ("[].sum()", "0"),
        ("[9223372036854775807, 1].sum()", "9223372036854775808"),
        ("let a = []; a.pad(10, 0.1); a.sum()", "1.0"),
        ("[1e100, 1, -1e100].sum()", "1.0"),
        ("[0.1, 0.1, 0.1].mean()", "0.1"),
        ("[1, 2, 4].mean() == 7.0 / 3.0", "true"),
        ("[1e308, 1e308].mean()", "1e308"),
        ("[4, 1, 3, 2].median()", "2.5"),
        ("[2, 4, 4, 4, 5, 5, 7, 9].stdev().round(4)", "2.1381"),
        ("[[2, 1.5, 3].min(), [2, 1.5, 3].max(), [\"b\", \"a\"].min()]", "[1.5, 3, \"a\"]"),
        ("[1, 0.0 / 0.0, 2].max().is_nan", "true"),
        ("[3, -3, 1].max_by(|x| x * x)", "3"),
        ("[pattern(\"OO\"), pattern(\".OO\")].sum() == pattern(\"OOO\")", "true"),
        ("[1, 'c', \"s\", (), [\"t\"], 0.5].join(\", \")", "1, c, s, , [\"t\"], 0.5"),
    ]);
}

#[test]
fn a_wrong_item_is_named() {
    assert_errors(&[
        ("[1, \"2\"].sum()", "item 1 is \"2\", not a number"),
        ("[1, ()].mean()", "leaves out missing values"),
        ("[].max()", "the array is empty"),
        ("[].choose()", "the array is empty"),
        ("[1].stdev()", "at least 2 items"),
        ("[1, \"a\"].min()", "cannot compare \"a\" with 1"),
        ("5.sum()", "must be an array, not 5"),
        ("const A = [1, 2]; A.shuffle()", "a constant cannot be changed"),
    ]);
}

#[test]
fn shuffling_follows_the_seed_and_is_fair() {
    assert_values(&[
        (
            "seed(1); let a = [1, 2, 3, 4, 5]; let b = a.shuffle(); [a, a == b, a.choose()]",
            "[[4, 2, 1, 3, 5], true, 4]",
        ),
        ("seed(1); let a = sequence(1, 50, 1); let f = || a.shuffle(); f.call() == a", "true"),
        (
            "seed(2); let seen = sequence(1, 3000, 1).map(|_i| [1, 2, 3].shuffle()).counts().values();
             [seen.len(), seen.min() > 440, seen.max() < 560]",
            "[6, true, true]",
        ),
    ]);
}

#[test]
fn a_rule_may_call_only_the_pure_ones() {
    assert_values(&[("set_rule(|alive, n| [n, 0].max() == 3 || alive && [n].sum() == 2); rule()", "B3/S23")]);
    assert_errors(&[("set_rule(|alive, n| [true, false].choose())", "c.random(0..a.len())")]);
}
