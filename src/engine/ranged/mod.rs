//! Stepping Larger than Life, a generation at a time, from running sums.
//!
//! A patch has a byte for each cell, row after row, and then one spare run so that the last row can be read
//! in whole runs. `plan` chooses the sums, `window` takes them, and `update` turns them into the next cells.

mod plan;
mod sums;
#[cfg(test)]
mod tests;
mod update;
mod window;

use self::sums::{RUN, Sum};
use self::update::Counter;
use self::window::Window;
use super::Running;
use super::kernel::Simd;
use super::patches::{self, Method, Piece, Round, Store, Update};
use crate::error::Result;
use crate::geometry::{Cell, Rect, low_bits, set_bits};
use crate::grid::Grid;
use crate::rule::Ranged;
use crate::tree::{Planes, Rows, StateCanvas};

pub(super) fn start(planes: &Planes, rule: &Ranged, grid: Grid) -> Result<Box<dyn Running>> {
    start_with(Simd::best(), planes, rule, grid)
}

fn start_with(simd: Simd, planes: &Planes, rule: &Ranged, grid: Grid) -> Result<Box<dyn Running>> {
    const FAMILY: &str = "Larger than Life";
    rule.check_grid(grid)?;
    let (least, most) = rule.limits();
    match most - least {
        ..=0xff => patches::start(Bytes::<u8>::new(simd, rule, grid)?, planes, grid, FAMILY),
        0x100..=0xffff => patches::start(Bytes::<u16>::new(simd, rule, grid)?, planes, grid, FAMILY),
        _ => patches::start(Bytes::<u32>::new(simd, rule, grid)?, planes, grid, FAMILY),
    }
}

struct Bytes<T> {
    counter: Counter<T>,
    simd: Simd,
    width: usize,
    height: usize,
}

impl<T: Sum> Bytes<T> {
    fn new(simd: Simd, rule: &Ranged, grid: Grid) -> Result<Self> {
        // Sums are taken over a patch and all that it sees, so a longer range wants larger patches.
        let side = |reach: i64, least: usize, of_grid: Option<i64>| {
            let side = (8 * reach as usize).next_power_of_two().clamp(least, 1024);
            of_grid.map_or(side, |of_grid| side.min(of_grid as usize))
        };
        let (across, down) = rule.shape().reach();
        let (width, height) = (side(across, 256, grid.width()), side(down, 64, grid.height()));
        Ok(Self { counter: Counter::new(rule)?, simd, width, height })
    }

    fn place(&self, (x, y): Cell) -> usize {
        y as usize * self.width + x as usize
    }
}

impl<T: Sum> Method for Bytes<T> {
    type Word = u8;
    type Scratch = Window<T>;

    const LONGEST_ROUND: u64 = 1;

    fn states(&self) -> usize {
        self.counter.rule.states()
    }

    fn size(&self) -> Cell {
        (self.width as i64, self.height as i64)
    }

    fn length(&self) -> usize {
        self.width * self.height + RUN
    }

    fn reach(&self) -> Cell {
        self.counter.rule.shape().reach()
    }

    fn fills_empty_space(&self) -> bool {
        self.counter.rule.fills_empty_space()
    }

    fn effort(&self, area: Rect, _: Round) -> u64 {
        let runs = area.height as usize * (area.width as usize).div_ceil(RUN);
        (runs * (20 + self.counter.plan.cost * size_of::<T>()) / 3) as u64
    }

    fn update(
        &self,
        store: &Store<u8>,
        update: &mut Update<u8>,
        round: Round,
        window: &mut Window<T>,
    ) -> Result<()> {
        self.counter.update(self.simd, store, update, round.starts_odd, window)
    }

    fn state(&self, states: &[u8], cell: Cell) -> u8 {
        states[self.place(cell)]
    }

    fn set_state(&self, states: &mut [u8], cell: Cell, state: u8) {
        states[self.place(cell)] = state;
    }

    fn add_bit(&self, states: &mut [u8], bit: usize, leaf: &Rows, Piece { source, target, .. }: Piece) {
        for (y, word) in (source.y..source.y + source.height).zip(&leaf[target.1 as usize..]) {
            let row = &mut states[self.place((source.x, y))..];
            set_bits(word >> target.0 & low_bits(source.width as usize)).for_each(|x| row[x] |= 1 << bit);
        }
    }

    fn draw(&self, states: &[u8], (left, top): Cell, canvas: &mut StateCanvas) {
        let bands = states[..self.width * self.height].chunks(64 * self.width);
        for (y, band) in (top..).step_by(64).zip(bands) {
            for x in (0..self.width).step_by(64) {
                let rows = band.chunks(self.width).map(|row| &row[x..self.width.min(x + 64)]);
                canvas.add_states((left + x as i64, y), rows);
            }
        }
    }

    fn count_states(&self, states: &[u8], counts: &mut [u64]) {
        for eight in states.chunks(8).filter(|eight| **eight != [0; 8]) {
            eight.iter().for_each(|&state| counts[usize::from(state)] += 1);
        }
    }
}
