//! What the player sees and is in the middle of. It belongs to the terminal's thread.

mod dashboard;
mod halves;
mod listing;
mod panels;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossterm::event::Event;
use ratatui::layout::{Rect, Size};
use unicode_width::UnicodeWidthStr;

use self::dashboard::Dashboard;
pub(super) use self::listing::Kind;
pub(super) use self::panels::{Browser, Comments, Help, Panel, Picker, Prompt, notes_of};
use super::camera::{Camera, Place};
use super::keymap::Mode;
use super::link::pen::Choice;
use super::link::printed::Pane;
use super::link::{Activity, Command, Cue, Link, Scene, ShownHand, Snapshot};
use super::pixels::Pictures;
use super::terminal::{Device, Protocol};
use super::theme::{Ages, Look, Theme};
use crate::error::Result;
use crate::geometry::{Bounds, Cell};
use crate::grid::Grid;
use crate::text::{shorten, wrap};

/// A command that takes longer is shown as working, and can be cancelled.
const PATIENCE: Duration = Duration::from_millis(200);

/// It is wrapped anew for each frame.
const MAX_CAPTION_LENGTH: usize = 1000;
const MOST_FIRST_CUES: usize = 16;
const GRAPH_ROWS: u16 = 6;

pub(super) struct Areas {
    pub board: Rect,
    pub names: Rect,
    pub strip: Rect,
    pub colour_bar: Rect,
    pub graph: Rect,
    pub dashboard: Rect,
    pub printed: Rect,
    pub caption: Rect,
    pub status: Rect,
    pub hints: Rect,
}

/// What a held button is doing, and where it last was.
pub(crate) enum Drag {
    Paint {
        alive: bool,
        last: Cell,
    },
    Pan {
        last: [i64; 2],
    },
    /// Moves the cursor, and with it a selection's corner or the pattern in hand.
    Carry,
}

#[derive(Default)]
pub(super) struct Screen {
    pub link: Arc<Link>,
    pub scene: Scene,
    pub look: Look,
    pub camera: Camera,
    columns: u16,
    pub panel: Option<Panel>,
    /// A notice is then the answer to that key.
    pub last_key_went_to_panel: bool,
    /// The selection's corners: where it began, and the one that the arrows move.
    pub corners: Option<[Place; 2]>,
    /// Since when a command that may change what keys mean has been under way.
    pub awaited: Option<Instant>,
    /// Events that are waiting their turn.
    pub backlog: VecDeque<Result<Event>>,
    pub drag: Option<Drag>,
    pub ages: Ages,
    /// The last frame showed what most cells of each dot are.
    pub is_dense: bool,
    /// Those two, for the board beside.
    pub beside: (Ages, bool),
    /// Where the board was last laid out, with the one beside it.
    board_area: Rect,
    pub shows_graph: bool,
    pub dashboard: Dashboard,
    pub pane: Pane,
    /// Where the strip and the colour bar show each thing to draw with.
    pub pen_buttons: Vec<(Rect, Choice)>,
    /// What the terminal is known to show pictures with.
    pub device: Option<Device>,
    pub pictures: Pictures,
    /// Those before the first key. They are taken again when the terminal turns out to have pixels.
    pub first_cues: Option<Vec<Cue>>,
    /// The player has not zoomed or panned, so the view is framed anew when its size changes.
    pub is_framed_for_player: bool,
    /// What a script has asked to be framed, in place of the whole grid.
    pub framed_place: Option<Bounds>,
    /// Since when a command has been under way.
    working_since: Option<Instant>,
    /// When Ctrl-C was last pressed with no interrupt outstanding.
    pub interrupted: Option<Instant>,
    pub has_left: bool,
    version: Option<u64>,
}

impl Screen {
    pub fn new(link: Arc<Link>, look: Look) -> Self {
        Self { link, look, first_cues: Some(Vec::new()), is_framed_for_player: true, ..Self::default() }
    }

    /// Whether the notice is too long for the bottom line, and so lies over the board.
    pub fn has_message_box(&self) -> bool {
        let is_long = |text: &str| text.contains('\n') || text.width() > self.columns.into();
        self.scene.notice.as_ref().is_some_and(|notice| is_long(&notice.text))
    }

    /// Esc closes a box that the player asked for. After a mere warning it leaves.
    pub fn has_box_to_close(&self) -> bool {
        let is_report = self.scene.notice.as_ref().is_some_and(|notice| notice.text.contains('\n'));
        is_report || self.last_key_went_to_panel && self.has_message_box()
    }

