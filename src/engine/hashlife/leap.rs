//! Gosper's recursion: the future of a square's centre, from the futures of nine smaller squares.
//!
//! Any number of threads can run it at once, all from the root. A thread claims a square before it starts on
//! it, and passes over those that others have claimed. When only those are left, it goes into one and claims
//! parts of that. So there is no queue and no lock, and no thread waits long for another's result: at worst
//! both work it out.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::arena::memo::{CLAIMED, Span, UNKNOWN};
use super::arena::{Arena, Id, Writer, is_overlay, squares};
use super::halt::Halt;
use super::leaf::{Leaf, LeafRule};
use super::streams;
use super::streams::lanes::Heading;
use crate::budget;
use crate::engine::pool;

/// Squares between looks at the limits.
const VISITS_PER_CHECK: u64 = 64;

/// A sample is of at least this level, which has room for streams that lie some way apart.
pub(super) const SAMPLED_LEVEL: u32 = 10;

/// In smaller squares, seeing whether layers meet takes as long as stepping them together.
const LOWEST_PARTED_LEVEL: u32 = 8;

/// How often a thread looks for another's result before it joins in.
const LOOKS_BEFORE_HELPING: u32 = 20;

/// One jump of 2^`exponent` generations. `Partial` results hold only for one such.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Stride {
    pub exponent: u32,
    pub odd_start: bool,
    /// Whether leaves put the ships that go one way in a second layer.
    pub parts_streams: bool,
}

/// When the threads of a leap are to pause.
pub(super) struct Limits {
    pub deadline: Option<Instant>,
    /// The squares that each may work out.
    pub visits: u64,
    /// Set by the first thread to leave. It carries no data and may be seen late, so it is `Relaxed`.
    pub is_over: AtomicBool,
}

/// What a thread has done, besides adding to the arena.
#[derive(Default)]
pub(super) struct Record {
    /// The squares whose `Partial` result it set.
    pub partials: Vec<Id>,
    /// After a halt, the squares that it was working on.
    pub unfinished: Vec<Id>,
    /// The smallest of them that can be sampled, with its level.
    pub sample: Option<(Id, u32)>,
    pub visits: u64,
}

/// One thread's part in a leap. `SHARED` says whether there are others.
pub(super) struct Leap<'a, R: LeafRule, const SHARED: bool> {
    pub writer: Writer<'a, R::Leaf>,
    pub rule: &'a R,
    pub stride: Stride,
    pub limits: &'a Limits,
    pub record: Record,
    /// In the order to try them.
    pub headings: [Heading; 4],
}

