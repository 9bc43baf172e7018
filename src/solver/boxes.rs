//! Sharing the work between the whole box and smaller ones inside it.
//!
//! A small pattern is much harder to come upon in a large box, and nothing tells beforehand which box is the
//! smallest with an answer. So smaller boxes are searched all along, each for its share of the turns that the
//! whole box has had. Those that hold no unfinished box get the most.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::cycle::Cycle;
use super::search::{Event, Plan, Search, break_if};
use super::symmetry::TRANSPOSE;
use crate::budget;
use crate::error::Result;
use crate::geometry::Cell;

/// A box whose shorter side is longer than this is no easier than any other.
const LONGEST_SHORT_SIDE: i64 = 32;
/// A square up to this size is cheap enough to try for a ship, to which it gives a tidier answer than a long box.
const SMALL_SQUARE: i64 = 6;
/// The most turns that the smaller boxes get, all together, for each of the whole box's.
const LARGEST_SHARE: f64 = 4.0;
/// Building a puzzle of so many cells takes about a turn.
const CELLS_PER_TURN: i64 = 512;

type Size = (i64, i64);
type Found<'a> = &'a mut dyn FnMut(Vec<Cell>) -> Result<ControlFlow<()>>;

/// Hands solutions to `found` until it breaks or there are no more. One may come several times.
pub(super) fn search_boxes(whole: &Cycle, plan: Plan, found: Found<'_>) -> Result<()> {
    let result = take_turns(whole, plan, found);
    budget::report_dead_ends(None);
    result
}

fn take_turns(whole: &Cycle, plan: Plan, found: Found<'_>) -> Result<()> {
    let mut parts = Parts::of(whole, plan);
    // An easy answer comes before a large puzzle has even been built.
    let mut turns = turns_to_build(whole, whole.size);
    if parts.catch_up(turns, found)?.is_break() {
        return Ok(());
    }
    let Some(puzzle) = whole.puzzle()? else { return Ok(()) };
    let hear = |event| match event {
        Event::Found(cells) => found(cells),
        Event::Turn { dead_ends } => {
            (turns, parts.whole_dead_ends) = (turns + 1, dead_ends);
            budget::report_dead_ends(Some(parts.dead_ends + dead_ends));
            parts.catch_up(turns, found)
        }
    };
    Search::new(plan).run(&puzzle, hear).map(drop)
}

fn turns_to_build(whole: &Cycle, (width, height): Size) -> u64 {
    1 + (width * height * whole.period / CELLS_PER_TURN) as u64
}

/// A smaller box.
struct Part {
    corner: Cell,
    size: Size,
    /// Its share of the turns, once it holds no unfinished box.
    share: f64,
    /// How many unfinished boxes it holds.
    held: usize,
    search: Search,
    turns_taken: u64,
    /// The length of its next run. This doubles, since the SAT solver starts each from nothing.
    next_turns: u64,
}

impl Part {
    /// How many turns the whole box is to have had before the next run.
    fn due(&self) -> f64 {
        (self.turns_taken + self.next_turns) as f64 * (1 + self.held).pow(2) as f64 / self.share
    }
}

fn holds(outer: Size, inner: Size) -> bool {
    outer.0 >= inner.0 && outer.1 >= inner.1
}

/// The smaller boxes that may have solutions left.
struct Parts<'a> {
    whole: &'a Cycle,
    unfinished: Vec<Part>,
    turns_taken: u64,
    dead_ends: u64,
    whole_dead_ends: u64,
}

impl<'a> Parts<'a> {
    fn of(whole: &'a Cycle, plan: Plan) -> Self {
        let boxes = smaller_boxes(whole);
        let part = |&(corner, size): &(Cell, Size)| Part {
            corner,
            size,
            share: share(whole, size),
            held: boxes.iter().filter(|other| holds(size, other.1)).count() - 1,
            search: Search::new(plan),
            turns_taken: 0,
            next_turns: turns_to_build(whole, size),
        };
        Self {
            whole,
            unfinished: boxes.iter().map(part).collect(),
            turns_taken: 0,
            dead_ends: 0,
            whole_dead_ends: 0,
        }
    }

