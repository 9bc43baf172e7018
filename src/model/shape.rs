//! [`Shape`]: what the cells of a model hold, and all else that its closures can ask for by name.

use crate::rule::{Label, Neighborhood};

/// The states are layer 0, and the fields follow in their order.
pub(crate) type Layer = usize;
pub(crate) const STATE: Layer = 0;

/// What a cell has of its own, and so no field or parameter may be called.
pub(crate) const CELL_PROPERTIES: [&str; 13] =
    ["state", "x", "y", "generation", "neighbors", "n", "ne", "e", "se", "s", "sw", "w", "nw"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Whole(i64),
    Real(f64),
}

#[derive(Clone, PartialEq)]
pub(crate) struct Field {
    pub name: String,
    /// It also tells whether the field is whole.
    pub start: Number,
}

/// All three numbers are whole, or none is.
#[derive(Clone, PartialEq)]
pub(crate) struct Param {
    pub name: String,
    pub start: Number,
    pub least: Number,
    pub most: Number,
}

#[derive(Clone)]
pub(crate) struct Shape {
    /// From 2 to 256.
    pub states: usize,
    /// The model's name, and the names and colours of its states.
    pub label: Label,
    pub neighborhood: Neighborhood,
    /// At least 1.
    pub range: usize,
    pub fields: Vec<Field>,
    pub params: Vec<Param>,
}

/// One of the things that happen in turn in a generation. Each has a closure.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Phase {
    Next,
    Block,
    /// Without `actors`, every cell has a turn.
    Act {
        order: Order,
        actors: Option<Vec<u8>>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Order {
    #[default]
    Shuffled,
    Random,
    Rows,
}

impl Number {
    pub fn is_whole(self) -> bool {
        matches!(self, Self::Whole(_))
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Self::Whole(number) => number as f64,
            Self::Real(number) => number,
        }
    }

    /// How a field stores it.
    pub fn to_bits(self) -> u64 {
        match self {
            Self::Whole(number) => number as u64,
            Self::Real(number) => number.to_bits(),
        }
    }

    /// A number of the same kind as this one.
    pub fn with_bits(self, bits: u64) -> Self {
        if self.is_whole() { Self::Whole(bits as i64) } else { Self::Real(f64::from_bits(bits)) }
    }
}

impl Shape {
    pub fn layers(&self) -> usize {
        1 + self.fields.len()
    }

    /// `"state"` is a field here.
    pub fn layer_named(&self, name: &str) -> Option<Layer> {
        self.layer_names().position(|own| own == name)
    }

    pub fn layer_names(&self) -> impl Iterator<Item = &str> {
        ["state"].into_iter().chain(self.fields.iter().map(|field| field.name.as_str()))
    }

    pub fn param_named(&self, name: &str) -> Option<usize> {
        self.params.iter().position(|param| param.name == name)
    }

    /// What a cleared cell has in a layer.
    pub fn start(&self, layer: Layer) -> Number {
        if layer == STATE { Number::Whole(0) } else { self.fields[layer - 1].start }
    }

    /// From a cell to each of its neighbours, row by row.
    pub fn offsets(&self) -> Vec<(i32, i32)> {
        let reach = self.range as i32;
        let is_near = |&(dx, dy): &(i32, i32)| match self.neighborhood {
            _ if (dx, dy) == (0, 0) => false,
            Neighborhood::Moore => true,
            Neighborhood::VonNeumann => dx.abs() + dy.abs() <= reach,
            Neighborhood::Hexagonal => (dx - dy).abs() <= reach,
        };
        (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy))).filter(is_near).collect()
    }

    /// Whether a closure that was compiled for one will do for the other.
    pub fn is_like(&self, other: &Self) -> bool {
        let kinds = |shape: &Self| -> Vec<_> {
            shape.params.iter().map(|param| (param.name.clone(), param.start.is_whole())).collect()
        };
        (self.states, self.neighborhood, self.range) == (other.states, other.neighborhood, other.range)
            && (&self.fields, &self.label.state_names) == (&other.fields, &other.label.state_names)
            && kinds(self) == kinds(other)
    }
}
