//! Values in a form that threads can share, from which any number of separate copies can be made.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;
use std::time::Instant;

use rhai::{Array, Blob, Dynamic, FnPtr, ImmutableString, Map, Module};

use crate::budget;
use crate::error::{Error, Result, bail};
use crate::int::Int;
use crate::pattern::Pattern;
use crate::script::failure::HINT;
use crate::script::internals::{Key, pointer_to};
use crate::script::values::{self, Point};

const MAX_DEPTH: usize = 1000;

pub(in crate::script) enum Packed {
    Unit,
    Int(i64),
    Float(f64),
    Text(Box<str>),
    Array(Box<[Packed]>),
    Map(Box<[(Key, Packed)]>),
    /// Its name, and what it has captured or been curried with.
    Function(Box<(Box<str>, Box<[Packed]>)>),
    /// A captured variable, by its index. Closures can share one, and it can hold itself.
    Captured(usize),
    Tagged(i32, Box<Packed>),
    /// Any other type that can cross threads.
    Plain(Box<dyn Fn() -> Dynamic + Send + Sync>),
    /// A value that cannot, by its index.
    Foreign(usize),
}

pub(in crate::script) struct Captured {
    pub value: Packed,
    pub is_constant: bool,
    /// The functions that hold it, each with the number of its parameter; or nothing for any other holder.
    pub holders: Vec<Option<(Box<str>, usize)>>,
}

#[derive(Default)]
pub(in crate::script) struct Packer {
    pub captured: Vec<Captured>,
    pub foreign: Vec<Dynamic>,
    /// How many values it has packed.
    pub count: usize,
    indices: HashMap<*const Dynamic, usize>,
}

impl Packer {
    pub fn pack(&mut self, value: &Dynamic) -> Result<Packed> {
        self.pack_at(value, 0)
    }

    /// The captured variables, if all that was packed can cross threads.
    pub fn into_portable(self) -> Result<Vec<Captured>> {
        if !self.foreign.is_empty() {
            bail!("an item of parallel_map cannot give back a range(...), or the like{HINT}give an array");
        }
        Ok(self.captured)
    }

    fn pack_at(&mut self, value: &Dynamic, depth: usize) -> Result<Packed> {
        budget::check_between_operations()?;
        if depth > MAX_DEPTH {
            bail!("a value that is nested more than {MAX_DEPTH} deep cannot be copied");
        }
        self.count += 1;
        let packed = if value.is_shared() {
            self.capture(value, None, depth)?
        } else if value.is_unit() {
            Packed::Unit
        } else if let Ok(number) = value.as_int() {
            Packed::Int(number)
        } else if let Ok(number) = value.as_float() {
            Packed::Float(number)
        } else if let Some(text) = value.read_lock::<ImmutableString>() {
            reserve(text.len())?;
            Packed::Text(text.as_str().into())
        } else if let Some(items) = value.read_lock::<Array>() {
            Packed::Array(collect(items.iter().map(|item| self.pack_at(item, depth + 1)))?.into())
        } else if let Some(map) = value.read_lock::<Map>() {
            let field = |(key, item): (&Key, _)| Ok((key.clone(), self.pack_at(item, depth + 1)?));
            Packed::Map(map.iter().map(field).collect::<Result<_>>()?)
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            let name = function.fn_name();
            let held = function.iter_curry().enumerate().map(|(parameter, value)| match value.is_shared() {
                true => self.capture(value, Some((name.into(), parameter)), depth + 1),
                false => self.pack_at(value, depth + 1),
            });
            Packed::Function(Box::new((name.into(), held.collect::<Result<_>>()?)))
        } else if let Some(packed) = PLAIN_TYPES.iter().find_map(|pack| pack(value)) {
            packed
        } else {
            self.foreign.push(value.clone());
            Packed::Foreign(self.foreign.len() - 1)
        };
        Ok(if value.tag() == 0 { packed } else { Packed::Tagged(value.tag(), packed.into()) })
    }

    fn capture(
        &mut self,
        variable: &Dynamic,
        holder: Option<(Box<str>, usize)>,
        depth: usize,
    ) -> Result<Packed> {
        let value = variable.read_lock::<Dynamic>().ok_or_else(|| {
            Error::invalid(format!(
                "the function has captured a variable whose method is running{HINT}\
                 write parallel_map(items, ...), not items.parallel_map(...)"
            ))
        })?;
        let next = self.captured.len();
        let index = *self.indices.entry(&raw const *value).or_insert(next);
        if index == next {
            self.captured.push(Captured {
                value: Packed::Unit,
                is_constant: value.is_read_only(),
                holders: Vec::new(),
            });
            self.captured[index].value = self.pack_at(&value, depth + 1)?;
        }
        self.captured[index].holders.push(holder);
        Ok(Packed::Captured(index))
    }
}

