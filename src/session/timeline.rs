//! Finding any generation since an edit again, from a few checkpoints and replay.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::budget;
use crate::error::{Result, bail};
use crate::int::Int;
use crate::setting::Setting;

/// Edits wait to be replayed until they weigh as much as a copy of the world, or else this much.
const LEAST_COPY_BYTES: u64 = 128 * EDIT_BYTES;
/// What an edit weighs beside its event: its timeline, with room for the undo list.
const EDIT_BYTES: u64 = 2048;
/// A world has a past only if so many copies fit into memory: itself, its next generation, the last two edits, the one
/// being gone back to, and room for the rest.
const COPIES_FOR_HISTORY: u64 = 6;
const BYTES_COPIED_PER_NANOSECOND: u64 = 2;

const MAX_CHECKPOINTS: usize = 48;
/// Checkpoints take at most one part in this many of the memory limit.
const MEMORY_SHARE: u64 = 16;
/// A single one may take more.
const MEMORY_SHARE_OF_ONE: u64 = 10;
/// Checkpoints are at least this far apart, and take at most a fiftieth of the time.
const SHORTEST_GAP: Duration = Duration::from_millis(40);
const GAP_PER_COST: u32 = 50;

/// All that history needs of what it remembers. The same steps and events must always give the same world.
pub(crate) trait Replayable: Sized {
    /// All of the world, with its settings and generation. Its clones share their memory.
    type Snapshot: Clone;
    /// A change that is replayed rather than copied: a small edit, or a new setting.
    type Event: Clone;

    fn generation(&self) -> Int;
    /// One that fails rests at a whole generation.
    fn step(&mut self, generations: Int) -> Result<()>;
    /// One that fails changes nothing.
    fn apply(&mut self, event: &Self::Event) -> Result<()>;
    fn snapshot(&self) -> Self::Snapshot;
    fn resume(snapshot: &Self::Snapshot) -> Self;
    /// The memory that dropping a snapshot would free.
    fn bytes(snapshot: &Self::Snapshot) -> u64;
    /// Whether its steps draw on the seed.
    fn has_chance(&self) -> bool;

    /// Like `resume`, for a world that has something worth keeping.
    fn restore(&mut self, snapshot: &Self::Snapshot) {
        *self = Self::resume(snapshot);
    }

    /// The memory that an event holds beyond its own size.
    fn event_bytes(_: &Self::Event) -> u64 {
        0
    }

    /// What the first change after a snapshot must copy.
    fn copy_bytes(&self) -> u64 {
        0
    }

    /// Whether a snapshot would cost next to nothing just now.
    fn is_quick_to_copy(&self) -> bool {
        false
    }
}

/// A generation of a timeline.
pub(super) struct Moment<W: Replayable> {
    timeline: Rc<Timeline<W>>,
    pub generation: Int,
    /// How many of the timeline's settings belong to it, past or to come. The rest were made later, and undone.
    settings: usize,
}

/// The generations that follow one edit.
struct Timeline<W: Replayable> {
    origin: Rc<Origin<W>>,
    start: Int,
    /// The weight of the edits since the world was last copied.
    waiting: u64,
    /// When it was first stepped after that.
    first_stepped: Cell<Option<Instant>>,
    /// Each with its generation, in order.
    settings: RefCell<Vec<(Int, W::Event)>>,
    checkpoints: RefCell<Checkpoints<W::Snapshot>>,
    /// The world has gone back in it, so it may have a future that a new setting must not change.
    is_revisited: Cell<bool>,
}

enum Origin<W: Replayable> {
    Known(W::Snapshot),
    /// Copying a running world for each cell that is set would cost more than setting it.
    Edit(Moment<W>, W::Event),
    /// The world is too large to be copied.
    Forgotten,
}

/// A long chain of edits is dropped one by one, since recursion would overflow the stack.
impl<W: Replayable> Drop for Timeline<W> {
    fn drop(&mut self) {
        let mut origin = self.take_origin();
        while let Origin::Edit(mut before, _) = origin {
            origin = Rc::get_mut(&mut before.timeline).map_or(Origin::Forgotten, Self::take_origin);
        }
    }
}

impl<W: Replayable> Timeline<W> {
    /// Unless a fork shares it.
    fn take_origin(&mut self) -> Origin<W> {
        Rc::get_mut(&mut self.origin)
            .map_or(Origin::Forgotten, |own| std::mem::replace(own, Origin::Forgotten))
    }
}

fn has_room_for_history(world: &impl Replayable) -> bool {
    let bytes = world.copy_bytes();
    bytes == 0 || bytes <= budget::max_memory() / COPIES_FOR_HISTORY
}

/// The time from one copy of a world to the next, given how long its snapshot took.
fn gap_between_copies(world: &impl Replayable, taken: Duration) -> Duration {
    let to_come = Duration::from_nanos(world.copy_bytes() / BYTES_COPIED_PER_NANOSECOND);
    SHORTEST_GAP.max((taken + to_come) * GAP_PER_COST)
}

