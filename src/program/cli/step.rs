//! `step`.

use std::io::Write;

use serde_json::{Value, json};

use super::args::{Step, wrong_usage};
use super::options::Options;
use crate::error::{Error, Result, bail};
use crate::format::Format;
use crate::geometry::Bounds;
use crate::int::Int;
use crate::model::{Layer, Model, Number};
use crate::program::console;
use crate::program::console::summaries::table;
use crate::session::World;
use crate::text::grouped;

pub(super) fn step(step: &Step, options: &Options) -> Result<()> {
    let prints_rle = step.output.as_ref().is_some_and(|path| path.as_os_str() == "-");
    if prints_rle && step.json {
        wrong_usage("`-o -` and --json cannot share standard output");
    }
    let mut board = options.open(&step.pattern)?;
    // A wrong extension must be found before the work, not after it.
    let file = step.output.as_ref().filter(|_| !prints_rle);
    file.iter().try_for_each(|path| board.whole_snapshot().check_name(path))?;
    if prints_rle && board.model().is_some() {
        bail!("`-o -` prints RLE, which cannot hold a model; write it to a file that ends in .npz");
    }
    let stepped = board.step(step.generations.clone());
    board.stepper().take_warnings().iter().for_each(|warning| console::warn(warning));
    stepped.map_err(|error| match error.is_stop() {
        true => Error::new(error.kind(), format!("{error}, at generation {}", grouped(board.generation()))),
        false => error,
    })?;
    if prints_rle {
        let pattern = board.snapshot();
        Format::Rle.warning(&pattern).iter().for_each(|warning| console::warn(warning));
        return Format::Rle.write(&pattern, &mut Output, false);
    }
    if let Some(path) = file {
        board.whole_snapshot().save(path)?.iter().for_each(|warning| console::warn(warning));
    }
    console::print(&if step.json { summary_json(&board)?.to_string() } else { table(&summary(&board)) });
    Ok(())
}

/// Standard output, which ends the process when it fails.
struct Output;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        console::check_output(std::io::stdout().write_all(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// A bare integer of any length.
pub(super) fn number(value: &Int) -> Value {
    value.to_string().parse().map_or(Value::Null, Value::Number)
}

pub(super) fn summary_json(board: &World) -> Result<Value> {
    let bounds = board.bounds().map(|Bounds { x, y, width, height }| {
        json!({"x": number(&x), "y": number(&y), "width": number(&width), "height": number(&height)})
    });
    let mut summary = json!({
        "generation": number(&board.generation()),
        "population": number(&board.population()),
        "rule": board.rule().to_string(),
        "grid": board.grid().to_string(),
        "bounds": bounds,
    });
    if board.rule().states() > 2 {
        let count = |state: usize| Ok((state.to_string(), number(&board.population_of(state as u8)?)));
        summary["states"] = Value::Object((1..board.rule().states()).map(count).collect::<Result<_>>()?);
    }
    if let Some(model) = board.model() {
        let value = |number: Number| match number {
            Number::Whole(number) => json!(number),
            Number::Real(number) => json!(number),
        };
        let field = |(layer, name)| {
            let [least, mean, most] = spread(model, layer).map(value);
            (name, json!({"min": least, "mean": mean, "max": most}))
        };
        summary["fields"] = model.shape().layer_names().enumerate().skip(1).map(field).collect();
        summary["params"] = params(model).map(|(name, number)| (name, value(number))).collect();
    }
    Ok(summary)
}

/// A field's least value, its mean and its most.
fn spread(model: &Model, layer: Layer) -> [Number; 3] {
    let (start, bits) = (model.shape().start(layer), model.cells().field(layer));
    let values = || bits.iter().map(|&bits| start.with_bits(bits));
    let order = |a: &Number, b: &Number| match (a, b) {
        (Number::Whole(a), Number::Whole(b)) => a.cmp(b),
        _ => a.to_f64().total_cmp(&b.to_f64()),
    };
    let [least, most] = [values().min_by(order), values().max_by(order)].map(|end| end.unwrap_or(start));
    // A power of two changes no digits, and keeps the sum finite.
    let scale = bits.len().next_power_of_two() as f64;
    let mean = values().map(|value| value.to_f64() / scale).sum::<f64>() / bits.len() as f64 * scale;
    [least, Number::Real(mean.clamp(least.to_f64(), most.to_f64())), most]
}

fn params(model: &Model) -> impl Iterator<Item = (&str, Number)> {
    model.shape().params.iter().map(|param| param.name.as_str()).zip(model.params().iter().copied())
}

pub(super) fn summary(board: &World) -> Vec<(&'static str, String)> {
    let bounds = board.bounds().map(|Bounds { x, y, width, height }| {
        format!("{} x {} at ({x}, {y})", grouped(width), grouped(height))
    });
    let mut rows = vec![
        ("generation", grouped(board.generation())),
        ("population", grouped(board.population())),
        ("bounds", bounds.unwrap_or("none".into())),
        ("rule", format!("{} on the {}", board.rule(), board.grid().describe())),
    ];
    if let Some(model) = board.model() {
        for (layer, name) in model.shape().layer_names().enumerate().skip(1) {
            let [least, mean, most] = spread(model, layer);
            rows.push(("field", format!("{name} from {least} to {most}, mean {mean}")));
        }
        rows.extend(params(model).map(|(name, value)| ("parameter", format!("{name} = {value}"))));
    }
    rows
}
