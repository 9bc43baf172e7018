//! Keys as a slow or broken link delivers them.

use std::time::Duration;

use crate::support::Home;
use crate::terminal::{CTRL_C, Terminal};

#[test]
fn sequences_may_arrive_in_pieces() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play"]);
    game.shows("(39, 24)");
    // A lone Esc byte has a short wait, which a busy machine could miss; the decoder's own tests cover it.
    for piece in ["\x1b[", "C\x1b[<35;", "5;5M\x1b_Gi=1;b", "b\x1b\\\x1b[?62;4", "c\x1b]11;b\x07 "] {
        game.press(piece);
        std::thread::sleep(Duration::from_millis(20));
    }
    game.status(0, 1).shows("(40, 24)").press("\x1b\x1b[A").press("b").status(0, 101).leave();
}

#[test]
fn letters_of_other_alphabets_work_or_say_why_not() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["eval", "on_key(\"g\", || set(0, 0)); play()"]);
    game.status(0, 0).press("и").status(0, 100).press("Ψ").status(0, 0).press("п").status(0, 1);
    game.press("ש").shows("switch the keyboard to Latin").leave();
}

#[test]
fn help_starts_with_the_classic_keys_and_has_pages() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0)
        .shows("Space toggle  Enter step  A run  B random  C clear  P patterns  ? help  Esc quit");
    let text = game.press("?").shows("? shows more").shows("find what").screen().contents();
    let first_words = text.lines().skip_while(|line| !line.contains("The game")).skip(1).take(7);
    let keys = first_words.filter_map(|line| line.split(['│', ' ']).find(|word| !word.is_empty()));
    assert_eq!(Vec::from_iter(keys), ["Arrows", "Space", "Enter", "A", "B", "C", "Esc"]);
    game.press("?").shows("Keys, 2 of").shows("Ctrl-drag").press("\x1b").hides("Keys,");
    game.press("m?").shows("With a selection").hides("toggle the cell").press(CTRL_C).ends(130);
}

#[test]
fn a_long_caption_is_wrapped() {
    let home = Home::new();
    Terminal::start(&home, &["run", "ant"]).shows("It turns right").shows("leaves").leave();
}

#[test]
fn a_long_burst_is_read_to_its_end() {
    let home = Home::new();
    Terminal::start(&home, &["play"])
        .status(0, 0)
        .press(&"\r".repeat(5000))
        .shows("Generation 5,000")
        .leave();
}

#[test]
fn a_paste_may_lose_its_end() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0).press("\x1b[200~3o!").shows("never came").press("\r").status(0, 3);
    game.press("\x1b[200~3o").press(CTRL_C).ends(130);
}

#[test]
fn ctrl_c_overtakes_what_was_typed_ahead() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0).press(":loop {}\rvbb").shows("working").press(CTRL_C).shows("interrupted");
    game.press(" ").status(0, 1);
    // Esc waits its turn behind a command that never ends.
    game.press(":loop { step() }\r\x1b\x1b\x1b").hides("Generation 0 ");
    game.until("the end", |game| {
        std::thread::sleep(Duration::from_millis(100));
        !game.is_raw() || !game.press(CTRL_C).is_raw()
    });
    game.ends(130);
}

#[test]
fn keys_come_from_the_terminal_when_the_input_is_a_pipe() {
    let home = Home::new();
    Terminal::shell(&home, "echo '3o!' | \"$0\" play -").status(0, 3).press("\r").status(1, 3).leave();
}
