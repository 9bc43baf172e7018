//! The commands that may change the selection or the hand.

use std::path::PathBuf;

use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::program::tui::camera::Place;
use crate::session::Side;
use crate::tree::Turn;

pub(crate) enum Edit {
    Hold(Pattern),
    HoldCopied,
    /// It was pasted into the terminal.
    HoldText(String),
    /// What leads to the selection, or to the whole board.
    #[cfg(feature = "solver")]
    HoldPredecessor,
    Lift(Option<Turn>),
    Copy,
    Cut,
    Clear(Side),
    Step(Side),
    Fill,
    SelectAll,
    Shrink,
    Identify,
    Turn(Turn),
    StepHand(i64),
    NextPasteMode,
    PutDown {
        at: Place,
        keeps_copy: bool,
    },
    PutAway,
}

impl Edit {
    /// Whether the player is done with the selection afterwards.
    pub fn ends_selection(&self) -> bool {
        match self {
            Self::Hold(_) | Self::HoldCopied | Self::HoldText(_) | Self::Lift(_) => true,
            #[cfg(feature = "solver")]
            Self::HoldPredecessor => true,
            Self::Copy | Self::Cut | Self::Clear(_) | Self::Identify => true,
            _ => false,
        }
    }
}

pub(crate) enum Code {
    Line(String),
    /// A key that a script has taken, by the name that it gave.
    Key(String),
    Click(Cell),
    File(PathBuf),
}
