//! [`Planes`]: cells with states, as one tree for each bit of the state.

use std::sync::Arc;

use super::{Combine, Tree, Turn, Window};
use crate::budget;
use crate::error::Result;
use crate::geometry::{Bounds, Cell, Rect, set_bits};
use crate::int::Int;

/// The states of a 64×64 leaf, row by row.
pub(crate) type LeafStates = [[u8; 64]; 64];

/// Cells with states from 0 to 255. While none is above 1, it is just one tree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Planes {
    /// The cells whose state is not 0.
    occupied: Tree,
    /// Lowest first. There are at least two, and the last is not empty.
    bits: Option<Arc<[Tree]>>,
}

impl From<Tree> for Planes {
    fn from(occupied: Tree) -> Self {
        Self { occupied, bits: None }
    }
}

impl Planes {
    /// Tree `k` holds the cells whose state has bit `k`.
    pub fn from_bits(bits: Vec<Tree>) -> Result<Self> {
        let occupied = bits.iter().try_fold(Tree::default(), |all, plane| all.union(plane))?;
        Ok(Self::from_parts(occupied, bits))
    }

    /// Like `from_bits`, when their union is known.
    pub fn from_parts(occupied: Tree, mut bits: Vec<Tree>) -> Self {
        bits.truncate(bits.iter().rposition(|plane| !plane.is_empty()).map_or(0, |last| last + 1));
        Self { occupied, bits: (bits.len() > 1).then(|| bits.into()) }
    }

    /// These cells, all in one state.
    pub fn uniform(cells: &Tree, state: u8) -> Self {
        let plane = |bit: u32| if state >> bit & 1 == 1 { cells.clone() } else { Tree::default() };
        if state == 0 {
            Self::default()
        } else {
            Self::from_parts(cells.clone(), (0..8).map(plane).collect())
        }
    }

    pub fn occupied(&self) -> &Tree {
        &self.occupied
    }

    /// From 1 to 8 trees, lowest bit first. They may have different levels.
    pub fn bits(&self) -> &[Tree] {
        self.bits.as_deref().unwrap_or(std::slice::from_ref(&self.occupied))
    }

    /// Whether no state is above 1.
    pub fn is_binary(&self) -> bool {
        self.bits.is_none()
    }

    pub fn is_empty(&self) -> bool {
        self.occupied.is_empty()
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.occupied.bounds()
    }

    pub fn state(&self, cell: Cell) -> u8 {
        self.bits().iter().rev().fold(0, |state, plane| state << 1 | u8::from(plane.get(cell)))
    }

    pub fn highest_state(&self) -> Result<u8> {
        let (mut highest, mut state) = (self.occupied.clone(), 0);
        for plane in self.bits().iter().rev() {
            let higher = highest.combine(Combine::Intersection, plane)?;
            state = state << 1 | u8::from(!higher.is_empty());
            highest = if higher.is_empty() { highest } else { higher };
        }
        Ok(state)
    }

    /// The cells in one state. There are none for 0.
    pub fn layer(&self, state: u8) -> Result<Tree> {
        if u32::from(state) >> self.bits().len() != 0 {
            return Ok(Tree::default());
        }
        self.bits().iter().enumerate().try_fold(self.occupied.clone(), |cells, (bit, plane)| {
            cells.combine(
                if state >> bit & 1 == 1 { Combine::Intersection } else { Combine::Difference },
                plane,
            )
        })
    }

    /// A copy with one cell changed.
    pub fn with_state(&self, cell: Cell, state: u8) -> Self {
        let occupied = self.occupied.with_cell(cell, state != 0);
        if self.is_binary() && state <= 1 {
            return occupied.into();
        }
        let plane = |bit: usize| {
            let (plane, is_set) = (self.bits().get(bit).cloned().unwrap_or_default(), state >> bit & 1 == 1);
            if plane.get(cell) == is_set { plane } else { plane.with_cell(cell, is_set) }
        };
        Self::from_parts(occupied, (0..8).map(plane).collect())
    }

    /// Does the same to every plane. `change` must move or drop each cell whatever the others are.
    pub fn map(&self, change: impl Fn(&Tree) -> Result<Tree>) -> Result<Self> {
        let bits = self.bits.iter().flat_map(|bits| bits.iter()).map(&change).collect::<Result<_>>()?;
        Ok(Self::from_parts(change(&self.occupied)?, bits))
    }

    pub fn shift(&self, dx: &Int, dy: &Int) -> Result<Self> {
        self.map(|plane| plane.shift(dx, dy))
    }

    pub fn shift_by(&self, offset: Cell) -> Result<Self> {
        self.map(|plane| plane.shift_by(offset))
    }

    /// Moved so that the top-left of its bounds is at (0, 0).
    pub fn at_origin(&self) -> Result<Self> {
        let Some(Bounds { x, y, .. }) = self.bounds() else { return Ok(Self::default()) };
        self.shift(&Int(-x.0), &Int(-y.0))
    }

    /// Turned about the corner of the cell (0, 0).
    pub fn turn_about_origin(&self, turn: Turn) -> Result<Self> {
        self.map(|plane| plane.turn_about_origin(turn))
    }

    pub fn crop(&self, rect: Rect) -> Result<Self> {
        self.within(&Tree::solid(rect))
    }

    /// Only the cells in `mask`.
    pub fn within(&self, mask: &Tree) -> Result<Self> {
        self.map(|plane| plane.combine(Combine::Intersection, mask))
    }

    /// All but the cells in `mask`.
    pub fn without(&self, mask: &Tree) -> Result<Self> {
        self.map(|plane| plane.combine(Combine::Difference, mask))
    }

