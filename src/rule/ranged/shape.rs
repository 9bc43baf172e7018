//! [`Shape`]: which cells a Larger than Life rule counts, and what each weighs.

use crate::geometry::Cell;

const LETTERS: &str = "the neighbourhood after N is one of M N C 2 B D + X * # H A 3 L G @ W";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shape {
    pub range: i64,
    pub form: Form,
    /// Whether the cells are triangles, of which every other one has the shape upside down.
    pub is_triangular: bool,
    /// What each state weighs. If it is empty, state 1 weighs 1 and the others nothing.
    pub state_weights: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    Moore,
    VonNeumann,
    Circular,
    Euclidean,
    Checkerboard,
    AlignedCheckerboard,
    Cross,
    Saltire,
    Star,
    Hash,
    Hexagonal,
    Asterisk,
    Tripod,
    Triangular,
    Gaussian,
    /// 0 or 1 for each cell of the square, in reading order.
    Custom(Vec<i8>),
    Weighted(Vec<i8>),
}

impl Shape {
    /// Reads what follows the `n`, in lower case.
    pub fn parse(text: &str, range: i64, states: usize) -> Result<Self, &'static str> {
        let (letter, rest) = text.split_at_checked(1).ok_or(LETTERS)?;
        // A hexagonal grid changes only how the cells are drawn.
        let digits = rest.strip_suffix(['h', 'l']).unwrap_or(rest);
        let cells = (2 * range as usize + 1).pow(2);
        let mut state_weights = Vec::new();
        let form = match letter {
            "@" => Form::Custom(custom_cells(digits, cells)?),
            "w" => {
                let (of_cells, of_states) = digits.split_once(',').unzip();
                state_weights = hexadecimal(of_states.unwrap_or_default())?;
                if of_states.is_some() && state_weights.len() != states {
                    return Err("the weights of the states are one hexadecimal digit for each state");
                }
                Form::Weighted(cell_weights(of_cells.unwrap_or(digits), cells)?)
            }
            _ if !rest.is_empty() => return Err(LETTERS),
            "m" => Form::Moore,
            "n" => Form::VonNeumann,
            "c" => Form::Circular,
            "2" => Form::Euclidean,
            "b" => Form::Checkerboard,
            "d" => Form::AlignedCheckerboard,
            "+" => Form::Cross,
            "x" => Form::Saltire,
            "*" => Form::Star,
            "#" => Form::Hash,
            "h" => Form::Hexagonal,
            "a" => Form::Asterisk,
            "3" => Form::Tripod,
            "l" if range > 250 => return Err("the range of a triangular neighbourhood is from 1 to 250"),
            "l" => Form::Triangular,
            "g" if range > 50 => return Err("the range of a Gaussian neighbourhood is from 1 to 50"),
            "g" => Form::Gaussian,
            _ => return Err(LETTERS),
        };
        Ok(Self { range, form, is_triangular: text.ends_with('l'), state_weights })
    }

    /// How far it reaches to each side, and up and down.
    pub fn reach(&self) -> Cell {
        (if self.form == Form::Triangular { 2 * self.range } else { self.range }, self.range)
    }

    /// Every offset within its reach, in reading order.
    pub fn offsets(&self) -> impl Iterator<Item = Cell> + use<> {
        let (across, down) = self.reach();
        (-down..=down).flat_map(move |dy| (-across..=across).map(move |dx| (dx, dy)))
    }

    /// The weight at an offset within its reach. The middle has whatever continues the pattern.
    #[inline]
    pub fn weight(&self, (dx, dy): Cell) -> i64 {
        let (range, across, down) = (self.range, dx.abs(), dy.abs());
        i64::from(match &self.form {
            Form::Moore => true,
            Form::VonNeumann => across + down <= range,
            Form::Circular => dx * dx + dy * dy <= range * (range + 1),
            Form::Euclidean => dx * dx + dy * dy <= range * range,
            Form::Checkerboard => (across + down) % 2 == 1,
            Form::AlignedCheckerboard => (across + down) % 2 == 0,
            Form::Cross => dx == 0 || dy == 0,
            Form::Saltire => across == down,
            Form::Star => dx == 0 || dy == 0 || across == down,
            Form::Hash => across == 1 || down == 1,
            Form::Hexagonal => (dx - dy).abs() <= range,
            Form::Asterisk => dx == 0 || dy == 0 || dx == dy,
            Form::Tripod => (dx == 0 && dy < 0) || (dy == 0 && dx < 0) || (dx == dy && dx >= 0),
            Form::Triangular => across + down <= 2 * range + i64::from(dy < 0),
            Form::Gaussian => return (range + 1 - across) * (range + 1 - down),
            Form::Custom(weights) | Form::Weighted(weights) => {
                return weights[((dy + range) * (2 * range + 1) + dx + range) as usize].into();
            }
        })
    }

    /// Whether the middle's weight is part of the count.
    pub fn weighs_middle(&self) -> bool {
        matches!(self.form, Form::Gaussian | Form::Weighted(_))
    }

    /// The offsets that have a weight, with it. The middle is left out.
    pub fn neighbours(&self) -> impl Iterator<Item = (Cell, i64)> {
        let weighed = self.offsets().map(|offset| (offset, self.weight(offset)));
        weighed.filter(|&(offset, weight)| weight != 0 && offset != (0, 0))
    }

    /// Whether this cell has the shape upside down.
    pub fn is_flipped_at(&self, (x, y): Cell) -> bool {
        self.is_triangular && (x ^ y) & 1 == 1
    }

    pub fn state_weight(&self, state: u8) -> i64 {
        self.state_weights.get(usize::from(state)).map_or((state == 1).into(), |&weight| weight.into())
    }

    pub fn heaviest_state(&self) -> i64 {
        self.state_weights.iter().max().map_or(1, |&weight| weight.into())
    }

    /// The most that its cells can add up to, without the one that M1 adds.
    pub fn highest_count(&self) -> i64 {
        let own = if self.weighs_middle() { self.weight((0, 0)).max(0) } else { 0 };
        (own + self.neighbours().map(|(_, weight)| weight.max(0)).sum::<i64>()) * self.heaviest_state()
    }

    /// Whether the two give every cell the same total, leaving out the cell itself.
    pub fn counts_as(&self, other: &Self) -> bool {
        let is_symmetric = || self.offsets().all(|(dx, dy)| self.weight((dx, dy)) == self.weight((dx, -dy)));
        self == other
            || ((0..=u8::MAX).all(|state| self.state_weight(state) == other.state_weight(state))
                && self.neighbours().eq(other.neighbours())
                && (self.is_triangular == other.is_triangular || is_symmetric()))
    }
}

