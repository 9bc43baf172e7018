//! Every key, in one table that drives the game, its help panel and its hints.

use std::time::Instant;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::link::boards::BoardRequest;
use super::link::pen::Choice;
use crate::session::Side;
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
    Boards(BoardRequest),
    Identify,
    #[cfg(feature = "solver")]
    Predecessor,
    Ask(Question),
    Select,
    Copy,
    Cut,
    SelectAll,
    Shrink,
    Erase(Side),
    Advance(Side),
    Fill,
    Paste,
    Lift,
    Phase(i64),
    NextPasteMode,
    Turn(tree::Turn),
    Place,
    Stamp,
    Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Question {
    Line,
    /// A script's own.
    Input,
    Save,
    SaveSelection,
    Rule,
    Grid,
    Jump,
}

pub(super) struct Binding {
    pub mode: Mode,
    /// As it is shown. In lower case it is also one of the key's [`names`].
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

/// Keys that are listed together.
pub(super) struct Group {
    pub title: &'static str,
    pub bindings: &'static [Binding],
}

#[rustfmt::skip]
pub(super) const GROUPS: &[Group] = {
    use {Action::*, Mode::*, Question::*};
    &[Group { title: "The game", bindings: &[
        bind(Board, "Arrows", Move, "move the cursor", ""),
        bind(Board, "Space", Toggle, "toggle the cell", "toggle"),
        bind(Board, "Enter", Step, "one generation", "step"),
        bind(Board, "A", Run, "run until another key", "run"),
        bind(Board, "B", Scatter, "100 random cells", "random"),
        bind(Board, "C", Clear, "clear the board", "clear"),
        bind(Board, "Esc", Leave, "close a panel, or leave", "quit"),
    ]}, Group { title: "Time", bindings: &[
        bind(Board, "Backspace", Back, "one generation back", ""),
        bind(Board, "U", Undo, "undo", ""),
        bind(Board, "Y", Redo, "redo", ""),
        bind(Board, "J", Ask(Jump), "jump to a generation", ""),
        #[cfg(feature = "solver")]
        bind(Board, "W", Predecessor, "find what came before", ""),
    ]}, Group { title: "Patterns", bindings: &[
        bind(Board, "P", Pick, "pick a pattern", "patterns"),
        bind(Board, "I", Identify, "identify the object here", ""),
        bind(Board, "M", Select, "mark a selection", ""),
        bind(Board, "Ctrl-Y", Copy, "copy the board or selection", ""),
        bind(Board, "V", Paste, "paste what was copied", ""),
    ]}, Group { title: "The view, also during a run", bindings: &[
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
    ]}, Group { title: "Files and rules", bindings: &[
        bind(Board, "O", Browse, "open a file, or run a script", ""),
        bind(Board, "S", Ask(Save), "save to a file", ""),
        bind(Board, "D", Comments, "the file's comments", ""),
        bind(Board, "R", Ask(Rule), "change the rule", ""),
        bind(Board, "G", Ask(Grid), "change the grid", ""),
        bind(Board, "0-9 [ ]", Choose, "state or value to draw", ""),
    ]}, Group { title: "Boards", bindings: &[
        bind(Board, "N", Boards(BoardRequest::Copy), "copy to a new board", ""),
        bind(Board, "Tab", Boards(BoardRequest::Next), "the next board", ""),
        bind(Board, "|", Boards(BoardRequest::Compare), "two side by side, or one", ""),
    ]}, Group { title: "At any time", bindings: &[
        bind(View, ":", Ask(Line), "a line of Rhai, or run FILE", ""),
        bind(View, "?", Help, "this help", "help"),
    ]}, Group { title: "With a selection", bindings: &[
        bind(Selecting, "Arrows", Move, "stretch the selection", "stretch"),
        bind(Selecting, "A", SelectAll, "select all; again, the cells", ""),
        bind(Selecting, "Q", Shrink, "shrink it to its cells", ""),
        bind(Selecting, "C", Copy, "copy, also as RLE", "copy"),
        bind(Selecting, "X", Cut, "cut", "cut"),
        bind(Selecting, "Delete", Erase(Side::Inside), "erase", "erase"),
        bind(Selecting, "D", Erase(Side::Outside), "erase all but it", ""),
        bind(Selecting, "Enter", Advance(Side::Inside), "advance only it", ""),
        bind(Selecting, "G", Advance(Side::Outside), "advance all but it", ""),
        bind(Selecting, "B", Fill, "fill it at random", ""),
        bind(Selecting, "S", Ask(SaveSelection), "save it", ""),
        bind(Selecting, "M", Lift, "lift it, to move it", ""),
        bind(Selecting, "R", Turn(tree::Turn::CLOCKWISE), "lift it; turn it clockwise", "turn"),
        bind(Selecting, "F", Turn(tree::Turn::FLIP_X), "lift it; swap left and right", "flip"),
        bind(Selecting, "V", Turn(tree::Turn::FLIP_Y), "lift it; swap top and bottom", ""),
        bind(Selecting, "I", Identify, "identify and measure it", "identify"),
        #[cfg(feature = "solver")]
        bind(Selecting, "W", Predecessor, "find what came before it", ""),
        bind(Selecting, "Esc", Cancel, "drop the selection", "cancel"),
    ]}, Group { title: "With a pattern in hand", bindings: &[
        bind(Placing, "Arrows", Move, "move the pattern", "move"),
        bind(Placing, "Enter", Place, "place it", "place"),
        bind(Placing, "Space", Stamp, "place it and keep a copy", "stamp"),
        bind(Placing, "R", Turn(tree::Turn::CLOCKWISE), "turn it clockwise", "turn"),
        bind(Placing, "F", Turn(tree::Turn::FLIP_X), "swap left and right", "flip"),
        bind(Placing, "V", Turn(tree::Turn::FLIP_Y), "swap top and bottom", "upend"),
        bind(Placing, ".", Phase(1), "its next phase", ""),
        bind(Placing, ",", Phase(-1), "its last phase", ""),
        bind(Placing, "M", NextPasteMode, "paste mode: or, xor, copy", ""),
        bind(Placing, "Esc", Cancel, "put it away, or put it back", "cancel"),
    ]}, Group { title: "While a script plays", bindings: &[
        bind(Script, "Arrows", Move, "move the cursor", ""),
        bind(Script, "Space", Run, "pause, or go on", "pause"),
        bind(Script, "Enter", Step, "one generation", "step"),
        bind(Script, "+", Faster, "faster", "faster"),
        bind(Script, "-", Slower, "slower", "slower"),
        bind(Script, "Esc", Leave, "stop the script", "stop"),
    ]}]
};

pub(super) fn bindings() -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(|group| group.bindings)
}