#[derive(Clone)]
struct Checkpoint<S> {
    generation: Int,
    /// How many of the timeline's settings it has had.
    settings: usize,
    snapshot: S,
    bytes: u64,
}

struct Checkpoints<S> {
    /// In order of generation.
    kept: Vec<Checkpoint<S>>,
    due: Option<Instant>,
    steps: u32,
}

impl<W: Replayable> Clone for Moment<W> {
    fn clone(&self) -> Self {
        self.at(self.generation.clone())
    }
}

impl<W: Replayable> Moment<W> {
    /// The first of a new timeline.
    pub fn start(world: &W) -> Self {
        let origin =
            if has_room_for_history(world) { Origin::Known(world.snapshot()) } else { Origin::Forgotten };
        Self::first(origin.into(), world.generation(), 0, None)
    }

    fn first(origin: Rc<Origin<W>>, start: Int, waiting: u64, first_stepped: Option<Instant>) -> Self {
        let checkpoints = Checkpoints { kept: Vec::new(), due: None, steps: 0 }.into();
        let (generation, (settings, is_revisited)) = (start.clone(), Default::default());
        let first_stepped = first_stepped.into();
        let timeline =
            Timeline { origin, start, waiting, first_stepped, settings, checkpoints, is_revisited };
        Self { timeline: timeline.into(), generation, settings: 0 }
    }

    pub fn at(&self, generation: Int) -> Self {
        Self { timeline: self.timeline.clone(), generation, settings: self.settings }
    }

    pub fn last_edit(&self) -> &Int {
        &self.timeline.start
    }

    pub fn after_edit(&self, event: W::Event, world: &W) -> Self {
        let (waiting, first_stepped) =
            (self.timeline.waiting + EDIT_BYTES + W::event_bytes(&event), self.timeline.first_stepped.get());
        // The steps between the edits would be replayed too.
        let is_slow_to_replay = self.generation != self.timeline.start
            && first_stepped.is_some_and(|then| then.elapsed() > gap_between_copies(world, Duration::ZERO));
        if world.is_quick_to_copy()
            || is_slow_to_replay
            || waiting > world.copy_bytes().max(LEAST_COPY_BYTES)
            || !has_room_for_history(world)
            || matches!(*self.timeline.origin, Origin::Forgotten)
        {
            return Self::start(world);
        }
        Self::first(Origin::Edit(self.clone(), event).into(), world.generation(), waiting, first_stepped)
    }

    pub fn after_setting(&self, event: W::Event, world: &W) -> Self {
        let past = self.settings_until(&self.generation);
        if past as u64 * EDIT_BYTES > budget::max_memory() / MEMORY_SHARE {
            return Self::start(world);
        }
        let may_have_future =
            self.timeline.is_revisited.get() || past < self.timeline.settings.borrow().len();
        let next = if may_have_future { self.fork(past) } else { self.clone() };
        next.timeline.settings.borrow_mut().push((self.generation.clone(), event));
        Self { settings: past + 1, ..next }
    }

    pub fn after_step(&self, world: &W) -> Self {
        let has_undone_settings = self.settings < self.timeline.settings.borrow().len();
        let generation = world.generation();
        let next =
            if has_undone_settings { self.fork(self.settings).at(generation) } else { self.at(generation) };
        if next.timeline.checkpoints.borrow_mut().is_due(world) {
            let started = Instant::now();
            next.add_checkpoint(world);
            let gap = gap_between_copies(world, started.elapsed());
            next.timeline.checkpoints.borrow_mut().due = Some(Instant::now() + gap);
        }
        next
    }

    /// This moment in a timeline of its own, which has the same past and the first few settings.
    fn fork(&self, settings: usize) -> Self {
        let old = &self.timeline;
        let new = Self::first(old.origin.clone(), old.start.clone(), old.waiting, old.first_stepped.get());
        new.timeline.settings.replace(old.settings.borrow()[..settings].into());
        let past = old.checkpoints.borrow().until(&self.generation, settings).into();
        new.timeline.checkpoints.borrow_mut().kept = past;
        Self { generation: self.generation.clone(), settings, ..new }
    }

    /// With the same past, and a future of its own.
    pub fn for_another_world(&self) -> Self {
        self.fork(self.settings)
    }

    pub fn forget_checkpoints(&self) {
        self.timeline.checkpoints.borrow_mut().kept.clear();
    }

    /// A timeline that the world has left keeps one checkpoint. Returns the bytes that only it holds.
    pub fn leave_for(&self, next: &Self) -> u64 {
        if Rc::ptr_eq(&self.timeline, &next.timeline) {
            return 0;
        }
        let kept = &mut self.timeline.checkpoints.borrow_mut().kept;
        kept.drain(..kept.len().saturating_sub(1));
        let origin = match &*self.timeline.origin {
            Origin::Known(snapshot) => W::bytes(snapshot),
            Origin::Edit(_, event) => W::event_bytes(event),
            Origin::Forgotten => 0,
        };
        origin + kept.first().map_or(0, |checkpoint| checkpoint.bytes)
    }

