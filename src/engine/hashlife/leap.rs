//! Gosper's recursion: the future of a square's centre, from the futures of nine smaller squares.
//!
//! The time goes on waiting for memory, so squares are worked out in batches: each stage is done for all of a batch,
//! and then their reads overlap. The parts that they lack make the batches of the level below.
//!
//! Any number of threads can run it at once, all from the root. A thread claims a square before it starts on
//! it, and passes over those that others have claimed. When only those are left, it goes into them and claims
//! their parts. So there is no queue and no lock, and no thread waits long for another's result: at worst
//! both work it out.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::arena::memo::{CLAIMED, Span, UNKNOWN};
use super::arena::squares::has_overlay;
use super::arena::{Arena, Id, Writer, is_overlay};
use super::halt::Halt;
use super::leaf::{Leaf, LeafRule};
use super::streams;
use super::streams::lanes::Heading;
use super::terms::{BATCH_SIZE, Limits, Record, Stride};
use crate::budget;

/// Squares between looks at the limits.
pub(super) const VISITS_PER_CHECK: u64 = 64;

/// A sample is of at least this level, which has room for streams that lie some way apart.
pub(super) const SAMPLED_LEVEL: u32 = 10;

/// In smaller squares, seeing whether layers meet takes as long as stepping them together.
const LOWEST_PARTED_LEVEL: u32 = 8;

/// How often a thread looks for another's result before it joins in.
const LOOKS_BEFORE_HELPING: u32 = 20;

/// One thread's part in a leap. `SHARED` says whether there are others.
///
/// `record.unfinished` is its stack, and a batch is a range of that. So a halt leaves there all that a collection must keep.
pub(super) struct Leap<'a, R: LeafRule, const SHARED: bool> {
    pub record: Record,
    writer: Writer<'a, R::Leaf>,
    rule: &'a R,
    stride: Stride,
    limits: &'a Limits,
    batch_size: usize,
    next_check: u64,
    /// In the order to try them.
    headings: [Heading; 4],
    /// Room for squares in fours, and for what is made of them. Neither lasts through a call for the level below.
    groups: Vec<Id>,
    made: Vec<Id>,
}

impl<'a, R: LeafRule, const SHARED: bool> Leap<'a, R, SHARED> {
    pub fn new(
        arena: &'a Arena<R::Leaf>,
        rule: &'a R,
        stride: Stride,
        limits: &'a Limits,
        batch_size: usize,
    ) -> Self {
        Self {
            record: Record::default(),
            writer: arena.writer(SHARED),
            rule,
            stride,
            limits,
            batch_size,
            next_check: VISITS_PER_CHECK,
            headings: Heading::SECOND_LAYER,
            groups: vec![0; 5 * 4 * batch_size],
            made: vec![0; 9 * batch_size],
        }
    }

    #[inline(always)]
    fn span(&self, level: u32) -> Span {
        if level - 2 <= self.stride.exponent { Span::Full } else { Span::Partial }
    }

    pub fn future(&mut self, id: Id, level: u32) -> Result<Id, Halt> {
        self.record.unfinished.push(id);
        self.learn_futures(0, level)?;
        Ok(self.writer.arena.memo(id).get(self.span(level)))
    }

    /// Afterwards the future is known of each unfinished square from the `first` on.
    #[inline(always)]
    fn learn_futures(&mut self, first: usize, level: u32) -> Result<(), Halt> {
        let (arena, span, end) = (self.writer.arena, self.span(level), self.record.unfinished.len());
        // Which of them are known is too irregular to branch on.
        let (squares, made, mut count) = (&self.record.unfinished[first..], &mut self.made[..], 0);
        for &id in squares {
            made[count] = id;
            count += usize::from(arena.memo(id).get(span) >= CLAIMED);
        }
        if count > 0 {
            self.record.unfinished.extend_from_slice(&made[..count]);
            self.work_out_unknown(end..end + count, level)?;
            self.record.unfinished.truncate(end);
        }
        Ok(())
    }

    #[inline(never)]
    fn work_out_unknown(&mut self, unknown: Range<usize>, level: u32) -> Result<(), Halt> {
        let (arena, span) = (self.writer.arena, self.span(level));
        let mut has_passed_over = false;
        // A claim also keeps a square from being in a batch twice.
        self.in_batches(unknown.clone(), level, |id| {
            let is_ours = arena.memo(id).claim(span, SHARED);
            has_passed_over |= !is_ours;
            is_ours
        })?;
        if !has_passed_over {
            return Ok(());
        }
        // Most squares take no longer than it would to join in.
        let mut looks = if SHARED { LOOKS_BEFORE_HELPING } else { 0 };
        self.in_batches(unknown, level, |id| {
            while looks > 0 && arena.memo(id).get(span) >= CLAIMED {
                looks -= 1;
                std::hint::spin_loop();
            }
            arena.memo(id).get(span) >= CLAIMED
        })
    }

