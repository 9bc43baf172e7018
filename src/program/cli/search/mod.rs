//! `search` and `merge`.

mod bar;
mod checkpoint;
mod merge;
mod result_file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use self::bar::Bar;
use self::checkpoint::{Checkpoint, Saved};
use super::args::{self, wrong_usage};
use super::options::Options;
use crate::analysis::block_rule;
use crate::analysis::search::Search;
use crate::analysis::tally::{Part, Tally};
use crate::budget::Budget;
use crate::catalog;
use crate::error::{Error, Result};
use crate::program::console;
use crate::text::{counted, grouped, one_line, shorten};

const DEFAULT_SEED: &str = "lifebox_";
const SAVE_EVERY: Duration = Duration::from_secs(5);

/// An object is rare, and its soups are named, if there is less than one in this many.
const RARE: u64 = 2000;

pub(super) fn search(args: &args::Search, options: &Options, budget: &Budget) -> Result<()> {
    let (rule, grid) = options.world()?;
    if grid.is_some_and(|grid| !grid.is_plane()) {
        wrong_usage("soups are searched on the plane");
    }
    let rule = rule.unwrap_or_default().without_marks();
    block_rule(&rule)?;
    let wanted = Part {
        seed: options.seed.clone().unwrap_or(DEFAULT_SEED.into()),
        from: args.from,
        soups: args.soups,
    };
    let search = Search { rule, symmetry: args.symmetry.clone(), wanted };
    let file = args.output.as_deref().filter(|path| path.as_os_str() != "-");
    let (checkpoint, mut tally, bar, outcome) = budget.run(|| {
        let mut checkpoint = file.map(|path| Checkpoint::open(path, &search.empty_tally())).transpose()?;
        let mut tally = checkpoint.as_mut().map_or_else(|| search.empty_tally(), Checkpoint::restart);
        console::finish_work_on_termination();
        let left = |tally: &Tally| tally.missing(&search.wanted).iter().map(|gap| gap.end - gap.start).sum();
        let bar = Bar::start(left(&tally));
        let show = |tally: &Tally| bar.show(left(tally));
        let outcome = match &mut checkpoint {
            Some(checkpoint) => run_and_save(&search, &mut tally, checkpoint, show),
            None => search.run(&mut tally, |tally| {
                show(tally);
                Ok(())
            }),
        };
        Ok::<_, Error>((checkpoint, tally, bar, outcome))
    })?;
    let mut kept = Ok(());
    if let Some(mut checkpoint) = checkpoint {
        if outcome.is_err() {
            kept = console::while_saving(|| checkpoint.save_last(&tally));
        }
        if kept.is_ok() {
            tally = checkpoint.in_file;
        }
    }
    bar.clear();
    print(&tally, args.json || args.output.is_some() != file.is_some())?;
    kept.and(outcome.map_err(|error| match file {
        Some(path) if error.is_stop() => {
            Error::new(error.kind(), format!("{error}; the same command carries on from {}", path.display()))
        }
        _ => error,
    }))
}

/// Searches until the file has all the wanted soups. After an error, the last ones are not yet saved.
fn run_and_save(
    search: &Search,
    tally: &mut Tally,
    checkpoint: &mut Checkpoint,
    show: impl Fn(&Tally),
) -> Result<()> {
    let mut has_warned = false;
    loop {
        let (mut saved_at, mut overlaps) = (Instant::now(), false);
        let outcome = search.run(tally, |tally| {
            show(tally);
            if saved_at.elapsed() > SAVE_EVERY {
                overlaps = checkpoint.save(tally)? == Saved::Overlap;
                saved_at = Instant::now();
            }
            // Only an error ends the run.
            if overlaps { Err(Error::invalid("the soups overlap")) } else { Ok(()) }
        });
        if !overlaps && outcome.and_then(|()| checkpoint.save(tally))? == Saved::Added {
            return Ok(());
        }
        if !std::mem::replace(&mut has_warned, true) {
            console::warn(
                "another search is adding the same soups to the file; --from or --seed would split the work",
            );
        }
        *tally = checkpoint.restart();
    }
}

pub(super) fn merge(files: &[PathBuf], output: Option<&Path>, json: bool) -> Result<()> {
    let file = output.filter(|path| path.as_os_str() != "-");
    let sum = file.map_or_else(|| merge::sum(files), |path| merge::sum_into(files, path))?;
    print(&sum, json || output != file)
}

fn print(tally: &Tally, json: bool) -> Result<()> {
    if json {
        console::print(&tally.to_json().to_string());
        return Ok(());
    }
    let objects = tally.census.values().fold(0, |sum: u64, &count| sum.saturating_add(count));
    console::print(&one_line(&format!(
        "{} ({}, {}) left {}",
        counted(tally.soups, "soup"),
        tally.rule,
        tally.symmetry,
        counted(objects, "object")
    )));
    if objects > 0 {
        console::print(&format!(
            "\n{}",
            census_table(&tally.census, tally.rule == "B3/S23", Some(&tally.samples), usize::MAX)
        ));
    }
    if !tally.unsettled.is_empty() {
        let ids = one_line(&tally.unsettled[..tally.unsettled.len().min(20)].join(" "));
        let more = if tally.unsettled.len() > 20 { " ... (--json lists them all)" } else { "" };
        console::print(&format!("\n{} did not settle: {ids}{more}", counted(tally.unsettled.len(), "soup")));
    }
    Ok(())
}

/// From common to rare.
pub(super) fn census_table(
    census: &BTreeMap<String, u64>,
    is_life: bool,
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
        let name = catalog::name_of(code).filter(|_| is_life).map_or(code.clone(), |name| {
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
