//! The live view and the game.
//!
//! The thread that owns the board and the Rhai engine runs [`game`]. A second thread owns the terminal: its
//! loop in [`display`] gives events to [`input`], which changes the [`screen`], and has [`draw`] show that.
//! The two meet only in the [`link`], so keys are answered whatever is running.

#[cfg(feature = "bench")]
mod bench;
mod camera;
mod display;
mod draw;
mod game;
mod input;
mod keymap;
mod link;
mod pixels;
mod screen;
pub(crate) mod terminal;
mod theme;

#[cfg(feature = "bench")]
pub use bench::{draw_frames, draw_pictures};
pub(crate) use game::{View, autosave, saved};
pub(crate) use pixels::in_pixels;
pub(crate) use theme::Theme;
