//! Pictures for a terminal, in the kitty graphics protocol and as sixel.

pub(crate) mod kitty;
pub(crate) mod sixel;

use std::cmp::Reverse;
use std::ops::Range;

pub(crate) type Rgb = [u8; 3];

/// The columns and rows of some pixels.
pub(crate) type Part = [Range<usize>; 2];

pub(crate) struct Picture {
    pub width: usize,
    pub height: usize,
    pub palette: Vec<Rgb>,
    /// Places in the palette, in reading order.
    pub pixels: Vec<u16>,
}

/// The colours that a part is sent with.
struct Reduced {
    /// The commonest first.
    colours: Vec<Rgb>,
    /// Which of them stands for each colour of the picture's palette.
    places: Vec<u8>,
}

/// The square of how far apart two colours are.
pub(crate) fn distance(a: Rgb, b: Rgb) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

pub(crate) fn blend(from: Rgb, to: Rgb, percent: u16) -> Rgb {
    [0, 1, 2].map(|i| ((u16::from(from[i]) * (100 - percent) + u16::from(to[i]) * percent) / 100) as u8)
}

impl Picture {
    /// Keeps five bits of red, green and blue.
    pub fn from_colours(width: usize, colours: &[Rgb]) -> Self {
        let place = |colour: &Rgb| colour.iter().fold(0, |place, tint| place << 5 | u16::from(tint >> 3));
        let colour = |place: u32| [10, 5, 0].map(|shift| ((place >> shift & 31) * 255 / 31) as u8);
        let (palette, pixels) = ((0..1 << 15).map(colour).collect(), colours.iter().map(place).collect());
        Self { width, height: colours.len() / width, palette, pixels }
    }

    pub fn whole(&self) -> Part {
        [0..self.width, 0..self.height]
    }

    pub fn rows(&self, [columns, rows]: &Part) -> impl Iterator<Item = &[u16]> {
        rows.clone().map(|y| &self.pixels[y * self.width..][columns.clone()])
    }

    /// Chooses at most `most` colours, from 1 to 256.
    fn reduce(&self, part: &Part, most: usize) -> Reduced {
        // Counting in four lanes keeps a run of one colour from waiting on a single counter.
        let mut counts = vec![[0u32; 4]; self.palette.len()];
        for row in self.rows(part) {
            row.iter().enumerate().for_each(|(x, &pixel)| counts[usize::from(pixel)][x % 4] += 1);
        }
        let mut used: Vec<usize> = (0..counts.len()).filter(|&place| counts[place] != [0; 4]).collect();
        used.sort_by_key(|&place| Reverse(counts[place].iter().sum::<u32>()));
        let mut colours: Vec<Rgb> = used.iter().map(|&place| self.palette[place]).collect();
        let are_too_many = colours.len() > most;
        if are_too_many {
            colours = most_distinct(&colours, most);
        }
        let mut places = vec![0; counts.len()];
        for (own, place) in used.into_iter().enumerate() {
            let nearest = || (0..most).min_by_key(|&at| distance(colours[at], self.palette[place]));
            places[place] = if are_too_many { nearest().unwrap_or(0) } else { own } as u8;
        }
        Reduced { colours, places }
    }
}

/// The first colour, and then again and again the one least like those chosen, so that a rare one stays.
fn most_distinct(colours: &[Rgb], count: usize) -> Vec<Rgb> {
    let (mut chosen, mut gaps) = (vec![colours[0]], vec![u32::MAX; colours.len()]);
    for last in 0..count - 1 {
        gaps.iter_mut()
            .zip(colours)
            .for_each(|(gap, &colour)| *gap = distance(colour, chosen[last]).min(*gap));
        chosen.extend((0..colours.len()).max_by_key(|&at| gaps[at]).map(|at| colours[at]));
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_colour_outlasts_shades_of_a_common_one() {
        let palette = vec![[0, 0, 0], [9, 9, 9], [20, 20, 20], [255, 0, 0]];
        let picture = Picture { width: 8, height: 1, palette, pixels: vec![0, 0, 0, 1, 1, 2, 2, 3] };
        let Reduced { colours, places } = picture.reduce(&picture.whole(), 2);
        assert_eq!((colours, places), (vec![[0, 0, 0], [255, 0, 0]], vec![0, 0, 0, 1]));
    }
}
