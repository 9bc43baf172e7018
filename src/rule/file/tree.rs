//! Reading and writing a `@TREE`, and our `@DIAGRAM` for the rules that a tree cannot hold.
//!
//! A `@DIAGRAM` is a tree with other settings. In place of `num_neighbors` it has `cells=c n e s w`, the
//! order of its layers. Each `chance=THRESHOLD YES NO` defines the next result above the states, from
//! earlier results, and `seed=` decides how they fall.

use std::fmt::Write as _;
use std::str::FromStr;

use super::section::{Section, number_of_states};
use crate::budget;
use crate::error::{Error, Result, bail};
use crate::rule::block::table::Neighborhood;
use crate::rule::diagram::Diagram;
use crate::rule::diagram::chance::Chance;
use crate::text::excerpt;

const FOUR_NEIGHBOURS: &[usize] = &[1, 3, 5, 7, 4];
const EIGHT_NEIGHBOURS: &[usize] = &[0, 2, 6, 8, 1, 3, 5, 7, 4];
const SIX_NEIGHBOURS: &[usize] = &[0, 8, 1, 3, 5, 7, 4];
const CELL_NAMES: [&str; 9] = ["nw", "n", "ne", "w", "c", "e", "sw", "s", "se"];

/// A tree has four or eight neighbours, so a comment says that a rule was written for six.
const HEXAGONAL: &str = "\n# neighborhood:hexagonal\n";

/// Chances can share parts, so these limit the draws that one result, and all of them, stand for.
const MAX_DRAWS: usize = 1 << 12;
const MAX_DRAWS_IN_ALL: usize = 1 << 24;

/// The rule, and the text below the heading in the form that Golly reads.
pub(super) fn read(section: &Section) -> Result<(Diagram, String)> {
    let mut tree = Reader::default();
    let lines =
        section.read("\n", |_, line| match line.split_once('=').map(|(a, b)| (a.trim(), b.trim())) {
            Some((key, value)) => tree.read_setting(key, value).map(|()| format!("{key}={value}")),
            None => tree.read_node(line),
        })?;
    tree.check_complete().map_err(|error| error.at(section.end()))?;
    let Reader { states, cells, nodes, chances, seed, .. } = tree;
    let root = (nodes.len() - states) as u32;
    let seed = if chances.is_empty() { 0 } else { seed };
    let as_read = Diagram {
        states,
        cells: cells[..].into(),
        nodes: nodes.into(),
        root,
        chances: chances.into(),
        seed,
        is_margolus: false,
    };
    // This merges and renumbers the nodes, so that equal rules are equal.
    let diagram = as_read.in_order(&cells)?;
    if !section.text.contains(HEXAGONAL) {
        return Ok((diagram, lines));
    }
    // Someone may have edited the nodes and left the comment.
    let on_six = diagram.in_order(SIX_NEIGHBOURS).ok().filter(|on_six| on_six.acts_like(&diagram));
    budget::check().map(|()| (on_six.unwrap_or(diagram), lines))
}

#[derive(Default)]
struct Reader {
    states: usize,
    cells: Vec<usize>,
    promised_nodes: Option<usize>,
    nodes: Vec<u32>,
    depths: Vec<usize>,
    chances: Vec<Chance>,
    /// For each chance.
    draws: Vec<usize>,
    draws_in_all: usize,
    seed: u64,
}

impl Reader {
    fn read_setting(&mut self, key: &str, value: &str) -> Result<()> {
        if !self.depths.is_empty() {
            bail!("`{}` must come before the nodes", excerpt(key));
        }
        match key {
            "num_states" if self.chances.is_empty() => self.states = number_of_states(value)?,
            "num_neighbors" => {
                self.cells = match number(value)? {
                    4 => FOUR_NEIGHBOURS.to_vec(),
                    8 => EIGHT_NEIGHBOURS.to_vec(),
                    other => bail!("a tree has 4 or 8 neighbors, not {other}"),
                }
            }
            "num_nodes" => self.promised_nodes = Some(number(value)?),
            "cells" => {
                self.cells.clear();
                for name in value.split_whitespace() {
                    match CELL_NAMES.iter().position(|&known| known == name) {
                        Some(cell) if !self.cells.contains(&cell) => self.cells.push(cell),
                        _ => bail!("`{}` is not a further cell of the block", excerpt(name)),
                    }
                }
            }
            "seed" => self.seed = number(value)?,
            "chance" => self.read_chance(value)?,
            _ => bail!("`{}` does not belong here", excerpt(key)),
        }
        Ok(())
    }

