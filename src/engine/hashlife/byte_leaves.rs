//! HashLife for many states: leaves of bytes that a diagram steps, copied from and to [`Planes`].

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use rustc_hash::FxHashMap;

use super::HashLife;
use super::arena::{Arena, Id, is_leaf};
use super::halt::Halt;
use super::leaf::{Leaf, LeafRule};
use crate::budget;
use crate::engine::bytes::lookup::Lookup;
use crate::error::Result;
use crate::geometry::set_bits;
use crate::tree::{LEAF_LEVEL, Node, Planes, Rows, Tree, mix, try_quarters};

/// Each cell costs reads from a table, so small leaves, which are met again more often, are the fastest.
/// With a side of 8, machines and loops take up to twice as long.
const SIDE: usize = 4;

type ByteLeaf = [[u8; SIDE]; SIDE];

impl Leaf for ByteLeaf {
    const PARENT_LEVEL: u32 = SIDE.ilog2() + 1;
    type Plain = [u64; 2];
    type Stored = [AtomicU64; 2];

    #[inline(always)]
    fn hash(&self) -> u32 {
        let words = self.as_flattened().as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight));
        (words.fold(0, mix) >> 32) as u32
    }
}

const STRIDE: usize = 2 * SIDE;

/// The diagram must have no chance, and leave empty space empty.
impl LeafRule for Arc<Lookup> {
    type Leaf = ByteLeaf;
    type Square = Square;

    fn evolve(&self, leaves: &[ByteLeaf; 4], generations: usize, _odd_start: bool) -> ByteLeaf {
        // The lookup reads a little past the last row.
        let mut cells = [[0; STRIDE]; STRIDE + 1];
        for (q, leaf) in leaves.iter().enumerate() {
            for (y, row) in leaf.iter().enumerate() {
                cells[q / 2 * SIDE + y][q % 2 * SIDE..][..SIDE].copy_from_slice(row);
            }
        }
        // Each generation drops a ring of cells, and the centre needs no more rings than that.
        let margin = SIDE / 2 - generations;
        let cells = &mut cells.as_flattened_mut()[margin * (STRIDE + 1)..];
        if generations == 2 {
            step::<{ SIDE + 2 }>(self, cells);
        }
        if generations >= 1 {
            step::<SIDE>(self, cells);
        }
        std::array::from_fn(|y| std::array::from_fn(|x| cells[y * STRIDE + x]))
    }
}

/// Steps the square of `WIDTH` cells that starts one in from the top-left, and moves it there.
#[inline(always)]
fn step<const WIDTH: usize>(lookup: &Lookup, cells: &mut [u8]) {
    let mut results = [[0; STRIDE]; WIDTH];
    lookup.results::<WIDTH, STRIDE>(cells, &mut results);
    cells.iter_mut().zip(results.as_flattened()).for_each(|(state, &result)| *state = result as u8);
}

/// One square in each of the planes.
#[derive(Clone, Default)]
pub(crate) struct Square {
    occupied: Node,
    bits: [Node; 8],
}

impl HashLife<Arc<Lookup>> {
    /// Replaces the cells. What is known of the future stays.
    pub fn load(&mut self, planes: &Planes) -> Result<()> {
        let level = planes.occupied().level();
        let roots: [Node; 8] = std::array::from_fn(|bit| {
            planes.bits().get(bit).map(|tree| tree.root_at(level)).unwrap_or_default()
        });
        self.load_with(level, |this| {
            let exported = this.exported.iter();
            let mut known =
                exported.map(|(&id, square)| (square.bits.each_ref().map(Node::id), id)).collect();
            import(&mut this.arena, roots.each_ref(), level, &mut known)
        })
    }

    pub fn export(&mut self) -> Planes {
        let previous = std::mem::take(&mut self.exported);
        let root = export(&self.arena, self.root, self.level, &previous, &mut self.exported);
        let tree = |root| Tree::new(root, self.level);
        Planes::from_parts(tree(root.occupied), root.bits.map(tree).into())
    }
}

