//! What a running script can reach, and the ways in which Rust runs one.

mod breakpoint;
mod call;
mod code;
mod evaluating;
pub(super) mod files;
mod given_params;
mod monitors;
mod output;
mod runtime;
pub(super) mod sandbox;
pub(super) mod stack;
mod stepping;
pub(super) mod variables;
mod world;
pub(super) mod written_rules;

pub(super) use self::call::{Call, Manual};
pub(crate) use self::given_params::GivenParams;
pub(crate) use self::output::{Drawing, SoFar};
pub(crate) use self::runtime::{Copied, Host, Paused, Runtime, User, Viewer};
pub(super) use self::runtime::{NewEngine, ScriptThread, Task, When};
pub use self::sandbox::{BoardHandle, Sandbox, register};
pub(crate) use self::world::{CLICK, ScriptWorld};
