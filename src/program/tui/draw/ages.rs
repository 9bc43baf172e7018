//! How long each pixel on the screen has been lit, as far as the frames that were drawn can tell.

use crate::geometry::Bitmap;
use crate::int::Int;
use crate::tree::Window;

#[derive(Default)]
pub(in crate::program::tui) struct Ages {
    window: Window,
    generation: Int,
    /// 0 for a dark pixel, and 1 for one that has just been lit.
    ages: Vec<u8>,
}

impl Ages {
    pub fn get(&self, x: usize, y: usize) -> u8 {
        if x < self.window.width { self.ages.get(y * self.window.width + x).copied().unwrap_or(0) } else { 0 }
    }

    pub fn update(&mut self, window: &Window, bitmap: &Bitmap, generation: &Int) {
        let passed = generation - &self.generation;
        let moved =
            (&window.left - &self.window.left).to_i64().zip((&window.top - &self.window.top).to_i64());
        let moved = moved.filter(|_| window.zoom == self.window.zoom && !passed.is_negative());
        let passed = passed.clamped().min(255) as u8;
        let age = |(index, &is_lit): (usize, &bool)| {
            let (x, y) = (index % window.width, index / window.width);
            match moved.map_or(0, |(dx, dy)| {
                self.get(x.wrapping_add(dx as usize), y.wrapping_add(dy as usize).min(1 << 20))
            }) {
                before @ 1.. if is_lit => before.saturating_add(passed),
                _ => is_lit.into(),
            }
        };
        *self = Self {
            ages: bitmap.pixels.iter().enumerate().map(age).collect(),
            window: window.clone(),
            generation: generation.clone(),
        };
    }
}
