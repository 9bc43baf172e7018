//! Conway's Game of Life as a fast, scriptable sandbox.
//!
//! A [`Board`] holds cells on a [`Grid`] and steps them by a [`Rule`], choosing its own algorithm.
//! A [`Pattern`] is an immutable set of cells, with files, algebra, analysis and pictures.
//!
//! ```
//! use lifebox::{Board, Pattern};
//!
//! let gun: Pattern = "gosper glider gun".parse()?;
//! let mut board = Board::from_pattern(&gun)?;
//! board.step(3_000_000_000u64)?;
//! assert_eq!(board.population(), 500_000_036);
//! # Ok::<(), lifebox::Error>(())
//! ```
//!
//! A [`Budget`] limits the time and memory of any work, and can interrupt it.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `script` | `Sandbox`, which runs a stranger's Rhai safely, and `register`, for your own engine |
//! | `cli` (default) | `script`, and the `lifebox` program |
//! | `compiler` (default) | `script`, with a `Sandbox` that compiles hot loops, functions and models to machine code |
//! | `solver` (default) | `Pattern::predecessor` and `PeriodicSearch`, and their script functions |
//!
//! A library should set `default-features = false`. Rhai's `sync` feature is not supported.

// The lower layers hold what only scripts or the program use, and do not say so item by item.
#![cfg_attr(not(all(feature = "cli", feature = "solver")), allow(dead_code, unused_imports))]

mod analysis;
mod base;
mod board;
mod catalog;
mod engine;
mod format;
mod grid;
#[cfg(feature = "script")]
mod model;
mod pattern;
#[cfg(feature = "cli")]
mod program;
mod render;
mod rule;
mod save;
#[cfg(feature = "script")]
mod script;
#[cfg(feature = "script")]
mod session;
#[cfg(feature = "solver")]
mod solver;
mod tree;

pub use analysis::{Identity, Measures, Ship};
use base::{budget, encoding, error, geometry, int, memory, setting, text};
pub use board::Board;
pub use budget::Budget;
pub use engine::Algorithm;
pub use error::{Error, ErrorKind, Result};
pub use format::ReadOptions;
pub use geometry::Bounds;
pub use grid::Grid;
pub use int::Int;
pub use memory::CountingAllocator;
pub use pattern::Pattern;
/// The `lifebox` program. It is no part of the public API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use program::cli::main as run_program;
#[cfg(feature = "bench")]
#[doc(hidden)]
pub use program::tui::{draw_frames, draw_pictures};
pub use render::ImageOptions;
/// The version of Rhai that lifebox is built with.
#[cfg(feature = "script")]
pub use rhai;
pub use rule::{Neighborhood, Neighbors, Rule};
#[cfg(feature = "script")]
pub use script::{BoardHandle, Sandbox, register};
#[cfg(feature = "solver")]
pub use solver::{PeriodicSearch, PredecessorOptions};

/// A fixed number of property-test cases, the same in every run unless `PROPTEST_CASES` asks for more.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    let asked = Config { failure_persistence: None, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_some() {
        asked
    } else {
        Config { cases, rng_seed: RngSeed::Fixed(1), ..asked }
    }
}

/// Fails unless a generated page is up to date, or with `UPDATE_DOCS` set, rewrites it.
#[cfg(all(test, feature = "script"))]
fn assert_fresh(path: &str, text: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, text).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == text,
        "{path} is stale; run `UPDATE_DOCS=1 cargo test`"
    );
}

/// Runs the Rust examples of a page as tests.
#[cfg(all(doctest, feature = "script"))]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingPage;
