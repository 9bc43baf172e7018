//! Random numbers and random cells. What a seed gives is promised for every release.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rustc_hash::FxHashSet;

use crate::budget;
use crate::error::Result;
use crate::geometry::Rect;
use crate::int::Int;
use crate::rule::chance;
use crate::text::grouped;
use crate::tree::{Canvas, Combine, LEAF_BYTES, Planes, StateCanvas, Tree};

/// Every value comes from `next_u64`, since `rand`'s own distributions may change.
#[derive(Clone)]
pub(crate) struct Random {
    generator: Xoshiro256PlusPlus,
    seed: i64,
    /// What a rule's chances fall by. It is the seed, until a run under chance is cleared away.
    chance_seed: i64,
}

impl Random {
    pub fn seeded(seed: i64) -> Self {
        Self { generator: Xoshiro256PlusPlus::seed_from_u64(seed as u64), seed, chance_seed: seed }
    }

    pub fn unseeded() -> Self {
        Self::seeded(rand::random())
    }

    pub fn seed(&self) -> i64 {
        self.seed
    }

    /// Other numbers, which depend only on the seed and the generation.
    pub fn for_monitors(&self, generation: &Int) -> Self {
        let key = chance::key(!self.seed as u64, generation);
        Self { generator: Xoshiro256PlusPlus::seed_from_u64(key), ..*self }
    }

    pub(super) fn start_next_trial(&mut self) {
        self.chance_seed = Self::seeded(self.chance_seed).generator.next_u64() as i64;
    }

    pub(super) fn chance_seed(&self) -> i64 {
        self.chance_seed
    }

    /// At least 0 and less than 1.
    pub fn fraction(&mut self) -> f64 {
        (self.generator.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// `count` is at most 2^64.
    pub fn below(&mut self, count: u128) -> u64 {
        ((u128::from(self.generator.next_u64()) * count) >> 64) as u64
    }

    /// From `first` up to and including `last`, which is no less.
    pub fn between(&mut self, first: i64, last: i64) -> i64 {
        first.wrapping_add_unsigned(self.below(u128::from(last.abs_diff(first)) + 1))
    }

    /// Each cell in reading order lives with the chance `density`.
    pub(super) fn soup(&mut self, area: Rect, density: f64) -> Result<Tree> {
        reserve_soup(area, 1)?;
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

    /// Each cell in reading order takes a state, with chances in proportion to `weights`.
    pub(super) fn soup_of_states(&mut self, area: Rect, weights: &[f64]) -> Result<Planes> {
        reserve_soup(area, weights.len().next_power_of_two().ilog2() + 1)?;
        let add = |sum: &mut f64, weight: &f64| {
            *sum += weight;
            Some(*sum)
        };
        let sums: Vec<f64> = weights.iter().scan(0.0, add).collect();
        let (last, mut canvas) =
            (weights.iter().rposition(|&weight| weight > 0.0).unwrap_or(0), StateCanvas::default());
        for y in (0..area.height).take_while(|_| area.width > 0).map(|row| area.y + row) {
            for x in (0..area.width).map(|column| area.x + column) {
                let drawn = self.fraction() * sums[last];
                canvas.set((x, y), sums[..last].partition_point(|&sum| sum <= drawn) as u8)?;
            }
            budget::check()?;
        }
        canvas.finish()
    }

    /// `count` of the cells in `area` that are not in `taken`, or all of them.
    pub(super) fn pick(&mut self, count: u64, area: Rect, taken: &Tree) -> Result<Tree> {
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

fn reserve_soup(area: Rect, planes: u32) -> Result<()> {
    let leaves = (area.width as u128).div_ceil(64) * (area.height as u128).div_ceil(64);
    let bytes = leaves.saturating_mul(u128::from(LEAF_BYTES) * u128::from(planes));
    budget::reserve(bytes, || format!("a soup of {} cells", grouped(area.area())))
}
