//! What keys, the mouse and pasted text do.

mod backlog;
mod mouse;
mod sliders;

use std::ops::ControlFlow;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::keymap::{self, Action, Mode};
use super::link::editing::{Code, Edit};
use super::link::{Activity, Command};
use super::screen::{Browser, Comments, Help, Panel, Picker, Prompt, Screen};
use crate::error::{Error, Result, bail};
use crate::geometry::{BEYOND_64_BITS, Cell};

impl Screen {
    fn handle(&mut self, event: Result<Event>) {
        let result = event.and_then(|event| match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.press(key),
            Event::Mouse(mouse) => self.point(mouse),
            Event::Paste(text) => {
                self.receive_paste(text);
                Ok(())
            }
            _ => Ok(()),
        });
        if let Err(error) = result {
            self.link.tell(error.to_string(), true);
        }
        self.share_cursor();
    }

    fn press(&mut self, mut key: KeyEvent) -> Result<()> {
        if key.modifiers == KeyModifiers::CONTROL {
            match key.code {
                // What some terminals send for Enter and Backspace.
                KeyCode::Char('j') => key = KeyCode::Enter.into(),
                KeyCode::Char('h') => key = KeyCode::Backspace.into(),
                _ => {}
            }
        }
        let covered_board = self.has_box_to_close();
        (self.scene.notice, self.last_key_went_to_panel) = (None, self.panel.is_some());
        self.link.show(|scene| scene.notice = None);
        let is_for_help = matches!(key.code, KeyCode::Esc | KeyCode::Char('?'));
        match self.panel.take().filter(|panel| is_for_help || !matches!(panel, Panel::Help(_))) {
            Some(mut panel) => match panel.press(key, &self.link)? {
                ControlFlow::Continue(()) => self.panel = Some(panel),
                ControlFlow::Break(command) => {
                    command.into_iter().for_each(|command| self.link.send(command))
                }
            },
            None if key.code == KeyCode::Esc && covered_board => {}
            None => self.dispatch(key)?,
        }
        Ok(())
    }

    fn dispatch(&mut self, key: KeyEvent) -> Result<()> {
        if self.sliders_have_keys() && self.press_on_sliders(key) {
            return Ok(());
        }
        let mode = self.mode();
        if let Some(name) = self.taken_name(key) {
            self.link.send(Command::Run(Code::Key(name)));
            return Ok(());
        }
        if self.scene.is_fullscreen {
            return self.act(Action::Leave, key);
        }
        if self.may_use_sliders() && sliders::is_their_key(key) {
            self.dashboard.has_keys = true;
            return Ok(());
        }
        let binding = keymap::find(mode, key);
        if !binding.is_some_and(|binding| binding.mode == Mode::View || binding.action == Action::Run) {
            self.link.send(Command::Stop);
        }
        match (binding, key.code.as_char().map(keymap::in_latin)) {
            (Some(binding), _) => self.act(binding.action, key),
            (None, Some(letter)) if letter.is_alphabetic() && !letter.is_ascii() => {
                bail!("{letter} is not a key here; switch the keyboard to Latin letters")
            }
            (None, _) => Ok(()),
        }
    }

    /// The name under which a script has taken a key. One in the other case will do.
    fn taken_name(&self, key: KeyEvent) -> Option<String> {
        let taken = &self.scene.script_keys;
        keymap::names(key).into_iter().find_map(|name| {
            let in_any_case = || taken.iter().find(|own| own.to_lowercase() == name.to_lowercase());
            taken.iter().find(|own| **own == name).or_else(in_any_case).cloned()
        })
    }

    fn cursor_cell(&self) -> Result<Cell> {
        self.camera.cursor_cell().ok_or_else(|| Error::invalid("the cursor is beyond 64-bit coordinates"))
    }

    fn act(&mut self, action: Action, key: KeyEvent) -> Result<()> {
        let (link, direction) = (&self.link.clone(), keymap::direction(key).unwrap_or_default());
        self.is_framed_for_player &=
            !matches!(action, Action::Pan | Action::ZoomIn | Action::ZoomOut | Action::Fit | Action::Follow);
        // Framing a script's place again would fetch the cursor back to it.
        self.is_framed_for_player &= action != Action::Move || self.framed_place.is_none();
        let edit = |edit| link.send(Command::Edit(edit));
        match action {
            Action::Move => {
                self.moving_corner().cloned().into_iter().for_each(|corner| self.camera.put_cursor(corner));
                self.camera.move_cursor(direction);
                self.stretch_to_cursor();
            }
            Action::Pan => {
                let holds_corner = self.moving_corner() == Some(&self.camera.cursor);
                self.camera.page(direction);
                if holds_corner {
                    self.stretch_to_cursor();
                }
            }
            Action::Toggle => {
                let side = self.camera.dot_side();
                link.send(Command::Toggle(self.cursor_cell()?, (side, side)))
            }
            Action::Choose => {
                keymap::choice(key).into_iter().for_each(|choice| link.send(Command::Choose(choice)))
            }
            Action::Step => link.send(Command::Step),
            Action::Run => link.send(Command::ToggleRun),
            Action::Scatter => link.send(Command::Scatter(
                self.camera.scatter_area().ok_or_else(|| Error::invalid(BEYOND_64_BITS))?,
            )),
            Action::Clear => {
                link.send(Command::Clear);
                self.camera.reset_cursor();
            }
            Action::Back => link.send(Command::Back),
            Action::Boards(request) => link.send(Command::Boards(request)),
            Action::Undo => link.send(Command::Undo),
            Action::Redo => link.send(Command::Redo),
            Action::Faster | Action::Slower => {
                link.show(|scene| {
                    scene.speed =
                        if action == Action::Faster { scene.speed.faster() } else { scene.speed.slower() }
                });
                link.send(Command::Wake);
            }
            Action::ZoomIn | Action::ZoomOut => {
                self.camera.step_zoom(action == Action::ZoomOut, &self.camera.cursor.clone());
            }
            Action::Fit => {
                self.scene.snapshot.cells.extent().iter().for_each(|bounds| self.camera.fit(bounds))
            }
            Action::Follow => {
                self.camera.is_following ^= true;
                link.tell(
                    if self.camera.is_following { "Tracking the cells" } else { "No longer tracking" },
                    false,
                );
            }
            Action::Graph => self.shows_graph ^= true,
            Action::Pane if self.scene.printed.is_empty() => {
                link.tell("No script has printed anything", false)
            }
            Action::Pane => self.pane.next_size(),
            Action::Scroll => self
                .pane
                .scroll(&self.scene.printed, direction[1] as isize * self.pane.page_length() as isize),
            Action::NextTheme => link.tell(format!("Theme: {}", self.look.next_theme()), false),
            Action::Help => self.panel = Some(Panel::Help(Help::default())),
            Action::Leave if matches!(self.scene.activity, Activity::Script { .. }) => {
                link.lock().is_dismissed = true;
                link.interrupt();
            }
            Action::Leave => {
                link.send(Command::Leave);
                self.has_left = true;
            }
            Action::Pick => self.panel = Some(Panel::Picker(Picker::default())),
            Action::Browse => self.panel = Some(Panel::Browser(Browser::new(link))),
            Action::Comments => match Comments::of(&self.scene.snapshot.about) {
                Some(comments) => self.panel = Some(Panel::Comments(comments)),
                None => link.tell("This board came with no comments", false),
            },
            Action::Identify if self.mode() == Mode::Selecting => edit(Edit::Identify),
            Action::Identify => link.send(Command::Identify(self.cursor_cell()?)),
            #[cfg(feature = "solver")]
            Action::Predecessor => edit(Edit::HoldPredecessor),
            Action::Ask(question) => self.panel = Some(Panel::Prompt(Prompt::new(question))),
            Action::Select => self.select_cursor(),
            Action::Cancel if self.mode() == Mode::Selecting => self.select(None),
            Action::Cancel => edit(Edit::PutAway),
            Action::SelectAll => edit(Edit::SelectAll),
            Action::Shrink => edit(Edit::Shrink),
            Action::Copy => edit(Edit::Copy),
            Action::Cut => edit(Edit::Cut),
            Action::Erase(side) => edit(Edit::Clear(side)),
            Action::Advance(side) => edit(Edit::Step(side)),
            Action::Fill => edit(Edit::Fill),
            Action::Paste => edit(Edit::HoldCopied),
            Action::Lift => edit(Edit::Lift(None)),
            Action::Turn(turn) if self.mode() == Mode::Selecting => edit(Edit::Lift(Some(turn))),
            Action::Turn(turn) => edit(Edit::Turn(turn)),
            Action::Phase(by) => edit(Edit::StepHand(by)),
            Action::NextPasteMode => edit(Edit::NextPasteMode),
            Action::Place | Action::Stamp => self.put_down(action == Action::Stamp),
        }
        Ok(())
    }

    fn select_cursor(&mut self) {
        self.select(Some([self.camera.cursor.clone(), self.camera.cursor.clone()]));
    }

    fn put_down(&self, keeps_copy: bool) {
        self.link.send(Command::Edit(Edit::PutDown { at: self.camera.cursor.clone(), keeps_copy }));
    }

    fn receive_paste(&mut self, text: String) {
        let is_typed = self.panel.as_mut().is_some_and(|panel| panel.paste(&text, &self.link));
        if !is_typed && self.mode() != Mode::Script {
            self.panel = None;
            self.link.send(Command::Edit(Edit::HoldText(text)));
        }
    }
}