/// `known` maps the identities of a square's nodes to its copy.
fn import(
    arena: &mut Arena<ByteLeaf>,
    bits: [&Node; 8],
    level: u32,
    known: &mut FxHashMap<[usize; 8], Id>,
) -> Result<Id, Halt> {
    if bits.iter().all(|node| node.is_empty()) {
        return Ok(0);
    }
    if let Some(&id) = known.get(&bits.map(Node::id)) {
        return Ok(id);
    }
    budget::check()?;
    let id = if level == LEAF_LEVEL {
        import_leaf(arena, bits)?
    } else {
        let children =
            try_quarters(|q| import(arena, bits.map(|node| &node.children()[q]), level - 1, known))?;
        arena.write(|writer| writer.join(children))?
    };
    known.insert(bits.map(Node::id), id);
    Ok(id)
}

/// It is apart so that its cells are not on the stack at every level of a deep tree.
#[inline(never)]
fn import_leaf(arena: &mut Arena<ByteLeaf>, bits: [&Node; 8]) -> Result<Id, Halt> {
    let mut leaves = [[ByteLeaf::default(); 64 / SIDE]; 64 / SIDE];
    for (bit, node) in bits.iter().enumerate() {
        for (y, &word) in node.rows().iter().enumerate() {
            set_bits(word).for_each(|x| leaves[y / SIDE][x / SIDE][y % SIDE][x % SIDE] |= 1 << bit);
        }
    }
    add_leaves(arena, &leaves, (0, 0), 64 / SIDE)
}

/// Adds the `side` × `side` leaves whose top-left one is at `(x, y)`.
fn add_leaves(
    arena: &mut Arena<ByteLeaf>,
    leaves: &[[ByteLeaf; 64 / SIDE]],
    (x, y): (usize, usize),
    side: usize,
) -> Result<Id, Halt> {
    if side == 1 {
        return arena.write(|writer| writer.add_leaf(&leaves[y][x]));
    }
    let half = side / 2;
    let children = try_quarters(|q| add_leaves(arena, leaves, (x + q % 2 * half, y + q / 2 * half), half))?;
    arena.write(|writer| writer.join(children))
}

/// Reuses the squares of the `previous` export, so that a small change costs little.
fn export(
    arena: &Arena<ByteLeaf>,
    id: Id,
    level: u32,
    previous: &FxHashMap<Id, Square>,
    made: &mut FxHashMap<Id, Square>,
) -> Square {
    if id == 0 {
        return Square::default();
    }
    if let Some(square) = made.get(&id) {
        return square.clone();
    }
    let square = previous.get(&id).cloned().unwrap_or_else(|| {
        if level == LEAF_LEVEL {
            return export_leaf(arena, id);
        }
        let quarters = arena.children(id).map(|child| export(arena, child, level - 1, previous, made));
        let bit = |bit: usize| Node::branch(quarters.each_ref().map(|quarter| quarter.bits[bit].clone()));
        Square {
            occupied: Node::branch(quarters.each_ref().map(|quarter| quarter.occupied.clone())),
            bits: std::array::from_fn(bit),
        }
    });
    made.insert(id, square.clone());
    square
}

/// Apart for the same reason as `import_leaf`.
#[inline(never)]
fn export_leaf(arena: &Arena<ByteLeaf>, id: Id) -> Square {
    let mut bits = [[0; 64]; 8];
    draw(arena, id, (0, 0), 64, &mut bits);
    let occupied = std::array::from_fn(|y| bits.iter().fold(0, |any, rows| any | rows[y]));
    let node = |rows: Rows| if rows == [0; 64] { Node::default() } else { Node::leaf(Box::new(rows)) };
    Square { occupied: node(occupied), bits: bits.map(node) }
}

/// Draws a square of `side` × `side` cells with its top-left at `(x, y)`.
fn draw(arena: &Arena<ByteLeaf>, id: Id, (x, y): (usize, usize), side: usize, bits: &mut [Rows; 8]) {
    if is_leaf(id) {
        let leaf = arena.leaf(id);
        for bit in set_bits(leaf.as_flattened().iter().fold(0, |any, state| any | state).into()) {
            for (word, row) in bits[bit][y..].iter_mut().zip(&leaf) {
                *word |=
                    row.iter().rev().fold(0, |cells, state| cells << 1 | u64::from(state >> bit & 1)) << x;
            }
        }
    } else if id != 0 {
        let half = side / 2;
        for (q, child) in arena.children(id).into_iter().enumerate() {
            draw(arena, child, (x + q % 2 * half, y + q / 2 * half), half, bits);
        }
    }
}
