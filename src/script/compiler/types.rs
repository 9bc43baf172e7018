//! [`Types`]: the set of types that a value may have.

use std::ops::{BitOr, BitOrAssign};

use rhai::Dynamic;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Types(u8);

impl Types {
    /// Of what never gives a value, such as `break`.
    pub const NONE: Self = Self(0);
    pub const UNIT: Self = Self(1);
    pub const BOOL: Self = Self(2);
    pub const INT: Self = Self(4);
    pub const FLOAT: Self = Self(8);
    /// Whatever must be copied and freed by Rhai, and a number that has been given a tag.
    pub const OTHER: Self = Self(16);
    pub const NUMBER: Self = Self(Self::INT.0 | Self::FLOAT.0);
    pub const ANY: Self = Self(31);
    /// A model's cell, and the array of its neighbours. `OTHER` takes their place in a set that has it.
    pub const CELL: Self = Self(32);
    pub const NEIGHBORS: Self = Self(64);
    pub const PLACES: Self = Self::CELL.or(Self::NEIGHBORS);
    /// Only for asking: it has something in common with every set but the empty one.
    pub const EVERY: Self = Self(127);

    pub const fn or(self, other: Self) -> Self {
        let both = self.0 | other.0;
        Self(if both & Self::OTHER.0 == 0 { both } else { both & Self::ANY.0 })
    }

    pub fn of(value: &Dynamic) -> Self {
        match () {
            _ if value.is_shared() || value.tag() != 0 => Self::OTHER,
            _ if value.is_int() => Self::INT,
            _ if value.is_float() => Self::FLOAT,
            _ if value.is_bool() => Self::BOOL,
            _ if value.is_unit() => Self::UNIT,
            _ => Self::OTHER,
        }
    }

    /// Whether they have a type in common.
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// Itself if it is one type of number or the like, and otherwise any, so that a function has few forms.
    pub fn simplified(self) -> Self {
        if self.0.count_ones() <= 1 || !self.has(Self::OTHER) { self } else { Self::ANY }
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.or(other)
    }
}

impl BitOrAssign for Types {
    fn bitor_assign(&mut self, other: Self) {
        *self = self.or(other);
    }
}
