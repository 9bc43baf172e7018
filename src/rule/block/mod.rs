//! [`BlockRule`]: two states on the 3×3 neighbourhood, which is what the fastest engines run.

pub(super) mod letters;
pub(super) mod range;
pub(super) mod spell;
pub(super) mod table;

use std::fmt;
use std::sync::{Arc, OnceLock};

use self::spell::Reader;
use self::table::{LIFE, Neighborhood, Table};
use super::logic::Logic;
use crate::geometry::{AROUND, Cell};

#[derive(Clone)]
pub(crate) struct BlockRule(Arc<Definition>);

struct Definition {
    table: Table,
    neighborhood: Neighborhood,
    /// A search through rules may never ask.
    spelling: OnceLock<String>,
    logic: OnceLock<Logic>,
}

impl BlockRule {
    /// For a table that was given without a neighbourhood. It takes the first whose live cells it only counts.
    pub fn new(table: Table) -> Self {
        use Neighborhood::{Hexagonal, Moore, VonNeumann};
        let is_counted = |&around: &Neighborhood| spell::by_count(&table, around).is_some();
        Self::on([Moore, VonNeumann, Hexagonal].into_iter().find(is_counted).unwrap_or(Moore), table)
    }

    /// The table must ignore the cells outside the neighbourhood.
    pub fn on(neighborhood: Neighborhood, table: Table) -> Self {
        Self(Arc::new(Definition { table, neighborhood, spelling: OnceLock::new(), logic: OnceLock::new() }))
    }

    /// `has_suffix` if a number of states or the name of a family is to follow.
    pub(crate) fn spell(&self, reader: Reader, has_suffix: bool) -> String {
        spell::shortest(&self.0.table, self.0.neighborhood, reader, has_suffix)
    }

    pub fn neighborhood(&self) -> Neighborhood {
        self.0.neighborhood
    }

    /// The rule as it is defined. Engines want [`stored_table`](Self::stored_table).
    pub fn table(&self) -> &Table {
        &self.0.table
    }

    pub fn is_life(&self) -> bool {
        self.0.table == LIFE
    }

    /// Whether the stored cells follow different tables in even and odd generations.
    pub fn alternates(&self) -> bool {
        self.0.table[0] && !self.0.table[511]
    }

    /// The offsets of the cells that count as neighbours.
    pub fn neighbours(&self) -> impl Iterator<Item = Cell> {
        let mask = self.0.neighborhood.mask();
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
        f.write_str(self.0.spelling.get_or_init(|| self.spell(Reader::Lifebox, false)))
    }
}
