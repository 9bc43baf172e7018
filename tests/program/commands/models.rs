//! Models in `.npz` files.
//!
//! `tests/data/release-0.3` was written by that release, and must never be changed: `spots.npz` by the script beside
//! it. `spots-from-numpy.npz` is that file after NumPy's `savez_compressed`, with `u` big-endian and by columns, `age`
//! as float16, `state` as int32 by columns, the JSON as a `str`, and a further array.

use std::fs::{self, File};
use std::io::{Read, Write};

use serde_json::json;

use crate::support::{Home, Run, in_project};

/// What `spots.rhai` prints, five generations after its save.
const GO_ON: &str = r#"step(5); [generation(), population(), snapshot().hash(), sum_cells(|c| c.age), sum_cells(|c| c.u), param("rate")]"#;
const LATER: &str = r#"[12, 32, "2a8a1f85e87745d4f2adb374af0f6eff", 1200, 173.43703152493106, 0.1]"#;

fn home() -> Home {
    let home = Home::new();
    for name in ["release-0.3/spots.npz", "release-0.3/fire.npz", "spots-from-numpy.npz"] {
        fs::copy(in_project("tests/data").join(name), home.path(name.rsplit('/').next().unwrap())).unwrap();
    }
    home
}

fn go_on(home: &Home, file: &str) -> Run {
    home.run(&["eval", &format!("load({file:?}); {GO_ON}")])
}

/// Writes `changed.npz`, in which `change` has had each array of `spots.npz` with its name.
fn rewrite(home: &Home, change: impl Fn(&mut String, &mut Vec<u8>)) {
    let mut old = zip::ZipArchive::new(File::open(home.path("spots.npz")).unwrap()).unwrap();
    let mut new = zip::ZipWriter::new(File::create(home.path("changed.npz")).unwrap());
    for name in ["state", "age", "u", "lifebox-model"] {
        let (mut name, mut bytes) = (name.to_owned(), Vec::new());
        old.by_name(&format!("{name}.npy")).unwrap().read_to_end(&mut bytes).unwrap();
        change(&mut name, &mut bytes);
        new.start_file(format!("{name}.npy"), zip::write::SimpleFileOptions::default()).unwrap();
        new.write_all(&bytes).unwrap();
    }
    new.finish().unwrap();
}

fn array(kind: &str, sides: &str, items: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {kind}, 'fortran_order': False, 'shape': ({sides})}}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), items].concat()
}

fn with_array(home: &Home, replaced: &str, array: &[u8]) -> Run {
    rewrite(home, |name, bytes| {
        if name == replaced {
            *bytes = array.into();
        }
    });
    go_on(home, "changed.npz")
}

