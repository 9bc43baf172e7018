//! What a search takes from the stepping engine: its tables, and its word on an answer.

use crate::error::{Error, Result, bail};
use crate::rule::{Rule, Table};

/// The table for each generation in turn, from an even or an odd one. There are two if the background
/// flashes.
pub(super) fn tables(rule: &Rule, starts_odd: bool) -> Result<Vec<Table>> {
    let Some(block) = rule.block() else {
        bail!("there is no solving under the rule {rule}: it needs two states, range 1 and no chance");
    };
    let turns = [starts_odd, !starts_odd].into_iter().take(1 + usize::from(block.alternates()));
    Ok(turns.map(|is_odd| block.stored_table(is_odd)).collect())
}

/// For an answer that the engine has stepped.
pub(super) fn confirm(is_right: bool) -> Result<()> {
    let fault =
        || Error::invalid("the solver's answer does not do what was asked, which is a bug in lifebox");
    is_right.then_some(()).ok_or_else(fault)
}
