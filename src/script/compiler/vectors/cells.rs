//! What a cell has, as terms. Each gives what [`OpenCells`](crate::model::stepping::OpenCells) does.

use super::lowering::Lowering;
use super::values::{Offset, Value, Whole};
use crate::model::vector::{Binary, Id, LARGEST_LOADED, MAX_REACH, Source};
use crate::model::{Layer, Number, STATE, Weights};
use crate::script::compiler::cell::operation::CellOp;
use crate::script::compiler::primitives::Arithmetic;

impl Lowering<'_> {
    pub fn cell_op(&mut self, op: CellOp, values: &[Value]) -> Option<Value> {
        use Value::Int;
        let (open, [Value::Cell(cell) | Value::Neighbors(cell), rest @ ..]) = (self.open, values) else {
            return None;
        };
        let (cell, area) = (*cell, open.cells.area());
        let ones = || open.offsets.iter().map(|&offset| (offset, Number::Whole(1))).collect::<Vec<_>>();
        let around = |index: i64| moved(cell, *open.offsets.get(index as usize)?).map(Value::Cell);
        match (op, rest) {
            (CellOp::Get(layer, offset), _) => Some(self.layer(layer, moved(cell, offset)?)),
            (CellOp::Param(index), _) => Value::of(&mut self.formula, &open.params[index].into()),
            (CellOp::X, _) => Some(self.coordinate(Source::X, cell, area.width)),
            (CellOp::Y, _) => Some(self.coordinate(Source::Y, cell, area.height)),
            (CellOp::Generation, _) => {
                let id = self.formula.load(Source::Generation, (0, 0));
                Some(self.int(id, f64::NEG_INFINITY, f64::INFINITY))
            }
            (CellOp::At, &[Int(dx), Int(dy)]) => self.each_case(dx, &mut |this, dx| {
                this.each_case(dy, &mut |_, dy| {
                    moved(cell, (dx.try_into().ok()?, dy.try_into().ok()?)).map(Value::Cell)
                })
            }),
            (CellOp::Around, &[Int(index)]) => self.each_case(index, &mut |_, index| around(index)),
            (CellOp::Neighbor, &[Int(index)]) if area.wraps => {
                let index = self.within(index, 0.0, open.offsets.len() as f64 - 1.0);
                self.each_case(index, &mut |_, index| around(index))
            }
            (CellOp::IsInside, _) => Some(Value::Bool(self.is_inside(cell))),
            (CellOp::NeighborCount, _) if area.wraps => {
                Some(Int(Whole::known(&mut self.formula, open.offsets.len() as f64)))
            }
            (CellOp::NeighborCount, _) => self.sum(Source::IsInside, cell, &ones()),
            (CellOp::CountAlive, _) => self.sum(Source::IsAlive, cell, &ones()),
            (CellOp::Count, &[Int(state)]) => match self.state_of(state) {
                state if state.least == state.most => {
                    self.sum(Source::IsState(state.least as u8), cell, &ones())
                }
                state => self.neighbors_in(state, cell, false).and_then(|masks| self.count(&masks)),
            },
            (CellOp::Sum(layer), _) => self.sum(Source::Layer(layer), cell, &ones()),
            (CellOp::Laplacian(layer), _) => self.sum(Source::Layer(layer), cell, &Weights::LAPLACIAN),
            (CellOp::Weighted(layer, index), _) => {
                self.sum(Source::Layer(layer), cell, &self.program.weights[index].0)
            }
            (CellOp::Fraction, _) => Some(Value::Float(self.draw())),
            (CellOp::Chance, [chance]) => {
                let (chance, zero, drawn) = (chance.number()?, self.formula.number(0.0), self.draw());
                self.unusual_unless(Binary::AtMost, zero, chance);
                Some(Value::Bool(self.formula.binary(Binary::Less, drawn, chance)))
            }
            (CellOp::Between(has_last), &[Int(first), Int(end)]) => self.between(first, end, has_last),
            (CellOp::Pick, &[Int(state)]) => self.pick(state, cell),
            _ => None,
        }
    }

    pub fn is_same_cell(&self, a: Offset, b: Offset) -> bool {
        self.open.moved(Default::default(), a) == self.open.moved(Default::default(), b)
    }

    /// The range of a source, if it is whole.
    fn range(&self, source: Source) -> Option<(f64, f64)> {
        match source {
            Source::Layer(STATE) => Some((0.0, self.open.shape.states as f64 - 1.0)),
            Source::Layer(layer) => {
                self.open.shape.start(layer).is_whole().then_some((-LARGEST_LOADED, LARGEST_LOADED))
            }
            _ => Some((0.0, 1.0)),
        }
    }

    pub fn layer(&mut self, layer: Layer, cell: Offset) -> Value {
        let id = self.formula.load(Source::Layer(layer), cell);
        self.range(Source::Layer(layer)).map_or(Value::Float(id), |(least, most)| self.int(id, least, most))
    }

    fn coordinate(&mut self, source: Source, cell: Offset, side: usize) -> Value {
        let (id, beyond) =
            (self.formula.load(source, cell), if cell == (0, 0) { 0.0 } else { MAX_REACH.into() });
        // A block may start one cell outside.
        self.int(id, -1.0 - beyond, side as f64 + beyond)
    }

    fn is_inside(&mut self, cell: Offset) -> Id {
        if self.open.cells.area().wraps {
            return self.formula.mask(true);
        }
        let inside = self.formula.load(Source::IsInside, cell);
        self.formula.with_number(Binary::Equal, inside, 1.0)
    }

    pub fn state_of(&mut self, state: Whole) -> Whole {
        self.within(state, 0.0, self.open.shape.states as f64 - 1.0)
    }

    fn sum(&mut self, source: Source, cell: Offset, terms: &[(Offset, Number)]) -> Option<Value> {
        let range = self.range(source).filter(|_| terms.iter().all(|(_, weight)| weight.is_whole()));
        let terms: Vec<_> = terms.iter().map(|&(offset, weight)| (offset, weight.to_f64())).collect();
        let [gain, loss] =
            [f64::max, f64::min].map(|part| terms.iter().map(|term| part(term.1, 0.0)).sum::<f64>());
        let id = self.formula.sum(source, cell, terms, range.is_some())?;
        let Some((least, most)) = range else { return Some(Value::Float(id)) };
        // Otherwise a part of the sum might not be exact.
        ((gain - loss) * most <= Whole::LARGEST)
            .then(|| self.int(id, gain * least + loss * most, gain * most + loss * least))
    }

    /// For each neighbour, whether it is in a state.
    fn neighbors_in(&mut self, state: Whole, cell: Offset, must_be_inside: bool) -> Option<Vec<Id>> {
        let masks = self.open.offsets.iter().map(|&offset| {
            let other = moved(cell, offset)?;
            let own = self.formula.load(Source::Layer(STATE), other);
            let (is_same, is_inside) =
                (self.formula.binary(Binary::Equal, own, state.id), self.is_inside(other));
            Some(if must_be_inside { self.formula.binary(Binary::And, is_same, is_inside) } else { is_same })
        });
        masks.collect()
    }

    /// How many of the masks hold, up to each of them.
    fn running_counts(&mut self, masks: &[Id]) -> Vec<Id> {
        let counts = masks.iter().scan(None, |so_far, &mask| {
            let one = self.formula.with_number(Binary::And, mask, 1.0);
            *so_far = Some(so_far.map_or(one, |so_far| self.formula.binary(Binary::Add, so_far, one)));
            *so_far
        });
        counts.collect()
    }

    fn count(&mut self, masks: &[Id]) -> Option<Value> {
        self.running_counts(masks).pop().map(|count| self.int(count, 0.0, masks.len() as f64))
    }

    fn draw(&mut self) -> Id {
        let (x, before) = (self.formula.load(Source::X, (0, 0)), self.state.draws);
        self.state.draws = self.formula.with_number(Binary::Add, before, 1.0);
        self.formula.binary(Binary::Draw, before, x)
    }

    fn between(&mut self, first: Whole, end: Whole, has_last: bool) -> Option<Value> {
        let extra = Whole::known(&mut self.formula, u8::from(has_last).into());
        let Value::Int(span) = self.ints(Arithmetic::Subtract, end, first)? else { return None };
        let Value::Int(count) = self.ints(Arithmetic::Add, span, extra)? else { return None };
        let (count, drawn) = (self.within(count, 1.0, u32::MAX.into()), self.draw());
        let scaled = self.formula.binary(Binary::Multiply, drawn, count.id);
        let Value::Int(steps) = self.truncated(scaled, 0.0, count.most - 1.0) else { return None };
        self.ints(Arithmetic::Add, first, steps)
    }

    fn pick(&mut self, state: Whole, cell: Offset) -> Option<Value> {
        let (state, drawn) = (self.state_of(state), self.draw());
        let counts = self.neighbors_in(state, cell, true).map(|masks| self.running_counts(&masks))?;
        let rank = self.formula.binary(Binary::Multiply, drawn, *counts.last()?);
        self.open.offsets.iter().zip(counts).rev().try_fold(Value::Unit, |later, (&offset, count)| {
            let is_reached = self.formula.binary(Binary::Less, rank, count);
            Some(Value::chosen(&mut self.formula, is_reached, &Value::Cell(moved(cell, offset)?), &later))
        })
    }
}

/// Gives nothing if that is too far.
fn moved((x, y): Offset, (dx, dy): Offset) -> Option<Offset> {
    let near = |from: i32, by| from.checked_add(by).filter(|to| (-MAX_REACH..=MAX_REACH).contains(to));
    near(x, dx).zip(near(y, dy))
}
