//! For tests of rules that are diagrams: running a small drawing, and summing up a whole rule.

use rustc_hash::FxHashMap;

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

/// The sum of every case's result times a weight for each of its cells, so it depends on what the rule
/// does and not on the order of the diagram's layers.
pub(super) fn checksum(rule: &Rule) -> u64 {
    const PRIME: u64 = 4_294_967_291;
    let weight =
        |cell: usize, state: usize| (0..7).fold((cell * 256 + state) as u64, |n, _| (n * n + 12_345) % PRIME);
    let diagram = diagram_of(rule);
    let mut weights = FxHashMap::from_iter([(diagram.root, 1)]);
    for &cell in diagram.cells.iter() {
        for (node, so_far) in std::mem::take(&mut weights) {
            for state in 0..diagram.states {
                let sum = weights.entry(diagram.nodes[node as usize + state]).or_default();
                *sum = (*sum + so_far * weight(cell, state)) % PRIME;
            }
        }
    }
    weights.into_iter().map(|(result, sum)| u64::from(result) * sum).sum::<u64>() % PRIME
}