impl<R: LeafRule, const SHARED: bool> Leap<'_, R, SHARED> {
    #[inline(always)]
    fn span(&self, level: u32) -> Span {
        if level - 2 <= self.stride.exponent { Span::Full } else { Span::Partial }
    }

    pub fn future(&mut self, id: Id, level: u32) -> Result<Id, Halt> {
        self.futures([id], level).map(|[result]| result)
    }

    #[inline(always)]
    fn futures<const N: usize>(&mut self, squares: [Id; N], level: u32) -> Result<[Id; N], Halt> {
        let (arena, span) = (self.writer.arena, self.span(level));
        let (mut results, mut missing) = ([0; N], 0);
        for i in 0..N {
            results[i] = arena.memo(squares[i]).get(span);
            missing |= u32::from(results[i] >= CLAIMED) << i;
        }
        if missing != 0 {
            self.fill_in(&squares, &mut results, missing, level)
                .inspect_err(|_| self.record.unfinished.extend(squares))?;
        }
        Ok(results)
    }

    /// Works out the results that have a bit in `missing`.
    #[inline(always)]
    fn fill_in(&mut self, squares: &[Id], results: &mut [Id], missing: u32, level: u32) -> Result<(), Halt> {
        let (arena, span) = (self.writer.arena, self.span(level));
        let each = |bits: u32| crate::geometry::set_bits(bits.into());
        if level > R::Leaf::PARENT_LEVEL && missing & (missing - 1) != 0 {
            self.prefetch(each(missing).map(|i| squares[i]), each(missing).skip(1).map(|i| squares[i]));
        }
        let is_worth_claiming = SHARED && level > R::Leaf::PARENT_LEVEL;
        let mut claimed_by_others = 0;
        for i in each(missing) {
            // It may be the same square as one before it.
            let memo = arena.memo(squares[i]);
            results[i] = match memo.get(span) {
                known if known < CLAIMED => known,
                mark if is_worth_claiming && (mark == CLAIMED || !memo.try_mark(span, UNKNOWN, CLAIMED)) => {
                    claimed_by_others |= 1 << i;
                    continue;
                }
                _ => self.work_out(squares[i], level).inspect_err(|_| {
                    memo.try_mark(span, CLAIMED, UNKNOWN);
                    if level >= SAMPLED_LEVEL {
                        self.record.sample.get_or_insert((squares[i], level));
                    }
                })?,
            };
        }
        for i in each(claimed_by_others) {
            results[i] = self.help_with(squares[i], level)?;
        }
        Ok(())
    }

    /// The time goes on waiting for memory, so the first reads for several squares are started together.
    #[inline(always)]
    fn prefetch(&self, squares: impl Iterator<Item = Id>, later: impl Iterator<Item = Id>) {
        let arena = self.writer.arena;
        for id in squares.filter(|&id| !is_overlay(id)) {
            arena.children(id).into_iter().for_each(|child| arena.prefetch_node(child));
        }
        for id in later.filter(|&id| !is_overlay(id)) {
            squares::across(arena, arena.children(id))
                .into_iter()
                .for_each(|group| arena.prefetch_join(group));
        }
    }

    /// The future of a square that another thread has claimed.
    #[inline(never)]
    fn help_with(&mut self, id: Id, level: u32) -> Result<Id, Halt> {
        // Most squares take no longer than it would to join in.
        for _ in 0..LOOKS_BEFORE_HELPING {
            match self.writer.arena.memo(id).get(self.span(level)) {
                known if known < CLAIMED => return Ok(known),
                _ => std::hint::spin_loop(),
            }
        }
        self.work_out(id, level)
    }

    #[inline(always)]
    fn work_out(&mut self, id: Id, level: u32) -> Result<Id, Halt> {
        let result = if is_overlay(id) {
            self.step_overlay(id, level)?
        } else if level == R::Leaf::PARENT_LEVEL {
            self.step_leaves(id)?
        } else {
            self.step_parts(id, level)?
        };
        let span = self.span(level);
        self.writer.arena.memo(id).set(span, result);
        if span == Span::Partial {
            self.record.partials.push(id);
        }
        Ok(result)
    }

    #[inline(never)]
    fn step_leaves(&mut self, id: Id) -> Result<Id, Halt> {
        let Stride { exponent, odd_start, parts_streams } = self.stride;
        let generations = 1 << exponent.min(R::Leaf::PARENT_LEVEL - 2);
        let leaves = self.writer.arena.leaves(self.writer.arena.children(id));
        if !parts_streams {
            return self.writer.add_leaf(&self.rule.evolve(&leaves, generations, odd_start));
        }
        let [first, second] = self.rule.evolve_apart(&leaves, generations, odd_start);
        let layers = [self.writer.add_leaf(&first)?, self.writer.add_leaf(&second)?];
        self.writer.overlay(layers)
    }

    #[inline(never)]
    fn step_overlay(&mut self, id: Id, level: u32) -> Result<Id, Halt> {
        let (arena, layers) = (self.writer.arena, self.writer.arena.layers(id));
        // Drifting is tested from an even generation.
        let may_part = layers[0] != 0 && self.stride.parts_streams && !self.stride.odd_start;
        let mut each_alone = [0; 2];
        if may_part && level >= LOWEST_PARTED_LEVEL && self.never_meet(layers, level)? {
            each_alone = [layers[0], self.writer.overlay([0, layers[1]])?];
            // Something that only looks like a ship may have changed layers.
            if let [[first, 0], [0, second]] = self.futures(each_alone, level)?.map(|id| arena.layers(id)) {
                return self.writer.overlay([first, second]);
            }
        }
        if level > R::Leaf::PARENT_LEVEL {
            return self.step_parts(id, level).inspect_err(|_| self.record.unfinished.extend(each_alone));
        }
        let merged = self.writer.merge_leaves(layers)?;
        self.future(merged, level)
    }

    fn never_meet(&mut self, layers: [Id; 2], level: u32) -> Result<bool, Halt> {
        // In a large square, this may take as long as all the visits between two checks.
        if level > LOWEST_PARTED_LEVEL + 1 {
            self.check_limits()?;
        }
        streams::never_meet(&mut self.writer, self.rule, layers, level, &mut self.headings)
    }

    #[inline(never)]
    fn step_parts(&mut self, id: Id, level: u32) -> Result<Id, Halt> {
        self.record.visits += 1;
        if self.record.visits.is_multiple_of(VISITS_PER_CHECK) {
            self.check_limits()?;
        }
        let nine = self.writer.nine(id)?;
        let halfway = self.futures(nine, level - 1)?;
        self.finish(halfway, level).inspect_err(|_| self.record.unfinished.extend(nine))
    }

    #[inline(always)]
    fn finish(&mut self, halfway: [Id; 9], level: u32) -> Result<Id, Halt> {
        let group = |i: usize| [halfway[i], halfway[i + 1], halfway[i + 3], halfway[i + 4]];
        let groups = [group(0), group(1), group(3), group(4)];
        let quarters = if self.span(level) == Span::Full {
            let four = self.writer.join_layers(groups)?;
            self.futures(four, level - 1)?
        } else if squares::has_overlay(&groups) {
            self.writer
                .in_both_layers(groups, |writer, groups| centres(writer, self.rule, groups, level - 1))?
        } else {
            centres(&mut self.writer, self.rule, groups, level - 1)?
        };
        if squares::has_overlay(&[quarters]) {
            return self.writer.join_layers([quarters]).map(|[result]| result);
        }
        self.writer.join(quarters)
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
    mut groups: [[Id; 4]; 4],
    level: u32,
) -> Result<[Id; 4], Halt> {
    if level == R::Leaf::PARENT_LEVEL {
        return crate::tree::try_quarters(|q| match groups[q] {
            [0, 0, 0, 0] => Ok(0),
            leaves => writer.add_leaf(&rule.evolve(&writer.arena.leaves(leaves), 0, false)),
        });
    }
    for group in &mut groups {
        let [nw, ne, sw, se] = writer.arena.children_of(*group);
        *group = [nw[3], ne[2], sw[1], se[0]];
    }
    writer.join_all(groups)
}

