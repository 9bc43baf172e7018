//! The engine for grids with edges: every cell is a bit, and every bit is stepped.
//!
//! `layout` says where each cell is and `band` holds them; `ghosts` surrounds them as the edges are joined,
//! and `pass` steps them.

mod band;
mod ghosts;
mod interleave;
mod layout;
mod pass;
mod plan;
mod sides;

use self::band::{Band, Count};
use self::ghosts::Ghosts;
use self::layout::Edges;
pub(super) use self::layout::Layout;
use self::pass::{Advance, Gather};
use super::kernel::{Kernel, Simd};
use super::progress::{CycleSkipper, Progress};
use super::{MAX_LEVEL, pool};
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::{Cell, Matrix, Rect};
use crate::grid::Grid;
use crate::rule::{BlockRule, Logic, is_kept_by};
use crate::tree::Tree;

/// Below this many cells or rows each, threads cost more than they save.
const CELLS_PER_THREAD: u128 = 1 << 21;
const ROWS_PER_THREAD: usize = 32;

/// Each thread steps about this many vectors of Life between looks at the budget.
const VECTORS_PER_CHECK: u128 = 1 << 24;

/// Generations between looks for a cycle. It is even, so an alternating rule is in the same phase.
const CYCLE_STRIDE: u64 = 64;

/// Larger boards seldom repeat, and a copy to compare with would be one more bit for each cell.
const MAX_COPIED_CELLS: u128 = 1 << 23;

pub(super) struct Dense {
    kernel: Kernel,
    grid: Grid,
    /// The cells held: the whole grid, or the part of an endless strip that is in use.
    area: Rect,
    /// Generations until live cells could leave `area`.
    safe_generations: u64,
    layout: Layout,
    /// One of each for each thread, from top to bottom.
    bands: Vec<Band>,
    ghosts: Vec<Ghosts>,
    /// The most generations between looks at the budget.
    longest_run: u64,
    odd_generation: bool,
}

/// A board's cells, for comparing one generation with a later one.
pub(super) struct Snapshot {
    area: Rect,
    words: Vec<u64>,
}

impl Dense {
    /// Refuses a grid that cannot be held in memory.
    pub fn reserve(grid: Grid, (width, height): (i64, i64)) -> Result<()> {
        let layout = Layout::best((width as usize, height as usize), Simd::best().width() / 64, 1, true);
        reserve(grid, &layout, Edges::of(grid))
    }

    pub fn new(tree: &Tree, kernel: Kernel, grid: Grid, odd_generation: bool) -> Result<Self> {
        let lanes = kernel.simd.width() / 64;
        Self::with_layout(tree, kernel, grid, odd_generation, |(width, height), has_deep_ghosts| {
            let worth_having = (width as u128 * height as u128 / CELLS_PER_THREAD) as usize;
            let bands = budget::threads().min(worth_having).min(height / ROWS_PER_THREAD).max(1);
            Layout::best((width, height), lanes, bands, has_deep_ghosts)
        })
    }

    /// `choose` is given the size to hold, and whether there may be more than one ghost row.
    pub fn with_layout(
        tree: &Tree,
        kernel: Kernel,
        grid: Grid,
        odd_generation: bool,
        choose: impl FnOnce((usize, usize), bool) -> Layout,
    ) -> Result<Self> {
        let ((area, safe_generations), edges) = (area_for(tree, grid)?, Edges::of(grid));
        let has_deep_ghosts = edges.allow_deep_ghosts(|| is_mirror_symmetric(&kernel.rule));
        let layout = choose((area.width as usize, area.height as usize), has_deep_ghosts);
        reserve(grid, &layout, edges)?;
        let mut bands: Vec<_> = (0..layout.bands).map(|band| Band::new(&layout, band)).collect();
        interleave::load(tree, (area.x, area.y), &layout, &mut bands)?;
        let ghosts =
            (0..layout.bands).map(|band| Ghosts::new(&layout, edges, band)).collect::<Result<_>>()?;
        let slowness = match kernel.rule.logic() {
            Logic::Life => 1,
            Logic::Counts(..) => 2,
            Logic::Tables(_) => 8,
        };
        let vectors = layout.strands as u128 * layout.rows as u128;
        let longest_run = (VECTORS_PER_CHECK / slowness / vectors).max(2) as u64;
        // Threads must meet after each pass.
        let longest_run = if layout.bands > 1 { longest_run.min(layout.depth as u64) } else { longest_run };
        Ok(Self { kernel, grid, area, safe_generations, layout, bands, ghosts, longest_run, odd_generation })
    }

    /// The band, word and bit that hold a cell of the area.
    fn find(&self, (x, y): Cell) -> Option<(usize, usize, u32)> {
        let (x, y) = (x.checked_sub(self.area.x)?, y.checked_sub(self.area.y)?);
        ((0..self.area.width).contains(&x) && (0..self.area.height).contains(&y)).then(|| {
            let (row, cell) = (self.layout.row_place(y as usize), self.layout.cell_place(x as usize));
            (row.band, self.bands[row.band].index(row, cell), cell.bit)
        })
    }

