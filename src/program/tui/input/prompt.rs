//! The line at the bottom of the screen that asks for a path, a rule, a number or some Rhai.

use std::path::PathBuf;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use tui_input::{Input, InputRequest};

use crate::error::Result;
use crate::program::tui::keymap::Question;
use crate::program::tui::link::Command;
use crate::program::tui::screen::{Panel, Screen};
use crate::text::one_line;

pub(in crate::program::tui) struct Prompt {
    question: Question,
    pub input: Input,
    /// How many lines back in the history the input came from.
    recalled: usize,
    /// Enter has been pressed once on a file that exists.
    is_confirming: bool,
}

impl Prompt {
    pub fn new(question: Question) -> Self {
        Self { question, input: Input::default(), recalled: 0, is_confirming: false }
    }

    /// The label, and an example to show while nothing is typed.
    pub fn wording(&self) -> (&'static str, &'static str) {
        match self.question {
            _ if self.is_confirming => ("Enter again replaces ", ""),
            Question::Line => (":", " a line of Rhai, such as step(1000)"),
            Question::Save => ("Save as: ", "name.rle, .mc, .cells, .png or .svg"),
            Question::Rule => ("Rule: ", "B36/S23, HighLife, Seeds, ..."),
            Question::Grid => ("Grid: ", "plane, 80x49, P30,20, K40*,20, ..."),
            Question::Jump => ("Jump to generation: ", "500, 1e9, 2^100, ..."),
        }
    }
}

pub(super) fn insert(input: &mut Input, text: &str) {
    let line = one_line(&text.trim_end().replace('\r', "\n"));
    let (before, after) = input
        .value()
        .split_at(input.value().char_indices().nth(input.cursor()).map_or(input.value().len(), |(at, _)| at));
    *input = Input::new(format!("{before}{line}{after}")).with_cursor(input.cursor() + line.chars().count());
}

pub(super) fn edit(input: &mut Input, key: KeyEvent) {
    let request = match (key.code, key.modifiers == KeyModifiers::CONTROL) {
        (KeyCode::Char(letter), false) => InputRequest::InsertChar(letter),
        (KeyCode::Backspace, _) => InputRequest::DeletePrevChar,
        (KeyCode::Delete, _) => InputRequest::DeleteNextChar,
        (KeyCode::Left, _) => InputRequest::GoToPrevChar,
        (KeyCode::Right, _) => InputRequest::GoToNextChar,
        (KeyCode::Home, _) | (KeyCode::Char('a'), true) => InputRequest::GoToStart,
        (KeyCode::End, _) | (KeyCode::Char('e'), true) => InputRequest::GoToEnd,
        (KeyCode::Char('u'), true) => InputRequest::DeleteLine,
        (KeyCode::Char('w'), true) => InputRequest::DeletePrevWord,
        _ => return,
    };
    input.handle(request);
}

impl Screen<'_> {
    pub(super) fn type_in_prompt(&mut self, mut prompt: Prompt, key: KeyEvent) -> Result<()> {
        let text = prompt.input.value().trim().to_owned();
        let was_confirming = std::mem::take(&mut prompt.is_confirming);
        match key.code {
            KeyCode::Esc => return Ok(()),
            KeyCode::Enter if text.is_empty() => return Ok(()),
            KeyCode::Enter
                if prompt.question == Question::Save && !was_confirming && save_path(&text).exists() =>
            {
                prompt.is_confirming = true
            }
            KeyCode::Enter => {
                self.submit(prompt.question, text);
                return Ok(());
            }
            KeyCode::Up | KeyCode::Down if prompt.question == Question::Line => {
                let history = &self.link.lock().line_history;
                prompt.recalled = prompt
                    .recalled
                    .saturating_add_signed(if key.code == KeyCode::Up { 1 } else { -1 })
                    .min(history.len());
                prompt.input =
                    Input::new(history.get(history.len() - prompt.recalled).cloned().unwrap_or_default());
            }
            _ => edit(&mut prompt.input, key),
        }
        self.panel = Panel::Prompt(prompt);
        Ok(())
    }

    fn submit(&self, question: Question, text: String) {
        self.link.send(match question {
            Question::Line => {
                let history = &mut self.link.lock().line_history;
                history.retain(|earlier| *earlier != text);
                history.push(text.clone());
                Command::Line(text)
            }
            Question::Save => Command::Save(save_path(&text)),
            Question::Rule => Command::SetRule(text),
            Question::Grid => Command::SetGrid(text),
            Question::Jump => Command::Jump(text),
        });
    }
}

/// A bare name is saved as RLE.
fn save_path(text: &str) -> PathBuf {
    let path = crate::text::typed_path(text);
    if path.extension().is_none() { path.with_extension("rle") } else { path }
}
