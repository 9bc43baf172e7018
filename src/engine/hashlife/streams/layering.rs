//! Deciding whether to keep streams in layers, which makes everything but passing streams 2 to 4 times slower.
//!
//! Now and then the leap is paused, and the square that it was working on is examined. So the samples show
//! where the time goes, and not merely what the pattern has in it.

use rustc_hash::FxHashSet;

use super::lanes::Heading;
use super::never_meet;
use crate::budget;
use crate::engine::hashlife::arena::collector::Collector;
use crate::engine::hashlife::arena::{Arena, Id, Writer};
use crate::engine::hashlife::attempt::Attempt;
use crate::engine::hashlife::halt::Halt;
use crate::engine::hashlife::leaf::LeafRule;
use crate::engine::hashlife::leap::SAMPLED_LEVEL;
use crate::engine::hashlife::terms::{BATCH_SIZE, Limits, Stride};

/// Squares worked out between samples: at least so many, and this fraction of all so far.
const SHORTEST_INTERVAL: u64 = 1 << 13;
const INTERVALS_SO_FAR: u64 = 16;

/// A sample that takes more work or memory than this is too crowded to be streams.
const VISITS_PER_SAMPLE: u64 = 1 << 10;
const BYTES_PER_SAMPLE: usize = 1 << 20;

/// A sample of passing streams scores one, and any other loses so many: layers pay only where nearly all are.
const PENALTY: u32 = 4;

/// The score that is needed. Each other sample raises it, up to twice this, so that a run of luck is not enough.
const ENOUGH_SCORE: u32 = 12;

/// Whether to keep streams of spaceships apart.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Streams {
    Never,
    WhereItPays,
    Always,
}

/// What the samples so far say.
#[derive(Default)]
struct Evidence {
    score: u32,
    /// How many were not of passing streams.
    others: u32,
}

impl Evidence {
    fn add(&mut self, is_passing: bool) {
        if is_passing {
            self.score += 1;
        } else {
            (self.score, self.others) = (self.score.saturating_sub(PENALTY), self.others + 1);
        }
    }

    fn is_enough(&self) -> bool {
        self.score >= ENOUGH_SCORE + self.others.min(ENOUGH_SCORE)
    }
}

pub(crate) struct Layering {
    pub streams: Streams,
    evidence: Evidence,
    next_look: u64,
}

impl Layering {
    pub fn new(streams: Streams) -> Self {
        Self { streams, evidence: Evidence::default(), next_look: SHORTEST_INTERVAL }
    }

    pub fn parts_streams(&self) -> bool {
        match self.streams {
            Streams::WhereItPays => self.evidence.is_enough(),
            streams => streams == Streams::Always,
        }
    }

    /// The count of squares worked out at which to pause and `look`.
    pub fn next_look(&self) -> u64 {
        if self.streams == Streams::WhereItPays { self.next_look } else { u64::MAX }
    }

    /// Takes a `sample`, a square and its level. Once the streams are apart they take little of the time,
    /// and it only looks whether the `root` still has any.
    pub fn look<R: LeafRule>(
        &mut self,
        arena: &mut Arena<R::Leaf>,
        rule: &R,
        [root, sample]: [Option<(Id, u32)>; 2],
        visits: u64,
    ) -> Result<(), Halt> {
        if self.parts_streams() {
            self.next_look = 2 * visits;
            // Cells that have not been stepped in layers yet tell nothing.
            let Some(root) = root else { return Ok(()) };
            if !arena.write(|writer| has_passing(writer, rule, root))? {
                self.evidence.score = 0;
            }
            return Ok(());
        }
        self.next_look = visits + SHORTEST_INTERVAL.max(visits / INTERVALS_SO_FAR);
        let verdict = match sample.map_or(Ok(None), |sample| is_passing(arena, rule, sample)) {
            Err(Halt::Full | Halt::Paused) => Some(false),
            verdict => verdict?,
        };
        if let Some(is_passing) = verdict {
            self.evidence.add(is_passing);
        }
        if self.parts_streams() {
            self.next_look = 4 * visits;
        }
        Ok(())
    }
}

/// Whether a square's centre is only streams that pass each other. A single stream says nothing either way.
fn is_passing<R: LeafRule>(
    arena: &Arena<R::Leaf>,
    rule: &R,
    (id, level): (Id, u32),
) -> Result<Option<bool>, Halt> {
    let mut collector = Collector::new(arena, BYTES_PER_SAMPLE, false);
    let copy = collector.copy(id)?;
    collector.new.write(|writer| {
        let stride = Stride { exponent: 0, odd_start: false, parts_streams: true };
        let limits = Limits { deadline: None, visits: VISITS_PER_SAMPLE, is_over: false.into() };
        let centre = Attempt { arena: writer.arena, rule, stride, limits, batch_size: BATCH_SIZE }
            .run(copy, level, 1)
            .0?;
        let layers = writer.arena.layers(centre);
        for heading in Heading::SECOND_LAYER {
            if never_meet(writer, rule, layers, level - 1, &mut [heading])? {
                return Ok((!layers.contains(&0)).then_some(true));
            }
        }
        Ok(Some(false))
    })
}

/// Whether streams pass each other anywhere in a pattern that is in layers.
fn has_passing<R: LeafRule>(
    writer: &mut Writer<'_, R::Leaf>,
    rule: &R,
    (root, level): (Id, u32),
) -> Result<bool, Halt> {
    let (arena, mut headings) = (writer.arena, Heading::SECOND_LAYER);
    let (mut to_visit, mut seen) = (vec![(arena.layers(root), level)], FxHashSet::default());
    while let Some((layers, level)) = to_visit.pop() {
        budget::check()?;
        if layers.contains(&0) || level < SAMPLED_LEVEL || !seen.insert(layers) {
            continue;
        }
        if never_meet(writer, rule, layers, level, &mut headings)? {
            return Ok(true);
        }
        let [first, second] = layers.map(|layer| arena.children(layer));
        to_visit.extend((0..4).map(|q| ([first[q], second[q]], level - 1)));
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In `samples`, `#` is one of passing streams.
    fn convinces(samples: &str) -> bool {
        let mut evidence = Evidence::default();
        samples.chars().any(|sample| {
            evidence.add(sample == '#');
            evidence.is_enough()
        })
    }

    #[test]
    fn layers_wait_until_nearly_all_the_work_is_streams() {
        // These two are from the 0hd Demonoid, and from the twin prime calculator, which layers slow down threefold.
        assert!(convinces("####.###########.#######"));
        assert!(!convinces("..........#.....######.#..#####..###.##.######.#."));
        assert!(convinces(&(".".repeat(100) + "#".repeat(24).as_str())));
    }
}