    pub fn get(&self, cell: Cell) -> bool {
        self.find(cell).is_some_and(|(band, index, bit)| self.bands[band].words[index] >> bit & 1 == 1)
    }

    /// Returns false, and does nothing, on an endless strip, whose area may have to change.
    pub fn try_set(&mut self, cell: Cell, alive: bool) -> bool {
        let Some((band, index, bit)) = self.grid.size().and_then(|_| self.find(cell)) else { return false };
        let word = &mut self.bands[band].words[index];
        *word = *word & !(1 << bit) | u64::from(alive) << bit;
        true
    }

    pub fn population(&self) -> u64 {
        self.bands.iter().map(|band| self.kernel.run(Count(band))).sum()
    }

    pub fn snapshot(&self) -> Snapshot {
        let runs: Vec<_> = self.bands.iter().flat_map(Band::runs).map(|(words, _)| words).collect();
        Snapshot { area: self.area, words: runs.concat() }
    }

    /// Whether the cells are as they were, earlier in the same run.
    pub fn matches(&self, snapshot: &Snapshot) -> bool {
        let (lanes, mut rest) = (self.layout.lanes, &snapshot.words[..]);
        self.area == snapshot.area
            && self.bands.iter().flat_map(Band::runs).all(|(words, cells)| {
                let earlier;
                (earlier, rest) = rest.split_at(words.len());
                (0..lanes).all(|lane| {
                    let mut pairs = words.chunks_exact(lanes).zip(earlier.chunks_exact(lanes));
                    pairs.all(|(now, earlier)| (now[lane] ^ earlier[lane]) & cells[lane] == 0)
                })
            })
    }

    pub fn to_tree(&self) -> Tree {
        interleave::to_tree((self.area.x, self.area.y), &self.layout, &self.bands)
    }

    pub fn advance_skipping_cycles(&mut self, progress: &mut Progress<'_>) -> Result<()> {
        let mut cycles = CycleSkipper::new(4 * CYCLE_STRIDE);
        while !progress.remaining.is_zero() {
            let stepped = progress.cover(CYCLE_STRIDE, |remaining| self.advance(remaining))?;
            let copy = || (self.area.area() <= MAX_COPIED_CELLS).then(|| self.snapshot());
            cycles.after(stepped, progress, |copy| self.matches(copy), copy);
        }
        Ok(())
    }

    /// Takes `remaining` down to 0, or as far as the budget allows.
    pub fn advance(&mut self, remaining: &mut u64) -> Result<()> {
        while *remaining > 0 {
            budget::check()?;
            if self.safe_generations == 0 {
                *self = Self::new(&self.to_tree(), self.kernel.clone(), self.grid, self.odd_generation)?;
            }
            let generations = (*remaining).min(self.longest_run).min(self.safe_generations);
            self.run(generations as usize);
            *remaining -= generations;
            self.safe_generations -= generations;
        }
        Ok(())
    }

    fn run(&mut self, generations: usize) {
        let Self { ref kernel, ref layout, ref mut bands, ref mut ghosts, odd_generation, .. } = *self;
        let advance = |band: &mut Band, ghosts: &mut Ghosts| {
            kernel.run(Advance { layout, band, ghosts, generations, odd_generation });
        };
        if let ([band], [ghosts]) = (&mut bands[..], &mut ghosts[..]) {
            advance(band, ghosts);
        } else {
            pool::for_each(ghosts, |ghosts| kernel.run(Gather { ghosts, bands, generations }));
            let mut parts: Vec<_> = bands.iter_mut().zip(ghosts).collect();
            pool::for_each(&mut parts, |(band, ghosts)| advance(band, ghosts));
        }
        self.odd_generation ^= generations % 2 == 1;
    }
}

fn reserve(grid: Grid, layout: &Layout, edges: Edges) -> Result<()> {
    let bands = layout.bands as u128 * (Band::bytes(layout) + Ghosts::bytes(layout, edges));
    budget::reserve(bands + interleave::bytes(layout), || format!("the {}", grid.describe()))
}

/// Whether a rule treats east and west alike.
fn is_mirror_symmetric(rule: &BlockRule) -> bool {
    is_kept_by(&rule.stored_table(false), Matrix([-1, 0, 0, 1]), &[])
}

/// The cells to hold, and for how many generations they are enough.
fn area_for(tree: &Tree, grid: Grid) -> Result<(Rect, u64)> {
    if let Some((width, height)) = grid.size() {
        return Ok((Rect { x: 0, y: 0, width, height }, u64::MAX));
    }
    if tree.level() > MAX_LEVEL {
        bail!("cells on the {} must stay within 2^{} of the origin", grid.describe(), MAX_LEVEL - 1);
    }
    let used = tree.rect()?;
    let (start, length) = if grid.width().is_none() { (used.x, used.width) } else { (used.y, used.height) };
    let margin = 128 + length / 8;
    let (start, length) = ((start - margin) & !63, length + 2 * margin + 64);
    let area = match (grid.width(), grid.height()) {
        (Some(width), _) => Rect { x: 0, y: start, width, height: length },
        (_, height) => Rect { x: start, y: 0, width: length, height: height.unwrap_or(1) },
    };
    Ok((area, margin as u64))
}