    pub fn mode(&self) -> Mode {
        match self.scene.activity {
            Activity::Script { .. } => Mode::Script,
            _ if self.scene.hand.is_some() => Mode::Placing,
            _ if self.corners.is_some() => Mode::Selecting,
            _ => Mode::Board,
        }
    }

    pub fn select(&mut self, corners: Option<[Place; 2]>) {
        self.corners = corners;
        self.link.send(Command::Select(self.selection()));
    }

    /// The corner that the arrows move, while they do.
    pub fn moving_corner(&self) -> Option<&Place> {
        self.corners.as_ref().map(|[_, end]| end).filter(|_| self.mode() == Mode::Selecting)
    }

    pub fn stretch_to_cursor(&mut self) {
        if let Some([start, _]) = self.corners.clone().filter(|_| self.mode() == Mode::Selecting) {
            self.select(Some([start, self.camera.cursor.clone()]));
        }
    }

    pub fn selection(&self) -> Option<Bounds> {
        let [start, end] = self.corners.as_ref()?;
        let [(x, width), (y, height)] = [0, 1].map(|axis| {
            let (a, b) = (&start[axis], &end[axis]);
            (a.min(b).clone(), a.max(b) - a.min(b) + 1.into())
        });
        Some(Bounds { x, y, width, height })
    }

    /// The board keeps at least one row, however small the terminal.
    pub fn layout(&self, mut board: Rect) -> Areas {
        let (printed, bar) =
            (self.pane.height(&self.scene.printed, board), (!self.scene.is_fullscreen).into());
        let caption_rows = (self.caption(board.width).len() as u16).min((board.height / 4).max(1));
        let mut take = |wanted: u16| {
            let height = if wanted < board.height { wanted } else { 0 };
            board.height -= height;
            Rect { y: board.bottom(), height, ..board }
        };
        let (hints, status) = (take(bar), take(bar));
        // Sixel on the last row would scroll the screen.
        let is_sixel = self.pictures.device().is_some_and(|device| device.protocol != Protocol::Kitty);
        take((is_sixel && bar == 0 && self.scene.caption.is_none()).into());
        let colour_bar = take(bar * u16::from(self.scene.snapshot.palette.has_shades()));
        let strip = take(bar * u16::from(self.has_strip()));
        let printed = take(printed * bar);
        let (caption, graph) = (take(caption_rows), take(if self.shows_graph { GRAPH_ROWS } else { 0 }));
        let dashboard = dashboard::take_room(&self.scene, &mut board);
        let height = bar * u16::from(self.scene.boards.names.len() > 1 && board.height > 1);
        board.height -= height;
        let names = Rect { y: board.bottom(), height, ..board };
        Areas { board, names, dashboard, strip, colour_bar, graph, printed, caption, status, hints }
    }

    pub fn caption(&self, width: u16) -> Vec<String> {
        let Some(caption) = &self.scene.caption else { return Vec::new() };
        wrap(&shorten(caption, MAX_CAPTION_LENGTH), "", width.max(1).into())
            .split('\n')
            .map(String::from)
            .collect()
    }

    /// Over a field, even two states have one if they have names or are drawn with.
    fn has_strip(&self) -> bool {
        let snapshot = &self.scene.snapshot;
        let are_wanted =
            snapshot.palette.name(1).is_some() || self.scene.pen.value(snapshot.field.as_ref()).is_none();
        snapshot.palette.states() > 2 || snapshot.field.is_some() && are_wanted
    }

    /// The hand's keys come first.
    pub fn may_use_sliders(&self) -> bool {
        matches!(self.mode(), Mode::Board | Mode::Script)
            && !self.scene.is_fullscreen
            && !self.scene.sliders().is_empty()
    }

    pub fn sliders_have_keys(&self) -> bool {
        self.dashboard.has_keys && self.may_use_sliders()
    }

    pub fn is_kept_waiting(&self) -> bool {
        self.working_since.iter().chain(&self.awaited).any(|since| since.elapsed() > PATIENCE)
    }

