//! Speeds, and deciding when to step and how far.

use std::fmt;
use std::time::{Duration, Instant};

use crate::int::Int;
use crate::text::grouped;

pub(crate) const FRAME: Duration = Duration::from_micros(16_667);

/// Generations a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Speed(pub f64);

const LADDER: [f64; 15] =
    [1.0, 2.0, 5.0, 10.0, 20.0, 30.0, 60.0, 120.0, 250.0, 500.0, 1e3, 1e4, 1e5, 1e6, f64::INFINITY];

impl Default for Speed {
    fn default() -> Self {
        Self(10.0)
    }
}

impl Speed {
    /// Steps double for as long as they are quick.
    pub const UNLIMITED: Self = Self(f64::INFINITY);

    pub fn faster(self) -> Self {
        LADDER.into_iter().find(|&rung| rung > self.0).map_or(self, Self)
    }

    pub fn slower(self) -> Self {
        LADDER.into_iter().rfind(|&rung| rung < self.0).map_or(self, Self)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            f64::INFINITY => f.write_str("doubling"),
            speed if speed < 1.0 => write!(f, "{speed:.2}/s"),
            speed => write!(f, "{}/s", grouped(speed.round() as u64)),
        }
    }
}

pub(crate) struct Pacer {
    /// The time that the generations so far were due by.
    covered: Instant,
    /// The longest step that still leaves time to draw.
    longest: Int,
    /// The last step took time for each of its generations, so that doubling would gain nothing.
    is_linear: bool,
}

impl Default for Pacer {
    fn default() -> Self {
        Self { covered: Instant::now(), longest: 1.into(), is_linear: false }
    }
}

impl Pacer {
    /// When the next step is due, and its length, which is at most `remaining`. Without an end to
    /// hurry to, unlimited steps double a few times a second, so that they can be watched.
    pub fn next(&self, speed: Speed, remaining: Option<&Int>) -> (Instant, Int) {
        let longest = remaining.map_or(&self.longest, |remaining| remaining.min(&self.longest)).clone();
        if speed == Speed::UNLIMITED {
            return (
                self.covered + if remaining.is_some() || self.is_linear { Duration::ZERO } else { 6 * FRAME },
                longest,
            );
        }
        let count = Int::from((speed.0 * FRAME.as_secs_f64()).max(1.0) as u64).min(longest);
        (self.covered + Duration::from_secs_f64((count.to_f64() / speed.0).min(1e6)), count)
    }

    pub fn stepped(&mut self, due: Instant, count: &Int, took: Duration, is_linear: bool) {
        // Time lost to a pause or a slow step is not made up for.
        self.covered = Instant::now().checked_sub(2 * FRAME).map_or(due, |lately| due.max(lately));
        self.is_linear = is_linear;
        if is_linear {
            // As many as fit into a frame.
            let fitting = (count.to_f64() * FRAME.div_duration_f64(took)) as u64;
            self.longest = fitting.min(count.clamped().saturating_mul(2)).max(1).into();
        } else if took < FRAME && *count == self.longest {
            self.longest.0 <<= 1;
        } else if took > 4 * FRAME {
            self.longest = Int(&count.0 >> 1).max(1.into());
        }
    }
}
