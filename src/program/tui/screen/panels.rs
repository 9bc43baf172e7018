//! The panels that open over the board, and what keys do in each.

use std::cell::Cell;
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::PathBuf;

use crossterm::event::{Event, KeyCode, KeyEvent};
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

use super::listing::{Entry, Listing, split};
use crate::catalog;
use crate::error::Result;
use crate::pattern::About;
use crate::program::scripts::is_script;
use crate::program::tui::keymap::Question;
use crate::program::tui::link::editing::{Code, Edit};
use crate::program::tui::link::{Command, Link};
use crate::text::{one_line, shorten, typed_path, visible};

/// What takes the keys while it is open.
pub(crate) enum Panel {
    Help(Help),
    Picker(Picker),
    Prompt(Prompt),
    Browser(Browser),
    Comments(Comments),
}

/// A panel stays open after a key, or else closes, perhaps with a command for the board.
type Reply = ControlFlow<Option<Command>>;

impl Panel {
    pub fn press(&mut self, key: KeyEvent, link: &Link) -> Result<Reply> {
        Ok(match self {
            Self::Help(help) => help.press(key),
            Self::Picker(picker) => picker.press(key)?,
            Self::Prompt(prompt) => prompt.press(key, link),
            Self::Browser(browser) => browser.press(key, link),
            Self::Comments(comments) => comments.press(key),
        })
    }

    /// Returns false if it has no line to type in.
    pub fn paste(&mut self, text: &str, link: &Link) -> bool {
        match self {
            Self::Help(_) | Self::Comments(_) => return false,
            Self::Prompt(prompt) => insert(&mut prompt.input, text),
            Self::Picker(picker) => {
                insert(&mut picker.search, text);
                picker.chosen = 0;
            }
            Self::Browser(browser) => {
                insert(&mut browser.path, text);
                browser.follow_path();
                browser.ask_for_preview(link);
            }
        }
        true
    }
}

/// The list of keys.
#[derive(Default)]
pub(crate) struct Help {
    pub page: usize,
    /// Only drawing knows how many there are.
    pub pages: Cell<usize>,
}

impl Help {
    fn press(&mut self, key: KeyEvent) -> Reply {
        self.page += 1;
        if key.code != KeyCode::Esc && self.page < self.pages.get() { Continue(()) } else { Break(None) }
    }
}

/// The bottom line, when it asks for a path, a rule, a number or some Rhai.
pub(crate) struct Prompt {
    question: Question,
    /// What a script asks.
    label: String,
    pub input: Input,
    /// How many lines back in the history the input came from.
    recalled: usize,
    /// Enter has been pressed once on a file that exists.
    is_confirming: bool,
}

impl Prompt {
    pub fn new(question: Question) -> Self {
        Self { question, label: String::new(), input: Input::default(), recalled: 0, is_confirming: false }
    }

    pub fn for_script(label: &str) -> Self {
        Self { label: label.into(), ..Self::new(Question::Input) }
    }

    pub fn is_for_script(&self) -> bool {
        self.question == Question::Input
    }

    /// The label, and an example to show while nothing is typed.
    pub fn wording(&self) -> (&str, &str) {
        match self.question {
            _ if self.is_confirming => ("Enter again replaces ", ""),
            Question::Line => (":", " a line of Rhai, such as step(1000), or run FILE"),
            Question::Input => (&self.label, ""),
            Question::SaveSelection => ("Save the selection as: ", "name.rle, .mc, .cells, .png or .svg"),
            Question::Save => ("Save as: ", "name.rle, .mc, .cells, .npz, .boards, .png or .svg"),
            Question::Rule => ("Rule: ", "B36/S23, HighLife, Seeds, ..."),
            Question::Grid => ("Grid: ", "plane, 80x49, P30,20, K40*,20, ..."),
            Question::Jump => ("Jump to generation: ", "500, 1e9, 2^100, ..."),
        }
    }

