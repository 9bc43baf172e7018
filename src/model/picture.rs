//! A model as a picture: its shown field in shades, with its live states over them.

use std::cmp::Reverse;
use std::sync::OnceLock;

use super::definition::{Colors, Show};
use super::model::Model;
use super::shape::{Phase, STATE};
use crate::geometry::Bounds;
use crate::grid::Grid;
use crate::render::picture::distance;
use crate::render::scale::Scale;
use crate::render::{DARK_GROUND, Drawable, Palette, Rgb};
use crate::tree::{Planes, Window};

/// The other inks are kept for shades. Higher states are drawn as the last of these.
const MOST_STATES: usize = 224;
/// A dot of many cells is judged by some of them, so that its cost does not grow with the grid: by so many each way,
/// and by more than the least while all the window's stay within `WINDOW_SAMPLES`.
const SAMPLES: [usize; 2] = [3, 16];
const WINDOW_SAMPLES: usize = 1 << 18;
/// For states without colours of their own. Those least like the shades are taken first.
const STATE_COLOURS: [Rgb; 7] =
    [[255; 3], [255, 48, 48], [0, 230, 255], [255, 150, 0], [255, 64, 255], [0, 230, 0], [64, 96, 255]];

struct FieldPicture {
    model: Model,
    show: Show,
    scale: Scale,
    /// The live states, once a few have had to be found from afar.
    live: OnceLock<Planes>,
}

impl Model {
    /// The field that is drawn. Without `show` there is one only if the model says nothing of its states.
    pub fn shown(&self) -> Option<Show> {
        let (definition, shape) = (self.definition(), self.shape());
        let has_actors =
            definition.phases.iter().any(|phase| matches!(phase, Phase::Act { actors: Some(_), .. }));
        let is_described =
            |state| self.rule().state_name(state).is_some() || self.rule().color(state).is_some();
        let is_about_states = shape.states > 2 || has_actors || is_described(0) || is_described(1);
        let first_real = (1..shape.layers()).min_by_key(|&layer| shape.start(layer).is_whole());
        let usual = first_real.filter(|_| !is_about_states);
        definition.show.clone().or(usual.map(|layer| Show { layer, colors: Colors::default(), range: None }))
    }

    pub fn picture(&self) -> Box<dyn Drawable> {
        let Some(show) = self.shown() else { return Box::new(self.pattern()) };
        let name = self.shape().layer_names().nth(show.layer).unwrap_or_default().to_owned();
        let scale = match show.range {
            Some((low, high)) => Scale { name, low, high },
            None if show.layer == STATE => Scale { name, low: 0.0, high: (self.shape().states - 1) as f64 },
            None => {
                let start = self.shape().start(show.layer);
                let values =
                    self.cells().field(show.layer).iter().map(|&bits| start.with_bits(bits).to_f64());
                let (least, most) = values
                    .fold((f64::MAX, f64::MIN), |(least, most), value| (least.min(value), most.max(value)));
                Scale::around(name, least, most)
            }
        };
        Box::new(FieldPicture { model: self.clone(), show, scale, live: OnceLock::new() })
    }
}

impl Colors {
    /// So many colours, evenly spaced from one end to the other.
    pub fn shades(&self, count: usize) -> Vec<Rgb> {
        let shares = (0..count).map(|shade| shade as f64 / (count - 1) as f64);
        match self {
            Self::Named(name) => {
                let map = Self::map_named(name).unwrap_or(colorous::VIRIDIS);
                shares.map(|share| map.eval_continuous(share).into_array()).collect()
            }
            Self::Listed(stops) => {
                let between = |share: f64| {
                    let place = share * (stops.len() - 1) as f64;
                    let (from, to, part) =
                        (stops[place as usize], stops[place.ceil() as usize], place.fract());
                    [0, 1, 2]
                        .map(|i| (f64::from(from[i]) * (1.0 - part) + f64::from(to[i]) * part).round() as u8)
                };
                shares.map(between).collect()
            }
        }
    }
}

/// For each dot along a side, the cells that stand for it. Off the grid there are none.
fn samples(first: i64, dots: usize, zoom: u32, side: usize, most: usize) -> Vec<Vec<usize>> {
    let edge = |dot: i128| (dot << zoom.min(32)).clamp(0, side as i128) as usize;
    let of_dot = |dot: i128| {
        let (start, length) = (edge(dot), edge(dot + 1) - edge(dot));
        let count = length.min(most);
        (0..count).map(|index| start + (2 * index + 1) * length / (2 * count)).collect()
    };
    (i128::from(first)..).take(dots).map(of_dot).collect()
}

