//! Golly's `.rule` files, and the bare `.table` and `.tree` files that came before them.

mod legend;
mod section;
mod table;
#[cfg(test)]
mod tests;
mod transitions;
mod tree;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use self::section::Section;
use super::block::BlockRule;
use super::block::table::{Neighborhood, cells_of};
use super::diagram::Diagram;
use super::label::{Label, Source};
use super::{Kind, Rule};
use crate::budget;
use crate::encoding::decode;
use crate::error::{Error, Result, bail};
use crate::text::{one_line, shorten};

/// The longest text of a rule that is read or written.
pub(crate) const MAX_TABLE_BYTES: usize = 64 << 20;

/// It must fit in a file's name.
pub(super) const MAX_NAME_LENGTH: usize = 240;

/// Follows a `@DIAGRAM`. Without it Golly would run any table of its own that has the same name.
const REFUSAL: &str = "\n@TABLE\nThis rule needs lifebox\n";

impl Rule {
    /// Reads one of Golly's `.rule` files, or an older `.table` or `.tree` file.
    ///
    /// ```no_run
    /// let loops = lifebox::Rule::read("Langtons-Loops.rule")?;
    /// assert_eq!(loops.states(), 8);
    /// # Ok::<(), lifebox::Error>(())
    /// ```
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_table_file(File::open(path).map_err(|error| Error::io("read", path, &error))?, path)
    }

    /// Like [`read`](Self::read), for a file that is already open.
    pub(crate) fn from_table_file(file: impl Read, path: &Path) -> Result<Self> {
        let text = read_text(file, path)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        parse(name_in(&text).unwrap_or(&stem), &text, 1).map_err(|error| error.at(path.display()))
    }

    /// Reads the text of a rule file. Errors number its lines from `first_line`.
    #[cfg(test)]
    pub(crate) fn from_table_text(text: &str, first_line: usize) -> Result<Self> {
        parse(name_in(text).unwrap_or("Unnamed"), text, first_line)
    }
}

pub(super) fn read_text(file: impl Read, path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = file.take(MAX_TABLE_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| Error::io("read", path, &error))?;
    check_length(bytes.len()).map_err(|error| error.at(path.display()))?;
    Ok(decode(&bytes).into_owned())
}

fn check_length(bytes: usize) -> Result<()> {
    if bytes > MAX_TABLE_BYTES {
        bail!("the rule's table is longer than {} MiB, which is the limit", MAX_TABLE_BYTES >> 20);
    }
    Ok(())
}

/// The name after `@RULE`.
pub(super) fn name_in(text: &str) -> Option<&str> {
    let mut lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    lines.find_map(|line| line.trim_start().strip_prefix("@RULE"))?.split_whitespace().next()
}

/// Whether this is a `.rule` file that only gives colours or the like to a rule defined elsewhere.
pub(super) fn lacks_transitions(text: &str) -> bool {
    name_in(text).is_some() && !text.split(['\n', '\r']).any(|line| defines_rule(line.trim_end()))
}

fn defines_rule(heading: &str) -> bool {
    matches!(heading.split_whitespace().next(), Some("@TABLE" | "@TREE" | "@DIAGRAM"))
}

/// Adds the colours and names of another file. Only the first section of a kind counts.
pub(super) fn add_legend(text: &mut String, other: &str) {
    for section in Section::split(other, 1).filter(|section| ["@COLORS", "@NAMES"].contains(&section.heading))
    {
        text.push('\n');
        text.push_str(section.text);
    }
}

pub(super) fn parse(name: &str, text: &str, first_line: usize) -> Result<Rule> {
    check_length(text.len())?;
    budget::reserve(4 * text.len() as u128, || "the rule's table".into())?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let sections = || Section::split(&text, first_line);
    let find = |heading| sections().find(|section| section.heading == heading);
    let (definition, is_table) = match (sections().find(|section| defines_rule(section.heading)), find("")) {
        (Some(section), _) => (section, section.heading == "@TABLE"),
        (None, Some(bare)) if name_in(&text).is_none() => {
            (bare, !bare.lines().next().is_some_and(|(_, line)| line.starts_with("num_")))
        }
        _ => bail!("line {first_line}: the rule has no @TABLE or @TREE"),
    };
    let (diagram, lines) = if is_table { table::read(&definition) } else { tree::read(&definition) }?;
    let mut kept = String::new();
    for section in sections() {
        let is_definition = std::ptr::eq(section.text, definition.text);
        match section.heading {
            "" if is_definition => kept.extend([if is_table { "@TABLE\n" } else { "@TREE\n" }, &lines]),
            "" | "@ICONS" => {}
            "@RULE" => kept += section.body(),
            _ => kept.extend([
                section.heading_line().as_str(),
                if is_definition { &lines } else { section.body() },
            ]),
        }
    }
    let states = diagram.states;
    let label = Label {
        name: Some(one_line(&shorten(name, MAX_NAME_LENGTH))),
        colours: find("@COLORS").map(|section| legend::read_colours(&section, states)).unwrap_or_default(),
        state_names: find("@NAMES").map(|section| legend::read_names(&section, states)).unwrap_or_default(),
        source: Source::Table(format!("{}\n", kept.trim_end()).into()),
        ..Label::default()
    };
    Ok(Rule::new(fastest_kind(diagram), label))
}

/// A block rule that stirs empty space would be run as B0 is, which is not what a table means.
pub(super) fn fastest_kind(diagram: Diagram) -> Kind {
    if diagram.states > 2 || diagram.has_chance() || diagram.stirs_empty_space() {
        return Kind::Diagram(diagram);
    }
    let next = |block| diagram.result(&cells_of(block).map(u8::from)) == 1;
    Kind::Block(BlockRule::on(Neighborhood::holding(&diagram.cells), std::array::from_fn(next)))
}

/// What follows the `@RULE` line for a diagram that was not read from a file.
pub(super) fn write(diagram: &Diagram, label: &Label) -> Result<String> {
    // A tree asks for the cell itself last, which can make it far larger than the diagram.
    let tree = match (!diagram.has_chance()).then(|| tree::write_tree(diagram)) {
        Some(Err(error)) if error.is_stop() => return Err(error),
        tree => tree.and_then(Result::ok).filter(|text| text.len() < MAX_TABLE_BYTES / 2),
    };
    let definition = match tree {
        Some(text) => text,
        None => tree::write_diagram(diagram)? + REFUSAL,
    };
    let text = format!("\n{definition}{}", legend::write(label));
    check_length(text.len() + 2 * MAX_NAME_LENGTH)?;
    Ok(text)
}
