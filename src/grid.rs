//! The surfaces that a board can have, and how their edges join. The spellings are Golly's.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, bail};
use crate::geometry::{Bounds, Cell};
use crate::int::Int;
use crate::text::excerpt;

const MAX_SIDE: i64 = 2_000_000_000;

/// The shape and size of a board: the endless plane, a torus, or one of Golly's other grids.
///
/// A finite grid's top-left cell is (0, 0).
///
/// ```
/// use lifebox::Grid;
/// assert_eq!("80x49".parse::<Grid>()?, Grid::torus(80, 49)?);
/// assert_eq!("K40*,20".parse::<Grid>()?.width(), Some(40));
/// # Ok::<(), lifebox::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Grid {
    edges: Edges,
    /// 0 where the grid is endless.
    width: i64,
    height: i64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Edges {
    Dead,
    /// Leaving by the bottom moves a cell right by `shift.0`; by the right, down by `shift.1`.
    Torus {
        shift: (i64, i64),
    },
    Klein {
        top_twisted: bool,
        shifted: bool,
    },
    CrossSurface,
    Sphere,
}

/// The classic 80×49 torus.
impl Default for Grid {
    fn default() -> Self {
        Self { edges: PLAIN_TORUS, width: 80, height: 49 }
    }
}

const PLAIN_TORUS: Edges = Edges::Torus { shift: (0, 0) };

impl Grid {
    /// The endless plane.
    pub const fn plane() -> Self {
        Self { edges: Edges::Dead, width: 0, height: 0 }
    }

    /// A grid whose opposite edges are joined.
    pub fn torus(width: i64, height: i64) -> Result<Self> {
        if !(1..=MAX_SIDE).contains(&width) || !(1..=MAX_SIDE).contains(&height) {
            bail!("a torus cannot be {width}x{height}: each side is from 1 to 2,000,000,000");
        }
        Ok(Self { edges: PLAIN_TORUS, width, height })
    }

    /// The number of columns, unless they are endless.
    pub fn width(&self) -> Option<i64> {
        (self.width > 0).then_some(self.width)
    }

    /// The number of rows, unless they are endless.
    pub fn height(&self) -> Option<i64> {
        (self.height > 0).then_some(self.height)
    }

    pub(crate) fn is_plane(&self) -> bool {
        self.width == 0 && self.height == 0
    }

    pub(crate) fn size(&self) -> Option<(i64, i64)> {
        self.width().zip(self.height())
    }

    /// All its cells, if they are few enough for a view or a picture to show the grid whole.
    pub(crate) fn bounds_if_small(&self) -> Option<Bounds> {
        const LONGEST_SIDE: i64 = 256;
        let (width, height) = self.size()?;
        (width.max(height) <= LONGEST_SIDE).then(|| Bounds::at_origin(width, height))
    }

    pub(crate) fn wraps(&self) -> bool {
        matches!(self.edges, Edges::Torus { .. })
    }

    pub(crate) fn has_dead_edges(&self) -> bool {
        self.edges == Edges::Dead
    }

    pub(crate) fn is_plain_torus(&self) -> bool {
        self.edges == PLAIN_TORUS && self.size().is_some()
    }

    /// The middle cell, which is where Golly has its origin.
    pub(crate) fn centre(&self) -> Cell {
        (self.width / 2, self.height / 2)
    }

    /// Where the game's cursor starts: (39, 24) on the classic board.
    pub(crate) fn cursor_start(&self) -> Cell {
        ((self.width - 1) / 2, (self.height - 1) / 2)
    }

    fn contains(&self, (x, y): Cell) -> bool {
        let within = |at: i64, side: i64| side == 0 || (0..side).contains(&at);
        within(x, self.width) && within(y, self.height)
    }

    pub(crate) fn holds(&self, bounds: &Bounds) -> bool {
        let within = |at: &Int, span: &Int, side: i64| side == 0 || (*at >= 0 && at + span <= side);
        within(&bounds.x, &bounds.width, self.width) && within(&bounds.y, &bounds.height, self.height)
    }

    /// Whether the grid is wide and high enough for these bounds, wherever they lie.
    pub(crate) fn has_room_for(&self, bounds: &Bounds) -> bool {
        self.holds(&Bounds { x: 0.into(), y: 0.into(), ..bounds.clone() })
    }

