//! The script language: what it adds to Rhai, its errors, and the bundled scripts.

use crate::support::{Home, eval, files_in};
use crate::terminal::Terminal;

/// The words before a number that a model prints, its right value, and how far off a short run may be.
type Figure = (&'static str, f64, f64);

#[expect(clippy::approx_constant, reason = "the share of cooperators is near one over pi by chance")]
const MODELS: &[(&str, &[Figure])] = &[
    (
        "ising",
        &[
            ("2.0: magnetisation", 0.9113, 0.01),
            ("energy", -1.7456, 0.015),
            ("no field: magnetisation", 0.9113, 0.0),
            ("0.9113, energy", -1.7456, 0.0),
        ],
    ),
    ("percolation", &[("threshold is", 0.5927, 0.012)]),
    ("traffic", &[("of 1 it is", 0.138, 0.004), ("others give", 0.138, 0.0)]),
    (
        "sandpile",
        &[(" 0 ", 0.0736, 0.006), (" 1 ", 0.1739, 0.006), (" 2 ", 0.3063, 0.006), (" 3 ", 0.4462, 0.006)],
    ),
    ("dilemma", &[("cooperators is", 0.318, 0.02)]),
    ("dla", &[("dimension is", 1.71, 0.12)]),
    ("lenia", &[("mass is", 71.1, 0.2), ("moves", 0.615, 0.005)]),
    ("gas", &[("1000 steps,", 0.5, 0.03), ("reversed,", 0.0, 0.0)]),
    // These have no published figure.
    ("gray-scott", &[("become", 60.0, 20.0)]),
    ("schelling", &[("They had", 0.5, 0.02), ("end with", 0.88, 0.05)]),
    ("wa-tor", &[("sharks swing between", 500.0, 450.0)]),
];

fn assert_figures(output: &str, figures: &[Figure]) {
    for (before, right, margin) in figures {
        let word = output.split_once(before).and_then(|(_, rest)| rest.split_whitespace().next());
        let found = word.and_then(|word| word.trim_end_matches(['.', ',']).parse::<f64>().ok());
        assert!(found.is_some_and(|found| (found - right).abs() <= *margin), "{before} {right}: {output}");
    }
}

#[test]
fn the_bundled_models_give_the_published_values() {
    for (name, figures) in MODELS {
        let run = Home::new().run(&["run", name, "--seed", "1"]);
        assert_eq!(run.err, "", "{name}");
        assert_figures(&run.ok(), figures);
    }
}

#[test]
fn a_bundled_model_measures_at_the_given_parameter() {
    let output = Home::new().shell("run ising --seed 1 --param temperature=3").ok();
    assert_figures(&output, &[("energy", -0.8173, 0.015), ("0.0000, energy", -0.8173, 0.0)]);
}

#[test]
fn the_bundled_models_start_running_with_their_whole_grid_in_view() {
    for (name, _) in MODELS {
        let home = Home::new();
        let mut view = Terminal::start(&home, &["run", name, "--seed", "1"]);
        let first = view.shows("Parameters").shows("Esc quit").shows("running").screen().contents();
        assert!(!first.contains("more rows") && !first.contains("more columns"), "{first}");
        view.until("a change", |view| view.screen().contents() != first).leave();
    }
}

#[test]
fn every_bundled_script_runs_headless() {
    let (home, paths) = (Home::new(), files_in("scripts"));
    let listing = home.shell("scripts").ok();
    for path in paths {
        let name = std::path::Path::new(&path).file_stem().unwrap().to_str().unwrap();
        assert!(listing.lines().any(|line| line.starts_with(&format!("  {name} "))), "{name} is not bundled");
        if MODELS.iter().any(|(model, _)| *model == name) {
            continue;
        }
        let output = home.run(&["run", name, "--seed", "1"]).ok();
        let expected = match name {
            "gun" => "30 gliders",
            "r-pentomino" => "generation 1103, with 116 cells",
            "oscillators" => "every 840 generations",
            "collisions" => "71 different collisions",
            "eater" => "lane 0: eaten",
            "three-gliders" => "12 of 3750 collisions make the pond",
            "catalyst" => "26 of 2804 places work",
            "ship-survey" => "xq5_27: c/5 orthogonal",
            "name" => "cells turn into LIFE",
            "new-ship" => "Here is one, of 25 cells",
            "density" => "Life keeps at most 10.05% alive",
            "screensaver" => "The show needs a terminal",
            "tour" => "The tour is over",
            "glider-lap" => "home after 15680 generations",
            "soup" => "1380 cells became 133",
            "methuselah" => "The acorn lasts 5206",
            "queen-bees" => "gains 5 cells every 30 generations",
            "acorn" => "settles at 633 in generation 5206",
            "rules" => "Seeds (B2/S): 1579 cells become 787",
            "brain" => "After 300 generations, 89 cells are firing",
            "wireworld" => "12 electrons passed the upper diode, and 0 the lower",
            "ant" => "gains 12 cells every 104 steps",
            "forest-fire" => "4291 trees stand",
            "epidemic" => "6021 caught it, and 127 did not",
            "cyclic" => "turn once in 12 generations",
            "sand" => "Of 252 grains, 252 have run through",
            "rule-30" => "Down the middle: 1101110011000101100100111",
            "ship-rule" => "makes it a spaceship of period",
            // Without a terminal these only set up their handlers.
            "sweeper" | "tile" | "flood" | "move" => {
                assert_eq!(output, "");
                continue;
            }
            _ => panic!("say here what {name} prints"),
        };
        assert!(output.contains(expected), "{name}: {output}");
    }
}

#[test]
fn an_error_shows_its_place_and_a_hint() {
    let home = Home::new();
    home.write("lib/shapes.rhai", "fn ship() {\n    place(\"glidr\", 1, 1);\n}\n");
    home.write("main.rhai", "#!/usr/bin/env lifebox\nimport \"lib/shapes\" as shapes;\nshapes::ship();\n");
    let run = home.shell("main.rhai");
    let report = "error: there is no pattern named \"glidr\"; did you mean \"glider\"?
 --> lib/shapes.rhai:2:5
  |
2 |     place(\"glidr\", 1, 1);
  |     ^^^^^
  |
  = note: called from main.rhai:3:9
";
    assert_eq!((run.status, run.err.as_str()), (1, report));
    eval("popluation()").fails(1, "did you mean `population`?");
    eval("place(\"block\", 1)").fails(1, "call it as place(p) or place(p, x, y)");
    eval("set(1.5, 2)").fails(1, "`x` must be a whole number");
    eval("place(glider)").fails(1, "goes in quotes");
    eval("\"glider\".evolve(4)").fails(1, "pattern(\"glider\")");
    eval("place(\"glider\")\nstep(4)").fails(1, "the line before needs a `;`");
    eval("x = 5").fails(1, "`let x =`");
    eval("place('glider')").fails(1, "double quotes");
    eval("pattern(\"glider\").step(4)").fails(1, "p.evolve(n)");
    eval("let p = pattern(\"glider\"); p += \"block\"").fails(1, "a pattern on each side");
    eval("step(10^9)").fails(0, "`10**9`");
    eval("let x = ").fails(1, "eval:1:");
    eval("assert_eq([1], [2])").fails(1, "[1] is not [2]");
}

#[test]
fn a_long_line_is_cut_around_its_error_to_fit_80_columns() {
    for (before, after) in [(0, 20), (9, 0), (10, 10), (20, 0)] {
        let run =
            eval(&format!("{}place(\"glidr\");{}", "step(1); ".repeat(before), " step(1);".repeat(after)));
        let line_with = |text| run.err.lines().find(|line| line.contains(text)).unwrap();
        let (code, marks) = (line_with("1 | "), line_with("^"));
        assert!(code.len() <= 80 && code.find("place") == marks.find('^'), "{}", run.err);
    }
}

#[test]
fn numbers_are_forgiving_and_exact() {
    assert_eq!(
        eval("fill(1); step(2.0); step(\"1,000\"); step(1e3); [generation(), population()]").ok(),
        "[2002, 0]"
    );
    let big = "step(\"2^100\"); let g = generation(); [g + 1, g / g, g > 5, 3 - g < 0, g % 7, `${g}`.len]";
    assert_eq!(eval(big).ok(), "[1267650600228229401496703205377, 1, true, true, 2, 31]");
    eval("9223372036854775807 + 1").fails(1, "overflow");
}

#[test]
fn rules_can_be_closures() {
    assert_eq!(
        eval("let also = 6; set_rule(|alive, n| n == 3 || n == if alive { 2 } else { also }); rule()").ok(),
        "B36/S23"
    );
    assert_eq!(
        eval("set(1, 1); set_rule(|block| block[3]); step(3); cells()").ok(),
        r#"[#{"x": 4, "y": 1}]"#
    );
    eval("set_rule(|alive, n| n)").fails(1, "true or false");
}

#[test]
fn a_pattern_without_a_rule_follows_the_board() {
    let code = "let p = pattern(\"OO\"); let own = p.with_rule(\"Life\"); set_rule(\"Seeds\"); [p.evolve(1).population, own.evolve(1).population]";
    assert_eq!(eval(code).ok(), "[4, 0]");
    eval("place(\"x = 1, y = 1, rule = B2/S\\no!\")").fails(0, "warning: the pattern is for B2/S");
}

#[test]
fn time_goes_both_ways() {
    let code = "place(\"diehard\"); step(130); jump(129); let a = population(); clear(); undo(); let b = generation(); redo(); [a, b, population(), redo()]";
    assert_eq!(eval(code).ok(), "[2, 129, 0, false]");
    eval("step(5); set(1, 1); jump(4)").fails(1, "last edited at generation 5");
    assert_eq!(eval("let n = 0; on_step(|| { n += 1; step() }); step(3); let g = generation(); undo(); [n, g, generation()]").ok(), "[3, 6, 0]");
}

#[test]
fn arguments_and_seeds_reach_the_script() {
    let home = Home::new();
    let script = "fn first() { ARGS[0] } print(`${first()} ${ARGS[1]} ${random(0..1000000)}`)";
    let runs = [1, 2].map(|_| home.pipe(&["run", "-", "a", "--seed", "7", "--", "-b"], script).ok());
    assert!(runs[0].starts_with("a -b ") && runs[0] == runs[1], "{runs:?}");
}

#[test]
fn a_gif_shows_what_step_would_do_and_leaves_the_board() {
    let home = Home::new();
    let script = r#"set_rule("B/S012345678"); set(0, 0); on_step(|| set(generation(), random(0..2)));
        gif("a.gif", 4, #{region: [0, 0, 7, 2], scale: 1, step: 2});
        assert_eq([generation(), population()], [0, 1]);
        step(6);
        for y in 0..2 { for x in 0..7 { print(state(x, y)) } }"#;
    let stepped: Vec<u8> =
        home.run(&["eval", script]).ok().lines().map(|state| state.parse().unwrap()).collect();
    let decoder =
        gif::DecodeOptions::new().read_info(std::fs::File::open(home.path("a.gif")).unwrap()).unwrap();
    let frames: Vec<_> = decoder.into_iter().map(|frame| frame.unwrap().buffer).collect();
    assert_eq!(Vec::from_iter(frames.iter().map(|frame| frame.iter().sum::<u8>())), [1, 3, 5, 7]);
    assert_eq!(frames[3], stepped);
    home.run(&["eval", r#"on_step(|| throw "stop"); gif("b.gif", 2)"#]).fails(1, "stop");
    assert!(!home.path("b.gif").exists());
}

#[test]
fn a_picture_refuses_a_colour_that_it_cannot_show() {
    Home::new().run(&["eval", r#"save("a.png", #{dead: "transparent"})"#]).fails(1, "no transparency");
}

#[test]
fn charts_are_written() {
    let home = Home::new();
    home.run(&["eval", "plot([3, 1.5, 4], \"a.csv\"); plot([3, 1, 4], \"a.svg\")"]).ok();
    assert_eq!(home.read("a.csv"), "index,value\n0,3\n1,1.5\n2,4\n");
    assert!(home.read("a.svg").contains("<polyline"));
}

#[test]
fn piped_entries_last_and_go_on_after_errors() {
    let home = Home::new();
    home.write("lib.rhai", "export const N = 4; fn twice(x) { 2 * x }");
    let entries = "import \"lib\" as lib;\nlet n = 5;\nfn add(a) {\n  a + lib::N\n}\nlet f = || n;\noops\nlib::twice(add(f.call()))\n\
                   x = 3, y = 1\n3o!\nstep 3\nshow\nadd()\n[1,";
    let run = home.pipe(&[], entries);
    assert_eq!((run.status, run.out.as_str()), (1, "18\nO\nO\nO\n"));
    assert!(
        run.err.contains("input:7:1")
            && run.err.contains("call it as add(a)")
            && run.err.contains("input:14:"),
        "{}",
        run.err
    );
}
