//! An entry that arrives a line at a time, gathered in linear time and within the limits.
//!
//! Asking whether an entry is finished reads all of it. A short one is asked at every line, so that a
//! mistake ends it at once. A long one is asked only at a line that could be its last, and each time
//! that it has doubled.

use std::time::{Duration, Instant};

use super::entry;
use crate::budget::{self, Budget};
use crate::error::{ErrorKind, Result};
use crate::script::Runtime;
use crate::script::syntax::Completeness;

const SHORT_LINES: usize = 32;

/// A pause this long before a line is a wait for whoever writes it, and is not charged to the timeout.
const WAIT: Duration = Duration::from_millis(50);

pub(super) struct Pending<'a> {
    runtime: Runtime<'a>,
    budget: &'a Budget,
    text: String,
    lines: usize,
    /// How many of the last lines were empty.
    blank_lines: usize,
    completeness: Completeness,
    is_pattern: bool,
    /// After a limit, the rest of the entry is passed over, so that it is not taken for entries.
    is_skipping: bool,
    /// The text's length when it was last read whole, and the sum of all such lengths.
    asked_at: usize,
    bytes_asked: usize,
    spent: Duration,
    last_line: Instant,
}

impl<'a> Pending<'a> {
    pub fn new(runtime: Runtime<'a>, budget: &'a Budget) -> Self {
        Self {
            runtime,
            budget,
            text: String::new(),
            lines: 0,
            blank_lines: 0,
            completeness: Completeness::default(),
            is_pattern: false,
            is_skipping: false,
            asked_at: 0,
            bytes_asked: 0,
            spent: Duration::ZERO,
            last_line: Instant::now(),
        }
    }

    /// Adds one or more lines, and says whether they finish the entry. After an error the text is
    /// gone, and more lines belong to the entry if it [`is_skipping`](Self::is_skipping).
    pub fn push(&mut self, lines: &str) -> Result<bool> {
        let started = Instant::now();
        if self.lines > 0 && started - self.last_line < WAIT {
            self.spent += started - self.last_line;
        }
        if !self.is_skipping {
            self.text.extend([if self.lines > 0 { "\n" } else { "" }, lines]);
        }
        let mut has_end_mark = false;
        for line in lines.split('\n') {
            self.completeness.read(line);
            let row = line.trim();
            has_end_mark |= row == "!" || (row.contains('!') && !row.starts_with(['#', '!']));
            self.blank_lines = if line.is_empty() { self.blank_lines + 1 } else { 0 };
            self.lines += 1;
        }
        let result = self.is_finished(has_end_mark);
        self.last_line = Instant::now();
        self.spent += self.last_line - started;
        if result.is_err() {
            (self.text, self.spent, self.is_skipping) =
                (String::new(), Duration::ZERO, !self.may_end(has_end_mark));
        }
        result
    }

    fn may_end(&self, has_end_mark: bool) -> bool {
        if self.is_pattern { has_end_mark || self.blank_lines > 0 } else { !self.completeness.is_open() }
    }

    fn is_finished(&mut self, has_end_mark: bool) -> Result<bool> {
        let timeout = self.budget.timeout();
        if let Some(timeout) = timeout.filter(|&timeout| self.spent > timeout) {
            return Err(budget::out_of_time(timeout));
        }
        if self.is_skipping {
            return Ok(self.may_end(has_end_mark));
        }
        // Running it takes several copies of the text.
        if self.text.len() as u64 > budget::max_memory() / 4 {
            return Err(budget::exhausted());
        }
        if self.lines > SHORT_LINES && self.text.len() < 2 * self.asked_at && !self.may_end(has_end_mark) {
            return Ok(false);
        }
        (self.asked_at, self.bytes_asked) = (self.text.len(), self.bytes_asked + self.text.len());
        self.is_pattern = entry::is_pattern(self.text.trim());
        let left = timeout.map(|timeout| timeout - self.spent);
        let budget = left.into_iter().fold(self.budget.clone(), Budget::with_timeout);
        let answer = budget.run(|| {
            let is_unfinished = entry::is_unfinished(&self.text, self.runtime);
            budget::check().map(|()| !is_unfinished)
        });
        answer.map_err(|stop| {
            timeout.filter(|_| stop.kind() == ErrorKind::TimeLimit).map_or(stop, budget::out_of_time)
        })
    }

    pub fn is_skipping(&self) -> bool {
        self.is_skipping
    }

    pub fn is_given_up(&self) -> bool {
        self.blank_lines >= 2
    }

    pub fn into_text(self) -> String {
        self.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::script::Sandbox;

    #[test]
    fn a_long_entry_is_read_only_a_few_times_and_ends_at_its_last_line() {
        let (sandbox, budget) = (Sandbox::new(), Budget::new());
        for (first, middle, count, last) in [
            ("let a = [", "[1, 2, 3], // ]", 5000, "];"),
            ("fn f() {", "if true { step(); }", 70_000, "}"),
            ("let text = `", "a) ${1} //", 5000, "`;"),
            ("/*", "/* a */", 5000, "*/ 1"),
            ("1 +", "1 +", 900, "1"),
            ("x = 4, y = 5001", "bobo$", 5000, "o!"),
            ("#N one", "#C Look!", 5000, "3o!"),
            ("#Life 1.06", "1 1", 5000, ""),
        ] {
            let mut pending = Pending::new(sandbox.runtime(), &budget);
            for line in std::iter::once(first).chain(std::iter::repeat_n(middle, count)) {
                assert_eq!(pending.push(line), Ok(false), "{first}");
            }
            assert_eq!(pending.push(last), Ok(true), "{first}");
            assert!(pending.bytes_asked < 4 * pending.text.len(), "{first}");
        }
    }

    #[test]
    fn an_entry_that_runs_out_of_time_is_skipped_to_its_end() {
        let (sandbox, budget) = (Sandbox::new(), Budget::new().with_timeout(Duration::from_secs(1000)));
        let mut pending = Pending::new(sandbox.runtime(), &budget);
        assert_eq!(pending.push("if true {"), Ok(false));
        pending.spent = Duration::from_secs(1001);
        assert_eq!(pending.push("clear();").unwrap_err().kind(), ErrorKind::TimeLimit);
        assert_eq!([pending.push("clear();"), pending.push("}")], [Ok(false), Ok(true)]);
        assert_eq!(pending.into_text(), "");
    }
}
