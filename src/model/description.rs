//! [`Description`]: a [`Definition`] as it is stored. Every later release must read what this one writes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::code::Code;
use super::definition::{Colors, Definition, Show, Start};
use super::shape::{Field, Number, Param, Phase, Shape};
use crate::error::{Result, bail};
use crate::rule::{Label, Neighborhood};
use crate::text::{excerpt, one_line};

const NEIGHBORHOODS: [(&str, Neighborhood); 3] = [
    ("moore", Neighborhood::Moore),
    ("von neumann", Neighborhood::VonNeumann),
    ("hexagonal", Neighborhood::Hexagonal),
];

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Description {
    name: Option<String>,
    states: usize,
    state_names: Vec<Option<String>>,
    colors: Vec<Option<[u8; 3]>>,
    neighborhood: String,
    range: usize,
    fields: Vec<Field>,
    params: Vec<Param>,
    phases: Vec<Phase>,
    show: Option<Shown>,
    code: Code,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Shown {
    field: String,
    colors: Colors,
    range: Option<[Number; 2]>,
}

impl Description {
    pub fn of(definition: &Definition) -> Self {
        let shape = &definition.shape;
        let shown = |show: &Show| Shown {
            field: shape.layer_names().nth(show.layer).unwrap_or_default().into(),
            colors: show.colors.clone(),
            range: show.range.map(|(low, high)| [low, high].map(Number::Real)),
        };
        let neighborhood = NEIGHBORHOODS.iter().find(|(_, own)| *own == shape.neighborhood);
        Self {
            name: shape.label.name.clone(),
            states: shape.states,
            state_names: shape.label.state_names.clone(),
            colors: shape.label.colours.clone(),
            neighborhood: neighborhood.map_or("", |(name, _)| name).into(),
            range: shape.range,
            fields: shape.fields.clone(),
            params: shape.params.clone(),
            phases: definition.phases.clone(),
            show: definition.show.as_ref().map(shown),
            code: definition.code.clone(),
        }
    }

    /// Trusts nothing in it.
    pub fn into_definition(self, start: Start) -> Result<Arc<Definition>> {
        let Self { name, states, state_names, colors, range, fields, params, phases, code, .. } = self;
        let Some(&(_, neighborhood)) = NEIGHBORHOODS.iter().find(|(name, _)| *name == self.neighborhood)
        else {
            bail!("there is no neighborhood `{}`", excerpt(&self.neighborhood))
        };
        let is_unfit = |name: &&String| name.len() > 1000 || one_line(name) != **name;
        if let Some(name) = state_names.iter().chain([&name]).flatten().find(is_unfit) {
            bail!("the name \"{}\" is not one short line", excerpt(name));
        }
        let label = Label { name, colours: colors, state_names, ..Label::default() };
        let shape = Shape { states, label, neighborhood, range, fields, params };
        let show = |Shown { field, colors, range }| -> Result<Show> {
            let Some(layer) = shape.layer_named(&field) else {
                bail!("there is no field `{}` to show", excerpt(&field))
            };
            Ok(Show { layer, colors, range: range.map(|[low, high]| (low.to_f64(), high.to_f64())) })
        };
        let show = self.show.map(show).transpose()?;
        Definition { shape: shape.into(), phases, show, code, start }.checked()
    }
}
