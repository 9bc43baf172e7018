//! [`Counter`]: one generation of an area of a patch.

use super::plan::{MARGIN, Plan};
use super::sums::{RUN, Sum, accumulate, add_up, run_at, run_at_mut};
use super::verdict::Verdict;
use crate::budget;
use crate::engine::kernel::Simd;
use crate::engine::patches::{Piece, Store, Update, around, moved, widened};
use crate::error::Result;
use crate::geometry::{Cell, Rect};
use crate::rule::{Counts, Ranged};

/// Under a plan that costs more, a large patch takes too long to go without polling the budget.
const COSTLY: usize = 50;

/// A rule, made ready to run. Its totals are those of the neighbours, less the least that they can give.
pub(super) struct Counter<T> {
    pub plan: Plan,
    reach: Cell,
    /// How much more each state weighs than state 0, unless that is 1 for state 1 and 0 for the others.
    state_weights: Option<[T; 256]>,
    /// The total in empty space.
    empty_total: T,
    /// What the plan adds for the cell itself, in state 1.
    own_weight: T,
    /// Birth and survival, in even and in odd generations.
    verdicts: [[Verdict<T>; 2]; 2],
    last_state: u8,
    alternates: bool,
}

/// The cells that an area can see.
#[derive(Default)]
pub(super) struct Window<T> {
    pieces: Vec<(usize, Piece)>,
    /// From one row to the next.
    stride: usize,
    /// Whole runs, with at least one after the last row.
    states: Vec<u8>,
    /// A margin, and then a running sum for each of `states`.
    sums: Vec<T>,
    /// The plan's terms, as places in `sums` for the area's top-left cell.
    terms: Vec<Vec<(i64, Vec<usize>)>>,
}

impl<T: Sum> Counter<T> {
    pub fn new(rule: &Ranged) -> Result<Self> {
        let (shape, (least, _)) = (rule.shape(), rule.limits());
        let weight = |state: usize| shape.state_weight(state as u8) - shape.state_weight(0);
        let verdict = |counts: &Counts| Verdict::new(counts.plus(-least));
        Ok(Self {
            plan: Plan::new(shape, size_of::<T>())?,
            reach: shape.reach(),
            state_weights: (!shape.state_weights.is_empty())
                .then(|| std::array::from_fn(|state| T::wrapped(weight(state)))),
            empty_total: T::wrapped(rule.empty_total() - least),
            own_weight: T::wrapped(shape.weight((0, 0)) * weight(1)),
            verdicts: [false, true]
                .map(|odd| [&rule.outcomes(odd).birth, &rule.outcomes(odd).survival].map(verdict)),
            last_state: (rule.states() - 1) as u8,
            alternates: rule.alternates(),
        })
    }

    pub fn update(
        &self,
        simd: Simd,
        store: &Store<u8>,
        update: &mut Update<u8>,
        odd_generation: bool,
        window: &mut Window<T>,
    ) -> Result<()> {
        self.gather(store, moved(update.area, store.patches[update.patch].corner), window)?;
        simd.vectorise(
            #[inline(always)]
            || {
                self.take_running_sums(window)?;
                for x in (0..update.area.width).step_by(RUN) {
                    self.step_columns(store, update, x, odd_generation, window)?;
                }
                Ok(())
            },
        )
    }

    fn gather(&self, store: &Store<u8>, area: Rect, window: &mut Window<T>) -> Result<()> {
        let seen = widened(area, self.reach);
        let stride = (seen.width as usize).max(RUN + 1).next_multiple_of(32);
        let length = (stride * seen.height as usize + RUN).next_multiple_of(RUN);
        let margin = (MARGIN as usize * (stride + 1)).next_multiple_of(RUN);
        if margin + length > window.sums.capacity() {
            let bytes = (margin + length) * (1 + size_of::<T>());
            budget::reserve(bytes as u128, || "this Larger than Life pattern".into())?;
            (window.states, window.sums) =
                (Vec::with_capacity(margin + length), Vec::with_capacity(margin + length));
        }
        window.sums.resize(margin + length, T::default());
        window.states.clear();
        window.states.resize(length, 0);

        store.find_pieces(seen, &mut window.pieces);
        for &(number, Piece { source, target, .. }) in &window.pieces {
            let (width, patch_width) = (source.width as usize, store.layout.size.0 as usize);
            let from = &store.patches[number].words[source.y as usize * patch_width + source.x as usize..];
            let to = &mut window.states[target.1 as usize * stride + target.0 as usize..];
            for y in 0..source.height as usize {
                to[y * stride..][..width].copy_from_slice(&from[y * patch_width..][..width]);
            }
        }
        if window.stride != stride {
            let place = |&(dx, dy): &Cell| {
                (margin as i64 + (self.reach.1 + dy) * stride as i64 + self.reach.0 + dx) as usize
            };
            let places =
                |(factor, offsets): &(i64, Vec<Cell>)| (*factor, offsets.iter().map(place).collect());
            window.terms = self.plan.terms.iter().map(|terms| terms.iter().map(places).collect()).collect();
            window.stride = stride;
        }
        budget::check()
    }

