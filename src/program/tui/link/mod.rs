//! What the board's thread and the terminal's thread share: commands one way, the scene the other.

pub(super) mod boards;
pub(super) mod editing;
pub(super) mod field;
pub(super) mod pace;
pub(super) mod pen;
pub(super) mod populations;
pub(super) mod printed;
pub(super) mod slide;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use self::boards::BoardRequest;
use self::editing::{Code, Edit};
use self::field::ShownField;
use self::pace::Speed;
use self::pen::{Choice, Pen};
use self::populations::Populations;
use self::printed::Printed;
use self::slide::Slide;
use super::camera::Place;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Bounds, Cell, Rect};
use crate::int::Int;
use crate::model::Model;
use crate::pattern::{About, Pattern};
use crate::render::scale::Scale;
use crate::render::{Drawable, Palette};
use crate::session::{Held, PasteMode, Readings, WorldSnapshot};
use crate::tree::Tree;

pub(super) enum Command {
    Step,
    /// Starts or stops a run; for a script, pauses it or lets it go on.
    ToggleRun,
    Start,
    Stop,
    /// The speed has changed, or a preview is no longer wanted.
    Wake,
    /// Changes the state that is drawn.
    Choose(Choice),
    /// With the width and height of its dot.
    Toggle(Cell, Cell),
    /// Part of a mouse stroke.
    Paint {
        cells: Vec<Cell>,
        /// The width and height of the cells that each stands for in a field.
        dot: Cell,
        alive: bool,
    },
    EndStroke,
    /// Moves the parameter of this name.
    Slide(String, Slide),
    /// The area is the part of the grid that is in view.
    Scatter(Rect),
    Clear,
    Back,
    Undo,
    Redo,
    /// The player has changed the selection.
    Select(Option<Bounds>),
    Edit(Edit),
    Run(Code),
    Identify(Cell),
    Boards(BoardRequest),
    Open(PathBuf),
    /// Reads a file for the browser to show. The next command cuts that short.
    Preview(PathBuf),
    Save(PathBuf),
    SetRule(String),
    SetGrid(String),
    Jump(String),
    Leave,
    /// Ends the game as an interrupt does, even if a command has used the interrupt up.
    Interrupt,
}

impl Command {
    /// Whether it may change the selection, the hand or the keys that scripts have taken, and so what a key means.
    fn is_editing(&self) -> bool {
        matches!(self, Self::Edit(_) | Self::Run(_) | Self::Open(_))
    }
}

#[derive(Clone)]
pub(super) struct ShownHand {
    pub held: Arc<Held>,
    pub mode: PasteMode,
    /// The board without the cells that are lifted, which is shown in its place.
    pub left_behind: Option<Snapshot>,
}

/// What the browser shows of a file.
pub(super) enum Preview {
    Pattern(Pattern),
    Script(String),
}

