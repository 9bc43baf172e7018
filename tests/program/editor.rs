//! The game as an editor: the view, the mouse, selections, the picker and files.

use crate::support::Home;
use crate::terminal::{DOWN, LEFT, RIGHT, Terminal, UP};

const LEFT_BUTTON: u8 = 0;
const RIGHT_BUTTON: u8 = 2;
const CONTROL: u8 = 16;
const DRAG: u8 = 32;
const WHEEL_DOWN: u8 = 65;

#[test]
fn the_view_zooms_pans_fits_and_follows() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "gosper glider gun"]);
    game.shows("████").press("xxxx").shows("1:4").press("zzzz").hides("1:4");
    game.press(&"\x1b[1;2C".repeat(8)).hides("████").press("f").shows("████");
    game.press("tj1e15\r").shows("1:2^").shows("Generation 1.000e15").press("h").shows("36 ┤").leave();
}

#[test]
fn the_mouse_draws_erases_pans_and_zooms() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "--grid", "plane"]);
    game.status(0, 0)
        .mouse(LEFT_BUTTON, (10, 5), 'M')
        .mouse(DRAG, (28, 5), 'M')
        .mouse(LEFT_BUTTON, (28, 5), 'm')
        .status(0, 10);
    game.mouse(LEFT_BUTTON, (10, 5), 'M')
        .mouse(DRAG, (14, 5), 'M')
        .mouse(LEFT_BUTTON, (14, 5), 'm')
        .status(0, 7);
    game.press("u").status(0, 10);
    game.mouse(RIGHT_BUTTON, (40, 5), 'M').mouse(RIGHT_BUTTON + DRAG, (30, 8), 'M').mouse(
        RIGHT_BUTTON,
        (30, 8),
        'm',
    );
    game.until("the row in its new place", |game| game.screen().cell(8, 0).unwrap().contents() == "█");
    game.mouse(CONTROL, (0, 7), 'M')
        .mouse(CONTROL + DRAG, (6, 9), 'M')
        .mouse(CONTROL, (6, 9), 'm')
        .shows("4x3 at")
        .press("\x1b[3~")
        .status(0, 6);
    for _ in 0..3 {
        game.mouse(WHEEL_DOWN, (40, 10), 'M');
    }
    game.shows("1:2").leave();
}

#[test]
fn a_selection_is_copied_turned_and_pasted() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "blinker"]);
    game.status(0, 3)
        .press(&format!("{UP}{LEFT}{LEFT}m{}{DOWN}{DOWN}c", RIGHT.repeat(4)))
        .shows("Copied 3 cells");
    game.has_copied("#N blinker\n").has_copied("x = 3, y = 1, rule = B3/S23\n3o!\n");
    game.press(&format!("{}vr", RIGHT.repeat(5))).shows("Enter place").status(0, 3).press("\r").status(0, 6);
    game.press(":print(`size ${bounds().width}x${bounds().height}`)\r").shows("size 9x3");
    game.press(&format!("m{UP}x")).status(0, 4).leave();
}

#[test]
fn pasted_rle_is_picked_up_with_its_rule() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0).paste("hello there").shows("no pattern named");
    game.paste("x = 100, y = 1, rule = B36/S23\r100o!")
        .shows("Pasted 100 cells")
        .press("\r")
        .status(0, 100)
        .shows("B36/S23  plane")
        .leave();
}

#[test]
fn the_picker_searches_and_the_cursor_identifies() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0)
        .press("plightw")
        .shows("The lightweight spaceship")
        .hides("beehive")
        .press("\r\r")
        .status(0, 9);
    game.press("i").shows("lwss, a spaceship of period 4").hides("lane");
    game.press("i").shows("c/2 orthogonal").shows("west, lane");
    game.press("\x1b").hides("west, lane").leave();
}