/// Each key, its help and its hint. They are no bindings, since most rules have no sliders.
pub(super) const SLIDERS: [(&str, &str, &str); 6] = [
    ("E", "go to the sliders", ""),
    ("Up/Down", "choose one", "choose"),
    ("Left/Right", "move it; so does a drag", "move"),
    ("Shift", "with those, in tenths", "finely"),
    ("Home", "its starting value", "reset"),
    ("Esc", "back to the board", "back"),
];

pub(super) const MOUSE: [(&str, &str); 4] = [
    ("Left drag", "draw, or erase"),
    ("Right drag", "pan"),
    ("Wheel", "zoom"),
    ("Ctrl-drag", "select; so does Alt"),
];

/// Letters of the Russian, Ukrainian, Belarusian and Greek layouts, and what their keys are in the American one.
const LAYOUTS: [(&str, &str); 2] = [
    ("йцукенгшщзхъфывапролдячсмитьбюіїў", "qwertyuiop[]asdfghjklzxcvbnm,.s]o"),
    ("ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"),
];

/// The key that a letter of another alphabet is on, or else the letter.
pub(super) fn in_latin(letter: char) -> char {
    let small = letter.to_lowercase().next().unwrap_or(letter);
    let mut pairs = LAYOUTS.iter().flat_map(|(own, latin)| own.chars().zip(latin.chars()));
    match pairs.find(|&(own, _)| own == small) {
        Some((_, latin)) if small == letter => latin,
        Some((_, latin)) => latin.to_ascii_uppercase(),
        None => letter,
    }
}

