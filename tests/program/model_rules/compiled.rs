//! Compiled closures give what Rhai's own interpretation of them gives.

use lifebox::Sandbox;

use super::value_in;
use crate::support::Home;

const START: &str = "fn twice(x) { 2 * x } let gain = 0.25; let steps = [1, -2, 3]; seed(4);";
const KEYS: &str =
    r#"states: ["off", "on", "old"], fields: #{u: 0.5, k: 1}, params: #{p: [0.3, 0.0, 1.0], m: [3, 1, 9]}"#;
const RUN: &str = r#"fill([2, 1, 1]); each_cell(|c| { c.u = c.random(); c.k = c.random(0..9); });
    step(2); set_param("p", 0.6); step(2); [field("state"), field("u"), field("k")]"#;

/// The numbers in the text of a value.
fn numbers(text: &str) -> Vec<f64> {
    text.split(['[', ']', ',', ' '])
        .filter(|word| !word.is_empty())
        .map(|word| word.parse().unwrap())
        .collect()
}

#[track_caller]
fn agrees(grids: &[&str], rules: &[&str]) {
    for (grid, rule) in grids.iter().flat_map(|grid| rules.iter().map(move |rule| (grid, rule))) {
        let code = format!("{START} set_grid(\"{grid}\"); set_rule(#{{{KEYS}, {rule}}}); {RUN}");
        let compiled = value_in(Sandbox::new(), 1, &code);
        assert_eq!(value_in(Sandbox::new(), 2, &code), compiled, "on two threads: {grid} {rule}");
        // A wide sum may be added up in another order.
        let (ours, rhais) = (numbers(&compiled), numbers(&value_in(Sandbox::interpreting(), 1, &code)));
        let wrong = ours.iter().zip(&rhais).position(|(a, b)| (a - b).abs() > 1e-11);
        assert_eq!((wrong, ours.len()), (None, rhais.len()), "{grid} {rule}");
    }
}

#[test]
fn next_agrees() {
    agrees(
        &["T19,5", "P9,7", "T1,2"],
        &[
            r#"next: |c| #{u: c.u + gain * c.laplacian("u") * c.p, k: (c.sum("k") + twice(c.x) - c.y) % 7}"#,
            r#"range: 2, next: |c| if c.count("on") > c.m + 2 { "old" } else if c.chance(c.p) { 1 }"#,
            r#"neighborhood: "hexagonal", next: |c| switch c.state { 0 => c.count() % 3, 1 => #{k: c.at(-3, 2).k}, _ => () }"#,
            "next: |c| { let best = c; for o in c.neighbors { if o.u > best.u { best = o; } } #{state: best.state, u: c.random()} }",
            r#"next: |c| #{u: sin(c.sum("u", [[1, 0.5, 0], [0, 0, -2], [3, 0, 0]])), k: steps[c.state] * c.generation}"#,
            "next: |c| { let n = c.k; let t = 0; while n > 0 { n /= 2; t += 1; } #{k: t + c.random(0..=5)} }",
        ],
    );
}

#[test]
fn act_agrees_in_every_order() {
    let acts = [
        "act: |c| { let to = c.pick(0); if to != () && c.chance(c.p) { c.k += 1; c.swap(to); } else { let o = c.at(1, -1); o.u *= gain; } }",
        r#"actors: ["on"], act: |c| { let to = c.anywhere("old"); if to != () { to.clear(); let o = c.at(0, 1); o.state = 1; c.k = to.x; } }"#,
    ];
    let rules =
        ["shuffled", "random", "rows"].map(|order| acts.map(|act| format!("order: \"{order}\", {act}")));
    agrees(&["T11,5", "P7,9"], &rules.as_flattened().iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn blocks_and_phases_agree() {
    agrees(
        &["T18,4", "P9,7"],
        &[
            "block: |b| if b.chance(b.p) { [b.sw, b.nw, b.se, b.ne] } else if b.nw == 1 { [0, b.ne, 2, b.sw] }",
            r#"phases: [#{next: |c| #{u: c.sum("state") * gain}}, #{block: |b| [b.se, b.sw, b.ne, b.nw]},
                #{actors: [1, 2], act: |c| { if c.u > 1.0 { let o = c.at(-1, 0); o.k += c.state; } }}]"#,
        ],
    );
}

#[test]
fn what_is_not_compiled_is_said_once_with_its_line() {
    let home = Home::new();
    let rule = "torus(9, 9); set_rule(#{fields: #{k: 0}, next: |c| {\n switch [c.x] { [1] => 1, _ => 0 } }}); step(2); step();";
    home.write("slow.rhai", rule);
    let run = home.run(&["run", "slow.rhai"]);
    assert!(run.status == 0 && run.err.matches("slow.rhai:2:").count() == 1, "{run:?}");
    let run = home.run(&["run", "slow.rhai", "--interpret"]);
    assert_eq!((run.status, &*run.err), (0, ""));
}
