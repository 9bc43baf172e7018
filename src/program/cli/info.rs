//! `info`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::options::Options;
use super::step;
use crate::analysis::{Field, Identity, Report, Ship};
use crate::error::{Error, Result};
use crate::program::console::{self, summaries};
use crate::program::tui::terminal;
use crate::render::glyphs::Paper;
use crate::text::one_line;

/// Goes on after a pattern that cannot be read, and returns the exit status.
pub(super) fn info(
    patterns: &[PathBuf],
    generations: Option<u64>,
    json: bool,
    options: &Options,
) -> Result<i32> {
    let mut status = 0;
    for (index, argument) in patterns.iter().enumerate() {
        let label = (patterns.len() > 1).then(|| one_line(&argument.to_string_lossy()));
        if let Some(label) = label.as_ref().filter(|_| !json) {
            console::print(&format!("{}==> {label} <==", if index > 0 { "\n" } else { "" }));
        }
        match describe(argument, label.as_deref(), generations, json, options) {
            Ok(()) => {}
            Err(stop) if stop.is_stop() => return Err(stop),
            Err(error) => {
                let unnamed = label.filter(|label| !error.to_string().contains(label));
                console::report(&unnamed.into_iter().fold(error, Error::at));
                status = console::FAILED;
            }
        }
    }
    Ok(status)
}

/// One of several has a `label`, which its line of JSON starts with.
fn describe(
    argument: &Path,
    label: Option<&str>,
    generations: Option<u64>,
    json: bool,
    options: &Options,
) -> Result<()> {
    let world = options.open(argument)?;
    if !json {
        // What is known at once is shown at once, since identifying can take a while.
        let paper = terminal::paper();
        console::print(
            &(Paper { rows: paper.rows.min(40), ..paper }.picture(&*world.whole_snapshot().picture()) + "\n"),
        );
        console::print(&summaries::table(
            &step::summary(&world)[usize::from(world.generation().is_zero())..],
        ));
    }
    let board = match world.ordinary() {
        Ok(board) if json || !board.rule().has_chance() => board,
        Err(_) if json => {
            let about = label
                .map(|label| ("pattern".into(), label.into()))
                .into_iter()
                .chain([("kind".into(), "model".into())]);
            let summary = step::summary_json(&world)?.as_object().cloned().unwrap_or_default();
            console::print(&Value::Object(about.chain(summary).collect()).to_string());
            return Ok(());
        }
        other => {
            let kind = other.map_or("model".into(), |board| {
                format!("none: the rule depends on {}", board.rule().depends_on())
            });
            console::print(&summaries::table(&[("kind", kind)]));
            return Ok(());
        }
    };
    let identity = match generations {
        _ if board.rule().has_chance() => Identity::Unknown { generations: 0 },
        Some(limit) => board.identify_within(limit)?,
        None => board.identify()?,
    };
    if json {
        let fields = identity.fields().into_iter().map(|(name, field)| (name, value(field)));
        let label = label.map(|label| ("pattern", label.into()));
        let figures = figures(&Report::new(&board.snapshot(), &identity)?);
        console::print(&label.into_iter().chain(fields).chain(figures).collect::<Value>().to_string());
        return Ok(());
    }
    console::print(&summaries::identity(&identity, &board.snapshot())?);
    Ok(())
}

fn value(field: Field<'_>) -> Value {
    match field {
        Field::Number(number) => number.into(),
        Field::Count(count) => step::number(&count),
        Field::Ratio(ratio) => ratio.into(),
        Field::Text(text) => text.into(),
        Field::Texts(texts) => texts.into(),
        Field::Census(census) => census.iter().map(|(code, &count)| (code.clone(), count)).collect(),
    }
}

/// The measures and a spaceship's lane and timing, or else the free ships if there are any.
fn figures(report: &Report) -> Vec<(&'static str, Value)> {
    let place = |ship: &Ship| [("lane", step::number(&ship.lane)), ("timing", step::number(&ship.timing))];
    let mut figures = Vec::new();
    if let Some(measures) = &report.measures {
        figures.extend(measures.fields().map(|(name, field)| (name, value(field))));
        figures.extend(report.ships.first().into_iter().flat_map(place));
    } else if !report.ships.is_empty() {
        let ship = |ship: &Ship| {
            let what = [("apgcode", json!(ship.apgcode)), ("direction", ship.direction.into())];
            what.into_iter().chain(place(ship)).collect::<Value>()
        };
        figures.push(("ships", report.ships.iter().map(ship).collect()));
    }
    figures
}
