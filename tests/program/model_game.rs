//! The game and the live view under a model.

use vt100::Color;

use crate::support::Home;
use crate::terminal::{RIGHT, Terminal};

/// `u` rises by 1 in each generation wherever it is not 0.
const RISING: &str = r#"set_rule(#{fields: #{u: 0.0, age: 7}, show: "u", next: |c| #{u: if c.u == 0.0 { 0.0 } else { c.u + 1.0 }}});"#;

fn play(home: &Home, code: &str, variable: (&str, &str)) -> Terminal {
    Terminal::start_with(home, &["eval", &format!("{code} play()")], (80, 24), &[variable])
}

fn rising(home: &Home, grid: &str) -> Terminal {
    let mut game = play(home, &format!("torus({grid}); {RISING}"), ("COLORTERM", "truecolor"));
    game.shows("[paint 1]");
    game
}

fn has_total(game: &mut Terminal, total: &str) {
    game.press(":say(`total ${sum_cells(|c| c.u)}.`)\r").shows(&format!("total {total}."));
}

#[test]
fn a_field_is_painted_stepped_and_taken_back() {
    let home = Home::new();
    let mut game = rising(&home, "20, 10");
    game.shows("u 0  age 7").press(" ").shows("u 1  age 7").press(" ").shows("u 0  age 7");
    // The scale does not shrink to what has been painted.
    game.press(&format!("3 {RIGHT} ")).shows("(11, 5)  u 0.3  age").shows("[paint 0.3]");
    game.press("\r").shows("Generation 1 ").shows("u 1.3  age").press("\r").shows("u 2.3  age");
    game.press("\x7f").shows("u 1.3  age").press("u").shows("u 2.3  age");
    game.press("c").shows("Generation 0 ").shows("u 0  age").press("u");
    has_total(&mut game, "4.6");
    game.press("a").shows("running").press("a").shows("paused").leave();
}

#[test]
fn the_colour_bar_has_the_boards_colours_and_chooses_the_paint() {
    let home = Home::new();
    let mut game = rising(&home, "20, 10");
    let row = game.screen().rows(0, 80).nth(21).unwrap();
    let bar: Vec<u16> = (0..).zip(row.chars()).filter(|(_, sign)| *sign == '█').map(|(at, _)| at).collect();
    let colour = |game: &Terminal, row, column| game.screen().cell(row, column).unwrap().fgcolor();
    let ends = [Color::Rgb(68, 1, 84), Color::Rgb(253, 231, 37)];
    assert_eq!([bar[0], bar[bar.len() - 1]].map(|column| colour(&game, 21, column)), ends);
    game.mouse(0, (30, 8), 'M').mouse(32, (34, 8), 'M').mouse(0, (34, 8), 'm');
    game.until("the stroke", |game| [28, 30, 32].map(|x| colour(game, 8, x)) == [ends[0], ends[1], ends[1]]);
    game.mouse(0, (bar[bar.len() / 2], 21), 'M').shows("[paint 0.5]").press("]").shows("[paint 0.6]");
    has_total(&mut game, "3.0");
}

#[test]
fn from_afar_the_mouse_paints_a_whole_character() {
    let home = Home::new();
    let mut game = rising(&home, "160, 160");
    game.shows("1:4").mouse(0, (40, 8), 'M').mouse(0, (40, 8), 'm');
    has_total(&mut game, "32.0");
}

#[test]
fn noise_is_one_action_and_states_can_be_drawn_over_a_field() {
    let home = Home::new();
    let mut game = rising(&home, "32, 16");
    game.press("b:say(`noise ${sum_cells(|c| c.u > 0.0) in 4..=20}`)\r").shows("noise true").press("u");
    has_total(&mut game, "0.0");
    game.press("0[ ").status(0, 1).shows("[1]").press(" ").hides("Population");
    game.paste("x = 3, y = 1\n3o!").shows("Enter places it").press("\r").status(0, 3).shows("age 7");
}

#[test]
fn a_model_without_a_shown_field_is_drawn_by_states() {
    let home = Home::new();
    let code = r#"torus(20, 10); set_rule(#{states: ["sea", "fish", "shark"], fields: #{age: 0}, act: |c| { c.age += 1; }});"#;
    let mut game = play(&home, code, ("A", "1"));
    game.shows("[1 fish]").press("2 \r").status(1, 1).shows("age 1");
    game.press("i").shows("is a model").press("b").status(1, 101).leave();
}

#[test]
fn an_error_pauses_the_game_at_a_whole_generation() {
    let home = Home::new();
    let code = "torus(20, 10); set_rule(#{fields: #{u: 1.0}, next: |c| #{u: c.u * 1e100}});";
    let mut game = play(&home, code, ("A", "1"));
    game.shows("Generation 0").press("a").shows("infinite").shows("Generation 3  paused").shows("u 1e300");
}

#[test]
fn with_few_colours_or_none_shades_are_signs() {
    let home = Home::new();
    let code = format!("torus(9, 4); {RISING} each_cell(|c| {{ c.u = c.x; }});");
    for variable in [("NO_COLOR", "1"), ("TERM", "linux")] {
        play(&home, &code, variable).shows("..::--==++**##%%@@").shows("@@@ 8 ").leave();
    }
}

#[test]
fn the_live_view_follows_a_field() {
    let code = format!(r#"torus(20, 10); {RISING} set_field("u", 10, 5, 1.0); live(); speed(0); step(39);"#);
    let home = Home::new();
    Terminal::start(&home, &["eval", &code]).shows("Generation 39").shows("█ 40 ").shows("u 40");
}

#[test]
fn states_that_are_shown_as_shades_are_painted_as_a_field() {
    let home = Home::new();
    let code = r#"torus(20, 10); set_rule(#{states: 21, show: "state", act: |c| { c.state /= 2; }});"#;
    let mut game = play(&home, code, ("A", "1"));
    game.shows("[paint 20]").press("][ ").status(0, 1).shows("state 18").press("\r").shows("state 9");
    game.resize(14, 4).shows("state      0 █").shows("Generation 1").press("xxz");
    game.resize(90, 30).shows("state 9").leave();
}
