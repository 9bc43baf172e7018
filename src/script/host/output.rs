//! [`Output`]: where a script's text and pictures go when no view takes them.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::io::Write;

use rhai::{Array, Dynamic};

use crate::analysis::Identity;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::render::Drawable;
use crate::render::chart::Plot;
use crate::render::glyphs::Paper;
use crate::script::values::to_json;
use crate::text::counted;

/// What `solve_all` or `sweep` had to show when the run was stopped.
pub(crate) enum SoFar {
    Answers(Vec<Pattern>),
    Rows { rows: Array, csv: String },
}

impl SoFar {
    /// What it is, and the name for a variable that holds it.
    pub fn names(&self) -> (String, &'static str) {
        match self {
            Self::Answers(answers) => {
                (format!("the {} found so far", counted(answers.len(), "answer")), "found")
            }
            Self::Rows { rows, .. } => (format!("the sweep's {} so far", counted(rows.len(), "row")), "rows"),
        }
    }

    pub fn into_value(self) -> Dynamic {
        match self {
            Self::Answers(answers) => answers.into_iter().map(Dynamic::from).collect(),
            Self::Rows { rows, .. } => rows.into(),
        }
    }

    /// As a file would hold it.
    pub fn into_text(self) -> Result<String> {
        match self {
            Self::Answers(answers) => answers.iter().map(Pattern::to_rle).collect(),
            Self::Rows { csv, .. } => Ok(csv),
        }
    }

    /// An array of the answers in RLE, or of the rows.
    pub fn into_json(self) -> Result<String> {
        let items = match self {
            Self::Answers(answers) => {
                answers.iter().map(|answer| answer.to_rle().map(Dynamic::from)).collect::<Result<_>>()?
            }
            Self::Rows { rows, .. } => rows,
        };
        to_json(&Dynamic::from_array(items))
    }
}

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
    pub so_far: RefCell<Option<SoFar>>,
    /// No later run could read that from a variable, so it is left here to be printed.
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
            so_far: RefCell::default(),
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
