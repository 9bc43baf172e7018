//! `parallel_map`, and the runs of `sweep`.
//!
//! Whatever the number of threads, it acts as if the items ran one after another, each from a copy of the
//! same [`Job`]. With several, the script's own thread runs no item. It takes the workers' results, output
//! and errors in the order of the items, and a worker that would change anything outside waits its turn.

mod changes;
mod job;
mod surroundings;
mod thrown;
mod worker;

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver};

use rhai::{Array, Dynamic, EvalAltResult, FnPtr, Scope};

pub(super) use self::job::Item;
use self::job::{Job, Local};
use self::thrown::Thrown;
use self::worker::{Finished, Message, Work};
use super::failure::{HINT, Outcome};
use super::host::Call;
use super::host::stack;
use super::host::{Runtime, Task, When};
use super::internals::cannot_take_one;
use super::values::packed::{Packer, Unpacker};
use crate::budget::{self, Budget, Items};
use crate::error::{Error, Result, bail};

/// How many messages may be on their way before a worker has to wait.
const MAX_MESSAGES: usize = 1024;

/// Takes each item's index and result as soon as it has finished, in any order.
type Receive<'a> = &'a mut dyn FnMut(usize, Dynamic) -> Result<()>;

pub(super) fn map(call: &Call<'_>) -> Outcome {
    let function = call.function("function")?;
    if cannot_take_one(&function, call.context) {
        bail!("the function must take one argument, the item{HINT}as in parallel_map(0..10, |i| i * i)");
    }
    let given = call.value("items")?;
    // The array is not locked while the items run, since they may have captured it.
    let job = match given.read_lock::<Array>() {
        Some(items) => Job::new(&items, Item::Value, function, call.context, call.host)?,
        None => {
            let items = listed(given, call)?;
            let items = call.convert("items", "an array or a range", |_| items)?;
            Job::new(&items, Item::Value, function, call.context, call.host)?
        }
    };
    let mut results = vec![Dynamic::UNIT; job.0.items.len()];
    run(job, call.runtime(), &mut |index, result| {
        results[index] = result;
        Ok(())
    })?;
    Ok(results.into())
}

/// Calls a function for each run of a sweep. Results are received also if another run fails, or the script is stopped.
pub(super) fn each(call: &Call<'_>, items: &[Dynamic], function: FnPtr, receive: Receive<'_>) -> Outcome<()> {
    run(Job::new(items, Item::Run, function, call.context, call.host)?, call.runtime(), receive)
}

fn run((job, mut local): (Job, Local), runtime: Runtime<'_>, receive: Receive<'_>) -> Outcome<()> {
    let items = Items::start(job.items.len());
    on_workers(&job, &local, runtime, &items, receive)
        .unwrap_or_else(|| on_this_thread(&job, &mut local, runtime, &items, receive))
}

/// The items of a value, if `for` can go through it.
pub(super) fn listed(value: &Dynamic, call: &Call<'_>) -> Result<Option<Array>> {
    let mut scope = Scope::new();
    scope.push_dynamic("items", value.flatten_clone());
    let code = "let all = []; for item in items { all.push(item) } all.take()";
    call.context.engine().eval_with_scope(&mut scope, code).map(Some).or_else(|error| {
        budget::check()?;
        match *error {
            EvalAltResult::ErrorFor(_) => Ok(None),
            mut other => Err(Error::invalid(other.clear_position().to_string())),
        }
    })
}

fn on_this_thread(
    job: &Job,
    local: &mut Local,
    runtime: Runtime<'_>,
    items: &Items,
    receive: Receive<'_>,
) -> Outcome<()> {
    let budget = items.budget_for(1);
    (0..job.items.len()).try_for_each(|index| {
        let (host, result) = (runtime.host, budget.enter(|| job.run(index, runtime, local)));
        // What could not come from a worker must not come from here either.
        let has_workers = host.new_engine.get().is_some();
        let mut result = result.map_err(|failure| match has_workers {
            true => Thrown::pack(failure, host).unpack(host, &local.libraries),
            false => failure,
        })?;
        let mut packer = Packer::default();
        let packed = packer.pack(&result)?;
        // The next item uses this one's variables again.
        if !packer.captured.is_empty() {
            result = Unpacker::new(&packer.captured, &packer.foreign, &local.libraries).unpack(&packed)?;
        }
        has_workers.then(|| packer.into_portable()).transpose()?;
        items.report(index + 1);
        Ok(receive(index, result)?)
    })
}

