//! The live view and the game.
//!
//! The thread that owns the board and the Rhai engine runs [`View`] and the game's loop. A second
//! thread owns the terminal. They meet only in the [`link`], so keys are answered whatever is running.

pub(crate) mod autosave;
#[cfg(feature = "bench")]
mod bench;
mod camera;
mod dot_layout;
mod draw;
mod game;
mod handling;
mod identify;
mod input;
mod keymap;
mod life_viewer;
mod link;
mod listing;
mod pace;
mod pen;
mod pixels;
mod populations;
#[cfg(feature = "solver")]
mod predecessor;
mod printed;
pub(crate) mod saved;
mod screen;
pub(crate) mod terminal;
mod theme;
mod view;
mod zoom;

#[cfg(feature = "bench")]
pub use bench::{draw_frames, draw_pictures};
pub(crate) use pixels::in_pixels;
pub(crate) use theme::Theme;
pub(crate) use view::View;
