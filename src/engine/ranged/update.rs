//! [`Counter`]: one generation of an area of a patch.

use super::plan::Plan;
use super::sums::{RUN, Sum, first_cells, mask, run_at, run_at_mut};
use super::window::Window;
use crate::budget;
use crate::engine::kernel::Simd;
use crate::engine::patches::{Store, Update, around, moved};
use crate::error::Result;
use crate::geometry::Rect;
use crate::rule::{Counts, Ranged};

/// Under a plan that costs more, a large patch takes too long to go without polling the budget.
const COSTLY: usize = 100;

/// A rule, made ready to run. Its counts are the neighbours' totals, less the least that they can be.
pub(super) struct Counter<T> {
    pub plan: Plan,
    pub rule: Ranged,
    /// How much more each state weighs than state 0, if the rule gives them weights.
    state_weights: Option<[T; 256]>,
    /// The count in empty space.
    empty_count: T,
    /// For even and for odd generations.
    verdicts: [Verdict<T>; 2],
    last_state: u8,
    alternates: bool,
}

impl<T: Sum> Counter<T> {
    pub fn new(rule: &Ranged) -> Result<Self> {
        let (shape, (least, _)) = (rule.shape(), rule.limits());
        let weight = |state: usize| shape.state_weight(state as u8) - shape.state_weight(0);
        let verdict = |odd| {
            let counts = [&rule.outcomes(odd).birth, &rule.outcomes(odd).survival];
            Verdict::new(counts.map(|counts| counts.plus(-least)), shape.weight((0, 0)) * weight(1))
        };
        Ok(Self {
            plan: Plan::new(shape, size_of::<T>())?,
            rule: rule.clone(),
            state_weights: (!shape.state_weights.is_empty())
                .then(|| std::array::from_fn(|state| T::wrapped(weight(state)))),
            empty_count: T::wrapped(rule.empty_total() - least),
            verdicts: [false, true].map(verdict),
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
        window.prepare(
            store,
            moved(update.area, store.patches[update.patch].corner),
            self.rule.shape().reach(),
            &self.plan,
        )?;
        simd.vectorise(
            #[inline(always)]
            || {
                window.gather(store, self.state_weights.as_ref());
                window.take_running_sums(&self.plan)?;
                for x in (0..update.area.width).step_by(RUN) {
                    self.step_columns(store, update, x, &self.verdicts[usize::from(odd_generation)], window)?;
                }
                Ok(())
            },
        )
    }

    /// Steps a run's width of the area, from its column `x`.
    #[inline(always)]
    fn step_columns(
        &self,
        store: &Store<u8>,
        update: &mut Update<u8>,
        x: i64,
        verdict: &Verdict<T>,
        window: &Window<T>,
    ) -> Result<()> {
        let (patch, area, patch_width) = (&store.patches[update.patch], update.area, store.layout.size.0);
        let (words, spare) = (&*patch.words, &mut *update.next);
        let (in_area, last_state) = (first_cells((area.width - x) as usize), self.last_state);
        let is_top_flipped =
            self.rule.shape().is_flipped_at((patch.corner.0 + area.x + x, patch.corner.1 + area.y));
        // Under an alternating rule a cell that stayed may yet change, so every live cell counts as changed.
        let restless = mask(self.alternates);
        let (mut changed_columns, mut changed_rows, mut gained) = ([0; RUN], (i64::MAX, 0), [0i16; RUN]);
        for y in 0..area.height {
            if self.plan.cost > COSTLY {
                budget::check()?;
            }
            let place = ((area.y + y) * patch_width + area.x + x) as usize;
            let (before, mut after, mut changed) = (*run_at(words, place), *run_at(spare, place), [0; RUN]);
            let lives =
                verdict.of(&before, &window.totals((x, y), is_top_flipped != (y & 1 == 1), self.empty_count));
            for at in 0..RUN {
                let state = before[at];
                let older = state.wrapping_add(1) & !mask(state == 0) & !mask(state == last_state);
                let next = lives[at] & 1 | !lives[at] & older;
                after[at] = next & in_area[at] | after[at] & !in_area[at];
                changed[at] = (state ^ next | state & restless) & in_area[at];
            }
            *run_at_mut(spare, place) = after;
            if changed.iter().fold(0, |any, cell| any | cell) != 0 {
                changed_rows = (changed_rows.0.min(y), y);
                for at in 0..RUN {
                    changed_columns[at] |= changed[at];
                    let growth = mask(after[at] == 0).wrapping_sub(mask(before[at] == 0));
                    gained[at] = gained[at].wrapping_add((growth as i8).into());
                }
            }
        }
        let (top, bottom) = changed_rows;
        if top <= bottom {
            let (mut columns, mut total) = (0u64, 0);
            for at in 0..RUN {
                columns |= u64::from(changed_columns[at] != 0) << at;
                total += i32::from(gained[at] & i16::from(in_area[at] as i8));
            }
            let (left, right) = (i64::from(columns.trailing_zeros()), i64::from(columns.ilog2()));
            let cells = Rect { x: x + left, y: top, width: right - left + 1, height: bottom - top + 1 };
            let cells = moved(cells, (area.x, area.y));
            update.changed = Some(update.changed.map_or(cells, |changed| around(changed, cells)));
            update.gained += i64::from(total);
        }
        Ok(())
    }
}

/// Beyond this many spans, looking each total up is quicker than comparing it with them all.
const MOST_SPANS: usize = 32;

/// Higher totals are searched for.
const TABLE_LENGTH: i64 = 1 << 16;

pub(super) enum Verdict<T> {
    /// A state, the least total of a span, and how much higher its most is.
    Spans(Vec<(u8, T, T)>),
    Table(Table<T>),
}

pub(super) struct Table<T> {
    /// Birth and survival.
    counts: [Counts; 2],
    /// For each count, a bit for birth and a bit for survival.
    bits: Vec<u8>,
    own_weight: T,
}

impl<T: Sum> Verdict<T> {
    /// `counts` are those of birth and of survival, none negative. The total of a cell in state 1 is higher
    /// than its count by `own_weight`.
    pub fn new(counts: [Counts; 2], own_weight: i64) -> Self {
        let spans = |state: u8| {
            let own = own_weight * i64::from(state);
            let span =
                move |&(least, most): &(i64, i64)| (state, T::wrapped(least + own), T::wrapped(most - least));
            counts[usize::from(state)].spans().iter().map(span)
        };
        let spans: Vec<_> = spans(0).chain(spans(1)).collect();
        if spans.len() <= MOST_SPANS {
            return Self::Spans(spans);
        }
        let highest = counts.iter().flat_map(Counts::spans).fold(0, |highest, &(_, most)| most.max(highest));
        let bits = (0..TABLE_LENGTH.min(highest + 1)).map(|count| bits_for(&counts, count)).collect();
        Self::Table(Table { counts, bits, own_weight: T::wrapped(own_weight) })
    }

    /// A mask for each cell, set if it is in state 1 next.
    #[inline(always)]
    pub fn of(&self, states: &[u8; RUN], totals: &[T; RUN]) -> [u8; RUN] {
        let mut lives = [0; RUN];
        match self {
            Self::Spans(spans) => {
                for &(state, least, extent) in spans {
                    for at in 0..RUN {
                        lives[at] |= mask(states[at] == state) & mask(totals[at].minus(least) <= extent);
                    }
                }
            }
            Self::Table(table) => {
                let mut counts = *totals;
                for (count, &state) in counts.iter_mut().zip(states) {
                    *count = count.minus(table.own_weight.times(u8::from(state == 1).into()));
                }
                let bits = table.look_up(&counts);
                for at in 0..RUN {
                    lives[at] = mask(bits[at] & (mask(states[at] == 0) & 1 | mask(states[at] == 1) & 2) != 0);
                }
            }
        }
        lives
    }
}

impl<T: Sum> Table<T> {
    #[inline(never)]
    fn look_up(&self, counts: &[T; RUN]) -> [u8; RUN] {
        std::array::from_fn(|at| {
            let count: i64 = counts[at].into();
            match self.bits.get(count as usize) {
                Some(&bits) => bits,
                None if count < TABLE_LENGTH => 0,
                None => bits_for(&self.counts, count),
            }
        })
    }
}

fn bits_for([birth, survival]: &[Counts; 2], count: i64) -> u8 {
    u8::from(birth.contains(count)) | u8::from(survival.contains(count)) << 1
}
