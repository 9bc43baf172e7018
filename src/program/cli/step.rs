//! `step`.

use std::io::Write;

use serde_json::{Value, json};

use super::args::{Step, wrong_usage};
use super::options::Options;
use crate::board::Board;
use crate::error::{Error, Result};
use crate::format::Format;
use crate::geometry::Bounds;
use crate::int::Int;
use crate::program::console;
use crate::program::console::summaries::table;
use crate::render::ImageOptions;
use crate::save::Target;
use crate::text::grouped;

pub(super) fn step(step: &Step, options: &Options) -> Result<()> {
    let prints_rle = step.output.as_ref().is_some_and(|path| path.as_os_str() == "-");
    if prints_rle && step.json {
        wrong_usage("`-o -` and --json cannot share standard output");
    }
    // A wrong extension must be found before the work, not after it.
    let file = step
        .output
        .as_ref()
        .filter(|_| !prints_rle)
        .map(|path| Target::of(path).map(|target| (target, path)))
        .transpose()?;
    let mut board = options.open(&step.pattern)?;
    board.step(step.generations.clone()).map_err(|error| match error.is_stop() {
        true => Error::new(error.kind(), format!("{error}, at generation {}", grouped(board.generation()))),
        false => error,
    })?;
    if prints_rle {
        let pattern = board.snapshot();
        Format::Rle.warning(&pattern).iter().for_each(|warning| console::warn(warning));
        return Format::Rle.write(&pattern, &mut Output, false);
    }
    if let Some((target, path)) = file {
        target
            .save(&board.snapshot(), path, &ImageOptions::new())?
            .iter()
            .for_each(|warning| console::warn(warning));
    }
    console::print(&if step.json { summary_json(&board)?.to_string() } else { table(&summary(&board)) });
    Ok(())
}

/// Standard output, which ends the process when it fails.
struct Output;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        console::check_output(std::io::stdout().write_all(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// A bare integer of any length.
pub(super) fn number(value: &Int) -> Value {
    value.to_string().parse().map_or(Value::Null, Value::Number)
}

pub(super) fn summary_json(board: &Board) -> Result<Value> {
    let bounds = board.bounds().map(|Bounds { x, y, width, height }| {
        json!({"x": number(&x), "y": number(&y), "width": number(&width), "height": number(&height)})
    });
    let mut summary = json!({
        "generation": number(&board.generation()),
        "population": number(&board.population()),
        "rule": board.rule().to_string(),
        "grid": board.grid().to_string(),
        "bounds": bounds,
    });
    if board.rule().states() > 2 {
        let count = |state: usize| Ok((state.to_string(), number(&board.population_of(state as u8)?)));
        summary["states"] = Value::Object((1..board.rule().states()).map(count).collect::<Result<_>>()?);
    }
    Ok(summary)
}

pub(super) fn summary(board: &Board) -> Vec<(&'static str, String)> {
    let bounds = board.bounds().map(|Bounds { x, y, width, height }| {
        format!("{} x {} at ({x}, {y})", grouped(width), grouped(height))
    });
    vec![
        ("generation", grouped(board.generation())),
        ("population", grouped(board.population())),
        ("bounds", bounds.unwrap_or("none".into())),
        ("rule", format!("{} on the {}", board.rule(), board.grid().describe())),
    ]
}
