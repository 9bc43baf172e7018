//! Running a whole closure, and making the next values of the layers from what it gives.

use rhai::Dynamic;

use super::lowering::Lowering;
use super::values::{Offset, Value, Whole};
use crate::model::stepping::{Mode, OpenCells};
use crate::model::vector::{Binary, Formula, Outputs};
use crate::model::{Layer, STATE};
use crate::script::compiler::translate::Program;

/// `inputs` are the values of the program's.
pub(in crate::script::compiler) fn lower(
    program: &Program,
    inputs: &[Dynamic],
    open: &OpenCells,
) -> Option<(Formula, Outputs)> {
    let mut lowering = Lowering::new(program, open);
    lowering.inputs =
        inputs.iter().map(|value| Value::of(&mut lowering.formula, value)).collect::<Option<_>>()?;
    let result = lowering.function(0, vec![Value::Cell((0, 0))])?;
    let places: Vec<(Layer, Offset)> = match open.mode {
        Mode::Block => [(0, 0), (1, 0), (0, 1), (1, 1)].map(|corner| (STATE, corner)).into(),
        _ => (0..open.shape.layers()).map(|layer| (layer, (0, 0))).collect(),
    };
    let new = lowering.each_kind(&[result], &mut |this, result| {
        let new = this.parts(&result[0], &places)?.into_iter().zip(&places).map(|(given, &(layer, cell))| {
            match given {
                Some(given) => this.each_kind(&[given], &mut |this, given| this.stored(layer, &given[0])),
                None => this.layer(layer, cell).number().map(Value::Float),
            }
        });
        Some(Value::Array(new.collect::<Option<Vec<_>>>()?.into()))
    })?;
    let Value::Array(new) = new else { return None };
    let mut values = Vec::new();
    for (new, &(layer, cell)) in new.iter().zip(&places) {
        if open.mode == Mode::Block || new.number() != lowering.layer(layer, cell).number() {
            values.push((layer, new.number()?));
        }
    }
    Some((lowering.formula, Outputs { values, unusual: lowering.unusual }))
}

impl Lowering<'_> {
    /// What a closure's result gives for each place, if anything.
    fn parts(&mut self, result: &Value, places: &[(Layer, Offset)]) -> Option<Vec<Option<Value>>> {
        let mut parts = vec![None; places.len()];
        match (self.opened(result)?, self.open.mode == Mode::Block) {
            (Value::Unit, _) => {}
            (Value::Array(states), true) if states.len() == 4 => {
                parts = states.iter().cloned().map(Some).collect()
            }
            (_, true) => return None,
            (Value::Map(entries), _) => {
                for (name, value) in entries.iter() {
                    parts[self.open.shape.layer_named(name)?] = Some(value.clone());
                }
            }
            (state, _) => parts[STATE] = Some(state),
        }
        Some(parts)
    }

    /// What a layer makes of a value, as a float.
    fn stored(&mut self, layer: Layer, value: &Value) -> Option<Value> {
        let whole = match *value {
            Value::Int(whole) => whole,
            Value::Float(_) if !self.open.shape.start(layer).is_whole() => return Some(value.clone()),
            Value::Float(number) => {
                let Value::Int(whole) = self.truncated(number, f64::NEG_INFINITY, f64::INFINITY) else {
                    return None;
                };
                self.unusual_unless(Binary::Equal, whole.id, number);
                whole
            }
            Value::Bool(mask) if layer == STATE => {
                Whole { id: self.formula.with_number(Binary::And, mask, 1.0), least: 0.0, most: 1.0 }
            }
            _ => match value.text().and_then(|name| self.open.shape.label.state_named(&name)) {
                Some(state) if layer == STATE => Whole::known(&mut self.formula, state.into()),
                _ => return self.fail(),
            },
        };
        Some(Value::Float(if layer == STATE { self.state_of(whole) } else { whole }.id))
    }
}
