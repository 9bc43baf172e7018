//! Conway's Game of Life as a fast, scriptable sandbox.

mod board;
mod budget;
mod engine;
mod error;
mod geometry;
mod grid;
mod int;
mod memory;
mod pattern;
mod rule;
mod text;
mod tree;

pub use board::Board;
pub use budget::Budget;
pub use engine::Algorithm;
pub use error::{Error, ErrorKind, Result};
pub use geometry::Bounds;
pub use grid::Grid;
pub use int::Int;
pub use memory::CountingAllocator;
pub use pattern::Pattern;
pub use rule::Rule;
