//! States on the screen in text: their colours and letters, the strip, and drawing with them.

use vt100::Color;

use crate::support::Home;
use crate::terminal::{RIGHT, Terminal};

const TINT: &str = "@RULE Tint\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n@COLORS\n1 201 13 14\n2 15 202 16\n";

/// The characters of the board, above the strip, that are not blank.
fn drawn(game: &Terminal) -> Vec<vt100::Cell> {
    let screen = game.screen();
    let cells = (0..21 * 80).filter_map(|at| screen.cell(at / 80, at % 80).cloned());
    cells.filter(|cell| !cell.contents().trim().is_empty()).collect()
}

/// Zooms out a step at a time, to 1:2.
fn at_each_zoom(variable: (&str, &str), has_state: impl Fn(&vt100::Cell, usize) -> bool) {
    let home = Home::new();
    home.write("Tint.rule", TINT);
    home.write("a.rle", &format!("x = 32, y = 16, rule = Tint\n{}!", "8A16.8B$".repeat(16)));
    let mut game = Terminal::start_with(&home, &["play", "a.rle"], (80, 24), &[variable]);
    for (characters, more) in [(256, ""), (64, ""), (16, ""), (4, "1:2")] {
        game.shows(more).until("both states", |game| {
            let count = |state| drawn(game).iter().filter(|cell| has_state(cell, state)).count();
            [1, 2].iter().all(|&state| (characters..=2 * characters).contains(&count(state)))
        });
        game.press("x");
    }
}

#[test]
fn states_have_the_rules_colours_at_every_zoom() {
    let colours = [Color::Rgb(16, 22, 32), Color::Rgb(201, 13, 14), Color::Rgb(15, 202, 16)];
    at_each_zoom(("COLORTERM", "truecolor"), |cell, state| {
        (cell.fgcolor(), cell.bgcolor()) == (colours[state], colours[0])
    });
    at_each_zoom(("A", "1"), |cell, state| cell.fgcolor() == Color::Idx([0, 160, 40][state]));
}

#[test]
fn without_colour_states_are_letters_at_every_zoom() {
    at_each_zoom(("NO_COLOR", "1"), |cell, state| cell.contents() == ["", "A", "B"][state]);
}

#[test]
fn any_state_can_be_drawn() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play"]);
    // The state is chosen under the rule that was typed just before.
    game.press(&format!("rWireWorld\r3 {RIGHT}[ {RIGHT} ]] {RIGHT}1  ")).status(0, 2).shows("[1 ");
    game.press("7").shows("has no state 7");
    let strip = game.screen().rows(0, 80).nth(21).unwrap();
    let column = strip.chars().position(|letter| letter == '3').unwrap() as u16;
    game.mouse(0, (column, 21), 'M').mouse(0, (column, 21), 'm').shows("[3 ");
    game.mouse(0, (5, 5), 'M').mouse(32, (7, 5), 'M').mouse(0, (7, 5), 'm').status(0, 5);
    game.press(":say(`${[39, 40, 41, 42].map(|x| state(x, 24))} ${population(3)}`)\r")
        .shows("[3, 2, 0, 0] 4");
    game.press("z").shows("#3");
}

#[test]
fn the_strip_turns_to_the_chosen_state() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "--rule", "/2/256"]);
    game.shows("[1]").press("[[").shows("[255]").shows(" 254 ").press("123").shows("[123]");
    game.press("rLife\r").hides("[123]").press(" ").status(0, 1).press("rWireWorld\r").shows("[1 ");
    game.resize(3, 5).shows("Gen").leave();
}

#[test]
fn from_afar_live_cells_show_through_their_trail() {
    let home = Home::new();
    let trail = "64B$".repeat(8);
    home.write("a.rle", &format!("x = 64, y = 17, rule = LifeHistory\n{trail}9BA54B${trail}!"));
    let mut game = Terminal::start(&home, &["play", "a.rle"]);
    game.status(0, 1).press("xxx").shows("1:4").until("one live dot", |game| {
        let live = drawn(game).into_iter().filter(|cell| cell.fgcolor() == Color::Idx(46));
        let dots =
            |cell: vt100::Cell| cell.contents().chars().map(|dots| (dots as u8).count_ones()).sum::<u32>();
        live.map(dots).eq([1])
    });
}
