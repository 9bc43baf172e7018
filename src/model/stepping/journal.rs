//! [`Journal`]: what a generation has overwritten so far, so that one which fails can be taken back.

use crate::model::cells::{Cells, RUN, words_in_run};
use crate::model::shape::{Layer, STATE};

#[derive(Default)]
pub(super) struct Journal {
    /// The runs of cells that have been written to, in order of their first write.
    pub runs: Vec<u32>,
    is_saved: Vec<bool>,
    /// For each layer, those runs as they were.
    saved: Vec<Vec<u64>>,
    /// For each layer that has been replaced whole: the old one, and how many runs had been saved by then.
    replaced: Vec<Option<(Vec<u64>, usize)>>,
    /// For each layer, one to fill next.
    spares: Vec<Vec<u64>>,
}

impl Journal {
    pub fn begin(&mut self, cells: &Cells) {
        let layers = cells.layers.len();
        self.is_saved.resize(cells.area().len() / RUN + 1, false);
        self.saved.resize(layers, Vec::new());
        self.replaced.resize(layers, None);
        self.spares.resize(layers, Vec::new());
    }

    /// Saves nothing from now on, so nothing can be taken back.
    pub fn give_up(&mut self, cells: &mut Cells) {
        self.is_saved.fill(true);
        cells.counts.take();
    }

    #[inline]
    pub fn before_write(&mut self, cells: &Cells, index: usize) {
        if !self.is_saved[index / RUN] {
            self.save(cells, index / RUN);
        }
    }

    #[cold]
    fn save(&mut self, cells: &Cells, run: usize) {
        self.is_saved[run] = true;
        self.runs.push(run as u32);
        for (layer, (saved, words)) in self.saved.iter_mut().zip(&cells.layers).enumerate() {
            saved.extend_from_slice(&words[run * words_in_run(layer)..][..words_in_run(layer)]);
        }
    }

    /// A layer to fill. Only the cleared cell after the last is sure to be right in it.
    pub fn spare(&mut self, cells: &Cells, layer: Layer) -> Vec<u64> {
        let spare = std::mem::take(&mut self.spares[layer]);
        if spare.is_empty() { cells.layers[layer].clone() } else { spare }
    }

    pub fn replace(&mut self, cells: &mut Cells, layer: Layer, new: Vec<u64>) {
        let old = std::mem::replace(&mut cells.layers[layer], new);
        match self.replaced[layer] {
            None => self.replaced[layer] = Some((old, self.runs.len())),
            Some(_) => self.spares[layer] = old,
        }
    }

    pub fn take_back(&mut self, cells: &mut Cells) {
        for (layer, words) in cells.layers.iter_mut().enumerate() {
            let mut count = self.runs.len();
            if let Some((old, saved_before)) = self.replaced[layer].take() {
                (*words, count) = (old, saved_before);
            }
            for (&run, saved) in self.runs[..count].iter().zip(self.saved[layer].chunks(words_in_run(layer)))
            {
                words[run as usize * saved.len()..][..saved.len()].copy_from_slice(saved);
            }
        }
    }

    /// Brings the counts of the states up to date after a generation, or drops them if counting afresh is as quick.
    pub fn recount(&self, cells: &mut Cells) {
        if self.replaced[STATE].is_some() || self.runs.len() > self.is_saved.len() / 4 {
            cells.counts.take();
        }
        if cells.counts.get().is_none() {
            return;
        }
        let saved = bytemuck::cast_slice::<u64, u8>(&self.saved[STATE]).chunks(RUN);
        for (&run, states) in self.runs.iter().zip(saved) {
            for (index, &old) in (run as usize * RUN..).zip(states) {
                let new = cells.bits(STATE, index) as u8;
                if new != old {
                    cells.recount(old, new);
                }
            }
        }
    }

    pub fn end(&mut self) {
        self.runs.drain(..).for_each(|run| self.is_saved[run as usize] = false);
        self.saved.iter_mut().for_each(Vec::clear);
        for (replaced, spare) in self.replaced.iter_mut().zip(&mut self.spares) {
            replaced.take().into_iter().for_each(|(old, _)| *spare = old);
        }
    }
}
