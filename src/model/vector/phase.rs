//! [`VectorPhase`]: running a formula over all the cells, in a band of rows for each thread.

use std::ops::Range;

use smallvec::SmallVec;

use super::exponential::ROUNDER;
use super::formula::{Formula, Id};
use super::fourier::Convolution;
use super::machine::{Row, cells_at_once};
use super::rows::{Sources, Workspace};
use super::tape::Tape;
use crate::budget;
use crate::engine::{Simd, pool};
use crate::error::Result;
use crate::model::shape::{Layer, STATE};
use crate::model::stepping::{Mode, OpenCells};

/// Cells times instructions. Less is not worth waking a thread for.
const WORK_FOR_THREAD: usize = 200_000;

/// What a formula is for.
pub(crate) struct Outputs {
    /// The new values of the layers that may change. For a block, the states of its four corners.
    pub values: Vec<(Layer, Id)>,
    /// A mask of the cells for which those may be wrong. Floats that are not finite count too.
    pub unusual: Id,
}

pub(crate) struct VectorPhase {
    formula: Formula,
    tape: Tape,
    layers: Vec<Layer>,
    may_be_unusual: bool,
    convolutions: Vec<Convolution>,
    /// One for each band so far.
    spaces: Vec<Workspace>,
    pub simd: Simd,
}

struct Band<'a> {
    rows: Range<usize>,
    space: &'a mut Workspace,
    /// Those rows of each layer that is filled.
    layers: Vec<&'a mut [u8]>,
    unusual: Result<Vec<usize>>,
}

impl VectorPhase {
    pub fn new(formula: Formula, Outputs { values, unusual }: Outputs, open: &OpenCells) -> Result<Self> {
        let area = open.cells.area();
        let may_be_unusual = formula.known_mask(unusual) != Some(false);
        let (mut layers, mut terms): (Vec<_>, Vec<_>) = values.into_iter().unzip();
        layers.dedup();
        terms.extend(may_be_unusual.then_some(unusual));
        let convolutions =
            formula.sums.iter().map(|sum| Convolution::new(sum, area)).collect::<Result<_>>()?;
        let is_real =
            |output: usize| layers.get(output).is_some_and(|&layer| !open.shape.start(layer).is_whole());
        let (tape, simd) = (Tape::of(&formula, &terms, is_real), Simd::best());
        Ok(Self { formula, tape, layers, may_be_unusual, convolutions, spaces: Vec::new(), simd })
    }

    /// Fills in the next values. Returns the rows that were unusual, which are left as they were.
    pub fn run(&mut self, open: &mut OpenCells) -> Result<Vec<usize>> {
        let (mut next, area) = (open.take_next(self.layers.iter().copied()), open.cells.area());
        let sources =
            Sources { cells: &open.cells, shape: &open.shape, generation: open.generation, sums: &[] };
        let mut convolutions = std::mem::take(&mut self.convolutions);
        let sums = convolutions.iter_mut().map(|convolution| convolution.run(&sources, self.simd));
        let outcome = sums.collect::<Result<Vec<_>>>().and_then(|sums| {
            let wanted =
                (area.len() * self.tape.instructions.len() / WORK_FOR_THREAD).clamp(1, budget::threads());
            let (height, mut spaces) = (area.height.div_ceil(wanted), std::mem::take(&mut self.spaces));
            spaces.resize_with(area.height.div_ceil(height), || {
                Workspace::new(&self.tape, area.width, cells_at_once(self.simd))
            });
            let band = |(space, top)| Band {
                rows: top..area.height.min(top + height),
                space,
                layers: Vec::new(),
                unusual: Ok(Vec::new()),
            };
            let mut bands: Vec<_> = spaces.iter_mut().zip((0..).step_by(height)).map(band).collect();
            for (layer, words) in &mut next {
                let parts =
                    bytemuck::cast_slice_mut(words).chunks_mut(height * area.width * cell_bytes(*layer));
                bands.iter_mut().zip(parts).for_each(|(band, part)| band.layers.push(part));
            }
            let (sources, shift) = (
                Sources { sums: &sums, ..sources },
                (open.mode == Mode::Block).then_some(open.generation & 1),
            );
            let (this, key) = (&*self, open.key);
            pool::for_each(&mut bands, |band| {
                band.unusual = this.simd.vectorise(
                    #[inline(always)]
                    || this.band(band, &sources, shift, key),
                )
            });
            let unusual = bands.into_iter().map(|band| band.unusual).collect::<Result<Vec<_>>>();
            self.spaces = spaces;
            unusual
        });
        self.convolutions = convolutions;
        open.put_next(next);
        Ok(outcome?.concat())
    }

