//! Visiting a tree's leaves and cells in reading order.

use rustc_hash::FxHashMap;

use super::{LEAF_LEVEL, Node, Rows, Tree};
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::{BEYOND_64_BITS, Cell, set_bits};
use crate::text::grouped;

/// The leaves that share a top row, from left to right, each with its leftmost column.
pub(crate) type Band<'a> = [(i64, &'a Node)];

impl Tree {
    /// Calls `visit` with each band's top row and leaves, from top to bottom.
    pub fn for_each_band(&self, mut visit: impl FnMut(i64, &Band<'_>) -> Result<()>) -> Result<()> {
        fn split(
            band: &Band<'_>,
            top: i64,
            level: u32,
            visit: &mut dyn FnMut(i64, &Band<'_>) -> Result<()>,
        ) -> Result<()> {
            budget::check()?;
            if band.is_empty() {
                return Ok(());
            }
            if level == LEAF_LEVEL {
                return visit(top, band);
            }
            // Wrapping, because half of a level-64 root does not fit, though every sum does.
            let moved = |at: i64, halves: usize| at.wrapping_add((halves as i64) << (level - 1));
            (0..2).try_for_each(|row| {
                let children = band.iter().flat_map(|&(x, node)| {
                    [0, 1].map(|column| (moved(x, column), &node.children()[2 * row + column]))
                });
                let half: Vec<_> = children.filter(|(_, node)| !node.is_empty()).collect();
                split(&half, moved(top, row), level - 1, visit)
            })
        }
        if self.level > 64 {
            bail!("{BEYOND_64_BITS}");
        }
        let corner = -1 << (self.level - 1);
        split(&[(corner, &self.root)], corner, self.level, &mut visit)
    }

    /// Calls `visit` with each leaf's top-left cell and rows.
    pub fn for_each_leaf(&self, mut visit: impl FnMut(Cell, &Rows) -> Result<()>) -> Result<()> {
        self.for_each_band(|top, band| band.iter().try_for_each(|&(x, leaf)| visit((x, top), leaf.rows())))
    }

    /// Calls `visit` with the leftmost cell of each word that has live cells, and the word.
    pub fn for_each_word(&self, mut visit: impl FnMut(Cell, u64) -> Result<()>) -> Result<()> {
        self.for_each_band(|top, band| {
            (0..64).try_for_each(|row| {
                let mut words =
                    band.iter().map(|&(x, leaf)| (x, leaf.rows()[row])).filter(|&(_, word)| word != 0);
                budget::check()?;
                words.try_for_each(|(x, word)| visit((x, top + row as i64), word))
            })
        })
    }

    pub fn cells(&self) -> Result<Vec<Cell>> {
        self.reserve_per_cell(size_of::<Cell>())?;
        let mut cells = Vec::with_capacity(self.root.population() as usize);
        self.for_each_word(|(x, y), word| {
            cells.extend(set_bits(word).map(|bit| (x + bit as i64, y)));
            Ok(())
        })?;
        Ok(cells)
    }

    /// Refuses at once to list more cells than memory can hold.
    pub fn reserve_per_cell(&self, bytes: usize) -> Result<()> {
        let needed = u128::from(self.root.population()) * bytes as u128;
        budget::reserve(needed, || format!("listing {} cells", grouped(self.population())))
    }

    /// How many leaves there would be with nothing shared. Saturates.
    pub fn expanded_leaves(&self) -> u64 {
        fn count(node: &Node, level: u32, known: &mut FxHashMap<usize, u64>) -> u64 {
            if node.is_empty() || level == LEAF_LEVEL {
                return u64::from(!node.is_empty());
            }
            if let Some(&total) = known.get(&node.id()) {
                return total;
            }
            let total = node
                .children()
                .iter()
                .map(|child| count(child, level - 1, known))
                .fold(0, u64::saturating_add);
            known.insert(node.id(), total);
            total
        }
        count(&self.root, self.level, &mut FxHashMap::default())
    }
}
