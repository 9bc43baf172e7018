//! Keeping games, and coming back to them.

use std::path::PathBuf;

use crate::support::{Home, in_project};
use crate::terminal::Terminal;

fn kept(home: &Home, name: &str) -> PathBuf {
    home.path("../state/lifebox").join(name)
}

fn is_saved(home: &Home, name: &str, population: u64) -> bool {
    lifebox::Pattern::read(kept(home, name))
        .is_ok_and(|game| game.population() == lifebox::Int::from(population))
}

#[test]
fn an_untouched_game_does_not_replace_the_last_one() {
    let home = Home::new();
    Terminal::start(&home, &["play", "--resume"]).ends(1).shows("no game to resume");
    Terminal::start(&home, &["play"]).status(0, 0).press("\rb").status(1, 100).leave();
    Terminal::start(&home, &["play", "glider"]).status(0, 5).press("z").leave();
    Terminal::start(&home, &["play", "--resume"]).status(1, 100).leave();
}

#[test]
fn a_released_last_game_is_resumed_and_left_alone() {
    let home = Home::new();
    let released = std::fs::read_to_string(in_project("tests/data/release-0.1/last-game.mc")).unwrap();
    home.write("../state/lifebox/last-game.mc", &released);
    let mut game = Terminal::start(&home, &["play", "--resume"]);
    game.status(30, 41).shows("B3/S23  80x49 torus").press("cb").status(0, 100).leave();
    let mut game = Terminal::start(&home, &["play", "--resume"]);
    assert!(game.status(0, 100).leave().raw().contains(": last-game.mc\r"), "{}", game.raw());
    assert_eq!(home.read("../state/lifebox/last-game.mc"), released);
}

#[test]
fn a_last_game_that_copies_a_numbered_one_is_the_same_game() {
    let (home, time) = (Home::new(), std::time::SystemTime::now());
    let released = std::fs::read_to_string(in_project("tests/data/release-0.1/last-game.mc")).unwrap();
    for name in ["game-1.mc", "last-game.mc"] {
        home.write(&format!("../state/lifebox/{name}"), &released);
        std::fs::File::options().write(true).open(kept(&home, name)).unwrap().set_modified(time).unwrap();
    }
    let mut game = Terminal::start(&home, &["play", "--resume"]);
    assert!(!game.status(30, 41).leave().raw().contains("Earlier games"));
}

#[test]
fn a_killed_game_is_resumed() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0).press("b").until("a save", |_| is_saved(&home, "game-1.mc", 100));
    // A command that does not end holds up no save.
    game.press("b:loop {}\r")
        .until("another", |_| is_saved(&home, "game-1.mc", 200))
        .signal("KILL")
        .has_ended();
    Terminal::start(&home, &["play", "--resume"]).status(0, 200).leave();
}

#[test]
fn the_last_ten_games_are_kept_and_any_that_is_open() {
    let home = Home::new();
    let mut open = Terminal::start(&home, &["play"]);
    open.status(0, 0).press("b").until("a save", |_| is_saved(&home, "game-1.mc", 100));
    for _ in 2..=12 {
        Terminal::start(&home, &["play"]).status(0, 0).press(" ").status(0, 1).signal("TERM").ends(143);
    }
    let numbers: Vec<_> =
        (1..20).filter(|number| kept(&home, &format!("game-{number}.mc")).exists()).collect();
    assert_eq!(numbers, [1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
    open.leave();
    Terminal::start(&home, &["play", "--resume"])
        .status(0, 100)
        .shows("state/lifebox")
        .shows("game-12.mc")
        .leave();
}

#[test]
fn a_game_near_the_memory_limit_is_saved_without_being_stopped() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "--grid", "2000x2000", "--max-memory", "8M"]);
    game.status(0, 0).press(":fill(0.5)\r").until("a save", |_| kept(&home, "game-1.rle").exists());
    game.press("\r").shows("Generation 1 ").leave();
    Terminal::start(&home, &["play", "--resume"]).shows("Generation 1 ").leave();
}

#[test]
fn the_player_is_told_when_the_game_cannot_be_kept() {
    let home = Home::new();
    home.write("../state", "not a folder");
    Terminal::start(&home, &["play"])
        .status(0, 0)
        .press("b")
        .shows("not being kept")
        .leave()
        .shows("not kept");
}

#[test]
fn warnings_about_a_file_are_shown_in_the_view() {
    let home = Home::new();
    let text = "x = 2, y = 1\n2o!\nx = 1, y = 1\no!";
    home.write("a.rle", text);
    home.write("../state/lifebox/last-game.mc", text);
    for args in [["play", "a.rle"], ["play", "--resume"], ["eval", "load(\"a.rle\"); play()"]] {
        Terminal::start(&home, &args).status(0, 2).shows("more than one pattern").leave();
    }
}