#[test]
fn a_selection_is_identified_and_measured() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "traffic light", "--grid", "plane"]);
    game.status(0, 12)
        .press(&[UP, LEFT].concat().repeat(5))
        .press("m")
        .press(&[DOWN, RIGHT].concat().repeat(10));
    game.press("i")
        .shows("traffic light, an oscillator of period 2")
        .shows("16 cells, stator 4, volatility 0.8");
    game.press("\x1b").hides("volatility").leave();
}

#[test]
fn files_rules_and_grids() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "glider"]);
    game.status(0, 5).press("rHighLife\r").shows("B36/S23").press("gK20*,10\r").shows("K20*,10 grid");
    game.press("smine\r")
        .shows("Saved mine.rle")
        .press("smine\r")
        .shows("Enter again replaces")
        .press("\r")
        .shows("Saved");
    assert!(home.read("mine.rle").contains("rule = B36/S23:K20*,10"));
    game.press("rB9\r")
        .shows("cannot use the rule")
        .press("conothing.rle\r")
        .shows("cannot read nothing.rle");
    game.press("omine.rle\r").status(0, 5).leave();
}

/// Selects the middle of the view.
fn select(game: &mut Terminal) -> &mut Terminal {
    game.mouse(CONTROL, (30, 8), 'M').mouse(CONTROL + DRAG, (50, 13), 'M').mouse(CONTROL, (50, 13), 'm')
}

#[test]
fn lifted_cells_stay_until_they_are_placed() {
    let home = Home::new();
    let lift = |game: &mut Terminal| _ = select(game).press("r").shows("Enter place").status(2, 0);
    let size = ":`${bounds().width}x${bounds().height} cells`\r";
    let mut game = Terminal::start(&home, &["play", "blinker"]);
    lift(game.status(0, 3).press("\r\r").status(2, 3));
    lift(game.press("\x1b").status(2, 3).press(size).shows("3x1 cells"));
    game.press("\r").press(size).shows("1x3 cells").press("u").press(size).shows("3x1 cells");
    lift(&mut game);
    game.paste("o!").shows("Pasted 1 cell").status(2, 3).press("\x1b").hides("Enter place");
    lift(&mut game);
    game.signal("TERM").ends(143);
    Terminal::start(&home, &["play", "--resume"]).status(2, 3).leave();
}

#[test]
fn keys_typed_ahead_of_the_hand_keep_their_meaning() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "blinker"]);
    // With nothing to paste, Enter steps. After the copy it places, and R turns.
    game.status(0, 3).press(&format!(
        ":sleep(0.1)\rv\r\r{LEFT}{LEFT}m{}c{}vr\r",
        RIGHT.repeat(4),
        RIGHT.repeat(5)
    ));
    game.status(2, 6).press(":`size ${bounds().width}x${bounds().height}`\r").shows("size 9x3");
    // A lifted selection moves the cursor to its middle before the arrows do.
    game.press(&format!("{UP}m{DOWN}{DOWN}r{RIGHT}\r:`now ${{bounds().width}}x${{bounds().height}}`\r"));
    game.shows("now 11x1").leave();
}

#[test]
fn the_hand_is_inside_the_memory_limit() {
    let home = Home::new();
    let code = "plane(); fill(0, 0, 6000, 6000, 0.5); play()";
    let mut game = Terminal::start(&home, &["eval", code, "--max-memory", "16M"]);
    game.shows("Generation").press("xx");
    select(&mut game).press("r").shows("out of memory");
    game.press(crate::terminal::CTRL_C).has_ended().is_restored();
}

#[test]
fn the_clipboard_is_not_promised_more_than_terminals_take() {
    for (side, reach, is_sent) in [(100, "may be too many", true), (600, "cells, too many", false)] {
        let home = Home::new();
        let code = format!("plane(); fill(0, 0, {side}, {side}, 0.5); play()");
        let mut game = Terminal::start(&home, &["eval", &code]);
        game.shows("Generation").press("xxx");
        select(&mut game).press("c").shows(reach).leave();
        assert_eq!(game.raw().contains("\x1b]52;"), is_sent);
    }
}