/// A request to the camera.
#[derive(Clone)]
pub(super) enum Cue {
    Look(Int, Int),
    Fit,
    /// Shows all of a place, and stops following the cells.
    Frame(Bounds),
    /// Shows the middle of the cells, at about this many of the screen's pixels to a cell.
    Zoom(f64),
    /// Moves the cursor, and keeps it in view.
    Cursor(Place),
    /// There is a new board to frame.
    Home,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Activity {
    #[default]
    Paused,
    Running,
    /// A command of the player's is under way, and can be cancelled.
    Working,
    Script {
        paused: bool,
    },
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Notice {
    pub text: String,
    pub is_error: bool,
}

/// A world as the terminal's thread knows it.
#[derive(Clone)]
pub(super) struct Snapshot {
    pub cells: Arc<dyn Drawable>,
    pub palette: Arc<Palette>,
    pub population: Int,
    /// What its rule is called.
    pub rule: Option<String>,
    /// For its generation, name and comments.
    pub about: Arc<About>,
    /// For the values under the cursor.
    pub model: Option<Model>,
    pub field: Option<ShownField>,
}

impl Snapshot {
    /// A scale that follows its field is at least as wide as `least_scale`.
    pub fn new(world: WorldSnapshot, least_scale: Option<&Scale>) -> Self {
        let model = match world {
            WorldSnapshot::Board(pattern) => return pattern.into(),
            WorldSnapshot::Model(model) => model,
        };
        let mut cells = model.picture();
        if let Some((least, own)) = least_scale.and_then(|least| Some((least, cells.palette().scale?))) {
            cells.rescale(&least.clone().joined(&own));
        }
        let (palette, layer) = (cells.palette(), model.shown().map(|show| show.layer));
        let field = layer.zip(palette.scale.clone());
        Self {
            cells: cells.into(),
            palette: palette.into(),
            population: model.population(),
            rule: Some(model.rule().title()),
            about: About { generation: model.generation().into(), ..About::default() }.into(),
            field: field.map(|(layer, scale)| ShownField { layer, start: model.shape().start(layer), scale }),
            model: Some(model),
        }
    }
}

impl From<WorldSnapshot> for Snapshot {
    fn from(world: WorldSnapshot) -> Self {
        Self::new(world, None)
    }
}

impl From<Pattern> for Snapshot {
    fn from(pattern: Pattern) -> Self {
        Self {
            palette: pattern.palette().into(),
            population: pattern.population(),
            rule: pattern.rule().map(|rule| rule.title()),
            about: pattern.about.clone(),
            cells: Arc::new(pattern),
            model: None,
            field: None,
        }
    }
}

impl Default for Snapshot {
    fn default() -> Self {
        Pattern::default().into()
    }
}

#[derive(Clone, Default)]
pub(super) struct ShownBoards {
    pub names: Vec<String>,
    pub current: usize,
    pub beside: Option<Beside>,
}

#[derive(Clone)]
pub(super) struct Beside {
    pub name: String,
    pub is_left: bool,
    pub snapshot: Snapshot,
    /// The cells in which it differs from the current board, and those in words.
    pub differences: Tree,
    pub summary: String,
}

/// All that the board's thread wants shown.
#[derive(Clone, Default)]
pub(super) struct Scene {
    pub snapshot: Snapshot,
    pub boards: ShownBoards,
    pub activity: Activity,
    pub speed: Speed,
    pub pen: Pen,
    pub caption: Option<String>,
    pub notice: Option<Notice>,
    pub printed: Printed,
    pub populations: Populations,
    /// The names of the monitors, and what they have read.
    pub monitors: Vec<Arc<str>>,
    pub readings: Readings,
    /// The file that was last read for the browser.
    pub preview: Option<Arc<(PathBuf, Result<Preview>)>>,
    /// A script wants nothing shown but its board and caption.
    pub is_fullscreen: bool,
    pub script_keys: Vec<String>,
    pub hand: Option<ShownHand>,
    /// What a script is asking the player, until that has been answered.
    pub question: Option<String>,
}

#[derive(Default)]
pub(super) struct State {
    pub scene: Scene,
    /// Rises whenever the scene changes.
    pub version: u64,
    pub cues: Vec<Cue>,
    /// Each with the cell that the cursor was on.
    commands: VecDeque<(Command, Option<Cell>)>,
    pub cursor: Option<Cell>,
    /// The board's thread is waiting with no deadline, so the scene will not change by itself.
    pub is_idle: bool,
    /// The step under way may be cut short by a command.
    may_cut_short: bool,
    pub is_closing: bool,
    /// The player has stopped a script with Esc.
    pub is_dismissed: bool,
    /// The board has been played with before, in this process or in a saved game.
    pub is_resumed: bool,
    /// The folder of the last file that was opened.
    pub last_folder: Option<PathBuf>,
    pub line_history: Vec<String>,
    /// Text for the terminal's clipboard.
    pub to_copy: Option<Vec<u8>>,
    /// A command that may change what keys mean is waiting or under way.
    pub is_editing: bool,
    /// The selection as the board's thread has changed it, until the screen has taken that.
    pub new_selection: Option<Option<Bounds>>,
    pub answer: Option<String>,
}

#[derive(Default)]
pub(super) struct Link {
    state: Mutex<State>,
    arrival: Condvar,
    pub budget: Budget,
}

impl Link {
    pub fn new(budget: Budget) -> Self {
        Self { budget, ..Self::default() }
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn show(&self, change: impl FnOnce(&mut Scene)) {
        let mut state = self.lock();
        change(&mut state.scene);
        state.version += 1;
    }

    pub fn tell(&self, text: impl Into<String>, is_error: bool) {
        self.show(|scene| scene.notice = Some(Notice { text: text.into(), is_error }));
    }

    pub fn show_selection(&self, selection: Option<Bounds>) {
        let mut state = self.lock();
        state.new_selection = Some(selection);
        state.version += 1;
    }

    pub fn cue(&self, cue: Cue) {
        let mut state = self.lock();
        // A script can give them faster than they are drawn, and only the last few matter.
        if state.cues.len() >= 8 {
            state.cues.remove(0);
        }
        state.cues.push(cue);
        state.version += 1;
    }

    pub fn send(&self, command: Command) {
        self.enqueue(&mut self.lock(), command);
    }

    fn enqueue(&self, state: &mut State, command: Command) {
        let cursor = state.cursor;
        state.is_editing |= command.is_editing();
        // A slider that is dragged would cut every step short, and so stop a slow model.
        if !matches!(command, Command::Slide(..)) {
            self.budget.set_cut_short(state.may_cut_short);
        }
        match command {
            // It must not wait behind keys that were typed ahead.
            Command::Interrupt => state.commands.push_front((command, cursor)),
            _ => state.commands.push_back((command, cursor)),
        }
        state.is_idle = false;
        self.arrival.notify_one();
    }

    pub fn interrupt(&self) {
        // Whoever has been interrupted then finds the command there too.
        let mut state = self.lock();
        self.budget.interrupt();
        self.enqueue(&mut state, Command::Interrupt);
    }

    /// The next command, unless the deadline or a look at the budget comes first.
    pub fn receive(&self, deadline: Option<Instant>) -> Option<(Command, Option<Cell>)> {
        let mut state = self.lock();
        // The last command is over by now.
        state.is_editing = state.is_editing && state.commands.iter().any(|(command, _)| command.is_editing());
        let longest = std::time::Duration::from_millis(if deadline.is_some() { 40 } else { 90 });
        let wait = deadline
            .map_or(longest, |deadline| deadline.saturating_duration_since(Instant::now()).min(longest));
        if state.commands.is_empty() && !wait.is_zero() {
            state.is_idle = deadline.is_none();
            state = self.arrival.wait_timeout(state, wait).unwrap_or_else(PoisonError::into_inner).0;
        }
        state.commands.pop_front()
    }

    /// For the board's own thread, which is awake: puts a command ahead of those that are waiting.
    pub fn send_first(&self, command: Command) {
        self.lock().commands.push_front((command, None));
    }

    /// A selection that the screen already shows must still reach the board's thread.
    pub fn forget_commands(&self) {
        self.lock().commands.retain(|(command, _)| matches!(command, Command::Select(_)));
    }

    /// Runs a step that ends early, with an interrupt's error, when a command arrives.
    /// Also returns whether one has.
    pub fn until_command<T>(&self, step: impl FnOnce() -> T) -> (T, bool) {
        let allow = |may_cut_short: bool| {
            let mut state = self.lock();
            state.may_cut_short = may_cut_short;
            self.budget.set_cut_short(may_cut_short && !state.commands.is_empty());
            !state.commands.is_empty()
        };
        allow(true);
        (step(), allow(false))
    }
}