    /// For blocks, `shift` is 1 if they start at odd coordinates.
    #[inline(always)]
    fn band(
        &self,
        band: &mut Band<'_>,
        sources: &Sources<'_>,
        shift: Option<i64>,
        key: u64,
    ) -> Result<Vec<usize>> {
        let (area, mut unusual) = (sources.cells.area(), Vec::new());
        let cells = area.width + shift.map_or(0, |shift| shift as usize);
        let fields: Vec<_> = self.tape.sources.iter().map(|&source| sources.field(source)).collect();
        band.space.reset(&self.tape);
        for (index, y) in band.rows.clone().enumerate() {
            budget::check()?;
            // Each row of a block works out all of it, at every cell, and keeps its own part.
            let (first_x, top) =
                shift.map_or((0, y as i64), |shift| (-shift, y as i64 - ((y as i64 + shift) & 1)));
            let mut is_usual = band.space.move_to(&self.tape, sources, (first_x, top));
            let mut rows = SmallVec::<[_; 8]>::new();
            for (&layer, rows_of_layer) in self.layers.iter().zip(&mut band.layers) {
                let bytes = area.width * cell_bytes(layer);
                rows.push(&mut rows_of_layer[index * bytes..][..bytes]);
            }
            let (inner, (space, [instructions, inner_instructions])) =
                (band.space.inner.clone(), band.space.parts());
            let (formula, outputs, top_y) =
                (&self.formula, &mut rows[..], area.along(0, top, area.height).into());
            let row = Row {
                formula,
                instructions,
                inner_instructions,
                inner,
                space,
                fields: &fields,
                outputs,
                cells,
                key,
                y: top_y,
            };
            is_usual &= row.run(self.simd);
            if self.may_be_unusual {
                let masks = band.space.outputs().nth(self.tape.outputs - 1).unwrap_or_default();
                is_usual &= masks[..cells].iter().fold(0, |any, mask| any | mask.to_bits()) == 0;
            }
            let mut outputs = band.space.outputs().skip(2 * (y as i64 - top) as usize);
            for (&layer, row) in self.layers.iter().zip(&mut rows) {
                let values = outputs.next().unwrap_or_default();
                if shift.is_some() {
                    let both = [values, outputs.next().unwrap_or_default()];
                    row.iter_mut()
                        .zip(-first_x as usize..)
                        .for_each(|(state, at)| *state = both[at & 1][at & !1] as u8);
                } else if sources.shape.start(layer).is_whole() {
                    store(values, row, layer);
                }
            }
            if !is_usual {
                unusual.push(y);
                for (&layer, row) in self.layers.iter().zip(rows) {
                    let old = bytemuck::cast_slice(&sources.cells.layers[layer]);
                    row.copy_from_slice(&old[y * row.len()..][..row.len()]);
                }
            }
        }
        Ok(unusual)
    }
}

fn cell_bytes(layer: Layer) -> usize {
    if layer == STATE { 1 } else { 8 }
}

/// For a layer of whole numbers.
#[inline(always)]
fn store(values: &[f64], row: &mut [u8], layer: Layer) {
    let whole = |value: f64| (value + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits());
    if layer == STATE {
        row.iter_mut().zip(values).for_each(|(state, &value)| *state = whole(value) as u8);
    } else {
        bytemuck::cast_slice_mut::<u8, u64>(row)
            .iter_mut()
            .zip(values)
            .for_each(|(bits, &value)| *bits = whole(value));
    }
}
