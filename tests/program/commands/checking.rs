//! `check` and `test`.

use crate::support::{Home, eval, files_in};

#[test]
fn check_reports_every_mistake_and_runs_nothing() {
    let home = Home::new();
    home.write(
        "bad.rhai",
        "save(\"ran.rle\");\r\nif false { plcae(\"glider\") }\r\nfill(1/2);\r\nprint(totl);\r\n",
    );
    let run = home.shell("check bad.rhai absent.rhai bad.rhai");
    let places: Vec<_> = run.err.lines().filter_map(|line| line.strip_prefix(" --> ")).collect();
    assert_eq!(places, ["bad.rhai:2:12", "bad.rhai:3:6", "bad.rhai:4:7"]);
    assert!(!home.path("ran.rle").exists());
    run.fails(1, "3 errors, 1 warning");
    home.pipe(&["check", "-"], "fill(1/2)").fails(0, "warning: `1/2` is 0");
}

#[test]
fn check_reads_only_the_imports_that_a_run_could() {
    let home = Home::new();
    home.write("../outside.rhai", "fn f() { typo() }");
    home.write("main.rhai", "import \"../outside\" as outside; outside::f();");
    let run = home.shell("check main.rhai");
    assert!(!run.err.contains("typo"), "{run:?}");
    run.fails(0, "--allow-read");
    home.shell("check main.rhai --allow-read ..").fails(1, "no function `typo`");
}

#[test]
fn check_finds_nothing_in_the_bundled_scripts() {
    let run = Home::new().command(&["check"]).args(files_in("scripts")).output().unwrap();
    assert_eq!((run.status.code(), &*String::from_utf8_lossy(&run.stderr)), (Some(0), ""));
}

#[test]
fn each_test_gets_a_fresh_board() {
    let home = Home::new();
    home.write("sub/lib.rhai", "fn four() { 4 }");
    let script = r#"import "lib" as lib; const N = 4; place("acorn");
        fn test_z() { place("block"); assert_eq(population(), global::N); set_rule("Seeds"); plane(); on_step(|| { throw 1 }) }
        fn test_wrong() { assert_eq(lib::four(), 5) }
        fn test_typo() { stp() }
        fn test_helper(n) { }
        fn test_a() { test_helper(1); assert(!undo()); step(); assert_eq([population(), rule(), width()], [0, "B3/S23", 80]) }"#;
    home.write("sub/t.rhai", script);
    let run = home.shell("test sub/t.rhai");
    let lines =
        ["ok      sub/t.rhai: test_z", "FAILED  sub/t.rhai: test_wrong", "FAILED  sub/t.rhai: test_typo"];
    assert_eq!(
        run.out,
        lines.join("\n") + "\nok      sub/t.rhai: test_a\n2 passed, 2 failed\n",
        "{}",
        run.err
    );
    assert!(run.err.contains("sub/t.rhai:3:") && !run.err.contains("warning"), "{}", run.err);
    run.fails(1, "4 is not 5");
}

#[test]
fn a_limit_or_a_broken_script_fails_and_the_rest_still_run() {
    let home = Home::new();
    home.write("broken.rhai", "fn test_a() { ");
    home.write("t.rhai", "fn test_greedy() { let s = \"x\"; loop { s += s } } fn test_fine() { }");
    let run = home.shell("test broken.rhai t.rhai --max-memory 64M");
    assert!(run.out.ends_with("test_fine\n1 passed, 2 failed\n"), "{run:?}");
    run.fails(1, "--max-memory");
    home.pipe(&["test", "-"], "step()").fails(0, "has no tests");
}

#[test]
fn help_covers_rhai_too() {
    assert!(eval("help(\"for\")").ok().contains("for i in 0..3"));
    assert!(eval("help(\"==\")").ok().contains("Compare with =="));
    assert!(eval("help(\"push\")").ok().starts_with("a.push(item)"));
    assert!(eval("help(\"strings\")").ok().contains("to_upper"));
    let shift = eval("help(\"shift\")").ok();
    assert!(shift.contains("p.shift(dx, dy)") && shift.contains("a.shift()"), "{shift}");
    eval("help(\"..\")").fails(1, "no help on `..`");
    eval("help(\"swich\")").fails(1, "`switch`");
}

#[test]
fn a_test_that_exits_has_not_passed() {
    Home::new().pipe(&["test", "-"], "fn test_a() { exit(); assert(false) }").fails(1, "exit()");
}

#[test]
fn a_test_that_gives_false_has_not_passed() {
    Home::new().pipe(&["test", "-"], "fn test_a() { 1 == 2 }").fails(1, "gave false");
}
