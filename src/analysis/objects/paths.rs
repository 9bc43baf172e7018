//! Which groups of cells belong to one machine, judged by whether their paths touch when they are run.
//!
//! A gun, the gliders in its stream and their eater are far apart, and only the gun fails to repeat alone.
//! But in one period they cover connected ground. This is a guess, for the cells to confirm.

use rustc_hash::FxHashMap;

use super::clusters::REACH;
use super::cycle::CycleFinder;
use super::shape::{Envelope, Group};
use super::split::Sets;
use crate::budget;
use crate::error::Result;
use crate::geometry::Cell;

/// A cell's first visit costs about as much as reading this many tiles.
const VISIT_WORK: u64 = 2;

/// Runs the groups for some generations, and joins in `sets` those whose paths come within reach. It takes
/// the tiles that it reads from `work`, and returns false if that runs out.
///
/// A group that stays put, repeats and is alone in its set is not stepped until a path reaches it.
pub(crate) fn join_crossing(
    groups: &[Group],
    sets: &mut Sets,
    finder: &mut CycleFinder,
    generations: usize,
    work: &mut u64,
) -> Result<bool> {
    let mut sleeps: Vec<bool> =
        groups.iter().map(|group| group.shape.is_some() && !group.is_moving()).collect();
    for index in sets.joined().into_iter().flatten() {
        sleeps[index] = false;
    }
    let mut owners = FxHashMap::<Cell, usize>::default();
    for (index, group) in groups.iter().enumerate() {
        budget::check()?;
        match group.shape.as_ref().filter(|_| sleeps[index]) {
            Some(shape) => owners.extend(shape.envelope.iter().map(|&cell| (group.place(cell), index))),
            None => owners.extend(group.cells().map(|cell| (cell, index))),
        }
    }
    let mut tiles = finder.empty_tiles()?;
    let awake = groups.iter().zip(&sleeps).filter(|(_, sleeps)| !**sleeps);
    tiles.load_cells(awake.flat_map(|(group, _)| group.cells()), finder.odd_generation);

    let (mut envelope, mut new) = (Envelope::default(), Vec::new());
    for time in 0..=generations {
        tiles.for_each_block(|corner, rows| envelope.add(corner, rows, &mut new));
        let Some(left) = work.checked_sub(tiles.tile_count() as u64 + VISIT_WORK * new.len() as u64) else {
            return Ok(false);
        };
        *work = left;
        for (x, y) in new.drain(..) {
            budget::check()?;
            let mut first = None;
            for near in (-REACH..=REACH).flat_map(|dx| (-REACH..=REACH).map(move |dy| (x + dx, y + dy))) {
                let Some(&owner) = owners.get(&near) else { continue };
                sets.join(*first.get_or_insert(owner), owner);
                if std::mem::take(&mut sleeps[owner]) {
                    groups[owner]
                        .cells_at(time as i64, finder)?
                        .into_iter()
                        .for_each(|cell| tiles.toggle(cell));
                }
            }
            owners.extend(first.map(|owner| ((x, y), owner)));
        }
        tiles.advance(&mut 1, false)?;
    }
    Ok(true)
}
