//! `parallel_map`.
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

use rhai::{Array, Dynamic, EvalAltResult, Scope};

use self::job::{Job, Local};
use self::thrown::Thrown;
use self::worker::{Finished, Message, Work};
use super::failure::{HINT, Outcome};
use super::host::Call;
use super::host::stack;
use super::host::{Runtime, Task, When};
use super::internals::cannot_take_one;
use super::values::packed::{Packer, Unpacker};
use crate::budget::{self, Items};
use crate::error::{Error, bail};

/// How many messages may be on their way before a worker has to wait.
const MAX_MESSAGES: usize = 1024;

pub(super) fn map(call: &Call<'_>) -> Outcome {
    let (runtime, function) = (call.runtime(), call.function("function")?);
    if cannot_take_one(&function, call.context) {
        bail!("the function must take one argument, the item{HINT}as in parallel_map(0..10, |i| i * i)");
    }
    let (job, mut local) = match call.value("items")?.read_lock::<Array>() {
        Some(items) => Job::new(&items, function, call.context, call.host)?,
        None => Job::new(&listed_items(call)?, function, call.context, call.host)?,
    };
    let items = Items::start(job.items.len());
    let results = match on_workers(&job, &local, runtime, &items) {
        Some(results) => results,
        None => on_this_thread(&job, &mut local, runtime, &items),
    };
    Ok(Dynamic::from_array(results?))
}

/// The items of anything that `for` can go through.
fn listed_items(call: &Call<'_>) -> Outcome<Array> {
    let mut scope = Scope::new();
    scope.push_dynamic("items", call.value("items")?.clone());
    let code = "let all = []; for item in items { all.push(item) } all.take()";
    call.context.engine().eval_with_scope(&mut scope, code).or_else(|error| {
        budget::check()?;
        match *error {
            EvalAltResult::ErrorFor(_) => Ok(call.convert("items", "an array or a range", |_| None)?),
            mut other => Err(Error::invalid(other.clear_position().to_string()).into()),
        }
    })
}

fn on_this_thread(job: &Job, local: &mut Local, runtime: Runtime<'_>, items: &Items) -> Outcome<Array> {
    let budget = items.budget_for(1);
    let run = |index| {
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
        Ok(result)
    };
    (0..job.items.len()).map(run).collect()
}

/// Gives nothing if threads would not help, or cannot do the job.
fn on_workers(job: &Job, local: &Local, runtime: Runtime<'_>, items: &Items) -> Option<Outcome<Array>> {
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
        let _unwanted_afterwards = budget.abandon_on_drop();
        (started > 0).then(|| gather(messages, runtime, local, items))
    })
}

/// What has come of a batch while earlier ones were still running.
#[derive(Default)]
struct Batch {
    tasks: Vec<Task>,
    finished: Option<Finished>,
}

fn gather(
    messages: Receiver<(usize, Message)>,
    runtime: Runtime<'_>,
    local: &Local,
    items: &Items,
) -> Outcome<Array> {
    let (mut results, mut batches, mut done) = (Array::new(), BTreeMap::<usize, Batch>::new(), 0);
    for (start, message) in messages {
        let batch = batches.entry(start).or_default();
        match message {
            Message::Task(When::AtOnce, task) => task(runtime),
            Message::Task(When::InTurn, task) => batch.tasks.push(task),
            Message::Finished(finished) => {
                done += finished.results.len();
                batch.finished = Some(finished);
                items.report(done);
            }
        }
        while let Some(mut first) = batches.first_entry().filter(|first| *first.key() == results.len()) {
            first.get_mut().tasks.drain(..).for_each(|task| task(runtime));
            let Some(finished) = first.get_mut().finished.take() else { break };
            first.remove();
            if let Some(failure) = finished.failure {
                return Err(failure.unpack(runtime.host, &local.libraries));
            }
            for (result, captured) in finished.results {
                results.push(Unpacker::new(&captured, &[], &local.libraries).unpack(&result)?);
            }
        }
    }
    Ok(results)
}
