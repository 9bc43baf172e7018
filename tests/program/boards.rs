//! Several boards in the game.

use crate::support::{Home, in_project};
use crate::terminal::{BACKSPACE, Terminal};

const KEPT: &str = "The game was kept; `lifebox play --resume`";
const ORANGE: vt100::Color = vt100::Color::Idx(202);

/// The characters of the board in the colour of differences, in the left half and in the right.
fn marked(terminal: &Terminal) -> [usize; 2] {
    let screen = terminal.screen();
    let is_marked = |row, column| {
        screen
            .cell(row, column)
            .is_some_and(|cell| cell.fgcolor() == ORANGE && !cell.contents().trim().is_empty())
    };
    [0..40, 40..80].map(|half| half.map(|column| (0..21).filter(|&row| is_marked(row, column)).count()).sum())
}

#[test]
fn each_board_has_its_own_history_and_all_are_resumed() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "glider"]);
    assert!(!game.status(0, 5).screen().contents().contains("main"));
    game.press("\t").shows("only one board").press("\rn").shows(" main [2]").press("cb").status(0, 100);
    game.press("\t").shows("[main] 2").status(1, 5).press("u").status(0, 5);
    game.press("\t").status(0, 100).press("uu").status(1, 5).press("u").shows("Nothing to undo");
    game.press(BACKSPACE)
        .status(0, 5)
        .press(":board spare\r")
        .shows(" main  2 [spare]")
        .press(" ")
        .status(0, 1);
    game.leave().shows(KEPT);

    let mut game = Terminal::start(&home, &["play", "--resume"]);
    assert!(!game.shows("[spare]").status(0, 1).leave().raw().contains(KEPT));
    let mut game = Terminal::start(&home, &["play", "--resume"]);
    game.status(0, 1)
        .press("\t")
        .status(0, 5)
        .press(":remove_board 2\r:remove_board spare\r")
        .hides("[main]")
        .leave();
    assert!(home.path("../state/lifebox/game-2.mc").exists());
}

#[test]
fn side_by_side_they_step_together_and_differences_stand_out() {
    let home = Home::new();
    home.write("a.rle", "x = 3, y = 1, rule = B3/S23:T16,16\n3o!");
    let mut game = Terminal::start(&home, &["play", "a.rle"]);
    game.status(0, 3).press("|").shows("no cells differ").until("no marks", |game| marked(game) == [0, 0]);
    game.press(":set(1, 1)\r")
        .shows("1 cell differs")
        .until("a cross and a cell", |game| marked(game) == [1, 2]);
    game.press("\r").status(1, 3).shows("no cells differ");
    game.press("u")
        .status(0, 4)
        .shows("1 cell differs")
        .press("yc")
        .shows("generation 1")
        .shows("3 cells differ");
    game.press("u").press(BACKSPACE).status(0, 4).press("\t").shows("[main]").status(0, 3);
    game.press("++++++++++++a").hides("Generation 0 ").press("a").shows("paused").shows("no cells differ");
    assert!(!game.screen().contents().contains("generation"));
    game.press("|").shows("[main] 2").hides("differ").leave();
}

#[test]
fn the_mouse_chooses_a_side_and_draws_on_it() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "--grid", "16x16"]);
    game.status(0, 0).press("|").shows("[2]");
    let click = |game: &mut Terminal, column| _ = game.mouse(0, (column, 5), 'M').mouse(0, (column, 5), 'm');
    click(&mut game, 41 + 10);
    game.status(0, 1).shows("1 cell differs");
    click(&mut game, 10);
    game.shows("[main]").status(0, 0);
    click(&mut game, 10);
    game.status(0, 1).shows("no cells differ");
    for (columns, rows) in [(4, 3), (5, 6), (80, 24)] {
        game.resize(columns, rows).press("\r");
    }
    game.status(3, 0).leave();
}

#[test]
fn marks_are_no_difference_from_a_board_without_them() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "glider"]);
    game.status(0, 5).press("|rLifeHistory\r\r\r\r\r").status(4, 5).shows("no cells differ");
    game.press(":`marks ${population(2)}`\r")
        .shows("marks 6")
        .press("u:`marks ${population(2)}`\r")
        .shows("marks 5");
    game.leave();
}

#[test]
fn models_are_compared_by_their_shown_field() {
    let code = r#"torus(8, 8); set_rule(#{fields: #{u: 0.0}, params: #{rate: [0.0, 0.0, 1.0]},
        show: #{field: "u", range: [0.0, 1.0]}, next: |c| #{u: c.u + c.rate * c.x / 7.0}}); play()"#;
    let home = Home::new();
    let mut game = Terminal::start_with(&home, &["eval", code], (120, 24), &[]);
    game.shows("Generation 0")
        .press("|:set_param(\"rate\", 0.05)\r")
        .shows("rate 0.05")
        .shows("no cells differ in u");
    game.press("\r").shows("40 cells differ in u by over 2%");
    // A stop must not leave one of them ahead.
    game.press("j999999999999\r").shows("working...").press("\x1b").shows("Generation 1  paused");
    game.press("\r").shows("Generation 2 ").press("\t").shows("[main]").shows("Generation 2 ").leave();
}

#[test]
fn a_released_game_of_three_boards_is_resumed() {
    let home = Home::new();
    home.write("../state/lifebox/history", "");
    let stored = in_project("tests/data/release-0.3/three.boards");
    std::fs::copy(stored, home.path("../state/lifebox/game-1.boards")).unwrap();
    let mut game = Terminal::start_with(&home, &["play", "--resume"], (120, 24), &[]);
    game.shows("[high] B36/S23").status(4, 8).press("\r\t").shows("[main] LifeHistory").status(5, 5);
    game.press(":`marks ${population(2)}`\r")
        .shows("marks 7")
        .press("\t")
        .shows("[heat é]")
        .shows("Generation 3 ");
    game.press(":step(5); sum_cells(|c| c.u)\r").shows("385.3407110499511").leave();
}

#[test]
fn a_handler_that_fails_leaves_all_the_boards_as_they_were() {
    let code = r#"board("old"); place("block"); board("main"); place("glider");
        on_key("f", || { clear(); remove_board("old"); board("new"); set(1, 1); throw "no" });
        on_key("g", || { board("old"); set(1, 1); set(2, 2); board("main") }); play()"#;
    let home = Home::new();
    let mut game = Terminal::start(&home, &["eval", code]);
    game.status(0, 5).press("fg").press("\t").status(0, 6).shows(" main [old]  Tab");
    game.press("u").status(0, 4).press("u").status(0, 0).press("\t").status(0, 5).leave();
}
