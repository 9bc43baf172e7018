//! What a newcomer is told: the first screens of help, and the answers to slips.

use crate::support::{Home, eval};

/// On 24 rows, beside the line that asked for it and the next prompt.
#[track_caller]
fn assert_fits(text: &str) {
    assert!(text.lines().count() <= 22 && text.lines().all(|line| line.chars().count() <= 80), "{text}");
}

#[test]
fn each_commands_help_fits_a_screen_and_the_rest_is_a_flag_away() {
    let home = Home::new();
    let (first, all) = (home.run(&["--help"]).ok(), home.run(&["--help-all"]).ok());
    assert_fits(&first);
    assert!(
        first.lines().nth(4).unwrap().contains("lifebox play") && first.contains("--help-all"),
        "{first}"
    );
    assert_eq!([home.run(&["-h"]).ok(), home.run(&["help"]).ok()], [first.as_str(); 2]);

    let commands = all.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    for command in commands.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help") {
        assert!(first.contains(command), "{command}");
        assert_fits(&home.run(&[command, "--help"]).ok());
    }
    let meaning = "The most time for the run";
    assert!(all.contains(meaning) && home.shell("step --help-all").ok().contains(meaning));
}

#[test]
fn the_help_on_functions_fits_a_screen_and_each_topic_that_it_names_is_there() {
    let first = Home::new().pipe(&[], "help").ok();
    assert_fits(&first);
    assert_fits(&eval("help()").ok());
    assert!(first.lines().nth(1).unwrap().contains("place glider"), "{first}");
    let topics = first.split("help shapes:").nth(1).unwrap().split("\n\n").next().unwrap();
    let asked: String = topics.split(',').map(|topic| format!("help {}\n", topic.trim())).collect();
    let told = Home::new().pipe(&[], &asked).ok();
    let every = eval("help(\"functions\")").ok();
    let names = every.lines().filter(|line| line.starts_with("  ")).flat_map(str::split_whitespace);
    assert!(names.clone().count() > 100 && names.clone().all(|name| told.contains(name)), "{told}");
    assert!(eval("help(\"c.pick\")").ok().contains("random neighbour"));
}

#[test]
fn a_slip_at_the_prompt_is_told_its_cure() {
    for (typed, cure) in [
        ("Place glider", "`place glider`"),
        ("plcae glider 5 5", "`place glider 5 5`"),
        ("Quit", "`quit`"),
        ("step10", "`step 10`"),
        ("run", "`play`"),
        ("start", "`step 100`"),
        ("reset", "`clear`"),
        ("gosper glider gun", "`place gosper glider gun`"),
        ("B36/S23", "`rule B36/S23`"),
        ("run first.rhai", "`:run first.rhai`"),
        ("set rule HighLife", "`set_rule HighLife`"),
        ("clear board", "by itself"),
        (":step 5", "`step 5`"),
        ("ls", "not the shell"),
        ("let total = 1\ntotl", "`total`"),
        ("let x = 1\nprint(\"${x}\")", "backticks"),
        ("let x = 1\nprint(`{x}`)", "`${x}`"),
        ("fill(1/2)", "1.0/2"),
        ("speed 10", "live()"),
        ("say hello", "live()"),
    ] {
        let run = Home::new().pipe(&[], typed);
        assert!(run.err.contains(cure), "{typed}: {run:?}");
    }
}

#[test]
fn ones_own_names_are_no_slips() {
    let typed = "let start = 2\nstart\nlet glider = 5\nglider - start\nfn run() { 7 }\nrun()\nlet a = [1]\nclear a\na";
    let run = Home::new().pipe(&[], typed);
    assert_eq!((&*run.out, &*run.err), ("2\n3\n7\n[]\n", ""));
}

#[test]
fn the_view_is_missed_only_where_nothing_opens_it() {
    let home = Home::new();
    for (args, is_missed) in [
        (&["eval", "say(\"a\")"][..], true),
        (&["eval", "on_key(\"a\", || step())"], true),
        (&["eval", "say(\"a\")", "--live"], false),
        (&["eval", "speed(5); live()"], false),
        (&["eval", "fn say(text) { } say(\"a\")"], false),
    ] {
        assert_eq!(home.run(args).err.contains("live()"), is_missed, "{args:?}");
    }
}

#[test]
fn a_slip_at_the_shell_is_told_its_cure() {
    for (typed, cure) in [
        ("start", "`lifebox play`"),
        ("tour", "`lifebox run tour`"),
        ("place glider", "REPL"),
        ("Plya", "`play`"),
    ] {
        Home::new().shell(typed).fails(2, cure);
    }
}
