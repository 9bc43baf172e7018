//! Every key, in one table that drives the game, its help panel, its hints and the keys page.

use std::time::Instant;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::link::pen::Choice;
use crate::tree;

/// What the player is doing, which decides what a key means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Board,
    /// These keys work in every mode that has no use of its own for them.
    View,
    Selecting,
    Placing,
    Script,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Move,
    Pan,
    Toggle,
    Choose,
    Step,
    Run,
    Scatter,
    Clear,
    Back,
    Undo,
    Redo,
    Faster,
    Slower,
    ZoomIn,
    ZoomOut,
    Fit,
    Follow,
    Graph,
    Pane,
    Scroll,
    NextTheme,
    Help,
    Leave,
    Pick,
    Browse,
    Comments,
    Identify,
    #[cfg(feature = "solver")]
    Predecessor,
    Ask(Question),
    Select,
    Copy,
    Cut,
    Delete,
    Paste,
    Turn(tree::Turn),
    Place,
    Stamp,
    Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Question {
    Line,
    Save,
    Rule,
    Grid,
    Jump,
}

pub(super) struct Binding {
    pub mode: Mode,
    /// As it is shown. In lower case it is also the name that `name_of` gives the key.
    pub key: &'static str,
    pub action: Action,
    pub help: &'static str,
    /// A word for the line of hints, if it earns a place there.
    pub hint: &'static str,
}

const fn bind(
    mode: Mode,
    key: &'static str,
    action: Action,
    help: &'static str,
    hint: &'static str,
) -> Binding {
    Binding { mode, key, action, help, hint }
}

#[rustfmt::skip]
pub(super) const BINDINGS: &[Binding] = {
    use {Action::*, Mode::*, Question::*};
    &[
        bind(Board, "Arrows", Move, "move the cursor", ""),
        bind(Board, "Space", Toggle, "toggle the cell", "toggle"),
        bind(Board, "Enter", Step, "one generation", "step"),
        bind(Board, "A", Run, "run until another key", "run"),
        bind(Board, "B", Scatter, "100 random cells", "random"),
        bind(Board, "C", Clear, "clear the board", "clear"),
        bind(Board, "Backspace", Back, "one generation back", ""),
        #[cfg(feature = "solver")]
        bind(Board, "W", Predecessor, "find what came before", ""),
        bind(Board, "U", Undo, "undo", ""),
        bind(Board, "Y", Redo, "redo", ""),
        bind(Board, "0-9 [ ]", Choose, "state or value to draw", ""),
        bind(Board, "J", Ask(Jump), "jump to a generation", ""),
        bind(Board, "P", Pick, "pick a pattern", "patterns"),
        bind(Board, "I", Identify, "identify the object here", ""),
        bind(Board, "M", Select, "mark a selection", ""),
        bind(Board, "V", Paste, "paste what was copied", ""),
        bind(Board, "O", Browse, "open a file", ""),
        bind(Board, "D", Comments, "the file's comments", ""),
        bind(Board, "S", Ask(Save), "save to a file", ""),
        bind(Board, "R", Ask(Rule), "change the rule", ""),
        bind(Board, "G", Ask(Grid), "change the grid", ""),
        bind(Board, ":", Ask(Line), "run a line of Rhai", ""),
        bind(Board, "?", Help, "this help", "help"),
        bind(Board, "Esc", Leave, "close a panel, or leave", "quit"),
        bind(View, "+", Faster, "faster", ""),
        bind(View, "-", Slower, "slower", ""),
        bind(View, "Z", ZoomIn, "zoom in", ""),
        bind(View, "X", ZoomOut, "zoom out", ""),
        bind(View, "F", Fit, "fit the cells in view", ""),
        bind(View, "T", Follow, "track the cells", ""),
        bind(View, "Shift-Arrows", Pan, "pan", ""),
        bind(View, "H", Graph, "population graph", ""),
        bind(View, "L", Pane, "resize printed text", ""),
        bind(View, "PgUp/PgDn", Scroll, "scroll printed text", ""),
        bind(View, "K", NextTheme, "next colour theme", ""),
        bind(Selecting, "Arrows", Move, "stretch the selection", "stretch"),
        bind(Selecting, "C", Copy, "copy, also to the clipboard as RLE", "copy"),
        bind(Selecting, "X", Cut, "cut", "cut"),
        bind(Selecting, "Delete", Delete, "erase", "erase"),
        bind(Selecting, "R", Turn(tree::Turn::CLOCKWISE), "lift it and turn it clockwise", "turn"),
        bind(Selecting, "F", Turn(tree::Turn::FLIP_X), "lift it and swap left and right", "flip"),
        bind(Selecting, "I", Identify, "identify and measure it", "identify"),
        #[cfg(feature = "solver")]
        bind(Selecting, "W", Predecessor, "find what came before it", ""),
        bind(Selecting, "Esc", Cancel, "drop the selection", "cancel"),
        bind(Placing, "Arrows", Move, "move the pattern", "move"),
        bind(Placing, "Enter", Place, "place it", "place"),
        bind(Placing, "Space", Stamp, "place it and keep a copy", "stamp"),
        bind(Placing, "R", Turn(tree::Turn::CLOCKWISE), "turn it clockwise", "turn"),
        bind(Placing, "F", Turn(tree::Turn::FLIP_X), "swap left and right", "flip"),
        bind(Placing, "V", Turn(tree::Turn::FLIP_Y), "swap top and bottom", "upend"),
        bind(Placing, "Esc", Cancel, "put it away, or back where it was lifted", "cancel"),
        bind(Script, "Arrows", Move, "move the cursor", ""),
        bind(Script, "Space", Run, "pause, or go on", "pause"),
        bind(Script, "Enter", Step, "one generation", "step"),
        bind(Script, "+", Faster, "faster", "faster"),
        bind(Script, "-", Slower, "slower", "slower"),
        bind(Script, "?", Help, "this help", "help"),
        bind(Script, "Esc", Leave, "stop the script and leave", "stop"),
    ]
};

