//! The engine for grids with edges: every cell is a bit, and every bit is stepped.

mod band;
mod weave;

use self::band::{Band, Count, MAX_DEPTH, Pass};
use self::weave::Weave;
use super::kernel::Kernel;
use super::{MAX_LEVEL, pool};
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::{Cell, Rect};
use crate::grid::Grid;
use crate::rule::Logic;
use crate::tree::{Canvas, Tree};

/// Below this many cells each, threads cost more than they save.
const CELLS_PER_THREAD: u128 = 1 << 21;

/// A pass does about this many vectors of Life on each thread at most, so that an interrupt is soon seen.
const VECTORS_PER_PASS: u128 = 1 << 23;

pub(super) struct Dense {
    kernel: Kernel,
    grid: Grid,
    /// The cells held: the whole grid, or the part of an endless strip that is in use.
    area: Rect,
    /// Generations until live cells could leave `area`.
    safe_generations: u64,
    /// One for each thread, from top to bottom, all but the last of one height.
    bands: Vec<Band>,
    depth: usize,
    /// The most generations between looks at the budget.
    longest_pass: u64,
    /// Generations that the ghost cells are still right for.
    fresh: usize,
    odd_generation: bool,
}

impl Dense {
    /// Refuses a grid that cannot be held in memory.
    pub fn reserve(grid: Grid, (width, height): (i64, i64)) -> Result<()> {
        budget::reserve(Band::bytes(width as usize, height as usize), || format!("the {}", grid.describe()))
    }

    pub fn new(tree: &Tree, kernel: Kernel, grid: Grid, odd_generation: bool) -> Result<Self> {
        let (area, safe_generations) = area_for(tree, grid)?;
        Self::reserve(grid, (area.width, area.height))?;
        let (width, height) = (area.width as usize, area.height as usize);
        // Only a plain torus has ghost cells that evolve as their originals do.
        // Each ghost row is extra work, but a board that outgrows the cache gains more by fewer passes.
        let depth =
            if grid.is_plain_torus() { (height / 6).clamp(2, 16).max(height / 48).min(MAX_DEPTH) } else { 1 };
        let threads = budget::threads().min((area.area() / CELLS_PER_THREAD) as usize).max(1);
        let band_height = height.div_ceil(threads).next_multiple_of(64);
        let bands: Vec<Band> = (0..height)
            .step_by(band_height)
            .map(|top| Band::new(width, band_height.min(height - top), depth))
            .collect();
        let slowness = match kernel.rule.logic() {
            Logic::Life => 1,
            Logic::Counts(_) => 3,
            Logic::Circuits(_) => 32,
        };
        let cells_at_once = (kernel.simd.width() * bands.len()) as u128;
        let longest_pass = (VECTORS_PER_PASS * cells_at_once / slowness / area.area()).max(2) as u64;
        let mut dense = Self {
            kernel,
            grid,
            area,
            safe_generations,
            bands,
            depth,
            longest_pass,
            fresh: 0,
            odd_generation,
        };
        tree.for_each_leaf(|(x, y), rows| {
            for (y, &word) in (y - area.y..).zip(rows).filter(|(_, word)| **word != 0) {
                let (band, y) = dense.band_of(y);
                dense.bands[band].row_mut(y)[(x - area.x) as usize / 64 + 1] = word;
            }
            Ok(())
        })?;
        Ok(dense)
    }

    /// The band for a row of the area or one next to it, and the row's place in it.
    fn band_of(&self, y: i64) -> (usize, isize) {
        let height = self.bands[0].height;
        let band = if y < height as i64 { 0 } else { (y as usize / height).min(self.bands.len() - 1) };
        (band, y as isize - (band * height) as isize)
    }

    fn within(&self, (x, y): Cell) -> Option<Cell> {
        let (x, y) = (x.checked_sub(self.area.x)?, y.checked_sub(self.area.y)?);
        ((0..self.area.width).contains(&x) && (0..self.area.height).contains(&y)).then_some((x, y))
    }

    pub fn get(&self, cell: Cell) -> bool {
        self.within(cell).is_some_and(|(x, y)| {
            let (band, y) = self.band_of(y);
            self.bands[band].row(y)[x as usize / 64 + 1] >> (x % 64) & 1 == 1
        })
    }

    /// Returns false, and does nothing, on an endless strip, whose area may have to change.
    pub fn try_set(&mut self, (x, y): Cell, alive: bool) -> bool {
        if self.grid.size().is_some() {
            let (band, y) = self.band_of(y);
            self.bands[band].set(x as isize, y, alive);
            self.fresh = 0;
        }
        self.grid.size().is_some()
    }

    pub fn population(&self) -> u64 {
        self.bands.iter().map(|band| self.kernel.run(Count(band))).sum()
    }

    pub fn cell_count(&self) -> u128 {
        self.area.area()
    }

