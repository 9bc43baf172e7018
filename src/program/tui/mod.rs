//! The live view and the game.
//!
//! The thread that owns the board and the Rhai engine runs [`View`] and the game's loop. A second
//! thread owns the terminal. They meet only in the [`link`], so keys are answered whatever is running.

pub(crate) mod autosave;
mod camera;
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
mod populations;
mod printed;
pub(crate) mod saved;
mod screen;
pub(crate) mod terminal;
mod theme;
mod view;

#[cfg(feature = "bench")]
pub use screen::draw_frames;
pub(crate) use theme::Theme;
pub(crate) use view::View;