    fn press(&mut self, key: KeyEvent, link: &Link) -> Reply {
        let text = self.input.value().trim().to_owned();
        let was_confirming = std::mem::take(&mut self.is_confirming);
        match key.code {
            KeyCode::Esc | KeyCode::Enter if self.is_for_script() => {
                link.lock().answer = (key.code == KeyCode::Enter).then(|| self.input.value().into());
                link.show(|scene| scene.question = None);
                return Break(None);
            }
            KeyCode::Esc => return Break(None),
            KeyCode::Enter if text.is_empty() => return Break(None),
            KeyCode::Enter => match self.command(text, link) {
                Some(Command::Save(path)) if !was_confirming && path.exists() => self.is_confirming = true,
                command => return Break(command),
            },
            KeyCode::Up | KeyCode::Down if self.question == Question::Line => {
                let (history, back) =
                    (&link.lock().line_history, if key.code == KeyCode::Up { 1 } else { -1 });
                self.recalled = self.recalled.saturating_add_signed(back).min(history.len());
                self.input =
                    Input::new(history.get(history.len() - self.recalled).cloned().unwrap_or_default());
            }
            _ => drop(self.input.handle_event(&Event::Key(key))),
        }
        Continue(())
    }

    fn command(&self, text: String, link: &Link) -> Option<Command> {
        Some(match self.question {
            Question::Input => return None,
            Question::Line => {
                let history = &mut link.lock().line_history;
                history.retain(|earlier| *earlier != text);
                history.push(text.clone());
                Command::Run(Code::Line(text))
            }
            Question::Save => {
                let is_model = link.lock().scene.snapshot.model.is_some();
                Command::Save(save_path(&text, if is_model { "npz" } else { "rle" }))
            }
            Question::SaveSelection => Command::Save(save_path(&text, "rle")),
            Question::Rule => Command::SetRule(text),
            Question::Grid => Command::SetGrid(text),
            Question::Jump => Command::Jump(text),
        })
    }
}

fn insert(input: &mut Input, text: &str) {
    let line = one_line(&text.trim_end().replace('\r', "\n"));
    let (before, after) = input
        .value()
        .split_at(input.value().char_indices().nth(input.cursor()).map_or(input.value().len(), |(at, _)| at));
    *input = Input::new(format!("{before}{line}{after}")).with_cursor(input.cursor() + line.chars().count());
}

/// A bare name gets the usual extension.
fn save_path(text: &str, usual: &str) -> PathBuf {
    let path = typed_path(text);
    if path.extension().is_none() { path.with_extension(usual) } else { path }
}

/// Chooses a built-in pattern.
#[derive(Default)]
pub(crate) struct Picker {
    pub search: Input,
    pub chosen: usize,
}

impl Picker {
    pub fn matches(&self) -> Vec<&'static catalog::Entry> {
        catalog::search(self.search.value())
    }

    fn press(&mut self, key: KeyEvent) -> Result<Reply> {
        let matches = self.matches();
        self.chosen = match key.code {
            KeyCode::Esc => return Ok(Break(None)),
            KeyCode::Enter if let Some(entry) = matches.get(self.chosen) => {
                return Ok(Break(Some(Command::Edit(Edit::Hold(entry.pattern()?)))));
            }
            _ if let Some(chosen) = moved(self.chosen, matches.len(), key) => chosen,
            _ => {
                self.search.handle_event(&Event::Key(key));
                0
            }
        };
        Ok(Continue(()))
    }
}

/// Where a key moves the choice in a list, if it is such a key.
fn moved(chosen: usize, length: usize, key: KeyEvent) -> Option<usize> {
    let by = match key.code {
        KeyCode::Up | KeyCode::BackTab => -1,
        KeyCode::Down | KeyCode::Tab => 1,
        KeyCode::PageUp => -10,
        KeyCode::PageDown => 10,
        _ => return None,
    };
    Some(chosen.saturating_add_signed(by).min(length.saturating_sub(1)))
}

/// Chooses a file to open. The board's thread reads the previews, and drops one when a key comes.
pub(crate) struct Browser {
    pub path: Input,
    pub listing: Listing,
    pub chosen: usize,
    /// The folder of the last file that was opened.
    last_folder: Option<PathBuf>,
    previewed: Option<PathBuf>,
}

