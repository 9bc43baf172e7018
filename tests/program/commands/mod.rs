//! The commands that need no terminal.

mod checking;
mod folder;
mod helping;
mod lsp;
mod models;
mod pipes;
mod replacing;
mod results;
#[cfg(unix)]
mod saving;

use std::io::Read;

use serde_json::{Value, json};

use crate::support::{Home, in_project};

#[test]
fn step_summarises_and_converts() {
    let home = Home::new();
    let bounds = json!({"x": 1, "y": 1, "width": 3, "height": 3});
    let summary =
        json!({"generation": 4, "population": 5, "rule": "B3/S23", "grid": "plane", "bounds": bounds});
    assert_eq!(home.shell("step glider -n 4 --json").json(), summary);
    assert!(home.shell("step glider -n 2^100 --json").ok().contains("\"x\":316912650057057350374175801344,"));
    assert_eq!(
        home.pipe(&["step", "-", "-o", "-"], "OOO").ok(),
        "#CXRLE Pos=1,-1 Gen=1\nx = 1, y = 3, rule = B3/S23\no$o$o!"
    );
    for name in ["a.rle", "a.mc", "a.rle.gz", "a.mc.gz"] {
        let saved =
            home.shell(&format!("step acorn -n 99 --rule HighLife --grid 81x48 --json -o {name}")).json();
        assert_eq!(home.shell(&format!("step {name} -n 0 --json")).json(), saved);
    }
    home.shell("step glider --rule Seeds -o a.cells").fails(0, "Golly skips the comment that holds");
    home.shell("step glider -n 1e10 -o far.rle.gz").fails(0, "Golly");
    home.shell("step glider --rule B013/S2 -o b0.mc").fails(0, "Golly");
    home.run(&["eval", r#"pattern("glider").at(1 << 40, 0).save("b.rle")"#]).fails(0, "Golly");
}

#[test]
fn awkward_files_open_or_are_refused() {
    for case in std::fs::read_to_string(in_project("tests/data/files.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(case).unwrap();
        let path = in_project("tests/data/files").join(case["file"].as_str().unwrap()).display().to_string();
        let run = Home::new().run(&[
            "step",
            &path,
            "-n",
            &case["steps"].as_u64().unwrap_or(0).to_string(),
            "--json",
        ]);
        match case["refused"].as_str() {
            Some(cause) => run.fails(1, cause),
            None => assert_eq!(run.json(), case["expect"], "{path}"),
        }
    }
}

#[test]
fn failures_have_their_statuses() {
    let home = Home::new();
    home.shell("step glidr").fails(1, "\"glider\"");
    home.shell("step missing.rle").fails(1, "cannot read missing.rle");
    home.shell("step glider -o a.txt").fails(1, ".rle");
    home.shell("step glider --engine dense").fails(1, "cannot run the plane");
    home.shell("step pulsar --grid 5x5").fails(1, "too large");
    home.shell("play").fails(1, "terminal");
    home.shell("step glider -n -1").fails(2, "negative");
    home.shell("serch").fails(2, "`search`");
    home.shell("step acorn --rule Seeds -n 1e9 --timeout 0.1").fails(3, "--timeout");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child =
        Home::new().command(&["eval", "loop { print(1) }"]).current_dir(in_project("")).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn info_reads_well_and_has_fields() {
    let home = Home::new();
    let fields = json!({"kind": "spaceship", "period": 4, "dx": 1, "dy": 1, "apgcode": "xq4_153", "speed": "c/4 diagonal", "name": "glider"});
    let found = home.shell("info glider --json").json();
    assert!(fields.as_object().unwrap().iter().all(|(name, value)| found[name] == *value), "{found}");
    home.write("mystery.rle", "2o$b2o$bo!");
    let text = home.shell("info mystery.rle").ok();
    assert!(
        ["OO.\n.OO", "r-pentomino", "settles after 1,103 generations", "block (xs4_33)"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn a_search_is_the_same_however_it_is_split() {
    let home = Home::new();
    let whole = home.shell("search --seed s --soups 600 --threads 1 --json").json();
    assert_eq!(home.shell("search --seed s --soups 600 --threads 3 --json").json(), whole);
    home.shell("search --seed s --soups 100 -o a.json").ok();
    home.shell("search --seed s --from 100 --soups 500 -o b.json").ok();
    assert_eq!(home.shell("merge b.json a.json --json").json(), whole);
    assert_eq!(home.shell("search --seed s --soups 600 -o b.json --json").json(), whole);

    home.shell("merge a.json b.json").fails(1, "s0 would be counted twice");
    home.shell("search --seed s1 --soups 1 -o c.json").ok();
    home.shell("merge a.json c.json").fails(1, "s10 would be counted twice");
    home.shell("search --seed t --soups 1 --rule HighLife -o d.json").ok();
    home.shell("merge a.json d.json").fails(1, "its rule is B36/S23");
    home.write("notes.json", "{}");
    home.shell("search -o notes.json").fails(1, "not a search result");
    assert_eq!(home.read("notes.json"), "{}");
}

#[test]
fn soups_that_explode_are_named() {
    let result = Home::new().shell("search --seed s --soups 2 --rule Seeds --json").json();
    assert_eq!((&result["soups"], &result["unsettled"]), (&json!(2), &json!(["s0", "s1"])));
}

/// The files in `tests/data/release-0.1` were written by that release, and must never be changed.
#[test]
fn a_released_search_result_is_carried_on() {
    let home = Home::new();
    std::fs::copy(in_project("tests/data/release-0.1/search.json"), home.path("old.json")).unwrap();
    let carried_on = home.shell("search --seed k_old --soups 30 -o old.json --json").json();
    assert_eq!(carried_on, home.shell("search --seed k_old --soups 30 --json").json());
}

#[test]
fn listings_print() {
    let home = Home::new();
    assert!(home.shell("patterns gun").ok().starts_with("gosper glider gun"));
    assert!(home.shell("scripts gun").ok().starts_with("// Gosper's"));
    assert!(home.shell("completions bash").ok().contains("--max-memory"));
    assert!(home.shell("man").ok().contains("LIFEBOX SEARCH"));
}

#[test]
fn a_mistyped_instruction_set_is_ignored_with_a_warning() {
    let warning_for = |name| {
        let output = Home::new().command(&["eval", "1 + 1"]).env("LIFEBOX_SIMD", name).output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), &b"2\n"[..]));
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(warning_for("avx-2").contains("LIFEBOX_SIMD=avx-2 is ignored"));
    assert_eq!(["", "AVX2", "avx512", "neon", "portable"].map(warning_for), [""; 5]);
}
