//! Several boards, without a view.

use crate::support::{Home, assert_errors, assert_values, eval};

/// `both(f)` is what a function gives on each of two boards that are side by side.
const PAIR: &str = r#"fn both(f) { let own = board(); let all = boards().map(|name| { board(name); f.call() }); board(own); all }
    place("r-pentomino"); step(2); copy_board("b"); side_by_side("main");"#;

const FAILING: &str = r#"torus(4, 4); set_rule(#{fields: #{u: 0}, params: #{last: [9, 0, 9]},
    next: |c| #{u: c.u + 1 + 0 / (c.last - c.generation)}});"#;

#[test]
fn each_board_has_its_own_cells_rule_grid_and_history() {
    let two = r#"place("glider"); step(); board("b"); plane(); set_rule("LifeHistory"); place("blinker"); step(3);"#;
    for (code, value) in [
        ("[board(), boards()]", r#"["b", ["main", "b"]]"#),
        (r#"board("main"); [population(), generation(), rule(), grid()]"#, r#"[5, 1, "B3/S23", "T80,49"]"#),
        (
            r#"board("c"); [population(), generation(), rule(), grid(), undo()]"#,
            r#"[0, 0, "B3/S23", "T80,49", false]"#,
        ),
        (
            r#"board("main"); undo(); let g = generation(); board("b"); [g, generation(), population(2)]"#,
            "[0, 3, 2]",
        ),
        (r#"board("main"); board("b"); undo(); let p = population(2); redo(); [p, population(2)]"#, "[0, 2]"),
        (
            r#"copy_board(2); jump(1); set(9, 9); step(9); board("b"); jump(2); [population(), population(2)]"#,
            "[3, 2]",
        ),
        (r#"board("c"); board("b"); remove_board("b"); [board(), boards()]"#, r#"["c", ["main", "c"]]"#),
        (r#"board("c"); side_by_side("b"); remove_board("b"); step(); board("main"); generation()"#, "1"),
    ] {
        assert_eq!(eval(&format!("{two} {code}")).ok(), value, "{code}");
    }
    let flags = ["eval", r#"board("b"); [rule(), grid()]"#, "--rule", "HighLife", "--grid", "9x9"];
    assert_eq!(Home::new().run(&flags).ok(), r#"["B36/S23", "T9,9"]"#);
    assert_errors(&[
        (r#"board("")"#, "one line of 1 to 64"),
        (r#"board("a\x1b[2J")"#, "one line of 1 to 64"),
        (r#"copy_board("main")"#, "already"),
        (r#"remove_board("main")"#, "cannot be removed"),
        (r#"board("left"); board("main"); side_by_side("lft")"#, r#"did you mean "left""#),
        (r#"side_by_side("main")"#, "beside itself"),
        ("for n in 0..1000 { board(n) }", "1,000 boards"),
    ]);
}

#[test]
fn boards_share_one_stream_of_random_numbers() {
    assert_values(&[(
        r#"seed(1); let a = [random(), random()]; seed(1); let b = random(); board("b"); a == [b, random()]"#,
        "true",
    )]);
}

#[test]
fn side_by_side_they_move_through_time_together() {
    for (code, generations) in [
        ("step(3)", "[5, 5]"),
        ("step(3); step(); undo()", "[5, 5]"),
        (r#"step(3); board("main"); undo(); redo()"#, "[5, 5]"),
        ("jump(9); jump(1)", "[1, 1]"),
        ("step(3); set(0, 0); undo()", "[5, 5]"),
        ("clear(); step(4); jump(1)", "[3, 1]"),
        ("side_by_side(()); step()", "[2, 3]"),
        (r#"board("c"); step(7)"#, "[2, 2, 7]"),
        (r#"set(0, 0); step(); board("main"); try { jump(0) } catch {}"#, "[3, 3]"),
    ] {
        assert_eq!(eval(&format!("{PAIR} {code}; both(|| generation())")).ok(), generations, "{code}");
    }
}

#[test]
fn a_failure_leaves_both_at_the_same_generation() {
    for (own, other) in [(3, 5), (5, 3)] {
        let code = format!(
            r#"{FAILING} set_param("last", {other}); copy_board("b"); set_param("last", {own}); side_by_side("main");
            try {{ step(8) }} catch {{}} let b = [generation(), field("u", 0, 0)]; board("main"); b + [generation(), field("u", 0, 0)]"#
        );
        assert_eq!(eval(&code).ok(), "[3, 3, 3, 3]");
    }
    eval(&format!(r#"{FAILING} board("b"); side_by_side("main"); step(20)"#)).fails(1, r#"the board "main""#);
}

#[test]
fn handlers_monitors_and_captured_variables_reach_the_board_beside() {
    for (code, value) in [
        ("let seen = []; on_step(|| seen.push(board())); step(2); seen", r#"["b", "main", "b", "main"]"#),
        (r#"monitor("p", || population()); board("main"); step(2); both(|| monitored().len())"#, "[0, 3]"),
        (
            r#"monitor("p", || { board("main"); population() }); set(0, 0); step(); [board(), monitored()[1].p]"#,
            r#"["b", 9]"#,
        ),
        (
            "let lives = true; both(|| set_rule(|alive, n| alive && lives)); lives = false; step(); both(|| population())",
            "[0, 0]",
        ),
    ] {
        assert_eq!(eval(&format!("{PAIR} {code}")).ok(), value, "{code}");
    }
}

#[test]
fn a_copy_under_chance_runs_as_its_original() {
    for rule in
        ["#{next: |c| if c.chance(0.5) { 1 } else { 0 }}", "#{fields: #{u: 0.0}, next: |c| c.random(0..2)}"]
    {
        let code = format!(
            r#"set_rule({rule}); step(); copy_board("b"); step(3); let b = snapshot(); board("main"); step(3); b == snapshot()"#
        );
        assert_eq!(eval(&code).ok(), "true", "{rule}");
    }
}

#[test]
fn each_item_of_parallel_map_has_copies_of_all_the_boards() {
    let code = r#"place("glider"); board("b"); let most = 9; set_rule(|alive, n| alive && n < most); place("block"); board("main");
        let found = [0, 9].parallel_map(|n| { most = n; board("b"); step(); let p = population(); board(`item ${n}`); [p, boards().len()] });
        [found, board(), boards().len()]"#;
    for threads in ["1", "2"] {
        assert_eq!(
            Home::new().run(&["eval", code, "--threads", threads]).ok(),
            r#"[[[0, 3], [4, 3]], "main", 2]"#
        );
    }
}

#[test]
fn the_histories_of_many_boards_stay_within_the_memory_limit() {
    let code =
        "for name in 0..16 { board(name); torus(512, 512); for n in 0..30 { fill(0.5) } } board(0); undo()";
    assert_eq!(Home::new().run(&["eval", code, "--max-memory", "12M"]).ok(), "true");
}

#[test]
fn a_file_of_boards_is_loaded_whole_or_says_that_it_is_not() {
    let home = Home::new();
    home.run(&["eval", &format!(r#"{PAIR} set_rule("HighLife"); save("a.boards")"#)]).ok();
    let code = r#"board("own"); load("a.boards"); step(); let b = [board(), rule()]; board("main"); [b, generation(), boards()]"#;
    assert_eq!(home.run(&["eval", code]).ok(), r#"[["b", "B36/S23"], 3, ["main", "own", "b"]]"#);
    assert_eq!(
        home.run(&["eval", r#"read_all("a.boards").map(|p| p.rule)"#]).ok(),
        r#"["B3/S23", "B36/S23"]"#
    );
    assert!(home.shell("info a.boards").err.contains(r#"2 boards, of which only "b" is used"#));

    let whole = std::fs::read(home.path("a.boards")).unwrap();
    for length in [0, 3, whole.len() / 2, whole.len() - 1] {
        std::fs::write(home.path("cut.boards"), &whole[..length]).unwrap();
        home.shell("info cut.boards").fails(1, "cut short or damaged");
    }
}

#[test]
fn undo_does_not_part_a_pair() {
    let pair = r#"place("glider"); copy_board("b"); side_by_side("main"); step(2); set(0, 0); board("main")"#;
    assert_errors(&[(&format!("{pair}; undo()"), "an edit of the board \"b\" comes first")]);
}

#[test]
fn a_board_that_cannot_go_back_keeps_the_one_beside_it_from_going() {
    let without_a_past = r#"board("big"); torus(1000, 1000); set_rule(#{fields: #{k: 0}, actors: [1], act: |c| { c.k += 1; }});
        side_by_side("main"); step(4); step();"#;
    for go_back in ["undo()", "jump(4)"] {
        let code = format!(
            r#"{without_a_past} try {{ {go_back} }} catch {{}} let big = generation(); board("main"); [big, generation()]"#
        );
        assert_eq!(Home::new().run(&["eval", &code, "--max-memory", "30M"]).ok(), "[5, 5]");
    }
}
