//! [`Running`]: what every engine for more than two states can do with the cells that it holds.

use super::progress::Progress;
use crate::error::Result;
use crate::geometry::Cell;
use crate::tree::Planes;

pub(super) trait Running: Send + Sync {
    /// Steps until nothing remains. After an error the cells rest at the generation that was recorded.
    fn advance(&mut self, progress: &mut Progress<'_>) -> Result<()>;

    fn to_planes(&self) -> Planes;

    fn state(&self, cell: Cell) -> u8;

    /// Returns false, and does nothing, if the cell is out of its reach.
    fn try_set(&mut self, cell: Cell, state: u8) -> bool;

    /// How many cells are in each state, if it can tell cheaply. The count for state 0 means nothing.
    fn count_states(&self) -> Option<Vec<u64>>;

    /// How many cells are not in state 0, if it keeps count. Under marks it must not.
    fn count_occupied(&self) -> Option<u64> {
        None
    }
}
