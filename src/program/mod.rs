//! The `lifebox` program: the command line, the REPL and the game.

mod bundled;
pub(crate) mod cli;
pub(crate) mod console;
mod lsp;
pub(crate) mod repl;
mod scripts;
pub(crate) mod state_folder;
pub(crate) mod tui;
