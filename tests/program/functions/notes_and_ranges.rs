//! A pattern's name and comments, and ranges of rules.

use crate::support::{assert_errors, assert_values, eval};

#[test]
fn names_and_comments_come_back_from_every_format() {
    for file in ["a.rle", "a.mc", "a.cells", "a.lif", "a.png", "a.rle.gz"] {
        let code = format!(
            r##"let lines = ["one", "  two", "", "x = 1, y = 1, rule = B2/S\r\n3o!", "#r B2/S", "@RULE x", "```", "\x1b[2J", "é "];
            let p = pattern("3o!").with_name("Mine\nx = 9").with_comments(lines);
            p.save("{file}");
            let q = read("{file}");
            assert_eq([q, q.rule, q.name, q.comments], [p, "B3/S23", "Mine x = 9", p.comments]);
            q.comments.join("|")"##
        );
        assert_eq!(
            eval(&code).ok(),
            "one|  two||x = 1, y = 1, rule = B2/S|3o!|#r B2/S|@RULE x|```|␛[2J|é",
            "{file}"
        );
    }
}

#[test]
fn comments_are_replaced_whole() {
    assert_values(&[
        (r##"pattern("#C above\nx = 3, y = 1\n3o!\n#C below").comments"##, r#"["above", "below"]"#),
        (r##"pattern("x = 3, y = 1\n3o!\n#C below").with_comments("a\nb").comments()"##, r#"["a", "b"]"#),
        (
            r#"[pattern("glider").with_name("").name, pattern("glider").with_comments([]).comments]"#,
            "[(), []]",
        ),
    ]);
    assert_errors(&[
        (r#"pattern("glider").with_comments(["a", 1])"#, "an array of strings"),
        (r#"let s = "a"; for i in 0..24 { s += s } pattern("glider").with_comments(s)"#, "at most 8 MiB"),
        (r#"let s = ""; s.pad(1001, "a"); pattern("glider").with_name(s)"#, "at most 1,000"),
    ]);
}

#[test]
fn a_random_rule_runs_the_pattern_the_same() {
    for rule in ["B3/S23", "B026/S1", "B0123478/S34678", "B2/S34H", "B13/S012V", "B2/S345/C4", "LifeHistory"]
    {
        let code = format!(
            r#"seed(1); let p = pattern("2o$b2o$bo!").with_rule("{rule}"); let r = p.rule_range(2);
            let rules = sequence(1, 20).map(|i| random_rule(r.min, r.max));
            assert(rules.all(|rule| [1, 2].all(|n| p.with_rule(rule).evolve(n).cells() == p.with_rule(r.min).evolve(n).cells())));
            assert_eq(p.with_rule(r.min).evolve(2).population, p.evolve(2).population);
            assert(rules.all(|rule| random_rule(r.min, rule) != "" && random_rule(rule, r.max) != ""));
            rules.counts().len() > 1"#
        );
        assert_eq!(eval(&code).ok(), "true", "{rule}");
    }
}

#[test]
fn a_random_rule_keeps_the_kind_of_its_ends() {
    assert_values(&[
        (r#"random_rule("Life", "B3/S23")"#, "B3/S23"),
        (
            r#"seed(1); sequence(1, 60).map(|i| random_rule("B3/S", "B1c3/S8")).counts().keys()"#,
            r#"["B1c3/S", "B1c3/S8", "B3/S", "B3/S8"]"#,
        ),
        (
            r#"random_rule("B/S", "B2/S34H").ends_with("H") && random_rule("B/SV", "B12/S12V").ends_with("V")"#,
            "true",
        ),
        (
            r#"let draw = || { seed(5); random_rule("B/S", "B2345/S2345") }; draw.call() == draw.call()"#,
            "true",
        ),
        (r#"pattern("glider").rule_range(10 ** 18) == pattern("glider").rule_range(4)"#, "true"),
    ]);
    assert_errors(&[
        (r#"random_rule("B36/S23", "B3/S23")"#, "that the second lacks"),
        (r#"random_rule("B2/S", "B2/S/C3")"#, "different numbers of states"),
        (r#"random_rule("WireWorld", "WireWorld")"#, "of another kind"),
        (r#"random_rule("B3/S:T9,9", "B3/S23")"#, "cannot name a grid"),
        (r#"pattern("glider").with_rule("WireWorld").rule_range(1)"#, "of another kind"),
        (
            r#"pattern("x = 3, y = 2, rule = LifeHistory\n2AF$2A!").rule_range(3)"#,
            "its marks change generation",
        ),
    ]);
}