/// The names that a key goes by, as `on_key` spells them, from the most exact to the least.
pub(super) fn names(key: KeyEvent) -> Vec<String> {
    let held = |modifier, prefix| if key.modifiers.contains(modifier) { prefix } else { "" };
    let (ctrl, alt) = (held(KeyModifiers::CONTROL, "ctrl-"), held(KeyModifiers::ALT, "alt-"));
    let (shift, bare) = match key.code {
        KeyCode::Char('@') if !ctrl.is_empty() => ("", vec!["space".into()]),
        KeyCode::Char(' ') => ("", vec!["space".into()]),
        KeyCode::Char(letter) => ("", vec![letter.into(), in_latin(letter).into()]),
        KeyCode::BackTab => ("shift-", vec!["tab".into()]),
        KeyCode::F(number) => (held(KeyModifiers::SHIFT, "shift-"), vec![format!("f{number}")]),
        code => (held(KeyModifiers::SHIFT, "shift-"), vec![format!("{code:?}").to_lowercase()]),
    };
    let exact = bare.iter().map(|name| format!("{ctrl}{alt}{shift}{name}"));
    // Alt with a letter may be Esc and then that letter, but a control character is a key of its own.
    let is_own_key = !ctrl.is_empty() && matches!(key.code, KeyCode::Char(_));
    exact.chain(bare.iter().filter(|_| !is_own_key).cloned()).collect()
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
    match in_latin(key.code.as_char()?) {
        '[' => Some(Choice::Previous),
        ']' => Some(Choice::Next),
        digit => Some(Choice::Digit(digit.to_digit(10)? as u8, Instant::now())),
    }
}

pub(super) fn find(mode: Mode, key: KeyEvent) -> Option<&'static Binding> {
    let listed = |name: String| match name.as_str() {
        "pageup" | "pagedown" => "pgup/pgdn".into(),
        "left" | "right" | "up" | "down" => {
            if key.modifiers.is_empty() { "arrows" } else { "shift-arrows" }.into()
        }
        "0" | "1" | "2" | "3" | "4" | "5" | "6" | "7" | "8" | "9" | "[" | "]" => "0-9 [ ]".into(),
        // The same keys, with and without Shift.
        "=" => "+".into(),
        "_" => "-".into(),
        "backspace" if mode == Mode::Selecting => "delete".into(),
        _ => name,
    };
    names(key).into_iter().map(listed).find_map(|name| binding_in(mode, &name))
}

/// What a key that is listed so does in a mode.
pub(super) fn binding_in(mode: Mode, key: &str) -> Option<&'static Binding> {
    let in_mode =
        |mode| bindings().find(|binding| binding.mode == mode && binding.key.eq_ignore_ascii_case(key));
    let also_while_editing = |binding: &&Binding| {
        matches!(mode, Mode::Selecting | Mode::Placing)
            && (matches!(binding.action, Action::Undo | Action::Redo | Action::Browse)
                || (mode, binding.action) == (Mode::Selecting, Action::Copy))
    };
    in_mode(mode).or_else(|| in_mode(Mode::View)).or_else(|| in_mode(Mode::Board).filter(also_while_editing))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_letter_of_a_layout_has_its_key() {
        assert!(LAYOUTS.iter().all(|(own, latin)| own.chars().count() == latin.len()));
        assert_eq!(String::from_iter("ФисщЮβΨΣé".chars().map(in_latin)), "Abco.bCSé");
    }
}
