//! The rules that are built in or spelt out, through the public API.

mod functions;
mod margolus;
mod marks;
mod ranged;
mod spellings;
mod tables;
mod von_neumann;

use lifebox::{Board, Pattern, ReadOptions, Rule};

fn rule(text: &str) -> Rule {
    ReadOptions::new().rule(text).unwrap()
}

/// Steps a drawing with one of `symbols` for each state, spaces between its rows and nothing beyond its edges.
fn after_in(symbols: &str, name: &str, generations: usize, drawing: &str) -> String {
    let symbols: Vec<char> = symbols.chars().collect();
    let rows: Vec<Vec<char>> = drawing.split(' ').map(|row| row.chars().collect()).collect();
    let (width, height) = (rows[0].len() as i64, rows.len() as i64);
    let mut board = Board::with_grid(format!("P{width},{height}").parse().unwrap()).unwrap();
    board.set_rule(rule(name));
    for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
        let state = symbols.iter().position(|&known| known == rows[y as usize][x as usize]);
        board.set_state(x, y, state.unwrap() as u8).unwrap();
    }
    board.step(generations).unwrap();
    let draw = |y| (0..width).map(|x| symbols[usize::from(board.state(x, y))]).collect::<String>();
    (0..height).map(draw).collect::<Vec<_>>().join(" ")
}

fn under(rule: &str) -> Pattern {
    format!("x = 3, y = 1, rule = {rule}\n3o!").parse().unwrap()
}
