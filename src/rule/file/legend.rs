//! `@COLORS` and `@NAMES`. As in Golly, a line that makes no sense there is skipped.

use std::fmt::Write as _;

use super::section::Section;
use crate::rule::label::{Label, blend};
use crate::text::{one_line, shorten};

const MAX_NAME_LENGTH: usize = 100;
/// Far more than there are states. A gradient is much work for one short line.
const MAX_LINES: usize = 10_000;

pub(super) fn read_colours(section: &Section, states: usize) -> Vec<Option<[u8; 3]>> {
    let mut colours = vec![None; states];
    for (_, line) in section.lines().take(MAX_LINES) {
        let words = line.split([' ', '\t', ',', '#']).filter(|word| !word.is_empty());
        let numbers: Vec<u8> = words.map_while(|word| word.parse().ok()).take(6).collect();
        match numbers[..] {
            [r, g, b, to_r, to_g, to_b] => (1..states).for_each(|state| {
                colours[state] = Some(blend([r, g, b], [to_r, to_g, to_b], state, states));
            }),
            [state, r, g, b, ..] if usize::from(state) < states => {
                colours[usize::from(state)] = Some([r, g, b])
            }
            _ => {}
        }
    }
    colours
}

pub(super) fn read_names(section: &Section, states: usize) -> Vec<Option<String>> {
    let mut names = vec![None; states];
    for (_, line) in section.lines().take(MAX_LINES) {
        if let Some((state, name)) = line.split_once(char::is_whitespace)
            && let Some(slot) = state.parse().ok().and_then(|state: usize| names.get_mut(state))
        {
            *slot = Some(one_line(&shorten(name.trim_start(), MAX_NAME_LENGTH)));
        }
    }
    names
}

pub(super) fn write(label: &Label) -> String {
    let (mut colours, mut names) = (String::new(), String::new());
    for (state, colour) in label.colours.iter().enumerate() {
        if let Some([r, g, b]) = colour {
            let _ = writeln!(colours, "{state} {r} {g} {b}");
        }
    }
    for (state, name) in label.state_names.iter().enumerate() {
        if let Some(name) = name {
            let _ = writeln!(names, "{state} {}", one_line(name));
        }
    }
    let sections =
        [("@COLORS", colours), ("@NAMES", names)].into_iter().filter(|(_, lines)| !lines.is_empty());
    sections.map(|(heading, lines)| format!("\n{heading}\n{lines}")).collect()
}
