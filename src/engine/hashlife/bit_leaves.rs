//! HashLife for two states: leaves of bits that the kernel steps, copied from and to a [`Tree`].

use rustc_hash::FxHashMap;

use super::HashLife;
use super::arena::{Arena, Halt, Id};
use super::leaf::{Leaf, LeafRule};
use crate::budget;
use crate::engine::kernel::{Job, Kernel, Lanes, Stepper, evolve_block};
use crate::error::Result;
use crate::tree::{LEAF_LEVEL, Node, Rows, Tree, mix, try_quarters};

/// 32×32 cells. Four of them are what the kernel steps in registers.
type BitLeaf = [u32; 32];

impl Leaf for BitLeaf {
    const PARENT_LEVEL: u32 = LEAF_LEVEL;
    const EMPTY: Self = [0; 32];

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.iter().fold(0, |any, row| any | row) == 0
    }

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
    fn evolve(&self, leaves: [&BitLeaf; 4], generations: usize, odd_start: bool) -> BitLeaf {
        self.run(EvolveLeaves { leaves, generations, odd_start })
    }
}

#[inline(always)]
fn assemble(leaves: [&BitLeaf; 4]) -> Rows {
    let mut rows = [0; 64];
    for y in 0..32 {
        rows[y] = u64::from(leaves[1][y]) << 32 | u64::from(leaves[0][y]);
        rows[y + 32] = u64::from(leaves[3][y]) << 32 | u64::from(leaves[2][y]);
    }
    rows
}

struct EvolveLeaves<'a> {
    leaves: [&'a BitLeaf; 4],
    generations: usize,
    odd_start: bool,
}

impl Job for EvolveLeaves<'_> {
    type Output = BitLeaf;

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, stepper: &mut S) -> BitLeaf {
        let mut rows = assemble(self.leaves);
        evolve_block(stepper, &mut rows, self.generations, self.odd_start);
        let mut centre = [0; 32];
        for y in 0..32 {
            centre[y] = (rows[y + 16] >> 16) as u32;
        }
        centre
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
        Tree::new(export(&self.arena, self.root, self.level, &previous, &mut self.exported), self.level)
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
            arena.add_leaf(&std::array::from_fn(|y| (node.rows()[y + q / 2 * 32] >> (q % 2 * 32)) as u32))
        }
        _ => import(arena, &node.children()[q], level - 1, known),
    })?;
    let id = arena.join(children)?;
    known.insert(node.id(), id);
    Ok(id)
}

/// Reuses the nodes of the `previous` export, so that a small change costs little.
fn export(
    arena: &Arena<BitLeaf>,
    id: Id,
    level: u32,
    previous: &FxHashMap<Id, Node>,
    made: &mut FxHashMap<Id, Node>,
) -> Node {
    if id == 0 {
        return Node::default();
    }
    if let Some(node) = made.get(&id) {
        return node.clone();
    }
    let children = arena.node(id).children;
    let node = previous.get(&id).cloned().unwrap_or_else(|| match level {
        LEAF_LEVEL => Node::leaf(Box::new(assemble(children.map(|leaf| arena.leaf(leaf))))),
        _ => Node::branch(children.map(|child| export(arena, child, level - 1, previous, made))),
    });
    made.insert(id, node.clone());
    node
}
