//! Everything in a file but its cells: rule, position, generation, name and comments.

use super::Out;
use crate::error::{Result, bail};
use crate::geometry::Bounds;
use crate::int::Int;
use crate::pattern::{About, Pattern};
use crate::rule::{RuleLine, States};
use crate::text::{excerpt, one_line};
use crate::tree::Tree;

const MAX_COMMENT_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Notes {
    pub about: About,
    pub states: States,
    /// Where the text's top-left cell is, in Golly's coordinates.
    pub position: Option<(Int, Int)>,
    /// The size in an RLE header.
    pub size: (i64, i64),
    pub has_title_with_rule: bool,
    comment_bytes: usize,
}

impl Notes {
    pub fn set_rule(&mut self, text: &str) -> Result<()> {
        let RuleLine { rule, grid, states } = RuleLine::parse(text)?;
        (self.about.rule, self.about.grid, self.states) = (Some(rule), grid, states);
        Ok(())
    }

    pub fn warn(&mut self, text: &str) {
        self.about.warnings.push(text.into());
    }

    /// The rule that is to be read is spelt after `#R` in all formats but RLE.
    pub fn read_comment(&mut self, line: &str, capital_r_is_rule: bool) -> Result<()> {
        self.comment_bytes += line.len();
        if self.comment_bytes > MAX_COMMENT_BYTES {
            bail!("it has more than 16 MiB of comments, which is the limit");
        }
        let (tag, text) = match line.strip_prefix('!') {
            Some(text) => plaintext_tag(text),
            None => split_tag(&line[1..]),
        };
        let is_position = || text.split_whitespace().map(|word| word.parse::<i64>().is_ok()).eq([true, true]);
        match tag.to_ascii_uppercase().as_str() {
            "CXRLE" => self.read_extended(text)?,
            "R" if (tag == "r" || capital_r_is_rule) && !text.is_empty() && !is_position() => {
                self.set_rule(text)?
            }
            "G" if capital_r_is_rule => self.set_generation(text)?,
            "R" | "P" => {}
            "N" | "O" if text.is_empty() => {}
            "N" if self.about.name.is_none() => self.about.name = Some(text.to_owned()),
            "O" if self.about.author.is_none() => self.about.author = Some(text.to_owned()),
            _ => self.about.comments.push(text.to_owned()),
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

    /// Notes a cell state of LifeHistory or LifeSuper, and says whether it is alive.
    pub fn is_alive(&mut self, state: u8) -> Result<bool> {
        const BOUNDARY: u8 = 6;
        if self.states == States::Two && state > 1 {
            bail!("a cell has state {state}, but the rule has two states");
        }
        if state == BOUNDARY && self.about.warnings.is_empty() {
            self.warn("its grey boundary cells (state 6) were read as dead, so it may run differently");
        }
        Ok(state % 2 == 1)
    }

    /// Moves the cells from the text's coordinates to the grid's.
    pub fn into_pattern(mut self, cells: Tree) -> Result<Pattern> {
        if self.has_title_with_rule && self.about.rule.is_none() {
            self.warn("the text above it mentions a rule, but the pattern itself names none");
        }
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
        Ok(Pattern::new(cells, self.about))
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

fn plaintext_tag(line: &str) -> (&str, &str) {
    let tagged = [("N", "Name:"), ("O", "Author:")].into_iter().find_map(|(tag, label)| {
        let (start, rest) = line.trim_start().split_at_checked(label.len())?;
        start.eq_ignore_ascii_case(label).then(|| (tag, rest.trim()))
    });
    tagged.unwrap_or(("C", line.trim()))
}

/// Writes the name, author and comments, each after its own prefix.
pub(super) fn write(pattern: &Pattern, [name, author, comment]: [&str; 3], out: &mut Out<'_>) -> Result<()> {
    let about = &pattern.about;
    let name = about.name.iter().map(|text| (name, text));
    let author = about.author.iter().map(|text| (author, text));
    for (prefix, text) in name.chain(author).chain(about.comments.iter().map(|text| (comment, text))) {
        out.put(format!("{prefix}{}", one_line(text)).trim_end())?;
        out.put("\n")?;
    }
    Ok(())
}

pub(super) fn spell_rule(pattern: &Pattern) -> String {
    RuleLine::spell(&pattern.rule().cloned().unwrap_or_default(), pattern.about.grid_or_plane())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_may_fill_the_stated_size_however_many_lines_they_are() {
        let (mut notes, line) = (Notes::default(), format!("#C {}", "x".repeat(61)));
        (0..(16 << 20) / line.len()).for_each(|_| notes.read_comment(&line, false).unwrap());
        assert!(notes.read_comment("#C", false).unwrap_err().to_string().contains("16 MiB"));
    }
}
