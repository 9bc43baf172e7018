//! [`Profile`]: where a script's time goes. Each statement says that it is running, and a thread looks now and then.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rhai::Position;

use super::surroundings::{Lines, Manner, Refusal};
use crate::script::sources::{Place, Unit};
use crate::text::{one_line, shorten};

const SAMPLE_GAP: Duration = Duration::from_micros(500);
const MAX_SHOWN: usize = 12;
/// A line with a smaller share of the time is not shown.
const LEAST_SHARE: f64 = 0.01;

const PARTLY: &str = "partly compiled; the rest is in built-in functions, or ran before it was hot";

type Samples = HashMap<usize, Duration>;

/// What came of the last try to compile a loop or a function.
pub(crate) type Verdict = Rc<RefCell<Option<Result<(), Refusal>>>>;

pub(crate) struct Profile {
    /// The mark of the line that is running, or 0.
    pub running: Arc<AtomicUsize>,
    sampler: Cell<Option<(mpsc::Sender<()>, JoinHandle<Samples>)>>,
    units: RefCell<Vec<Rc<Unit>>>,
    /// For the code that is about to be parsed.
    pub next_lines: Cell<Option<Lines>>,
    /// That of the innermost loop or function, for the mark that each of its lines has when it is interpreted.
    pub verdicts: RefCell<HashMap<usize, Verdict>>,
}

impl Profile {
    pub fn start() -> Self {
        let (running, (stop, stopped)) = (Arc::<AtomicUsize>::default(), mpsc::channel());
        let watched = running.clone();
        let sample = move || {
            let (mut samples, mut last) = (Samples::new(), Instant::now());
            while stopped.recv_timeout(SAMPLE_GAP) == Err(mpsc::RecvTimeoutError::Timeout) {
                *samples.entry(watched.load(Relaxed)).or_default() +=
                    std::mem::replace(&mut last, Instant::now()).elapsed();
            }
            samples
        };
        let sampler =
            std::thread::Builder::new().stack_size(256 << 10).spawn(sample).ok().map(|thread| (stop, thread));
        Self {
            running,
            sampler: sampler.into(),
            units: RefCell::default(),
            next_lines: Cell::new(None),
            verdicts: RefCell::default(),
        }
    }

    /// Has the lines of the next code that is parsed followed.
    pub(in crate::script) fn expect(&self, unit: &Rc<Unit>) {
        self.units.borrow_mut().push(unit.clone());
        self.next_lines.set(Some(Lines { unit: self.units.borrow().len() }));
    }

    /// Puts the time of `work` down to the mark that `change` makes of the running one.
    pub fn during<T>(&self, change: impl FnOnce(usize) -> usize, work: impl FnOnce() -> T) -> T {
        let outer = self.running.load(Relaxed);
        self.running.store(change(outer), Relaxed);
        let result = work();
        self.running.store(outer, Relaxed);
        result
    }

    /// Ends the sampling, and lists the lines that took longest.
    pub fn report(&self) -> String {
        let samples = self.sampler.take().and_then(|(stop, thread)| {
            drop(stop);
            thread.join().ok()
        });
        let mut lines = BTreeMap::<usize, [f64; 3]>::new();
        for (mark, time) in samples.into_iter().flatten().filter(|(mark, _)| *mark > 0) {
            let manner = Manner::of(mark);
            lines.entry(Manner::Interpreted.put_in(mark)).or_default()[manner as usize] += time.as_secs_f64();
        }
        let total: f64 = lines.values().flatten().sum();
        let mut lines: Vec<_> =
            lines.into_iter().map(|(mark, times)| (times.iter().sum::<f64>(), mark, times)).collect();
        lines.sort_by(|a, b| b.0.total_cmp(&a.0));
        let shown = lines.iter().take(MAX_SHOWN).take_while(|(time, ..)| *time >= LEAST_SHARE * total);
        let rows = shown.map(|&(time, mark, times)| {
            format!("\n{:>4.0}%  {}", 100.0 * time / total, self.describe(mark, times))
        });
        match rows.collect::<String>() {
            rows if rows.is_empty() => "profile: the run was too short to measure".into(),
            rows => format!("profile: {total:.3} s{rows}"),
        }
    }

    fn describe(&self, mark: usize, [interpreted, compiled, asked]: [f64; 3]) -> String {
        let (lines, line) = Lines::of(mark);
        let unit = self.units.borrow()[lines.unit - 1].clone();
        let number = |position| {
            Place { unit: unit.clone(), position }
                .line_and_column()
                .map_or_else(|index| index, |(index, _)| index)
        };
        let index = number(Position::new(line.max(1), 1));
        let how = match self.verdicts.borrow().get(&mark).map(|verdict| verdict.borrow().clone()) {
            _ if asked > interpreted.max(compiled) => {
                "compiled; most of it goes to built-in functions, or to what is left to Rhai".into()
            }
            _ if compiled + asked >= interpreted => "compiled".into(),
            Some(Some(Ok(()))) => PARTLY.into(),
            None | Some(None) if compiled + asked > 0.0 => PARTLY.into(),
            None => "interpreted, because it is in no loop or function; the time is in what it calls".into(),
            Some(None) => "interpreted, because it has not run often enough to repay compiling".into(),
            Some(Some(Err(Refusal { reason, at }))) if at.is_none() => {
                format!("interpreted, because {reason}")
            }
            Some(Some(Err(Refusal { reason, at }))) => {
                format!("interpreted, because {reason} (line {})", unit.source.first_line + number(at))
            }
        };
        let code = one_line(unit.source.text.lines().nth(index).unwrap_or_default().trim());
        let place = format!("{}:{}", one_line(&unit.source.name), unit.source.first_line + index);
        format!(
            "{place}  {}\n       {}",
            shorten(&code, 68usize.saturating_sub(place.len()).max(20)),
            one_line(&how)
        )
    }
}