    /// The cells of both. Where both have one, `top` wins.
    pub fn overlay(&self, top: &Self) -> Result<Self> {
        let occupied = self.occupied.union(&top.occupied)?;
        if self.is_binary() && top.is_binary() {
            return Ok(occupied.into());
        }
        let plane = |bit: usize| {
            let [below, above] = [self, top].map(|cells| cells.bits().get(bit).cloned().unwrap_or_default());
            below.combine(Combine::Difference, &top.occupied)?.union(&above)
        };
        let count = self.bits().len().max(top.bits().len());
        Ok(Self::from_parts(occupied, (0..count).map(plane).collect::<Result<_>>()?))
    }

    /// Combines cells with states. Where both have a cell, `other`'s state wins a union, and this one's an
    /// intersection. With `has_marks` the even states are marks, which take no live cell's place.
    pub fn combine(&self, how: Combine, other: &Self, has_marks: bool) -> Result<Self> {
        let compare_live = |how| match has_marks {
            true => self.bits()[0].combine(how, &other.bits()[0]),
            false => Ok(Tree::default()),
        };
        match how {
            Combine::Union => self.overlay(&other.without(&compare_live(Combine::Difference)?)?),
            Combine::Difference => self.without(&other.occupied.combine(how, &compare_live(how)?)?),
            Combine::Intersection => self.within(&other.occupied)?.without(&compare_live(Combine::Xor)?),
            Combine::Xor => {
                let only = |one: &Self, two| one.combine(Combine::Difference, two, has_marks);
                only(self, other)?.overlay(&only(other, self)?)
            }
        }
    }

    /// `count` copies, each moved by `step` from the one before and laid over it, made by doubling.
    pub fn repeat(&self, count: u64, step: Cell) -> Result<Self> {
        if count <= 1 {
            return Ok(if count == 1 { self.clone() } else { Self::default() });
        }
        let half = self.repeat(count / 2, step)?;
        let moved = |cells: &Self, steps: u64| {
            let [dx, dy] = [step.0, step.1].map(|by| Int::from(i128::from(by) * i128::from(steps)));
            cells.shift(&dx, &dy)
        };
        let even = half.overlay(&moved(&half, count / 2)?)?;
        if count.is_multiple_of(2) { Ok(even) } else { even.overlay(&moved(self, count - 1)?) }
    }

    /// A fixed order, which for two states is that of [`Tree::precedes`].
    pub fn precedes(&self, other: &Self) -> bool {
        let mut pairs =
            std::iter::once((&self.occupied, &other.occupied)).chain(self.bits().iter().zip(other.bits()));
        pairs.find(|(own, others)| own != others).is_some_and(|(own, others)| own.precedes(others))
    }

    /// The bytes that only these planes keep alive.
    pub fn own_bytes(&self) -> u64 {
        let bits = self.bits.iter().flat_map(|bits| bits.iter());
        bits.chain([&self.occupied]).map(|plane| plane.root().own_bytes()).sum()
    }

    /// Each pixel's state, in reading order; see [`Tree::sample_states`].
    pub fn sample(&self, window: &Window) -> Vec<u8> {
        self.occupied.sample_states(self.bits(), window)
    }

    /// The state that most of each pixel's cells have; see [`Tree::sample_commonest`].
    pub fn sample_commonest(&self, window: &Window) -> Vec<u8> {
        self.occupied.sample_commonest(self.bits(), window)
    }

    /// Calls `visit` with the top-left cell and the states of each leaf that has cells, in reading order.
    pub fn for_each_leaf(&self, mut visit: impl FnMut(Cell, &LeafStates) -> Result<()>) -> Result<()> {
        self.occupied.for_each_leaf(|corner, _| {
            let mut states = [[0; 64]; 64];
            for (bit, plane) in self.bits().iter().enumerate() {
                for (row, word) in
                    states.iter_mut().zip(plane.leaf_at(corner)).filter(|(_, word)| **word != 0)
                {
                    for (eight, byte) in row.as_chunks_mut().0.iter_mut().zip(word.to_le_bytes()) {
                        *eight = (u64::from_le_bytes(*eight) | bits_to_bytes(byte) << bit).to_le_bytes();
                    }
                }
            }
            budget::check().and_then(|()| visit(corner, &states))
        })
    }

    /// Calls `visit` with each occupied cell and its state, in reading order.
    pub fn for_each_cell(&self, mut visit: impl FnMut(Cell, u8) -> Result<()>) -> Result<()> {
        self.occupied.for_each_band(|top, band| {
            let planes = |&(x, _): &(i64, _)| self.bits().iter().map(move |plane| plane.leaf_at((x, top)));
            let leaves: Vec<_> = band.iter().flat_map(planes).collect();
            for y in 0..64 {
                budget::check()?;
                for (&(left, occupied), planes) in band.iter().zip(leaves.chunks(self.bits().len())) {
                    for x in set_bits(occupied.rows()[y]) {
                        let state =
                            planes.iter().rev().fold(0, |state, rows| state << 1 | (rows[y] >> x & 1) as u8);
                        visit((left + x as i64, top + y as i64), state)?;
                    }
                }
            }
            Ok(())
        })
    }
}

/// Byte `i` is bit `i`.
fn bits_to_bytes(bits: u8) -> u64 {
    const ONES: u64 = 0x0101_0101_0101_0101;
    (((u64::from(bits) * ONES) & 0x8040_2010_0804_0201) + 0x7f * ONES) >> 7 & ONES
}
