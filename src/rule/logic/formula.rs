//! Finding a short formula for a rule that counts its neighbours, and perhaps asks how they lie.
//!
//! Blocks are grouped by their centre and total. A group has at most 13 classes that the features tell
//! apart, and what a formula gives outside its group does not matter, so the formulas can be searched.
//!
//! A feature is a question about the neighbours whose answer turning and flipping do not change. With their
//! number known, a few tell any of Hensel's letters from the rest.

use super::gates::Gate::{self, And, Or, Xor};
use super::gates::{ALIVE, ALWAYS, NEVER, Network, TOTAL, Wire};
use super::program::Program;
use crate::rule::block::spell;
use crate::rule::block::table::{CENTRE, Neighborhood, Table};

/// The cheapest program found, unless the rule neither counts nor is isotropic.
pub(super) fn shortest(table: &Table) -> Option<Program> {
    let mut network = Network::new();
    for neighborhood in [Neighborhood::VonNeumann, Neighborhood::Hexagonal] {
        if spell::by_count(table, neighborhood).is_some() {
            let cells = neighborhood.mask() | CENTRE;
            let total = network.add_up((0..9).filter(|cell| cells >> (8 - cell) & 1 == 1).collect());
            return Builder::new(table, network, &[], 1).program(cells, total);
        }
    }
    let features = add_to(&mut network);
    [1, 4]
        .into_iter()
        .filter_map(|sharers| Builder::new(table, network.clone(), &features, sharers).program(511, TOTAL))
        .min_by_key(Program::cost)
}

struct Builder<'a> {
    table: &'a Table,
    network: Network,
    features: &'a [Wire],
    /// How many groups are expected to share the cost of a feature.
    sharers: usize,
    /// Not zero for the wires that earlier groups have paid for.
    readers: Vec<usize>,
}

impl<'a> Builder<'a> {
    fn new(table: &'a Table, network: Network, features: &'a [Wire], sharers: usize) -> Self {
        Self { table, network, features, sharers, readers: Vec::new() }
    }

    /// Given the cells that the rule reads, and the bits of their total.
    fn program(mut self, cells: usize, [ones, twos, fours, eights]: [Wire; 4]) -> Option<Program> {
        let mut next = NEVER;
        for half in 0..5 {
            let lives = self.at_two_totals(cells, 2 * half, ones)?;
            let network = &mut self.network;
            let term = match half {
                0 => [twos, fours, eights]
                    .into_iter()
                    .fold(lives, |term, bit| network.narrow(term, bit, false)),
                4 => network.add(Gate::And, lives, eights),
                _ => {
                    let applies = network.both((twos, half & 1 == 1), (fours, half & 2 == 2));
                    network.add(Gate::And, lives, applies)
                }
            };
            next = network.add(Gate::Or, next, term);
        }
        Some(Program::new(&self.network, next))
    }

    /// What lives, given that the total is `even` or one more.
    fn at_two_totals(&mut self, cells: usize, even: u32, ones: Wire) -> Option<Wire> {
        let (mut whole, mut partial) = (NEVER, NEVER);
        for (odd, alive) in [(true, true), (true, false), (false, true), (false, false)] {
            let group: Vec<usize> = (0..512usize)
                .filter(|block| block & !cells == 0 && (block & CENTRE != 0) == alive)
                .filter(|block| block.count_ones() == even + u32::from(odd))
                .collect();
            let living = group.iter().filter(|&&block| self.table[block]).count();
            if living == 0 {
                continue;
            }
            let applies = self.network.both((ones, odd), (ALIVE, alive));
            if living == group.len() {
                whole = self.network.add(Gate::Or, whole, applies);
            } else {
                let (formula, wanted) = self.within(&group)?;
                let term = self.network.narrow(applies, formula, wanted);
                partial = self.network.add(Gate::Or, partial, term);
            }
        }
        Some(self.network.add(Gate::Or, partial, whole))
    }

