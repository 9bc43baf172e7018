//! Which groups of repeating cells come within reach of each other, now or later.

use super::clusters::REACH;
use super::shape::Group;
use super::split::Sets;
use crate::budget;
use crate::error::Result;
use crate::geometry::Cell;

/// Up to this many groups are swept as one band.
const FEW: usize = 256;

/// A box that holds a group at all times, and moves with it.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    spans: [(f64, f64); 2],
    pub velocity: [f64; 2],
}

impl Extent {
    pub fn of(group: &Group) -> Option<Self> {
        let shape = group.shape.as_ref()?;
        let span = |at: i64, (least, most): (f64, f64)| {
            // Far from the origin, rounding must not lose a graze.
            let (at, slack) = (at as f64, at.unsigned_abs() as f64 * 1e-15);
            (at + least - slack, at + most + slack)
        };
        let spans = [span(group.origin.0, shape.spans[0]), span(group.origin.1, shape.spans[1])];
        Some(Self { spans, velocity: shape.velocity })
    }

    /// A box that stands still.
    pub fn around(cells: &[Cell], margin: u64) -> Self {
        let span = |at: i64| (at as f64 - margin as f64, at as f64 + margin as f64);
        Self::holding(cells.iter().map(|&(x, y)| [span(x), span(y)]), [0.0; 2])
    }

    fn holding(boxes: impl Iterator<Item = [(f64, f64); 2]>, velocity: [f64; 2]) -> Self {
        let spans = boxes.fold([(f64::MAX, f64::MIN); 2], |all, own| {
            [0, 1].map(|axis| (all[axis].0.min(own[axis].0), all[axis].1.max(own[axis].1)))
        });
        Self { spans, velocity }
    }

    pub fn seen_from(self, velocity: [f64; 2]) -> Self {
        Self { velocity: [0, 1].map(|axis| self.velocity[axis] - velocity[axis]), ..self }
    }

    /// Whether the two will ever cover the same ground, even at different times.
    pub fn crosses_course(&self, other: &Self) -> bool {
        let at_rest = |extent: &Self| extent.seen_from(extent.velocity);
        let cross = |a: [f64; 2], b: [f64; 2]| a[0] * b[1] - a[1] * b[0];
        let gap = [0, 1].map(|axis| other.spans[axis].0 - self.spans[axis].0);
        // When each one's corner reaches the crossing of their lines.
        let times =
            [other, self].map(|extent| cross(gap, extent.velocity) / cross(self.velocity, other.velocity));
        times.iter().all(|time| time.is_finite() && *time >= 0.0)
            || self.meeting(&at_rest(other)).is_some()
            || at_rest(self).meeting(other).is_some()
    }

    fn overlaps(&self, other: &Self, axis: usize) -> bool {
        (other.spans[axis].0 <= self.spans[axis].1) & (self.spans[axis].0 <= other.spans[axis].1)
    }

    /// From when and until when it will overlap another.
    pub fn meeting(&self, other: &Self) -> Option<(f64, f64)> {
        let (mut from, mut until) = (0f64, f64::INFINITY);
        for axis in 0..2 {
            let (own, others) = (self.spans[axis], other.spans[axis]);
            // With no relative speed, these are infinite, with the signs that make this right.
            let speed = self.velocity[axis] - other.velocity[axis];
            let (a, b) = ((others.0 - own.1) / speed, (others.1 - own.0) / speed);
            (from, until) = (from.max(a.min(b)), until.min(a.max(b)));
        }
        (from <= until && from.is_finite()).then_some((from, until))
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
pub(crate) fn touching(groups: &[Group]) -> Result<Option<Sets>> {
    // The sweep goes along the longer side, so that few groups are abreast.
    let length = |pick: fn(Cell) -> i64| {
        let places = groups.iter().map(|group| pick(group.origin));
        places.clone().max().zip(places.min()).map(|(most, least)| most - least)
    };
    let along = usize::from(length(|cell| cell.1) > length(|cell| cell.0));
    let extents = groups.iter().enumerate().filter_map(|(index, group)| Some((index, Extent::of(group)?)));
    let extents: Vec<_> = extents.collect();
    // A crowd is swept in bands a few groups wide, and a group is in each band that it reaches.
    let widths = extents.iter().map(|(_, extent)| extent.spans[1 - along].1 - extent.spans[1 - along].0);
    let band_width = (extents.len() > FEW).then(|| 4.0 * widths.sum::<f64>() / extents.len() as f64);
    let band = |at: f64| band_width.map_or(0, |width| (at / width).floor() as i64);
    let mut order = Vec::with_capacity(extents.len());
    for (index, extent) in &extents {
        let (start, (least, most)) = (extent.spans[along].0 as i64 - 1, extent.spans[1 - along]);
        order.extend((band(least)..=band(most)).map(|band| (band, start, *index, extent)));
    }
    order.sort_unstable_by_key(|&(band, start, ..)| (band, start));
    let mut sets = None;
    for (done, &(band, _, i, extent)) in order.iter().enumerate() {
        if done % 64 == 63 {
            budget::check()?;
        }
        let abreast = order[done + 1..]
            .iter()
            .take_while(|next| next.0 == band && next.1 as f64 <= extent.spans[along].1);
        for &(_, _, j, other) in abreast {
            if extent.overlaps(other, 1 - along)
                && extent.overlaps(other, along)
                && extent.velocity == other.velocity
                && (groups[i].is_moving() || envelopes_touch(&groups[i], &groups[j]))
            {
                sets.get_or_insert_with(|| Sets::new(groups.len())).join(i, j);
            }
        }
    }
    Ok(sets)
}

fn envelopes_touch(a: &Group, b: &Group) -> bool {
    let (Some(first), Some(second)) = (&a.shape, &b.shape) else { return false };
    if first.envelope.len() > second.envelope.len() {
        return envelopes_touch(b, a);
    }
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

/// A time until which no spaceship comes within reach of something with another velocity, unless none ever
/// does. If one does before `soon`, it is just some such time.
pub(crate) fn first_contact(groups: &[Group], soon: u64) -> Result<Option<u64>> {
    if !groups.iter().any(Group::is_moving) {
        return Ok(None);
    }
    let mut first = None;
    let mut extents = Vec::with_capacity(groups.len());
    extents.extend(groups.iter().filter_map(Extent::of));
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
            let whole = Extent::holding(fleet.iter().map(|ship| ship.spans), fleet[0].velocity);
            for (index, other) in others.iter().filter(|other| whole.meeting(other).is_some()).enumerate() {
                if index % 64 == 0 {
                    budget::check()?;
                }
                let (from, to) = other.lane(direction);
                let near = lanes[lanes.partition_point(|(lane, _)| lane.0 < from - widest)..].iter();
                for (time, _) in
                    near.take_while(|(lane, _)| lane.0 <= to).filter_map(|(_, ship)| ship.meeting(other))
                {
                    // A little early, for the rounding of great distances.
                    let time = (time * (1.0 - 1e-9)) as u64;
                    if time < soon {
                        return Ok(Some(time));
                    }
                    first = Some(time.min(first.unwrap_or(time)));
                }
            }
        }
        earlier += fleet.len();
    }
    Ok(first)
}