fn hexadecimal(text: &str) -> Result<Vec<u8>, &'static str> {
    let digits = text.chars().map(|digit| digit.to_digit(16).map(|digit| digit as u8));
    digits.collect::<Option<_>>().ok_or("a neighbourhood is written in hexadecimal digits")
}

/// The digits have a bit for each cell but the middle.
fn custom_cells(text: &str, cells: usize) -> Result<Vec<i8>, &'static str> {
    let bits = |digit: u8| [3, 2, 1, 0].map(|bit| (digit >> bit & 1) as i8);
    let mut weights: Vec<i8> = hexadecimal(text)?.into_iter().flat_map(bits).collect();
    if weights.len() != cells - 1 {
        return Err("N@ is followed by one hexadecimal digit for every four neighbours in the square");
    }
    weights.insert(cells / 2, 0);
    Ok(weights)
}

/// The highest bit of a weight is its sign.
fn cell_weights(text: &str, cells: usize) -> Result<Vec<i8>, &'static str> {
    let signed = |bits: u8, sign: u8| if bits < sign { bits as i8 } else { -((bits - sign) as i8) };
    match hexadecimal(text)? {
        digits if digits.len() == cells => Ok(digits.into_iter().map(|digit| signed(digit, 8)).collect()),
        digits if digits.len() == 2 * cells => {
            Ok(digits.chunks(2).map(|pair| signed(pair[0] << 4 | pair[1], 128)).collect())
        }
        _ => Err("NW is followed by one or two hexadecimal digits for each cell of the square"),
    }
}
