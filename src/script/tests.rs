//! Tests that are driven by the table of functions, so that they cover every one.

use std::time::Duration;

use super::api::{TOPICS, Topic, parameters};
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
            assert_no_panic(&mut sandbox, &wrapper.replace("CALL", &call), setting);
        }
    }
}

/// For parameters of these names: an ordinary argument, and then odd ones of a fitting kind.
const FITTING: &[(&[&str], &[&str])] = &[
    (
        &["a", "numbers", "items"],
        &[
            "[3, 1.5, 2]",
            "[]",
            "[()]",
            "[big, -big, 1]",
            "[1e308, 1e308, -1e308]",
            "[nan, inf, 0]",
            "[long, 'x']",
            "[glider, huge, far]",
            "[[1], #{}]",
        ],
    ),
    (
        &["score", "function", "work"],
        &[
            "|x| x",
            "|x| ()",
            "|x| [x]",
            "|x| nan",
            "|x| { throw x }",
            "|x| { loop {} }",
            "|| 1",
            "|x| step()",
        ],
    ),
    (
        &["rows"],
        &[
            "[[1, 2], [3, ()]]",
            "[#{a: 1}, #{b: \"=x\"}]",
            "[[], [()]]",
            "[[long], [big, nan, inf, 1e-300]]",
            "[#{}]",
            "#{a: far}",
            "glider.cells()",
            "[1, [[2]], || 1]",
        ],
    ),
    (
        &["values"],
        &["#{n: [1, 2]}", "#{}", "#{a: 0..big, b: long}", "#{a: 0..9223372036854775807}", "#{seed: []}"],
    ),
    (&["keys"], &["[]", "\"a\"", "[\"a\", \"a\"]", "long"]),
    (&["folder"], &["folder", "folder + \"/a.csv\"", "\"\"", "long"]),
    (&["columns"], &["[\"b\", \"a\"]", "[]", "[1, (), long]"]),
    (
        &["chart"],
        &[
            "#{x: 1..3, series: #{a: [1, 2], b: [(), 0.5]}, title: 7}",
            "#{x: [long, \"\"], series: [big, -big], title: long, x_label: long, y_label: long}",
            "#{x: [1e308, -1e308], series: #{\"\\x1b\": [5e-324, 0]}, lines: false}",
            "#{x: 9223372036854775806..=9223372036854775807, series: [inf, 1]}",
            "#{series: #{a: [], b: [1]}}",
            "#{x: [1, big], counts: [0, 1e308], errors: [nan, 1e308], log_y: true}",
            "#{rows: [#{a: nan, b: big}, #{a: 1, b: true}], x: \"a\", y: [\"a\", \"b\"], kind: \"bars\"}",
            "#{\"1\": inf, \"1e308\": -1}",
        ],
    ),
    (
        &["path"],
        &["folder + \"/a.csv\"", "folder + \"/a.svg\"", "folder + \"/a.png\"", "folder", "\"\"", "long"],
    ),
    (
        &["options"],
        &["#{}", "#{header: false, separator: ' '}", "#{header: 2, decimal: ','}", "#{header: big}"],
    ),
    (&["text", "words"], &["\"a, b\"", "\"\"", "\"\\n\\t\\r\"", "long", "'x'", "big"]),
];

/// Any other parameter is taken for a number.
const FITTING_NUMBERS: &[&str] = &[
    "2",
    "0",
    "-1",
    "400",
    "-400",
    "0.15",
    "5e-324",
    "1e308",
    "nan",
    "big",
    "9223372036854775807",
    "-9223372036854775807",
];

/// Values of any kind seldom get past the checks of a function that takes arrays, maps or closures.
#[test]
fn no_function_of_data_panics_on_fitting_arguments() {
    let (mut sandbox, folder, mut random) =
        (quiet_sandbox(), tempfile::tempdir().unwrap(), Random::seeded(1));
    sandbox.allow_read(folder.path()).unwrap();
    sandbox.allow_write(folder.path()).unwrap();
    sandbox.allow_overwrite();
    sandbox
        .run(&format!("{VALUES} let nan = 0.0 / 0.0; let inf = 1.0 / 0.0; let folder = {:?};", folder.path()))
        .unwrap();
    let choices = |name: &&str| {
        FITTING.iter().find(|(names, _)| names.contains(name)).map_or(FITTING_NUMBERS, |found| found.1)
    };
    let has_data = |topic: &&Topic| {
        let names = ["sum", "round", "rect", "table", "plot"];
        topic.functions.iter().any(|function| names.contains(&function.name()))
    };
    let functions = TOPICS
        .iter()
        .filter(has_data)
        .flat_map(|topic| topic.functions)
        .chain(reference::find("parallel_map"));
    for (name, form) in
        functions.flat_map(|function| function.forms.iter().map(|form| (function.name(), form)))
    {
        let choices: Vec<_> = parameters(form).iter().map(choices).collect();
        // This is both CSV and JSON.
        std::fs::write(folder.path().join("a.csv"), "[1, 2]\n").unwrap();
        let mut ordinary: Vec<_> = choices.iter().map(|choices| choices[0]).collect();
        if form.starts_with("heatmap(rows, path") {
            ordinary[1] = choices[1][1];
        } else if name == "append_csv" {
            std::fs::write(folder.path().join("a.csv"), "a,b\n").unwrap();
        } else if name == "summarize" {
            ordinary[0] = "[#{a: 1}]";
        }
        sandbox.set_budget(Budget::new());
        sandbox
            .run(&format!("{name}({})", ordinary.join(", ")))
            .unwrap_or_else(|error| panic!("{form}: {error}"));
        for _ in 0..30 {
            let arguments: Vec<_> =
                choices.iter().map(|choices| choices[random.below(choices.len() as u128) as usize]).collect();
            assert_no_panic(&mut sandbox, &format!("{name}({})", arguments.join(", ")), "");
        }
    }
}

fn assert_no_panic(sandbox: &mut Sandbox, code: &str, setting: &str) {
    sandbox.set_budget(Budget::new().with_timeout(Duration::from_millis(20)).with_max_memory(256 << 20));
    let message = sandbox.eval(code).err().map(|error| error.to_string()).unwrap_or_default();
    assert!(!message.contains("internal error"), "{setting} {code}");
}
