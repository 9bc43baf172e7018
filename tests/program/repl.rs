//! The REPL and the other commands, at a terminal.

mod pauses;

use crate::support::Home;
use crate::terminal::{CTRL_C, Terminal, UP};

const CTRL_D: &str = "\x04";
const CTRL_U: &str = "\x15";

#[test]
fn bare_commands_pictures_and_history() {
    let home = Home::new();
    let mut repl = Terminal::start(&home, &[]);
    repl.shows("Three things to try").enter("place glider 5 5").enter("step 2^3").shows("gen 8, pop 5>");
    repl.enter("help step")
        .shows("exclusive or")
        .enter("pattern(\"blinker\")")
        .shows("██████\nblinker: 3 cells");
    repl.enter("fn f() {\r7 }").enter("f() * 6").shows("\n42").enter("quit").ends(0);
    Terminal::start(&home, &[]).ready().press(UP).press(UP).shows("> f() * 6").signal("TERM").ends(143);
}

#[test]
fn ctrl_c_keeps_the_board_and_the_variables() {
    let home = Home::new();
    let mut repl = Terminal::start(&home, &[]);
    repl.enter("let kept = 77; set(1, 1); print(\"go\" + \"ing\"); loop {}")
        .shows("going")
        .press(CTRL_C)
        .shows("interrupted");
    repl.enter("kept * population()").shows("\n77").ready().press(CTRL_D).ends(0);
}

#[test]
fn the_game_returns_to_the_prompt() {
    let home = Home::new();
    let mut repl = Terminal::start(&home, &[]);
    repl.enter("let n = 3")
        .enter("play")
        .status(0, 0)
        .press(":scatter(n)\r")
        .status(0, 3)
        .press("\x1b")
        .shows("pop 3>");
    repl.enter("live(); clear(); step(2)")
        .status(2, 0)
        .shows("Esc quit")
        .press("\x1b")
        .shows("gen 2, pop 0>")
        .ready()
        .press(CTRL_D)
        .ends(0);
}

#[test]
fn pasted_rle_is_placed() {
    let home = Home::new();
    let mut repl = Terminal::start(&home, &[]);
    repl.ready()
        .paste("Look!\n#N acorn\nx = 7, y = 3, rule = B36/S23\nbo$3bo$\n2o2b3o!")
        .press("\r")
        .shows("Placed acorn: 7 cells");
    repl.enter(":save ../mine.rle")
        .shows("Saved")
        .enter("clear")
        .enter(":load ../mine.rle")
        .shows("Loaded acorn: 7 cells, 7x3 (B36/S23");
}

#[test]
fn completion_hints_and_colours() {
    let home = Home::new();
    home.write("garden.rle", "o!");
    let mut repl = Terminal::start(&home, &[]);
    repl.enter("let treasure = 1;").ready();
    let cases = [
        ("neighb", "neighbors"),
        ("1 + trea", "treasure"),
        ("place(\"gosp", "gosper glider gun"),
        ("place pentad", "pentadecathlon"),
        (":load gar", "garden.rle"),
        ("p.evo", "p.evolve"),
    ];
    for (typed, completed) in cases {
        repl.press(typed)
            .press("\t")
            .until(completed, |repl| repl.screen().contents().lines().last().unwrap().contains(completed))
            .press(CTRL_U);
    }
    repl.press("torus(4, ").shows("torus(width, height)");
    let screen = repl.screen();
    assert_eq!(
        screen.cell(screen.cursor_position().0, "gen 0, pop 0> ".len() as u16).unwrap().fgcolor(),
        vt100::Color::Idx(6)
    );
}

#[test]
fn the_sandbox_asks_instead_of_refusing() {
    let home = Home::new();
    let mut repl = Terminal::start(&home, &[]);
    repl.enter("save(\"../a.rle\")").shows("[y/N]").press("\r").shows("--allow-write");
    assert!(!home.path("../a.rle").exists());
    repl.enter("save(\"../b.rle\")")
        .until("a second question", |repl| repl.raw().matches("[y/N]").count() == 2)
        .press("y\r")
        .ready();
    assert!(home.path("../b.rle").exists());
}

#[test]
fn long_work_shows_progress_and_keeps_what_was_done() {
    let home = Home::new();
    Terminal::start(&home, &["step", "acorn", "--rule", "Seeds", "-n", "1e9"])
        .shows("stepping")
        .press(CTRL_C)
        .ends(130)
        .shows("at generation");
    Terminal::start(&home, &["search", "--soups", "1e9", "-o", "a.json"])
        .shows("/s")
        .press(CTRL_C)
        .ends(130)
        .shows("carries on");
    assert!(home.shell("merge a.json --json").json()["soups"].as_u64().unwrap() > 0);
}

#[test]
fn a_long_entry_is_not_drawn_again_for_each_line() {
    let home = Home::new();
    let mut repl = Terminal::start(&home, &[]);
    let drawn = [300, 600].map(|rows| {
        let before = repl.enter("plane(); clear()").ready().raw().len();
        let typed = format!("x = 40, y = {rows}\r{}!\r", ("bo".repeat(20) + "$\r").repeat(rows));
        repl.press(&typed).shows(&format!("pop {},000>", rows / 50)).raw().len() - before
    });
    assert!(drawn[1] < drawn[0] + 300 * 200, "{drawn:?}");
}

