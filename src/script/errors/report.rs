//! Showing a mistake under its line of code.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::mistake::Mistake;
use crate::error::Site;
use crate::script::sources::{Place, Source};
use crate::script::syntax::is_in_name;
use crate::text::one_line;

/// The most callers that a report lists.
const MAX_CALLERS: usize = 4;

/// A longer line of code is cut, since if a small terminal wrapped it, the marks would not be under their place.
const COLUMNS: usize = 80;

/// `places` go from the outermost call to the error itself.
pub(in crate::script) fn report(mistake: &Mistake, places: &[Place]) -> String {
    let Some((place, callers)) = places.split_last() else { return mistake.in_one_line() };
    let Some(start) = offset_of(place) else { return format!("{place}: {}", mistake.in_one_line()) };
    let source = &place.unit.source;
    report_at(mistake, source, word_at(&source.text, start), callers)
}

/// For a mistake in a model's code. The `callers` led to the step.
pub(super) fn report_in_model(mistake: &Mistake, site: &Site, callers: &[Place]) -> String {
    // A model keeps only its closures, so a caller's file may have more of the line.
    let files = callers.iter().map(|caller| &caller.unit.source).filter(|source| source.name == site.file);
    let mut lines =
        files.filter_map(|source| source.text.lines().nth(site.line.checked_sub(source.first_line)?));
    let has_site = |line: &&str| {
        line.chars().count() >= site.code.chars().count()
            && site
                .code
                .chars()
                .zip(line.chars())
                .all(|(kept, own)| kept == own || [' ', ';'].contains(&kept))
    };
    let line = lines.find(has_site).unwrap_or(&site.code);
    let start = line.char_indices().nth(site.column.saturating_sub(1)).map_or(line.len(), |(at, _)| at);
    let source = Source { first_line: site.line, ..Source::typed(&site.file, line) };
    report_at(mistake, &source, word_at(line, start), callers)
}

fn word_at(text: &str, start: usize) -> Range<usize> {
    start..text[start..].find(|c| !is_in_name(c)).map_or(text.len(), |length| start + length)
}

/// The byte of its source that a place is at.
pub(in crate::script) fn offset_of(place: &Place) -> Option<usize> {
    let ((index, column), text) = (place.line_and_column().ok()?, &place.unit.source.text);
    let start = match index.checked_sub(1) {
        Some(ends) => memchr::memchr_iter(b'\n', text.as_bytes()).nth(ends).map_or(text.len(), |at| at + 1),
        None => 0,
    };
    let line = text[start..].split('\n').next().unwrap_or_default();
    let within = line.char_indices().nth(column - 1).map_or(line.len(), |(at, _)| at);
    // An error at the end of the text points just past its last line.
    Some((start + within).min(text.trim_end_matches([' ', '\t', '\r', '\n']).len()))
}

pub(in crate::script) fn report_at(
    mistake: &Mistake,
    source: &Source,
    span: Range<usize>,
    callers: &[Place],
) -> String {
    let (message, hint) = mistake.harmless();
    let (before, rest) = source.text.split_at(span.start);
    let (index, rest) = (before.matches('\n').count(), rest.lines().next().unwrap_or_default());
    let before = one_line(before.rsplit('\n').next().unwrap_or_default());
    let (line, name) = (format!("{before}{} ", one_line(rest)), one_line(&source.name));
    let length = one_line(&rest[..span.len().min(rest.len())]).len();
    let marked = before.len()..line.ceil_char_boundary(before.len() + length.max(1));
    let snippet = Snippet::source(&line).line_start(source.first_line + index).path(&name);
    let mut group = Level::ERROR
        .no_name()
        .secondary_title(message)
        .element(snippet.annotation(AnnotationKind::Primary.span(marked)));
    for caller in callers.iter().rev().take(MAX_CALLERS) {
        group = group.element(Level::NOTE.message(format!("called from {caller}")));
    }
    let group = group.elements(hint.map(|hint| Level::HELP.message(hint)));
    let text = Renderer::plain().term_width(COLUMNS).render(&[group]);
    text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}
