//! Scripts on show: the pane of printed text, the bundled scripts with `--live`, and the screensaver.

use crate::support::Home;
use crate::terminal::Terminal;

const PAGE_UP: &str = "\x1b[5~";
const PAGE_DOWN: &str = "\x1b[6~";
const WHEEL_UP: u8 = 64;

#[test]
fn printed_text_has_a_pane_that_scrolls() {
    let home = Home::new();
    let mut view = Terminal::start(&home, &["eval", "--live", "for n in 1..=30 { print(`line ${n}.`) }"]);
    view.shows("Printed").shows("line 30.").hides("line 26.");
    view.press(PAGE_UP).shows("line 23.").hides("line 27.").press(PAGE_DOWN).shows("line 30.");
    view.mouse(WHEEL_UP, (10, 20), 'M').shows("line 24.").hides("line 28.");
    view.press("l").shows("line 12.").press("l").hides("Printed").leave().shows("line 30.");
}

#[test]
fn a_script_can_hold_the_view_on_a_place_and_ask_its_size() {
    let home = Home::new();
    let code = "plane(); live(); set(0, 0); set(900, 0); fit(rect(0, 0, 9, 9)); say(screen().columns * screen().rows)";
    Terminal::start(&home, &["eval", code]).shows("1920").shows("1 cell →").leave();
    assert_eq!(home.run(&["eval", "fullscreen(); screen() == ()"]).ok(), "true");
}

#[test]
fn a_place_stays_in_view_when_the_pane_grows() {
    let home = Home::new();
    let code = "plane(); set(0, 0); set(0, 50); fit(snapshot()); for n in 0..20 { print(n) }";
    let mut view = Terminal::start(&home, &["eval", "--live", code]);
    view.shows("Esc quit").press("l").shows("1:8").hides("1 cell").leave();
}

#[test]
fn scripts_that_search_put_their_patterns_on_the_board() {
    for script in ["acorn", "catalyst", "collisions", "eater", "methuselah", "ship-survey", "three-gliders"] {
        let home = Home::new();
        let mut view = Terminal::start(&home, &["run", "--live", script, "--seed", "1"]);
        view.shows("Population").hides("Population 0 ").hides("torus").leave();
    }
}

#[test]
fn the_tour_has_its_whole_frame_on_a_small_screen() {
    let home = Home::new();
    Terminal::start(&home, &["run", "tour"]).shows("neighbours").shows("┌──").shows("└──").leave();
}

#[test]
fn the_screensaver_fills_the_screen_until_any_key() {
    let home = Home::new();
    let mut show = Terminal::start(&home, &["screensaver", "--seed", "1"]);
    let first = show.shows("▀").shows(": ").screen().contents();
    assert!(!first.contains("Generation") && !first.contains("Esc"), "{first}");
    show.until("a change", |show| show.screen().contents() != first).press("x").ends(0);
    home.shell("screensaver").fails(1, "needs a terminal");
}

#[test]
fn a_script_can_leave_the_game_running() {
    let home = Home::new();
    let code = "live(); place(\"glider\"); speed(100); on_step(|| say(generation() > 3)); autostart()";
    Terminal::start(&home, &["eval", code]).shows("true").press("a").shows("paused").leave();
}
