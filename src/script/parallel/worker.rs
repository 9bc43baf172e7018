//! A thread that runs items, with an engine and a host of its own.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

use super::job::{Item, Job, Local};
use super::surroundings::{LibraryText, compile_libraries};
use super::thrown::Thrown;
use crate::error::Result;
use crate::render::glyphs::Paper;
use crate::script::failure::{Outcome, internal_error};
use crate::script::host::files::Files;
use crate::script::host::{Host, NewEngine, Runtime, ScriptThread, Task, When};
use crate::script::values::packed::{Captured, Packed, Packer};

/// Quick items are taken several at once, so that they are not outweighed by the messages about them.
const BATCH_TIME: Duration = Duration::from_millis(1);
const MAX_BATCH: usize = 64;

/// A worker that has printed this much waits until it has been shown.
const MAX_UNSHOWN_BYTES: usize = 256 << 10;

/// Each comes with the index of the first item of its batch.
pub(super) enum Message {
    Task(When, Task),
    Finished(Finished),
}

/// The results of a batch, up to its first failure.
#[derive(Default)]
pub(super) struct Finished {
    pub results: Vec<(Packed, Vec<Captured>)>,
    pub failure: Option<Thrown>,
}

/// What the workers share.
pub(super) struct Work<'a> {
    pub job: &'a Job,
    pub libraries: Vec<LibraryText>,
    pub new_engine: NewEngine,
    pub args: Vec<String>,
    pub files: Files,
    pub paper: fn() -> Paper,
    pub workers: usize,
    /// The first item that nobody has taken.
    pub next: AtomicUsize,
}

/// A worker's way to the script's thread.
struct Link {
    sender: SyncSender<(usize, Message)>,
    batch: AtomicUsize,
    unshown_bytes: AtomicUsize,
}

impl Link {
    /// Nobody listens once the map has failed, and then the budget ends the work.
    fn post(&self, message: Message) {
        self.sender.send((self.batch.load(Relaxed), message)).ok();
    }

    fn show(self: &Arc<Self>, text: &str, show: fn(&Host, &str)) {
        let (text, bytes) = (text.to_owned(), text.len() + 64);
        self.send(When::InTurn, Box::new(move |runtime| show(runtime.host, &text)));
        if self.unshown_bytes.fetch_add(bytes, Relaxed) + bytes > MAX_UNSHOWN_BYTES {
            self.unshown_bytes.store(0, Relaxed);
            self.await_turn().ok();
        }
    }

    fn await_turn(&self) -> Result<()> {
        (self as &dyn ScriptThread).ask(When::InTurn, |_| Ok(()))
    }
}

impl ScriptThread for Link {
    fn send(&self, when: When, task: Task) {
        self.post(Message::Task(when, task));
    }
}

impl Work<'_> {
    /// Runs batches until there are none left, or one has failed.
    pub fn take_part(&self, sender: SyncSender<(usize, Message)>) {
        let link = Arc::new(Link { sender, batch: 0.into(), unshown_bytes: 0.into() });
        let host = self.new_host(&link);
        let engine = (self.new_engine)(&host);
        let runtime = Runtime { engine: &engine, host: &host };
        let (mut local, mut size) = (None, 1);
        while let Some(batch) = self.take_batch(size) {
            link.batch.store(batch.start, Relaxed);
            link.unshown_bytes.store(0, Relaxed);
            let (started, mut finished) = (Instant::now(), Finished::default());
            let run = || self.run_batch(batch, runtime, &mut local, &mut finished);
            let outcome =
                catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err(internal_error().into()));
            if let Err(failure) = outcome {
                self.next.store(self.job.items.len(), Relaxed);
                finished.failure = Some(Thrown::pack(failure, &host));
            }
            link.post(Message::Finished(finished));
            // A run that has finished must not wait for a slow one before it is saved.
            let is_quick = started.elapsed() < BATCH_TIME && self.job.kind == Item::Value;
            size = if is_quick { MAX_BATCH.min(2 * size) } else { 1 };
        }
    }

    fn new_host(&self, link: &Arc<Link>) -> Rc<Host> {
        let host = Host::default();
        let [for_files, printer, warner] = [(); 3].map(|()| link.clone());
        host.files.replace(self.files.taking_turns(move || for_files.await_turn()));
        *host.output.on_print.borrow_mut() = Box::new(move |text| printer.show(text, Host::print));
        *host.output.on_warning.borrow_mut() = Box::new(move |text| warner.show(text, Host::warn));
        host.output.paper.set(self.paper);
        host.code.args.replace(self.args.clone());
        host.new_engine.set(Some(self.new_engine));
        host.script_thread.replace(Some(link.clone()));
        Rc::new(host)
    }

    /// The last batches are short, so that the workers end together.
    fn take_batch(&self, size: usize) -> Option<Range<usize>> {
        let count = self.job.items.len();
        let size = size.min(count.saturating_sub(self.next.load(Relaxed)) / (4 * self.workers)).max(1);
        let start = self.next.fetch_add(size, Relaxed);
        (start < count).then(|| start..count.min(start + size))
    }

    fn run_batch(
        &self,
        batch: Range<usize>,
        runtime: Runtime<'_>,
        local: &mut Option<Local>,
        finished: &mut Finished,
    ) -> Outcome<()> {
        let local = match local {
            Some(local) => local,
            None => local.insert(Local::with_libraries(compile_libraries(&self.libraries, runtime)?)),
        };
        for index in batch {
            let mut packer = Packer::default();
            let result = packer.pack(&self.job.run(index, runtime, local)?)?;
            finished.results.push((result, packer.into_portable()?));
        }
        Ok(())
    }
}
