//! The immutable, shared nodes of a quadtree, and the interner that merges equal ones.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashSet;

/// A 64×64 square of cells. Bit 0 of a row is its leftmost cell.
pub(crate) type Rows = [u64; 64];

/// A node of level `n` is 2^n cells wide.
pub(crate) const LEAF_LEVEL: u32 = 6;

/// Roughly what a leaf and its share of the branches occupy.
pub(crate) const LEAF_BYTES: u64 = 640;

/// A square of cells. An empty one, of any level, holds no allocation.
#[derive(Clone, Default)]
pub(crate) struct Node(Option<Arc<Data>>);

struct Data {
    hash: u64,
    population: u64,
    content: Content,
}

enum Content {
    Leaf(Box<Rows>),
    /// North-west, north-east, south-west, south-east.
    Branch([Node; 4]),
}

pub(crate) static EMPTY: Node = Node(None);
static NO_CHILDREN: [Node; 4] = [const { Node(None) }; 4];

/// Folds one more word into a hash.
#[inline(always)]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

impl Node {
    pub fn leaf(rows: Box<Rows>) -> Self {
        let population = rows.iter().map(|row| u64::from(row.count_ones())).sum();
        // Four chains, which the processor runs side by side.
        let chains = rows
            .chunks_exact(4)
            .fold([1, 2, 3, 4], |chains: [u64; 4], four| std::array::from_fn(|i| mix(chains[i], four[i])));
        Self::with(chains.into_iter().fold(0, mix), population, Content::Leaf(rows))
    }

    pub fn branch(children: [Node; 4]) -> Self {
        let population = children.iter().map(Self::population).fold(0, u64::saturating_add);
        Self::with(children.iter().map(Self::digest).fold(0, mix), population, Content::Branch(children))
    }

    fn with(hash: u64, population: u64, content: Content) -> Self {
        Self((population > 0).then(|| Arc::new(Data { hash, population, content })))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Saturates at `u64::MAX`.
    pub fn population(&self) -> u64 {
        self.0.as_ref().map_or(0, |data| data.population)
    }

    /// Equal for equal cells.
    pub fn digest(&self) -> u64 {
        self.0.as_ref().map_or(0, |data| data.hash)
    }

    /// Names this very node for as long as it lives, as a key for remembering results.
    pub fn id(&self) -> usize {
        self.0.as_ref().map_or(0, |data| Arc::as_ptr(data).addr())
    }

    /// A leaf's cells.
    pub fn rows(&self) -> &Rows {
        match self.0.as_deref() {
            Some(Data { content: Content::Leaf(rows), .. }) => rows,
            _ => &[0; 64],
        }
    }

    /// A branch's quarters.
    pub fn children(&self) -> &[Node; 4] {
        match self.0.as_deref() {
            Some(Data { content: Content::Branch(children), .. }) => children,
            _ => &NO_CHILDREN,
        }
    }

    /// The bytes that only this node keeps alive.
    pub fn own_bytes(&self) -> u64 {
        let own = |child: &Node| child.0.as_ref().is_some_and(|data| Arc::strong_count(data) == 1);
        match self.0.as_deref().map(|data| &data.content) {
            None => 0,
            Some(Content::Leaf(_)) => LEAF_BYTES,
            Some(Content::Branch(children)) => {
                80 + children.iter().filter(|c| own(c)).map(Self::own_bytes).sum::<u64>()
            }
        }
    }
}

/// Makes equal nodes one node, so that a regular pattern stays small through an operation.
#[derive(Default)]
pub(crate) struct Interner(FxHashSet<Shallow>);

impl Interner {
    pub fn leaf(&mut self, rows: Rows) -> Node {
        self.intern(Node::leaf(Box::new(rows)))
    }

    pub fn branch(&mut self, children: [Node; 4]) -> Node {
        self.intern(Node::branch(children))
    }

    pub fn intern(&mut self, node: Node) -> Node {
        let node = Shallow(node);
        if let Some(known) = self.0.get(&node) {
            return known.0.clone();
        }
        self.0.insert(Shallow(node.0.clone()));
        node.0
    }
}

/// Compares a leaf's cells, but only the identity of a branch's children.
struct Shallow(Node);

impl PartialEq for Shallow {
    fn eq(&self, other: &Self) -> bool {
        let ids = |node: &Node| node.children().each_ref().map(Node::id);
        ids(&self.0) == ids(&other.0) && self.0.rows() == other.0.rows()
    }
}

impl Eq for Shallow {}

impl Hash for Shallow {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.digest());
    }
}
