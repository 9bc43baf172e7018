//! Scripts that stop for their user: breakpoints, input, and the question before a file is replaced.

use crate::support::Home;
use crate::terminal::{CTRL_C, Terminal};

#[test]
fn a_breakpoint_shows_and_changes_the_variables_of_its_place() {
    let home = Home::new();
    home.write(
        "lib.rhai",
        "fn inner(n) {\n  let twice = 2 * n; breakpoint();\n  let one = 1; twice + one\n}",
    );
    home.write("a.rhai", "import \"lib\" as lib; for i in 1..5 { print(`got ${lib::inner(i)}`) }");
    assert_eq!(home.shell("run a.rhai").ok(), "got 3\ngot 5\ngot 7\ngot 9");
    let mut run = Terminal::start(&home, &["run", "a.rhai"]);
    run.shows("Paused at lib.rhai:2:22")
        .shows("  n = 1\n  twice = 2")
        .enter("twise")
        .shows("did you mean `twice`");
    run.enter("let extra = [1, 2].map(|x| x * 500)").enter("twice = extra[1]").enter("place glider");
    run.shows("pop 5>").ready().press("ext\t").shows("> extra").press("\r").shows("[500, 1000]");
    run.enter("continue").shows("got 1001").shows("n = 2").enter("finish").ends(0).shows("got 9");
    Terminal::start(&home, &["run", "a.rhai"]).enter("quit").exits(130);
}

#[test]
fn breakpoints_work_in_items_and_in_the_view_and_yield_to_a_scripts_own() {
    let home = Home::new();
    let code = "live(); parallel_map(7..9, |i| { breakpoint(); i })";
    let mut run = Terminal::start(&home, &["eval", code, "--threads", "2"]);
    run.shows("i = 7").enter("continue").shows("i = 8").enter("continue").shows("Esc quit").leave();
    let code = "fn breakpoint() { 6 } let m = #{breakpoint: 7}; breakpoint() * m.breakpoint";
    Terminal::start(&home, &["eval", code]).ends(0).shows("42");
    let mut repl = Terminal::start(&home, &[]);
    repl.enter("let n = 1; breakpoint(); n + 1").enter("n = 40").enter("continue").shows("\n41");
    repl.enter("breakpoint()").enter("quit").shows("interrupted").enter("n * 2").shows("\n80");
}

#[test]
fn input_comes_from_the_keyboard_or_a_pipe() {
    let home = Home::new();
    let code = "parallel_map(0..3, |i| input(`line ${i}?`))";
    assert_eq!(home.pipe(&["eval", code, "--threads", "3"], "a\r\nb").ok(), r#"["a", "b", ()]"#);
    let mut run = Terminal::start(&home, &["eval", code, "--threads", "3"]);
    run.shows("line 0? ").press("x\r").shows("line 1? ").press("y\r").shows("line 2? ").press("z\r");
    run.ends(0).shows(r#"["x", "y", "z"]"#);
    let mut repl = Terminal::start(&home, &[]);
    repl.enter("input(\"wh\" + \"o?\")")
        .shows("who?")
        .press(CTRL_C)
        .shows("interrupted")
        .enter("6 * 7")
        .shows("42");
}

#[test]
fn run_asks_before_it_replaces_a_file_and_about_nothing_else() {
    let home = Home::new();
    home.write("a.rhai", "save(\"mine.rle\")");
    home.write("mine.rle", "3o!");
    let start = || Terminal::start(&home, &["run", "a.rhai"]);
    start().shows("[y/N]").press("\r").ends(1).shows("--overwrite");
    start().shows("[y/N]").press(CTRL_C).ends(130);
    assert_eq!(home.read("mine.rle"), "3o!");
    start().shows("[y/N]").press("y\r").ends(0);
    start().ends(0);
    home.write("a.rhai", "save(\"../outside.rle\")");
    start().ends(1).shows("--allow-write");
}

#[test]
fn a_yes_that_was_typed_before_the_question_does_not_answer_it() {
    let home = Home::new();
    home.write("a.rhai", "input(\"Ready?\"); save(\"mine.rle\")");
    home.write("mine.rle", "3o!");
    let mut run = Terminal::start(&home, &["run", "a.rhai"]);
    run.shows("Ready?").press("\ry\r").shows("[y/N]").press("\r").ends(1);
    assert_eq!(home.read("mine.rle"), "3o!");
}

#[test]
fn a_long_parallel_map_shows_progress_and_heeds_ctrl_c() {
    let home = Home::new();
    for threads in ["1", "3"] {
        Terminal::start(&home, &["eval", "parallel_map(0..9, |i| { while i > 3 {} })", "--threads", threads])
            .shows("4/9 items")
            .press(CTRL_C)
            .ends(130);
    }
}

#[test]
fn what_the_user_saves_during_a_run_is_not_the_scripts() {
    let home = Home::new();
    home.write("a.rhai", "if ARGS.len > 0 { save(ARGS[0]) } else { breakpoint(); live() }");
    let mut run = Terminal::start(&home, &["run", "a.rhai"]);
    run.enter(r#"save("paused.rle")"#).enter("continue").shows("Esc quit");
    run.press(":").press("save(\"typed.rle\"); 6 * 7\r").shows("42").leave();
    for file in ["paused.rle", "typed.rle"] {
        home.shell(&format!("run a.rhai {file}")).fails(1, "--overwrite");
    }
}

#[test]
fn what_a_handler_saves_is_the_scripts() {
    let home = Home::new();
    home.write("a.rhai", r#"fill(0.5); on_key("x", || { save("a.rle"); say("shot" + " taken") }); live()"#);
    for _ in 0..2 {
        Terminal::start(&home, &["run", "a.rhai"]).shows("Esc quit").press("x").shows("shot taken").leave();
    }
}
