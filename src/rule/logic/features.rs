//! Questions about a cell's neighbours whose answers turning and flipping do not change.
//!
//! With the number of neighbours known, a few of them tell any of Hensel's letters from the rest.

use super::gates::Gate::{And, Or, Xor};
use super::gates::{ALWAYS, NEVER, Network, Wire};

/// Clockwise, so that edge `i` lies between corners `i` and `i + 1`.
const CORNERS: [Wire; 4] = [0, 2, 8, 6];
const EDGES: [Wire; 4] = [1, 5, 7, 3];

pub(super) fn add_to(network: &mut Network) -> Vec<Wire> {
    let mut features = vec![ALWAYS];
    for ring in [EDGES, CORNERS] {
        // Of the two pairs of opposite cells.
        for within in [And, Or, Xor] {
            let (first, second) =
                (network.add(within, ring[0], ring[2]), network.add(within, ring[1], ring[3]));
            features.extend([And, Or, Xor].map(|between| network.add(between, first, second)));
        }
    }
    // Of a cell and the two beside it, or the two a knight's move away.
    for (cells, others, offsets) in [(EDGES, CORNERS, [0, 2]), (CORNERS, EDGES, [3, 1])] {
        for offset in offsets {
            for (within, between) in [(And, Or), (Or, Or), (Xor, Or), (And, Xor), (Or, Xor), (Xor, Xor)] {
                features.push((0..4).fold(NEVER, |so_far, i| {
                    let pair = network.add(within, others[(i + offset) % 4], others[(i + offset + 1) % 4]);
                    let found = network.add(And, cells[i], pair);
                    network.add(between, so_far, found)
                }));
            }
        }
    }
    features
}
