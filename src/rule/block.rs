//! [`BlockRule`]: two states on the 3×3 neighbourhood, which is what the fastest engines run.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::logic::Logic;
use super::spell;
use super::table::{Neighbourhood, Table};
use crate::geometry::{AROUND, Cell};

#[derive(Clone)]
pub(crate) struct BlockRule(Arc<Definition>);

struct Definition {
    table: Table,
    spelling: String,
    neighbourhood: Neighbourhood,
    logic: OnceLock<Logic>,
}

impl BlockRule {
    pub fn new(table: Table) -> Self {
        let (spelling, neighbourhood) = spell::shortest(&table);
        Self(Arc::new(Definition { table, spelling, neighbourhood, logic: OnceLock::new() }))
    }

    /// For a rule that was spelt as hexagonal. Its letters are kept, where `new` would find only a MAP.
    pub fn hexagonal(table: Table) -> Self {
        let (rule, neighbourhood) = (Self::new(table), Neighbourhood::Hexagonal);
        match spell::lettered(&table, neighbourhood).filter(|_| rule.0.spelling.starts_with("MAP")) {
            Some(text) => Self(Arc::new(Definition {
                table,
                spelling: text + "H",
                neighbourhood,
                logic: OnceLock::new(),
            })),
            None => rule,
        }
    }

    /// The rule as it is defined. Engines want [`stored_table`](Self::stored_table).
    pub fn table(&self) -> &Table {
        &self.0.table
    }

    pub fn is_life(&self) -> bool {
        self.0.spelling == "B3/S23"
    }

    /// Whether the stored cells follow different tables in even and odd generations.
    pub fn alternates(&self) -> bool {
        self.0.table[0] && !self.0.table[511]
    }

    /// The offsets of the cells that count as neighbours.
    pub fn neighbours(&self) -> impl Iterator<Item = Cell> {
        let mask = self.0.neighbourhood as usize;
        AROUND.into_iter().filter(move |(dx, dy)| mask >> (4 - dx - 3 * dy) & 1 == 1)
    }

    /// The table for the stored cells. With B0 the background would come alive, so, as in Golly,
    /// a board stores the cells that differ from the background.
    pub fn stored_table(&self, odd_generation: bool) -> Table {
        let table = &self.0.table;
        std::array::from_fn(|block| match (table[0], table[511], odd_generation) {
            (false, ..) => table[block],
            (true, true, _) => !table[511 - block],
            (true, false, false) => !table[block],
            (true, false, true) => table[511 - block],
        })
    }

    pub fn logic(&self) -> &Logic {
        self.0.logic.get_or_init(|| match self.is_life() {
            true => Logic::Life,
            false => Logic::new([false, true].map(|odd| self.stored_table(odd))),
        })
    }
}

impl PartialEq for BlockRule {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.table == other.0.table
    }
}

impl fmt::Display for BlockRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.spelling)
    }
}
