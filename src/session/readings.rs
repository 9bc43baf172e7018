//! [`Readings`]: what was measured in each generation on the way to the present one.
//!
//! The rows are a list from the newest back, so a copy shares them all. That lets undo keep one with each moment,
//! and the view take one for each frame.

use std::sync::Arc;

use crate::int::Int;
use crate::model::Number;

/// What the allocator adds to a row, roughly, and the digits of its generation.
const ROW_OVERHEAD: usize = 80;

/// Generation 0 outlasts the others, but even it can be thinned away.
const ZEROS_OF_ZERO: u64 = 64;

#[derive(Clone)]
pub(crate) enum Reading {
    Missing,
    Number(Number),
    /// Beyond 64 bits.
    Big(Int),
    Numbers(Arc<[Number]>),
}

impl From<Int> for Reading {
    fn from(number: Int) -> Self {
        number.to_i64().map_or(Self::Big(number), |number| Self::Number(Number::Whole(number)))
    }
}

/// Each with its name.
pub(crate) type Values = Vec<(Arc<str>, Reading)>;

pub(crate) struct Row {
    pub generation: Int,
    pub values: Values,
    earlier: Option<Arc<Row>>,
    /// Of this row and all earlier ones.
    bytes: u64,
}

impl Row {
    pub fn value(&self, name: &str) -> Option<&Reading> {
        self.values.iter().find(|(own, _)| **own == *name).map(|(_, value)| value)
    }
}

/// A long list is dropped row by row, since recursion would overflow the stack.
impl Drop for Row {
    fn drop(&mut self) {
        let mut next = self.earlier.take();
        while let Some(mut row) = next.and_then(Arc::into_inner) {
            next = row.earlier.take();
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Readings {
    newest: Option<Arc<Row>>,
    /// Apart from the newest, only generations that are multiples of 2 to this power have rows.
    halvings: u64,
    /// Likewise for arrays, which would otherwise crowd out the numbers beside them.
    array_halvings: u64,
}

impl Readings {
    /// The newest first.
    pub fn rows(&self) -> impl Iterator<Item = &Row> + Clone {
        std::iter::successors(self.newest.as_deref(), |row| row.earlier.as_deref())
    }

    pub fn bytes(&self) -> u64 {
        self.newest.as_ref().map_or(0, |row| row.bytes)
    }

    /// Of all but the newest row.
    pub fn earlier_bytes(&self) -> u64 {
        self.rows().nth(1).map_or(0, |row| row.bytes)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.newest.as_ref().map(Arc::as_ptr) == other.newest.as_ref().map(Arc::as_ptr)
    }

    pub fn is_thinned(&self) -> bool {
        self.halvings + self.array_halvings > 0
    }

    /// Whatever was read from this generation on is not the board's past. Returns the bytes of what is dropped.
    pub fn note(&mut self, generation: Int, values: Values) -> u64 {
        let before = self.bytes();
        while let Some(row) = self.newest.as_ref().filter(|row| row.generation >= generation) {
            self.newest = row.earlier.clone();
        }
        let dropped = before - self.bytes();
        match self.newest.clone() {
            None => *self = Self::default(),
            Some(row) if self.is_thinned() => {
                self.newest = row.earlier.clone();
                self.push_thinned(&row);
            }
            Some(_) => {}
        }
        self.push(generation, values);
        dropped
    }

    fn push(&mut self, generation: Int, values: Values) {
        let size = size_of::<Row>() + ROW_OVERHEAD + size_of_val(&*values);
        let bytes = self.bytes() + size as u64 + array_bytes(&values);
        self.newest = Some(Row { generation, values, earlier: self.newest.take(), bytes }.into());
    }

    /// Adds what is to be kept of a row.
    fn push_thinned(&mut self, row: &Row) {
        let zeros = row.generation.0.trailing_zeros().unwrap_or(ZEROS_OF_ZERO);
        let thinned = |(name, value): &(Arc<str>, Reading)| match value {
            Reading::Numbers(_) if zeros < self.array_halvings => (name.clone(), Reading::Missing),
            _ => (name.clone(), value.clone()),
        };
        if zeros >= self.halvings {
            self.push(row.generation.clone(), row.values.iter().map(thinned).collect());
        }
    }

    /// Keeps every other array or row of those that were kept, now and from now on. They stay evenly spaced, so that a
    /// mean over them is fair.
    pub fn halve(&mut self) {
        let all = Self { newest: self.newest.take(), ..*self };
        let rows = Vec::from_iter(all.rows());
        let Some((newest, earlier)) = rows.split_first() else { return };
        if 2 * earlier.iter().map(|row| array_bytes(&row.values)).sum::<u64>() > all.earlier_bytes() {
            self.array_halvings += 1;
        } else {
            self.halvings += 1;
        }
        earlier.iter().rev().for_each(|row| self.push_thinned(row));
        self.push(newest.generation.clone(), newest.values.clone());
    }

    pub fn keep_newest(&mut self, count: usize) {
        let all = Self { newest: self.newest.take(), ..*self };
        let kept = Vec::from_iter(all.rows().take(count));
        kept.iter().rev().for_each(|row| self.push(row.generation.clone(), row.values.clone()));
    }
}

fn array_bytes(values: &Values) -> u64 {
    let bytes = |(_, value): &(_, Reading)| match value {
        Reading::Numbers(numbers) => size_of_val(&**numbers) as u64,
        _ => 0,
    };
    values.iter().map(bytes).sum()
}
