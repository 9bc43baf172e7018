//! Commands as parts of a pipeline.

use serde_json::{Value, json};

use crate::support::Home;

#[test]
fn eval_takes_arguments_and_prints_json() {
    let home = Home::new();
    home.write("../outside.rle", "3o!");
    assert_eq!(home.shell("eval ARGS a -5 --json -- --b").json(), json!(["a", "-5", "--b"]));
    assert_eq!(home.shell("eval read(ARGS[0]).population ../outside.rle").ok(), "3");
    assert_eq!(home.shell("eval --json #{a:[1.5,\"x\",()]}").json(), json!({"a": [1.5, "x", null]}));
    assert_eq!(home.shell("eval --json clear()").json(), Value::Null);
}

#[test]
fn info_goes_through_all_its_patterns() {
    let home = Home::new();
    let run = home.shell("info block missing.rle glider --json");
    let lines: Vec<Value> = run.out.lines().map(|line| line.parse().unwrap()).collect();
    let found: Vec<_> = lines.iter().map(|line| json!([line["pattern"], line["kind"]])).collect();
    assert_eq!(found, [json!(["block", "still life"]), json!(["glider", "spaceship"])]);
    run.fails(1, "missing.rle");
    let [block, glider] = ["info block", "info glider"].map(|line| home.shell(line).ok());
    assert_eq!(
        home.shell("info block glider").ok(),
        format!("==> block <==\n{block}\n\n==> glider <==\n{glider}")
    );
}

#[test]
fn a_script_reads_the_pattern_on_standard_input() {
    let (home, code) =
        (Home::new(), r#"load("-"); parallel_map(0..2, |i| read("-").population + population())"#);
    assert_eq!(home.pipe(&["eval", code, "--threads", "2"], "3o!").ok(), "[6, 6]");
    home.pipe(&["eval", code], "what?").fails(1, "standard input");
}
