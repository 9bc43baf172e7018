//! `info`.

use std::path::Path;

use serde_json::Value;

use super::options::Options;
use super::{search, step};
use crate::analysis::{Field, Identity};
use crate::catalog;
use crate::error::Result;
use crate::program::console;
use crate::program::tui::terminal;
use crate::render::glyphs::Paper;
use crate::text::one_line;

const COMMENT_LINES: usize = 6;
const CENSUS_ROWS: usize = 12;

pub(super) fn info(argument: &Path, generations: Option<u64>, json: bool, options: &Options) -> Result<()> {
    let board = options.open(argument)?;
    if !json {
        // What is known at once is shown at once, since identifying can take a while.
        let paper = terminal::paper();
        console::print(&(Paper { rows: paper.rows.min(40), ..paper }.picture(&board.snapshot()) + "\n"));
        console::print(&step::table(&step::summary(&board)[usize::from(board.generation().is_zero())..]));
        if board.rule().has_chance() {
            console::print(&step::table(&[("kind", "none: the rule depends on chance".into())]));
            return Ok(());
        }
    }
    let identity = generations.map_or_else(|| board.identify(), |limit| board.identify_within(limit))?;
    if json {
        let value = |field| match field {
            Field::Number(number) => Value::from(number),
            Field::Text(text) => text.into(),
            Field::Census(census) => census.iter().map(|(code, &count)| (code.clone(), count)).collect(),
        };
        console::print(
            &identity
                .fields()
                .into_iter()
                .map(|(name, field)| (name, value(field)))
                .collect::<Value>()
                .to_string(),
        );
        return Ok(());
    }

    let pattern = board.snapshot();
    let (code, common_name) = match &identity {
        Identity::Repeats { apgcode, name, .. } => (apgcode.clone(), name.as_deref()),
        _ => (None, None),
    };
    let known = match common_name.and_then(catalog::find) {
        _ if !board.rule().without_marks().is_life() => None,
        None => catalog::recognise(&pattern)?,
        named => named,
    };
    let known = known.map(|entry| entry.pattern()).transpose()?.unwrap_or_default();
    let name = pattern.name().or(common_name).or(known.name());
    let author = pattern.about.author.as_deref().or(known.about.author.as_deref());
    let mut rows: Vec<_> = [("name", name), ("found by", author)]
        .into_iter()
        .filter_map(|(label, text)| Some((label, one_line(text?))))
        .collect();
    rows.push(("kind", identity.to_string()));
    rows.extend(code.map(|code| ("apgcode", crate::text::shorten(&code, 400).into_owned())));
    console::print(&step::table(&rows));

    let comments =
        if pattern.about.comments.is_empty() { &known.about.comments } else { &pattern.about.comments };
    if !comments.is_empty() {
        console::print(&format!("\n{}", comments[..comments.len().min(COMMENT_LINES)].join("\n")));
    }
    if let Identity::Settles { census, .. } = &identity
        && !census.is_empty()
    {
        console::print(&format!(
            "\n{}",
            search::census_table(census, board.rule().without_marks().is_life(), None, CENSUS_ROWS)
        ));
    }
    Ok(())
}
