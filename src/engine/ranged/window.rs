//! [`Window`]: running sums over all the cells that an area can see.

use super::plan::{MARGIN, Plan};
use super::sums::{RUN, Sum, accumulate, add_up, first_cells, mask, run_at, run_at_mut, take_differences};
use crate::budget;
use crate::engine::patches::{Piece, Store, widened};
use crate::error::Result;
use crate::geometry::{Cell, Rect};

#[derive(Default)]
pub(super) struct Window<T> {
    pieces: Vec<(usize, Piece)>,
    /// A margin, the rows, and two spare runs.
    sums: Vec<T>,
    /// Where the first row starts.
    start: usize,
    /// From one row to the next.
    stride: usize,
    /// The plan's terms, as places in `sums` for the area's top-left cell.
    terms: Vec<Vec<(i64, Vec<usize>)>>,
}

impl<T: Sum> Window<T> {
    /// Moves it over an area of the grid, and clears it.
    pub fn prepare(&mut self, store: &Store<u8>, area: Rect, reach: Cell, plan: &Plan) -> Result<()> {
        let seen = widened(area, reach);
        let stride = (seen.width as usize).max(RUN + 1).next_multiple_of(RUN);
        let (margin, rows) = (MARGIN as usize * (stride + RUN), stride * seen.height as usize + 2 * RUN);
        let most = RUN + margin + rows;
        self.sums.clear();
        if most > self.sums.capacity() {
            budget::reserve((most * size_of::<T>()) as u128, || "this Larger than Life pattern".into())?;
            self.sums = Vec::with_capacity(most);
        }
        // Rows that start on a cache line are quicker to pass over.
        let start = self.sums.as_ptr().align_offset(64).min(RUN) + margin;
        self.sums.resize(start + rows, T::default());
        store.find_pieces(seen, &mut self.pieces);
        if (self.start, self.stride) != (start, stride) {
            let place =
                |(dx, dy): Cell| (start as i64 + (reach.1 + dy) * stride as i64 + reach.0 + dx) as usize;
            self.terms.resize_with(plan.terms.len(), Vec::new);
            for (groups, terms) in self.terms.iter_mut().zip(&plan.terms) {
                groups.resize_with(terms.len(), Default::default);
                for (group, (factor, offsets)) in groups.iter_mut().zip(terms) {
                    group.0 = *factor;
                    group.1.clear();
                    group.1.extend(offsets.iter().copied().map(place));
                }
            }
            (self.start, self.stride) = (start, stride);
        }
        budget::check()
    }

    /// Fills it with what each cell weighs. Without a table, that is 1 for state 1 and 0 for the others.
    #[inline(always)]
    pub fn gather(&mut self, store: &Store<u8>, state_weights: Option<&[T; 256]>) {
        let (stride, patch_width) = (self.stride, store.layout.size.0 as usize);
        for &(number, Piece { source, target, .. }) in &self.pieces {
            let (width, height) = (source.width as usize, source.height as usize);
            let from = &store.patches[number].words[source.y as usize * patch_width + source.x as usize..];
            let to = &mut self.sums[self.start + target.1 as usize * stride + target.0 as usize..];
            if let Some(weights) = state_weights {
                for y in 0..height {
                    for (sum, &state) in to[y * stride..][..width].iter_mut().zip(&from[y * patch_width..]) {
                        *sum = weights[usize::from(state)];
                    }
                }
                continue;
            }
            for x in (0..width).step_by(RUN) {
                let in_piece = first_cells(width - x);
                for y in 0..height {
                    let (states, sums) = (*run_at(from, y * patch_width + x), run_at_mut(to, y * stride + x));
                    for at in 0..RUN {
                        sums[at] = sums[at].plus((mask(states[at] == 1) & in_piece[at] & 1).into());
                    }
                }
            }
        }
    }

    #[inline(always)]
    pub fn take_running_sums(&mut self, plan: &Plan) -> Result<()> {
        for &(dx, dy) in plan.directions {
            budget::check()?;
            accumulate(&mut self.sums, self.start, (dy * self.stride as i64 + dx) as usize);
        }
        if let Some(height) = plan.column_height {
            take_differences(&mut self.sums, self.start - self.stride, height as usize * self.stride);
        }
        Ok(())
    }

    /// The totals for the run that starts at a cell of the area, plus a constant. `starts_flipped` tells
    /// whether that cell has the shape upside down, if the cells are triangles.
    #[inline(always)]
    pub fn totals(&self, (x, y): Cell, starts_flipped: bool, constant: T) -> [T; RUN] {
        let sums = &self.sums[y as usize * self.stride + x as usize..];
        let mut totals = add_up(sums, &self.terms[0], constant);
        if let Some(terms) = self.terms.get(1) {
            let flipped = add_up(sums, terms, constant);
            for at in 0..RUN {
                let is_flipped = (at as u8 ^ u8::from(starts_flipped)) & 1;
                totals[at] = totals[at].plus(flipped[at].minus(totals[at]).times(is_flipped.into()));
            }
        }
        totals
    }
}
