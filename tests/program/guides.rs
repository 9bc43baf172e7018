//! What tells the player where they are: edges, what lies beyond the screen, and the graph.

use crate::support::Home;
use crate::terminal::{DOWN, Terminal};

#[test]
fn an_empty_board_says_what_to_press_and_what_is_hidden() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play"]);
    game.shows("Draw with the arrows").shows("↑ 2 more rows").shows("↓ 3 more rows").shows("─── ▀ ───");
    game.press(" ").hides("Draw with the arrows");
    game.press(":set(5, 48); set(6, 48)\r").shows("↓ 3 more rows, 2 cells");
    game.press(&DOWN.repeat(24)).hides("↓").shows("▁▁▁▁");
    game.resize(200, 60).shows("┌──").hides("more rows").leave();
}

#[test]
fn cells_beyond_the_screen_are_counted_on_the_plane() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "block", "--grid", "plane"]);
    game.status(0, 4).press(":place(\"glider\", -900, 0); set(0, -900)\r");
    game.shows("← 5 cells").shows("↑ 1 cell ").hides("→").press("f").hides("←").leave();
}

#[test]
fn the_classic_theme_has_no_guides() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "--theme", "classic"]);
    let screen = game.shows("Esc quit").screen();
    assert_eq!(screen.rows(0, 80).take(22).collect::<String>().trim(), "▀", "only the cursor");
    game.leave();
}

#[test]
fn the_graph_has_an_axis_and_no_line_across_a_jump() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "r-pentomino", "--grid", "plane"]);
    game.status(0, 5).press("hj1103\r").shows("116 ┤").shows("└ generation 0 ─").shows("─ 1,103");
    let is_dots = |symbol: &char| ('\u{2801}'..='\u{28ff}').contains(symbol);
    let graph: String = game.screen().rows(0, 80).skip(16).collect();
    assert_eq!(graph.chars().filter(is_dots).count(), 2, "{graph}");
    game.leave();
}
