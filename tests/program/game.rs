//! The classic game and the live view, in a terminal.

use vt100::Color;

use crate::support::Home;
use crate::terminal::{BACKSPACE, CTRL_C, DOWN, LEFT, RIGHT, Terminal, UP};

fn generation(terminal: &mut Terminal) -> u64 {
    let text = terminal.screen().contents();
    text.split("Generation ")
        .nth(1)
        .and_then(|rest| rest.split(' ').next()?.replace(',', "").parse().ok())
        .unwrap_or(0)
}

/// The characters above the status line of an 80x24 screen.
fn board_cells(terminal: &Terminal) -> impl Iterator<Item = vt100::Cell> {
    let screen = terminal.screen();
    let places = (0..22).flat_map(|row| (0..80).map(move |column| (row, column)));
    places.filter_map(move |(row, column)| screen.cell(row, column).cloned())
}

#[test]
fn the_seven_keys() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0).shows("(39, 24)");
    game.press(&format!(" {RIGHT} {RIGHT} {DOWN}  \r")).status(1, 3).shows("(41, 25)");
    game.press("a").until("a run", |game| generation(game) >= 4).press(UP).shows("paused").shows("(41, 24)");
    game.press("A").shows("running").press("+").shows("running 20/s").press("a").shows("paused");
    game.press("C").status(0, 0).shows("(39, 24)").press("bB").status(0, 200);
    game.press(&LEFT.repeat(40)).press(&UP.repeat(25)).shows("(79, 48)");
    game.press("?").shows("one generation back").press("\x1b").hides("one generation back").leave();
}

#[test]
fn the_cursor_is_one_cell_on_a_small_screen() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play"]);
    let cursor_glyphs = |game: &mut Terminal| {
        board_cells(game)
            .filter(|cell| cell.fgcolor() == Color::Idx(197) && !"─│".contains(cell.contents()))
            .map(|cell| cell.contents().to_owned())
            .collect::<String>()
    };
    game.until("an upper half", |game| cursor_glyphs(game) == "▀")
        .press(DOWN)
        .until("a lower half", |game| cursor_glyphs(game) == "▄");
    game.press(&DOWN.repeat(23))
        .shows("(39, 48)")
        .until("the last row", |game| cursor_glyphs(game) == "▀")
        .leave();
}

#[test]
fn any_size_will_do() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "pulsar", "--grid", "80x49"]);
    game.status(0, 48);
    for (columns, rows) in [(10, 3), (1, 1), (3, 50), (200, 2)] {
        let before = game.raw().len();
        game.resize(columns, rows)
            .press("?p\x1b[A\rh:1\r")
            .until("a frame", |game| game.raw().len() > before);
    }
    game.resize(200, 60).shows("██").press(CTRL_C).ends(130);
}

#[test]
fn signals_restore_the_terminal_and_keep_the_game() {
    for (signal, status) in [("TERM", 143), ("HUP", 129), ("INT", 130)] {
        let home = Home::new();
        Terminal::start(&home, &["play"]).status(0, 0).press("b").status(0, 100).signal(signal).ends(status);
        Terminal::start(&home, &["play", "--resume"]).status(0, 100).leave();
    }
}

#[test]
fn ctrl_z_gives_the_terminal_back_for_a_while() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "glider"]);
    game.status(0, 5).press("\x1a").until("the shell's screen", |game| game.raw().contains("\x1b[?1049l"));
    game.signal("CONT").until("the game's screen", |game| game.raw().matches("\x1b[?1049h").count() >= 2);
    game.press("\r").status(1, 5).leave();
}

#[test]
fn time_travel() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "diehard"]);
    game.status(0, 7).press("j130\r").status(130, 0).press(BACKSPACE).status(129, 2);
    game.press("c").status(0, 0).press("u").status(129, 2).press("y").status(0, 0).press("u");
    // Backspace goes on past an edit, and a run is undone whole.
    game.press("b").status(129, 102).press(&BACKSPACE.repeat(129)).status(0, 7);
    game.press("a").until("a run", |game| generation(game) >= 3).press("u").status(0, 7).leave();
}

#[test]
fn a_script_is_shown_and_then_the_game_takes_over() {
    let home = Home::new();
    home.write(
        "a.rhai",
        "place(\"glider\"); say(\"sailing\"); print(\"hello\"); speed(1); step(1000); print(\"goodbye\");",
    );
    let mut view = Terminal::start(&home, &["run", "--live", "a.rhai"]);
    view.shows("sailing").shows("hello").press(" ").shows("paused");
    let paused_at = generation(&mut view);
    view.press("\r")
        .status(paused_at + 1, 5)
        .press(&"+".repeat(14))
        .press(" ")
        .shows("Generation 1,000")
        .shows("Esc quit");
    view.leave().shows("hello\ngoodbye");
}

