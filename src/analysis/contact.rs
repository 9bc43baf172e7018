//! Which groups of repeating cells come within reach of each other, now or later.

use super::clusters::REACH;
use super::shape::{Group, Shape};
use super::split::Sets;
use crate::budget;
use crate::error::Result;
use crate::geometry::Cell;

/// A box that holds a group at all times, and moves with it.
#[derive(Clone, Copy)]
struct Extent {
    spans: [(f64, f64); 2],
    velocity: [f64; 2],
}

impl Extent {
    fn of(group: &Group, shape: &Shape) -> Self {
        let span = |at: i64, (least, most): (f64, f64)| (at as f64 + least, at as f64 + most);
        let spans = [span(group.origin.0, shape.spans[0]), span(group.origin.1, shape.spans[1])];
        Self { spans, velocity: shape.velocity }
    }

    fn overlaps(&self, other: &Self, axis: usize) -> bool {
        (other.spans[axis].0 <= self.spans[axis].1) & (self.spans[axis].0 <= other.spans[axis].1)
    }

    /// Whether it will ever overlap one that has another velocity.
    fn meets(&self, other: &Self) -> bool {
        let (mut from, mut until) = (0f64, f64::INFINITY);
        for axis in 0..2 {
            let (own, others) = (self.spans[axis], other.spans[axis]);
            // With no relative speed, these are infinite, with the signs that make this right.
            let speed = self.velocity[axis] - other.velocity[axis];
            let (a, b) = ((others.0 - own.1) / speed, (others.1 - own.0) / speed);
            (from, until) = (from.max(a.min(b)), until.min(a.max(b)));
        }
        from <= until && from.is_finite()
    }

    /// The span that it covers across a direction, with room for rounding.
    fn lane(&self, [dx, dy]: [f64; 2]) -> (f64, f64) {
        let [(left, right), (top, bottom)] = self.spans;
        let ((a, b), (c, d)) = ((left * dy, right * dy), (top * dx, bottom * dx));
        let slack = 1e-6 + 1e-12 * (a.abs() + c.abs());
        (a.min(b) - c.max(d) - slack, a.max(b) - c.min(d) + slack)
    }
}

/// Which groups keep pace with each other and come within reach, if any do.
pub(super) fn touching(groups: &[Group]) -> Result<Option<Sets>> {
    // The sweep goes along the longer side, so that few groups are abreast.
    let length = |pick: fn(Cell) -> i64| {
        let places = groups.iter().map(|group| pick(group.origin));
        places.clone().max().zip(places.min()).map(|(most, least)| most - least)
    };
    let along = usize::from(length(|cell| cell.1) > length(|cell| cell.0));
    let mut order = Vec::with_capacity(groups.len());
    for (index, group) in groups.iter().enumerate() {
        if let Some(shape) = &group.shape {
            // A span starts before the origin and never on a whole number, so this rounds it down.
            let start = [group.origin.0, group.origin.1][along] + shape.spans[along].0 as i64 - 1;
            order.push((start, index, &**shape));
        }
    }
    order.sort_unstable_by_key(|&(start, ..)| start);
    let mut sets = None;
    for (done, &(_, i, first)) in order.iter().enumerate() {
        if done % 64 == 63 {
            budget::check()?;
        }
        let (a, extent) = (&groups[i], Extent::of(&groups[i], first));
        let abreast =
            order[done + 1..].iter().take_while(|(start, ..)| *start as f64 <= extent.spans[along].1);
        for &(_, j, second) in abreast {
            let (b, other) = (&groups[j], Extent::of(&groups[j], second));
            if extent.overlaps(&other, 1 - along)
                && first.velocity == second.velocity
                && (a.is_moving()
                    || extent.overlaps(&other, along) && envelopes_touch((a, first), (b, second)))
            {
                sets.get_or_insert_with(|| Sets::new(groups.len())).join(i, j);
            }
        }
    }
    Ok(sets)
}

fn envelopes_touch((a, first): (&Group, &Shape), (b, second): (&Group, &Shape)) -> bool {
    let is_within = |at: i64, (least, most): (f64, f64)| least - 1.0 <= at as f64 && at as f64 <= most + 1.0;
    first.envelope.iter().any(|&cell| {
        let (x, y) = (a.place(cell).0 - b.origin.0, a.place(cell).1 - b.origin.1);
        is_within(x, second.spans[0])
            && is_within(y, second.spans[1])
            && (x - REACH..=x + REACH).any(|x| {
                let next = second.envelope.partition_point(|&other| other < (x, y - REACH));
                second.envelope.get(next).is_some_and(|&other| other <= (x, y + REACH))
            })
    })
}

/// Whether a spaceship will ever come within reach of something with another velocity.
pub(super) fn may_collide(groups: &[Group]) -> Result<bool> {
    if !groups.iter().any(Group::is_moving) {
        return Ok(false);
    }
    let mut extents = Vec::with_capacity(groups.len());
    extents.extend(groups.iter().filter_map(|group| Some(Extent::of(group, group.shape.as_ref()?))));
    extents.sort_unstable_by_key(|extent| extent.velocity.map(f64::to_bits));
    let mut earlier = 0;
    let mut lanes = Vec::new();
    // What stands still comes first, so each fleet of one velocity is tried against all before it.
    for fleet in extents.chunk_by(|a, b| a.velocity == b.velocity) {
        for others in extents[..earlier].chunk_by(|a, b| a.velocity == b.velocity) {
            // Two can meet only if they share a lane of their relative motion.
            let direction = [0, 1].map(|axis| fleet[0].velocity[axis] - others[0].velocity[axis]);
            lanes.clear();
            lanes.extend(fleet.iter().map(|ship| (ship.lane(direction), ship)));
            lanes.sort_unstable_by(|a, b| a.0.0.total_cmp(&b.0.0));
            let widest = lanes.iter().fold(0f64, |widest, ((from, to), _)| widest.max(to - from));
            for (index, other) in others.iter().enumerate() {
                if index % 64 == 0 {
                    budget::check()?;
                }
                let (from, to) = other.lane(direction);
                let first = lanes.partition_point(|(lane, _)| lane.0 < from - widest);
                if lanes[first..]
                    .iter()
                    .take_while(|(lane, _)| lane.0 <= to)
                    .any(|(_, ship)| ship.meets(other))
                {
                    return Ok(true);
                }
            }
        }
        earlier += fleet.len();
    }
    Ok(false)
}
