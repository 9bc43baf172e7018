//! Bringing a pattern in: the file browser, comments, LifeViewer's settings and pasted RLE.

use crate::support::Home;
use crate::terminal::{DOWN, Terminal};

const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

#[test]
fn the_browser_completes_previews_and_opens() {
    let home = Home::new();
    home.write("shelf/ship-a.rle", &format!("#C It flies south-east\n{GLIDER}"));
    home.write("shelf/ship-b.rle", "x = 7, y = 1\n7o!");
    home.write("shelf/torn.rle", "x = 1, y = 1, rule = Nonsense\no!");
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0).press("o").shows("shelf/").press("sh\t").shows("Open: shelf/").shows("torn.rle");
    game.shows("5 cells, 3x3").shows("It flies south-east").press("s\t").shows("Open: shelf/ship-");
    game.press(DOWN).shows("7 cells, 7x1").status(0, 0).press("\r").status(0, 7);
    game.press("o").shows("[The last folder]").press("\rto").shows("Nonsense");
    game.press("\x1b").hides("Files").status(0, 7).leave();
}

#[test]
#[cfg(target_os = "linux")]
fn the_browser_offers_gollys_collection() {
    let home = Home::new();
    home.write("../.golly/Patterns/Life/mine.rle", GLIDER);
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0).press("o").shows("[Golly's patterns]").press("\r\r").shows("mine.rle");
    game.press("\r").status(0, 5).leave();
}

#[test]
fn names_and_comments_stay_text() {
    let home = Home::new();
    home.write("a\x1b]0;name\x07.rle", &format!("#C before\x1b]0;comment\x07after\n{GLIDER}"));
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0).press("oa").shows("after").press("\r").status(0, 5);
    game.press("d").shows("Comments").shows("after").press("\x1b").hides("Comments").leave();
    assert!(!game.raw().contains("\x1b]0;"));
}

#[test]
fn the_browser_does_not_wait_on_a_pipe() {
    let home = Home::new();
    let mut game = Terminal::shell(&home, "mkfifo pipe.rle; exec \"$0\" play");
    game.status(0, 0).press("opipe").shows("not an ordinary file").press("\x1b").hides("Files");
    game.press("opipe.rle\r").hides("Files").shows("not an ordinary file");
    game.press("b").status(0, 100).leave();
}

#[test]
fn comments_scroll() {
    let home = Home::new();
    let comments: String = (1..=50).map(|line| format!("#C note {line}.\n")).collect();
    home.write("a.rle", &format!("#O Richard Guy\n{comments}{GLIDER}"));
    let mut game = Terminal::start(&home, &["play", "a.rle"]);
    game.status(0, 5).press("d").shows("By Richard Guy").shows("(1-20 of 51)");
    game.press(DOWN).hides("Richard").press("\x1b[F").shows("note 50.").press("\x1b").hides("note").leave();
    Terminal::start(&home, &["play"]).status(0, 0).press("d").shows("no comments").leave();
}

#[test]
fn text_after_the_cells_is_shown_and_saved() {
    let home = Home::new();
    home.write("a.rle", &format!("x = 3, y = 1\n3o! It blinks.\nFound early.\n#C The next one\n{GLIDER}"));
    let mut game = Terminal::start(&home, &["play", "a.rle/1"]);
    game.status(0, 3).press("d").shows("It blinks.").shows("Found early.").hides("The next one");
    game.press("\x1b").hides("Comments").press("sb.rle\r").shows("Saved").leave();
    let saved = home.read("b.rle");
    assert!(saved.contains("It blinks.") && saved.contains("Found early.") && !saved.contains("next one"));
}

#[test]
fn life_viewers_settings_are_followed_but_not_on_resuming() {
    let home = Home::new();
    let text = format!("#C [[ THEME Book ZOOM -2 ]]\n{GLIDER}#C [[ GPS 7 STEP 2 ]]\n[[ AUTOSTART ]]\n");
    let mut pasted = Terminal::start(&home, &["play"]);
    pasted.status(0, 0).paste(&text).shows("Pasted").press("\r").shows("running 14/s").shows("1:8");
    pasted.hides("Generation 0 ").press("a").shows("paused").leave();
    home.write("a.rle", &text);
    let mut opened = Terminal::start(&home, &["play", "a.rle"]);
    opened.shows("running 14/s").shows("1:8").hides("Generation 0 ").leave();
    Terminal::start(&home, &["play", "--resume"]).shows("paused 10/s").leave();
}

#[test]
fn pasted_rle_means_the_plane_unless_a_grid_was_chosen() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0).paste(GLIDER).shows("Pasted").press("\r").status(0, 5).shows("B3/S23  plane");
    game.press("u").status(0, 0).shows("80x49 torus");
    game.press("b").status(0, 100).paste(GLIDER).shows("Pasted").press("\r").hides("Population 100 ");
    game.shows("80x49 torus").leave();

    let mut chosen = Terminal::start(&home, &["play", "--grid", "80x49"]);
    chosen.status(0, 0).paste(GLIDER).shows("Pasted").press("\r").status(0, 5).shows("80x49 torus").leave();

    Terminal::start(&home, &[]).ready().paste(GLIDER).press("\r").shows("on the plane");
    let grid_after = |flags| home.pipe(flags, &format!("{GLIDER}print(grid())\n")).ok();
    assert!(grid_after(&[]).ends_with("plane") && grid_after(&["--grid", "80x49"]).ends_with("T80,49"));
}

#[test]
fn a_pasted_pattern_that_is_turned_out_of_its_grid_gets_the_plane() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0).paste("x = 20, y = 1, rule = B3/S23:T30,10\n20o!").shows("Pasted");
    game.press("r\r").status(0, 20).shows("plane").leave();
}

#[test]
fn a_folder_whose_name_starts_with_a_quote_is_entered() {
    let home = Home::new();
    home.write("'90s/old.rle", GLIDER);
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0).press("o90\r").shows("old.rle").press("\r").status(0, 5).leave();
}
