//! The states of Super, of which History has the first seven.
//!
//! Odd states are alive and follow the base rule, except beside a boundary. A mark stays where it was
//! drawn, a colour passes from parents to child, and a label is dead text that reacts to a touch.

use super::view::CellView;

const EMPTY: u8 = 0;
const ALIVE: u8 = 1;
const MARKED_ALIVE: u8 = 3;
const MARKED_DEAD: u8 = 4;
const ALIVE_FROM_START: u8 = 5;
const BOUNDARY: u8 = 6;
/// A pattern that crosses a line of these two leaves no more trail.
const TRAIL_STOP_ALIVE: u8 = 7;
const TRAIL_STOP_DEAD: u8 = 8;
/// Like `ALIVE`, each leaves the state after it as a trail.
const SECOND_COLOUR: u8 = 9;
const THIRD_COLOUR: u8 = 11;
/// Live states from this one up leave no trail, and dead ones are labels.
const NO_TRAIL: u8 = 13;
const VANISHING_LABEL: u8 = 14;
const REMOVABLE_LABEL: u8 = 16;
const FIRST_LABEL: u8 = 18;
const SECOND_LABEL: u8 = 20;
const THIRD_LABEL: u8 = 22;
const HIDDEN_LABEL: u8 = 24;

fn is_alive(state: u8) -> bool {
    state % 2 == 1
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct View {
    own: u8,
    /// What the cell becomes unless it is alive next.
    if_dead: u8,
    /// Beside a boundary that keeps it from being alive next.
    blocked: bool,
    parents: Parents,
}

impl CellView for View {
    fn new(own: u8) -> Self {
        let if_dead = match own {
            ALIVE_FROM_START => MARKED_DEAD,
            VANISHING_LABEL => EMPTY,
            _ if !is_alive(own) => own,
            NO_TRAIL.. => EMPTY,
            _ => own + 1,
        };
        Self { own, if_dead, blocked: own == BOUNDARY, parents: Parents::None }
    }

    fn counts(&self, state: u8) -> bool {
        is_alive(state)
    }

    fn with_neighbour(self, state: u8) -> Self {
        let own = self.own;
        let blocked = |if_dead| Self { own, if_dead, blocked: true, parents: Parents::None };
        match (own, state) {
            _ if self.blocked => self,
            (TRAIL_STOP_ALIVE | TRAIL_STOP_DEAD | NO_TRAIL.., BOUNDARY) => blocked(EMPTY),
            (_, BOUNDARY) if is_alive(own) => blocked(self.if_dead),
            _ => {
                let inherits =
                    is_alive(state) && !is_alive(own) && !matches!(own, MARKED_DEAD | TRAIL_STOP_DEAD);
                let parents = if inherits { self.parents.with(state) } else { self.parents };
                Self { if_dead: touched_label(own, state).unwrap_or(self.if_dead), parents, ..self }
            }
        }
    }

    fn next(&self, alive: bool) -> u8 {
        match self.own {
            _ if self.blocked || !alive => self.if_dead,
            own if is_alive(own) => own,
            MARKED_DEAD => MARKED_ALIVE,
            TRAIL_STOP_DEAD => TRAIL_STOP_ALIVE,
            _ => self.parents.child(),
        }
    }
}

/// What a label turns into, if this neighbour changes it.
fn touched_label(label: u8, neighbour: u8) -> Option<u8> {
    let disturbs = is_alive(neighbour) || neighbour == VANISHING_LABEL;
    match (label, neighbour) {
        (REMOVABLE_LABEL, _) if disturbs => Some(VANISHING_LABEL),
        (HIDDEN_LABEL, _) if disturbs => Some(FIRST_LABEL),
        (HIDDEN_LABEL | SECOND_LABEL, FIRST_LABEL)
        | (THIRD_LABEL, SECOND_LABEL)
        | (FIRST_LABEL, THIRD_LABEL) => Some(neighbour),
        _ => None,
    }
}

/// The live neighbours, as far as they decide the colour of a birth.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Parents {
    None,
    /// All in this state, or as good as that.
    All(u8),
    /// Marked cells, and one colour without a trail, which they let through.
    MarkedAnd(u8),
    /// In several states, of which none leaves a trail.
    MixedWithoutTrails,
}

impl Parents {
    fn with(self, parent: u8) -> Self {
        use Parents::{All, MarkedAnd};
        match (self, parent) {
            (Self::None, _) => All(parent),
            (All(state) | MarkedAnd(state), _) if state == parent => self,
            (MarkedAnd(_), MARKED_ALIVE) => self,
            (All(MARKED_ALIVE), colour @ NO_TRAIL..) | (All(colour @ NO_TRAIL..), MARKED_ALIVE) => {
                MarkedAnd(colour)
            }
            (All(TRAIL_STOP_ALIVE), colour @ (SECOND_COLOUR | THIRD_COLOUR))
            | (All(colour @ (SECOND_COLOUR | THIRD_COLOUR)), TRAIL_STOP_ALIVE) => All(colour),
            (
                All(TRAIL_STOP_ALIVE | NO_TRAIL..) | Self::MixedWithoutTrails,
                TRAIL_STOP_ALIVE | NO_TRAIL..,
            ) => Self::MixedWithoutTrails,
            _ => All(ALIVE),
        }
    }

    fn child(self) -> u8 {
        match self {
            Self::All(TRAIL_STOP_ALIVE) | Self::MixedWithoutTrails => NO_TRAIL,
            Self::All(colour @ SECOND_COLOUR..) | Self::MarkedAnd(colour) => colour,
            _ => ALIVE,
        }
    }
}