    /// Gives each the runs that are due once the whole box has had so many turns. Breaks if `found` does.
    fn catch_up(&mut self, turns: u64, found: Found<'_>) -> Result<ControlFlow<()>> {
        while (self.turns_taken as f64) < LARGEST_SHARE * turns as f64 {
            let first = self.unfinished.iter().map(Part::due).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            let Some((index, _)) = first.filter(|&(_, due)| due <= turns as f64) else { break };
            if self.run(index, found)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn run(&mut self, index: usize, found: Found<'_>) -> Result<ControlFlow<()>> {
        let part = &mut self.unfinished[index];
        let ((left, top), size, earlier_dead_ends) = (part.corner, part.size, self.dead_ends);
        let (mut turns_left, mut flow) = (part.next_turns, ControlFlow::Continue(()));
        self.turns_taken += part.next_turns;
        part.turns_taken += part.next_turns;
        part.next_turns = part.turns_taken;
        let hear = |event| match event {
            Event::Found(cells) => {
                flow = found(cells.into_iter().map(|(x, y)| (left + x, top + y)).collect())?;
                Ok(flow)
            }
            Event::Turn { dead_ends } => {
                (turns_left, self.dead_ends) = (turns_left - 1, earlier_dead_ends + dead_ends);
                budget::report_dead_ends(Some(self.dead_ends + self.whole_dead_ends));
                Ok(break_if(turns_left == 0))
            }
        };
        let puzzle = self.whole.within((left, top), size).puzzle()?;
        if puzzle.map_or(Ok(true), |puzzle| part.search.run(&puzzle, hear))? {
            let finished: Vec<_> = self.unfinished.extract_if(.., |part| holds(size, part.size)).collect();
            for part in &mut self.unfinished {
                part.held -= finished.iter().filter(|other| holds(part.size, other.size)).count();
            }
        }
        Ok(flow)
    }
}

/// The turns that a box gets for each of the whole box's. The less it saves, the fewer, down to none.
fn share(whole: &Cycle, size: Size) -> f64 {
    let short_and_long = |(a, b): Size| (a.min(b), a.max(b));
    if whole.shift == (0, 0) {
        let saving = (whole.size.0 * whole.size.1) as f64 / (size.0 * size.1) as f64 - 1.0;
        let (short, long) = short_and_long(size);
        // Few oscillators are long.
        return saving.min(LARGEST_SHARE) * if long >= 2 * short { 0.25 } else { 1.0 };
    }
    let [(short, long), (whole_short, whole_long)] =
        [size, whole.size].map(|size| short_and_long(whole.line_costs(size)));
    // With two lines to spare, a ship that is not held to the centre fits in so many more places that it is found
    // nearly as soon.
    let lines_saved = whole_short - short - if whole.symmetry.is_empty() { 2 } else { 0 };
    match lines_saved {
        1.. => (lines_saved as f64).min(LARGEST_SHARE),
        // In a box that is much too long, a search can be lost in a ship that never ends.
        _ if long >= 3 * short && 2 * whole_long >= 3 * long => 0.5,
        _ => 0.0,
    }
}

/// The shorter side decides most of the cost, so it takes every value, while the longer one doubles.
fn sizes_to_try(whole: &Cycle) -> BTreeSet<Size> {
    let ((width, height), (dx, dy)) = (whole.size, whole.shift);
    let is_free = whole.symmetry.is_empty() && !whole.has_fixed_cells();
    let is_either_way_alike = is_free && dx == dy && whole.keeps_rule(TRANSPOSE);
    let mut sizes = BTreeSet::new();
    for short in 3..=width.min(height).clamp(3, LONGEST_SHORT_SIDE) {
        if needs_square(whole) {
            sizes.insert((short, short));
            continue;
        }
        for long in (0..20).map(|doublings| short << doublings) {
            // Most of the work on a ship is in its first lines, so a short box costs nearly as much as a long one.
            if (dx, dy) != (0, 0) && long < 4 * short && long > short.min(SMALL_SQUARE) {
                continue;
            }
            let fit = |side: i64| if 3 * long > 2 * side && long > short { side } else { long.min(side) };
            if !is_either_way_alike || width >= height {
                sizes.insert((fit(width), short.min(height)));
            }
            if !is_either_way_alike || width < height {
                sizes.insert((short.min(width), fit(height)));
            }
        }
    }
    sizes
}

/// Whether its symmetry exchanges rows and columns.
fn needs_square(whole: &Cycle) -> bool {
    whole.symmetry.iter().any(|turn| turn.apply((1, 0)).0 == 0)
}

/// The corner and size of each box that is worth a search, the smallest first.
fn smaller_boxes(whole: &Cycle) -> Vec<(Cell, Size)> {
    let alive = whole.alive.iter().map(|&cell| (cell, cell)).reduce(|(low, high), (cell, _)| {
        ((low.0.min(cell.0), low.1.min(cell.1)), (high.0.max(cell.0), high.1.max(cell.1)))
    });
    // A mirror may need a side that is one longer.
    let place = |(width, height): Size| {
        let sizes = [(width, height), (width + 1, height), (width, height + 1), (width + 1, height + 1)];
        let is_allowed = |&size: &Size| holds(whole.size, size) && (size.0 == size.1 || !needs_square(whole));
        sizes.into_iter().filter(is_allowed).find_map(|size| Some((corner(whole, size, alive)?, size)))
    };
    let placed = sizes_to_try(whole).into_iter().filter_map(place);
    let mut boxes: Vec<_> = placed.filter(|&(_, size)| share(whole, size) > 0.0).collect();
    boxes.sort_unstable_by_key(|&(_, size)| (size.0 * size.1, size));
    boxes.dedup();
    boxes
}

/// Where a smaller box goes, if it can hold the first and last corner of `alive` and keep the whole box's symmetry.
fn corner(whole: &Cycle, size: Size, alive: Option<(Cell, Cell)>) -> Option<Cell> {
    let spare = (whole.size.0 - size.0, whole.size.1 - size.1);
    let best = match alive {
        Some((low, high)) => ((low.0 + high.0 + 1 - size.0) / 2, (low.1 + high.1 + 1 - size.1) / 2),
        // There it asks what a smaller whole box would.
        None if whole.has_fixed_cells() => (0, 0),
        None => (spare.0 / 2, spare.1 / 2),
    };
    let choices = |best: i64, spare: i64| [best.clamp(0, spare), spare / 2, (spare + 1) / 2];
    let corners = choices(best.0, spare.0).into_iter().flat_map(|x| choices(best.1, spare.1).map(|y| (x, y)));
    corners.into_iter().find(|&(left, top)| {
        // In half cells.
        let off_centre = (2 * left - spare.0, 2 * top - spare.1);
        let is_inside = |(x, y): Cell| (left..left + size.0).contains(&x) && (top..top + size.1).contains(&y);
        whole.symmetry.iter().all(|turn| turn.apply(off_centre) == off_centre)
            && alive.is_none_or(|(low, high)| is_inside(low) && is_inside(high))
    })
}
