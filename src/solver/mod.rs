//! Finding cells that nobody has drawn: predecessors, oscillators and spaceships.
//!
//! A question becomes a `Puzzle`, which a SAT solver and a backtracking search work on in turns. Both are
//! complete, so when either runs out there is no solution. The engine steps every answer before it is given.

mod backtrack;
mod boxes;
mod cycle;
mod deductions;
mod links;
mod periodic;
mod predecessor;
mod puzzle;
mod sat;
mod search;
mod symmetry;
#[cfg(test)]
mod tests;
mod theory;

pub use self::periodic::PeriodicSearch;
pub use self::predecessor::PredecessorOptions;
