//! Whether there is a terminal, and what it can show, as far as the user and its own replies have said.

use std::io::{self, IsTerminal};
use std::process::Command;
use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::render::Rgb;
use crate::render::glyphs::Paper;
use crate::render::picture::KITTY_DELETE_ALL;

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

/// At most sixteen, which are too few for the shades of a field.
pub(crate) fn has_few_colours() -> bool {
    let is_known = |name: String| {
        ["linux", "ansi"].contains(&&*name) || name.starts_with("vt") || name.ends_with("-16color")
    };
    !has_true_colour() && variable("TERM").is_some_and(is_known)
}

pub(crate) fn has_true_colour() -> bool {
    // SSH passes on TERM, and not COLORTERM.
    let is_known = |name: String| {
        ["direct", "kitty", "ghostty", "alacritty", "foot", "wezterm"].iter().any(|part| name.contains(part))
    };
    variable("COLORTERM").is_some_and(|kind| kind == "truecolor" || kind == "24bit")
        || variable("TERM").is_some_and(is_known)
}

fn is_kitty() -> bool {
    variable("TERM").is_some_and(|name| name == "xterm-kitty")
}

fn is_named(starts: [&str; 2]) -> bool {
    variable("TERM").is_some_and(|name| starts.iter().any(|start| name.starts_with(start)))
}

/// tmux and screen answer for themselves, whatever they are shown on. A kitty that was started from tmux
/// inherits its variable.
fn is_multiplexed() -> bool {
    is_named(["tmux", "screen"]) || variable("TMUX").is_some() && !is_kitty()
}

/// Whether the terminal may have pictures.
fn is_worth_asking() -> bool {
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

const CHARACTER_QUESTION: &str = "\x1b[16t";
/// A tmux at the other end of SSH takes this for a title, so the title is put aside and brought back.
const KITTY_QUESTION: &str = "\x1b[22;2t\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b[23;2t";
const COLOURS_QUESTION: &str = "\x1b[?1;1;0S";
/// The background, and the mouse in pixels. A terminal may print what it does not know.
const OTHER_QUESTIONS: &str = "\x1b]11;?\x1b\\\x1b[?1016$p\r\x1b[K";

/// For a terminal that is said to have pictures, and does not tell.
const USUAL_CHARACTER: [usize; 2] = [10, 20];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Graphics {
    /// Pixels if the terminal says that it has them
    #[default]
    Auto,
    /// Pixels, by the kitty graphics protocol; text in tmux and screen, which lack it
    Kitty,
    /// Pixels, as sixel
    Sixel,
    /// Text
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    Kitty,
    Sixel { colours: usize },
}

/// A terminal that shows pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Device {
    pub protocol: Protocol,
    /// A character's width and height in pixels.
    pub character: [usize; 2],
    pub background: Option<Rgb>,
    pub has_pixel_mouse: bool,
}

#[derive(Default)]
struct Knowledge {
    wish: Graphics,
    /// Only some versions of tmux show sixel, and they say so.
    is_multiplexed: bool,
    has_answered: bool,
    has_kitty: bool,
    has_sixel: bool,
    has_pixel_mouse: bool,
    colours: Option<usize>,
    character: Option<[usize; 2]>,
    background: Option<Rgb>,
    /// Columns, rows and their pixels, as the system had them when it was last looked.
    window: [usize; 4],
    was_asked: bool,
}

fn known() -> MutexGuard<'static, Knowledge> {
    static KNOWN: LazyLock<Mutex<Knowledge>> = LazyLock::new(Mutex::default);
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Knowledge {
    fn device(&self) -> Option<Device> {
        let [columns, rows, width, height] = self.window;
        let measured = [width / columns.max(1), height / rows.max(1)];
        let is_likely = |size: &[usize; 2]| size.iter().all(|side| (2..=256).contains(side));
        let character = self.character.into_iter().chain([measured]).find(is_likely);
        let sixel = Protocol::Sixel { colours: self.colours.unwrap_or(256).clamp(2, 256) };
        let protocol = match self.wish {
            Graphics::Kitty => Protocol::Kitty,
            Graphics::Sixel if self.has_sixel || !self.is_multiplexed => sixel,
            _ if !self.has_answered || character.is_none() => return None,
            Graphics::Auto if self.has_kitty => Protocol::Kitty,
            Graphics::Auto if self.has_sixel => sixel,
            _ => return None,
        };
        let Self { background, has_pixel_mouse, .. } = *self;
        Some(Device {
            protocol,
            character: character.unwrap_or(USUAL_CHARACTER),
            background,
            has_pixel_mouse,
        })
    }

    #[cfg(unix)]
    fn note(&mut self, reply: &str) {
        let body = reply.trim_start_matches('\x1b').trim_end_matches(['\x1b', '\\', '\x07']);
        if let Some(tints) = body.strip_prefix("]11;rgb:") {
            let tint = |digits: &str| u8::from_str_radix(digits.repeat(2).get(..2)?, 16).ok();
            let tints: Option<Vec<u8>> = tints.split('/').map(tint).collect();
            self.background = tints.and_then(|tints| tints.try_into().ok());
        }
        self.has_kitty |= body == "_Gi=31;OK";
        let numbers: Vec<usize> = body
            .split(|letter: char| !letter.is_ascii_digit())
            .filter_map(|number| number.parse().ok())
            .collect();
        match (body.strip_prefix('[').and_then(|rest| rest.chars().last()), &numbers[..]) {
            (Some('t'), &[6, height, width]) => self.character = Some([width, height]),
            (Some('y'), &[1016, setting]) => self.has_pixel_mouse = (1..=3).contains(&setting),
            (Some('S'), &[1, 0, colours]) => self.colours = Some(colours),
            (Some('c'), [_, abilities @ ..]) => {
                (self.has_answered, self.has_sixel) = (true, abilities.contains(&4));
            }
            _ => {}
        }
    }
}

