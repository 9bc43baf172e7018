//! [`Store`]: the patches that have cells, or are about to.

use rustc_hash::FxHashMap;

use super::layout::{Layout, Piece};
use crate::budget;
use crate::error::Result;
use crate::geometry::{Cell, Rect};

pub(in crate::engine) struct Store<W> {
    pub layout: Layout,
    /// The words in a patch.
    length: usize,
    /// Each patch's number, by its top-left cell.
    numbers: FxHashMap<Cell, usize>,
    pub patches: Vec<Patch<W>>,
    /// Empty patches, kept to be used again.
    unused: Vec<usize>,
}

pub(in crate::engine) struct Patch<W> {
    pub corner: Cell,
    pub words: Box<[W]>,
    /// Where the next round goes. It is the same as `words` wherever they did not just change.
    pub spare: Box<[W]>,
    /// The cells that are not in state 0.
    pub population: u64,
    /// Its place in the list of the round under way.
    pub update: Option<usize>,
}

impl<W: Copy + Default + PartialEq> Store<W> {
    pub fn new(layout: Layout, length: usize) -> Self {
        Self { layout, length, numbers: FxHashMap::default(), patches: Vec::new(), unused: Vec::new() }
    }

    pub fn bytes_per_patch(&self) -> usize {
        2 * (self.length * size_of::<W>() + size_of::<Patch<W>>())
    }

    pub fn reserve(&self, patches: u128) -> Result<()> {
        budget::reserve(patches * self.bytes_per_patch() as u128, || "stepping this pattern".into())
    }

    pub fn number_at(&self, corner: Cell) -> Option<usize> {
        self.numbers.get(&corner).copied()
    }

    #[inline]
    pub fn find_or_add(&mut self, corner: Cell) -> Result<usize> {
        self.number_at(corner).map_or_else(|| self.add(corner), Ok)
    }

    fn add(&mut self, corner: Cell) -> Result<usize> {
        if self.unused.is_empty() {
            budget::check().and_then(|()| self.reserve(1))?;
            let [words, spare] = [(); 2].map(|()| vec![W::default(); self.length].into());
            self.unused.push(self.patches.len());
            self.patches.push(Patch { corner, words, spare, population: 0, update: None });
        }
        let number = self.unused.pop().expect("there is an unused patch");
        self.patches[number].corner = corner;
        self.numbers.insert(corner, number);
        Ok(number)
    }

    /// The patch must be empty, and must not have just changed.
    pub fn remove(&mut self, number: usize) {
        self.numbers.remove(&self.patches[number].corner);
        self.unused.push(number);
    }

    pub fn occupied(&self) -> impl Iterator<Item = &Patch<W>> {
        self.patches.iter().filter(|patch| patch.population > 0)
    }

    /// Lists the pieces of a window that may have cells, each with the number of its patch.
    pub fn find_pieces(&self, window: Rect, pieces: &mut Vec<(usize, Piece)>) {
        pieces.clear();
        self.layout.for_each_piece(window, |piece| {
            let number = self.number_at(piece.corner).filter(|&number| self.patches[number].population > 0);
            pieces.extend(number.map(|number| (number, piece)));
        });
    }

    pub fn copy(&self) -> Vec<(Cell, Box<[W]>)> {
        self.occupied().map(|patch| (patch.corner, patch.words.clone())).collect()
    }

    /// Whether every patch of a copy is here, unchanged.
    pub fn includes(&self, copy: &[(Cell, Box<[W]>)]) -> bool {
        copy.iter()
            .all(|(corner, words)| self.number_at(*corner).is_some_and(|at| self.patches[at].words == *words))
    }
}
