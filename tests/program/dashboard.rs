//! Sliders and monitors in the view, and dense fields from afar.

use vt100::Color;

use crate::support::Home;
use crate::terminal::{DOWN, LEFT, RIGHT, Terminal};

/// `u` rises by `rate` in each generation.
const RISING: &str = r#"set_rule(#{fields: #{u: 0.0}, params: #{rate: [1.0, 0.0, 10.0], size: [3, 1, 8]}, next: |c| #{u: c.u + c.rate}});
    monitor("corner", || field("u", 0, 0));"#;

fn start(home: &Home, code: &str) -> Terminal {
    Terminal::start_with(home, &["eval", code], (80, 24), &[("COLORTERM", "truecolor")])
}

/// The column and row where some text starts.
fn place(game: &Terminal, text: &str) -> Option<(u16, u16)> {
    let column = |row: &str| Some(row[..row.find(text)?].chars().count() as u16);
    (0..).zip(game.screen().rows(0, 500)).find_map(|(y, row)| Some((column(&row)?, y)))
}

#[track_caller]
fn reads<'a>(game: &'a mut Terminal, name: &str, value: &str) -> &'a mut Terminal {
    let is_it = |row: String| row.contains(name) && row.trim_end().ends_with(&format!(" {value}"));
    game.until(&format!("{name} at {value}"), |game| game.screen().rows(0, 500).any(is_it))
}

#[test]
fn keys_move_sliders_and_history_remembers() {
    let home = Home::new();
    let mut game = start(&home, &format!("torus(20, 20); {RISING} play()"));
    reads(game.shows("E adjusts").press("\r"), "corner", "1");
    reads(game.press(&format!("e{RIGHT}{RIGHT}")).shows("Home reset"), "rate", "1.2");
    reads(game.press("\x1b[1;2C"), "rate", "1.21");
    reads(game.press("u"), "rate", "1");
    reads(game.press("y\r"), "corner", "2.21");
    reads(game.press(&format!("{DOWN}{}", LEFT.repeat(5))), "size", "1");
    reads(game.press("\x1b[H"), "size", "3");
    reads(reads(game.press("j0\r"), "rate", "1"), "corner", "0");
    reads(reads(game.press("j3\r"), "rate", "1.21"), "corner", "3.42");
    game.press("\x1b").shows("E adjusts").press(RIGHT).shows("(11, 10)").leave();
}

#[test]
fn a_run_goes_on_while_a_slider_is_dragged() {
    for ending in ["play()", "live(); step(1000000000)"] {
        let home = Home::new();
        let mut game = start(&home, &format!("torus(20, 20); {RISING} speed(0); {ending}"));
        game.shows("●").press(if ending == "play()" { "a" } else { "" }).shows("running flat out");
        let (x, y) = place(&game, "●").unwrap();
        reads(game.mouse(0, (x, y), 'M').mouse(32, (79, 3), 'M'), "rate", "10");
        reads(game.mouse(32, (0, 9), 'M').mouse(0, (0, 9), 'm'), "rate", "0");
        reads(game.mouse(64, (x, y), 'M'), "rate", "0.1");
        let status = |game: &Terminal| game.screen().rows(0, 20).nth(22);
        let before = status(&game);
        game.until("more generations", |game| status(game) != before).shows("running").leave();
    }
}

#[test]
fn monitors_are_curves_and_histograms_at_any_size() {
    let home = Home::new();
    let code = format!(r#"torus(20, 20); {RISING} monitor("sizes", || [1, 1, 1, 4]); step(50); play()"#);
    let mut game = start(&home, &code);
    game.shows("50 ┤").shows("0 ─").shows("─ 50").shows("4 values").shows("3 ┤███").shows("─ 4");
    assert!(
        game.screen().contents().chars().filter(|sign| ('\u{2801}'..='\u{28ff}').contains(sign)).count() > 15
    );
    for (columns, rows) in [(1, 1), (3, 30), (9, 5), (64, 3), (64, 6), (200, 4), (40, 12)] {
        let drawn = game.raw().len();
        game.resize(columns, rows).until("a frame", |game| game.raw().len() > drawn);
    }
    game.resize(50, 40).until("the dashboard under the board", |game| {
        place(game, "Parameters").is_some_and(|(x, y)| x == 0 && y > 20)
    });
    game.resize(200, 60).shows("─ 10").shows("generation 0 ─");
    game.press(":monitor(\"sizes\", ())\r").hides("4 values").press("c").hides("─ 50").leave();
}

#[test]
fn a_failing_monitor_pauses_the_game_once() {
    let home = Home::new();
    let mut game = start(&home, r#"monitor("share", || 100 / population()); play()"#);
    game.shows("zero").press("\r").shows("Generation 1 ");
    reads(game.press(" "), "share", "100").hides("Parameters").leave();
}

#[test]
fn a_dense_field_shows_what_most_of_its_cells_are() {
    let home = Home::new();
    let field = |weights: &str| {
        format!(
            r##"seed(1); torus(300, 300); set_rule(#{{states: 3, colors: ["#00ff00", "#ff0000", "#0000ff"], next: |c| c.state}}); fill({weights});"##
        )
    };
    for (weights, sign, colour) in
        [("[0, 1, 9]", "█", Color::Rgb(0, 0, 255)), ("[9, 1, 0]", "·", Color::Idx(244))]
    {
        let mut game = start(&home, &format!("{} fit(); play()", field(weights)));
        game.shows(&sign.repeat(36));
        let (x, y) = place(&game, &sign.repeat(36)).unwrap();
        assert_eq!(game.screen().cell(y, x + 9).unwrap().fgcolor(), colour);
    }
    let printed = home.run(&["eval", &format!("{} show()", field("[0, 1, 99]"))]).ok();
    assert!(printed.matches('A').count() < 60 && printed.matches('B').count() > 20_000);

    // Lone cells keep their dots, and so does a soup of Life.
    for code in [
        format!("{} fit(); play()", field("[200, 1, 0]")),
        "torus(300, 300); fill(0.5); fit(); play()".into(),
    ] {
        let is_braille = |sign: &char| ('\u{2801}'..='\u{28ff}').contains(sign);
        start(&home, &code)
            .until("braille", |game| game.screen().contents().chars().filter(is_braille).count() > 100);
    }
}

#[test]
fn the_screen_is_drawn_again_after_a_quick_resize_and_back() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play", "glider"]);
    game.status(0, 5);
    (0..5).for_each(|_| _ = game.resize(5, 3).resize(80, 24).status(0, 5));
    game.leave();
}