impl Browser {
    pub fn new(link: &Link) -> Self {
        let last_folder = link.lock().last_folder.clone();
        let listing = Listing::of("", last_folder.as_deref());
        let mut browser = Self { path: Input::default(), listing, chosen: 0, last_folder, previewed: None };
        browser.ask_for_preview(link);
        browser
    }

    pub fn matches(&self) -> Vec<&Entry> {
        self.listing.matches(split(self.path.value().trim_end()).1)
    }

    pub fn entry(&self) -> Option<&Entry> {
        self.matches().get(self.chosen).copied()
    }

    fn go_to(&mut self, path: String) {
        self.path = Input::new(path);
        self.follow_path();
    }

    fn follow_path(&mut self) {
        let (folder, _) = split(self.path.value());
        if !self.listing.is_of(folder) {
            self.listing = Listing::of(folder, self.last_folder.as_deref());
        }
        self.chosen = 0;
    }

    fn ask_for_preview(&mut self, link: &Link) {
        let file = self.entry().filter(|entry| entry.is_file()).map(|entry| entry.path.clone());
        if std::mem::replace(&mut self.previewed, file.clone()) != file {
            link.send(file.map_or(Command::Wake, Command::Preview));
        }
    }

    fn press(&mut self, key: KeyEvent, link: &Link) -> Reply {
        let typed = self.path.value().to_owned();
        let spelt = self.entry().map(|entry| self.listing.spell(entry));
        let open = |path: PathBuf| {
            Break(Some(if is_script(&path) { Command::Run(Code::File(path)) } else { Command::Open(path) }))
        };
        match (key.code, self.entry()) {
            (KeyCode::Esc, _) => return Break(Some(Command::Wake)),
            // A very large folder is not listed whole, so another name may have matched.
            (KeyCode::Enter, _) if self.chosen == 0 && typed_path(&typed).is_file() => {
                return open(typed_path(&typed));
            }
            (KeyCode::Enter, Some(entry)) if entry.is_file() => return open(entry.path.clone()),
            // It may be inside a zip, or else the error will say what is wrong with it.
            (KeyCode::Enter, None) => return open(typed_path(&typed)),
            (KeyCode::Enter, _) => self.go_to(spelt.unwrap_or(typed)),
            (KeyCode::Tab, _) => {
                let shared = self.listing.complete(split(&typed).1).filter(|_| self.chosen == 0);
                self.go_to(shared.or(spelt).unwrap_or(typed));
            }
            _ if let Some(chosen) = moved(self.chosen, self.matches().len(), key) => self.chosen = chosen,
            _ => {
                self.path.handle_event(&Event::Key(key));
                if self.path.value() != typed {
                    self.follow_path();
                }
            }
        }
        self.ask_for_preview(link);
        Continue(())
    }
}

pub(crate) struct Comments {
    pub text: String,
    /// The first row on show, and how many there are. Only drawing knows what they can be.
    pub top: Cell<usize>,
    pub page_length: Cell<usize>,
}

/// A pattern's name, author and comments, as far as they are worth showing.
pub(crate) fn notes_of(about: &About, max_length: usize) -> String {
    let author = about.author.iter().map(|author| format!("By {author}"));
    let lines =
        about.name.iter().cloned().chain(author).chain(about.remarks().take(max_length).map(String::from));
    visible(&shorten(Vec::from_iter(lines).join("\n").trim(), max_length)).replace('\t', "    ")
}

impl Comments {
    /// Absent if there are none.
    pub fn of(about: &About) -> Option<Self> {
        // They are wrapped anew for each frame.
        let text = notes_of(about, 200_000);
        (!text.is_empty()).then(|| Self { text, top: 0.into(), page_length: 1.into() })
    }

    fn press(&self, key: KeyEvent) -> Reply {
        let (top, page) = (self.top.get(), self.page_length.get());
        self.top.set(match key.code {
            KeyCode::Up => top.saturating_sub(1),
            KeyCode::Down => top.saturating_add(1),
            KeyCode::PageUp => top.saturating_sub(page),
            KeyCode::PageDown | KeyCode::Char(' ') => top.saturating_add(page),
            KeyCode::Home => 0,
            KeyCode::End => usize::MAX,
            _ => return Break(None),
        });
        Continue(())
    }
}
