//! Measures, names and searches, as `info`, `patterns` and scripts give them.

use serde_json::json;

use crate::support::{Home, eval};

#[test]
fn info_measures_what_repeats() {
    let home = Home::new();
    let pulsar = home.shell("info pulsar --json").json();
    let figures =
        ["rotor_cells", "stator_cells", "max_population", "symmetry", "mod"].map(|name| &pulsar[name]);
    assert_eq!(json!(figures), json!([64, 24, 72, "D8_1", 3]));
    let glider = home.shell("info glider --json").json();
    assert_eq!(
        json!([glider["direction"], glider["max_rule"], glider["heat"]]),
        json!(["south-east", "B3678/S0235678", 4.0])
    );
    assert!(glider["lane"].is_i64() && glider.get("volatility").is_none());
    assert!(home.shell("info pentadecathlon").ok().contains("heat        22.4, with 12 to 40 cells"));
    assert_eq!(home.shell("info snark --json").json()["ships"][0]["direction"], "north-east");
}

#[test]
fn an_object_across_a_torus_is_measured_whole() {
    let home = Home::new();
    home.run(&["eval", r#"torus(20, 20); paste(pattern("pulsar").at(15, 15)); save("a.rle")"#]).ok();
    assert_eq!(home.shell("info a.rle --json").json()["symmetry"], "D8_1");
    home.run(&["eval", r#"torus(8, 8); paste(pattern("8o!").tile(1, 4, 0, 2)); save("b.rle")"#]).ok();
    assert_eq!(home.shell("info b.rle --json").json().get("symmetry"), None);
}

#[test]
fn names_are_listed_and_hold_in_other_rules() {
    let home = Home::new();
    assert!(home.shell("patterns").ok().lines().count() >= 500);
    assert!(home.shell("patterns playle").ok().contains("snark"));
    assert!(home.shell("search --rule HighLife --soups 5").ok().contains("block (xs4_33)"));
    let acorn = "bo$3bo$2o2b3o!";
    assert!(home.run(&["info", acorn]).ok().contains("Corderman"));
    assert!(!home.run(&["info", acorn, "--rule", "HighLife"]).ok().contains("Corderman"));
}

#[test]
fn a_script_searches_as_the_command_does() {
    let home = Home::new();
    let code =
        r#"set_rule("B38/S23"); print(search(#{seed: "k", from: 3, soups: 9, symmetry: "C2_4"}).to_json())"#;
    let command = home.shell("search --rule B38/S23 --seed k --from 3 --soups 9 --symmetry C2_4 --json");
    assert_eq!(eval(code).json(), command.json());
    eval("search(#{soup: 5})").fails(1, "did you mean `soups`?");
    eval("search(#{soups: -5})").fails(1, "0 or more");
    eval(r#"set_rule("WireWorld"); search()"#).fails(1, "no census");
}

#[test]
fn results_follow_the_board_and_refusals_say_why() {
    let code = r#"let all = pattern("glider").phases(); set_rule("Seeds"); [all[1].rule, all[1].name, all[1].cells()[0] in all[1], all[1].crop(()).population]"#;
    assert_eq!(eval(code).ok(), r#"["B2/S", (), true, 0]"#);
    assert_eq!(eval(r#"pattern("glider").measure().mod"#).ok(), "2");
    eval(r#"pattern("diehard").measure()"#).fails(1, "this dies after 130 generations");
    eval(r#"pattern("glider").rotor()"#).fails(1, "does not stay put");
    eval(r#"pattern("glider").halo(-1)"#).fails(1, "`n` must be");
}
