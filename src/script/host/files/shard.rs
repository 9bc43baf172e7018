//! [`Shard`]: one of several processes that share a script's sweeps, and must not replace each other's files.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Clone, Debug)]
pub(crate) struct Shard {
    /// From 1 to `count`.
    number: usize,
    count: usize,
    /// Its clones share this.
    is_used: Arc<AtomicBool>,
}

impl Shard {
    /// Its share of so many runs. They are dealt in turn, since neighbours take about as long as each other.
    pub fn share(&self, runs: usize) -> std::iter::StepBy<std::ops::Range<usize>> {
        self.is_used.store(true, Relaxed);
        (self.number - 1..runs).step_by(self.count)
    }

    pub fn is_used(&self) -> bool {
        self.is_used.load(Relaxed)
    }

    /// `rows.csv` becomes `rows.2-of-8.csv`.
    pub fn own_path(&self, path: &Path) -> PathBuf {
        let extension = path.extension().unwrap_or_default().display();
        path.with_extension(format!("{}-of-{}.{extension}", self.number, self.count))
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').map(|(number, count)| [number, count].map(|n| n.trim().parse()));
        match numbers {
            Some([Ok(0), Ok(_)]) => Err("shards are counted from 1"),
            Some([Ok(number), Ok(count)]) if number <= count => {
                Ok(Self { number, count, is_used: Arc::default() })
            }
            _ => Err("write which share of how many, from 1/8 to 8/8"),
        }
    }
}
