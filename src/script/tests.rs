//! Tests that are driven by the table of functions, so that they cover every one.

use std::time::Duration;

use super::api::{TOPICS, parameters};
use super::{Sandbox, reference, values};
use crate::budget::Budget;
use crate::session::Random;

pub(super) fn quiet_sandbox() -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.on_print(|_| {});
    sandbox.on_warning(|_| {});
    sandbox
}

/// Asserts that each piece of code gives a value that prints so.
pub(super) fn assert_values(cases: &[(&str, &str)]) {
    for (code, expected) in cases {
        let value = quiet_sandbox().eval(code).unwrap_or_else(|error| panic!("{code}: {error}"));
        assert_eq!(values::text(&value), *expected, "{code}");
    }
}

/// Asserts that each piece of code fails with these words in its message.
pub(super) fn assert_errors(cases: &[(&str, &str)]) {
    for (code, expected) in cases {
        let message = quiet_sandbox().run(code).expect_err(code).to_string();
        assert!(message.contains(expected), "{code}: {message}");
    }
}

#[test]
fn a_scripts_own_names_win() {
    assert_values(&[
        ("fn sum(a) { 99 } sum([1])", "99"),
        ("fn sum() { this.len() } [5, 5].sum()", "2"),
        ("fn mean(a) { 7 } [[1], [2]].map(mean)", "[7, 7]"),
        ("fn sum(a, index) { index } [[5], [5]].map(Fn(\"sum\"))", "[0, 1]"),
        ("fn join(all, next) { `${next}${all}` } [1, 2].reduce(join)", "21"),
        ("fn mean(a) { a.mean() + 1 } [[1], [2]].map(mean)", "[2.0, 3.0]"),
        ("fn max(a, b) { 0 } let a = [[1, 2]]; [a[0].max(), a?.map(|row| row.max())]", "[2, [2]]"),
        ("fn population(p) { p.population() } population(pattern(\"block\"))", "4"),
        ("[[1], [2]].map(Fn(\"sum\"))", "[1, 2]"),
        ("fn round(x, digits) { 0 } round(1.25, 1)", "0"),
        ("let own = #{max: || 3}; own.max()", "3"),
        ("let sum = 1; sum + [sum].sum()", "2"),
        ("[min(2, 1), max(1.5, 2), 2.5.round()]", "[1, 2.0, 3.0]"),
    ]);
}

#[test]
fn a_hosts_own_function_wins() {
    let mut engine = rhai::Engine::new();
    engine.register_fn("sum", |_: rhai::Array| 99_i64);
    assert_eq!(Sandbox::with_engine(engine).eval("[1].sum()").unwrap().as_int(), Ok(99));
}

#[test]
fn the_reference_page_is_fresh() {
    crate::assert_fresh("docs/reference.md", &reference::page());
}

/// A line may be added to this snapshot, but none may ever be changed or taken away.
#[test]
fn released_signatures_stay() {
    let forms: Vec<_> = TOPICS
        .iter()
        .flat_map(|topic| topic.functions)
        .flat_map(|function| function.forms)
        .copied()
        .collect();
    insta::assert_snapshot!(forms.join("\n"));
}

const EXTREMES: [&str; 34] = [
    "0",
    "-1",
    "1",
    "3",
    "90",
    "65536",
    "9223372036854775807",
    "(-9223372036854775807 - 1)",
    "0.5",
    "1e300",
    "(0.0 / 0.0)",
    "big",
    "-big",
    "true",
    "()",
    "'x'",
    "\"\"",
    "\"glider\"",
    "\"2^4000\"",
    "\"B0/S\"",
    "\"K2*,1\"",
    "long",
    "[]",
    "[[0, 0], [9223372036854775807, -9223372036854775807]]",
    "[1, 2.5, big]",
    "#{}",
    "#{scale: 0, region: [0, 0, -1, 1]}",
    "0..0",
    "|| step()",
    "|a, b| clear()",
    "empty",
    "glider",
    "far",
    "huge",
];

const VALUES: &str = r#"
    let glider = pattern("glider"); let empty = pattern([]); let far = glider.shift("2^200", 0) + glider;
    let huge = glider.tile(1048576, 1048576, 8, 8); let big = far.width; let long = ""; long.pad(100000, "é");
"#;

#[test]
fn no_function_panics_on_extreme_arguments() {
    let mut sandbox = quiet_sandbox();
    sandbox.run(VALUES).unwrap();
    // The engine's own list brings in the operators, and Rhai's functions that were replaced.
    let named = |function: rhai::FuncInfo<'_>| {
        Some((function.metadata.name.to_string(), function.metadata.num_params))
    };
    let functions: std::collections::BTreeSet<_> =
        sandbox.engine_mut().collect_fn_metadata(None, named, false).into_iter().collect();
    assert!(functions.contains(&("tile".into(), parameters("p.tile(columns, rows, dx, dy)").len())));

    let mut random = Random::seeded(1);
    let mut pick = |choices: &[&'static str]| choices[random.below(choices.len() as u128) as usize];
    for (name, count) in functions.into_iter().filter(|(name, _)| !name.contains('$')) {
        for round in 0..[2, 24, 32, 32][count.min(3)] {
            let is_method = round % 2 == 0 && reference::usage(&name).contains("p.");
            // Most calls would end at their first argument if all were of any type.
            let arguments: Vec<_> = (0..count)
                .map(|index| {
                    pick(match index {
                        0 if is_method => &EXTREMES[30..],
                        _ if round % 4 < 2 => &EXTREMES[..8],
                        _ => &EXTREMES,
                    })
                })
                .collect();
            let call = match &arguments[..] {
                [a, b] if !name.contains(char::is_alphabetic) => format!("({a}) {name} ({b})"),
                _ => format!("{name}({})", arguments.join(", ")),
            };
            let setting = pick(&[
                "",
                "plane(); paste(glider);",
                "plane(); paste(far);",
                "set_grid(\"S9\"); fill(0.5);",
            ]);
            let wrapper = pick(&[
                "CALL",
                "CALL",
                "[1].map(|_x| CALL)",
                "on_step(|| CALL); step()",
                "set_rule(|a, n| { CALL; a })",
            ]);
            sandbox.set_budget(Budget::new());
            sandbox.board().edit(|board| *board = crate::Board::new());
            sandbox.run(&format!("on_step(()); {setting}")).unwrap();
            sandbox
                .set_budget(Budget::new().with_timeout(Duration::from_millis(20)).with_max_memory(256 << 20));
            let code = wrapper.replace("CALL", &call);
            let message = sandbox.eval(&code).err().map(|error| error.to_string()).unwrap_or_default();
            assert!(!message.contains("internal error"), "{setting} {code}");
        }
    }
}