/// Gives nothing if threads would not help, or cannot do the job.
fn on_workers(
    job: &Job,
    local: &Local,
    runtime: Runtime<'_>,
    items: &Items,
    receive: Receive<'_>,
) -> Option<Outcome<()>> {
    // A profile follows only the script's own thread.
    #[cfg(feature = "compiler")]
    if super::compiler::Compiler::of(runtime.engine).is_some_and(|compiler| compiler.profile.get().is_some())
    {
        return None;
    }
    let (host, workers) = (runtime.host, stack::most_threads(budget::threads().min(job.items.len())));
    if workers < 2 || host.world.is_copy.get() || !local.foreign.is_empty() {
        return None;
    }
    let work = Work {
        job,
        new_engine: host.new_engine.get()?,
        libraries: surroundings::libraries_as_text(&local.libraries, host)?,
        args: host.code.args.borrow().clone(),
        files: host.files.borrow().clone(),
        paper: host.output.paper.get(),
        workers,
        next: 0.into(),
    };
    let (budget, (sender, messages)) = (items.budget_for(workers), mpsc::sync_channel(MAX_MESSAGES));
    std::thread::scope(|scope| {
        let (work, budget) = (&work, &budget);
        let take_part = move || budget.enter(|| work.take_part(sender.clone()));
        let started =
            (0..workers).take_while(|_| stack::spawn_worker(scope, workers, take_part.clone())).count();
        drop(take_part);
        let unwanted_afterwards = budget.abandon_on_drop();
        // A stop must not come between a finished item and its receiver.
        let unstopped = Budget::new().with_max_memory(budget::max_memory());
        let mut deliver = |start: usize, finished: &mut Finished| {
            (start..).zip(finished.results.drain(..)).try_for_each(|(index, (result, captured))| {
                let unpack = || Unpacker::new(&captured, &[], &local.libraries).unpack(&result);
                receive(index, if job.kind == Item::Run { unstopped.enter(unpack) } else { unpack() }?)
            })
        };
        let outcome = (started > 0).then(|| gather(&messages, runtime, local, items, &mut deliver));
        drop(unwanted_afterwards);
        for (start, message) in messages {
            if let Message::Finished(mut finished) = message {
                deliver(start, &mut finished).ok();
            }
        }
        outcome
    })
}

/// What has come of a batch while earlier ones were still running.
#[derive(Default)]
struct Batch {
    tasks: Vec<Task>,
    /// How many of its items gave a result, and why the next did not.
    finished: Option<(usize, Option<Thrown>)>,
}

fn gather(
    messages: &Receiver<(usize, Message)>,
    runtime: Runtime<'_>,
    local: &Local,
    items: &Items,
    deliver: &mut dyn FnMut(usize, &mut Finished) -> Result<()>,
) -> Outcome<()> {
    let (mut batches, mut in_turn, mut done) = (BTreeMap::<usize, Batch>::new(), 0, 0);
    for (start, message) in messages {
        let batch = batches.entry(start).or_default();
        match message {
            Message::Task(When::AtOnce, task) => task(runtime),
            Message::Task(When::InTurn, task) => batch.tasks.push(task),
            Message::Finished(mut finished) => {
                done += finished.results.len();
                batch.finished = Some((finished.results.len(), finished.failure.take()));
                deliver(start, &mut finished)?;
                items.report(done);
            }
        }
        while let Some(mut first) = batches.first_entry().filter(|first| *first.key() == in_turn) {
            first.get_mut().tasks.drain(..).for_each(|task| task(runtime));
            let Some((count, failure)) = first.get_mut().finished.take() else { break };
            first.remove();
            if let Some(failure) = failure {
                return Err(failure.unpack(runtime.host, &local.libraries));
            }
            in_turn += count;
        }
    }
    Ok(())
}
