//! Taking the census of many soups, on every thread.

mod recode;
pub(crate) mod tally;

use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use self::tally::{Part, SAMPLES, Tally};
use super::objects;
use super::settle::{Outcome, Settler};
use super::soup::Symmetry;
use crate::budget::{self, Budget};
use crate::error::Result;
use crate::rule::Rule;

pub(crate) const DEFAULT_SEED: &str = "lifebox_";

/// The soups that a thread takes at once.
const BATCH: u64 = 256;

/// A thread hands in what it has at least this often.
const REPORT_EVERY: Duration = Duration::from_millis(200);

pub(crate) struct Search {
    pub rule: Rule,
    pub symmetry: Symmetry,
    pub wanted: Part,
}

impl Search {
    pub fn empty_tally(&self) -> Tally {
        Tally::new(self.rule.to_string(), self.symmetry.to_string())
    }

    /// Adds the wanted soups that `tally` lacks, calling `progress` as it grows. After an error it
    /// holds all that was finished.
    pub fn run(&self, tally: &mut Tally, progress: &mut dyn FnMut(&Tally) -> Result<()>) -> Result<()> {
        let batches = |gap: Range<u64>| {
            gap.clone().step_by(BATCH as usize).map(move |from| from..gap.end.min(from.saturating_add(BATCH)))
        };
        let queue = Mutex::new(tally.missing(&self.wanted).into_iter().flat_map(batches));
        let failed = AtomicBool::new(false);
        let next_batch = || queue.lock().ok().filter(|_| !failed.load(Relaxed))?.next();
        let limits = budget::current().unwrap_or_default().with_threads(1);
        let (sender, receiver) = mpsc::channel();
        std::thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, budget::threads()) {
                let (limits, next_batch): (&Budget, _) = (&limits, &next_batch);
                scope.spawn(move || {
                    let hand_in = |done| drop(sender.send(Ok(done)));
                    if let Err(error) = limits.enter(|| self.work(next_batch, hand_in)) {
                        sender.send(Err(error)).ok();
                    }
                });
            }
            // What the threads hand in after an error is still added.
            let mut outcome = Ok(());
            for done in &receiver {
                outcome = outcome.and(done.and_then(|done| tally.add(done))).and_then(|()| progress(tally));
                failed.store(outcome.is_err(), Relaxed);
            }
            outcome
        })
    }

    fn work(&self, next_batch: impl Fn() -> Option<Range<u64>>, hand_in: impl Fn(Tally)) -> Result<()> {
        let mut settler = Settler::new(&self.rule, false)?;
        while let Some(mut numbers) = next_batch() {
            while !numbers.is_empty() {
                let (done, outcome) = self.search_briefly(&mut settler, &mut numbers);
                hand_in(done);
                outcome?;
            }
        }
        Ok(())
    }

    /// Takes soups off the front of `numbers`.
    fn search_briefly(&self, settler: &mut Settler, numbers: &mut Range<u64>) -> (Tally, Result<()>) {
        let (mut tally, from, started) = (self.empty_tally(), numbers.start, Instant::now());
        let id = |number: u64| format!("{}{number}", self.wanted.seed);
        let mut found = FxHashMap::<Rc<str>, (u64, Vec<u64>)>::default();
        let mut outcome = Ok(());
        while !numbers.is_empty() && (numbers.start == from || started.elapsed() < REPORT_EVERY) {
            match settler.settle(self.symmetry.soup(&id(numbers.start)), 0) {
                Ok(Outcome::Settled(groups)) => {
                    for code in objects::codes(&groups) {
                        let (count, soups) = found.entry(code.clone()).or_default();
                        *count += 1;
                        if soups.len() < SAMPLES && soups.last() != Some(&numbers.start) {
                            soups.push(numbers.start);
                        }
                    }
                }
                Ok(_) => tally.unsettled.push(id(numbers.start)),
                Err(error) => {
                    outcome = Err(error);
                    break;
                }
            }
            numbers.start += 1;
        }
        for (code, (count, soups)) in found {
            tally.census.insert(code.to_string(), count);
            tally.samples.insert(code.to_string(), soups.into_iter().map(id).collect());
        }
        tally.soups = numbers.start - from;
        tally.parts.push(Part { seed: self.wanted.seed.clone(), from, soups: tally.soups });
        (tally, outcome)
    }
}
