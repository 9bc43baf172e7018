//! [`View`]: what a cell sees of its four neighbours.

use super::state::{Arrow, Direction, State};

/// The arrows of one kind that point at a cell, with a bit for each direction in which one points.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Inputs {
    pub all: u8,
    pub excited: u8,
}

impl Inputs {
    pub fn has_pulse(self) -> bool {
        self.excited != 0
    }
}

pub(super) const HORIZONTAL: u8 = 0b0101;
pub(super) const VERTICAL: u8 = 0b1010;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct View {
    pub own: State,
    pub ordinary: Inputs,
    pub special: Inputs,
    /// For an arrow: the cell that it points at.
    pub ahead: State,
    /// For an arrow: whether a confluent state gives it a pulse.
    pub fed_by_confluent: bool,
    /// For a confluent state: how many arrows beside it point elsewhere.
    pub outputs: u8,
}

impl View {
    pub fn new(own: State) -> Self {
        let none = Inputs::default();
        Self { own, ordinary: none, special: none, ahead: State::Ground, fed_by_confluent: false, outputs: 0 }
    }

    pub fn with_neighbour(mut self, side: Direction, neighbour: State) -> Self {
        if let State::Arrow(arrow) = neighbour {
            if arrow.direction == opposite(side) {
                let inputs = if arrow.special { &mut self.special } else { &mut self.ordinary };
                inputs.all |= 1 << arrow.direction;
                inputs.excited |= u8::from(arrow.excited) << arrow.direction;
            } else if matches!(self.own, State::Confluent { .. } | State::Crossing { .. }) {
                self.outputs += 1;
            }
        }
        let State::Arrow(own) = self.own else { return self };
        match neighbour {
            _ if side == own.direction => self.ahead = neighbour,
            State::Confluent { now, .. } => self.fed_by_confluent |= now,
            State::Crossing { horizontal, .. } if 1 << side & HORIZONTAL != 0 => {
                self.fed_by_confluent |= horizontal
            }
            State::Crossing { vertical, .. } => self.fed_by_confluent |= vertical,
            _ => {}
        }
        self
    }

    /// Whether an arrow takes a pulse, which it never does from the cell that it points at.
    pub fn feeds(&self, arrow: Arrow) -> bool {
        let own_kind = if arrow.special { self.special } else { self.ordinary };
        self.fed_by_confluent || own_kind.excited & !(1 << opposite(arrow.direction)) != 0
    }

    /// Whether there are ordinary inputs, and all of them are excited.
    pub fn all_inputs_excited(&self) -> bool {
        self.ordinary.has_pulse() && self.ordinary.excited == self.ordinary.all
    }

    /// What a crossing holds next: each wire's pulse, apart from the other's.
    pub fn crossing(&self) -> State {
        let [horizontal, vertical] = [HORIZONTAL, VERTICAL].map(|axis| self.ordinary.excited & axis != 0);
        if horizontal || vertical { State::Crossing { horizontal, vertical } } else { State::QUIET_CONFLUENT }
    }
}

fn opposite(direction: Direction) -> Direction {
    (direction + 2) % 4
}