const PLAIN_TYPES: [fn(&Dynamic) -> Option<Packed>; 9] = [
    plain::<bool>,
    plain::<Pattern>,
    plain::<Point>,
    plain::<char>,
    plain::<Int>,
    plain::<Range<i64>>,
    plain::<RangeInclusive<i64>>,
    plain::<Blob>,
    plain::<Instant>,
];

fn plain<T: Clone + Send + Sync + 'static>(value: &Dynamic) -> Option<Packed> {
    let value = value.read_lock::<T>()?.clone();
    Some(Packed::Plain(Box::new(move || Dynamic::from(value.clone()))))
}

fn reserve(bytes: usize) -> Result<()> {
    budget::reserve(bytes as u128, || "a copy of the value".into())
}

/// Collects into a vector of exactly the right size, if there is room for one.
fn collect<T>(items: impl ExactSizeIterator<Item = Result<T>>) -> Result<Vec<T>> {
    reserve(items.len() * size_of::<T>())?;
    let mut all = Vec::with_capacity(items.len());
    for item in items {
        all.push(item?);
    }
    Ok(all)
}

/// Makes copies that share captured variables with each other, and with nothing else.
pub(in crate::script) struct Unpacker<'a> {
    captured: &'a [Captured],
    foreign: &'a [Dynamic],
    /// Where closures are defined.
    libraries: &'a [Rc<Module>],
    pub variables: HashMap<usize, Dynamic>,
    /// Has the last word on each function.
    pub finish_function: &'a dyn Fn(FnPtr) -> Dynamic,
}

impl<'a> Unpacker<'a> {
    pub fn new(captured: &'a [Captured], foreign: &'a [Dynamic], libraries: &'a [Rc<Module>]) -> Self {
        Self { captured, foreign, libraries, variables: HashMap::new(), finish_function: &Dynamic::from }
    }

    pub fn unpack(&mut self, packed: &Packed) -> Result<Dynamic> {
        budget::check_between_operations()?;
        Ok(match packed {
            Packed::Unit => Dynamic::UNIT,
            Packed::Int(number) => Dynamic::from_int(*number),
            Packed::Float(number) => Dynamic::from_float(*number),
            Packed::Text(text) => reserve(text.len()).map(|()| ImmutableString::from(&**text).into())?,
            Packed::Array(items) => Dynamic::from_array(self.unpack_all(items)?),
            Packed::Map(fields) => {
                let field = |(key, item): &(Key, _)| Ok((key.clone(), self.unpack(item)?));
                values::map_from(fields.iter().map(field).collect::<Result<_>>()?).into()
            }
            Packed::Function(function) => {
                let mut pointer = pointer_to(&function.0, self.libraries);
                pointer.set_curry(self.unpack_all(&function.1)?);
                (self.finish_function)(pointer)
            }
            Packed::Captured(index) => self.variable(*index)?,
            Packed::Tagged(tag, packed) => {
                let mut value = self.unpack(packed)?;
                value.set_tag(*tag);
                value
            }
            Packed::Plain(make) => make(),
            Packed::Foreign(index) => self.foreign[*index].clone(),
        })
    }

    fn unpack_all(&mut self, items: &[Packed]) -> Result<Array> {
        collect(items.iter().map(|item| self.unpack(item)))
    }

    fn variable(&mut self, index: usize) -> Result<Dynamic> {
        if let Some(variable) = self.variables.get(&index) {
            return Ok(variable.clone());
        }
        let variable = Dynamic::UNIT.into_shared();
        self.variables.insert(index, variable.clone());
        self.reset(index).map(|()| variable)
    }

    /// Gives a variable its packed value, if it has been made.
    pub fn reset(&mut self, index: usize) -> Result<()> {
        let Some(mut variable) = self.variables.get(&index).cloned() else { return Ok(()) };
        let Captured { value, is_constant, .. } = &self.captured[index];
        let value = self.unpack(value)?;
        if let Some(mut inner) = variable.write_lock::<Dynamic>() {
            *inner = if *is_constant { value.into_read_only() } else { value };
        }
        Ok(())
    }
}
