//! The text formats that can be written: what each holds, and what Golly makes of it.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};

use super::output::{MAX_MACROCELL_LINE_BYTES, Out, is_life_on_plane, spell_rule};
use super::{macrocell, picture, rle};
use crate::error::{Result, bail};
use crate::format::stream_error;
use crate::int::Int;
use crate::pattern::Pattern;
use crate::rule::Kind;

impl Pattern {
    /// The pattern as RLE, with its position, generation, rule, grid and comments.
    pub fn to_rle(&self) -> Result<String> {
        let mut text = Vec::new();
        Format::Rle.write(self, &mut text, false)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }
}

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Rle,
    Macrocell,
    Plaintext,
    Life106,
}

impl Format {
    pub fn from_extension(extension: &str) -> Option<Self> {
        match extension {
            "rle" => Some(Self::Rle),
            "mc" => Some(Self::Macrocell),
            "cells" => Some(Self::Plaintext),
            "lif" | "life" => Some(Self::Life106),
            _ => None,
        }
    }

    pub fn write(self, pattern: &Pattern, writer: &mut dyn Write, gzip: bool) -> Result<()> {
        pattern.checked_planes_under(&pattern.rule().cloned().unwrap_or_default())?;
        self.check_holds(pattern, gzip)?;
        if !gzip {
            return self.write_text(pattern, writer);
        }
        let mut packed = GzEncoder::new(writer, Compression::default());
        self.write_text(pattern, &mut packed)?;
        packed.try_finish().map_err(stream_error)
    }

    /// Refuses a pattern that would not come back whole.
    fn check_holds(self, pattern: &Pattern, gzip: bool) -> Result<()> {
        let table = pattern.rule().filter(|rule| rule.needs_table());
        match (self, table) {
            (Self::Plaintext | Self::Life106, _) if !pattern.planes.is_binary() => {
                bail!("this format cannot hold the cells' states; .rle and .mc can")
            }
            (Self::Plaintext | Self::Life106, Some(rule)) => {
                bail!("this format cannot hold the table of the rule {rule}; .rle and .mc can")
            }
            (Self::Rle, Some(rule)) if gzip && !rule.has_chance() => {
                bail!("Golly would not find the table of the rule {rule} in a gzipped file; save it as .rle")
            }
            (Self::Rle, _) if let Some(rule) = pattern.rule() => {
                rule.check_grid_for_rle(pattern.about.grid_or_plane())
            }
            _ => Ok(()),
        }
    }

    /// Like `write`, for a file that only lifebox reads.
    pub fn write_text(self, pattern: &Pattern, writer: &mut dyn Write) -> Result<()> {
        let mut out = Out::new(writer);
        match self {
            Self::Rle => rle::write(pattern, &mut out)?,
            Self::Macrocell => macrocell::write(pattern, &mut out)?,
            Self::Plaintext => picture::write(pattern, &mut out)?,
            Self::Life106 => picture::write_coordinates(pattern, &mut out)?,
        }
        out.flush()
    }

    /// A warning, if Golly would misread the file or cannot open it.
    pub fn warning(self, pattern: &Pattern) -> Option<String> {
        let of_format = match self {
            Self::Rle => number_warning(pattern, true),
            Self::Macrocell => macrocell_warning(pattern),
            Self::Plaintext => plaintext_warning(pattern),
            Self::Life106 => number_warning(pattern, false),
        };
        rule_warning(pattern)
            .into_iter()
            .chain(of_format)
            .reduce(|first, second| format!("{first}. {second}"))
    }
}

/// Golly keeps the numbers of RLE and Life 1.06 in 32 bits. Only RLE has sizes and runs.
fn number_warning(pattern: &Pattern, has_runs: bool) -> Option<String> {
    let bounds = pattern.planes.bounds()?;
    let centre = pattern.about.grid_or_plane().centre();
    let fits = |start: &Int, centre: i64, size: &Int| {
        let (Some(start), Some(size)) = (start.to_i64(), size.to_i64()) else { return false };
        let (first, size, most) =
            (i128::from(start) - i128::from(centre), i128::from(size), i128::from(i32::MAX));
        // Golly negates y, so the least 32-bit number is too far as well.
        first >= -most && first + size - 1 <= most && (size <= most || !has_runs)
    };
    if fits(&bounds.x, centre.0, &bounds.width) && fits(&bounds.y, centre.1, &bounds.height) {
        return None;
    }
    let advice = if macrocell_warning(pattern).is_none() { "; it reads .mc correctly" } else { "" };
    Some(format!("Golly may misread this file, whose positions or distances go beyond 32 bits{advice}"))
}

/// Only Golly's hashing engines read macrocell files. They do not run every rule, and take no table from one.
fn macrocell_warning(pattern: &Pattern) -> Option<String> {
    let rule = pattern.rule()?;
    if matches!(rule.kind(), Kind::Ranged(_)) || rule.alternates() {
        return Some(format!("Golly cannot open a macrocell file under the rule {rule}; it opens .rle"));
    }
    let needs_table = rule.needs_table() && !rule.has_chance();
    needs_table
        .then(|| format!("Golly opens this file only if it has {rule}.rule; it takes the table from an .rle"))
}

fn plaintext_warning(pattern: &Pattern) -> Option<String> {
    let warning = "Golly skips the comment that holds this file's rule and grid; it reads them from an .rle";
    (!is_life_on_plane(pattern)).then(|| warning.into())
}

fn rule_warning(pattern: &Pattern) -> Option<String> {
    match pattern.rule()? {
        rule if rule.has_chance() => {
            Some(format!("Golly cannot run the rule {rule}, which depends on {}", rule.depends_on()))
        }
        _ if spell_rule(pattern).len() > MAX_MACROCELL_LINE_BYTES => {
            Some("Golly cannot read a rule so long".into())
        }
        _ => None,
    }
}
