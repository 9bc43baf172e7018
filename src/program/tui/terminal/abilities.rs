//! Whether there is a terminal, and what it can show.

use std::io::{self, IsTerminal};
use std::process::Command;
use std::sync::OnceLock;

use crate::render::glyphs::Paper;

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Whether there is a terminal to draw on and to read keys from.
pub(crate) fn is_available() -> bool {
    let keyboard = if cfg!(windows) { "CONIN$" } else { "/dev/tty" };
    let has_keys = io::stdin().is_terminal() || std::fs::File::open(keyboard).is_ok();
    io::stdout().is_terminal() && has_keys && variable("TERM").is_none_or(|name| name != "dumb")
}

pub(crate) fn has_unicode() -> bool {
    static HAS_UNICODE: OnceLock<bool> = OnceLock::new();
    let says_utf8 = |text: &str| text.to_lowercase().replace('-', "").contains("utf8");
    *HAS_UNICODE.get_or_init(|| match ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable) {
        None => cfg!(windows),
        // A name is believed even if its locale is not installed, as happens over SSH.
        Some(name) if says_utf8(&name) => true,
        Some(name) if name.contains('.') || name == "C" || name == "POSIX" => false,
        // Only the system knows the codeset of a name such as `en_IN`.
        Some(_) => Command::new("locale")
            .arg("charmap")
            .output()
            .map_or(cfg!(windows), |answer| says_utf8(&String::from_utf8_lossy(&answer.stdout))),
    })
}

pub(crate) fn has_colour() -> bool {
    variable("NO_COLOR").is_none() && variable("TERM").is_none_or(|name| name != "dumb")
}

pub(crate) fn has_true_colour() -> bool {
    // SSH passes on TERM, and not COLORTERM.
    let is_known = |name: String| {
        ["direct", "kitty", "ghostty", "alacritty", "foot", "wezterm"].iter().any(|part| name.contains(part))
    };
    variable("COLORTERM").is_some_and(|kind| kind == "truecolor" || kind == "24bit")
        || variable("TERM").is_some_and(is_known)
}

pub(super) fn is_kitty() -> bool {
    variable("TERM").is_some_and(|name| name == "xterm-kitty")
}

fn is_named(starts: [&str; 2]) -> bool {
    variable("TERM").is_some_and(|name| starts.iter().any(|start| name.starts_with(start)))
}

/// tmux and screen answer for themselves, whatever they are shown on. A kitty that was started from tmux
/// inherits its variable.
pub(super) fn is_multiplexed() -> bool {
    is_named(["tmux", "screen"]) || variable("TMUX").is_some() && !is_kitty()
}

/// Whether the terminal may have pictures.
pub(super) fn is_worth_asking() -> bool {
    !is_multiplexed() && !is_named(["linux", "dumb"])
}

/// The room for a picture on standard output.
pub(crate) fn paper() -> Paper {
    match io::stdout().is_terminal().then(crossterm::terminal::size) {
        Some(Ok((columns @ 1.., rows))) => Paper {
            columns: columns.into(),
            rows: usize::from(rows).saturating_sub(4).max(4),
            unicode: has_unicode(),
        },
        _ => Paper::PLAIN,
    }
}
