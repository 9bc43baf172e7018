//! The tutorial's steps in order, as they are typed, with what its text says of each.

use crate::support::{Home, in_project};
use crate::terminal::{RIGHT, Terminal};

fn blocks(language: &str) -> Vec<String> {
    let page = std::fs::read_to_string(in_project("docs/tutorial.md")).unwrap();
    let start = format!("```{language}\n");
    page.split(&start).skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

#[test]
fn three_cells_in_a_row_are_a_blinker() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0).press(&[" ", RIGHT, " ", RIGHT, " \r\r\r"].concat()).status(3, 3);
    game.press("i").shows("blinker, an oscillator of period 2").press("b").hides("blinker").leave();
}

#[test]
fn the_prompt_the_shell_and_the_scripts_follow_on() {
    let home = Home::new();
    let mut repl = Terminal::start(&home, &[]);
    let [glider, pentomino, forum] = &blocks("repl")[..] else { panic!("the tutorial has changed") };
    for (typed, said) in [(glider, "spaceship, c/4 diagonal, period 4"), (pentomino, "\n116\n")] {
        typed.lines().for_each(|line| _ = repl.enter(line));
        repl.shows(said);
    }
    let (before, rest) = forum.split_at(forum.find("#N").unwrap());
    let (pattern, after) = rest.split_at(rest.find("!\n").unwrap() + 1);
    repl.enter(before.trim()).ready().paste(pattern).press("\r").shows("Placed");
    for line in after.trim().lines() {
        repl.enter(line);
        if line == "identify" {
            repl.shows("Copperhead").shows("spaceship, c/10 orthogonal, period 10");
        }
    }
    repl.ends(0);
    assert!(!repl.raw().contains("error") && !repl.raw().contains("warning"), "{}", repl.raw());

    for line in blocks("sh").concat().lines() {
        let said = home.shell(line.trim_start_matches("lifebox ")).ok();
        assert!(!line.contains("info") || said.contains("Copperhead"), "{said}");
    }
    assert!(home.path("copperhead.gif").is_file() && home.path("later.png").is_file());
    for (script, said) in blocks("rhai").iter().zip(["300 cells at generation", "0.9: 0 cells are left"]) {
        home.write("first.rhai", script);
        assert!(home.shell("run first.rhai --seed 1").ok().contains(said));
    }
}
