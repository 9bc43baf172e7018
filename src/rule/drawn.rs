//! For tests of rules that are diagrams: running a small drawing.

use super::{Diagram, Kind, Rule};

/// The letters of RLE, for the first states.
const LETTERS: &str = ".ABCDEFGHIJKLMNOPQRSTUVWX";

pub(super) fn diagram_of(rule: &Rule) -> &Diagram {
    let Kind::Diagram(diagram) = rule.kind() else { panic!("{rule} is no diagram") };
    diagram
}

/// Steps a drawing in RLE's letters, with spaces between its rows and nothing beyond its edges.
pub(super) fn after(rule: &Rule, generations: usize, drawing: &str) -> String {
    after_in(LETTERS, rule, generations, drawing)
}

/// The same with one of `symbols` for each state.
pub(super) fn after_in(symbols: &str, rule: &Rule, generations: usize, drawing: &str) -> String {
    let symbols: Vec<char> = symbols.chars().collect();
    let state = |symbol| symbols.iter().position(|&known| known == symbol).unwrap() as u8;
    let mut rows: Vec<Vec<u8>> = drawing.split(' ').map(|row| row.chars().map(state).collect()).collect();
    for _ in 0..generations {
        let at = |x: usize, y: usize| rows.get(y.checked_sub(1)?)?.get(x.checked_sub(1)?).copied();
        let block = |x, y| std::array::from_fn(|i| at(x + i % 3, y + i / 3).unwrap_or(0));
        let row =
            |y: usize| (0..rows[y].len()).map(|x| diagram_of(rule).result(&block(x, y)) as u8).collect();
        rows = (0..rows.len()).map(row).collect();
    }
    let draw = |row: &Vec<u8>| row.iter().map(|&state| symbols[usize::from(state)]).collect::<String>();
    rows.iter().map(draw).collect::<Vec<_>>().join(" ")
}