    pub fn has_settings_to_come(&self) -> bool {
        self.settings_until(&self.generation) < self.settings
    }

    fn settings_until(&self, generation: &Int) -> usize {
        self.timeline.settings.borrow()[..self.settings].partition_point(|(when, _)| when <= generation)
    }

    fn add_checkpoint(&self, world: &W) {
        let (generation, snapshot) = (world.generation(), world.snapshot());
        let (settings, bytes) = (self.settings_until(&generation), W::bytes(&snapshot));
        self.timeline.checkpoints.borrow_mut().add(Checkpoint { generation, settings, snapshot, bytes });
    }

    /// Steps a world that is at this moment, and makes the changes of setting that lie on the way.
    pub fn advance(&self, world: &mut W, generations: &Int) -> Result<()> {
        self.timeline.first_stepped.update(|first| first.or_else(|| Some(Instant::now())));
        match self.settings_until(&self.generation) {
            past if past == self.settings || generations.is_negative() => world.step(generations.clone()),
            past => self.replay(world, past, &(&self.generation + generations)),
        }
    }

    /// Takes a world that has had so many of the settings to a generation.
    fn replay(&self, world: &mut W, past: usize, generation: &Int) -> Result<()> {
        for (when, event) in &self.timeline.settings.borrow()[past..self.settings_until(generation)] {
            world.step(when - &world.generation())?;
            world.apply(event)?;
        }
        world.step(generation - &world.generation())
    }

    /// The world has come back to it, so its timeline may have a future that is no longer true.
    pub fn note_revisited(&self) {
        self.timeline.is_revisited.set(true);
    }

    /// The world as it was.
    pub fn visit(&self) -> Result<W::Snapshot> {
        let (mut moment, mut edits) = (self, Vec::new());
        let (mut world, mut past) = loop {
            let timeline = &moment.timeline;
            moment.note_revisited();
            let checkpoints = timeline.checkpoints.borrow();
            match (checkpoints.until(&moment.generation, moment.settings).last(), &*timeline.origin) {
                (Some(checkpoint), _) => break (W::resume(&checkpoint.snapshot), checkpoint.settings),
                (None, Origin::Known(snapshot)) => break (W::resume(snapshot), 0),
                (None, Origin::Edit(before, event)) => {
                    edits.push((before, event));
                    moment = before;
                }
                (None, Origin::Forgotten) => bail!(
                    "the model is too large to keep its past, which needs a memory limit of {COPIES_FOR_HISTORY} times its size ({})",
                    Setting::MaxMemory
                ),
            }
        };
        for (before, event) in edits.into_iter().rev() {
            before.replay(&mut world, std::mem::take(&mut past), &before.generation)?;
            world.apply(event)?;
        }
        // Whoever goes back once will go back again, so leave checkpoints ever closer to here.
        while let distance @ 5.. = (&self.generation - &world.generation()).clamped() {
            let stop = &self.generation - &(distance / 8).clamp(1, 512).into();
            self.replay(&mut world, past, &stop)?;
            self.add_checkpoint(&world);
            past = self.settings_until(&stop);
        }
        self.replay(&mut world, past, &self.generation)?;
        Ok(world.snapshot())
    }
}

impl<S> Checkpoints<S> {
    /// Counts a step.
    fn is_due(&mut self, world: &impl Replayable) -> bool {
        // Reading the clock would be a good part of a small board's step.
        self.steps = self.steps.wrapping_add(1);
        (self.steps <= 64 || self.steps.is_multiple_of(16))
            && Instant::now()
                >= *self.due.get_or_insert_with(|| Instant::now() + gap_between_copies(world, Duration::ZERO))
    }

    /// Those at or before a generation that have had at most so many settings.
    fn until(&self, generation: &Int, settings: usize) -> &[Checkpoint<S>] {
        &self.kept
            [..self.kept.partition_point(|old| old.generation <= *generation && old.settings <= settings)]
    }

    /// Thins out those furthest from the new one most.
    fn add(&mut self, new: Checkpoint<S>) {
        let newest = new.generation.clone();
        self.kept.insert(self.until(&newest, new.settings).len(), new);
        let allowed =
            |count| budget::max_memory() / if count == 1 { MEMORY_SHARE_OF_ONE } else { MEMORY_SHARE };
        while self.kept.len() > MAX_CHECKPOINTS
            || self.kept.iter().map(|old| old.bytes).sum::<u64>() > allowed(self.kept.len())
        {
            let generation = |index: usize| &self.kept[index].generation;
            let worth = |&index: &usize| match index {
                // Where only a few fit, the recent ones matter most.
                0 if self.kept.len() <= 3 => 0.0,
                0 => f64::INFINITY,
                _ => {
                    let gap = (generation(index) - generation(index - 1)).to_f64();
                    gap / ((generation(index) - &newest).to_f64().abs() + 1.0)
                }
            };
            let least = (0..self.kept.len()).min_by(|a, b| worth(a).total_cmp(&worth(b)));
            self.kept.remove(least.unwrap_or(0));
        }
    }
}
