//! What the engines for Generations and Larger than Life share: any grid, cut into equal patches.
//!
//! A patch exists only where there are cells. A round steps just the cells within reach of those that the
//! last round changed, from a window onto their own patch and its neighbours into a spare buffer, so
//! patches can be stepped in any order, and a round that is interrupted leaves no trace. How a patch holds
//! and steps its cells is up to a [`Method`].

mod layout;
mod method;
mod round;
mod store;

pub(super) use self::layout::{Piece, around, bounds_of_bits, moved, widened};
pub(super) use self::method::{Method, Round, Update};
use self::round::Patches;
pub(super) use self::store::Store;
use super::progress::{CycleSkipper, Progress};
use super::{MAX_LEVEL, Running};
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::{Cell, Rect, low_bits};
use crate::grid::Grid;
use crate::int::Int;
use crate::tree::{Planes, StateCanvas};

/// Rounds between looks for a repeat. It is even, so an alternating rule is in the same phase.
const STRIDE: u64 = 16;

/// Larger patterns seldom repeat, and are not worth copying to find out.
const MAX_COPIED_BYTES: u64 = 64 << 20;

/// `family` names the rules in errors.
pub(super) fn start(
    method: impl Method,
    planes: &Planes,
    grid: Grid,
    family: &str,
) -> Result<Box<dyn Running>> {
    if planes.occupied().level() > MAX_LEVEL {
        bail!("{family} cannot reach cells beyond 2^{}", MAX_LEVEL - 1);
    }
    let mut patches = Patches::new(method, grid);
    let layout = patches.store.layout;
    // Shared leaves can stand for more cells than memory holds.
    let leaves_per_patch = ((layout.size.0 + 63) / 64 * ((layout.size.1 + 63) / 64)) as u64;
    patches.store.reserve((planes.occupied().expanded_leaves() / leaves_per_patch).into())?;
    let mut pieces = Vec::new();
    planes.occupied().for_each_leaf(|(x, y), occupied| {
        pieces.clear();
        layout.cut(Rect { x, y, width: 64, height: 64 }, (0, 0), &mut |piece| pieces.push(piece));
        for &piece in &pieces {
            let Piece { corner, source, target } = piece;
            let mut rows = [0; 64];
            for (row, word) in
                rows.iter_mut().zip(&occupied[target.1 as usize..]).take(source.height as usize)
            {
                *row = word >> target.0 & low_bits(source.width as usize);
            }
            let Some(cells) = bounds_of_bits(&rows) else { continue };
            let number = patches.store.find_or_add(corner)?;
            for (bit, plane) in planes.bits().iter().enumerate() {
                patches.method.add_bit(
                    &mut patches.store.patches[number].words,
                    bit,
                    plane.leaf_at((x, y)),
                    piece,
                );
            }
            let count = rows.iter().map(|row| i64::from(row.count_ones())).sum();
            patches.note_edit(number, moved(cells, (source.x, source.y)), count);
        }
        budget::check()
    })?;
    Ok(Box::new(patches))
}

impl<M: Method> Running for Patches<M> {
    fn advance(&mut self, progress: &mut Progress<'_>) -> Result<()> {
        let longest = if self.store.layout.is_twisted() { 1 } else { M::LONGEST_ROUND };
        let mut cycles = CycleSkipper::new(2 * STRIDE * longest);
        while !progress.remaining.is_zero() {
            let mut starts_odd = progress.generation.is_odd();
            let stepped = progress.cover(STRIDE * longest, |remaining| {
                while *remaining > 0 {
                    let generations = longest.min(*remaining);
                    self.step(Round { generations, starts_odd })?;
                    *remaining -= generations;
                    starts_odd ^= generations % 2 == 1;
                }
                Ok(())
            })?;
            let matches =
                |(count, copy): &(u64, Vec<_>)| *count == self.population && self.store.includes(copy);
            let copy = || {
                let bytes = (self.store.patches.len() * self.store.bytes_per_patch() / 2) as u64;
                let is_small = bytes <= MAX_COPIED_BYTES.min(budget::free_memory() / 4);
                is_small.then(|| (self.population, self.store.copy()))
            };
            cycles.after(stepped, progress, matches, copy);
            if self.is_still() {
                progress.record(&Int(&progress.remaining.0 / longest * longest));
            }
        }
        Ok(())
    }

    fn to_planes(&self) -> Planes {
        let mut canvas = StateCanvas::default();
        self.store.occupied().for_each(|patch| self.method.draw(&patch.words, patch.corner, &mut canvas));
        canvas.into_planes()
    }

    fn state(&self, cell: Cell) -> u8 {
        let corner = self.store.layout.corner_of(cell);
        self.store.number_at(corner).map_or(0, |number| {
            self.method.state(&self.store.patches[number].words, (cell.0 - corner.0, cell.1 - corner.1))
        })
    }

    fn try_set(&mut self, cell: Cell, state: u8) -> bool {
        let corner = self.store.layout.corner_of(cell);
        let is_near = cell.0.unsigned_abs().max(cell.1.unsigned_abs()) >> (MAX_LEVEL - 1) == 0;
        // Passing the memory limit is left to the next step, which can report it.
        let has_room = || budget::free_memory() > 2 * self.store.bytes_per_patch() as u64;
        if !is_near || (self.store.number_at(corner).is_none() && !has_room()) {
            return false;
        }
        let Ok(number) = self.store.find_or_add(corner) else { return false };
        let (words, (x, y)) = (&mut self.store.patches[number].words, (cell.0 - corner.0, cell.1 - corner.1));
        let gained = i64::from(state != 0) - i64::from(self.method.state(words, (x, y)) != 0);
        self.method.set_state(words, (x, y), state);
        self.note_edit(number, Rect { x, y, width: 1, height: 1 }, gained);
        true
    }

    fn count_states(&self) -> Option<Vec<u64>> {
        if self.method.states() == 2 {
            return Some(vec![0, self.population]);
        }
        let mut counts = vec![0; self.method.states()];
        self.store.occupied().for_each(|patch| self.method.count_states(&patch.words, &mut counts));
        Some(counts)
    }

    fn count_occupied(&self) -> Option<u64> {
        Some(self.population)
    }
}