pub(crate) fn prefer(wish: Graphics) {
    let wish = match wish {
        Graphics::Auto if !(has_colour() && is_worth_asking()) => Graphics::Off,
        // They take kitty's pictures for the window's title.
        Graphics::Kitty if is_multiplexed() => Graphics::Off,
        _ => wish,
    };
    let mut known = known();
    (known.wish, known.is_multiplexed) = (wish, is_multiplexed());
}

pub(crate) fn device() -> Option<Device> {
    known().device()
}

fn window() -> [usize; 4] {
    let size = crossterm::terminal::window_size();
    size.map_or([0; 4], |size| [size.columns, size.rows, size.width, size.height].map(usize::from))
}

/// Terminals that have pictures tell the system their size in pixels. Programs that stand in for one do not.
pub(super) fn has_size_in_pixels() -> bool {
    window()[2] > 0
}

/// What is worth asking now: everything at first, and after a resize how large a character is.
pub(super) fn questions() -> Option<String> {
    let mut known = known();
    if known.wish == Graphics::Off {
        return None;
    }
    let is_resized = std::mem::replace(&mut known.window, window()) != known.window;
    // Windows does not pass replies on.
    if cfg!(windows) || std::mem::replace(&mut known.was_asked, true) {
        return (is_resized && known.has_answered && known.device().is_some())
            .then(|| CHARACTER_QUESTION.into());
    }
    let kitty = if known.wish == Graphics::Auto { KITTY_QUESTION } else { "" };
    // kitty has no sixel, and logs the question as an error.
    let colours = if is_kitty() { "" } else { COLOURS_QUESTION };
    Some([kitty, colours, CHARACTER_QUESTION, OTHER_QUESTIONS].concat())
}

/// Whether `questions` may have any.
pub(super) fn has_questions() -> bool {
    let known = known();
    known.wish != Graphics::Off && (!known.was_asked || known.window != window())
}

#[cfg(unix)]
pub(super) fn note_reply(reply: &[u8]) {
    known().note(&String::from_utf8_lossy(reply));
}

impl Device {
    pub fn start(self) -> &'static [u8] {
        if self.has_pixel_mouse { b"\x1b[?1016h" } else { b"" }
    }

    /// Undoes `start`, and removes the images that text would not.
    pub fn end(self) -> Vec<u8> {
        let images = if self.protocol == Protocol::Kitty { KITTY_DELETE_ALL } else { b"" };
        [images, if self.has_pixel_mouse { b"\x1b[?1016l\x1b[?1006h" } else { b"" }].concat()
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn after(replies: &[&str]) -> Option<Device> {
        let mut known = Knowledge { window: [80, 24, 0, 0], ..Knowledge::default() };
        replies.iter().for_each(|reply| known.note(reply));
        known.device()
    }

    #[test]
    fn tmux_gets_sixel_once_it_says_that_it_has_it() {
        let mut known = Knowledge { wish: Graphics::Sixel, is_multiplexed: true, ..Knowledge::default() };
        known.note("\x1b[?1;2c");
        assert_eq!(known.device(), None);
        known.note("\x1b[?1;2;4c");
        assert_eq!(known.device().unwrap().protocol, Protocol::Sixel { colours: 256 });
    }

    #[test]
    fn replies_say_what_the_terminal_has() {
        let size = "\x1b[6;17;8t";
        let xterm = [size, "\x1b]11;rgb:ffff/80/1\x07", "\x1b[?1016;2$y", "\x1b[?1;0;16S", "\x1b[?63;1;4;6c"];
        let (protocol, background) = (Protocol::Sixel { colours: 16 }, Some([255, 128, 17]));
        assert_eq!(
            after(&xterm),
            Some(Device { protocol, character: [8, 17], background, has_pixel_mouse: true })
        );
        assert_eq!(after(&["\x1b_Gi=31;OK\x1b\\", size, "\x1b[?62;4c"]).unwrap().protocol, Protocol::Kitty);
        assert_eq!(after(&["\x1b_Gi=31;ENOTSUPPORTED\x1b\\", size, "\x1b[?4;6c"]), None);
        assert_eq!(after(&["\x1b[6;0;99999t", "\x1b]11;rgb:é//\x07", "\x1b[?62;4c"]), None);
    }
}