/// The live state that more than half have, by Boyer and Moore's vote.
fn live_majority(states: impl Iterator<Item = u8> + Clone) -> Option<u8> {
    let (leader, _) = states.clone().fold((0, 0), |(leader, lead), state| match lead {
        0 => (state, 1),
        _ => (leader, if state == leader { lead + 1 } else { lead - 1 }),
    });
    (leader != 0 && states.map(|state| if state == leader { 1 } else { -1 }).sum::<i32>() > 0)
        .then_some(leader)
}

impl FieldPicture {
    /// States that are shown as shades are not drawn again over themselves.
    fn states(&self) -> usize {
        if self.show.layer == STATE { 1 } else { self.model.shape().states.min(MOST_STATES) }
    }

    /// The states of a window's dots, if live cells are so few that samples would miss them.
    fn lone_states(&self, window: &Window) -> Option<Vec<u8>> {
        let cells = self.model.cells();
        let count = cells.area().len() as u64;
        let live = count - cells.count(0);
        let are_few = window.zoom > 0 && live > 0 && live <= (count >> (2 * window.zoom.min(30) + 2)).max(16);
        are_few.then(|| self.live.get_or_init(|| cells.planes()).sample(window))
    }
}

impl Drawable for FieldPicture {
    fn extent(&self) -> Option<Bounds> {
        self.model.grid().size().map(|(width, height)| Bounds::at_origin(width, height))
    }

    fn surface(&self) -> Option<Grid> {
        Some(self.model.grid())
    }

    fn palette(&self) -> Palette {
        let (rule, states) = (self.model.rule(), self.states());
        let shades = self.show.colors.shades(256 - states);
        let mut spare = STATE_COLOURS;
        spare
            .sort_by_cached_key(|&colour| Reverse(shades.iter().map(|&shade| distance(shade, colour)).min()));
        let colour = |state: usize| match rule.label().colours.get(state).copied().flatten() {
            None if state == 0 => Some(DARK_GROUND),
            None if states <= spare.len() + 1 => Some(spare[state - 1]),
            _ => rule.color(state as u8),
        };
        Palette {
            colours: (0..states).map(colour).chain(shades.into_iter().map(Some)).collect(),
            names: (0..states).map(|state| rule.state_name(state as u8).map(String::from)).collect(),
            has_marks: false,
            scale: Some(self.scale.clone()),
        }
    }

    fn inks(&self, window: &Window) -> Vec<u8> {
        let (cells, layer, first_shade) = (self.model.cells(), self.show.layer, self.states());
        let (area, kind) = (cells.area(), self.model.shape().start(layer));
        let most =
            (WINDOW_SAMPLES / (window.width * window.height).max(1)).isqrt().clamp(SAMPLES[0], SAMPLES[1]);
        let columns =
            samples(window.left.to_i64().unwrap_or(i64::MAX), window.width, window.zoom, area.width, most);
        let rows =
            samples(window.top.to_i64().unwrap_or(i64::MAX), window.height, window.zoom, area.height, most);
        let (states, lone) = (cells.states(), self.lone_states(window));
        let has_states = layer != STATE && cells.count(0) < area.len() as u64;
        let ink = |dot: usize, xs: &[usize], ys: &[usize]| {
            let (Some(x), Some(y)) = (xs.get(xs.len() / 2), ys.get(ys.len() / 2)) else { return 0 };
            let all = ys.iter().flat_map(|y| xs.iter().map(move |x| states[y * area.width + x]));
            let state = match &lone {
                Some(lone) => lone[dot],
                None if has_states && window.zoom > 0 => {
                    live_majority(all).unwrap_or(states[y * area.width + x])
                }
                None => states[y * area.width + x],
            };
            if state != 0 && layer != STATE {
                return state.min(first_shade as u8 - 1);
            }
            let (count, mut mean) = ((xs.len() * ys.len()) as f64, 0.0);
            for y in ys {
                for x in xs {
                    mean += kind.with_bits(cells.bits(layer, y * area.width + x)).to_f64() / count;
                }
            }
            first_shade as u8 + (self.scale.share(mean) * (255 - first_shade) as f64 + 0.5) as u8
        };
        let dots = rows.iter().flat_map(|ys| columns.iter().map(move |xs| (xs, ys)));
        dots.enumerate().map(|(dot, (xs, ys))| ink(dot, xs, ys)).collect()
    }

    fn rescale(&mut self, scale: &Scale) {
        if self.show.range.is_none() && scale.name == self.scale.name {
            self.scale = scale.clone();
        }
    }
}
