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
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Types {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
