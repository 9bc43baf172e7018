//! What a saved file says about its rule, so that both Golly and lifebox get the same rule back.

use super::block::spell::Reader;
use super::file::{self, MAX_NAME_LENGTH};
use super::label::Source;
use super::parse::{RuleLine, is_spelt_out};
use super::{Kind, Rule};
use crate::error::{Result, bail};
use crate::grid::Grid;

const BUILT_INTO_GOLLY: [&str; 8] =
    ["Langtons-Loops", "Life", "JvN29", "JvN-29", "Nobili32", "JvN-32", "Hutton32", "modJvN-32"];

/// The checksum of Langton's own rule.
const LANGTONS_LOOPS: u64 = 733_562_941;

impl Rule {
    /// The text, from `@RULE` on, that a file must carry after its cells, unless the rule is known by
    /// its name or spelling.
    pub(crate) fn table_text(&self) -> Result<Option<String>> {
        let body = match (&self.label().source, self.kind()) {
            (Source::Table(text), _) => text.to_string(),
            (Source::Made, Kind::Diagram(diagram)) => file::write(diagram, self.label())?,
            _ => return Ok(None),
        };
        Ok(Some(format!("@RULE {}\n{body}", self.table_name())))
    }

    /// Whether [`table_text`](Self::table_text) gives any.
    pub(crate) fn needs_table(&self) -> bool {
        matches!(
            (&self.label().source, self.kind()),
            (Source::Table(_), _) | (Source::Made, Kind::Diagram(_))
        )
    }

    /// Refuses a grid that Golly would change. It opens no macrocell file under such a rule.
    pub(crate) fn check_grid_for_rle(&self, grid: Grid) -> Result<()> {
        if matches!(self.kind(), Kind::Ranged(ranged) if !ranged.has_grid_in_golly(grid)) {
            bail!(
                "Golly cannot run {self} on the {}, so RLE cannot hold the two; save it as .mc",
                grid.describe()
            );
        }
        Ok(())
    }

    /// Its name, made fit for a header and a file's name, and unlike any other rule's spelling.
    fn table_name(&self) -> String {
        let fit = |c: char| if c.is_alphanumeric() || "-+.()'&".contains(c) { c } else { '_' };
        let mut name: String = self.to_string().chars().map(fit).collect();
        name.truncate(name.floor_char_boundary(MAX_NAME_LENGTH));
        if name.is_empty() || is_spelt_out(&name) || self.is_mistaken_by_golly(&name) {
            name + "-table"
        } else {
            name
        }
    }

    /// Whether Golly has another rule of this name built in, which it would run in place of the table.
    fn is_mistaken_by_golly(&self, name: &str) -> bool {
        let is_loops =
            || matches!(self.kind(), Kind::Diagram(diagram) if diagram.checksum() == LANGTONS_LOOPS);
        BUILT_INTO_GOLLY.iter().any(|known| known.eq_ignore_ascii_case(name))
            && !(name == "Langtons-Loops" && is_loops())
    }

    fn spelling_in_files(&self) -> String {
        match (&self.label().source, self.kind()) {
            (Source::Known(name), _) => name.clone(),
            (Source::Table(_), _) | (_, Kind::Diagram(_)) => self.table_name(),
            (_, Kind::Block(block)) => block.spell(Reader::Golly, false),
            (_, Kind::Generations(generations)) => generations.spell(Reader::Golly),
            (_, Kind::Ranged(ranged)) => ranged.to_string(),
        }
    }
}

impl RuleLine {
    /// The spelling that files use, beside [`Rule::table_text`].
    pub fn spell(rule: &Rule, grid: Grid) -> String {
        let rule = rule.spelling_in_files();
        if grid.is_plane() { rule } else { format!("{rule}:{grid}") }
    }
}
