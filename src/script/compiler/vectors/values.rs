//! [`Value`]: what a closure's value is, for all the cells at once.

use std::rc::Rc;

use rhai::{Array, Dynamic, ImmutableString, Map};

use crate::model::vector::{Formula, Id};

/// From the cell whose closure it is, to another.
pub(super) type Offset = (i32, i32);

#[derive(Clone)]
pub(super) enum Value {
    /// No cell gets here.
    Never,
    Unit,
    /// A mask.
    Bool(Id),
    Int(Whole),
    Float(Id),
    Cell(Offset),
    Neighbors(Offset),
    /// A string, an array or a map that all the cells have.
    Known(Rc<Dynamic>),
    Array(Rc<Vec<Value>>),
    /// In the order of the keys.
    Map(Rc<Vec<(ImmutableString, Value)>>),
    /// The first where the mask holds, and elsewhere the second, which is of another kind.
    Either(Id, Rc<[Value; 2]>),
}

/// A whole number as a float. For a cell that is not unusual, it lies in a range in which those are exact.
#[derive(Clone, Copy)]
pub(super) struct Whole {
    pub id: Id,
    pub least: f64,
    pub most: f64,
}

impl Whole {
    pub const LARGEST: f64 = (1u64 << 50) as f64;

    pub fn known(formula: &mut Formula, number: f64) -> Self {
        Self { id: formula.number(number), least: number, most: number }
    }

    /// The largest distance from 0.
    pub fn size(self) -> f64 {
        self.most.max(-self.least)
    }
}

impl Value {
    /// Gives nothing for a whole number that is too large for a float.
    pub fn of(formula: &mut Formula, value: &Dynamic) -> Option<Self> {
        if let Ok(number) = value.as_int() {
            let is_exact = (number as f64).abs() <= Whole::LARGEST;
            return is_exact.then(|| Self::Int(Whole::known(formula, number as f64)));
        }
        Some(match (value.as_float(), value.as_bool()) {
            (Ok(number), _) => Self::Float(formula.number(number)),
            (_, Ok(holds)) => Self::Bool(formula.mask(holds)),
            _ if value.is_unit() => Self::Unit,
            _ => Self::Known(value.flatten_clone().into()),
        })
    }

    /// With the items or the entries of a known array or map as values of their own.
    pub fn opened(&self, formula: &mut Formula) -> Option<Self> {
        let Self::Known(known) = self else { return Some(self.clone()) };
        if let Some(items) = known.read_lock::<Array>() {
            let items = items.iter().map(|item| Self::of(formula, item));
            return Some(Self::Array(items.collect::<Option<Vec<_>>>()?.into()));
        }
        let Some(map) = known.read_lock::<Map>() else { return Some(self.clone()) };
        let entries = map.iter().map(|(key, value)| Some((key.as_str().into(), Self::of(formula, value)?)));
        Some(Self::Map(entries.collect::<Option<Vec<_>>>()?.into()))
    }

    pub fn text(&self) -> Option<ImmutableString> {
        let Self::Known(known) = self else { return None };
        known.read_lock::<ImmutableString>().map(|text| text.clone())
    }

    /// The term of a number of either kind.
    pub fn number(&self) -> Option<Id> {
        match *self {
            Self::Int(Whole { id, .. }) | Self::Float(id) => Some(id),
            _ => None,
        }
    }

    /// Only what holds nothing but these is merged item by item, since shared parts could make that take for ever.
    fn is_flat(&self) -> bool {
        !matches!(self, Self::Array(_) | Self::Map(_))
    }

    /// One value where a mask holds, and the other elsewhere.
    pub fn chosen(formula: &mut Formula, mask: Id, then: &Self, otherwise: &Self) -> Self {
        match (then, otherwise) {
            (Self::Never, only) | (only, Self::Never) => only.clone(),
            _ if let Some(holds) = formula.known_mask(mask) => if holds { then } else { otherwise }.clone(),
            (Self::Unit, Self::Unit) => Self::Unit,
            (Self::Bool(a), Self::Bool(b)) => Self::Bool(formula.select(mask, *a, *b)),
            (Self::Float(a), Self::Float(b)) => Self::Float(formula.select(mask, *a, *b)),
            (Self::Int(a), Self::Int(b)) => {
                let id = formula.select(mask, a.id, b.id);
                Self::Int(Whole { id, least: a.least.min(b.least), most: a.most.max(b.most) })
            }
            (Self::Cell(a), Self::Cell(b)) | (Self::Neighbors(a), Self::Neighbors(b)) if a == b => {
                then.clone()
            }
            (Self::Known(a), Self::Known(b)) if Rc::ptr_eq(a, b) => then.clone(),
            (Self::Array(a), Self::Array(b)) if Rc::ptr_eq(a, b) => then.clone(),
            (Self::Either(m, a), Self::Either(n, b)) if m == n && Rc::ptr_eq(a, b) => then.clone(),
            (Self::Array(a), Self::Array(b)) if a.len() == b.len() && a.iter().all(Self::is_flat) => {
                Self::Array(Rc::new(
                    a.iter().zip(&**b).map(|(a, b)| Self::chosen(formula, mask, a, b)).collect(),
                ))
            }
            (Self::Map(a), Self::Map(b))
                if a.iter().map(|entry| &entry.0).eq(b.iter().map(|entry| &entry.0))
                    && a.iter().all(|entry| entry.1.is_flat()) =>
            {
                let both = a.iter().zip(&**b);
                Self::Map(Rc::new(
                    both.map(|(a, b)| (a.0.clone(), Self::chosen(formula, mask, &a.1, &b.1))).collect(),
                ))
            }
            _ => Self::Either(mask, [then.clone(), otherwise.clone()].into()),
        }
    }
}
