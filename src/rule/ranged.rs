//! Larger than Life: two-state rules that count the live cells within some range.

use std::fmt;
use std::ops::RangeInclusive;

use crate::geometry::Cell;

const MAX_RANGE: u32 = 500;
const FORM: &str = "write it like R5,C0,M1,S34..58,B34..45,NM";

/// Spelt as in Golly, such as `R5,C0,M1,S34..58,B34..45,NM`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ranged {
    pub range: u32,
    counts_itself: bool,
    survival: RangeInclusive<u32>,
    birth: RangeInclusive<u32>,
    /// `m` for Moore's square, `n` for von Neumann's diamond, or `c` for a circle.
    shape: char,
}

impl Ranged {
    /// Returns `None` unless lower-case text without spaces is meant as such a rule.
    pub(super) fn parse(text: &str) -> Option<Result<Self, &'static str>> {
        (text.starts_with('r') && text.contains(",c"))
            .then(|| Self::from_fields(&text.split(',').collect::<Vec<_>>()))
    }

    fn from_fields(fields: &[&str]) -> Result<Self, &'static str> {
        let field = |index: usize, letter: char| {
            fields.get(index).and_then(|field| field.strip_prefix(letter)).ok_or(FORM)
        };
        let number = |text: &str| text.parse::<u32>().map_err(|_| FORM);
        let span = |text: &str| {
            text.split_once("..").ok_or(FORM).and_then(|(least, most)| Ok(number(least)?..=number(most)?))
        };
        let (range, states, middle) =
            (number(field(0, 'r')?)?, number(field(1, 'c')?)?, number(field(2, 'm')?)?);
        let (survival, birth, shape) =
            (span(field(3, 's')?)?, span(field(4, 'b')?)?, field(5, 'n')?.parse().map_err(|_| FORM)?);
        match () {
            () if states > 2 => Err("rules with more than two states are not supported"),
            () if fields.len() > 6 || middle > 1 || !"mnc".contains(shape) => Err(FORM),
            () if !(1..=MAX_RANGE).contains(&range) => Err("the range is from 1 to 500"),
            () if birth.contains(&0) => Err("birth with no neighbours is not supported at a larger range"),
            () => Ok(Self { range, counts_itself: middle == 1, survival, birth, shape }),
        }
    }

    pub fn states(&self) -> usize {
        2
    }

    /// How far the neighbourhood reaches to each side, some rows above or below its middle.
    pub fn half_width(&self, rows: u32) -> u32 {
        match self.shape {
            'n' => self.range - rows,
            'c' => (self.range * (self.range + 1) - rows * rows).isqrt(),
            _ => self.range,
        }
    }

    pub fn neighbours(&self) -> impl Iterator<Item = Cell> {
        let row = |dy: i64| {
            let half = i64::from(self.half_width(dy.unsigned_abs() as u32));
            (-half..=half).map(move |dx| (dx, dy))
        };
        (-i64::from(self.range)..=self.range.into()).flat_map(row).filter(|&offset| offset != (0, 0))
    }

    /// `count` includes the cell itself.
    pub fn lives(&self, is_alive: bool, count: u32) -> bool {
        if is_alive {
            self.survival.contains(&(count - u32::from(!self.counts_itself)))
        } else {
            self.birth.contains(&count)
        }
    }
}

impl fmt::Display for Ranged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let span = |span: &RangeInclusive<u32>| format!("{}..{}", span.start(), span.end());
        let (middle, shape) = (u8::from(self.counts_itself), self.shape.to_ascii_uppercase());
        write!(f, "R{},C0,M{middle},S{},B{},N{shape}", self.range, span(&self.survival), span(&self.birth))
    }
}
