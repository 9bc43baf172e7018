//! `sweep`: a run for every combination of some values, and a row for each run.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rhai::{Array, Dynamic, Map};

use super::appending::append;
use super::rows::{Table, csv_path};
use crate::budget::{self, Budget};
use crate::error::{Result, bail};
use crate::model::checked_param;
use crate::pattern::Pattern;
use crate::script::failure::{HINT, Outcome};
use crate::script::host::{Call, SoFar};
use crate::script::internals::cannot_take_one;
use crate::script::parallel;
use crate::script::values;
use crate::text::{counted, excerpt};

/// The keys that every row has.
const OWN_KEYS: [&str; 2] = ["repeat", "seed"];

pub(super) fn sweep(call: &Call<'_>) -> Outcome {
    let (plan, function) = (Plan::of(call)?, call.function("function")?);
    if cannot_take_one(&function, call.context) {
        bail!("the function must take one argument, the run's values{HINT}as in |p| #{{twice: 2 * p.size}}");
    }
    // A sweep inside an item belongs to whoever has the item.
    let shard = call.host.files.borrow().shard.clone().filter(|_| !call.world.is_copy.get());
    let runs = shard.as_ref().map_or((0..plan.runs).step_by(1), |shard| shard.share(plan.runs));
    let bytes = runs.len() as u128 * 256 * (plan.values.len() as u128 + 4);
    budget::reserve(bytes, || format!("a sweep of {}", counted(runs.len(), "run")))?;
    let starts = runs.map(|run| budget::check().map(|()| plan.start_of(run))).collect::<Result<Array>>()?;
    let path = call.optional("path", |call, _| csv_path(call))?;
    let path = path.map(|path| shard.as_ref().map_or(path.clone(), |shard| shard.own_path(&path)));
    let mut file = path.map(|path| RowFile::new(call, path, &plan)).transpose()?;

    let (mut rows, mut finished) = (vec![Dynamic::UNIT; starts.len()], 0);
    // Rows must reach their file also when the script is being stopped.
    let unstopped = Budget::new().with_max_memory(budget::max_memory());
    let outcome = parallel::each(call, &starts, function, &mut |index, result| {
        unstopped.enter(|| {
            rows[index] = row(call, &starts[index], result)?.into();
            file.as_mut().map_or(Ok(()), |file| file.add(&rows, index)).map(|()| finished += 1)
        })
    });
    match (&outcome, &file) {
        (Ok(()), Some(file)) => file.write(&rows)?,
        (Err(_), Some(file)) if file.has_started => {
            let runs = counted(rows.len(), "run");
            call.host.warn(&format!("{finished} of {runs} finished; see {}", file.path.display()));
        }
        // They may have been bound for `write_csv`, or for standard output.
        (Err(_), None) if finished > 0 && budget::check().is_err() && !call.world.is_copy.get() => {
            rows.retain(Dynamic::is_map);
            let (mut columns, mut csv) = (Columns::of(&plan), Vec::new());
            rows.iter().for_each(|row| _ = columns.add(row));
            unstopped.enter(|| columns.table(&rows)?.write_csv(&mut csv, call.context))?;
            let (rows, csv) = (std::mem::take(&mut rows), String::from_utf8_lossy(&csv).into_owned());
            call.host.output.so_far.replace(Some(SoFar::Rows { rows, csv }));
        }
        _ => {}
    }
    outcome.map(|()| rows.into())
}

/// All the runs, whichever shard has them.
struct Plan {
    /// In the order of their names. None is empty.
    values: Vec<(String, Array)>,
    repeats: usize,
    runs: usize,
    first_seed: u32,
}

impl Plan {
    /// Takes one number from the script's generator.
    fn of(call: &Call<'_>) -> Outcome<Self> {
        let wanted = "a map of arrays, such as #{size: [10, 20]}";
        let map = call.convert("values", wanted, |value| value.flatten_clone().try_cast::<Map>())?;
        let count = call.count("repeats")?;
        let repeats =
            call.convert("repeats", "1 or more", |_| usize::try_from(count).ok().filter(|&n| n > 0))?;
        let (mut values, mut runs) = (Vec::new(), repeats);
        for (name, given) in map {
            let own = match given.is_string() || given.is_map() || given.is::<Pattern>() {
                true => vec![given],
                false => parallel::listed(&given, call)?.unwrap_or_else(|| vec![given]),
            };
            check_values(call, &name, &own)?;
            let Some(more) = runs.checked_mul(own.len()) else {
                bail!("the sweep has too many runs to count")
            };
            runs = more;
            values.push((name.to_string(), own));
        }
        Ok(Self { values, repeats, runs, first_seed: call.world.session().random.below(1 << 32) as u32 })
    }