    /// Takes in the newest scene, and aims the camera. Returns whether there is anything new to draw.
    pub fn catch_up(&mut self, size: Size) -> bool {
        self.columns = size.width;
        let mut state = self.link.lock();
        let has_keys =
            state.scene.question.is_some() || matches!(state.scene.activity, Activity::Script { .. });
        let is_working = state.scene.activity == Activity::Working && !has_keys;
        let is_new = self.version.replace(state.version) != Some(state.version);
        self.working_since =
            is_working.then(|| self.working_since.filter(|_| !is_new).unwrap_or_else(Instant::now));
        let cues = std::mem::take(&mut state.cues);
        if is_new {
            self.scene = state.scene.clone();
            if let Some(ShownHand { left_behind: Some(rest), .. }) = &self.scene.hand {
                self.scene.snapshot = rest.clone();
            }
        }
        self.awaited = (state.is_editing && !has_keys).then(|| self.awaited.unwrap_or_else(Instant::now));
        if let Some(selection) = state.new_selection.take() {
            self.corners = selection.map(|Bounds { x, y, width, height }| {
                let end = [&x + &width - 1.into(), &y + &height - 1.into()];
                [[x, y], end]
            });
        }
        drop(state);
        self.follow_question();
        // A script may carry on in the view after its game has been left.
        self.has_left &= self.mode() != Mode::Script;

        let Snapshot { cells, palette, .. } = self.scene.snapshot.clone();
        let device = self.device.filter(|_| self.look.theme != Theme::Classic);
        let medium = self.pictures.choose(device, size, &*cells).unwrap_or(self.look.text(&palette));
        self.board_area = self.layout(size.into()).board;
        let (area, is_new_medium) = (self.halves(self.board_area).0, medium != self.camera.medium());
        let is_resized = self.camera.resize([area.width.into(), area.height.into()], medium);
        if !is_new && !is_resized {
            return false;
        }
        let grid = cells.surface().unwrap_or(Grid::plane());
        let new_grid = (std::mem::replace(&mut self.camera.grid, grid) != grid).then_some(Cue::Home);
        let cues: Vec<Cue> = new_grid.into_iter().chain(cues).collect();
        let again = self.first_cues.clone().filter(|_| is_new_medium).unwrap_or_default();
        self.first_cues.iter_mut().for_each(|first| first.extend(cues.iter().cloned()));
        self.first_cues.take_if(|first| first.len() > MOST_FIRST_CUES);
        again.into_iter().chain(cues).for_each(|cue| self.take_cue(cue));
        if is_resized {
            match &self.framed_place {
                _ if !self.is_framed_for_player => {}
                Some(place) => self.camera.fit(place),
                None if grid.size().is_some() => self.frame_board(),
                None => {}
            }
            self.camera.reveal_cursor();
        }
        if let Some(bounds) = self.camera.is_following.then(|| cells.extent()).flatten() {
            self.camera.follow(&bounds);
        }
        self.share_cursor();
        true
    }

    /// Has a prompt open for as long as a script is asking.
    fn follow_question(&mut self) {
        let is_open = matches!(&self.panel, Some(Panel::Prompt(prompt)) if prompt.is_for_script());
        match &self.scene.question {
            Some(question) if !is_open => self.panel = Some(Panel::Prompt(Prompt::for_script(question))),
            None if is_open => self.panel = None,
            _ => {}
        }
    }

    /// A field is shown whole, since it can be painted from afar.
    fn frame_board(&mut self) {
        let Snapshot { cells, palette, .. } = &self.scene.snapshot;
        match cells.extent() {
            Some(whole) if palette.has_shades() => self.camera.fit(&whole),
            bounds => self.camera.frame_board(bounds.as_ref()),
        }
    }

    fn take_cue(&mut self, cue: Cue) {
        let (bounds, is_script) = (self.scene.snapshot.cells.extent(), self.mode() == Mode::Script);
        if !matches!(cue, Cue::Cursor(_)) {
            (self.is_framed_for_player, self.framed_place) = (matches!(cue, Cue::Home | Cue::Frame(_)), None);
        }
        match cue {
            Cue::Cursor(place) => {
                self.camera.put_cursor(place);
                self.camera.reveal_cursor();
            }
            Cue::Home => {
                self.frame_board();
                self.camera.reset_cursor();
                // A script's cells are kept in view until someone chooses where to look.
                self.camera.is_following = is_script && self.camera.grid.bounds_if_small().is_none();
            }
            Cue::Look(x, y) => self.camera.look([x, y]),
            Cue::Frame(bounds) => {
                self.camera.fit(&bounds);
                (self.camera.is_following, self.framed_place) = (false, Some(bounds));
            }
            Cue::Zoom(pixels) => {
                bounds.iter().for_each(|bounds| self.camera.magnify(pixels, bounds.middle()))
            }
            Cue::Fit => bounds.iter().for_each(|bounds| self.camera.fit(bounds)),
        }
    }

    pub fn share_cursor(&self) {
        self.link.lock().cursor = self.camera.cursor_cell();
    }
}
