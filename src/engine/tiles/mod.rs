//! The engine for chaos on the plane: 48×48 tiles, stepped only where something changes.
//!
//! Tiles always move in rounds of eight generations. One whose cells and borders are as they were a
//! round ago is skipped, which covers still lifes and periods 2, 4 and 8. A generation in the
//! middle of a round is worked out from the round's start when someone looks at it.

mod batch;
mod by_rows;
mod cells;
mod edit;
mod read;
mod replay;
mod round;
mod ships;
mod small;
#[cfg(test)]
mod tests;
mod update;

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use self::cells::{Cells, Neighbours, OWN, ROUND, Restless, SIDE, Start};
use self::read::{Count, Edits, Peek, Snapshot, Snapshots};
use self::small::{FLIGHT, Ships};
use self::update::{Mark, Outcome, Worker};
use super::kernel::Kernel;
use crate::budget;
use crate::error::Result;
use crate::geometry::{AROUND, Cell, set_bits};
use crate::tree::{Canvas, Combine, Tree};

/// What the tiles for one leaf of a tree take, with their empty neighbours and room to grow.
pub(super) const BYTES_PER_LEAF: u64 = 4096;

pub(crate) struct Tiles {
    kernel: Kernel,
    /// The parity of the generation at which rounds start.
    odd_generation: bool,
    /// A tile's top-left cell divided by `SIDE`, and the reverse.
    positions: Vec<Cell>,
    by_position: FxHashMap<Cell, u32>,
    neighbours: Vec<[u32; 8]>,
    /// Each tile at the start and at the end of the latest round. The two change places for the next,
    /// which copies nothing: a tile that differs between them is updated, and one that sleeps does not.
    starts: Vec<Cells>,
    ends: Vec<Cells>,
    outcomes: Vec<Outcome>,
    /// As the outcomes had it when the latest round ended, for neighbours to read during the next.
    restless: Vec<Restless>,
    /// One for each thread.
    workers: Vec<Worker>,
    /// How many generations the end of the latest round is beyond the present.
    ahead: usize,
    /// The tiles whose end may differ from their start.
    changed: Vec<u32>,
    /// For each tile, during a round: its progress, and the neighbours that can see what changed in the last.
    marks: Vec<Mark>,
    changes_seen_by: Vec<Neighbours>,
    /// The population after each generation of the latest round, if it was counted.
    populations: Option<[u64; ROUND]>,
    /// What was toggled in the middle of the latest round, and how many cells that was.
    edits: Edits,
    toggles: usize,
    /// The tiles whose ends do not show their edits yet.
    edited: Vec<u32>,
    snapshots: Mutex<Snapshots>,
    ships: Ships,
    /// Empty tiles are dropped when there are this many tiles.
    sweep_at: usize,
    /// How many times a tile has been updated or read.
    #[cfg(test)]
    work: std::sync::atomic::AtomicUsize,
}

impl Tiles {
    pub fn new(tree: &Tree, kernel: Kernel, odd_generation: bool) -> Result<Self> {
        let mut tiles = Self {
            kernel,
            odd_generation,
            positions: Vec::new(),
            by_position: FxHashMap::default(),
            neighbours: Vec::new(),
            starts: Vec::new(),
            outcomes: Vec::new(),
            restless: Vec::new(),
            ends: Vec::new(),
            workers: Vec::new(),
            ahead: 0,
            changed: Vec::new(),
            marks: Vec::new(),
            changes_seen_by: Vec::new(),
            populations: None,
            edits: Edits::default(),
            toggles: 0,
            edited: Vec::new(),
            snapshots: Mutex::default(),
            ships: Ships::default(),
            sweep_at: 0,
            #[cfg(test)]
            work: 0.into(),
        };
        tiles.load(tree)?;
        Ok(tiles)
    }

    /// Replaces the cells, reusing the memory.
    pub fn load(&mut self, tree: &Tree) -> Result<()> {
        self.clear();
        tree.for_each_leaf(|(left, top), rows| {
            let ((first_column, x), (first_row, y)) = (split(left), split(top));
            for (row, column) in (0..3).flat_map(|row| (0..3).map(move |column| (row, column))) {
                let part = |own_y: usize| {
                    let word = rows.get((own_y + row * SIDE).wrapping_sub(y)).copied().unwrap_or(0);
                    ((u128::from(word) << x >> (column * SIDE)) as u64) << (2 * ROUND) >> ROUND
                };
                let part = Cells(std::array::from_fn(part));
                if part != Cells::EMPTY {
                    self.add_cells((first_column + column as i64, first_row + row as i64), &part);
                }
            }
            Ok(())
        })
    }

