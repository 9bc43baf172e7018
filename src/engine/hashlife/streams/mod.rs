//! Telling when two streams of spaceships pass each other untouched. The idea is Adam P. Goucher's StreamLife.
//!
//! Where two streams go opposite ways, each new alignment of them is a new square. So ships that go one way
//! are put in the second layer of an overlay, and layers that cannot meet are stepped each on its own.
//!
//! A square *drifts* if four generations only move its cells by a heading, as far as they can be told. A
//! cell's future depends on nothing but the cells near it, so a square drifts if its overlapping parts do, and
//! then it goes on drifting for as long as it can be told, and keeps to its lanes. Two such layers, in lanes
//! out of each other's reach, never have a cell with neighbours in both. That holds under any rule.

pub(super) mod lanes;
pub(super) mod layering;

use self::lanes::{Heading, LaneRuns};
use super::arena::memo::{Span, UNKNOWN};
use super::arena::squares::PLACES_OF_PARTS;
use super::arena::{Id, Writer};
use super::halt::Halt;
use super::leaf::{Leaf, LeafRule};
use crate::budget;

/// Stands for the list of a square's lanes when it does not drift. No list has this number, and notes are
/// never claimed.
const DOES_NOT_DRIFT: Id = UNKNOWN - 1;

/// A square with more runs of lanes, or one whose lanes would overflow, is treated as not drifting.
const MOST_RUNS: usize = 64;
const HIGHEST_LEVEL: u32 = 29;

/// One question may look into this many new squares. A collection forgets the notes, so a longer search might
/// never end. The smaller squares that are asked about instead find the notes that it made.
const MOST_NEW_SQUARES: u32 = 2048;

/// Whether two layers are shown to drift in opposite directions, out of each other's reach. A heading that
/// fits the second is moved to the front of the `headings`, since the next square probably has the same.
pub(crate) fn never_meet<R: LeafRule>(
    writer: &mut Writer<'_, R::Leaf>,
    rule: &R,
    layers: [Id; 2],
    level: u32,
    headings: &mut [Heading],
) -> Result<bool, Halt> {
    match (LaneFinder { writer, rule, squares_left: MOST_NEW_SQUARES }).are_clear(layers, level, headings) {
        Err(Halt::Paused) => Ok(false),
        outcome => outcome,
    }
}

/// It pauses when it has no squares left.
struct LaneFinder<'a, 'w, R: LeafRule> {
    writer: &'a mut Writer<'w, R::Leaf>,
    rule: &'a R,
    squares_left: u32,
}

impl<R: LeafRule> LaneFinder<'_, '_, R> {
    fn are_clear(
        &mut self,
        [first, second]: [Id; 2],
        level: u32,
        headings: &mut [Heading],
    ) -> Result<bool, Halt> {
        let arena = self.writer.arena;
        let read = |list| LaneRuns(arena.list(list).collect());
        for i in 0..headings.len() {
            let heading = headings[i];
            let taken = self.lanes(second, level, heading)?;
            if taken != DOES_NOT_DRIFT {
                headings.swap(0, i);
                let wanted = self.lanes(first, level, heading.opposite())?;
                return Ok(wanted != DOES_NOT_DRIFT && read(wanted).are_clear_of(&read(taken), heading));
            }
        }
        Ok(false)
    }

    /// The list of the lanes that a node's cells touch as they drift, counted from its top-left corner.
    fn lanes(&mut self, id: Id, level: u32, heading: Heading) -> Result<Id, Halt> {
        if id == 0 || level > HIGHEST_LEVEL {
            return Ok(if id == 0 { 0 } else { DOES_NOT_DRIFT });
        }
        let (arena, note) = (self.writer.arena, self.writer.note(id, heading.number())?);
        let mut list = note.get(Span::Full);
        if list == UNKNOWN {
            budget::check()?;
            self.squares_left = self.squares_left.checked_sub(1).ok_or(Halt::Paused)?;
            let mut found = if level == R::Leaf::PARENT_LEVEL {
                self.rule.lanes(&arena.leaves(arena.children(id)), heading)
            } else {
                self.lanes_of_parts(id, level, heading)?
            };
            found.iter_mut().for_each(|found| found.tidy(heading));
            let found = found.filter(|found| found.0.len() <= MOST_RUNS);
            list = found.map_or(Ok(DOES_NOT_DRIFT), |found| self.writer.add_list(&found.0))?;
            note.set(Span::Full, list);
        }
        Ok(list)
    }

    fn lanes_of_parts(&mut self, id: Id, level: u32, heading: Heading) -> Result<Option<LaneRuns>, Halt> {
        let (arena, mut parts) = (self.writer.arena, [0; 9]);
        self.writer.parts(&[id], &mut parts, &mut [0; 5 * 4])?;
        let known = parts.map(|part| arena.guess_note(part, heading.number()));
        if known.contains(&DOES_NOT_DRIFT) {
            return Ok(None);
        }
        let (mut all, spacing) = (LaneRuns::default(), 1 << (level - 2));
        for (((x, y), part), known) in PLACES_OF_PARTS.into_iter().zip(parts).zip(known) {
            let list = if known == UNKNOWN { self.lanes(part, level - 1, heading)? } else { known };
            if list == DOES_NOT_DRIFT {
                return Ok(None);
            }
            let corner = heading.lane(x * spacing, y * spacing);
            all.0.extend(arena.list(list).map(|(first, last)| (corner + first, corner + last)));
        }
        Ok(Some(all))
    }
}
