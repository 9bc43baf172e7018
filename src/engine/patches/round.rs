//! [`Patches`]: the cells, and a round of stepping those that could change.

use std::mem::take;

use rustc_hash::FxHashMap;

use super::layout::{Layout, around, moved, widened};
use super::method::{Method, Round, Update};
use super::store::Store;
use crate::budget;
use crate::engine::pool;
use crate::error::Result;
use crate::geometry::{Cell, Rect};
use crate::grid::Grid;

/// The nanoseconds of work that are worth another thread.
const EFFORT_PER_THREAD: u64 = if cfg!(test) { 500 } else { 30_000 };

pub(super) struct Patches<M: Method> {
    pub method: M,
    pub store: Store<M::Word>,
    pub population: u64,
    /// What the last round changed, in the grid's coordinates.
    changed: Vec<Rect>,
    /// What has been edited since, by the patch's top-left cell.
    edited: FxHashMap<Cell, Rect>,
    /// The generations in the last round.
    last_round: u64,
    updates: Vec<Update<M::Word>>,
    scratch: Vec<M::Scratch>,
}

impl<M: Method> Patches<M> {
    pub fn new(method: M, grid: Grid) -> Self {
        Self {
            store: Store::new(Layout { grid, size: method.size() }, method.length()),
            method,
            population: 0,
            changed: Vec::new(),
            edited: FxHashMap::default(),
            last_round: 1,
            updates: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// Takes note that some cells of a patch were edited, which made its population grow so much.
    pub fn note_edit(&mut self, number: usize, cells: Rect, gained: i64) {
        let patch = &mut self.store.patches[number];
        patch.population = patch.population.strict_add_signed(gained);
        self.population = self.population.strict_add_signed(gained);
        let cells = moved(cells, patch.corner);
        self.edited
            .entry(patch.corner)
            .and_modify(|edited| *edited = around(*edited, cells))
            .or_insert(cells);
    }

    /// Whether more rounds as long as the last would change nothing.
    pub fn is_still(&self) -> bool {
        self.changed.is_empty() && self.edited.is_empty() && !self.method.fills_empty_space()
    }

    /// After an error the cells are as they were.
    pub fn step(&mut self, round: Round) -> Result<()> {
        let mut updates = take(&mut self.updates);
        let result = self.list_updates(&mut updates, round).and_then(|()| self.compute(&mut updates, round));
        if result.is_ok() {
            self.changed.clear();
            if !self.edited.is_empty() {
                self.edited = FxHashMap::default();
            }
            self.last_round = round.generations;
        }
        for Update { patch: number, next, changed, gained, .. } in updates.drain(..) {
            let patch = &mut self.store.patches[number];
            (patch.spare, patch.update) = (next, None);
            match changed {
                _ if result.is_err() => {}
                Some(changed) => {
                    std::mem::swap(&mut patch.words, &mut patch.spare);
                    patch.population = patch.population.strict_add_signed(gained);
                    self.population = self.population.strict_add_signed(gained);
                    self.changed.push(moved(changed, patch.corner));
                }
                None if patch.population == 0 => self.store.remove(number),
                None => {}
            }
        }
        self.updates = updates;
        result
    }

    /// Finds the cells within reach of a change.
    fn list_updates(&mut self, updates: &mut Vec<Update<M::Word>>, round: Round) -> Result<()> {
        let Self { method, store, changed, edited, .. } = self;
        let (layout, generations) = (store.layout, round.generations as i64);
        let mut others = Vec::new();
        if let Some((width, height)) = layout.grid.size().filter(|_| method.fills_empty_space()) {
            let patches = ((width / layout.size.0) * (height / layout.size.1)) as u128;
            store.reserve(patches.saturating_sub(store.patches.len() as u128))?;
            others.push(Rect { x: 0, y: 0, width, height });
        } else if !round.generations.is_multiple_of(self.last_round) {
            // Cells that the last round left as they were may be oscillating.
            let whole = Rect { x: 0, y: 0, width: layout.size.0, height: layout.size.1 };
            others.extend(store.occupied().map(|patch| layout.clip(moved(whole, patch.corner))));
        }
        let reach = (method.reach().0 * generations, method.reach().1 * generations);
        for &cells in changed.iter().chain(edited.values()).chain(&others) {
            let mut result = budget::check();
            layout.for_each_piece(widened(cells, reach), |piece| {
                if result.is_ok() {
                    let found = store.find_or_add(piece.corner);
                    result = found.map(|number| add_update(updates, store, number, piece.source));
                }
            });
            result?;
        }
        Ok(())
    }

    fn compute(&mut self, updates: &mut [Update<M::Word>], round: Round) -> Result<()> {
        let Self { method, store, scratch, .. } = self;
        let effort: u64 = updates.iter().map(|update| method.effort(update.area, round)).sum();
        let threads = ((effort / EFFORT_PER_THREAD) as usize).min(updates.len()).clamp(1, budget::threads());
        if scratch.len() < threads {
            scratch.resize_with(threads, Default::default);
        }
        let work = |updates: &mut [Update<M::Word>], scratch: &mut M::Scratch| {
            let mut updates = updates.iter_mut();
            updates.try_for_each(|update| {
                budget::check().and_then(|()| method.update(store, update, round, scratch))
            })
        };
        if threads == 1 {
            return work(updates, &mut scratch[0]);
        }
        // In this order a patch and its neighbours mostly stay with one thread, and in its cache.
        updates.sort_by_key(|update| {
            let (x, y) = store.patches[update.patch].corner;
            (y, x)
        });
        let shares = updates.chunks_mut(updates.len().div_ceil(threads)).zip(scratch);
        let mut shares: Vec<_> = shares.map(|(updates, scratch)| (updates, scratch, Ok(()))).collect();
        pool::for_each(&mut shares, |(updates, scratch, result)| *result = work(updates, scratch));
        shares.into_iter().try_for_each(|(.., result)| result)
    }
}

#[inline]
fn add_update<W>(updates: &mut Vec<Update<W>>, store: &mut Store<W>, number: usize, area: Rect) {
    let patch = &mut store.patches[number];
    if let Some(listed) = patch.update {
        updates[listed].area = around(updates[listed].area, area);
    } else {
        patch.update = Some(updates.len());
        updates.push(Update { patch: number, area, next: take(&mut patch.spare), changed: None, gained: 0 });
    }
}
