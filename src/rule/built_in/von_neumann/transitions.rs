//! The three rules. Nobili's and Hutton's each say where they differ from von Neumann's.

use super::state::State::{self, Confluent, Crossing, Ground, Sensitised};
use super::state::{Arrow, Direction};

pub(super) fn von_neumann(view: &View) -> State {
    let (ordinary, special) = (view.ordinary.has_pulse(), view.special.has_pulse());
    match view.own {
        Ground if ordinary || special => Sensitised(1),
        Ground => Ground,
        Sensitised(pulses) => construct(pulses, ordinary || special, 0),
        State::Arrow(arrow) if (arrow.special && ordinary) || (!arrow.special && special) => Ground,
        State::Arrow(arrow) => State::Arrow(Arrow { excited: view.feeds(arrow), ..arrow }),
        Confluent { .. } | Crossing { .. } if special => Ground,
        Confluent { next, .. } => Confluent { now: next, next: view.all_inputs_excited() },
        Crossing { .. } => Confluent { now: false, next: view.all_inputs_excited() },
    }
}

/// What a sensitised state becomes with one more pulse or gap. Arrows are turned from `forward`.
fn construct(pulses: u8, pulse: bool, forward: Direction) -> State {
    let turned = |turns: u8| (forward + turns) % 4;
    match pulses << 1 | u8::from(pulse) {
        0b10000 => State::ordinary(turned(0)),
        0b10001 => State::ordinary(turned(1)),
        0b1001 => State::ordinary(turned(2)),
        0b1010 => State::ordinary(turned(3)),
        0b1011 => State::special(turned(0)),
        0b1100 => State::special(turned(1)),
        0b1101 => State::special(turned(2)),
        0b1110 => State::special(turned(3)),
        0b1111 => State::QUIET_CONFLUENT,
        unfinished => Sensitised(unfinished),
    }
}

/// A confluent state lets two wires cross, and one with no outputs is a memory.
pub(super) fn nobili(view: &View) -> State {
    let wires_cross =
        view.outputs == 2 && [HORIZONTAL, VERTICAL].iter().all(|axis| view.ordinary.all & axis != 0);
    match view.own {
        _ if view.special.has_pulse() => von_neumann(view),
        Confluent { .. } | Crossing { .. } if wires_cross => view.crossing(),
        Confluent { .. } if view.outputs == 0 && !view.all_inputs_excited() => view.own,
        _ => von_neumann(view),
    }
}

/// One ordinary wire builds in any direction, and can retract as it does. Wires cross too.
pub(super) fn hutton(view: &View) -> State {
    let inputs = (view.ordinary.all | view.special.all).count_ones();
    let changed = match view.own {
        Ground if !view.ordinary.has_pulse() => writer(view).map(|arrow| State::ordinary(arrow.direction)),
        Sensitised(pulses) => Some(hutton_sensitised(view, pulses)),
        State::Arrow(arrow) if arrow.special => hutton_special(view, arrow),
        _ if view.special.has_pulse() => None,
        State::Arrow(arrow) => hutton_ordinary(view, arrow),
        State::QUIET_CONFLUENT if inputs == 2 && view.outputs == 2 => Some(view.crossing()),
        Crossing { .. } => Some(view.crossing()),
        _ => None,
    };
    changed.unwrap_or_else(|| von_neumann(view))
}

/// The excited arrow that points at a cell. Of several, the one that points east comes first, then north.
fn writer(view: &View) -> Option<Arrow> {
    let direction =
        (0..4).find(|direction| (view.ordinary.excited | view.special.excited) >> direction & 1 == 1)?;
    Some(Arrow { special: view.special.excited >> direction & 1 == 1, excited: true, direction })
}

/// The tip of a wire stays excited while it writes, so that it gives the direction: it is ordinary for a
/// pulse and special for a gap.
fn hutton_sensitised(view: &View, pulses: u8) -> State {
    let pulse = view.ordinary.has_pulse();
    match (pulses, writer(view)) {
        // Hutton leaves open what two writers at once, or none, finish. These are Golly's results.
        (0b101, Some(Arrow { special: true, direction, .. })) if pulse => {
            State::from_number(State::QUIET_CONFLUENT.number() + direction)
        }
        (0b101, None) => Sensitised(0b111),
        (0b110, None) => State::special(0),
        (0b111, None) => State::Arrow(Arrow { special: false, excited: true, direction: 2 }),
        (0b1000, None) => view.own,
        (_, writer) => construct(pulses, pulse, writer.map_or(0, |arrow| arrow.direction)),
    }
}

/// A pulse that follows a finished code retracts the tip.
fn hutton_ordinary(view: &View, arrow: Arrow) -> Option<State> {
    let fed = view.feeds(arrow);
    let finishes = match view.ahead {
        Sensitised(pulses) => Some(construct(pulses, arrow.excited, 0)),
        _ => None,
    };
    match (view.ahead, finishes) {
        (Ground | Sensitised(..=0b11), _) if arrow.excited && !fed => {
            Some(State::Arrow(Arrow { special: true, ..arrow }))
        }
        (_, Some(Confluent { .. })) => Some(if fed { Sensitised(1) } else { Ground }),
        (_, Some(State::Arrow(Arrow { special: false, .. }))) if fed => Some(Ground),
        (State::Arrow(Arrow { special: true, excited: false, .. }), _) if fed => Some(Ground),
        _ => None,
    }
}

/// An excited special arrow with an ordinary input and a sensitised state ahead is a tip writing a gap.
fn hutton_special(view: &View, arrow: Arrow) -> Option<State> {
    let (is_tip, fed) = (view.ordinary.all != 0, view.ordinary.has_pulse());
    match view.ahead {
        _ if !arrow.excited => None,
        Ground => Some(State::Arrow(Arrow { excited: view.special.has_pulse(), ..arrow })),
        Sensitised(..=0b100) if is_tip => Some(State::Arrow(Arrow { special: !fed, ..arrow })),
        Sensitised(_) if is_tip => Some(if fed { Ground } else { State::ordinary(arrow.direction) }),
        _ => None,
    }
}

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

const HORIZONTAL: u8 = 0b0101;
const VERTICAL: u8 = 0b1010;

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