#[test]
fn a_released_model_goes_on_without_its_script() {
    let home = home();
    assert_eq!(go_on(&home, "spots.npz").ok(), LATER);
    let fire = home.run(&["eval", r#"load("fire.npz"); step(4); [grid(), generation(), population()]"#]);
    assert_eq!(fire.ok(), r#"["P9,6", 7, 29]"#);
}

#[test]
fn a_save_goes_on_as_the_run_does() {
    let (home, script) = (Home::new(), in_project("tests/data/release-0.3/spots.rhai"));
    let printed = home.run(&["run", script.to_str().unwrap()]).ok();
    assert_eq!(go_on(&home, "spots.npz").ok(), printed);
    // The content tells the format, and saving again loses nothing.
    fs::rename(home.path("spots.npz"), home.path("spots.bak")).unwrap();
    home.pipe(&[], ":load spots.bak\n:save again.npz\n").ok();
    assert_eq!(go_on(&home, "again.npz").ok(), printed);
}

#[test]
fn numpys_own_file_gives_the_same() {
    let run = go_on(&home(), "spots-from-numpy.npz");
    assert!(run.err.contains("`notes` is no field"), "{run:?}");
    assert_eq!(run.ok(), LATER);
}

#[test]
fn any_rule_on_a_finite_grid_can_be_saved() {
    let home = Home::new();
    for rule in ["Life", "WireWorld", "LifeHistory", "345/2/4", "R2,C2,S6-9,B7-8"] {
        let code = format!(
            r#"torus(70, 66); set_rule("{rule}"); fill(0.3); step(3); let before = snapshot().rle(); save("a.npz");
               set_rule("B2/S/C9"); clear(); plane(); load("a.npz"); assert_eq(snapshot().rle(), before)"#
        );
        home.run(&["eval", &code, "--overwrite"]).ok();
    }
    home.shell("step glider -o glider.npz").fails(1, "needs a torus");
}

#[test]
fn a_format_that_would_drop_the_model_is_refused() {
    let home = home();
    for code in [
        r#"save("a.rle")"#,
        r#"save("a.mc.gz")"#,
        r#"snapshot().save("a.rle")"#,
        r#"snapshot().save("a.npz")"#,
    ] {
        home.run(&["eval", &format!(r#"load("spots.npz"); {code}"#)]).fails(1, ".npz");
    }
    // That is found before the work.
    home.shell("step spots.npz -n 1e15 -o a.rle").fails(1, ".npz");
    home.shell("step spots.npz -o -").fails(1, ".npz");
    assert!(!home.path("a.rle").exists() && !home.path("a.npz").exists());
}

#[test]
fn a_save_that_fails_leaves_the_old_file() {
    let (home, code) = (home(), r#"load("spots.npz"); step(); save("spots.npz")"#);
    home.run(&["eval", code]).fails(1, "--overwrite");
    let run = home.run(&["eval", code, "--overwrite", "--max-write", "1K"]);
    assert!(run.err.starts_with("error: one run may write at most 1 KiB"), "{run:?}");
    assert_eq!(go_on(&home, "spots.npz").ok(), LATER);
}

#[test]
fn the_commands_take_a_model() {
    let home = home();
    let later = home.shell("step spots.npz -n 5 -o later.npz --json").json();
    assert_eq!((&later["generation"], &later["fields"]["age"]["mean"]), (&json!(12), &json!(12.5)));
    assert_eq!(home.shell("info later.npz --json").json()["fields"], later["fields"]);
    let info = home.shell("info spots.npz --param rate=0.25").ok();
    assert!(info.contains("Spots on the 12x8 torus") && info.contains("rate = 0.25"), "{info}");
    home.shell("step spots.npz --param rtae=0.2").fails(1, "`rate`");
    home.shell("step glider --param rate=0.2").fails(1, "no rule with parameters");
    // States and fields stay together on a larger grid.
    home.shell("step spots.npz -n 0 --grid 24x16 -o wide.npz").ok();
    let ages = |file| {
        home.run(&["eval", &format!("load({file:?}); sum_cells(|c| c.state * c.age * (c.x + 1))")]).ok()
    };
    assert_eq!(ages("wide.npz"), ages("spots.npz"));
    assert!(home.shell("step spots.npz -n 0 --rule /2/3 -o -").ok().contains("x = 12, y = 8"));
    home.shell("step spots.npz -o spots.png").ok();
    assert!(fs::read(home.path("spots.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_wrong_array_is_named() {
    let home = home();
    let floats = |value: f64| array("'<f8'", "8, 12", &value.to_le_bytes().repeat(96));
    let text = |text: &str| array(&format!("'|S{}'", text.len()), "", text.as_bytes());
    for (name, bytes, cause) in [
        ("u", floats(f64::NAN), "`u`: row 0, column 0 is NaN"),
        ("age", floats(0.5), "holds whole numbers"),
        ("age", array("'<u8'", "8, 12", &[255; 8 * 96]), "holds whole numbers"),
        ("state", floats(3.0), "from 0 to 2"),
        ("state", array("'|i1'", "8, 12", &[255; 96]), "is -1"),
        ("u", array("'|u1'", "12, 8", &[0; 96]), "12 rows of 8"),
        ("u", array("'|u1'", "96,", &[0; 96]), "2 dimensions"),
        ("state", array("'|u1'", "0, 12", &[]), "no cells"),
        ("u", array("'<c8'", "8, 12", &[0; 8 * 96]), "its type is <c8"),
        ("u", array("'|O'", "8, 12", &[]), "Python's objects"),
        ("u", array(&"[".repeat(2000), "8, 12", &[]), "not a plain array"),
        ("state", array("'|u1'", "900000, 900000", &[0; 96]), "cut short"),
        ("state", array("'|u1'", "99999999999, 99999999999", &[]), "larger than any grid"),
        ("state", b"\x93NUMPY\x02\x00\xff\xff\xff\xff".into(), "header is too long"),
        ("lifebox-model", text(r#"{"version": 2, "board": 1}"#), "newer lifebox"),
        ("lifebox-model", text(r#"{"version": 1"#), "does not describe a model"),
        ("lifebox-model", floats(1.0), "one string"),
    ] {
        with_array(&home, name, &bytes).fails(1, cause);
    }
    for (lost, cause) in [("age", "is it `ages`?"), ("lifebox-model", "there is no model in it")] {
        rewrite(&home, |name, _| name.extend((name == lost).then_some('s')));
        go_on(&home, "changed.npz").fails(1, cause);
    }
}

#[test]
fn a_grid_too_large_for_memory_is_refused() {
    let home = home();
    rewrite(&home, |name, bytes| {
        if name != "lifebox-model" {
            *bytes = array("'|u1'", "2000, 2000", &vec![0; 4_000_000]);
        }
    });
    home.shell("info changed.npz --max-memory 64M").fails(3, "4,000,000 cells");
}

#[test]
fn damage_anywhere_is_an_error_or_harmless_and_leaves_the_board() {
    let home = home();
    let whole = fs::read(home.path("spots.npz")).unwrap();
    let places: Vec<_> = (2..whole.len()).step_by(11).collect();
    for &at in &places {
        let mut flipped = whole.clone();
        flipped[at] ^= 0x10;
        fs::write(home.path(&format!("flipped-{at}.npz")), flipped).unwrap();
        fs::write(home.path(&format!("cut-{at}.npz")), &whole[..at]).unwrap();
    }
    let code = format!(
        r#"fn all() {{ [field("state"), field("age"), field("u"), generation(), param("rate")] }}
           load("spots.npz"); let before = all(); let refused = 0;
           for at in {places:?} {{ for kind in ["flipped", "cut"] {{
               try {{ load(`${{kind}}-${{at}}.npz`); }} catch {{ refused += 1; }}
               assert_eq(all(), before);
           }} }}
           refused"#
    );
    assert!(home.run(&["eval", &code]).ok().parse::<usize>().unwrap() > places.len() * 3 / 2);
}

#[cfg(unix)]
#[test]
fn the_game_opens_saves_and_resumes_a_model() {
    use crate::terminal::Terminal;
    let home = home();
    let mut game = Terminal::start(&home, &["play", "spots.npz"]);
    game.status(7, 32).press("Sa.rle\r").shows("only .npz").press("Skept\r").shows("Saved kept.npz");
    game.press("\r\r").status(9, 32).leave();
    assert_eq!(go_on(&home, "kept.npz").ok(), LATER);

    Terminal::start(&home, &["play", "--resume"])
        .status(9, 32)
        .shows("Spots")
        .press("\r\r\r")
        .status(12, 32)
        .leave();
    let resumed = home.shell("info ../state/lifebox/game-2.npz --json").json();
    assert_eq!(resumed["fields"], home.shell("step spots.npz -n 5 --json").json()["fields"]);

    let mut game = Terminal::start(&home, &["play", "glider"]);
    game.status(0, 5).press("Okept.npz\r").status(7, 32).press("\r").status(8, 32).leave();
    Terminal::start(&home, &["play", "--resume", "--param", "rate=0.125"])
        .status(8, 32)
        .press(":param(\"rate\")\r")
        .shows("0.125")
        .leave();
}
