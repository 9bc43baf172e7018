//! [`Method`]: how one family of rules keeps a patch's cells, and steps them.

use super::layout::Piece;
use super::store::Store;
use crate::error::Result;
use crate::geometry::{Cell, Rect};
use crate::tree::{Rows, StateCanvas};

/// Cells and rectangles here are measured from a patch's top-left cell.
pub(in crate::engine) trait Method: Send + Sync + 'static {
    /// All are 0 in an empty patch.
    type Word: Copy + Default + PartialEq + Send + Sync;
    /// Buffers that a thread keeps from one update to the next.
    type Scratch: Default + Send + Sync;

    /// The most generations in a round.
    const LONGEST_ROUND: u64;

    fn states(&self) -> usize;

    /// A patch's width and height.
    fn size(&self) -> Cell;

    /// The words in a patch.
    fn length(&self) -> usize;

    /// How far a cell's influence goes in a generation, across and down.
    fn reach(&self) -> Cell;

    /// Whether cells can be born far from all others, which only a finite grid allows.
    fn fills_empty_space(&self) -> bool {
        false
    }

    /// Roughly how many nanoseconds an update takes.
    fn effort(&self, area: Rect, round: Round) -> u64;

    /// Fills in the update's area of `next`, and says what changed.
    fn update(
        &self,
        store: &Store<Self::Word>,
        update: &mut Update<Self::Word>,
        round: Round,
        scratch: &mut Self::Scratch,
    ) -> Result<()>;

    fn state(&self, words: &[Self::Word], cell: Cell) -> u8;

    fn set_state(&self, words: &mut [Self::Word], cell: Cell, state: u8);

    /// Adds one bit of the states, from a piece of a tree's leaf.
    fn add_bit(&self, words: &mut [Self::Word], bit: usize, leaf: &Rows, piece: Piece);

    fn draw(&self, words: &[Self::Word], corner: Cell, canvas: &mut StateCanvas);

    /// Adds to the count of each state but 0.
    fn count_states(&self, words: &[Self::Word], counts: &mut [u64]);
}

#[derive(Clone, Copy)]
pub(in crate::engine) struct Round {
    pub generations: u64,
    pub starts_odd: bool,
}

/// One patch's part in a round.
pub(in crate::engine) struct Update<W> {
    /// The patch's number in the store.
    pub patch: usize,
    /// The cells that could change.
    pub area: Rect,
    pub next: Box<[W]>,
    /// Around the cells that changed. Only cells within reach of it are stepped in the next round.
    pub changed: Option<Rect>,
    /// How much the population grew.
    pub gained: i64,
}
