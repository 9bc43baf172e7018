//! The `lifebox` program, from outside: through pipes, and through a pseudo-terminal.

mod commands;
#[cfg(feature = "compiler")]
mod compiled;
mod docs;
mod functions;
mod measuring;
mod model_pictures;
mod model_rules;
mod scripts;
mod states;
mod support;
// These use links, signals and terminals as Unix has them.
#[cfg(unix)]
mod boards;
#[cfg(unix)]
mod colours;
#[cfg(unix)]
mod dashboard;
#[cfg(unix)]
mod editor;
#[cfg(unix)]
mod game;
#[cfg(unix)]
mod guides;
#[cfg(unix)]
mod keys;
#[cfg(unix)]
mod model_game;
#[cfg(unix)]
mod opening;
#[cfg(unix)]
mod pixels;
#[cfg(unix)]
mod released;
#[cfg(unix)]
mod repl;
#[cfg(unix)]
mod resume;
#[cfg(unix)]
mod sandbox;
#[cfg(unix)]
mod shows;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod solving;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod tools;
#[cfg(unix)]
mod tutorial;
