//! An identity and a census as people read them, for `info`, `search` and the REPL.

use std::collections::BTreeMap;

use crate::analysis::{self, Identity, Report};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::text::{counted, grouped, one_line, shorten};

const COMMENT_LINES: usize = 6;
const CENSUS_ROWS: usize = 12;

/// An object is rare, and its soups are named, if there is less than one in this many.
const RARE: u64 = 2000;

pub(crate) fn table(rows: &[(&str, String)]) -> String {
    rows.iter().map(|(label, value)| format!("{label:<12}{value}")).collect::<Vec<_>>().join("\n")
}

/// What `pattern` has been found to be, with what its file or the catalog says of it.
pub(crate) fn identity(identity: &Identity, pattern: &Pattern) -> Result<String> {
    let (rule, report) = (pattern.rule().cloned().unwrap_or_default(), Report::new(pattern, identity)?);
    let code = if let Identity::Repeats { apgcode, .. } = identity { apgcode.clone() } else { None };
    let known = report.entry.map(|entry| entry.pattern()).transpose()?.unwrap_or_default();
    let name = pattern.name().or(known.name());
    let author = pattern.about.author.as_deref().or(known.about.author.as_deref());
    let mut rows: Vec<_> = [("name", name), ("found by", author)]
        .into_iter()
        .filter_map(|(label, text)| Some((label, one_line(text?))))
        .collect();
    rows.push(("kind", identity.to_string()));
    rows.extend(code.map(|code| ("apgcode", shorten(&code, 400).into_owned())));
    if let Identity::Grows { gun_period: Some(period), emits, .. } = identity {
        rows.push(("mechanism", format!("period {}", grouped(period))));
        let labels = std::iter::once("emits").chain(std::iter::repeat(""));
        for (label, code) in labels.zip(emits.iter().take(CENSUS_ROWS)) {
            rows.push((
                label,
                analysis::name_of(code, &rule)?.map_or_else(|| shorten(code, 60).into_owned(), String::from),
            ));
        }
        rows.extend(emits.get(CENSUS_ROWS).map(|_| ("", format!("and {} more", emits.len() - CENSUS_ROWS))));
    }
    rows.extend(report.rows());
    let mut paragraphs = vec![table(&rows)];

    let comments =
        if pattern.about.comments.is_empty() { &known.about.comments } else { &pattern.about.comments };
    if !comments.is_empty() {
        paragraphs.push(comments[..comments.len().min(COMMENT_LINES)].join("\n"));
    }
    if let Identity::Settles { census: counts, .. } = identity
        && !counts.is_empty()
    {
        paragraphs.push(census(counts, Some(&rule), None, CENSUS_ROWS));
    }
    Ok(paragraphs.join("\n\n"))
}

/// From common to rare, and by name if the rule is known.
pub(crate) fn census(
    census: &BTreeMap<String, u64>,
    rule: Option<&Rule>,
    samples: Option<&BTreeMap<String, Vec<String>>>,
    most_rows: usize,
) -> String {
    let mut found: Vec<_> = census.iter().collect();
    found.sort_by_key(|&(code, &count)| (std::cmp::Reverse(count), code.len()));
    let total: f64 = census.values().map(|&count| count as f64).sum();
    let width = found.first().map_or(0, |(_, count)| grouped(count).len()).max("count".len());
    let mut lines = vec![format!(
        "{:>width$}  {:>7}  {:<34}{}",
        "count",
        "share",
        "object",
        if samples.is_some() { "found in" } else { "" }
    )];
    for &(code, &count) in found.iter().take(most_rows) {
        let name = rule.and_then(|rule| analysis::name_of(code, rule).ok()?).map_or(code.clone(), |name| {
            if code.len() > 20 { name.into() } else { format!("{name} ({code})") }
        });
        let is_rare = (count as f64) * (RARE as f64) < total || count <= 2;
        let soups = samples
            .and_then(|samples| samples.get(code))
            .filter(|_| is_rare)
            .map(|ids| ids[..ids.len().min(2)].join(" "));
        let share = 100.0 * count as f64 / total;
        let share = if share < 0.005 { "<0.01".into() } else { format!("{share:.2}") };
        lines.push(one_line(&format!(
            "{:>width$}  {share:>6}%  {:<33} {}",
            grouped(count),
            shorten(&name, 200),
            soups.unwrap_or_default()
        )));
    }
    if found.len() > most_rows {
        lines.push(format!("and {}", counted(found.len() - most_rows, "other kind")));
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}
