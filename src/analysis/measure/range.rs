//! The range of rules in which a pattern runs the same for a while.

use crate::error::{Result, bail};
use crate::geometry::set_bits;
use crate::pattern::Pattern;
use crate::rule::{Rule, RuleRange};
use crate::tree::Combine;

impl Pattern {
    /// The least and the greatest isotropic rule under which its first `generations` on the plane are the same. They
    /// keep its rule's neighbourhood, number of states and B0, and with B0 its S8. They have no marks.
    ///
    /// ```
    /// let [least, _] = "glider".parse::<lifebox::Pattern>()?.rule_range(4)?;
    /// assert_eq!(least.to_string(), "B3aijn/S2ae3jnr");
    /// # Ok::<(), lifebox::Error>(())
    /// ```
    pub fn rule_range(&self, generations: u64) -> Result<[Rule; 2]> {
        let mut board = self.without_marks().on_plane();
        let rule = board.rule().clone();
        let Some(mut range) = RuleRange::new(&rule) else {
            bail!("a range needs a rule such as B3/S23 or B2/S/C3, and {rule} is of another kind");
        };
        self.checked_planes_under(self.rule().unwrap_or(&rule))?;
        // Some marks, such as History's boundary, change what the live cells do.
        let mut marked = (self.planes != board.planes()).then(|| self.on_plane());
        // Once a shape has come back, no new block can be met. Comparing with the last power of two finds that.
        let mut earlier = None;
        for time in 0..generations {
            let shape = board.snapshot().at(0, 0)?;
            if shape.tree.level() >= 64 {
                bail!("the pattern is too wide for a range of rules");
            }
            let state = (shape.clone(), rule.alternates() && board.generation().is_odd());
            if earlier.as_ref() == Some(&state) && marked.is_none() {
                break;
            }
            if time.is_power_of_two() {
                earlier = Some(state);
            }
            note_blocks(&shape, &mut range)?;
            board.step(1)?;
            if let Some(marked) = &mut marked {
                marked.step(1)?;
                if marked.tree() != board.tree() {
                    bail!(
                        "its marks change generation {}, so no rule without them runs it the same",
                        time + 1
                    );
                }
            }
        }
        match range.isotropic() {
            Some(ends) => Ok(ends),
            None => bail!("no isotropic rule runs it as {rule} does"),
        }
    }
}

/// Notes the block around each cell in state 1 or next to one. Under Generations an older cell asks nothing.
pub(super) fn note_blocks(phase: &Pattern, range: &mut RuleRange) -> Result<()> {
    let (live, is_odd) = (phase.planes.layer(1)?, phase.about.generation.is_odd());
    let asking = Pattern::new(live.clone(), Default::default()).halo(1)?.tree;
    let asking = asking.combine(Combine::Difference, &phase.tree)?.union(&live)?;
    asking.for_each_leaf(|(left, top), cells| {
        let leaves = [-64, 0, 64].map(|dy| [-64, 0, 64].map(|dx| live.leaf_at((left + dx, top + dy))));
        // From the row above the leaf to the one below, each with a cell more on both sides.
        let rows: [u128; 66] = std::array::from_fn(|y| {
            let [west, own, east] = leaves[y.div_ceil(64)].map(|leaf| u128::from(leaf[(y + 63) % 64]));
            west >> 63 | own << 1 | east << 65
        });
        for (y, &row) in cells.iter().enumerate() {
            for x in set_bits(row) {
                let three = |row: &u128| usize::from(((row >> x) as u8).reverse_bits() >> 5);
                range.meet(rows[y..y + 3].iter().fold(0, |block, row| block << 3 | three(row)), is_odd);
            }
        }
        Ok(())
    })
}
