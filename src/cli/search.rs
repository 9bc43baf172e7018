//! `search` and `merge`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::args::{self, wrong_usage};
use super::options::Options;
use crate::analysis::search::Search;
use crate::analysis::tally::{Part, Tally};
use crate::budget::Budget;
use crate::error::{Error, Result, bail};
use crate::text::{counted, grouped, one_line, shorten};
use crate::{catalog, console};

const DEFAULT_SEED: &str = "lifebox_";
const SAVE_EVERY: Duration = Duration::from_secs(5);

/// An object is rare, and its soups are named, if there is less than one in this many.
const RARE: u64 = 2000;

pub(super) fn search(args: &args::Search, options: &Options, budget: &Budget) -> Result<()> {
    let (rule, grid) = options.world()?;
    if grid.is_some_and(|grid| !grid.is_plane()) {
        wrong_usage("soups are searched on the plane");
    }
    let wanted = Part {
        seed: options.seed.clone().unwrap_or(DEFAULT_SEED.into()),
        from: args.from,
        soups: args.soups,
    };
    let search = Search { rule: rule.unwrap_or_default(), symmetry: args.symmetry.clone(), wanted };
    let mut tally = search.empty_tally();
    let file = args.output.as_deref().filter(|path| path.as_os_str() != "-");
    if let Some(path) = file.filter(|path| path.metadata().is_ok_and(|found| found.len() > 0)) {
        tally
            .add(Tally::read(path)?)
            .map_err(|error| error.at(format_args!("cannot carry on from {}", path.display())))?;
    }
    let save = |tally: &Tally| file.map_or(Ok(()), |path| tally.save(path));
    // A file that cannot be written must be found before the work, not after it.
    save(&tally)?;
    console::finish_work_on_termination();

    let to_do = tally.missing(&search.wanted).iter().map(|gap| gap.end - gap.start).sum();
    let bar = console::progress::bar(to_do, "{wide_bar} {human_pos}/{human_len} soups  {msg}/s  {eta} left");
    let (done_before, started, mut saved) = (tally.soups, Instant::now(), Instant::now());
    let outcome = budget.run(|| {
        search.run(&mut tally, |tally| {
            bar.set_message(grouped(
                ((tally.soups - done_before) as f64 / started.elapsed().as_secs_f64()) as u64,
            ));
            bar.set_position(tally.soups - done_before);
            if saved.elapsed() > SAVE_EVERY {
                saved = Instant::now();
                save(tally)?;
            }
            Ok(())
        })
    });
    bar.finish_and_clear();
    let kept = save(&tally);
    print(&tally, args.json || args.output.is_some() != file.is_some())?;
    kept.and(outcome.map_err(|error| match file {
        Some(path) if error.is_stop() => {
            Error::new(error.kind(), format!("{error}; the same command carries on from {}", path.display()))
        }
        _ => error,
    }))
}

pub(super) fn merge(files: &[PathBuf], output: Option<&Path>, json: bool) -> Result<()> {
    let [first, others @ ..] = files else { bail!("there is nothing to merge") };
    let mut sum = Tally::read(first)?;
    for path in others {
        sum.add(Tally::read(path)?)
            .map_err(|error| error.at(format_args!("cannot merge {}", path.display())))?;
    }
    let file = output.filter(|path| path.as_os_str() != "-");
    file.map_or(Ok(()), |path| sum.save(path))?;
    print(&sum, json || output != file)
}

fn print(tally: &Tally, json: bool) -> Result<()> {
    if json {
        console::print(&serde_json::to_string(tally).map_err(|error| Error::invalid(error.to_string()))?);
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
