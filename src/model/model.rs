//! [`Model`]: a definition with its cells, parameters, generation and seed.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::cells::{Area, Cells};
use super::definition::{Definition, Stepper};
use super::shape::{Number, Shape};
use super::stepping::Conditions;
use crate::budget;
use crate::error::{Result, bail};
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::Rule;
use crate::text::{excerpt, grouped, near_miss};

/// Clones share their cells until one changes them, and may go to another thread. A call that fails changes nothing,
/// except that a step rests at the last whole generation.
#[derive(Clone)]
pub(crate) struct Model {
    definition: Arc<Definition>,
    cells: Arc<Cells>,
    /// Cells with the same version are the same.
    version: u64,
    params: Vec<Number>,
    generation: i64,
    seed: u64,
    grid: Grid,
    rule: Rule,
}

/// Keeps a model's code ready from one step to the next. Its clones share that, and any model may use it.
#[derive(Clone, Default)]
pub(crate) struct KeptStepper(Rc<Cell<Option<Started>>>);

struct Started {
    definition: Arc<Definition>,
    stepper: Box<dyn Stepper>,
    /// Of the cells that it last left.
    version: Option<u64>,
}

impl KeptStepper {
    fn with_started<T: Default>(&self, work: impl FnOnce(&mut Started) -> T) -> T {
        let mut started = self.0.take();
        let result = started.as_mut().map(work);
        self.0.set(started);
        result.unwrap_or_default()
    }

    pub fn has_started(&self, model: &Model) -> bool {
        self.with_started(|started| Arc::ptr_eq(&started.definition, &model.definition))
    }

    /// See [`Stepper::take_warnings`].
    pub fn take_warnings(&self) -> Vec<String> {
        self.with_started(|started| started.stepper.take_warnings())
    }

    /// Frees its memory, until the next step.
    pub fn release(&self) {
        self.0.take();
    }
}

fn new_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

impl Model {
    /// All cleared, at generation 0, with the parameters' own values.
    pub fn new(definition: Arc<Definition>, grid: Grid, seed: u64) -> Result<Self> {
        let cells = Cells::new(Area::of(grid)?, &definition.shape)?;
        Self::from_parts(definition, cells, 0, seed)
    }

    /// The cells must have been made for the definition's shape, and hold only what that allows.
    pub fn from_parts(definition: Arc<Definition>, cells: Cells, generation: i64, seed: u64) -> Result<Self> {
        let (shape, Area { width, height, wraps }) = (&definition.shape, cells.area());
        if generation < 0 {
            bail!("a generation is 0 or more, not {generation}");
        }
        Ok(Self {
            params: shape.params.iter().map(|param| param.start).collect(),
            grid: format!("{}{width},{height}", if wraps { 'T' } else { 'P' }).parse()?,
            rule: Rule::standing_for_model(shape.states, &shape.label)?,
            definition,
            cells: cells.into(),
            version: new_version(),
            generation,
            seed,
        })
    }

    /// The same cells under another definition, with its parameters' own values, unless it has other fields or fewer states.
    pub fn redefined(&self, definition: &Arc<Definition>, seed: u64) -> Result<Option<Self>> {
        let (old, new) = (self.shape(), &definition.shape);
        if new.fields != old.fields || new.states < old.states {
            return Ok(None);
        }
        let params = new.params.iter().map(|param| param.start).collect();
        let rule = Rule::standing_for_model(new.states, &new.label)?;
        Ok(Some(Self { definition: definition.clone(), params, seed, rule, ..self.clone() }))
    }

    pub fn definition(&self) -> &Arc<Definition> {
        &self.definition
    }

    pub fn shape(&self) -> &Arc<Shape> {
        &self.definition.shape
    }

    /// A rule with the model's name and states, which cannot be stepped.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// They are copied first if a clone shares them.
    pub(super) fn cells_mut(&mut self) -> Result<&mut Cells> {
        if Arc::strong_count(&self.cells) > 1 {
            self.reserve_copy()?;
        }
        self.version = new_version();
        Ok(Arc::make_mut(&mut self.cells))
    }

