//! Conway's Game of Life as a fast, scriptable sandbox.

mod analysis;
mod board;
mod budget;
mod catalog;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod console;
mod engine;
mod error;
mod format;
mod geometry;
mod grid;
mod int;
mod memory;
mod pattern;
mod render;
#[cfg(feature = "cli")]
mod repl;
mod rule;
#[cfg(feature = "script")]
mod script;
#[cfg(feature = "script")]
mod session;
mod text;
mod tree;
#[cfg(feature = "cli")]
mod tui;

pub use analysis::Identity;
pub use board::Board;
pub use budget::Budget;
/// The `lifebox` program. It is no part of the public API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_program;
pub use engine::Algorithm;
pub use error::{Error, ErrorKind, Result};
pub use geometry::Bounds;
pub use grid::Grid;
pub use int::Int;
pub use memory::CountingAllocator;
pub use pattern::Pattern;
pub use render::ImageOptions;
/// The version of Rhai that lifebox is built with.
#[cfg(feature = "script")]
pub use rhai;
pub use rule::Rule;
#[cfg(feature = "script")]
pub use script::{BoardHandle, Sandbox, register};
#[cfg(feature = "bench")]
#[doc(hidden)]
pub use tui::draw_frames;

/// A fixed number of property-test cases, the same in every run.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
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
