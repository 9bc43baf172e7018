//! Dense fields from afar. A dot that is lit by any one of its cells suits a sparse pattern, but would light nearly
//! all of a field, so there a dot shows what most of its cells are.

use super::drawable::Drawable;
use crate::int::Int;
use crate::rule::Rule;
use crate::tree::Window;

/// A pattern is dense if it fills this much of its bounds.
const DENSE: f64 = 1.0 / 3.0;
/// It is also dense if it fills the first of these, and lights the second of its dots.
const THIN_BUT_EVEN: [f64; 2] = [1.0 / 16.0, 0.75];
/// One that was dense stays so down to this part of those, or it would flicker between the two.
const LEEWAY: f64 = 0.8;
/// Anything smaller is an object, and not a field.
const LEAST_DOTS: f64 = 256.0;
/// Further out, a dot is too many levels above its cells.
const MAX_ZOOM: u32 = 24;

/// `inks` are those of the window's dots. Life is never a field, and marks only surround a pattern.
pub(crate) fn is_dense(cells: &dyn Drawable, window: &Window, inks: &[u8], was_dense: bool) -> bool {
    let may_be_field =
        |rule: &Rule| rule.label().is_of_model || *rule != Rule::default() && !rule.has_marks();
    let pattern = cells.as_pattern().filter(|pattern| pattern.rule().is_some_and(may_be_field));
    let Some((pattern, bounds)) = pattern.filter(|_| window.zoom <= MAX_ZOOM).zip(cells.extent()) else {
        return false;
    };
    let dots_in_view = |start: &Int, length: &Int, edge: &Int, dots: usize| {
        let dot = |cell: Int| Int((cell.0 >> window.zoom) - &edge.0).to_f64();
        (dot(start + length - 1.into()) + 1.0).clamp(0.0, dots as f64)
            - dot(start.clone()).clamp(0.0, dots as f64)
    };
    let dots = dots_in_view(&bounds.x, &bounds.width, &window.left, window.width)
        * dots_in_view(&bounds.y, &bounds.height, &window.top, window.height);
    let leeway = if was_dense { LEEWAY } else { 1.0 };
    let share = pattern.population().to_f64() / (bounds.width.to_f64() * bounds.height.to_f64()) / leeway;
    let lit = || inks.iter().filter(|&&ink| ink != 0).count() as f64 / dots / leeway;
    dots >= LEAST_DOTS && (share >= DENSE || share >= THIN_BUT_EVEN[0] && lit() >= THIN_BUT_EVEN[1])
}

/// What most cells of each dot are, which may be the ground.
pub(crate) fn commonest(cells: &dyn Drawable, window: &Window) -> Vec<u8> {
    cells.as_pattern().map_or_else(|| cells.inks(window), |pattern| pattern.planes.sample_commonest(window))
}

/// Likewise, unless that would leave nothing to see.
pub(crate) fn if_visible(cells: &dyn Drawable, window: &Window) -> Option<Vec<u8>> {
    Some(commonest(cells, window)).filter(|inks| inks.iter().any(|&ink| ink != 0))
}

/// The inks for a picture that has a pixel or more to each dot. It notes whether the cells are dense.
pub(crate) fn pixel_inks(cells: &dyn Drawable, window: &Window, inks: Vec<u8>, dense: &mut bool) -> Vec<u8> {
    *dense = window.zoom > 0 && is_dense(cells, window, &inks, *dense);
    dense.then(|| if_visible(cells, window)).flatten().unwrap_or(inks)
}
