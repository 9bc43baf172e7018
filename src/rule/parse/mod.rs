//! Finding the rule that a text stands for, and reading its grid suffix.

pub(super) mod library;
pub(super) mod names;
mod notation;

use std::path::PathBuf;
use std::str::FromStr;

use self::library::Library;
use super::built_in::marks::{self, Family};
use super::built_in::{BUILT_IN, von_neumann};
use super::label::Label;
use super::{Kind, Rule, margolus};
use crate::error::{Error, Result, bail};
use crate::grid::Grid;
use crate::setting::Setting;
use crate::text::{excerpt, fold_name, near_miss, one_line};

/// How a file's cell states are to be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum States {
    #[default]
    AsWritten,
    /// From a History or Super rule: odd states are alive, and the marks are dropped.
    Flattened,
}

/// A rule with whatever its spelling says besides, as in `LifeHistory:T40,20`.
#[derive(Clone, Debug)]
pub(crate) struct RuleLine {
    pub rule: Rule,
    pub grid: Option<Grid>,
    pub states: States,
}

impl RuleLine {
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_in(text, &Library::default())
    }

    pub fn parse_in(text: &str, library: &Library) -> Result<Self> {
        let (name, grid) = split_off_grid(text.trim());
        let grid = if grid.trim().is_empty() { None } else { Some(grid.parse()?) };
        let (rule, states) = find(name.trim(), library)?;
        Ok(Self { rule, grid, states })
    }
}

/// Reads any spelling, such as `B3/S23` or `345/2/4`, or a built-in name, such as `WireWorld`. It opens
/// no file: see [`Rule::read`] for tables.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let line = RuleLine::parse_in(text, &Library { skips_installed: true, ..Library::default() })?;
        if let Some(grid) = line.grid {
            bail!("a rule cannot hold the grid {grid}: give the two separately");
        }
        Ok(line.rule)
    }
}

fn split_off_grid(text: &str) -> (&str, &str) {
    // One of the names has a colon of its own.
    let is_name = |name: &str| name.contains(':') && names::exact(name.trim()).is_some();
    match text.rsplit_once(':') {
        _ if is_name(text) => (text, ""),
        Some((name, grid)) if is_name(name) => (name, grid),
        _ => text.split_once(':').unwrap_or((text, "")),
    }
}

type Found = (Rule, States);

/// Gives the spelling of the rule that has some name.
type Names = fn(&str) -> Option<&'static str>;

/// Whether the text means a rule whatever tables there are.
pub(crate) fn is_spelt_out(text: &str) -> bool {
    matches!(spelt_out(text, false), Some(Ok(_)))
}

fn find(name: &str, library: &Library) -> Result<Found> {
    let keeps_marks = !library.flattens_marks;
    let mistake = match spelt_out(name, keeps_marks) {
        Some(Err(error)) if !error.is_stop() => Some(error),
        Some(found) => return found,
        None => None,
    };
    let found = |table| Ok((built_in_if_same(table, name), States::AsWritten));
    if let Some(table) = library.carried_table(name)? {
        return found(table);
    }
    let own_folders = library.own_folders();
    if let Some(table) = library::table_in(&own_folders, name)? {
        return found(table);
    }
    if let Some(rule) = built_in(name, names::exact, keeps_marks) {
        return rule;
    }
    let golly_folders = library.golly_folders();
    if let Some(table) = library::table_in(&golly_folders, name)? {
        return found(table);
    }
    let folders = [own_folders, golly_folders].concat();
    built_in(name, names::folded, keeps_marks).unwrap_or_else(|| {
        match library.file_without_table(name, &folders) {
            Some(file) => Err(unusable(name, &format!("{} has no @TABLE or @TREE", one_line(&file)))),
            None => Err(not_found(name, mistake, &folders)),
        }
    })
}

fn spelt_out(text: &str, keeps_marks: bool) -> Option<Result<Found>> {
    if let Some(blocks) = margolus::parse(text) {
        let rule = blocks.map_err(|why| unusable(text, &why)).and_then(margolus::rule);
        return Some(rule.map(|rule| (rule, States::AsWritten)));
    }
    let kind = notation::parse(text);
    let life: Names = |name| name.eq_ignore_ascii_case("Life").then_some("B3/S23");
    let marked = if let Some(Ok(_)) = kind { None } else { with_marks(text, life, keeps_marks) };
    let plain = |kind| (Rule::new(kind, Label::default()), States::AsWritten);
    marked.or_else(|| Some(kind?.map(plain).map_err(|why| unusable(text, &why))))
}

