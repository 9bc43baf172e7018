//! One call of an API function: its arguments by name, each converted with a clear error.

use std::path::PathBuf;

use rhai::{Array, Dynamic, FnPtr, ImmutableString, Map, NativeCallContext};

use super::runtime::{Host, Runtime, When};
use super::world::ScriptWorld;
use crate::error::{Error, Result, bail};
use crate::format::ReadOptions;
use crate::format::atomic::Destination;
use crate::format::read::first;
use crate::geometry::{Cell, Rect};
use crate::int::Int;
use crate::pattern::Pattern;
use crate::save::extension;
use crate::script::failure::{HINT, Outcome};
use crate::script::internals::ReadLock;
use crate::script::numbers;
use crate::script::values::{self, to_cell_with_state};
use crate::session::{BOARDS_EXTENSION, Opened, WorldSnapshot};
use crate::text::{excerpt, near_miss};
use crate::{budget, catalog};

/// The help on all functions. It is made from their table, and so is handed to them.
#[derive(Clone, Copy)]
pub(in crate::script) struct Manual {
    /// The ways to call a function.
    pub usage: fn(&str) -> String,
    /// The page on a name, or the overview.
    pub page: fn(Option<&str>) -> Result<String>,
}

pub(in crate::script) struct Call<'a> {
    pub host: &'a Host,
    /// The board that the call is about.
    pub world: &'a ScriptWorld,
    pub context: &'a NativeCallContext<'a>,
    pub manual: Manual,
    pub name: &'static str,
    pub parameters: &'a [&'static str],
    pub arguments: &'a [&'a mut Dynamic],
}

