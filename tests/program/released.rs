//! What release 0.2 stored. The files in `tests/data/release-0.2` were written by it, and must never be changed.

use crate::support::{Home, in_project};
use crate::terminal::{Terminal, UP};

fn home_with(file: &str, place: &str) -> Home {
    let home = Home::new();
    home.write(place, &std::fs::read_to_string(in_project("tests/data/release-0.2").join(file)).unwrap());
    home
}

#[test]
fn a_game_keeps_its_marks() {
    let home = home_with("marked-game.mc", "../state/lifebox/game-1.mc");
    Terminal::start(&home, &["play", "--resume"]).status(4, 5).shows("LifeHistory  plane").leave();
    let home = home_with("marked-game.mc", "game.mc");
    let cells = home.run(&["eval", r#"load("game.mc"); snapshot().rle()"#, "--keep-marks"]).ok();
    assert_eq!(cells.lines().last(), Some(".D2.D$2BA$3BAB$.3A!"));
}

#[test]
fn a_game_keeps_its_own_rule_and_its_chance() {
    let home = home_with("chance-game.mc", "../state/lifebox/game-1.mc");
    let mut game = Terminal::start(&home, &["play", "--resume"]);
    game.status(9, 92).shows("Fire  12x9 torus").shows("1 tree");
    game.press(&"\r".repeat(8)).status(17, 45).leave();
}

#[test]
fn a_hexagonal_search_is_carried_on() {
    let home = home_with("hexagonal-search.json", "old.json");
    let search = "search --seed k_old --soups 30 --rule B2/S34H --json";
    assert_eq!(home.shell(&format!("{search} -o old.json")).json(), home.shell(search).json());
}

#[test]
fn the_history_is_recalled() {
    let home = home_with("history", "../state/lifebox/history");
    let mut repl = Terminal::start(&home, &[]);
    repl.ready()
        .press(UP)
        .shows("2 * n")
        .press(&UP.repeat(3))
        .shows("> place glider")
        .signal("TERM")
        .ends(143);
}
