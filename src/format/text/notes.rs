//! Everything in a file but its cells: rule, position, generation, name and comments.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::lines::{Line, MAX_COMMENT_BYTES};
use super::tables::CarriedRules;
use crate::error::{Result, bail};
use crate::format::source::Source;
use crate::geometry::Bounds;
use crate::int::Int;
use crate::pattern::{About, Pattern, comment_text};
use crate::rule::{Rule, RuleLine, States};
use crate::text::excerpt;
use crate::tree::Planes;

/// Each may mean a search through folders.
const MAX_RULES_NAMED: usize = 100;

/// Under History and Super, the state that kills its neighbours.
const BOUNDARY: u8 = 6;

#[derive(Default)]
pub(super) struct Notes<'a> {
    source: Cow<'a, Source>,
    pub about: About,
    rule: Option<NamedRule>,
    /// Where the text's top-left cell is, in Golly's coordinates.
    pub position: Option<(Int, Int)>,
    /// A rule in an RLE header counts, whatever comments say.
    pub has_rule_in_header: bool,
    /// The size in an RLE header.
    pub size: (i64, i64),
    pub has_title_with_rule: bool,
    /// Under two states, `B` and `O` are taken for `b` and `o`.
    pub ignores_letter_case: bool,
    /// The number of the line that is being read.
    pub line: u64,
    /// The first line with each state above 1.
    first_lines: BTreeMap<u8, u64>,
    comment_bytes: usize,
    rules_named: usize,
}

struct NamedRule {
    text: String,
    line: u64,
    /// An error stands only if no table of that name follows the cells.
    meaning: Result<RuleLine>,
}