pub(super) const MOUSE: [(&str, &str); 4] = [
    ("Left drag", "draw, or erase"),
    ("Right drag", "pan"),
    ("Wheel", "zoom"),
    ("Ctrl-drag", "select; so does Alt"),
];

/// The name that scripts know a key by.
pub(super) fn name_of(key: KeyEvent) -> Option<String> {
    match key.code {
        _ if key.modifiers.contains(KeyModifiers::CONTROL) && matches!(key.code, KeyCode::Char(_)) => None,
        KeyCode::Char(' ') => Some("space".into()),
        KeyCode::Char(letter) => Some(letter.into()),
        code => Some(format!("{code:?}").to_lowercase()),
    }
}

pub(super) fn direction(key: KeyEvent) -> Option<[i64; 2]> {
    match key.code {
        KeyCode::Left => Some([-1, 0]),
        KeyCode::Right => Some([1, 0]),
        KeyCode::Up | KeyCode::PageUp => Some([0, -1]),
        KeyCode::Down | KeyCode::PageDown => Some([0, 1]),
        _ => None,
    }
}

pub(super) fn choice(key: KeyEvent) -> Option<Choice> {
    match key.code.as_char()? {
        '[' => Some(Choice::Previous),
        ']' => Some(Choice::Next),
        digit => Some(Choice::Digit(digit.to_digit(10)? as u8, Instant::now())),
    }
}

pub(super) fn find(mode: Mode, key: KeyEvent) -> Option<&'static Binding> {
    let name = match name_of(key)?.as_str() {
        "pageup" | "pagedown" => "pgup/pgdn".into(),
        _ if direction(key).is_some() => {
            if key.modifiers.is_empty() { "arrows" } else { "shift-arrows" }.into()
        }
        _ if choice(key).is_some() => "0-9 [ ]".into(),
        // The same keys, with and without Shift.
        "=" => "+".into(),
        "_" => "-".into(),
        "backspace" if mode == Mode::Selecting => "delete".into(),
        name => name.to_owned(),
    };
    let in_mode = |mode| {
        BINDINGS.iter().find(|binding| binding.mode == mode && binding.key.eq_ignore_ascii_case(&name))
    };
    in_mode(mode).or_else(|| in_mode(Mode::View))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_keys_page_is_fresh() {
        let mut page = String::from(include_str!("keys_intro.md"));
        let titles = [
            (Mode::Board, "The game"),
            (Mode::View, "The view\n\nThese leave a run going, and also work while a script plays."),
            (Mode::Selecting, "With a selection"),
            (Mode::Placing, "With a pattern in hand"),
            (Mode::Script, "While a script plays"),
        ];
        let table = |title: &str, rows: Vec<(&str, &str)>| {
            let rows: String = rows.iter().map(|(key, help)| format!("| `{key}` | {help} |\n")).collect();
            format!("\n## {title}\n\n| Key | Does |\n|---|---|\n{rows}")
        };
        for (mode, title) in titles {
            page += &table(
                title,
                BINDINGS
                    .iter()
                    .filter(|binding| binding.mode == mode)
                    .map(|binding| (binding.key, binding.help))
                    .collect(),
            );
        }
        crate::assert_fresh("docs/keys.md", &(page + table("The mouse", MOUSE.into()).as_str()));
    }
}
