//! [`VectorPhase`]: running a formula over all the cells, in a band of rows for each thread.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::exponential::ROUNDER;
use super::formula::{Formula, Id};
use super::fourier::Convolution;
use super::plan::{Kernel, Plan, Stretch};
use super::rows::{Lines, Rows, Sources};
use crate::budget;
use crate::engine::{Simd, pool};
use crate::error::Result;
use crate::model::shape::{Layer, STATE};
use crate::model::stepping::{Mode, OpenCells};

/// Cells times terms. Less is not worth waking a thread for.
const WORK_FOR_THREAD: usize = 200_000;

/// What a formula is for.
pub(crate) struct Outputs {
    /// The new values of the layers that may change. For a block, the states of its four corners.
    pub values: Vec<(Layer, Id)>,
    /// A mask of the cells for which those may be wrong. Floats that are not finite count too.
    pub unusual: Id,
}

pub(crate) struct VectorPhase {
    pub plan: Arc<Plan>,
    layers: Vec<Layer>,
    convolutions: Vec<Convolution>,
    /// One for each band so far.
    spaces: Vec<Workspace>,
    simd: Simd,
}

struct Workspace {
    rows: Rows,
    /// A row for each output. Only whole numbers pass through theirs.
    outputs: Vec<Vec<f64>>,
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
        let convolutions = formula.sums.iter().map(|sum| Convolution::new(sum, open.cells.area()));
        let convolutions = convolutions.collect::<Result<_>>()?;
        let outputs = values.iter().map(|&(layer, id)| (id, !open.shape.start(layer).is_whole())).collect();
        let (plan, mut layers): (_, Vec<_>) = (
            Plan::of(formula, outputs, unusual, open.cells.area().width),
            values.iter().map(|value| value.0).collect(),
        );
        layers.dedup();
        Ok(Self { plan: plan.into(), layers, convolutions, spaces: Vec::new(), simd: Simd::best() })
    }

    /// Fills in the next values. Returns the rows that were unusual, which are left as they were.
    pub fn run(&mut self, open: &mut OpenCells, kernel: Kernel<'_>) -> Result<Vec<usize>> {
        let (mut next, area) = (open.take_next(self.layers.iter().copied()), open.cells.area());
        let sources =
            Sources { cells: &open.cells, shape: &open.shape, generation: open.generation, sums: &[] };
        let mut convolutions = std::mem::take(&mut self.convolutions);
        let sums = convolutions.iter_mut().map(|convolution| convolution.run(&sources, self.simd));
        let outcome = sums.collect::<Result<Vec<_>>>().and_then(|sums| {
            let wanted = (area.len() * self.plan.terms.len() / WORK_FOR_THREAD).clamp(1, budget::threads());
            let (height, mut spaces) = (area.height.div_ceil(wanted), std::mem::take(&mut self.spaces));
            spaces.resize_with(area.height.div_ceil(height), || {
                // A row of blocks may start a cell early.
                let outputs = vec![vec![0.0; area.width + 1]; self.plan.outputs.len()];
                Workspace { rows: Rows::new(&self.plan, area.width + 1), outputs }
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
                    || this.band(band, &sources, shift, key, kernel),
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
        kernel: Kernel<'_>,
    ) -> Result<Vec<usize>> {
        let (area, mut unusual) = (sources.cells.area(), Vec::new());
        let (cells, Workspace { rows: around, outputs }) =
            (area.width + shift.unwrap_or(0) as usize, &mut *band.space);
        let stretches = stretches(cells, &self.plan, shift.is_none());
        around.reset();
        for (index, y) in band.rows.clone().enumerate() {
            if index % (1 + WORK_FOR_THREAD / (cells * self.plan.terms.len())) == 0 {
                budget::check()?;
            }
            // Each row of a block works out all of it, at every cell, and keeps its own part.
            let (first_x, top) =
                shift.map_or((0, y as i64), |shift| (-shift, y as i64 - ((y as i64 + shift) & 1)));
            let mut is_usual = around.move_to(sources, (first_x, top), &stretches[1]) && cells > 1;
            let (mut rows, mut lines) = (SmallVec::<[_; 8]>::new(), Lines::new());
            for (&layer, rows_of_layer) in self.layers.iter().zip(&mut band.layers) {
                let bytes = area.width * cell_bytes(layer);
                rows.push(&mut rows_of_layer[index * bytes..][..bytes]);
            }
            for (which, stretch) in stretches.iter().enumerate().filter(|(_, stretch)| !stretch.is_empty()) {
                around.lines(sources, top, stretch, which == 1, &mut lines);
                let (mut places, mut rows) = (SmallVec::<[_; 8]>::new(), rows.iter_mut());
                for (&(_, is_real), own) in self.plan.outputs.iter().zip(&mut *outputs) {
                    let row = rows
                        .next()
                        .filter(|_| is_real)
                        .map_or(&mut own[..], |row| bytemuck::cast_slice_mut(row));
                    places.push(&mut row[stretch.clone()]);
                }
                let (cells, y) = (stretch.len(), area.along(0, top, area.height).into());
                is_usual &= kernel(Stretch { cells, lines: &lines, outputs: &mut places, key, y });
            }
            let mut outputs = outputs.iter().map(Vec::as_slice).skip(2 * (y as i64 - top) as usize);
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

/// Cuts a row into three. The middle is empty, or else far enough from the ends to read fields in place. A row of one
/// cell is left out.
fn stretches(cells: usize, plan: &Plan, may_have_inner: bool) -> [Range<usize>; 3] {
    let end = plan.margin.max(plan.at_once);
    if may_have_inner && cells >= 4 * end {
        return [0..end, end..cells - end, cells - end..cells];
    }
    [0..if cells > 1 { cells } else { 0 }, 0..0, 0..0]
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