    /// Works out the `squares`, which end the stack, that `take` says yes to.
    #[inline(always)]
    fn in_batches(
        &mut self,
        mut squares: Range<usize>,
        level: u32,
        mut take: impl FnMut(Id) -> bool,
    ) -> Result<(), Halt> {
        while !squares.is_empty() {
            let unfinished = &mut self.record.unfinished;
            while unfinished.len() < squares.end + self.batch_size
                && let Some(at) = squares.next()
            {
                let id = unfinished[at];
                if take(id) {
                    unfinished.push(id);
                }
            }
            let batch = squares.end..unfinished.len();
            if !batch.is_empty() {
                self.work_out(batch.clone(), level).inspect_err(|_| self.give_up(batch, level))?;
                self.record.unfinished.truncate(squares.end);
            }
        }
        Ok(())
    }

    /// Frees a batch for the next attempt.
    #[cold]
    fn give_up(&mut self, batch: Range<usize>, level: u32) {
        let (arena, span, batch) = (self.writer.arena, self.span(level), &self.record.unfinished[batch]);
        batch.iter().for_each(|&id| _ = arena.memo(id).try_mark(span, CLAIMED, UNKNOWN));
        if level >= SAMPLED_LEVEL {
            self.record.sample.get_or_insert((batch[self.record.visits as usize % batch.len()], level));
        }
    }

    #[inline(always)]
    fn work_out(&mut self, mut batch: Range<usize>, level: u32) -> Result<(), Halt> {
        if has_overlay(&self.record.unfinished[batch.clone()]) {
            batch = self.step_overlays(batch, level)?;
        }
        match level {
            _ if batch.is_empty() => Ok(()),
            _ if level == R::Leaf::PARENT_LEVEL => self.step_leaves(batch),
            _ => self.step_parts(batch, level),
        }
    }

    #[inline(always)]
    fn remember(&mut self, at: usize, span: Span, future: Id) {
        let id = self.record.unfinished[at];
        self.writer.arena.memo(id).set(span, future);
        if span == Span::Partial {
            self.record.partials.push(id);
        }
    }

    #[inline(never)]
    fn step_leaves(&mut self, batch: Range<usize>) -> Result<(), Halt> {
        let Stride { exponent, odd_start, parts_streams } = self.stride;
        let generations = 1 << exponent.min(R::Leaf::PARENT_LEVEL - 2);
        let (arena, span) = (self.writer.arena, self.span(R::Leaf::PARENT_LEVEL));
        for &id in &self.record.unfinished[batch.clone()] {
            arena.children(id).into_iter().for_each(|leaf| arena.prefetch_leaf(leaf));
        }
        for at in batch {
            let leaves = arena.leaves(arena.children(self.record.unfinished[at]));
            let future = if parts_streams {
                let [first, second] = self.rule.evolve_apart(&leaves, generations, odd_start);
                let layers = [self.writer.add_leaf(&first)?, self.writer.add_leaf(&second)?];
                self.writer.overlay(layers)?
            } else {
                self.writer.add_leaf(&self.rule.evolve(&leaves, generations, odd_start))?
            };
            self.remember(at, span, future);
        }
        Ok(())
    }

    /// Steps the overlays that simpler squares can stand for. Returns the rest of the batch, which then ends the stack.
    #[inline(never)]
    fn step_overlays(&mut self, batch: Range<usize>, level: u32) -> Result<Range<usize>, Halt> {
        for at in batch.clone() {
            let simpler = self.simpler_squares(self.record.unfinished[at], level)?;
            self.record.unfinished.extend(simpler);
        }
        self.learn_futures(batch.end, level)?;
        let (arena, span, mut rest) = (self.writer.arena, self.span(level), batch.clone());
        for (at, first) in batch.clone().zip((batch.end..).step_by(2)) {
            let simpler = [self.record.unfinished[first], self.record.unfinished[first + 1]];
            let futures = simpler.map(|id| arena.memo(id).get(span));
            let future = match (simpler, futures.map(|id| arena.layers(id))) {
                ([0, _], _) => continue,
                ([_, 0], _) => futures[0],
                (_, [[first, 0], [0, second]]) => self.writer.overlay([first, second])?,
                // Something that only looks like a ship has changed layers.
                _ => continue,
            };
            self.remember(at, span, future);
            self.record.unfinished.swap(at, rest.start);
            rest.start += 1;
        }
        // The simpler squares stay on the stack, or after a collection their futures would be worked out again first.
        let first = self.record.unfinished.len();
        self.record.unfinished.extend_from_within(rest);
        Ok(first..self.record.unfinished.len())
    }

