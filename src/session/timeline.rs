//! Finding any generation since an edit again, from a few checkpoints and replay.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::board::Board;
use crate::budget;
use crate::error::Result;
use crate::geometry::Cell;
use crate::int::Int;
use crate::pattern::Pattern;

/// How many single cells may wait to be replayed before the board is copied instead.
const MAX_DEPTH: usize = 128;

const MAX_CHECKPOINTS: usize = 48;
/// Checkpoints take at most one part in this many of the memory limit.
const MEMORY_SHARE: u64 = 16;
/// Checkpoints are at least this far apart, and take at most a fiftieth of the time.
const SHORTEST_GAP: Duration = Duration::from_millis(40);
const GAP_PER_COST: u32 = 50;

#[derive(Clone)]
pub(super) struct Moment {
    pub timeline: Timeline,
    pub generation: Int,
}

/// The generations that follow one edit.
#[derive(Clone)]
pub(super) struct Timeline(Rc<Shared>);

struct Shared {
    origin: Origin,
    start: Int,
    depth: usize,
    later: RefCell<Checkpoints>,
}

enum Origin {
    Known(Pattern),
    /// Copying a running board for each cell that is set would cost more than setting it.
    Set(Moment, Cell, u8),
}

#[derive(Default)]
struct Checkpoints {
    /// In order of generation, each with its size.
    snapshots: Vec<(Pattern, u64)>,
    due: Option<Instant>,
    steps: u32,
}

impl Timeline {
    pub fn starting_at(board: &Board) -> Self {
        Self::new(Origin::Known(board.snapshot()), 0, board)
    }

    pub fn after_set(before: Moment, cell: Cell, state: u8, board: &Board) -> Self {
        let depth = before.timeline.0.depth + 1;
        if board.has_ready_tree() || depth > MAX_DEPTH {
            Self::starting_at(board)
        } else {
            Self::new(Origin::Set(before, cell, state), depth, board)
        }
    }

    fn new(origin: Origin, depth: usize, board: &Board) -> Self {
        Self(Rc::new(Shared { origin, start: board.generation(), depth, later: RefCell::default() }))
    }

    pub fn start(&self) -> &Int {
        &self.0.start
    }

    pub fn after_step(&self, board: &Board) {
        let mut later = self.0.later.borrow_mut();
        // Reading the clock would be a good part of a small board's step.
        later.steps = later.steps.wrapping_add(1);
        if later.steps > 64 && !later.steps.is_multiple_of(16) {
            return;
        }
        let now = Instant::now();
        if now >= *later.due.get_or_insert(now + SHORTEST_GAP) {
            later.add(board.snapshot());
            later.due = Some(Instant::now() + SHORTEST_GAP.max(now.elapsed() * GAP_PER_COST));
        }
    }

    /// Keeps one checkpoint, now that the board has left. Returns the bytes that only it holds.
    pub fn retire(&self) -> u64 {
        let snapshots = &mut self.0.later.borrow_mut().snapshots;
        snapshots.drain(..snapshots.len().saturating_sub(1));
        let origin =
            if let Origin::Known(snapshot) = &self.0.origin { snapshot.planes.own_bytes() } else { 0 };
        origin + snapshots.first().map_or(0, |(_, bytes)| *bytes)
    }
}

impl Checkpoints {
    /// The number of checkpoints at or before a generation.
    fn count_until(&self, generation: &Int) -> usize {
        self.snapshots.partition_point(|(snapshot, _)| snapshot.about.generation <= *generation)
    }

    /// Thins out those furthest from the new one most.
    fn add(&mut self, snapshot: Pattern) {
        let (newest, bytes) = (snapshot.about.generation.clone(), snapshot.planes.own_bytes());
        self.snapshots.insert(self.count_until(&newest), (snapshot, bytes));
        let allowed = budget::max_memory() / MEMORY_SHARE;
        while self.snapshots.len() > MAX_CHECKPOINTS
            || self.snapshots.iter().map(|(_, bytes)| bytes).sum::<u64>() > allowed
        {
            let generation = |index: usize| &self.snapshots[index].0.about.generation;
            let worth = |&index: &usize| {
                let gap = if index == 0 {
                    f64::INFINITY
                } else {
                    (generation(index) - generation(index - 1)).to_f64()
                };
                gap / ((generation(index) - &newest).to_f64().abs() + 1.0)
            };
            let least = (0..self.snapshots.len()).min_by(|a, b| worth(a).total_cmp(&worth(b)));
            self.snapshots.remove(least.unwrap_or(0));
        }
    }
}

impl Moment {
    pub fn snapshot(&self) -> Result<Pattern> {
        let shared = &self.timeline.0;
        let checkpoint = {
            let later = shared.later.borrow();
            later.snapshots[..later.count_until(&self.generation)]
                .last()
                .map(|(snapshot, _)| Board::resume(snapshot))
        };
        let mut board = match (checkpoint, &shared.origin) {
            (Some(board), _) => board,
            (None, Origin::Known(snapshot)) => Board::resume(snapshot),
            (None, Origin::Set(before, (x, y), state)) => {
                let mut board = Board::resume(&before.snapshot()?);
                board.set_state(*x, *y, *state)?;
                board
            }
        };
        // Whoever goes back once will go back again, so leave checkpoints ever closer to here.
        loop {
            let distance = &self.generation - &board.generation();
            if distance <= 4 {
                board.step(distance)?;
                return Ok(board.snapshot());
            }
            let short_by = (distance.clamped() / 8).clamp(1, 512);
            board.step(distance - short_by.into())?;
            shared.later.borrow_mut().add(board.snapshot());
        }
    }
}