impl<'a> Notes<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source: Cow::Borrowed(source), ..Self::default() }
    }

    pub fn set_rule(&mut self, text: &str) -> Result<()> {
        self.rules_named += 1;
        if self.rules_named > MAX_RULES_NAMED {
            bail!("it names a rule more than {MAX_RULES_NAMED} times");
        }
        let text = &crate::rule::without_impossible_counts(text).unwrap_or(text.into());
        let meaning = RuleLine::parse_in(text, &self.source.library);
        self.rule = Some(NamedRule { text: text.into(), line: self.line, meaning });
        Ok(())
    }

    pub fn is_rule(&self, text: &str) -> bool {
        RuleLine::parse_in(text, &self.source.library).is_ok()
    }

    pub fn is_rule_overridden(&self) -> bool {
        self.source.overrides_rule
    }

    /// The states of a rule that replaces the file's, if it has more than two, since letters then mean those.
    fn overriding_states(&self) -> Option<usize> {
        self.source.overriding_rule().map(Rule::states).filter(|&states| states > 2 && !self.has_marks())
    }

    /// How many states the rule has, unless it is unknown so far.
    pub fn states(&self) -> Option<usize> {
        match &self.rule {
            _ if let Some(states) = self.overriding_states() => Some(states),
            Some(named) => named.meaning.as_ref().ok().map(|line| line.rule.states()),
            None => Some(self.source.assumed_rule.as_ref().map_or(2, Rule::states)),
        }
    }

    /// Whether the file's rule is History or Super, whether or not the marks are kept.
    pub fn has_marks(&self) -> bool {
        let line = self.rule.as_ref().and_then(|named| named.meaning.as_ref().ok());
        line.is_some_and(|line| line.states == States::Flattened || line.rule.has_marks())
    }

    /// Notes where a state was seen, for an error if the rule turns out to lack it, and hands it back.
    #[inline]
    pub fn saw_state(&mut self, state: u8) -> u8 {
        if state > 1 {
            self.first_lines.entry(state).or_insert(self.line);
        }
        state
    }

    pub fn warn(&mut self, text: &str) {
        self.about.warnings.push(text.into());
    }

    /// The rule that is to be read is spelt after `#R` in all formats but RLE.
    pub fn read_comment(&mut self, line: &Line, capital_r_is_rule: bool) -> Result<()> {
        self.line = line.number;
        self.count_comment(line.as_written())?;
        let (tag, text) = match line.text.strip_prefix('!') {
            Some(text) => plaintext_tag(text),
            None => split_tag(&line.text[1..]),
        };
        let is_position = || text.split_whitespace().map(|word| word.parse::<i64>().is_ok()).eq([true, true]);
        match tag.to_ascii_uppercase().as_str() {
            "CXRLE" => self.read_extended(text)?,
            "R" | "P" if text.is_empty() || is_position() => {}
            "R" if (tag == "r" || capital_r_is_rule) && !self.has_rule_in_header => self.set_rule(text)?,
            "G" if capital_r_is_rule => self.set_generation(text)?,
            "N" | "O" if text.is_empty() => {}
            "N" if self.about.name.is_none() => self.about.name = Some(text.to_owned()),
            "O" if self.about.author.is_none() => self.about.author = Some(text.to_owned()),
            _ => {
                let comment = line.as_written().trim_start_matches(|c| c != '#' && c != '!');
                self.about.comments.push(comment_text(comment).into())
            }
        }
        Ok(())
    }

    /// Keeps a line that follows the cells, where forums put their viewer's settings.
    pub fn read_postscript(&mut self, line: &str) -> Result<()> {
        self.count_comment(line)?;
        self.about.postscript.push(line.into());
        Ok(())
    }

    fn count_comment(&mut self, line: &str) -> Result<()> {
        self.comment_bytes += line.len().max(1);
        if self.comment_bytes > MAX_COMMENT_BYTES {
            bail!("it has more than 16 MiB of comments, which is the limit");
        }
        Ok(())
    }

    fn read_extended(&mut self, fields: &str) -> Result<()> {
        let words = fields.split_whitespace().collect::<Vec<_>>().join(" ").to_ascii_lowercase();
        let tight = words.replace(" =", "=").replace("= ", "=").replace(" ,", ",").replace(", ", ",");
        for field in tight.split(' ') {
            match field.split_once('=').map(|(key, value)| (key, value.trim_end_matches(','))) {
                Some(("pos", value)) => match value.split_once(',') {
                    Some((x, y)) if !y.contains(',') => self.position = Some((x.parse()?, y.parse()?)),
                    _ => bail!("`{}` is not a position such as Pos=-3,4", excerpt(field)),
                },
                Some(("gen", value)) => self.set_generation(value)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn set_generation(&mut self, text: &str) -> Result<()> {
        self.about.generation = text.parse()?;
        if self.about.generation.is_negative() {
            bail!("a generation cannot be negative");
        }
        Ok(())
    }

    /// What the file's rule means in the end. `carried` is there if the text turned out to hold tables.
    fn settle_rule(&mut self, carried: Option<&mut CarriedRules>) -> Result<Option<RuleLine>> {
        let Some(NamedRule { text, line, meaning }) = self.rule.take() else { return Ok(None) };
        let has_tables = carried.is_some();
        match (carried.map_or(meaning, |carried| carried.meaning_of(&text)), self.source.overriding_rule()) {
            (Ok(found), _) => Ok(Some(found)),
            (Err(error), Some(rule)) if !error.is_stop() => {
                let grid = text.split_once(':').map(|(_, grid)| grid.parse()).transpose();
                let grid = grid.map_err(|error: crate::Error| error.at(format_args!("line {line}")))?;
                Ok(Some(RuleLine { rule: rule.clone(), grid, states: States::default() }))
            }
            // An error inside a table has a line of its own.
            (Err(error), _) if has_tables => Err(error),
            (Err(error), _) => Err(error.at(format_args!("line {line}"))),
        }
    }

    /// The cells in the states that the rule has.
    fn settle_states(
        &mut self,
        cells: Planes,
        found: Option<&RuleLine>,
        overriding: Option<usize>,
    ) -> Result<Planes> {
        if found.is_some_and(|line| line.states == States::Flattened && !line.rule.has_marks()) {
            if self.first_lines.contains_key(&BOUNDARY) {
                self.warn("its grey boundary cells (state 6) were read as dead, so it may run differently");
            }
            return Ok(cells.bits()[0].clone().into());
        }
        let own = found.map(|line| &line.rule).or(self.source.assumed_rule.as_ref());
        let states = overriding.unwrap_or(own.map_or(2, Rule::states));
        let is_capital = |state: u8| {
            self.ignores_letter_case && states == 2 && b"BO".contains(&state.wrapping_add(b'A' - 1))
        };
        let lacking = self
            .first_lines
            .iter()
            .filter(|(state, _)| usize::from(**state) >= states && !is_capital(**state));
        if let Some((state, line)) = lacking.min_by_key(|(_, line)| **line) {
            let count = if states == 2 { "two states".into() } else { format!("states 0 to {}", states - 1) };
            bail!("line {line}: a cell has state {state}, but the rule has {count}");
        }
        // Of `B` and `O`, only the second is odd.
        Ok(if states == 2 { cells.bits()[0].clone().into() } else { cells })
    }

    /// Moves the cells from the text's coordinates to the grid's.
    pub fn into_pattern(mut self, cells: Planes, carried: Option<&mut CarriedRules>) -> Result<Pattern> {
        let overriding = self.overriding_states();
        let found = self.settle_rule(carried)?;
        let cells = self.settle_states(cells, found.as_ref(), overriding)?;
        (self.about.rule, self.about.grid) = found.map_or((None, None), |line| (Some(line.rule), line.grid));
        if self.has_title_with_rule && self.about.rule.is_none() {
            self.warn("the text above it mentions a rule, but the pattern itself names none");
        }
        let postscript = &mut self.about.postscript;
        postscript.truncate(postscript.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
        let grid = self.about.grid_or_plane();
        let (centre, (width, height)) = (grid.centre(), self.size);
        let within = |size: i64, side: Option<i64>| size > 0 && side.is_none_or(|side| size <= side);
        let is_centred = !grid.is_plane() && within(width, grid.width()) && within(height, grid.height());
        let cells = match self.position {
            Some((x, y)) => cells.shift(&(x + centre.0.into()), &(y + centre.1.into()))?,
            None if is_centred => cells.shift_by((centre.0 - width / 2, centre.1 - height / 2))?,
            None => cells,
        };
        if let Some(Bounds { x, y, width, height }) = cells.bounds().filter(|bounds| !grid.holds(bounds)) {
            bail!("its cells ({width}x{height} at {x},{y}) do not all lie on its own {}", grid.describe());
        }
        Ok(self.source.overridden(Pattern::new(cells, self.about)))
    }
}

/// `C some text`, `CXRLE Pos=1,2`, `r23/3`, or text without a tag.
fn split_tag(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
    match word.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => (word, rest.trim()),
        _ if word.eq_ignore_ascii_case("CXRLE") => (word, rest.trim()),
        [b'r' | b'R', ..] if word.contains('/') && RuleLine::parse(&line[1..]).is_ok() => line.split_at(1),
        _ => ("C", line.trim()),
    }
}

/// After its `!`, a line of plaintext may have RLE's tag for a rule or a position.
fn plaintext_tag(line: &str) -> (&str, &str) {
    if line.starts_with("#r ") || line.starts_with("#CXRLE ") {
        return split_tag(&line[1..]);
    }
    let tagged = [("N", "Name:"), ("O", "Author:")].into_iter().find_map(|(tag, label)| {
        let (start, rest) = line.trim_start().split_at_checked(label.len())?;
        start.eq_ignore_ascii_case(label).then(|| (tag, rest.trim()))
    });
    tagged.unwrap_or(("C", line.trim()))
}