    #[inline(always)]
    fn take_running_sums(&self, Window { states, sums, stride, .. }: &mut Window<T>) -> Result<()> {
        let margin = sums.len() - states.len();
        let cells = sums[margin..].iter_mut().zip(&*states);
        match &self.state_weights {
            Some(weights) => cells.for_each(|(sum, &state)| *sum = weights[usize::from(state)]),
            None => {
                for (sum, &state) in cells {
                    *sum = u8::from(state == 1).into();
                }
            }
        }
        for &(dx, dy) in self.plan.directions {
            budget::check()?;
            accumulate(sums, margin, (dy * *stride as i64 + dx) as usize);
        }
        Ok(())
    }

    /// Steps a run's width of the area, from its column `x`.
    #[inline(always)]
    fn step_columns(
        &self,
        store: &Store<u8>,
        update: &mut Update<u8>,
        x: i64,
        odd_generation: bool,
        window: &Window<T>,
    ) -> Result<()> {
        let (patch, area) = (&store.patches[update.patch], update.area);
        let [birth, survival] = &self.verdicts[usize::from(odd_generation)];
        let in_area: [u8; RUN] =
            std::array::from_fn(|at| if x + (at as i64) < area.width { u8::MAX } else { 0 });
        // Under an alternating rule a cell that stayed may yet change, so every live cell counts as changed.
        let restless = if self.alternates { u8::MAX } else { 0 };
        let (mut changed_columns, mut changed_rows, mut gained) = ([0; RUN], None, [0i16; RUN]);
        for y in 0..area.height {
            if self.plan.cost > COSTLY {
                budget::check()?;
            }
            let sums = &window.sums[y as usize * window.stride + x as usize..];
            let mut totals = add_up(sums, &window.terms[0], self.empty_total);
            if let Some(terms) = window.terms.get(1) {
                let flipped = add_up(sums, terms, self.empty_total);
                let first = ((patch.corner.0 + area.x + x) ^ (patch.corner.1 + area.y + y)) as u8;
                for (at, (total, flipped)) in totals.iter_mut().zip(&flipped).enumerate() {
                    *total = if (first ^ at as u8) & 1 == 1 { *flipped } else { *total };
                }
            }
            let place = ((area.y + y) * store.layout.size.0 + area.x + x) as usize;
            let before = *run_at(&patch.words, place);
            for (total, &state) in totals.iter_mut().zip(&before) {
                *total = total.minus(if state == 1 { self.own_weight } else { T::default() });
            }
            let (born, survives) = (birth.of(&totals), survival.of(&totals));

            let (mut after, mut changed) = (*run_at(&update.next, place), [0; RUN]);
            for at in 0..RUN {
                let state = before[at];
                let older = if state == self.last_state { 0 } else { state.wrapping_add(1) };
                let kept = if (state == 1) & (survives[at] != 0) { 1 } else { older };
                let next = if state == 0 { born[at] } else { kept };
                after[at] = next & in_area[at] | after[at] & !in_area[at];
                changed[at] = (state ^ next | state & restless) & in_area[at];
                changed_columns[at] |= changed[at];
                gained[at] = gained[at].wrapping_add(i16::from(i8::from(next != 0) - i8::from(state != 0)));
            }
            *run_at_mut(&mut update.next, place) = after;
            if changed.iter().fold(0, |any, cell| any | cell) != 0 {
                changed_rows = Some((changed_rows.map_or(y, |(first, _)| first), y));
            }
        }
        if let Some(rows) = changed_rows {
            record(update, x, rows, changed_columns, gained);
        }
        Ok(())
    }
}

/// Adds what changed in a run's width of the area, from its column `x`.
fn record(
    update: &mut Update<u8>,
    x: i64,
    (top, bottom): (i64, i64),
    columns: [u8; RUN],
    gained: [i16; RUN],
) {
    let left = columns.iter().position(|&changed| changed != 0).unwrap_or(0);
    let right = columns.iter().rposition(|&changed| changed != 0).unwrap_or(0);
    let cells =
        Rect { x: x + left as i64, y: top, width: (right - left + 1) as i64, height: bottom - top + 1 };
    let cells = moved(cells, (update.area.x, update.area.y));
    update.changed = Some(update.changed.map_or(cells, |changed| around(changed, cells)));
    update.gained += i64::from(gained[left..=right].iter().map(|&gained| i32::from(gained)).sum::<i32>());
}
