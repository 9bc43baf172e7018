//! The three ways of writing a Larger than Life rule: MCell's, Kellie Evans's and HROT.

use super::counts::Counts;
use super::shape::{Form, Shape};

const FORM: &str = "write it like R5,C0,M1,S34..58,B34..45,NM or R5,C0,S33-57,B34-45";

type Span = (i64, i64);

/// What a spelling says.
pub(super) struct Notation {
    pub shape: Shape,
    pub states: usize,
    /// Whether a live cell adds one to its own count.
    pub adds_itself: bool,
    pub survival: Counts,
    pub birth: Counts,
    /// The highest count that the cells of the shape can give.
    pub highest: i64,
    /// As Golly would write it.
    pub spelling: String,
}

/// A spelling cut into its parts.
struct Fields<'a> {
    range: i64,
    states: i64,
    /// HROT has none.
    middle: Option<i64>,
    survival: Vec<Span>,
    birth: Vec<Span>,
    shape: &'a str,
}

impl Notation {
    /// Returns `None` unless lower-case text without spaces is meant as such a rule.
    pub fn parse(text: &str) -> Option<Result<Self, &'static str>> {
        let fields = match text.as_bytes() {
            _ if !text.contains(',') => return None,
            [b'r', ..] => lettered(text),
            all if all.iter().all(|&byte| byte == b',' || byte.is_ascii_digit()) => five_numbers(text),
            _ => return None,
        };
        Some(fields.ok_or(FORM).and_then(Self::new))
    }

    fn new(fields: Fields<'_>) -> Result<Self, &'static str> {
        let Fields { range, middle, .. } = fields;
        let states = fields.states.max(2) as usize;
        let (survival, birth) = (Counts::new(fields.survival.clone()), Counts::new(fields.birth.clone()));
        match () {
            () if !(1..=500).contains(&range) => return Err("the range is from 1 to 500"),
            () if states > 256 => return Err("a rule has at most 256 states"),
            () if middle > Some(1) => return Err("M is 1 if a cell counts itself, and otherwise 0"),
            () if states > 2 && birth.contains(0) => return Err("birth with a count of 0 needs two states"),
            () => {}
        }
        let shape = Shape::parse(fields.shape, range, states)?;
        let highest = shape.highest_count();
        fields.check_counts(highest)?;
        // As in Golly, M means nothing where the middle's weight is written out.
        let adds_itself = middle == Some(1) && !matches!(shape.form, Form::Weighted(_));
        let spelling = fields.spell(&survival, &birth);
        Ok(Self { shape, states, adds_itself, survival, birth, highest, spelling })
    }
}

impl Fields<'_> {
    /// Refuses what Golly would.
    fn check_counts(&self, highest: i64) -> Result<(), &'static str> {
        let (middle, mut spans) = (self.middle.unwrap_or(0), self.survival.iter().chain(&self.birth));
        if spans.clone().any(|(least, most)| least > most) {
            Err("a span of counts goes from the lower to the higher")
        } else if spans.any(|&(_, most)| most > highest + middle) {
            Err("a count is higher than the neighbourhood can give")
        } else if self.survival.iter().any(|&(least, _)| least < middle) {
            Err("under M1 a live cell counts itself, so S starts from 1")
        } else {
            Ok(())
        }
    }

    fn spell(&self, survival: &Counts, birth: &Counts) -> String {
        let start = format!("R{},C{}", self.range, if self.states > 2 { self.states } else { 0 });
        let shape = self.shape.to_ascii_uppercase();
        let span = |spans: &[Span]| format!("{}..{}", spans[0].0, spans[0].1);
        match self.middle {
            Some(middle) => {
                format!("{start},M{middle},S{},B{},N{shape}", span(&self.survival), span(&self.birth))
            }
            None if shape == "M" => format!("{start},S{survival},B{birth}"),
            None => format!("{start},S{survival},B{birth},N{shape}"),
        }
    }
}

/// A stored rule and its grid, respelt without the counts that cannot occur, if it has any.
/// A file may, as in `R2,C0,M1,S0..99,B3..5,NM`.
pub(crate) fn without_impossible_counts(stored: &str) -> Option<String> {
    let (rule, grid) = stored.split_at(stored.find(':').unwrap_or(stored.len()));
    let rule = rule.trim().to_ascii_lowercase();
    let mut fields =
        lettered(&rule).filter(|fields| fields.states <= 2 && (1..=500).contains(&fields.range))?;
    let (middle, highest) =
        (fields.middle?, Shape::parse(fields.shape, fields.range, 2).ok()?.highest_count());
    fields.check_counts(highest).err().filter(|_| middle <= 1)?;
    let mut survival = Counts::new(fields.survival).within(middle, highest + middle);
    let birth = Counts::new(fields.birth).within(0, highest);
    (fields.survival, fields.birth) = (survival.spans().into(), birth.spans().into());
    // Only HROT can say that there are no counts.
    if fields.survival.is_empty() || fields.birth.is_empty() {
        (fields.middle, survival) = (None, survival.plus(-middle));
    }
    Some(fields.spell(&survival, &birth) + grid)
}

fn number(text: &str) -> Option<i64> {
    text.parse::<u32>().ok().map(i64::from)
}

/// `r5,c0,m1,s34..58,b34..45,nm` or `r5,c0,s33-57,b34-45`.
fn lettered(text: &str) -> Option<Fields<'_>> {
    let (text, shape) = text.split_once(",n").unwrap_or((text, "m"));
    let (range, text) = text.strip_prefix('r')?.split_once(",c")?;
    let (states, text) = text.split_once(",s")?;
    let (survival, birth) = text.split_once(",b")?;
    let (states, middle) = match states.split_once(",m") {
        Some((states, middle)) => (states, Some(number(middle)?)),
        None => (states, None),
    };
    let span = |(least, most)| number(least).zip(number(most));
    let spans = |text| match middle {
        Some(_) => Some(vec![span(str::split_once(text, "..")?)?]),
        None => text
            .split_terminator(',')
            .map(|part| span(part.split_once('-').unwrap_or((part, part))))
            .collect(),
    };
    let (survival, birth) = (spans(survival)?, spans(birth)?);
    Some(Fields { range: number(range)?, states: number(states)?, middle, survival, birth, shape })
}

/// `5,34,45,34,58`: the range, then the limits of birth, then those of survival.
fn five_numbers(text: &str) -> Option<Fields<'_>> {
    let numbers: Vec<i64> = text.split(',').map(number).collect::<Option<_>>()?;
    let [range, born_from, born_to, survives_from, survives_to] = numbers.try_into().ok()?;
    let (survival, birth) = (vec![(survives_from, survives_to)], vec![(born_from, born_to)]);
    Some(Fields { range, states: 2, middle: Some(1), survival, birth, shape: "m" })
}
