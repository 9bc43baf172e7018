//! [`Shape`]: what the cells of a model hold, and all else that its closures can ask for by name.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, bail};
use crate::rule::{Label, Neighborhood};
use crate::text::excerpt;

/// The states are layer 0, and the fields follow in their order.
pub(crate) type Layer = usize;
pub(crate) const STATE: Layer = 0;

/// What a cell has of its own, and so no field or parameter may be called.
pub(crate) const CELL_PROPERTIES: [&str; 13] =
    ["state", "x", "y", "generation", "neighbors", "n", "ne", "e", "se", "s", "sw", "w", "nw"];

/// It is stored as text, such as "3" or "3.0", which keeps its kind and every bit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) enum Number {
    Whole(i64),
    Real(f64),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Field {
    pub name: String,
    /// It also tells whether the field is whole.
    pub start: Number,
}

/// All three numbers are whole, or none is.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    Next,
    Block,
    /// Without `actors`, every cell has a turn.
    Act {
        order: Order,
        actors: Option<Vec<u8>>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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

    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Whole(number) => number as f64,
            Self::Real(number) => number,
        }
    }

    /// How a field stores it.
    #[inline]
    pub fn to_bits(self) -> u64 {
        match self {
            Self::Whole(number) => number as u64,
            Self::Real(number) => number.to_bits(),
        }
    }

    /// A number of the same kind as this one.
    #[inline]
    pub fn with_bits(self, bits: u64) -> Self {
        if self.is_whole() { Self::Whole(bits as i64) } else { Self::Real(f64::from_bits(bits)) }
    }
}

impl From<Number> for String {
    fn from(number: Number) -> Self {
        number.to_string()
    }
}

impl TryFrom<String> for Number {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let number = text.parse().map(Self::Whole).or_else(|_| text.parse().map(Self::Real));
        number.map_err(|_| Error::invalid(format!("`{}` is not a number", excerpt(&text))))
    }
}

impl Param {
    fn check(&self) -> Result<()> {
        let Self { name, start, least, most } = self;
        let is_in_order = match (*least, *start, *most) {
            (Number::Whole(least), Number::Whole(start), Number::Whole(most)) => {
                (least..=most).contains(&start)
            }
            (Number::Real(least), Number::Real(start), Number::Real(most)) if (most - least).is_finite() => {
                (least..=most).contains(&start)
            }
            _ => bail!("the parameter `{name}` needs three finite numbers of one kind"),
        };
        if !is_in_order {
            bail!(
                "the parameter `{name}` is {start}, which is not from {least} to {most}; \
                 the order is [value, least, most]"
            );
        }
        Ok(())
    }
}

impl Shape {
    pub const MAX_RANGE: usize = 500;
    /// Of fields, and likewise of parameters.
    pub const MAX_NAMES: usize = 256;

    /// Whether it keeps to the limits, and each name means one thing.
    pub(super) fn check(&self) -> Result<()> {
        if !(2..=256).contains(&self.states) {
            bail!("a rule has from 2 to 256 states, not {}", self.states);
        }
        if self.label.state_names.len().max(self.label.colours.len()) > self.states {
            bail!("the rule has more names or colors than its {} states", self.states);
        }
        if !(1..=Self::MAX_RANGE).contains(&self.range) {
            bail!("a rule's `range` is from 1 to {}, not {}", Self::MAX_RANGE, self.range);
        }
        if self.fields.len().max(self.params.len()) > Self::MAX_NAMES {
            bail!("a rule has at most {} fields, and as many parameters", Self::MAX_NAMES);
        }
        let fields = self.fields.iter().map(|field| ("field", field.name.as_str()));
        let names: Vec<_> =
            fields.chain(self.params.iter().map(|param| ("parameter", param.name.as_str()))).collect();
        for (index, &(kind, name)) in names.iter().enumerate() {
            let is_word = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
            if name.len() > 64 || !is_word || !name.trim_start_matches('_').starts_with(char::is_alphabetic) {
                bail!(
                    "a {kind} cannot be called `{}`; a name has up to 64 letters, digits and underscores, \
                     and starts with a letter",
                    excerpt(name)
                );
            }
            if CELL_PROPERTIES.contains(&name) {
                bail!("a {kind} cannot be called `{name}`, since every cell has c.{name} already");
            }
            if name == "tag" {
                bail!("a {kind} cannot be called `tag`, since every value in Rhai has a tag already");
            }
            if let Some((other, _)) = names[..index].iter().find(|(_, earlier)| *earlier == name) {
                bail!("`{name}` is the name of both a {other} and a {kind}");
            }
        }
        if let Some(field) = self.fields.iter().find(|field| !field.start.to_f64().is_finite()) {
            bail!("the field `{}` must start at a finite number, not {}", field.name, field.start);
        }
        self.params.iter().try_for_each(Param::check)
    }

    #[inline]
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
    #[inline]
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
