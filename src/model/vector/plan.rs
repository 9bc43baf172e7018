//! [`Plan`]: what a kernel works out for a run of cells, and the lines of numbers that it reads and writes for that.

use super::formula::{Formula, Id, Source, Term};

pub(crate) struct Plan {
    pub formula: Formula,
    /// The terms that are needed, each after its operands.
    pub terms: Vec<Id>,
    /// The rows that are read: a source, and the distance down from the cells.
    pub lines: Vec<(Source, i32)>,
    /// How far they are read to either side of the cells.
    pub margin: usize,
    /// Each with whether it is a real field's, which must be finite.
    pub outputs: Vec<(Id, bool)>,
    /// A mask of the cells for which those may be wrong.
    pub unusual: Id,
    /// How many cells a round of the kernel does. It is even.
    pub at_once: usize,
}

/// Some cells of one row, at least as many as are done at once.
pub(crate) struct Stretch<'a, 'o> {
    pub cells: usize,
    /// For each of the plan's lines, those cells and a margin on each side.
    pub lines: &'a [&'a [f64]],
    pub outputs: &'a mut [&'o mut [f64]],
    /// What the draws depend on.
    pub key: u64,
    pub y: i64,
}

/// Fills in the outputs. Returns false if a cell is unusual, or a real field's value is not finite.
pub(crate) type Kernel<'k> = &'k (dyn Fn(Stretch<'_, '_>) -> bool + Sync);

impl Plan {
    pub(super) fn of(formula: Formula, outputs: Vec<(Id, bool)>, unusual: Id, width: usize) -> Self {
        let (mut is_needed, mut lines, mut margin) = (vec![false; formula.len()], Vec::new(), 0);
        outputs.iter().map(|output| output.0).chain([unusual]).for_each(|id| is_needed[id] = true);
        for (id, &term) in formula.terms.iter().enumerate().rev() {
            match term {
                _ if !is_needed[id] => {}
                Term::Constant(_) => {}
                Term::Load(source, dx, dy) => {
                    lines.extend(Some((source, dy)).filter(|line| !lines.contains(line)));
                    margin = margin.max(dx.unsigned_abs() as usize);
                }
                Term::Unary(_, a) => is_needed[a] = true,
                Term::Binary(_, a, b) => [a, b].into_iter().for_each(|id| is_needed[id] = true),
                Term::Select(mask, a, b) => [mask, a, b].into_iter().for_each(|id| is_needed[id] = true),
            }
        }
        let terms: Vec<_> = (0..formula.len()).filter(|&id| is_needed[id]).collect();
        // Each step of a cell waits for the last, so several are worked out side by side, if the code stays small.
        let at_once = if width < 8 || terms.len() > 1000 { 2 } else { 8 };
        Self { formula, terms, lines, margin, outputs, unusual, at_once }
    }
}
