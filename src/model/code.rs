//! [`Code`]: a model's closures as source text, with all that they need.
//!
//! It is saved with the model and must run in every later release, so it holds nothing that Rhai has made: a closure
//! is known by its place in a file, and what it captured by name. docs/formats.md describes it as JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::shape::Number;
use crate::error::{Result, bail};

pub(crate) type Named<T> = BTreeMap<String, T>;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Code {
    /// One function for each phase.
    pub phases: Vec<Value>,
    /// The variables that closures have captured. Several can share one.
    pub variables: Vec<Value>,
    /// Each comes after those that it imports, and the last is the script itself.
    pub modules: Vec<Module>,
    /// `ARGS`, if a function reads it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
}

/// As much of a script or a library as the model uses.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Module {
    /// The REPL has one for each entry.
    pub files: Vec<File>,
    /// Indices of modules.
    pub imports: Named<usize>,
    /// What its functions see as `global::NAME`.
    pub constants: Named<Value>,
    pub exports: Named<Value>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct File {
    pub name: String,
    /// In order, and none within another.
    pub excerpts: Vec<Excerpt>,
}

/// The text of a function or a closure, and where it starts. Both numbers count from 1.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    pub line: u32,
    pub column: u32,
    pub text: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Value {
    Unit,
    Bool(bool),
    Number(Number),
    /// A whole number of more than 64 bits, in decimal.
    Big(String),
    Char(char),
    Text(String),
    Blob(Vec<u8>),
    Range(i64, i64),
    InclusiveRange(i64, i64),
    /// One of a pattern's `cells()`: x, y and the state.
    Point(i64, i64, u8),
    Array(Vec<Value>),
    Map(Named<Value>),
    /// The index of a captured variable.
    Variable(usize),
    Tagged(i32, Box<Value>),
    /// A function by its name, and the arguments that it is curried with.
    Function(String, Vec<Value>),
    Closure(Box<Closure>),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Closure {
    pub module: usize,
    /// Among those of the module.
    pub file: usize,
    /// Where its first `|` is.
    pub line: u32,
    pub column: u32,
    pub captured: Named<Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub curried: Vec<Value>,
}

impl Code {
    /// How deep values may nest. The reader of JSON stops at 128 levels, and a value takes up to three.
    pub const MAX_DEPTH: usize = 36;

    /// Whether every index leads somewhere. The text is judged when it is parsed.
    pub(super) fn check(&self) -> Result<()> {
        let in_modules =
            self.modules.iter().flat_map(|module| module.constants.values().chain(module.exports.values()));
        let mut values = self.phases.iter().chain(&self.variables).chain(in_modules);
        let imports_earlier =
            |(index, module): (usize, &Module)| module.imports.values().all(|&imported| imported < index);
        if self.modules.is_empty()
            || !self.modules.iter().enumerate().all(imports_earlier)
            || !values.all(|value| self.has_all_for(value))
        {
            bail!("the model's code refers to a part of itself that is missing");
        }
        Ok(())
    }

    fn has_all_for(&self, value: &Value) -> bool {
        let is_whole = |value| self.has_all_for(value);
        match value {
            Value::Variable(index) => *index < self.variables.len(),
            Value::Array(items) | Value::Function(_, items) => items.iter().all(is_whole),
            Value::Map(entries) => entries.values().all(is_whole),
            Value::Tagged(_, value) => is_whole(value),
            Value::Closure(closure) => {
                self.modules.get(closure.module).is_some_and(|module| closure.file < module.files.len())
                    && closure.captured.values().chain(&closure.curried).all(is_whole)
            }
            _ => true,
        }
    }
}

impl File {
    /// The number of the first line that has an excerpt, and the text from there on, which is blank between them.
    pub fn text(&self) -> Result<(usize, String)> {
        /// That of the largest script.
        const MAX_BYTES: usize = 16 << 20;
        let first = self.excerpts.first().map_or(1, |excerpt| excerpt.line as usize);
        let (mut text, mut line, mut column) = (String::new(), first, 1);
        let mut follows_closure = false;
        for excerpt in &self.excerpts {
            if std::mem::replace(&mut follows_closure, excerpt.text.starts_with('|')) {
                text.push(';');
                column += 1;
            }
            let goal = (excerpt.line as usize, excerpt.column as usize);
            if goal < (line, column) || text.len() + goal.0 - line + goal.1 > MAX_BYTES {
                bail!("the parts of the model's code overlap, or lie too far apart");
            }
            text += &"\n".repeat(goal.0 - line);
            text += &" ".repeat(goal.1.saturating_sub(if goal.0 == line { column } else { 1 }));
            text += &excerpt.text;
            line = goal.0 + excerpt.text.matches('\n').count();
            column = match excerpt.text.rsplit_once('\n') {
                Some((_, last)) => last.chars().count() + 1,
                None => goal.1 + excerpt.text.chars().count(),
            };
        }
        Ok((first, text))
    }
}
