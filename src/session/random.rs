//! Random numbers and random cells. What a seed gives is promised for every release.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rustc_hash::FxHashSet;

use super::Session;
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::Rect;
use crate::grid::Grid;
use crate::text::grouped;
use crate::tree::{Canvas, Combine, LEAF_BYTES, Tree};

/// Every value comes from `next_u64`, since `rand`'s own distributions may change.
pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn seeded(seed: i64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed as u64))
    }

    pub fn unseeded() -> Self {
        Self::seeded(rand::random())
    }

    /// At least 0 and less than 1.
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// `count` is at most 2^64.
    pub fn below(&mut self, count: u128) -> u64 {
        ((u128::from(self.0.next_u64()) * count) >> 64) as u64
    }

    /// Each cell in reading order lives with the chance `density`.
    fn soup(&mut self, area: Rect, density: f64) -> Result<Tree> {
        let leaves = (area.width as u128).div_ceil(64) * (area.height as u128).div_ceil(64);
        let what = || format!("a soup of {} cells", grouped(area.area()));
        budget::reserve(leaves.saturating_mul(LEAF_BYTES.into()), what)?;
        let mut canvas = Canvas::default();
        for y in (0..area.height).take_while(|_| area.width > 0).map(|row| area.y + row) {
            let mut word = 0;
            for column in 0..area.width {
                let x = area.x + column;
                word |= u64::from(self.fraction() < density) << (x & 63);
                if x & 63 == 63 || column == area.width - 1 {
                    canvas.add_word(x >> 6, y, std::mem::take(&mut word))?;
                }
            }
        }
        canvas.finish()
    }

    /// `count` of the cells in `area` that are not in `taken`, or all of them.
    fn pick(&mut self, count: u64, area: Rect, taken: &Tree) -> Result<Tree> {
        let free = Tree::solid(area).combine(Combine::Difference, taken)?;
        let available = free.population().clamped();
        if count >= available {
            return Ok(free);
        }
        // Guessing is quick while most of the area stays free.
        if u128::from(available - count) > area.area() / 4 {
            budget::reserve(u128::from(count) * 48, || format!("scattering {} cells", grouped(count)))?;
            let (mut picked, mut canvas) = (FxHashSet::default(), Canvas::default());
            while (picked.len() as u64) < count {
                let (x, y) = (
                    area.x + self.below(area.width as u128) as i64,
                    area.y + self.below(area.height as u128) as i64,
                );
                if !taken.get((x, y)) && picked.insert((x, y)) {
                    canvas.set(x, y)?;
                }
            }
            return canvas.finish();
        }
        let mut cells = free.cells()?;
        Tree::from_cells((0..count).map(|_| cells.swap_remove(self.below(cells.len() as u128) as usize)))
    }
}

/// The whole grid; where it is endless, as much as the classic board, around the origin.
pub(crate) fn home_area(grid: Grid) -> Rect {
    let (x, width) = grid.width().map_or((-40, 80), |width| (0, width));
    let (y, height) = grid.height().map_or((-24, 49), |height| (0, height));
    Rect { x, y, width, height }
}

impl Session {
    /// Brings dead cells to life in an area that lies on the grid, by default its home area.
    pub fn scatter(&mut self, count: u64, area: Option<Rect>) -> Result<()> {
        let cells =
            self.random.pick(count, area.unwrap_or(home_area(self.board.grid())), self.board.tree())?;
        self.edit(|board| board.overlay(&cells.into()))
    }

    /// Replaces an area, by default the whole of a finite grid, with a soup.
    pub fn fill(&mut self, area: Option<Rect>, density: f64) -> Result<()> {
        if !(0.0..=1.0).contains(&density) {
            bail!("a density is from 0 to 1, not {density}");
        }
        let grid = self.board.grid();
        let Some(area) = area.or(grid.size().map(|_| home_area(grid))) else {
            bail!("the {} is endless, so say where: fill(x, y, width, height, density)", grid.describe());
        };
        let cleared = self.board.planes().without(self.board.fit(&Tree::solid(area).into())?.occupied())?;
        let cells = cleared.overlay(&self.board.fit(&self.random.soup(area, density)?.into())?)?;
        self.change(|board| board.set_planes(cells));
        Ok(())
    }
}