    /// The cell that a user's coordinates name: a torus wraps them, other grids do not.
    #[inline]
    pub(crate) fn locate(&self, cell: Cell) -> Option<Cell> {
        if self.contains(cell) {
            return Some(cell);
        }
        let Edges::Torus { shift } = self.edges else { return None };
        let laps = |at: i64, side: i64| i128::from(at.checked_div_euclid(side).unwrap_or(0));
        let wrap = |at: i128, side: i64| at.checked_rem_euclid(side.into()).unwrap_or(at) as i64;
        let x = i128::from(cell.0) + laps(cell.1, self.height) * i128::from(shift.0);
        let y = i128::from(cell.1) + laps(cell.0, self.width) * i128::from(shift.1);
        Some((wrap(x, self.width), wrap(y, self.height)))
    }

    /// The cell that neighbours see at a position up to one step outside the grid.
    pub(crate) fn across_edge(&self, (x, y): Cell) -> Option<Cell> {
        let Self { width, height, .. } = *self;
        let (beside, above_or_below) = (!(0..width).contains(&x), !(0..height).contains(&y));
        let flip = |at: i64, side: i64, flipped: bool, shifted: bool| {
            (if flipped { side - 1 - at - i64::from(shifted) } else { at }).rem_euclid(side)
        };
        Some(match self.edges {
            Edges::Dead | Edges::Torus { .. } => return self.locate((x, y)),
            Edges::Klein { top_twisted, shifted } => (
                flip(x, width, top_twisted && above_or_below, shifted),
                flip(y, height, !top_twisted && beside, shifted),
            ),
            // On these two, a corner cell is its own neighbour.
            _ if beside && above_or_below => (x.clamp(0, width - 1), y.clamp(0, height - 1)),
            Edges::CrossSurface => (flip(x, width, above_or_below, false), flip(y, height, beside, false)),
            Edges::Sphere if beside || above_or_below => (y.clamp(0, width - 1), x.clamp(0, height - 1)),
            Edges::Sphere => (x, y),
        })
    }

    /// `80x49 torus`, for sentences.
    pub(crate) fn describe(&self) -> String {
        match self.size() {
            _ if self.is_plane() => "plane".into(),
            Some((width, height)) if self.is_plain_torus() => format!("{width}x{height} torus"),
            _ => format!("{self} grid"),
        }
    }
}

/// One side of a spelling such as `40*+1`.
#[derive(Clone, Copy)]
struct Side {
    length: i64,
    twisted: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Option<Self> {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let shift = if shift.is_empty() { 0 } else { shift.parse().ok()? };
        let twisted = length.ends_with('*');
        Some(Self { length: length.strip_suffix('*').unwrap_or(length).parse().ok()?, twisted, shift })
    }
}

/// Reads `plane`, `80x49` (a torus), or Golly's `T30+5,20`, `P30,20`, `K40*,20`, `C40,20`, `S30`.
impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text).map_err(|why| Error::invalid(format!("`{}` is not a grid: {why}", excerpt(text))))
    }
}

