//! Monitors without a view.

use crate::support::{Home, assert_errors, assert_values};

const PENTOMINO: &str = r#"place("r-pentomino"); monitor("alive", || population());"#;

#[test]
fn rows_follow_the_board_through_its_history() {
    for (code, rows) in [
        ("", "[[0, 5]]"),
        ("step(2); step()", "[[0, 5], [1, 6], [2, 7], [3, 9]]"),
        ("step(); step(2); undo()", "[[0, 5], [1, 6]]"),
        ("step(2); undo(); monitored(); redo()", "[[0, 5], [1, 6], [2, 7]]"),
        ("jump(9); jump(1); step()", "[[0, 5], [1, 6], [2, 7]]"),
        ("step(2); jump(0); monitored(); undo()", "[[0, 5], [1, 6], [2, 7]]"),
        ("step(); set(0, 0); step()", "[[0, 5], [1, 7], [2, 7]]"),
        ("step(3); clear(); step()", "[[0, 0], [1, 0]]"),
        ("step(2); clear(); step(); undo(); undo()", "[[0, 5], [1, 6], [2, 7]]"),
        ("on_step(|| set(0, 0)); step(2)", "[[0, 5], [1, 7], [2, 8]]"),
        ("on_step(|| step()); step()", "[[0, 5], [1, 6], [2, 7]]"),
        (r#"step(); monitor("alive", ()); step(1000)"#, "[[0, 5], [1, 6]]"),
        (r#"step(); monitor("alive", || 0.5); step()"#, "[[0, 5], [1, 0.5], [2, 0.5]]"),
    ] {
        assert_values(&[(
            &format!("{PENTOMINO} {code}; monitored().map(|r| [r.generation, r.alive])"),
            rows,
        )]);
    }
}

#[test]
fn a_row_has_every_name_and_any_kind_of_number() {
    assert_values(&[
        ("monitored()", "[]"),
        (
            r#"monitor("a", || [1, 2.5]); step(); monitor("b", || 2.0); monitored().to_json()"#,
            r#"[{"a":[1,2.5],"b":null,"generation":0},{"a":[1,2.5],"b":2.0,"generation":1}]"#,
        ),
        (r#"step("2^70"); monitor("g", || generation()); monitored()[0].g"#, "1180591620717411303424"),
        (r#"let calls = 0; monitor("n", || { calls += 1; calls }); step(3); monitored(); calls"#, "4"),
    ]);
}

#[test]
fn a_monitor_that_draws_leaves_a_seeded_run_as_it_was() {
    let run =
        "seed(1); on_step(|| set(random(0..80), random(0..49))); step(9); [random(), cells()].to_json()";
    let sampling = r#"monitor("sample", || random())"#;
    assert_values(&[
        (&format!("let alone = {{ {run} }}; clear(); {sampling}; alone == {{ {run} }}"), "true"),
        (&format!("{sampling}; step(); let rows = monitored(); rows[0].sample != rows[1].sample"), "true"),
    ]);
}

#[test]
fn mistakes_name_the_monitor_and_do_not_block_the_board() {
    assert_errors(&[
        (r#"monitor("a", || "x"); step()"#, r#"the monitor "a" must give a number"#),
        (r#"monitor("a", || [1, "x"]); step()"#, "not an array with"),
        (r#"monitor("a", || { step(); 1 }); step()"#, "changed the board"),
        (r#"monitor("generation", || 1)"#, "other than"),
        (r#"monitor("a", population())"#, "must be a function"),
        (r#"for n in 0..99 { monitor(`${n}`, || 1) }"#, "at most 64"),
    ]);
    let code = r#"monitor("a", || 6 / (generation() / 2 - 1)); try { step(9) } catch { step(2) } monitored().map(|r| r.a)"#;
    assert_values(&[(code, "[-6, -6, (), (), 6]")]);
}

#[test]
fn each_parallel_item_has_its_own() {
    let code = format!(
        r#"{PENTOMINO} let lengths = parallel_map(1..4, |n| {{ monitor("own", || n); step(n); monitored().map(|r| r.own) }});
        [lengths, monitored().len()]"#
    );
    for threads in ["1", "2"] {
        let run = Home::new().run(&["eval", &code, "--threads", threads]);
        assert_eq!(run.ok(), "[[[1, 1], [2, 2, 2], [3, 3, 3, 3]], 1]");
    }
    assert_errors(&[(
        &format!("{PENTOMINO} parallel_map([1], |n| monitored())"),
        "call monitor() in the closure",
    )]);
}

#[test]
fn long_runs_stay_within_the_memory_limit() {
    let wide = r#"let many = sequence(1, 4000); monitor("wide", || many);"#;
    let run = |code: &str| Home::new().run(&["eval", &format!("{wide} {code}"), "--max-memory", "32M"]);
    let thinned = run("monitor(`g`, || generation()); for i in 0..701 { step() } let rows = monitored();
        [rows.map(|r| r.g) == sequence(0, 701), rows.filter(|r| type_of(r.wide) == `array`).map(|r| r.generation)]");
    let wanted = "[true, [0, 64, 128, 192, 256, 320, 384, 448, 512, 576, 640, 701]]";
    assert_eq!(thinned.out.trim(), wanted, "{thinned:?}");
    assert!(thinned.err.contains("skips generations evenly"), "{thinned:?}");
    let long = run(
        "monitor(`wide`, || 1); step(12001); let all = monitored().map(|r| r.generation); [all[1], all[-2], all[-1]]",
    );
    assert_eq!(long.out.trim(), "[4, 12000, 12001]", "{long:?}");
    assert_eq!(run("for i in 0..70 { clear(); step(9) } monitored().len()").ok(), "10");
}

#[test]
fn a_monitor_that_edits_is_removed() {
    let edits = r#"monitor("m", || { place("block", generation() * 10, 0); 1 })"#;
    assert_values(&[(&format!("{edits}; try {{ step(1) }} catch {{}} step(4); population()"), "4")]);
}
