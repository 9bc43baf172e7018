//! What the 32 states mean, and how they look. They are numbered as in Golly.

/// Quarter turns anticlockwise from east.
pub(super) type Direction = u8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum State {
    Ground,
    /// Under construction. The number is the pulses received so far, in binary: 0b1 to 0b1000.
    Sensitised(u8),
    /// A transmission state, which passes a pulse to the cell that it points at.
    Arrow(Arrow),
    /// Takes the AND of its inputs, and gives it to all its outputs after a delay.
    Confluent {
        now: bool,
        next: bool,
    },
    /// A confluent state where wires cross, while it holds a pulse for either.
    Crossing {
        horizontal: bool,
        vertical: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Arrow {
    /// Ordinary and special arrows destroy each other with their pulses.
    pub special: bool,
    pub excited: bool,
    pub direction: Direction,
}

impl State {
    pub const QUIET_CONFLUENT: Self = Self::Confluent { now: false, next: false };

    pub fn from_number(number: u8) -> Self {
        let has = |first: u8, bit: u8| (number - first) & bit != 0;
        match number {
            0 => Self::Ground,
            1..=8 => Self::Sensitised(number),
            9..=24 => {
                Self::Arrow(Arrow { special: has(9, 8), excited: has(9, 4), direction: (number - 9) % 4 })
            }
            25..=28 => Self::Confluent { now: has(25, 2), next: has(25, 1) },
            29.. => Self::Crossing { horizontal: has(28, 1), vertical: has(28, 2) },
        }
    }

    pub fn number(self) -> u8 {
        let bits = |high: bool, low: bool| 2 * u8::from(high) + u8::from(low);
        match self {
            Self::Ground => 0,
            Self::Sensitised(pulses) => pulses,
            Self::Arrow(arrow) => 9 + 4 * bits(arrow.special, arrow.excited) + arrow.direction,
            Self::Confluent { now, next } => 25 + bits(now, next),
            Self::Crossing { horizontal, vertical } => 28 + bits(vertical, horizontal),
        }
    }

    pub fn ordinary(direction: Direction) -> Self {
        Self::Arrow(Arrow { special: false, excited: false, direction })
    }

    pub fn special(direction: Direction) -> Self {
        Self::Arrow(Arrow { special: true, excited: false, direction })
    }

    pub fn name(self) -> String {
        match self {
            Self::Ground => "ground".into(),
            Self::Sensitised(pulses) => format!("sensitised {pulses:b}"),
            Self::Arrow(Arrow { special, excited, direction }) => format!(
                "{} {}{}",
                if special { "special" } else { "ordinary" },
                ["east", "north", "west", "south"][usize::from(direction)],
                if excited { ", excited" } else { "" }
            ),
            Self::Confluent { now, next } => format!("confluent {}{}", u8::from(now), u8::from(next)),
            Self::Crossing { vertical: false, .. } => "crossing, horizontal".into(),
            Self::Crossing { horizontal: false, .. } => "crossing, vertical".into(),
            Self::Crossing { .. } => "crossing, both".into(),
        }
    }

    /// By custom, ordinary arrows are blue and turn green, and special ones are red and turn purple.
    pub fn colour(self) -> Option<[u8; 3]> {
        Some(match self {
            Self::Ground => return None,
            Self::Sensitised(pulses) => [255, 95 + 20 * pulses, 10 * pulses],
            Self::Arrow(Arrow { special, excited, direction }) => {
                let shade = 16 * direction;
                match (special, excited) {
                    (false, false) => [90 + shade, 90 + shade, 255],
                    (false, true) => [30 + shade, 200 + shade, 30 + shade],
                    (true, false) => [255, 40 + shade, 40 + shade],
                    (true, true) => [180 + shade, 60 + shade, 255],
                }
            }
            Self::Confluent { now, next } => [if now { 255 } else { 0 }, 200, if next { 255 } else { 128 }],
            Self::Crossing { horizontal, vertical } => {
                [255, if horizontal { 255 } else { 200 }, if vertical { 220 } else { 160 }]
            }
        })
    }
}
