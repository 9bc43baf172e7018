//! Choosing a file to open. The board's thread reads the previews, and drops one when a key comes.

use std::path::PathBuf;

use crossterm::event::{KeyCode, KeyEvent};
use tui_input::Input;

use super::{picker, prompt};
use crate::error::Result;
use crate::program::tui::link::{Command, Link};
use crate::program::tui::listing::{Entry, Listing, split};
use crate::program::tui::screen::{Panel, Screen};
use crate::text::typed_path;

pub(in crate::program::tui) struct Browser {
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

    pub(super) fn paste(&mut self, text: &str, link: &Link) {
        prompt::insert(&mut self.path, text);
        self.follow_path();
        self.ask_for_preview(link);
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
}

impl Screen<'_> {
    pub(super) fn type_in_browser(&mut self, mut browser: Browser, key: KeyEvent) -> Result<()> {
        let typed = browser.path.value().to_owned();
        let spelt = browser.entry().map(|entry| browser.listing.spell(entry));
        let close_with = |command| {
            self.link.send(command);
            Ok(())
        };
        match (key.code, browser.entry()) {
            (KeyCode::Esc, _) => return close_with(Command::Wake),
            // A very large folder is not listed whole, so another name may have matched.
            (KeyCode::Enter, _) if browser.chosen == 0 && typed_path(&typed).is_file() => {
                return close_with(Command::Open(typed_path(&typed)));
            }
            (KeyCode::Enter, Some(entry)) if entry.is_file() => {
                return close_with(Command::Open(entry.path.clone()));
            }
            // It may be inside a zip, or else the error will say what is wrong with it.
            (KeyCode::Enter, None) => return close_with(Command::Open(typed_path(&typed))),
            (KeyCode::Enter, _) => browser.go_to(spelt.unwrap_or(typed)),
            (KeyCode::Tab, _) => {
                let shared = browser.listing.complete(split(&typed).1).filter(|_| browser.chosen == 0);
                browser.go_to(shared.or(spelt).unwrap_or(typed));
            }
            _ if let Some(chosen) = picker::moved(browser.chosen, browser.matches().len(), key) => {
                browser.chosen = chosen
            }
            _ => {
                prompt::edit(&mut browser.path, key);
                if browser.path.value() != typed {
                    browser.follow_path();
                }
            }
        }
        browser.ask_for_preview(self.link);
        self.panel = Panel::Browser(browser);
        Ok(())
    }
}
