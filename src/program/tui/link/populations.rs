//! The populations that the view has seen, and their graph. Generations that it did not see are gaps.

use std::collections::VecDeque;

use crate::int::Int;
use crate::render::chart::{Chart, Series};
use crate::render::glyphs::Paper;

const MAX_SAMPLES: usize = 400;

/// After a jump that dwarfs all the rest, the graph starts afresh once it has this many samples.
const SAMPLES_AFTER_JUMP: usize = 20;

#[derive(Clone)]
struct Sample {
    generation: Int,
    population: Int,
}

/// In order of generation.
#[derive(Clone, Default)]
pub(crate) struct Populations(VecDeque<Sample>);

/// How far along a range a value is, from 0 to 1. Either may be too large for a float.
fn fraction(value: &Int, [least, most]: [&Int; 2]) -> f64 {
    Int(((value - least).0 << 32) / (most - least).max(1.into()).0).to_f64() / 2f64.powi(32)
}

impl Populations {
    /// Whatever was seen from this generation on is no longer the board's past.
    pub fn note(&mut self, generation: Int, population: Int) {
        let samples = &mut self.0;
        samples.truncate(samples.partition_point(|earlier| earlier.generation < generation));
        samples.push_back(Sample { generation, population });
        samples.drain(..samples.len().saturating_sub(MAX_SAMPLES));
        if let Some(landing @ 1..) = samples.len().checked_sub(SAMPLES_AFTER_JUMP) {
            let between = |from: usize, to: usize| (&samples[to].generation - &samples[from].generation).0;
            if between(landing - 1, landing) > between(landing, samples.len() - 1) * 10u8 {
                samples.drain(..landing);
            }
        }
    }

    /// The graph's rows, each as its axis and its curve. The last is the axis of generations.
    pub fn graph(&self, paper: Paper) -> Vec<(String, String)> {
        let populations = || self.0.iter().map(|sample| &sample.population);
        let (Some((first, last)), Some((least, most)), 2..) =
            (self.0.front().zip(self.0.back()), populations().min().zip(populations().max()), paper.rows)
        else {
            return Vec::new();
        };
        let (zero, one) = (Int::from(0), Int::from(1));
        let range = if least < most { [least, most] } else { [&zero, most.max(&one)] };
        let [low, high] = range.map(Int::abridged);
        let margin = low.len().max(high.len());
        let (columns, rows) = (paper.columns.saturating_sub(margin + 2).max(1), paper.rows - 1);
        let (mut x, mut values, mut before) = (Vec::new(), Vec::new(), (&first.generation, 0.0));
        for Sample { generation, population } in &self.0 {
            let column = fraction(generation, [&first.generation, &last.generation]) * (columns - 1) as f64;
            // A line joins two samples only if it has no room to say anything of generations between them.
            if column - before.1 > 1.0 && generation - before.0 > 1 {
                x.push(column);
                values.push(f64::NAN);
            }
            // Twice, so that one which stands alone is a dot like the rest, and not a mark.
            x.extend([column; 2]);
            values.extend([(1.0 - fraction(population, range)) * (rows - 1) as f64; 2]);
            before = (generation, column);
        }
        let chart = Chart { x, series: vec![Series { values, ..Series::default() }], ..Chart::default() };
        let plot = chart.plot((columns, rows), paper.unicode, &[(0, &high), (rows - 1, &low)], |place| place);

        let (corner, level) = if paper.unicode { ("└", "─") } else { ("+", "-") };
        let start = format!(" generation {} ", first.generation.abridged());
        let end = if self.0.len() > 1 { format!(" {}", last.generation.abridged()) } else { String::new() };
        let line = level.repeat(columns.saturating_sub(start.len() + end.len()));
        let foot = (format!("{:margin$} {corner}{start}{line}{end}", ""), String::new());
        plot.into_iter().flatten().chain([foot]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(samples: impl IntoIterator<Item = (Int, i64)>) -> Vec<String> {
        let mut seen = Populations::default();
        samples.into_iter().for_each(|(generation, population)| seen.note(generation, population.into()));
        let rows = seen.graph(Paper { columns: 24, rows: 3, unicode: false });
        rows.into_iter().map(|(axis, curve)| axis + curve.as_str()).collect()
    }

    #[test]
    fn a_jump_leaves_a_gap() {
        let rows =
            graph([(0, 2), (1, 2), (2, 2), (10, 8)].map(|(generation, cells)| (generation.into(), cells)));
        assert_eq!(rows, ["8 +                    .", "2 +.....", "  + generation 0 ---- 10"]);
    }

    #[test]
    fn the_steps_after_a_huge_jump_get_the_whole_width() {
        let far: Int = "2^2000".parse().unwrap();
        let later = (0..SAMPLES_AFTER_JUMP as i64).map(|step| (&far + &step.into(), 5));
        assert_eq!(graph([(0.into(), 9)].into_iter().chain(later))[0], format!("5 +{}", ".".repeat(21)));
    }
}
