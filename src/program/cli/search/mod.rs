//! `search` and `merge`.

mod bar;
mod checkpoint;
mod merge;
mod result_file;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use self::bar::Bar;
use self::checkpoint::{Checkpoint, Saved};
use super::args::{self, wrong_usage};
use super::options::Options;
use crate::analysis::block_rule;
use crate::analysis::search::{DEFAULT_SEED, Search};
use crate::analysis::tally::{Part, Tally};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::program::console::{self, summaries};
use crate::text::{counted, one_line};

const SAVE_EVERY: Duration = Duration::from_secs(5);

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
            None => search.run(&mut tally, &mut |tally| {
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
        let outcome = search.run(tally, &mut |tally| {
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
            summaries::census(
                &tally.census,
                tally.rule.parse().ok().as_ref(),
                Some(&tally.samples),
                usize::MAX
            )
        ));
    }
    if !tally.unsettled.is_empty() {
        let ids = one_line(&tally.unsettled[..tally.unsettled.len().min(20)].join(" "));
        let more = if tally.unsettled.len() > 20 { " ... (--json lists them all)" } else { "" };
        console::print(&format!("\n{} did not settle: {ids}{more}", counted(tally.unsettled.len(), "soup")));
    }
    Ok(())
}