/// One attempt at a leap, on one thread or several, which lasts until it is done or any of them halts.
pub(super) struct Attempt<'a, R: LeafRule> {
    pub arena: &'a Arena<R::Leaf>,
    pub rule: &'a R,
    pub stride: Stride,
    pub limits: Limits,
}

impl<R: LeafRule> Attempt<'_, R> {
    /// The future of a square, and what all the threads have done.
    pub fn run(&self, id: Id, level: u32, threads: usize) -> (Result<Id, Halt>, Record) {
        if threads == 1 {
            return self.take_part::<false>(id, level);
        }
        // The pool starts and joins the threads, which orders all that they do with what is before and after.
        let mut parts: Vec<_> = (0..threads).map(|_| None).collect();
        pool::for_each(&mut parts, |part| *part = Some(self.take_part::<true>(id, level)));
        let (mut outcome, mut all) = (Err(Halt::Paused), Record::default());
        for (own_outcome, own) in parts.into_iter().flatten() {
            outcome = std::cmp::max_by_key(outcome, own_outcome, importance);
            all.partials.extend(own.partials);
            all.unfinished.extend(own.unfinished);
            all.sample = all.sample.or(own.sample);
            all.visits += own.visits;
        }
        (outcome, all)
    }

    fn take_part<const SHARED: bool>(&self, id: Id, level: u32) -> (Result<Id, Halt>, Record) {
        let Self { arena, rule, stride, ref limits } = *self;
        let mut leap = Leap::<R, SHARED> {
            writer: arena.writer(SHARED),
            rule,
            stride,
            limits,
            record: Record::default(),
            headings: Heading::SECOND_LAYER,
        };
        let outcome = leap.future(id, level);
        limits.is_over.store(true, Relaxed);
        (outcome, leap.record)
    }
}

/// Of the threads' outcomes, the most important is the attempt's.
fn importance(outcome: &Result<Id, Halt>) -> u8 {
    match outcome {
        Err(Halt::Paused) => 0,
        Err(Halt::Full) => 1,
        Ok(_) => 2,
        Err(Halt::Failed(_)) => 3,
    }
}
