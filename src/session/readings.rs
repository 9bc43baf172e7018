//! [`Readings`]: what was measured in each generation on the way to the present one.
//!
//! The rows are a list from the newest back, so a copy shares them all. That lets undo keep one with each moment,
//! and the view take one for each frame.

use std::sync::Arc;

use crate::int::Int;
use crate::model::Number;

/// What the allocator adds to a row, roughly, and the digits of its generation.
const ROW_OVERHEAD: usize = 80;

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
    /// Apart from the newest, only the multiples of 2 to this power are kept.
    halvings: u64,
}

impl Readings {
    /// The newest first.
    pub fn rows(&self) -> impl Iterator<Item = &Row> + Clone {
        std::iter::successors(self.newest.as_deref(), |row| row.earlier.as_deref())
    }

    pub fn bytes(&self) -> u64 {
        self.newest.as_ref().map_or(0, |row| row.bytes)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.newest.as_ref().map(Arc::as_ptr) == other.newest.as_ref().map(Arc::as_ptr)
    }

    pub fn is_thinned(&self) -> bool {
        self.halvings > 0
    }

    /// Whatever was read from this generation on is not the board's past. Returns the bytes of what is dropped.
    pub fn note(&mut self, generation: Int, values: Values) -> u64 {
        let before = self.bytes();
        while let Some(row) = self.newest.as_ref().filter(|row| row.generation >= generation) {
            self.newest = row.earlier.clone();
        }
        let dropped = before - self.bytes();
        match &self.newest {
            None => self.halvings = 0,
            Some(row) if !self.keeps(row) => self.newest = row.earlier.clone(),
            Some(_) => {}
        }
        self.push(generation, values);
        dropped
    }

    fn keeps(&self, row: &Row) -> bool {
        row.generation.0.trailing_zeros().is_none_or(|zeros| zeros >= self.halvings)
    }

    fn push(&mut self, generation: Int, values: Values) {
        let own = |(_, value): &(_, Reading)| match value {
            Reading::Numbers(numbers) => size_of_val(&**numbers),
            _ => 0,
        };
        let size = size_of::<Row>() + size_of_val(&*values) + values.iter().map(own).sum::<usize>();
        let bytes = self.bytes() + (size + ROW_OVERHEAD) as u64;
        self.newest = Some(Row { generation, values, earlier: self.newest.take(), bytes }.into());
    }

    /// Keeps every other generation of those that were kept, now and from now on. They stay evenly spaced, so that a
    /// mean over them is fair.
    pub fn halve(&mut self) {
        self.halvings += 1;
        let all = self.clone();
        self.retain(|age, row| age == 0 || all.keeps(row));
    }

    /// `is_kept` is also told how many rows are newer.
    pub fn retain(&mut self, is_kept: impl Fn(usize, &Row) -> bool) {
        let all = Self { newest: self.newest.take(), ..*self };
        let kept = Vec::from_iter(all.rows().enumerate().filter(|&(age, row)| is_kept(age, row)));
        kept.iter().rev().for_each(|(_, row)| self.push(row.generation.clone(), row.values.clone()));
    }
}
