//! Compiling any table into a short list of bitwise selections: a binary decision diagram.

use rustc_hash::FxHashMap;

use super::Table;

/// Slot 0 is all zeros and slot 1 all ones. The block's nine cells follow, in reading order.
pub(crate) const FIRST_INPUT: usize = 2;
/// Each gate writes the next slot from here on.
pub(crate) const FIRST_GATE: usize = FIRST_INPUT + 9;

/// Gates that compute a rule for many cells at once.
pub(crate) struct Circuit {
    /// The slots `[condition, if set, if clear]`.
    pub gates: Vec<[u8; 3]>,
    pub output: u8,
}

impl Circuit {
    /// The size depends on the order in which cells are tested, so pairs are swapped while it helps.
    pub(super) fn new(table: &Table) -> Self {
        let mut order = [4, 0, 1, 2, 5, 8, 7, 6, 3];
        let mut best = Self::in_order(table, &order);
        loop {
            let before = best.gates.len();
            for (a, b) in (0..9).flat_map(|a| (0..a).map(move |b| (a, b))) {
                order.swap(a, b);
                let candidate = Self::in_order(table, &order);
                if candidate.gates.len() < best.gates.len() { best = candidate } else { order.swap(a, b) }
            }
            if best.gates.len() == before {
                return best;
            }
        }
    }

    fn in_order(table: &Table, order: &[usize; 9]) -> Self {
        let block =
            |index: usize| (0..9).map(|depth| (index >> depth & 1) << (8 - order[depth])).sum::<usize>();
        let mut slots: Vec<u8> = (0..512).map(|index| table[block(index)].into()).collect();
        let mut gates = Vec::new();
        let mut known = FxHashMap::default();
        for cell in order {
            let input = (FIRST_INPUT + cell) as u8;
            let mut select = |pair: &[u8]| match *pair {
                [0, 1] => input,
                [clear, set] if clear != set => *known.entry([input, set, clear]).or_insert_with(|| {
                    // Nine inputs need at most 141 gates, so a slot fits a byte.
                    gates.push([input, set, clear]);
                    (FIRST_GATE + gates.len() - 1) as u8
                }),
                _ => pair[0],
            };
            slots = slots.chunks(2).map(&mut select).collect();
        }
        Self { gates, output: slots[0] }
    }
}