    fn read_chance(&mut self, text: &str) -> Result<()> {
        let [threshold, yes, no] = text.split_whitespace().take(4).collect::<Vec<_>>()[..] else {
            bail!("a chance is a threshold and two results");
        };
        let chance = Chance { threshold: number(threshold)?, yes: self.result(yes)?, no: self.result(no)? };
        let draws_of =
            |result: u32| (result as usize).checked_sub(self.states).map_or(0, |at| self.draws[at]);
        let draws = 1 + draws_of(chance.yes) + draws_of(chance.no);
        self.draws_in_all += draws;
        if draws > MAX_DRAWS || self.draws_in_all > MAX_DRAWS_IN_ALL {
            bail!("the rule is too large: it has too many chances");
        }
        self.chances.push(chance);
        self.draws.push(draws);
        Ok(())
    }

    fn result(&self, word: &str) -> Result<u32> {
        let result = number(word)?;
        if result as usize >= self.states + self.chances.len() {
            bail!("there is no state {result}; the tree has {}", self.states);
        }
        Ok(result)
    }

    fn read_node(&mut self, line: &str) -> Result<String> {
        if self.states == 0 || self.cells.is_empty() || self.promised_nodes.is_none() {
            bail!("a tree must first give num_states, num_neighbors and num_nodes");
        }
        let words: Vec<&str> = line.split_whitespace().take(self.states + 2).collect();
        if words.len() != self.states + 1 {
            bail!("a node is its depth and {} more numbers", self.states);
        }
        let depth = number(words[0])?;
        if !(1..=self.cells.len()).contains(&depth) {
            bail!("a node's depth is from 1 to {}, not {depth}", self.cells.len());
        }
        for word in &words[1..] {
            let branch =
                if depth == 1 { self.result(word)? } else { self.start_of(number(word)?, depth - 1)? };
            self.nodes.push(branch);
        }
        self.depths.push(depth);
        Ok(words.join(" "))
    }

    fn start_of(&self, node: usize, depth: usize) -> Result<u32> {
        if self.depths.get(node) != Some(&depth) {
            bail!("{node} is not an earlier node of depth {depth}");
        }
        Ok((node * self.states) as u32)
    }

    fn check_complete(&self) -> Result<()> {
        match self.promised_nodes {
            Some(promised) if promised != self.depths.len() => {
                bail!("num_nodes is {promised}, but the tree has {}", self.depths.len())
            }
            _ if self.depths.last() != Some(&self.cells.len()) => {
                bail!("the tree does not end with its root")
            }
            _ => Ok(()),
        }
    }
}

fn number<T: FromStr>(word: &str) -> Result<T> {
    word.parse().map_err(|_| Error::invalid(format!("`{}` is not a number that fits here", excerpt(word))))
}

/// The `@TREE` section of a rule without chance.
pub(super) fn write_tree(diagram: &Diagram) -> Result<String> {
    let (cells, note) = match Neighborhood::holding(&diagram.cells) {
        Neighborhood::Moore => (EIGHT_NEIGHBOURS, "\n"),
        Neighborhood::Hexagonal => (EIGHT_NEIGHBOURS, HEXAGONAL),
        Neighborhood::VonNeumann => (FOUR_NEIGHBOURS, "\n"),
    };
    let start = format!("@TREE{note}num_states={}\nnum_neighbors={}\n", diagram.states, cells.len() - 1);
    with_nodes(start, &diagram.in_order(cells)?)
}

/// The `@DIAGRAM` section of any rule.
pub(super) fn write_diagram(diagram: &Diagram) -> Result<String> {
    let cells = if diagram.cells.is_empty() { FOUR_NEIGHBOURS } else { &diagram.cells };
    let diagram = diagram.in_order(cells)?;
    let names: Vec<_> = cells.iter().map(|&cell| CELL_NAMES[cell]).collect();
    let mut text = format!(
        "@DIAGRAM\nnum_states={}\ncells={}\nseed={}\n",
        diagram.states,
        names.join(" "),
        diagram.seed
    );
    for Chance { threshold, yes, no } in diagram.chances.iter() {
        let _ = writeln!(text, "chance={threshold} {yes} {no}");
    }
    with_nodes(text, &diagram)
}

/// The diagram is fresh from [`Diagram::in_order`], so each node follows its children.
fn with_nodes(mut text: String, diagram: &Diagram) -> Result<String> {
    let states = diagram.states;
    let mut depths = vec![diagram.cells.len(); diagram.nodes.len() / states];
    for (node, branches) in diagram.nodes.chunks(states).enumerate().rev() {
        let below = depths[node] - 1;
        if below > 0 {
            branches.iter().for_each(|&child| depths[child as usize / states] = below);
        }
    }
    let _ = writeln!(text, "num_nodes={}", depths.len());
    let mut digits = itoa::Buffer::new();
    for (branches, &depth) in diagram.nodes.chunks(states).zip(&depths) {
        budget::check()?;
        text += digits.format(depth);
        for &branch in branches {
            text.push(' ');
            text += digits.format(if depth == 1 { branch } else { branch / states as u32 });
        }
        text.push('\n');
    }
    Ok(text)
}