    /// The cells, for comparing one generation with another.
    pub fn words(&self) -> impl Iterator<Item = u64> {
        let columns = (self.area.width as usize).div_ceil(64);
        let rows = self.bands.iter().flat_map(|band| (0..band.height).map(move |y| (band, y)));
        let corner = [self.area.x as u64, self.area.y as u64];
        corner
            .into_iter()
            .chain(rows.flat_map(move |(band, y)| (0..columns).map(move |column| band.word(column, y))))
    }

    pub fn to_tree(&self) -> Tree {
        let mut canvas = Canvas::default();
        for (index, band) in self.bands.iter().enumerate() {
            let band_top = self.area.y + (index * self.bands[0].height) as i64;
            for top in (0..band.height).step_by(64) {
                for column in 0..(self.area.width as usize).div_ceil(64) {
                    let rows: [u64; 64] = std::array::from_fn(|y| {
                        if top + y < band.height { band.word(column, top + y) } else { 0 }
                    });
                    canvas.add_block((self.area.x + 64 * column as i64, band_top + top as i64), &rows);
                }
            }
        }
        canvas.into_tree()
    }

    /// Holds the cells in a faster order during `run`, which may only advance and compare `words`.
    pub fn woven<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        // Weaving cannot be interrupted, so it is only for boards that take a moment.
        const MAX_CELLS: u128 = 1 << 27;
        let strands = weave::strands_for(self.area.width as usize);
        if strands == 1 || !self.grid.is_plain_torus() || self.cell_count() > MAX_CELLS {
            return run(self);
        }
        self.weave(strands);
        let result = run(self);
        self.weave(1);
        result
    }

    fn weave(&mut self, strands: usize) {
        self.for_each_band(|kernel, band| kernel.run(Weave { band, strands }));
        self.fresh = 0;
    }

    fn for_each_band(&mut self, work: impl Fn(&Kernel, &mut Band) + Sync) {
        pool::for_each(&mut self.bands, |band| work(&self.kernel, band));
    }

    /// Takes `remaining` down to 0, or as far as the budget allows.
    pub fn advance(&mut self, remaining: &mut u64) -> Result<()> {
        while *remaining > 0 {
            budget::check()?;
            if self.safe_generations == 0 {
                *self = Self::new(&self.to_tree(), self.kernel.clone(), self.grid, self.odd_generation)?;
            }
            let generations =
                self.pass((*remaining).min(self.longest_pass).min(self.safe_generations) as usize) as u64;
            *remaining -= generations;
            self.safe_generations -= generations;
        }
        Ok(())
    }

    /// Steps at most `wanted` generations, and returns how many.
    fn pass(&mut self, wanted: usize) -> usize {
        let stale = self.fresh == 0;
        let wrap = stale && self.grid.is_plain_torus();
        if stale {
            if wrap {
                self.copy_ghost_rows()
            } else {
                self.fill_border()
            }
            self.fresh = self.depth;
        }
        let (generations, fresh, odd_start) = (wanted.min(self.fresh), self.fresh, self.odd_generation);
        self.for_each_band(|kernel, band| {
            if wrap {
                band.wrap_sideways(fresh);
            }
            kernel.run(Pass { band, generations, fresh, odd_start });
        });
        self.fresh -= generations;
        self.odd_generation ^= generations % 2 == 1;
        generations
    }

    fn copy_ghost_rows(&mut self) {
        let mut copy = Vec::new();
        for index in 0..self.bands.len() {
            let (top, height) = ((index * self.bands[0].height) as i64, self.bands[index].height as i64);
            for y in (-(self.depth as i64)..0).chain(height..height + self.depth as i64) {
                let (source, row) = self.band_of((top + y).rem_euclid(self.area.height));
                self.bands[source].row(row).clone_into(&mut copy);
                self.bands[index].row_mut(y as isize).copy_from_slice(&copy);
            }
        }
    }

    /// Sets the ring of cells around the area as the grid's edges join them.
    fn fill_border(&mut self) {
        let Rect { x: left, y: top, width, height } = self.area;
        let sides = (0..height).flat_map(|y| [(-1, y), (width, y)]);
        for (x, y) in (-1..=width).flat_map(|x| [(x, -1), (x, height)]).chain(sides) {
            let alive = self.grid.across_edge((left + x, top + y)).is_some_and(|cell| self.get(cell));
            let (band, y) = self.band_of(y);
            self.bands[band].set(x as isize, y, alive);
        }
        for seam in 1..self.bands.len() {
            if let [above, below] = &mut self.bands[seam - 1..=seam] {
                let last = above.height as isize - 1;
                below.row_mut(-1).copy_from_slice(above.row(last));
                above.row_mut(last + 1).copy_from_slice(below.row(0));
            }
        }
    }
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