#[test]
fn a_long_piped_entry_ends_at_its_last_line() {
    for (first, middle, last) in [
        ("(-7).", "abs().", "abs()"),
        ("if false { 1 } else", "if false { 1 } else", "{ 7 }"),
        ("if false", "{ 1 } else if false", "{ 1 } else { 7 }"),
        ("() ??", "() ??", "7"),
    ] {
        let entries = format!("{first}\n{}{last}\n6 * 7\n", format!("{middle}\n").repeat(900));
        assert_eq!(Home::new().pipe(&[], &entries).ok(), "7\n42", "{first}");
    }
}

#[test]
fn constants_last_for_later_functions_and_notes_are_skipped() {
    let entries =
        "const N = 3;\n# my notes\nfn f() { global::N }\nf()\nconst N = 4;\nplace acorn\npopulation + f()\n";
    assert_eq!(Home::new().pipe(&[], entries).ok(), "3\n11");
}

#[test]
fn pasted_lines_run_one_by_one_until_one_fails() {
    let home = Home::new();
    let mut repl = Terminal::start(&home, &[]);
    repl.ready()
        .paste("# a glider\nplace glider\nstep 4\ngeneration * 1001\nplcae block\nclear\n")
        .press("\r");
    repl.shows("\n4004").shows("input:5:").shows("not run from line 6").shows("gen 4, pop 5>");
}

#[test]
fn a_census_and_an_identity_are_shown_with_names() {
    let home = Home::new();
    let mut repl = Terminal::start(&home, &[]);
    repl.enter("census r-pentomino")
        .shows("glider (xq4_153)")
        .enter("identify lwss")
        .shows("found by")
        .shows("fields");
    repl.enter("#{kind: 1, xs4_33: 2}").shows("#{\"kind\": 1");
    assert_eq!(home.pipe(&[], "census block").ok(), "#{\"xs4_33\": 1}");
}

#[test]
fn a_completed_path_names_its_file() {
    let home = Home::new();
    let names = ["a b.rle", "b (1).rle", "c's.rle", "d$1.rle", "'e.rle"];
    for (index, name) in names.iter().enumerate() {
        home.write(&format!("my files/{name}"), &format!("{}o!", index + 1));
    }
    let mut repl = Terminal::start(&home, &[]);
    for (index, name) in names.iter().enumerate() {
        for (start, end) in [(":load ", ""), ("load ", ""), ("load(\"", "\")")] {
            let typed = format!("{start}my\t{}\t{}", &name[..1], if start == "load " { "\"" } else { end });
            let loaded = format!("pop {}> ", index + 1);
            let is_prompt =
                |repl: &mut Terminal| repl.screen().contents().trim_end().ends_with(loaded.trim_end());
            repl.enter("clear").enter(&typed).until(&typed, is_prompt);
        }
    }
    repl.enter(r":save my\ files/new\ \(2\).rle").shows("Saved");
    assert!(home.path("my files/new (2).rle").exists());
}

#[test]
fn saving_over_another_file_asks_first() {
    let home = Home::new();
    home.write("my file.rle", "precious");
    let mut repl = Terminal::start(&home, &[]);
    repl.enter(":save my\t").shows("Replace my file.rle? [y/N]").press("\r").shows("nothing was saved");
    assert_eq!(home.read("my file.rle"), "precious");
    repl.enter(":save my\t").until("a second question", |repl| repl.raw().matches("[y/N]").count() == 2);
    repl.press("y\r").shows("Saved").enter("place block").enter(":save my file.rle").shows("Saved 4 cells");
}

#[test]
fn a_bad_byte_in_the_history_loses_no_entry() {
    let (home, history) = (Home::new(), "../state/lifebox/history");
    home.write(history, "");
    std::fs::write(home.path(history), b"#V2\n// th\xc3\xa9\n// un caf\xe9 noir\nlet three = 3\n").unwrap();
    Terminal::start(&home, &[]).ready().press(UP).shows("let three").press(CTRL_U).enter("quit").ends(0);
    assert_eq!(home.read(history), "#V2\n// thé\n// un café noir\nlet three = 3\nquit\n");
}

#[test]
fn piped_rle_brings_its_grid_unless_one_was_chosen() {
    let entries = "x = 3, y = 1\n3o!\ngrid()\n";
    assert_eq!(Home::new().pipe(&[], entries).ok(), "plane");
    assert_eq!(Home::new().pipe(&["--grid", "80x49"], entries).ok(), "T80,49");
}

#[test]
fn a_run_can_be_repeated_from_the_seed_that_it_reports() {
    let (home, code) = (Home::new(), "print(seed()); random()");
    let first = home.run(&["eval", code]).ok();
    assert_eq!(home.run(&["eval", code, "--seed", first.lines().next().unwrap()]).ok(), first);
}