fn built_in(name: &str, names: Names, keeps_marks: bool) -> Option<Result<Found>> {
    if let Some(spelling) = names(name) {
        return spelt_out(spelling, keeps_marks);
    }
    let automaton = BUILT_IN.iter().find(|(known, _)| fold_name(known) == fold_name(name));
    match automaton.map(|(_, build)| build()).or_else(|| von_neumann::rule(name)) {
        Some(rule) => Some(rule.map(|rule| (rule, States::AsWritten))),
        None => with_marks(name, names, keeps_marks),
    }
}

/// A spelling, or one of these names, followed by the name of a family.
fn with_marks(text: &str, names: Names, keeps_marks: bool) -> Option<Result<Found>> {
    let lower = text.to_ascii_lowercase();
    let (family, length) =
        [Family::History, Family::Super, Family::Investigator].into_iter().find_map(|family| {
            Some((family, lower.strip_suffix(&family.suffix().to_ascii_lowercase())?.len()))
        })?;
    let spelling = names(&text[..length]).unwrap_or(&text[..length]);
    let base = notation::map_with_suffix(&text[..length]).map(|base| Ok(Kind::Block(base)));
    let base = match base.or_else(|| notation::parse(spelling))? {
        Ok(Kind::Block(base)) => base,
        Ok(_) => {
            return Some(Err(unusable(text, "only a rule of two states on the 3×3 block takes that suffix")));
        }
        Err(why) => return Some(Err(unusable(text, &why))),
    };
    if family != Family::Investigator && !keeps_marks {
        return Some(Ok((Rule::new(Kind::Block(base), Label::default()), States::Flattened)));
    }
    Some(marks::rule(family, &base).map(|rule| (rule, States::AsWritten)))
}

/// A table may only restate the built-in rule of its name. That one can have a faster engine, and needs
/// no table in a saved file. With more than two states it takes the table's colours and state names.
fn built_in_if_same(table: Rule, name: &str) -> Rule {
    let names: Names = |name| names::exact(name).or_else(|| names::folded(name));
    let Some(Ok((rule, _))) = built_in(name, names, true) else { return table };
    if rule != table {
        return table;
    }
    let (mut label, Label { colours, state_names, .. }) = (rule.label().clone(), table.label());
    if rule.states() > 2 && !colours.is_empty() {
        label.colours.clone_from(colours);
    }
    if rule.states() > 2 && !state_names.is_empty() {
        label.state_names.clone_from(state_names);
    }
    Rule::new(rule.kind().clone(), label)
}

fn unusable(text: &str, why: &str) -> Error {
    Error::invalid(format!("cannot use the rule `{}`: {why}", excerpt(text)))
}

/// `mistake` is what is wrong with the name as a spelling, if it looks like one.
fn not_found(name: &str, mistake: Option<Error>, folders: &[PathBuf]) -> Error {
    let tables = library::names_in(folders);
    let built_in = BUILT_IN.map(|(name, _)| name).into_iter().chain(["JvN29", "Nobili32", "Hutton32"]);
    let mut known: Vec<&str> = names::all().map(|(name, _)| name).chain(built_in).collect();
    known.extend(tables.iter().map(String::as_str));
    let unknown = "is no rule that lifebox knows, such as B3/S23 or HighLife";
    let error = mistake.unwrap_or_else(|| match near_miss(name, known) {
        Some(known) => unusable(name, &format!("did you mean {}? It {unknown}", one_line(known))),
        None => unusable(name, &format!("it {unknown}")),
    });
    if !library::is_plain_name(name) || name.contains(',') || folders.is_empty() {
        return error;
    }
    let places: Vec<_> = folders.iter().map(|folder| one_line(&folder.to_string_lossy())).collect();
    let (name, places, setting) = (excerpt(name), places.join(", "), Setting::RuleFolder);
    Error::invalid(format!("{error}. There is no {name}.rule in {places}; give its folder with {setting}"))
}