#[test]
fn a_live_script_can_fail_or_be_stopped() {
    let home = Home::new();
    Terminal::start(&home, &["eval", "live(); throw \"oops\""]).ends(1).shows("oops");
    Terminal::start(&home, &["eval", "live(); step(); loop {}"]).shows("Generation").press(CTRL_C).ends(130);
    Terminal::start(&home, &["eval", "live(); sleep(1e30)"]).shows("Esc stop").leave();
    Terminal::start(&home, &["eval", "play(); loop {}", "--timeout", "0.3"]).ends(3).shows("--timeout");
    let heavy = "plane(); set_rule(\"Seeds\"); fill(0, 0, 300, 300, 0.3); live(); speed(0); step(\"2^40\")";
    Terminal::start(&home, &["eval", heavy])
        .until("some work", |view| generation(view) > 50)
        .press(CTRL_C)
        .ends(130);
}

#[test]
fn scripts_extend_the_game() {
    let home = Home::new();
    let code = r#"fn ship() { place("glider", cursor().x, cursor().y) }
        on_key("b", || ship()); on_key("left", || nonsense()); on_step(|| say(`tick ${generation()}`)); play(); bounds().x"#;
    let mut game = Terminal::start(&home, &["eval", code]);
    game.status(0, 0).press(RIGHT).press("B").status(0, 5).press(LEFT).shows("no function `nonsense`");
    game.press(":step 2\r")
        .shows("tick 2")
        .press(":6 * 7 + 1000\r")
        .shows("1042")
        .press(":loop {}\r")
        .shows("working")
        .press("\x1b")
        .shows("interrupted");
    game.press(&format!(":{UP}{UP}")).shows(":6 * 7 + 1000").press("\r").shows("1042").leave().shows("40");
}

#[test]
fn the_bundled_game_is_playable() {
    let home = Home::new();
    Terminal::start(&home, &["run", "sweeper", "--seed", "1"])
        .shows("Level 1")
        .shows("Esc quit")
        .press(" ")
        .shows("shots 1")
        .leave();
}

#[test]
fn watching_reruns_a_script_and_its_imports() {
    let home = Home::new();
    home.write("a.rhai", "import \"shape\" as shape; place(shape::NAME);");
    home.write("shape.rhai", "export const NAME = \"block\";");
    let mut view = Terminal::start(&home, &["run", "a.rhai", "--live", "--watch"]);
    view.status(0, 4);
    home.write("shape.rhai", "export const NAME = \"blok\";");
    view.shows("did you mean \"block\"");
    home.write("a.rhai", "place(\"glider\"); loop { step() }");
    view.shows("Population 5");
    home.write("a.rhai", "place(\"pulsar\");");
    view.status(0, 48).shows("saving it runs it again").leave();
}

#[test]
fn watching_without_a_view_says_when_a_run_has_ended() {
    let home = Home::new();
    home.write("a.rhai", "print(6 * 7);");
    let mut watch = Terminal::start(&home, &["run", "a.rhai", "--watch"]);
    watch.shows("42").shows("saving a.rhai runs it again");
    home.write("a.rhai", "print(111 * 7);");
    watch.shows("777").press(CTRL_C).ends(130);
}

#[test]
fn themes_and_plain_terminals() {
    let home = Home::new();
    let has_cell = |game: &mut Terminal, text: &str, colours: (Color, Color)| {
        board_cells(game).any(|cell| cell.contents() == text && (cell.fgcolor(), cell.bgcolor()) == colours)
    };
    let mut game = Terminal::start(&home, &["play", "beacon", "--theme", "classic"]);
    game.until("white on blue", |game| has_cell(game, "O", (Color::Idx(15), Color::Idx(4))));
    game.press("kk").until("young cells", |game| has_cell(game, "█", (Color::Idx(208), Color::Default)));
    game.press("j100\r")
        .until("old cells", |game| has_cell(game, "█", (Color::Idx(62), Color::Default)))
        .leave();

    let mut plain =
        Terminal::start_with(&home, &["play", "pulsar"], (80, 24), &[("LANG", "C"), ("NO_COLOR", "1")]);
    plain.shows("######").press("xx?").shows("zoom out").press("hp").shows("Find").press(CTRL_C).ends(130);
    assert!(plain.raw().is_ascii() && !plain.raw().contains("38;5"));
}

#[test]
fn the_system_is_asked_for_a_codeset_that_the_locale_does_not_name() {
    use std::os::unix::fs::symlink;
    let home = Home::new();
    // `locale charmap` becomes `sh charmap`, which runs the file of that name.
    symlink("/bin/sh", home.path("locale")).unwrap();
    let folder = home.path("").display().to_string();
    for (codeset, cells) in [("UTF-8", "██████"), ("ISO-8859-1", "######")] {
        home.write("charmap", &format!("echo {codeset}"));
        Terminal::start_with(&home, &["play", "pulsar"], (80, 24), &[("LANG", "en_IN"), ("PATH", &folder)])
            .shows(cells)
            .leave();
    }
}

#[test]
fn esc_closes_a_message_that_is_too_long_for_its_line() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0).press("rwirewold\r").shows("Esc close").press("\x1b").shows("Esc quit");
    game.press("b").status(0, 100).leave();
}