    /// A wire, and the value that it has for just those blocks of the group that live.
    fn within(&mut self, group: &[usize]) -> Option<(Wire, bool)> {
        let mut classes: Vec<usize> = Vec::new();
        for &block in group {
            let is_like = |other| {
                self.features.iter().all(|&f| self.network.value(f, block) == self.network.value(f, other))
            };
            match classes.iter().find(|&&other| is_like(other)) {
                Some(&other) if self.table[other] != self.table[block] => return None,
                Some(_) => {}
                None => classes.push(block),
            }
        }
        let set = |holds: &dyn Fn(usize) -> bool| {
            classes.iter().fold(0, |set, &block| set << 1 | usize::from(holds(block)))
        };
        let mut choices: Vec<Choice> = (self.features.iter())
            .map(|&wire| Choice {
                wire,
                set: set(&|block| self.network.value(wire, block)),
                cost: 2 + (2 * self.network.read(wire, &mut self.readers.clone())).div_ceil(self.sharers),
            })
            .collect();
        choices.sort_by_key(|choice| (choice.set, choice.cost));
        choices.dedup_by_key(|choice| choice.set);
        let (chain, wanted) = cheapest_chain(&choices, set(&|block| self.table[block]), set(&|_| true))?;
        let formula =
            chain.into_iter().fold(NEVER, |so_far, (gate, feature)| self.network.add(gate, so_far, feature));
        self.network.read(formula, &mut self.readers);
        Some((formula, wanted))
    }
}

/// A feature, with a bit for each class of which it holds.
struct Choice {
    wire: Wire,
    set: usize,
    cost: usize,
}

/// Dijkstra's search for the steps that turn the empty set of classes into `goal` (true) or its
/// complement in `all` (false).
fn cheapest_chain(choices: &[Choice], goal: usize, all: usize) -> Option<(Vec<(Gate, Wire)>, bool)> {
    let mut costs = vec![usize::MAX; all + 1];
    let mut steps = vec![(0, Gate::Or, ALWAYS); all + 1];
    let mut by_cost = vec![vec![0]];
    costs[0] = 0;
    let mut cost = 0;
    // Every step costs something, so a goal within one of `cost` cannot be bettered.
    while cost < by_cost.len() && cost + 1 < costs[goal].min(costs[all ^ goal]) {
        for from in std::mem::take(&mut by_cost[cost]) {
            let limit = costs[goal].min(costs[all ^ goal]);
            if costs[from] < cost {
                continue;
            }
            for choice in choices.iter().filter(|choice| cost + choice.cost < limit) {
                for gate in [Gate::Or, Gate::And, Gate::Without, Gate::Xor] {
                    let (to, cost) = (gate.apply(from, choice.set), cost + choice.cost);
                    if cost < costs[to] {
                        (costs[to], steps[to]) = (cost, (from, gate, choice.wire));
                        by_cost.resize(by_cost.len().max(cost + 1), Vec::new());
                        by_cost[cost].push(to);
                    }
                }
            }
        }
        cost += 1;
    }
    let end = [goal, all ^ goal]
        .into_iter()
        .filter(|&end| costs[end] < usize::MAX)
        .min_by_key(|&end| costs[end])?;
    let (mut chain, mut set) = (Vec::new(), end);
    while set != 0 {
        let (from, gate, wire) = steps[set];
        chain.insert(0, (gate, wire));
        set = from;
    }
    Some((chain, end == goal))
}

/// Clockwise, so that edge `i` lies between corners `i` and `i + 1`.
const CORNERS: [Wire; 4] = [0, 2, 8, 6];
const EDGES: [Wire; 4] = [1, 5, 7, 3];

fn add_to(network: &mut Network) -> Vec<Wire> {
    let mut features = vec![ALWAYS];
    for ring in [EDGES, CORNERS] {
        // Of the two pairs of opposite cells.
        for within in [And, Or, Xor] {
            let (first, second) =
                (network.add(within, ring[0], ring[2]), network.add(within, ring[1], ring[3]));
            features.extend([And, Or, Xor].map(|between| network.add(between, first, second)));
        }
    }
    // Of a cell and the two beside it, or the two a knight's move away.
    for (cells, others, offsets) in [(EDGES, CORNERS, [0, 2]), (CORNERS, EDGES, [3, 1])] {
        for offset in offsets {
            for (within, between) in [(And, Or), (Or, Or), (Xor, Or), (And, Xor), (Or, Xor), (Xor, Xor)] {
                features.push((0..4).fold(NEVER, |so_far, i| {
                    let pair = network.add(within, others[(i + offset) % 4], others[(i + offset + 1) % 4]);
                    let found = network.add(And, cells[i], pair);
                    network.add(between, so_far, found)
                }));
            }
        }
    }
    features
}
