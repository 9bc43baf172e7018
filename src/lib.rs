//! Conway's Game of Life as a fast, scriptable sandbox.

mod analysis;
mod board;
mod budget;
mod catalog;
mod engine;
mod error;
mod format;
mod geometry;
mod grid;
mod int;
mod memory;
mod pattern;
mod render;
mod rule;
mod text;
mod tree;

pub use analysis::Identity;
pub use board::Board;
pub use budget::Budget;
pub use engine::Algorithm;
pub use error::{Error, ErrorKind, Result};
pub use geometry::Bounds;
pub use grid::Grid;
pub use int::Int;
pub use memory::CountingAllocator;
pub use pattern::Pattern;
pub use render::ImageOptions;
pub use rule::Rule;

/// A fixed number of property-test cases, the same in every run.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