fn parse(text: &str) -> Result<Grid, &'static str> {
    const FORMS: &str = "write plane, 80x49 (a torus), P30,20, K40*,20, C40,20 or S30";
    let text = text.to_uppercase().replace(char::is_whitespace, "").replace(['X', '×'], ",");
    let text = text.trim_start_matches(':');
    let (letter, sides) = match text.chars().next().ok_or(FORMS)? {
        _ if text == "PLANE" => return Ok(Grid::plane()),
        letter @ ('T' | 'P' | 'K' | 'C' | 'S') => (letter, &text[1..]),
        _ if text.contains(',') => ('T', text),
        _ => return Err(FORMS),
    };
    let (across, down) = sides.split_once(',').map_or((sides, None), |(across, down)| (across, Some(down)));
    let across = Side::parse(across).ok_or(FORMS)?;
    let down = match down {
        Some(down) => Side::parse(down).ok_or(FORMS)?,
        None => Side { twisted: false, shift: 0, ..across },
    };
    let (width, height) = (across.length, down.length);
    let endless = width == 0 || height == 0;
    let shifted = across.shift != 0 || down.shift != 0;
    let edges = match letter {
        _ if width.max(height) > MAX_SIDE => return Err("a side is at most 2,000,000,000"),
        'K' | 'C' | 'S' if endless => return Err("only T and P grids can be endless"),
        'K' if across.twisted && down.twisted => return Err("a Klein bottle has one twist (*)"),
        'K' => {
            let (twisted, straight) = if across.twisted { (across, down) } else { (down, across) };
            if straight.shift != 0 {
                return Err("a Klein bottle's shift goes on its twisted edge");
            }
            // As in Golly, any shift means 1, and only an even side has one.
            let shifted = twisted.shift % twisted.length != 0 && twisted.length % 2 == 0;
            Edges::Klein { top_twisted: across.twisted, shifted }
        }
        _ if across.twisted || down.twisted => return Err("only a Klein bottle has a twist (*)"),
        _ if shifted && (letter != 'T' || endless) => return Err("this grid cannot have a shift"),
        _ if width == 0 && height == 0 => Edges::Dead,
        'T' if across.shift != 0 && down.shift != 0 => return Err("only one edge can have a shift"),
        'T' => Edges::Torus { shift: (across.shift % width.max(1), down.shift % height.max(1)) },
        'C' => Edges::CrossSurface,
        'S' if width != height => return Err("a sphere is square"),
        'S' => Edges::Sphere,
        _ => Edges::Dead,
    };
    Ok(Grid { edges, width, height })
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({self})")
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, height, .. } = self;
        let signed = |shift: i64| if shift == 0 { String::new() } else { format!("{shift:+}") };
        match self.edges {
            _ if self.is_plane() => f.write_str("plane"),
            Edges::Dead => write!(f, "P{width},{height}"),
            Edges::Torus { shift } => write!(f, "T{width}{},{height}{}", signed(shift.0), signed(shift.1)),
            Edges::Klein { top_twisted: true, shifted } => {
                write!(f, "K{width}*{},{height}", signed(shifted.into()))
            }
            Edges::Klein { shifted, .. } => write!(f, "K{width},{height}*{}", signed(shifted.into())),
            Edges::CrossSurface => write!(f, "C{width},{height}"),
            Edges::Sphere => write!(f, "S{width}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The grid's cells are lettered in reading order; the result has a border of one cell.
    fn with_border(spelling: &str) -> String {
        let grid: Grid = spelling.parse().unwrap();
        assert_eq!(grid.to_string(), spelling);
        let letter =
            |x, y| grid.across_edge((x, y)).map_or('.', |(x, y)| (b'A' + (y * grid.width + x) as u8) as char);
        let rows: Vec<String> =
            (-1..=grid.height).map(|y| (-1..=grid.width).map(|x| letter(x, y)).collect()).collect();
        rows.join(" ")
    }

    #[test]
    fn edges_join_as_in_golly() {
        assert_eq!(with_border("P2,1"), ".... .AB. ....");
        assert_eq!(with_border("T4+1,3"), "KLIJKL DABCDA HEFGHE LIJKLI ABCDAB");
        assert_eq!(with_border("T4,3+1"), "HIJKLA LABCDE DEFGHI HIJKLA LABCDE");
        assert_eq!(with_border("K4*,3"), "ILKJIL DABCDA HEFGHE LIJKLI ADCBAD");
        assert_eq!(with_border("K4,3*"), "DIJKLA LABCDI HEFGHE DIJKLA LABCDI");
        // This is what Golly does; the picture in its help has the shift the other way.
        assert_eq!(with_border("K4*+1,3"), "LKJILK DABCDA HEFGHE LIJKLI DCBADC");
        assert_eq!(with_border("C4,3"), "ALKJID LABCDI HEFGHE DIJKLA IDCBAL");
        assert_eq!(with_border("S3"), "AADGC AABCG BDEFH CGHII GCFII");
    }

    #[test]
    fn impossible_grids_are_refused() {
        for text in ["", "Q3", "T3+1,3+1", "K0,5", "S3,4", "P3*,3", "T0,5+1", "T3000000000,1", "-3x4"] {
            assert!(text.parse::<Grid>().is_err(), "{text}");
        }
    }
}
