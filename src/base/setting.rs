//! The settings that errors point to. The library names its own calls; a program may name its flags.

use std::fmt;
use std::sync::OnceLock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    MaxMemory,
    Timeout,
    MaxWrite,
    MaxFiles,
    AutoEngine,
    RuleFolder,
    AllowRead,
    AllowWrite,
    Overwrite,
    Gif,
}

static NAMES: OnceLock<fn(Setting) -> &'static str> = OnceLock::new();

impl Setting {
    pub fn name_all(names: fn(Self) -> &'static str) {
        NAMES.get_or_init(|| names);
    }

    fn call(self) -> &'static str {
        match self {
            Self::MaxMemory => "Budget::with_max_memory",
            Self::Timeout => "Budget::with_timeout",
            Self::MaxWrite | Self::MaxFiles => "Sandbox::set_write_limit",
            Self::AutoEngine => "Algorithm::Auto",
            Self::RuleFolder => "ReadOptions::with_rule_folder",
            Self::AllowRead => "Sandbox::allow_read",
            Self::AllowWrite => "Sandbox::allow_write",
            Self::Overwrite => "Sandbox::allow_overwrite",
            Self::Gif => "`save_gif`, or `gif` in a script",
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES.get().map_or(self.call(), |names| names(*self)))
    }
}
