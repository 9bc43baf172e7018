//! Counting and listing a pattern's objects, as Catagolue does.

use std::collections::BTreeMap;

use super::identity::Identity;
use super::objects::cycle::{CycleFinder, block_rule};
use super::objects::{Found, Look, OBJECT_PERIODS, Separator, count, sorted_cells, torus};
use super::settle::{DEFAULT_GENERATIONS, Outcome, Settler, size};
use crate::board::Board;
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::text::grouped;
use crate::tree::Tree;

impl Pattern {
    /// The rule that its live cells follow, which must have their states.
    fn rule_for_objects(&self) -> Result<Rule> {
        let rule = self.rule().map(Rule::without_marks).unwrap_or_default();
        self.checked_planes_under(&rule).map(|_| rule)
    }

    /// Runs it on the plane until it settles, and counts the objects by apgcode.
    ///
    /// ```
    /// let census = "r-pentomino".parse::<lifebox::Pattern>()?.census()?;
    /// assert_eq!((census["xs4_33"], census["xq4_153"]), (8, 6));
    /// # Ok::<(), lifebox::Error>(())
    /// ```
    pub fn census(&self) -> Result<BTreeMap<String, u64>> {
        let mut settler = Settler::new(&self.rule_for_objects()?, self.about.generation.is_odd())?;
        match settler.settle(sorted_cells(&self.tree.at_origin()?)?, size(&self.tree))? {
            Outcome::Settled(groups) => Ok(count(&groups)),
            Outcome::Grows => bail!("the pattern keeps growing, so it has no census"),
            Outcome::Undecided { generations } if generations > 2 * DEFAULT_GENERATIONS => {
                self.census_of_loops(generations)
            }
            Outcome::Undecided { generations } => bail!("{}", not_settled(generations)),
        }
    }

    /// Spaceships that go round a wide loop always seem about to collide, so the loop shows only by repeating.
    fn census_of_loops(&self, tried: u64) -> Result<BTreeMap<String, u64>> {
        if let Identity::Repeats { period: period @ ..=DEFAULT_GENERATIONS, .. } = self.identify()? {
            let finder = CycleFinder::new(&self.rule_for_objects()?, self.about.generation.is_odd())?;
            let (cells, look) =
                (sorted_cells(&self.tree.at_origin()?)?, Look { limit: period as usize, work: u64::MAX });
            if let Found::Apart(groups) = Separator::new(finder).look(&cells, look)? {
                return Ok(count(&groups));
            }
        }
        bail!("{}", not_settled(tried))
    }

    /// The separate objects, where they stand now. Cells that do not repeat come in clusters.
    pub fn objects(&self) -> Result<Vec<Self>> {
        let Some(bounds) = self.bounds() else { return Ok(Vec::new()) };
        let finder = CycleFinder::new(&self.rule_for_objects()?, self.about.generation.is_odd())?;
        let cells = sorted_cells(&self.tree.at_origin()?)?;
        let mut objects: Vec<Vec<Cell>> = Vec::new();
        for group in Separator::new(finder).objects(&cells, OBJECT_PERIODS)? {
            match &group.shape {
                Some(shape) => objects.extend(
                    shape
                        .objects()
                        .iter()
                        .map(|(_, cells)| cells.iter().map(|&cell| group.place(cell)).collect()),
                ),
                None => objects.push(group.cells().collect()),
            }
        }
        objects.sort_by_cached_key(|cells| cells.iter().map(|&(x, y)| (y, x)).min());
        let in_place = |cells| Ok(self.with_tree(Tree::from_cells(cells)?.shift(&bounds.x, &bounds.y)?));
        objects.into_iter().map(in_place).collect()
    }
}

impl Board {
    /// Like [`Pattern::census`], on the board's own grid. The board does not change.
    pub fn census(&self) -> Result<BTreeMap<String, u64>> {
        if self.grid().is_plane() {
            return self.snapshot().census();
        }
        let mut board = self.clone();
        board.set_rule(self.rule().without_marks());
        block_rule(board.rule())?;
        match board.identify()? {
            Identity::Empty | Identity::Dies { .. } => Ok(BTreeMap::new()),
            Identity::Settles { census, .. } => Ok(census),
            Identity::Repeats { period, dx, dy, .. } => torus::census(&board, period, (dx, dy)),
            Identity::Grows { .. } | Identity::Replicates { .. } => {
                bail!("the pattern keeps growing, so it has no census")
            }
            Identity::Unknown { generations } => bail!("{}", not_settled(generations)),
        }
    }
}

fn not_settled(generations: u64) -> String {
    format!("the pattern has not settled after {} generations, so it has no census", grouped(generations))
}