    /// Like `load`, without the cost of a tree. A cell may come twice.
    pub fn load_cells(&mut self, cells: impl IntoIterator<Item = Cell>, odd_generation: bool) {
        self.clear();
        self.odd_generation = odd_generation;
        let mut last = None;
        for (x, y) in cells {
            let ((column, x), (row, y)) = (split(x), split(y));
            let tile = match last {
                Some((position, tile)) if position == (column, row) => tile,
                _ => self.find_or_create((column, row)),
            };
            last = Some(((column, row), tile));
            self.starts[tile].0[y] |= 1 << (x + ROUND);
        }
        for tile in 1..self.positions.len() {
            let cells = std::mem::replace(&mut self.starts[tile], Cells::EMPTY);
            self.flip(tile, &cells);
        }
    }

    /// The live cells, sorted by x and then y.
    pub fn cells(&self) -> Result<Vec<Cell>> {
        let mut cells = self.unsorted_cells();
        budget::sort(&mut cells).map(|()| cells)
    }

    pub fn unsorted_cells(&self) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(256);
        self.for_each_block(|(left, top), rows| {
            let occupied = rows.iter().rev().fold(0, |bits, &row| bits << 1 | u64::from(row != 0));
            for y in set_bits(occupied) {
                cells.extend(set_bits(rows[y]).map(|bit| (left + bit as i64, top + y as i64)));
            }
        });
        cells
    }

    /// Calls `visit` with the present cells as blocks of at most 64 rows, none empty. Bit 0 of a block's
    /// first row is the given cell. Blocks may overlap, but no live cell comes twice.
    pub fn for_each_block(&self, mut visit: impl FnMut(Cell, &[u64])) {
        self.present(1..self.positions.len(), |tile, cells| {
            if *cells != Cells::EMPTY {
                visit(self.corner(tile), &cells.0);
            }
        });
    }

    fn clear(&mut self) {
        self.by_position.clear();
        self.changed.clear();
        self.marks.clear();
        self.changes_seen_by.clear();
        self.positions.clear();
        self.neighbours.clear();
        self.starts.clear();
        self.outcomes.clear();
        self.restless.clear();
        self.ends.clear();
        self.edited.clear();
        self.forget_edits();
        *self.snapshots_mut() = Snapshots::default();
        self.push_tile((0, 0), [0; 8]);
        (self.ahead, self.populations, self.sweep_at) = (0, None, 0);
    }

    fn push_tile(&mut self, position: Cell, neighbours: [u32; 8]) {
        self.positions.push(position);
        self.neighbours.push(neighbours);
        self.starts.push(Cells::EMPTY);
        self.ends.push(Cells::EMPTY);
        self.outcomes.push(Outcome::default());
        self.restless.push(Restless::default());
        self.marks.push(Mark::Asleep);
        self.changes_seen_by.push(0);
    }

    fn find_or_create(&mut self, (x, y): Cell) -> usize {
        let new = self.positions.len() as u32;
        let tile = *self.by_position.entry((x, y)).or_insert(new);
        if tile == new {
            let neighbours =
                AROUND.map(|(dx, dy)| self.by_position.get(&(x + dx, y + dy)).copied().unwrap_or(0));
            for (direction, &neighbour) in neighbours.iter().enumerate().filter(|(_, tile)| **tile != 0) {
                self.neighbours[neighbour as usize][7 - direction] = tile;
            }
            self.push_tile((x, y), neighbours);
        }
        tile as usize
    }

    /// The cell that is bit 0 of a tile's first row.
    fn corner(&self, tile: usize) -> Cell {
        let (column, row) = self.positions[tile];
        (column * SIDE as i64 - ROUND as i64, row * SIDE as i64)
    }

    /// Changes a tile's end at the cells `flipped`.
    fn flip(&mut self, tile: usize, flipped: &Cells) {
        self.ends[tile] = self.ends[tile].difference(flipped);
        self.mark_changed(tile, flipped.seen_by());
        self.outdate_snapshots(&[tile as u32]);
    }

    /// Has the next round update a tile, and some of its neighbours.
    fn mark_changed(&mut self, tile: usize, neighbours: Neighbours) {
        let outcome = &mut self.outcomes[tile];
        if !std::mem::replace(&mut outcome.has_changed, true) {
            self.changed.push(tile as u32);
        }
        outcome.change_seen_by |= neighbours;
        outcome.stirred |= neighbours;
        self.restless[tile] = Restless::EVERYWHERE;
    }

    fn forget_edits(&mut self) {
        if std::mem::take(&mut self.toggles) > 0 {
            self.edits = Edits::default();
        }
    }

    fn snapshots_mut(&mut self) -> &mut Snapshots {
        self.snapshots.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn outdate_snapshots(&mut self, tiles: &[u32]) {
        let tile_count = self.tile_count();
        self.snapshots_mut().outdate(tiles, tile_count);
    }

    /// Lets tests see how the work grows.
    fn count_work(&self, _tiles: usize) {
        #[cfg(test)]
        self.work.fetch_add(_tiles, std::sync::atomic::Ordering::Relaxed);
    }

    /// The cells must be dead so far.
    fn add_cells(&mut self, position: Cell, cells: &Cells) {
        let tile = self.find_or_create(position);
        self.flip(tile, cells);
    }

    /// Calls `receive` with the cells of some tiles after some generations of the latest round.
    fn peek(&self, tiles: Range<usize>, generations: usize, receive: &mut dyn FnMut(usize, &Cells)) {
        let start =
            Start { cells: &self.starts, neighbours: &self.neighbours, odd_generation: self.odd_generation };
        self.kernel.run(Peek { start, edits: &self.edits, tiles, generations, receive });
    }

    /// Calls `receive` with the present cells of some tiles.
    fn present(&self, tiles: Range<usize>, mut receive: impl FnMut(usize, &Cells)) {
        self.count_work(tiles.len());
        if self.ahead == 0 {
            return tiles.for_each(|tile| receive(tile, &self.ends[tile]));
        }
        self.peek(tiles, ROUND - self.ahead, &mut receive);
    }

    /// Starts afresh from the present generation, without the empty tiles.
    fn restart(&mut self) {
        let mut kept = Vec::new();
        self.present(1..self.positions.len(), |tile, cells| {
            if *cells != Cells::EMPTY {
                kept.push((self.positions[tile], *cells));
            }
        });
        // Neighbours in space are then close in memory.
        let mut order: Vec<_> = kept.iter().collect();
        order.sort_unstable_by_key(|((x, y), _)| (*y, *x));
        self.odd_generation ^= self.ahead % 2 == 1;
        self.clear();
        for (position, cells) in order {
            self.add_cells(*position, cells);
        }
    }

    pub fn get(&self, (x, y): Cell) -> bool {
        let ((column, x), (row, y)) = (split(x), split(y));
        let mut alive = false;
        if let Some(&tile) = self.by_position.get(&(column, row)) {
            self.present(tile as usize..tile as usize + 1, |_, cells| {
                alive = cells.0[y] >> (x + ROUND) & 1 == 1
            });
        }
        alive
    }

    pub fn population(&self) -> u64 {
        if let Some(populations) = self.populations {
            return populations[ROUND - 1 - self.ahead];
        }
        if self.ahead == 0 {
            return self.kernel.run(Count(&self.ends));
        }
        let mut total = 0;
        self.present(1..self.positions.len(), |_, cells| total += cells.population());
        total
    }

    pub fn tile_count(&self) -> usize {
        self.positions.len()
    }

    pub fn to_tree(&self) -> Tree {
        let mut snapshots = self.snapshots.lock().unwrap_or_else(PoisonError::into_inner);
        // Mending can be stopped by the budget, which must not keep anyone from reading the cells.
        snapshots.renew(self.ahead, self.tile_count(), |earlier| {
            earlier.and_then(|earlier| self.mend(earlier).ok()).unwrap_or_else(|| {
                let mut canvas = Canvas::default();
                self.for_each_block(|corner, rows| canvas.add_block(corner, rows));
                canvas.into_tree()
            })
        })
    }

    /// Replaces the outdated tiles of a tree.
    fn mend(&self, Snapshot { tree, mut outdated }: Snapshot) -> Result<Tree> {
        outdated.sort_unstable();
        outdated.dedup();
        let (mut areas, mut present) = (Canvas::default(), Canvas::default());
        for tile in outdated.into_iter().map(|tile| tile as usize) {
            areas.add_block(self.corner(tile), &[OWN; SIDE]);
            self.present(tile..tile + 1, |_, cells| present.add_block(self.corner(tile), &cells.0));
        }
        tree.combine(Combine::Difference, &areas.into_tree())?.union(&present.into_tree())
    }

    /// Takes `remaining` down to 0, or as far as the budget allows. `counting` makes stepping
    /// slower and `population` free.
    pub fn advance(&mut self, remaining: &mut u64, counting: bool) -> Result<()> {
        self.step(remaining, counting, false)
    }

    /// Like `advance`, and faster over hundreds of generations. Only `tile_count` may be read, and nothing edited, until `land_ships`.
    pub fn advance_unseen(&mut self, remaining: &mut u64) -> Result<()> {
        self.step(remaining, false, true)
    }

    fn step(&mut self, remaining: &mut u64, counting: bool, may_fly: bool) -> Result<()> {
        if !self.edited.is_empty() {
            self.redo_edited();
        }
        loop {
            let known = (self.ahead as u64).min(*remaining);
            self.ahead -= known as usize;
            *remaining -= known;
            if *remaining == 0 {
                return Ok(());
            }
            if may_fly && self.ships.rounds >= FLIGHT {
                self.clear_ships();
            }
            if self.changed.is_empty() && !self.ships.are_flying() {
                // Every round from here on is the same.
                *remaining = (*remaining - 1) % ROUND as u64 + 1;
            }
            self.round(counting)?;
            self.ships.rounds += 1;
        }
    }
}

/// A coordinate's tile, and its place in the tile.
#[inline]
fn split(at: i64) -> (i64, usize) {
    (at.div_euclid(SIDE as i64), at.rem_euclid(SIDE as i64) as usize)
}