    /// An overlay's leaves merged, or each of its layers alone if they never meet. Otherwise both are empty.
    fn simpler_squares(&mut self, id: Id, level: u32) -> Result<[Id; 2], Halt> {
        let layers = self.writer.arena.layers(id);
        // Drifting is tested from an even generation.
        let may_part = layers[0] != 0 && self.stride.parts_streams && !self.stride.odd_start;
        Ok(match level {
            _ if !is_overlay(id) => [0; 2],
            _ if level == R::Leaf::PARENT_LEVEL => [self.writer.merge_leaves(layers)?, 0],
            LOWEST_PARTED_LEVEL.. if may_part && self.never_meet(layers, level)? => {
                [layers[0], self.writer.overlay([0, layers[1]])?]
            }
            _ => [0; 2],
        })
    }

    fn never_meet(&mut self, layers: [Id; 2], level: u32) -> Result<bool, Halt> {
        // In a large square, this may take as long as all the visits between two checks.
        if level > LOWEST_PARTED_LEVEL + 1 {
            self.check_limits()?;
        }
        streams::never_meet(&mut self.writer, self.rule, layers, level, &mut self.headings)
    }

    /// Nine parts of each square go halfway, and the four squares that those make go the rest, or stay if the span is partial.
    #[inline(never)]
    fn step_parts(&mut self, batch: Range<usize>, level: u32) -> Result<(), Halt> {
        if self.record.visits >= self.next_check {
            self.next_check = self.record.visits + VISITS_PER_CHECK;
            self.check_limits()?;
        }
        let (arena, rule, count, span) = (self.writer.arena, self.rule, batch.len(), self.span(level));
        let lower_span = self.span(level - 1);
        let future = |id| arena.memo(id).get(lower_span);

        let (parts, groups) = (&mut self.made[..9 * count], &mut self.groups);
        self.writer.in_layers(&self.record.unfinished[batch.clone()], parts, |writer, squares, parts| {
            writer.parts(squares, parts, groups)
        })?;
        self.record.unfinished.extend_from_slice(parts);
        self.learn_futures(batch.end, level - 1)?;

        let (corners, across) = self.record.unfinished[batch.end..].split_at(4 * count);
        let parts = corners.as_chunks::<4>().0.iter().zip(across.as_chunks::<5>().0);
        for (groups, (corners, across)) in self.groups.as_chunks_mut().0.iter_mut().zip(parts) {
            // `map` is not inlined here, which costs a twentieth of the time.
            let [nw, ne, sw, se]: [Id; 4] = std::array::from_fn(|i| future(corners[i]));
            let [n, w, middle, e, s]: [Id; 5] = std::array::from_fn(|i| future(across[i]));
            *groups = [nw, n, w, middle, n, ne, middle, e, w, middle, sw, s, middle, e, s, se];
        }
        let (groups, quarters) = (&self.groups[..16 * count], &mut self.made[..4 * count]);
        if span == Span::Full {
            let first = self.record.unfinished.len();
            self.writer.in_layers(groups, quarters, Writer::join_all)?;
            self.record.unfinished.extend_from_slice(quarters);
            self.learn_futures(first, level - 1)?;
            let quarters = self.made.iter_mut().zip(&self.record.unfinished[first..]);
            quarters.for_each(|(quarter, &id)| *quarter = future(id));
        } else {
            self.writer.in_layers(groups, quarters, |writer, groups, quarters| {
                centres(writer, rule, groups, quarters, level - 1)
            })?;
        }
        self.writer.in_layers(&self.made[..4 * count], &mut self.groups[..count], Writer::join_all)?;
        batch.enumerate().for_each(|(index, at)| self.remember(at, span, self.groups[index]));
        // Only now, so that going down the levels again after a halt does not count.
        self.record.visits += count as u64;
        Ok(())
    }

    #[cold]
    fn check_limits(&self) -> Result<(), Halt> {
        budget::check()?;
        let Limits { deadline, visits, is_over } = self.limits;
        let is_late = deadline.is_some_and(|deadline| Instant::now() > deadline);
        if is_late || self.record.visits >= *visits || is_over.load(Relaxed) {
            Err(Halt::Paused)
        } else {
            Ok(())
        }
    }
}

/// The central quarter of each group, with no time passing.
#[inline(never)]
fn centres<R: LeafRule>(
    writer: &mut Writer<'_, R::Leaf>,
    rule: &R,
    groups: &[Id],
    centres: &mut [Id],
    level: u32,
) -> Result<(), Halt> {
    let (arena, groups) = (writer.arena, groups.as_chunks().0);
    if level == R::Leaf::PARENT_LEVEL {
        for (centre, &leaves) in centres.iter_mut().zip(groups) {
            *centre = if leaves == [0; 4] {
                0
            } else {
                writer.add_leaf(&rule.evolve(&arena.leaves(leaves), 0, false))?
            };
        }
        return Ok(());
    }
    let inner = |&group| {
        let [nw, ne, sw, se] = arena.children_of(group);
        [nw[3], ne[2], sw[1], se[0]]
    };
    let inner: smallvec::SmallVec<[_; 4 * BATCH_SIZE]> = groups.iter().map(inner).collect();
    writer.join_all(inner.as_flattened(), centres)
}
