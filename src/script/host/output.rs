//! [`Output`]: where a script's text and pictures go when no view takes them.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::io::Write;

use rhai::Dynamic;

use crate::analysis::Identity;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::render::Drawable;
use crate::render::chart::Plot;
use crate::render::glyphs::Paper;

/// What can be printed in pixels.
pub(crate) enum Drawing<'a> {
    Cells(&'a dyn Drawable),
    Chart(&'a dyn Plot),
}

/// Returns false if the drawing is left to be printed as text.
type PrintDrawing = fn(Drawing<'_>) -> Result<bool>;

type PrintText = RefCell<Box<dyn FnMut(&str)>>;

pub(crate) struct Output {
    pub on_print: PrintText,
    pub on_warning: PrintText,
    pub on_drawing: Cell<Option<PrintDrawing>>,
    pub paper: Cell<fn() -> Paper>,
    /// The latest result of `identify`, with its subject and its map, for the REPL to show with names.
    pub last_identity: RefCell<Option<(Identity, Pattern, Dynamic)>>,
    /// What `solve_all` had found when the run was stopped.
    pub stopped_answers: RefCell<Vec<Pattern>>,
    /// No later run could read those from a variable, so they are left here to be printed.
    pub is_last_run: Cell<bool>,
    pub(super) warned: RefCell<BTreeSet<String>>,
}

impl Default for Output {
    fn default() -> Self {
        Self {
            on_print: RefCell::new(Box::new(|text| drop(writeln!(std::io::stdout(), "{text}")))),
            on_warning: RefCell::new(Box::new(|text| drop(writeln!(std::io::stderr(), "warning: {text}")))),
            on_drawing: Cell::new(None),
            paper: Cell::new(|| Paper::PLAIN),
            last_identity: RefCell::default(),
            stopped_answers: RefCell::default(),
            is_last_run: Cell::new(false),
            warned: RefCell::default(),
        }
    }
}

impl Output {
    pub fn forget_warnings(&self) {
        self.warned.take();
    }
}