impl Call<'_> {
    pub fn runtime(&self) -> Runtime<'_> {
        Runtime { engine: self.context.engine(), host: self.host }
    }

    /// Whether the form that was called has this parameter.
    pub fn has(&self, name: &str) -> bool {
        self.parameters.contains(&name)
    }

    pub fn optional<T>(
        &self,
        name: &str,
        convert: impl FnOnce(&Self, &str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.has(name).then(|| convert(self, name)).transpose()
    }

    pub fn value(&self, name: &str) -> Result<&Dynamic> {
        let found = self.parameters.iter().zip(self.arguments).find(|(parameter, _)| **parameter == name);
        found
            .map(|(_, value)| &**value)
            .ok_or_else(|| Error::invalid(format!("{} needs `{name}`", self.name)))
    }

    pub fn convert<T>(
        &self,
        name: &str,
        wanted: &str,
        convert: impl FnOnce(&Dynamic) -> Option<T>,
    ) -> Result<T> {
        let value = self.value(name)?;
        convert(value).ok_or_else(|| {
            let usage = (self.manual.usage)(self.name);
            Error::invalid(format!(
                "`{name}` must be {wanted}, not {}{HINT}call it as {usage}",
                values::quote(value)
            ))
        })
    }

    pub fn int(&self, name: &str) -> Result<i64> {
        self.convert(name, "a whole number of at most 64 bits", numbers::to_i64)
    }

    pub fn count(&self, name: &str) -> Result<u64> {
        self.convert(name, "a whole number, 0 or more", |value| numbers::to_i64(value)?.try_into().ok())
    }

    /// A whole number of any size, which may be given as text.
    pub fn big(&self, name: &str) -> Result<Int> {
        match self.value(name)?.read_lock::<ImmutableString>() {
            Some(text) => text.parse(),
            None => self.convert(name, "a whole number", numbers::to_int),
        }
    }

    /// A number of generations that is gone through one by one.
    pub fn generations(&self, name: &str) -> Result<u64> {
        let count = self.big(name)?;
        self.convert(name, "0 or more", |_| (!count.is_negative()).then(|| count.clamped()))
    }

    pub fn float(&self, name: &str) -> Result<f64> {
        self.convert(name, "a number", |value| numbers::to_f64(value).filter(|number| !number.is_nan()))
    }

    /// A state by its number, or by its name under the rule of the pattern `p` or else of the board.
    pub fn state(&self, name: &str) -> Result<u8> {
        let named = |value: &Dynamic| {
            let rule = if self.has("p") {
                self.ruled().ok()?.rule()?.clone()
            } else {
                self.world.board().rule().clone()
            };
            rule.state_named(&value.read_lock::<ImmutableString>()?)
        };
        let wanted = "one of the rule's states, by its number or its name";
        self.convert(name, wanted, |value| numbers::to_state(value).or_else(|| named(value)))
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        self.convert(name, "true or false", |value| value.as_bool().ok())
    }

    pub fn text(&self, name: &str) -> Result<ImmutableString> {
        self.convert(name, "a string", |value| match value.as_char() {
            Ok(letter) => Some(letter.to_string().into()),
            Err(_) => value.read_lock::<ImmutableString>().map(|text| text.clone()),
        })
    }

    /// Text that is parsed whole, such as a rule or a path.
    pub fn short_text(&self, name: &str) -> Result<ImmutableString> {
        let text = self.text(name)?;
        self.convert(name, "at most 4,096 characters long", |_| (text.len() <= 4096).then_some(text))
    }

    pub fn array(&self, name: &str) -> Result<ReadLock<'_, Array>> {
        let items = self.value(name)?.read_lock::<Array>();
        self.convert(name, "an array", |_| items)
    }

    /// Hands each entry of a map of options to `take`, which refuses one by saying what it should have been.
    /// A form without that parameter has no options.
    pub fn each_option(
        &self,
        name: &str,
        known: &[&str],
        take: &mut dyn FnMut(&str, &Dynamic) -> Result<(), &'static str>,
    ) -> Result<()> {
        let (Ok(value), [others @ .., last]) = (self.value(name), known) else { return Ok(()) };
        let map = value.read_lock::<Map>();
        for (key, value) in
            self.convert(name, &format!("a map such as #{{{}: ...}}", known[0]), |_| map)?.iter()
        {
            if !known.contains(&key.as_str()) {
                let hint = near_miss(key, known.iter().copied())
                    .map(|meant| format!("{HINT}did you mean `{meant}`?"));
                let (key, others, hint) = (excerpt(key), others.join(", "), hint.unwrap_or_default());
                bail!("there is no option `{key}`; there are {others} and {last}{hint}");
            }
            if let Err(wanted) = take(key, value) {
                bail!("the option `{key}` must be {wanted}, not {}", values::quote(value));
            }
        }
        Ok(())
    }

    pub fn function(&self, name: &str) -> Result<FnPtr> {
        self.convert(name, "a function, such as || step()", |value| {
            value.read_lock::<FnPtr>().map(|function| function.clone())
        })
    }

    pub fn cell(&self) -> Result<Cell> {
        Ok((self.int("x")?, self.int("y")?))
    }

    pub fn rect(&self) -> Result<Rect> {
        Rect::new(self.int("x")?, self.int("y")?, self.int("width")?, self.int("height")?)
    }

    /// A pattern, a string that `pattern` can read, or an array of cells.
    pub fn pattern(&self, name: &str) -> Result<Pattern> {
        let value = self.value(name)?;
        if let Some(text) = value.read_lock::<ImmutableString>() {
            let pattern = catalog::parse(&text, &self.world.options_for_cells())?;
            self.host.warn_about(&pattern, "the pattern");
            return Ok(pattern);
        }
        if let Some(items) = value.read_lock::<Array>() {
            let has_states = self.world.board().rule().states() > 2;
            let cell = |(index, item): (usize, &Dynamic)| {
                let wrong = || {
                    Error::invalid(format!(
                        "item {index} is {}, not a cell such as [3, 4]",
                        values::quote(item)
                    ))
                };
                budget::check().and_then(|()| to_cell_with_state(item, has_states).ok_or_else(wrong))
            };
            let cells = items.iter().enumerate().map(cell).collect::<Result<Vec<_>>>()?;
            return match cells.iter().all(|&(_, state)| state == 1) {
                true => Pattern::from_cells(cells.into_iter().map(|(cell, _)| cell)),
                false => Pattern::from_states(cells.into_iter().map(|((x, y), state)| (x, y, state))),
            };
        }
        self.convert(name, "a pattern or a pattern's name", |value| {
            value.read_lock::<Pattern>().map(|pattern| pattern.clone())
        })
    }

    /// The pattern `p` with the rule that it runs under: its own, or else the board's.
    pub fn ruled(&self) -> Result<Pattern> {
        let pattern = self.pattern("p")?;
        Ok(if pattern.rule().is_some() {
            pattern
        } else {
            pattern.with_rule(self.world.board().rule().clone())
        })
    }

    /// Reads what the file at `path` holds, if the sandbox allows it.
    pub fn read(&self) -> Result<WorldSnapshot> {
        self.read_file(Opened::only_current).map(|opened| opened.snapshot)
    }

    /// Likewise, with as many of its boards as `keep` leaves.
    pub fn read_file(&self, keep: fn(Opened) -> Opened) -> Result<Opened> {
        let (path, options) =
            (PathBuf::from(self.short_text("path")?.as_str()), self.world.options_for_files());
        if path.as_os_str() == "-" {
            return self.read_standard_input(&options, false).and_then(first).map(Opened::from);
        }
        let files = &self.host.files;
        let opened = keep(Opened::read(
            &path,
            &options,
            self.host.model_start(),
            |path| files.borrow_mut().open(path),
            |folder| files.borrow().may_read_below(folder),
        )?);
        self.host.warn_about_file(&opened, &path);
        Ok(opened)
    }

    /// Likewise, each of its patterns.
    pub fn read_all(&self) -> Result<Vec<Pattern>> {
        let (path, options) =
            (PathBuf::from(self.short_text("path")?.as_str()), self.world.options_for_files());
        if path.as_os_str() == "-" {
            return self.read_standard_input(&options, true);
        }
        if extension(&path) == "npz" {
            return Ok(vec![self.read()?.pattern()]);
        }
        if extension(&path) == BOARDS_EXTENSION {
            let Opened { snapshot, boards, .. } = self.read_file(|all| all)?;
            return Ok(boards.unwrap_or(snapshot.into()).iter().map(|(_, board)| board.pattern()).collect());
        }
        let files = &self.host.files;
        let patterns = options.read_via(
            &path,
            true,
            |path| files.borrow_mut().open(path),
            |folder| files.borrow().may_read_below(folder),
        )?;
        patterns.iter().for_each(|pattern| self.host.warn_about(pattern, path.display()));
        Ok(patterns)
    }

    fn read_standard_input(&self, options: &ReadOptions, takes_all: bool) -> Result<Vec<Pattern>> {
        const NAME: &str = "standard input";
        let bytes = self.runtime().on_script_thread(When::AtOnce, |Runtime { host, .. }| {
            let user = host.user.borrow().clone();
            user.map_or(Ok(Default::default()), |user| user.read_all(host))
        })?;
        let patterns = options.read_stream(&bytes[..], takes_all).map_err(|error| error.at(NAME))?;
        patterns.iter().for_each(|pattern| self.host.warn_about(pattern, NAME));
        Ok(patterns)
    }

    /// Lets `write` make the file at `path`, if the sandbox allows it.
    pub fn write(&self, write: impl FnOnce(&Destination) -> Result<()>) -> Outcome {
        let path = PathBuf::from(self.short_text("path")?.as_str());
        self.host.files.borrow_mut().write(&path, write)?;
        Ok(Dynamic::UNIT)
    }
}