    fn reserve_copy(&self) -> Result<()> {
        let count = self.cells.area().len();
        budget::reserve(self.cells.bytes().into(), || {
            format!("a copy of the model's {} cells", grouped(count))
        })
    }

    /// Cells to work on, for [`set_cells`](Self::set_cells).
    pub fn copy_of_cells(&self) -> Result<Cells> {
        self.reserve_copy().map(|()| self.cells().clone())
    }

    /// They must have the area and the fields of its own.
    pub fn set_cells(&mut self, cells: Cells) {
        (self.cells, self.version) = (cells.into(), new_version());
    }

    pub fn generation(&self) -> i64 {
        self.generation
    }

    pub(super) fn set_generation(&mut self, generation: i64) {
        self.generation = generation;
    }

    /// What its chances fall by.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// In the order of the shape's.
    pub fn params(&self) -> &[Number] {
        &self.params
    }

    pub fn param(&self, name: &str) -> Result<Number> {
        Ok(self.params[param_index(self.shape(), name)?])
    }

    pub fn set_param(&mut self, name: &str, value: Number) -> Result<()> {
        let index = param_index(self.shape(), name)?;
        self.params[index] = checked_param(self.shape(), index, value)?;
        Ok(())
    }

    pub fn step(&mut self, generations: &Int, kept: &KeptStepper) -> Result<()> {
        if generations.is_negative() {
            bail!("cannot step {generations} generations: a model does not run backwards");
        }
        let Some(last) = generations.to_i64().and_then(|count| count.checked_add(self.generation)) else {
            bail!("a model's generations stay below 2^63");
        };
        budget::check()?;
        if last == self.generation {
            return Ok(());
        }
        let mut started = match kept.0.take().filter(|old| Arc::ptr_eq(&old.definition, &self.definition)) {
            Some(started) => started,
            None => {
                let stepper = (self.definition.start)(&self.definition)?;
                Started { definition: self.definition.clone(), stepper, version: None }
            }
        };
        let result = (self.generation..last).try_for_each(|_| self.step_once(&mut started));
        kept.0.set(Some(started));
        result
    }

    fn step_once(&mut self, started: &mut Started) -> Result<()> {
        budget::check()?;
        let are_new = started.version != Some(self.version);
        self.cells_mut()?;
        started.version = Some(self.version);
        let conditions = Conditions { generation: self.generation, seed: self.seed, params: &self.params };
        started.stepper.step(Arc::make_mut(&mut self.cells), are_new, conditions)?;
        self.generation += 1;
        Ok(())
    }
}

pub(crate) fn param_index(shape: &Shape, name: &str) -> Result<usize> {
    if let Some(index) = shape.param_named(name) {
        return Ok(index);
    }
    let known: Vec<_> = shape.params.iter().map(|param| param.name.as_str()).collect();
    let hint = match near_miss(name, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if known.is_empty() => "it has none".into(),
        None => format!("it has {}", known.join(", ")),
    };
    bail!("the model has no parameter `{}`; {hint}", excerpt(name))
}

/// The value as the kind of number that the parameter is.
pub(crate) fn checked_param(shape: &Shape, index: usize, value: Number) -> Result<Number> {
    let param = &shape.params[index];
    let (name, least, most) = (&param.name, param.least, param.most);
    let value = match (param.start, value) {
        (Number::Real(_), _) => Number::Real(value.to_f64()),
        (_, Number::Real(number)) if number.fract() == 0.0 && number.abs() < i64::MAX as f64 => {
            Number::Whole(number as i64)
        }
        (_, Number::Real(_)) => bail!("the parameter `{name}` is a whole number, not {value}"),
        _ => value,
    };
    let is_within = match (least, value, most) {
        (Number::Whole(least), Number::Whole(value), Number::Whole(most)) => (least..=most).contains(&value),
        _ => (least.to_f64()..=most.to_f64()).contains(&value.to_f64()),
    };
    if !is_within {
        bail!("the parameter `{name}` is from {least} to {most}, not {value}");
    }
    Ok(value)
}

impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Whole(number) => write!(f, "{number}"),
            Self::Real(number) => write!(f, "{number:?}"),
        }
    }
}
