//! HashLife for two states: leaves of bits that the kernel steps, copied from and to a [`Tree`].

use std::sync::atomic::AtomicU64;

use rustc_hash::FxHashMap;

use super::HashLife;
use super::arena::{Arena, Id};
use super::halt::Halt;
use super::leaf::{Leaf, LeafRule};
use super::streams::lanes::{self, Heading, LaneRuns, PERIOD};
use crate::budget;
use crate::engine::kernel::{Job, Kernel, Lanes, Stepper, evolve_block};
use crate::error::Result;
use crate::tree::{LEAF_LEVEL, Node, Rows, Tree, mix, try_quarters};

/// 32×32 cells. Four of them are what the kernel steps in registers.
type BitLeaf = [u32; 32];

impl Leaf for BitLeaf {
    const PARENT_LEVEL: u32 = LEAF_LEVEL;
    type Plain = [u64; 16];
    type Stored = [AtomicU64; 16];

    #[inline(always)]
    fn hash(&self) -> u32 {
        let mut chains = [1, 2, 3, 4];
        for (i, pair) in self.chunks_exact(2).enumerate() {
            chains[i % 4] = mix(chains[i % 4], u64::from(pair[1]) << 32 | u64::from(pair[0]));
        }
        (mix(chains[0] ^ chains[1].rotate_left(21), chains[2].wrapping_add(chains[3].rotate_left(43))) >> 32)
            as u32
    }
}

impl LeafRule for Kernel {
    type Leaf = BitLeaf;
    type Square = Node;

    #[inline(always)]
    fn evolve(&self, leaves: &[BitLeaf; 4], generations: usize, odd_start: bool) -> BitLeaf {
        centre(&evolved(self, assemble(leaves), generations, odd_start))
    }

    fn evolve_apart(&self, leaves: &[BitLeaf; 4], generations: usize, odd_start: bool) -> [BitLeaf; 2] {
        // Ships are told by a period that ends early enough for the cells around the centre to be known.
        let until = generations.min(2 * PERIOD);
        let earlier = evolved(self, assemble(leaves), until, odd_start);
        let later = evolved(self, earlier, PERIOD, odd_start != (until % 2 == 1));
        let is_further = generations > until;
        let all = centre(&if is_further { evolved(self, later, PERIOD, odd_start) } else { earlier });
        let ships = self.simd.vectorise(
            #[inline(always)]
            || centre(&lanes::second_layer(&earlier, &later, is_further)),
        );
        [std::array::from_fn(|y| all[y] & !ships[y]), std::array::from_fn(|y| all[y] & ships[y])]
    }

    fn lanes(&self, leaves: &[BitLeaf; 4], heading: Heading) -> Option<LaneRuns> {
        lanes::lanes_of(assemble(leaves), heading, |rows, from, by| evolved(self, rows, by, from % 2 == 1))
    }
}

#[inline(always)]
fn assemble(leaves: &[BitLeaf; 4]) -> Rows {
    let mut rows = [0; 64];
    for y in 0..32 {
        rows[y] = u64::from(leaves[1][y]) << 32 | u64::from(leaves[0][y]);
        rows[y + 32] = u64::from(leaves[3][y]) << 32 | u64::from(leaves[2][y]);
    }
    rows
}

#[inline(always)]
fn centre(rows: &Rows) -> BitLeaf {
    std::array::from_fn(|y| (rows[y + 16] >> 16) as u32)
}

#[inline(always)]
fn evolved(kernel: &Kernel, mut rows: Rows, generations: usize, odd_start: bool) -> Rows {
    if generations > 0 {
        kernel.run(Evolve { rows: &mut rows, generations, odd_start });
    }
    rows
}

struct Evolve<'a> {
    rows: &'a mut Rows,
    generations: usize,
    odd_start: bool,
}

impl Job for Evolve<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, stepper: &mut S) {
        evolve_block(stepper, self.rows, self.generations, self.odd_start);
    }
}

impl HashLife<Kernel> {
    /// Replaces the cells. What is known of the future stays.
    pub fn load(&mut self, tree: &Tree) -> Result<()> {
        self.load_with(tree.level(), |this| {
            let mut known = this.exported.iter().map(|(&id, node)| (node.id(), id)).collect();
            import(&mut this.arena, tree.root(), tree.level(), &mut known)
        })
    }

    pub fn export(&mut self) -> Tree {
        let previous = std::mem::take(&mut self.exported);
        let mut export =
            Export { arena: &self.arena, previous, made: &mut self.exported, merged: FxHashMap::default() };
        Tree::new(export.layers(self.arena.layers(self.root), self.level), self.level)
    }
}

/// `known` maps a tree node's identity to its copy.
fn import(
    arena: &mut Arena<BitLeaf>,
    node: &Node,
    level: u32,
    known: &mut FxHashMap<usize, Id>,
) -> Result<Id, Halt> {
    if node.is_empty() {
        return Ok(0);
    }
    if let Some(&id) = known.get(&node.id()) {
        return Ok(id);
    }
    budget::check()?;
    let children = try_quarters(|q| match level {
        LEAF_LEVEL => {
            let leaf = std::array::from_fn(|y| (node.rows()[y + q / 2 * 32] >> (q % 2 * 32)) as u32);
            arena.write(|writer| writer.add_leaf(&leaf))
        }
        _ => import(arena, &node.children()[q], level - 1, known),
    })?;
    let id = arena.write(|writer| writer.join(children))?;
    known.insert(node.id(), id);
    Ok(id)
}

struct Export<'a> {
    arena: &'a Arena<BitLeaf>,
    /// The nodes of the last export are used again, so that a small change costs little.
    previous: FxHashMap<Id, Node>,
    made: &'a mut FxHashMap<Id, Node>,
    merged: FxHashMap<[Id; 2], Node>,
}

impl Export<'_> {
    fn rows(&self, id: Id) -> Rows {
        assemble(&self.arena.leaves(self.arena.children(id)))
    }

    fn node(&mut self, id: Id, level: u32) -> Node {
        if id == 0 {
            return Node::default();
        }
        if let Some(node) = self.made.get(&id) {
            return node.clone();
        }
        let node = self.previous.get(&id).cloned().unwrap_or_else(|| match level {
            LEAF_LEVEL => self.leaf([id, 0]),
            _ => Node::branch(self.arena.children(id).map(|child| self.node(child, level - 1))),
        });
        self.made.insert(id, node.clone());
        node
    }

    /// The cells of both.
    fn layers(&mut self, layers: [Id; 2], level: u32) -> Node {
        if let [id, 0] | [0, id] = layers {
            return self.node(id, level);
        }
        if let Some(node) = self.merged.get(&layers) {
            return node.clone();
        }
        let node = if level == LEAF_LEVEL {
            self.leaf(layers)
        } else {
            let [first, second] = layers.map(|layer| self.arena.children(layer));
            Node::branch(std::array::from_fn(|q| self.layers([first[q], second[q]], level - 1)))
        };
        self.merged.insert(layers, node.clone());
        node
    }

    /// It is apart so that its cells are not on the stack at every level of a deep tree.
    #[inline(never)]
    fn leaf(&self, [first, second]: [Id; 2]) -> Node {
        let mut rows = Box::new(self.rows(first));
        if second != 0 {
            rows.iter_mut().zip(self.rows(second)).for_each(|(row, other)| *row |= other);
        }
        Node::leaf(rows)
    }
}