    /// The map that a run's function gets. Seeds are distinct, and so short that no spreadsheet rounds them.
    /// What a seed gives is promised for every release, so this must not change.
    fn start_of(&self, run: usize) -> Dynamic {
        let seed = self.first_seed.wrapping_add((run as u32).wrapping_mul(0x9e37_79b9));
        let mut start = values::record(OWN_KEYS.into_iter().zip([(run % self.repeats) as i64, seed.into()]));
        let mut combination = run / self.repeats;
        for (name, values) in self.values.iter().rev() {
            start.insert(name.into(), values[combination % values.len()].flatten_clone());
            combination /= values.len();
        }
        start.into()
    }
}

/// A value that the model would refuse is found now, and not hours into the sweep.
fn check_values(call: &Call<'_>, name: &str, values: &[Dynamic]) -> Result<()> {
    if OWN_KEYS.contains(&name) {
        bail!("a sweep gives each run its `{name}`, so the values need another name");
    }
    if values.is_empty() {
        bail!("`{}` has no values to sweep", excerpt(name));
    }
    let shape = call.world.board().model().map(|model| model.definition().shape.clone());
    let Some((shape, index)) = shape.and_then(|shape| shape.param_named(name).map(|index| (shape, index)))
    else {
        return Ok(());
    };
    values.iter().try_for_each(|value| match values::number(value) {
        Some(number) => checked_param(&shape, index, number).map(drop),
        None => bail!("the parameter `{name}` is a number, not {}", values::quote(value)),
    })
}

fn row(call: &Call<'_>, start: &Dynamic, result: Dynamic) -> Result<Map> {
    let mut row = result.try_cast_result::<Map>().unwrap_or_else(|lone| values::record([("value", lone)]));
    for (name, given) in start.read_lock::<Map>().iter().flat_map(|start| start.iter()) {
        if let Some(own) = row.insert(name.clone(), given.clone())
            && !values::equal(&own, given, call.context)?
        {
            bail!(
                "a run gives `{}`, which its row already has; the result needs another name",
                excerpt(name)
            );
        }
    }
    Ok(row)
}

/// The names of what a run is given, and of what the runs have given back.
struct Columns {
    given: Vec<String>,
    results: BTreeSet<String>,
}

impl Columns {
    fn of(plan: &Plan) -> Self {
        let given = plan.values.iter().map(|(name, _)| name.clone()).chain(OWN_KEYS.map(String::from));
        Self { given: given.collect(), results: BTreeSet::new() }
    }

    /// Returns whether the row has any that are new.
    fn add(&mut self, row: &Dynamic) -> bool {
        let (row, known) = (row.read_lock::<Map>(), self.results.len());
        let names = row.iter().flat_map(|row| row.keys()).map(ToString::to_string);
        self.results.extend(names.filter(|name| !self.given.contains(name)));
        self.results.len() > known
    }

    fn table(&self, rows: &[Dynamic]) -> Result<Table> {
        let names = || self.given.iter().chain(&self.results);
        let cells =
            |row: &Map| names().map(|name| row.get(name.as_str()).cloned().unwrap_or_default()).collect();
        let rows = rows
            .iter()
            .filter_map(Dynamic::read_lock::<Map>)
            .map(|row| budget::check().map(|()| cells(&row)));
        Ok(Table {
            header: Some(names().map(|name| name.as_str().into()).collect()),
            rows: rows.collect::<Result<_>>()?,
        })
    }
}

/// A CSV file that gets each row as soon as its run ends.
struct RowFile<'a> {
    call: &'a Call<'a>,
    path: PathBuf,
    columns: Columns,
    has_started: bool,
}

impl<'a> RowFile<'a> {
    /// Fails at once if scripts may not write it. What it holds stays until there is a row.
    fn new(call: &'a Call<'a>, path: PathBuf, plan: &Plan) -> Result<Self> {
        call.host.files.borrow_mut().write(&path, |_| Ok(()))?;
        Ok(Self { call, path, columns: Columns::of(plan), has_started: false })
    }

    fn add(&mut self, rows: &[Dynamic], index: usize) -> Result<()> {
        if !self.columns.add(&rows[index]) && self.has_started {
            return append(self.call, &self.path, &self.columns.table(&rows[index..=index])?, true);
        }
        self.write(rows).map(|()| self.has_started = true)
    }

    /// All the rows that there are, in order.
    fn write(&self, rows: &[Dynamic]) -> Result<()> {
        let (table, mut files) = (self.columns.table(rows)?, self.call.host.files.borrow_mut());
        files.write(&self.path, |file| file.write(|out| table.write_csv(out, self.call.context)))
    }
}
