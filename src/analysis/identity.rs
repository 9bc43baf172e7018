//! [`Identity`]: what a pattern turned out to be.

use std::collections::BTreeMap;
use std::fmt;

use num_integer::Integer;

use crate::error::Error;
use crate::text::{counted, grouped};

/// What [`Pattern::identify`](crate::Pattern::identify) found. It displays as a phrase.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Identity {
    /// There are no cells.
    Empty,
    /// A still life, an oscillator or a spaceship.
    #[non_exhaustive]
    Repeats {
        /// The generations until it has the same shape.
        period: u64,
        /// How far right it has then moved.
        dx: i64,
        /// How far down it has then moved.
        dy: i64,
        /// Its code on Catagolue, unless it is huge or depends on the grid's edges.
        apgcode: Option<String>,
        /// Its common name, if it has one.
        name: Option<String>,
    },
    /// Every cell dies.
    #[non_exhaustive]
    Dies {
        /// The first empty generation.
        lifespan: u64,
    },
    /// It becomes still lifes, oscillators and departing spaceships.
    #[non_exhaustive]
    Settles {
        /// The first generation with nothing else.
        lifespan: u64,
        /// How many of each apgcode there are. It is empty unless the rule has two states and range 1.
        census: BTreeMap<String, u64>,
    },
    /// A gun or a puffer.
    #[non_exhaustive]
    Grows {
        /// The generations in which the population rises by the same amount.
        period: u64,
        /// That amount. Where it depends on the phase, it is for the phase that the pattern is in.
        gain: u64,
        /// The generations in which the mechanism repeats, if it could be told from its output.
        gun_period: Option<u64>,
        /// The sorted apgcodes of what it fires or leaves behind. It is empty if there is no `gun_period`.
        emits: Vec<String>,
    },
    /// It becomes copies of itself, and again whenever the time has doubled.
    #[non_exhaustive]
    Replicates {
        /// The generations until the first copies.
        period: u64,
        /// How many there are.
        copies: u64,
    },
    /// None of these, so far.
    #[non_exhaustive]
    Unknown {
        /// How many were tried.
        generations: u64,
    },
}

/// A value in a script's map or in JSON.
pub(crate) enum Field<'a> {
    Number(i64),
    Count(crate::int::Int),
    Ratio(f64),
    Text(String),
    Texts(&'a [String]),
    Census(&'a BTreeMap<String, u64>),
}

impl Identity {
    /// `"empty"`, `"still life"`, `"oscillator"`, `"spaceship"`, `"dies"`, `"settles"`, `"grows"`,
    /// `"replicator"` or `"unknown"`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Repeats { period: 1, dx: 0, dy: 0, .. } => "still life",
            Self::Repeats { dx: 0, dy: 0, .. } => "oscillator",
            Self::Repeats { .. } => "spaceship",
            Self::Dies { .. } => "dies",
            Self::Settles { .. } => "settles",
            Self::Grows { .. } => "grows",
            Self::Replicates { .. } => "replicator",
            Self::Unknown { .. } => "unknown",
        }
    }

    /// A spaceship's speed, such as `c/4 diagonal`.
    pub fn speed(&self) -> Option<String> {
        let &Self::Repeats { period, dx, dy, .. } = self else { return None };
        let (far, near) =
            (dx.unsigned_abs().max(dy.unsigned_abs()), dx.unsigned_abs().min(dy.unsigned_abs()));
        let divisor = period.gcd(&far).gcd(&near);
        let (far, near, period) = (far / divisor, near / divisor, period / divisor);
        let times = if far == 1 { String::new() } else { far.to_string() };
        let over = if period == 1 { String::new() } else { format!("/{period}") };
        match near {
            _ if far == 0 => None,
            0 => Some(format!("{times}c{over} orthogonal")),
            _ if near == far => Some(format!("{times}c{over} diagonal")),
            _ => Some(format!("({far},{near})c{over} oblique")),
        }
    }

    pub(crate) fn fields(&self) -> Vec<(&'static str, Field<'_>)> {
        let count = |name, number: &u64| (name, Field::Number(*number as i64));
        let mut fields = vec![("kind", Field::Text(self.kind().into()))];
        match self {
            Self::Empty => {}
            Self::Repeats { period, dx, dy, apgcode, name } => {
                fields.extend([
                    count("period", period),
                    ("dx", Field::Number(*dx)),
                    ("dy", Field::Number(*dy)),
                ]);
                let texts = [("apgcode", apgcode.clone()), ("speed", self.speed()), ("name", name.clone())];
                fields.extend(texts.into_iter().filter_map(|(key, text)| Some((key, Field::Text(text?)))));
            }
            Self::Dies { lifespan } => fields.push(count("lifespan", lifespan)),
            Self::Settles { lifespan, census } => {
                fields.extend([count("lifespan", lifespan), ("census", Field::Census(census))])
            }
            Self::Grows { period, gain, gun_period, emits } => {
                fields.extend([count("period", period), count("gain", gain)]);
                if let Some(gun_period) = gun_period {
                    fields.extend([count("gun_period", gun_period), ("emits", Field::Texts(emits))]);
                }
            }
            Self::Replicates { period, copies } => {
                fields.extend([count("period", period), count("copies", copies)])
            }
            Self::Unknown { generations } => fields.push(count("generations", generations)),
        }
        fields
    }

    /// The error for asking a pattern that does not repeat for something `wanted`.
    pub(super) fn lacks(&self, wanted: &str) -> Error {
        let verb = match self {
            Self::Empty | Self::Unknown { .. } => "is ",
            Self::Replicates { .. } => "is a ",
            _ => "",
        };
        Error::invalid(format!(
            "only a still life, oscillator or spaceship has {wanted}, and this {verb}{self}"
        ))
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = |generations: &u64| counted(generations, "generation");
        match self {
            Self::Empty | Self::Repeats { period: 1, dx: 0, dy: 0, .. } => f.write_str(self.kind()),
            Self::Repeats { period, .. } => match self.speed() {
                Some(speed) => write!(f, "spaceship, {speed}, period {}", grouped(period)),
                None => write!(f, "oscillator, period {}", grouped(period)),
            },
            Self::Dies { lifespan } => write!(f, "dies after {}", time(lifespan)),
            Self::Settles { lifespan, census } if census.is_empty() => {
                write!(f, "settles after {}", time(lifespan))
            }
            Self::Settles { lifespan, census } => {
                write!(
                    f,
                    "settles after {} into {}",
                    time(lifespan),
                    counted(census.values().sum::<u64>(), "object")
                )
            }
            Self::Grows { period, gain, .. } => {
                write!(f, "grows by {} every {}", counted(gain, "cell"), time(period))
            }
            Self::Replicates { period, copies } => {
                write!(f, "replicator, {copies} copies after {}", time(period))
            }
            Self::Unknown { generations } => write!(f, "still unknown after {}", time(generations)),
        }
    }
}
