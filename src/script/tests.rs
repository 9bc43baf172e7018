//! Tests that are driven by the table of functions, so that they cover every one.

use std::time::Duration;

use super::api::{TOPICS, parameters};
use super::{Sandbox, reference};
use crate::budget::Budget;
use crate::session::Random;

fn quiet_sandbox() -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.on_print(|_| {});
    sandbox.on_warning(|_| {});
    sandbox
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
