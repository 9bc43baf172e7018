//! Gosper's recursion: the future of a node's centre, from the futures of nine smaller nodes.

use std::time::Instant;

use super::arena::{Arena, Halt, Id, UNKNOWN};
use super::leaf::{Leaf, LeafRule};
use crate::budget;

/// One jump of 2^`exponent` generations.
pub(super) struct Leap<'a, R: LeafRule> {
    pub arena: &'a mut Arena<R::Leaf>,
    pub rule: &'a R,
    pub exponent: u32,
    pub odd_start: bool,
    pub deadline: Option<Instant>,
    /// The nodes whose `partial` is set.
    pub partials: &'a mut Vec<Id>,
    /// After a halt, the nodes that were being worked on.
    pub unfinished: Vec<Id>,
    pub visits: u32,
}

impl<R: LeafRule> Leap<'_, R> {
    #[inline(always)]
    pub fn future(&mut self, id: Id, level: u32) -> Result<Id, Halt> {
        let node = self.arena.node(id);
        match if level - 2 <= self.exponent { node.full } else { node.partial } {
            UNKNOWN if level == R::Leaf::PARENT_LEVEL => self.step_leaves(id),
            UNKNOWN => self.work_out(id, level),
            known => Ok(known),
        }
    }

    fn remember(&mut self, id: Id, level: u32, result: Id) -> Id {
        if level - 2 <= self.exponent {
            self.arena.node_mut(id).full = result;
        } else {
            self.arena.node_mut(id).partial = result;
            self.partials.push(id);
        }
        result
    }

    #[inline(never)]
    fn step_leaves(&mut self, id: Id) -> Result<Id, Halt> {
        let generations = 1 << self.exponent.min(R::Leaf::PARENT_LEVEL - 2);
        let result = self.evolve(self.arena.node(id).children, generations)?;
        Ok(self.remember(id, R::Leaf::PARENT_LEVEL, result))
    }

    fn evolve(&mut self, leaves: [Id; 4], generations: usize) -> Result<Id, Halt> {
        let leaves = leaves.map(|leaf| self.arena.leaf(leaf));
        let centre = self.rule.evolve(leaves, generations, self.odd_start);
        self.arena.add_leaf(&centre)
    }

    #[inline(never)]
    fn work_out(&mut self, id: Id, level: u32) -> Result<Id, Halt> {
        self.visits = self.visits.wrapping_add(1);
        if self.visits.is_multiple_of(64) {
            budget::check()?;
            if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Err(Halt::Paused);
            }
        }
        let corners = self.arena.node(id).children;
        let [nw, ne, sw, se] = self.arena.children_of(corners);
        let [n, w, middle, e, s] = self.arena.join_all([
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
            [ne[2], ne[3], se[0], se[1]],
            [sw[1], se[0], sw[3], se[2]],
        ])?;
        let nine = [corners[0], n, corners[1], w, middle, e, corners[2], s, corners[3]];
        let result = self.combine(nine, level).inspect_err(|_| self.unfinished.extend(nine))?;
        Ok(self.remember(id, level, result))
    }

    #[inline(always)]
    fn combine(&mut self, nine: [Id; 9], level: u32) -> Result<Id, Halt> {
        let halfway = self.futures(nine, level - 1)?;
        let group = |i: usize| [halfway[i], halfway[i + 1], halfway[i + 3], halfway[i + 4]];
        let groups = [group(0), group(1), group(3), group(4)];
        let quarters = if level - 2 <= self.exponent {
            let four = self.arena.join_all(groups)?;
            self.futures(four, level - 1).inspect_err(|_| self.unfinished.extend(four))?
        } else {
            self.centres(groups, level - 1)?
        };
        self.arena.join(quarters)
    }

    #[inline(always)]
    fn futures<const N: usize>(&mut self, mut nodes: [Id; N], level: u32) -> Result<[Id; N], Halt> {
        for node in &mut nodes {
            *node = self.future(*node, level)?;
        }
        Ok(nodes)
    }

    /// The central quarter of each group, with no time passing.
    #[inline(never)]
    fn centres(&mut self, groups: [[Id; 4]; 4], level: u32) -> Result<[Id; 4], Halt> {
        if level == R::Leaf::PARENT_LEVEL {
            return crate::tree::try_quarters(|q| self.evolve(groups[q], 0));
        }
        let mut inner = groups;
        for group in &mut inner {
            let [nw, ne, sw, se] = self.arena.children_of(*group);
            *group = [nw[3], ne[2], sw[1], se[0]];
        }
        self.arena.join_all(inner)
    }
}
