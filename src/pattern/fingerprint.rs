//! A hash of a pattern that users may store, so its definition must never change.
//!
//! Each bit of the state is a quadtree centred on the origin, the smallest of at least 128×128 cells that
//! holds it. An empty node hashes to zeros, a 64×64 leaf to the SHA-256 of its rows as little-endian words,
//! and any other to that of its quarters' hashes. Equal regions are hashed once, so size does not matter.

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::Pattern;
use crate::budget;
use crate::error::Result;
use crate::tree::{LEAF_LEVEL, Node};

impl Pattern {
    /// 32 hexadecimal digits that equal patterns share, on every machine and in every release. As for `==`,
    /// position and states count.
    pub fn fingerprint(&self) -> Result<String> {
        let (mut whole, mut known) = (Sha256::new(), FxHashMap::default());
        for plane in self.planes.bits() {
            whole.update(plane.level().to_le_bytes());
            whole.update(hash(plane.root(), plane.level(), &mut known)?);
        }
        Ok(whole.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

fn hash(node: &Node, level: u32, known: &mut FxHashMap<usize, [u8; 32]>) -> Result<[u8; 32]> {
    if node.is_empty() {
        return Ok([0; 32]);
    }
    if let Some(&hash) = known.get(&node.id()) {
        return Ok(hash);
    }
    budget::check()?;
    let mut hasher = Sha256::new();
    if level == LEAF_LEVEL {
        hasher.update(node.rows().map(u64::to_le_bytes).as_flattened());
    } else {
        for child in node.children() {
            hasher.update(hash(child, level - 1, known)?);
        }
    }
    Ok(*known.entry(node.id()).or_insert(hasher.finalize().into()))
}
