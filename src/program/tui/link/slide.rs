//! [`Slide`]: a move of a parameter's slider, and the value that it leads to.

use crate::model::{Number, Param};

/// A slider has at least so many steps, and each of those has `FINE_STEPS`.
const STEPS: f64 = 100.0;
const FINE_STEPS: f64 = 10.0;

/// Steps count from the value that the board has by then, which the screen may not know yet.
#[derive(Clone, Copy)]
pub(crate) enum Slide {
    Steps(i64),
    FineSteps(i64),
    /// So far along, from 0 to 1.
    To(f64),
    ToStart,
}

impl Slide {
    /// A round number, unless it is an end of the range or the start.
    pub fn apply(self, param: &Param, value: Number) -> Number {
        let (least, most) = (param.least.to_f64(), param.most.to_f64());
        let rough = ((most - least) / STEPS * (1.0 + 1e-9)).max(1e-300);
        let power = rough.log10().floor();
        let sizes = [5.0, 2.0, 1.0].map(|digit| digit * 10f64.powf(power));
        let usual = sizes.into_iter().find(|&size| size <= rough).unwrap_or(rough);
        let step = if matches!(self, Self::FineSteps(_)) { usual / FINE_STEPS } else { usual };
        let step = if value.is_whole() { step.round().max(1.0) } else { step };
        // A value between two steps goes to the nearer one first.
        let place = value.to_f64() / step;
        let steps = match self {
            Self::Steps(by @ 0..) | Self::FineSteps(by @ 0..) => (place + 1e-6).floor() + by as f64,
            Self::Steps(by) | Self::FineSteps(by) => (place - 1e-6).ceil() + by as f64,
            Self::To(..=0.0) => return param.least,
            Self::To(1.0..) => return param.most,
            Self::To(share) => ((least + (most - least) * share) / step).round(),
            Self::ToStart => return param.start,
        };
        let tidy = crate::render::scale::tidy(steps * step) + 0.0;
        match tidy {
            _ if tidy <= least => param.least,
            _ if tidy >= most => param.most,
            _ if value.is_whole() => Number::Whole(tidy as i64),
            _ => Number::Real(tidy),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Number::{Real, Whole};
    use super::Slide::*;
    use super::*;

    #[test]
    fn values_are_round_and_within_the_range() {
        let (feed, heat) = ([0.035, 0.0, 0.1].map(Real), [2.269, 0.5, 5.0].map(Real));
        for ([start, least, most], slide, wanted) in [
            (feed, Steps(1), Real(0.036)),
            (feed, FineSteps(-1), Real(0.0349)),
            (feed, To(0.3001), Real(0.03)),
            (heat, Steps(1), Real(2.28)),
            (heat, Steps(-1), Real(2.26)),
            (heat, Steps(-999), Real(0.5)),
            (heat, ToStart, Real(2.269)),
            ([0.0, 0.0, 0.3333].map(Real), To(1.0), Real(0.3333)),
            ([1.0; 3].map(Real), Steps(1), Real(1.0)),
            ([3, 1, 8].map(Whole), FineSteps(1), Whole(4)),
            ([3, 0, 1000].map(Whole), Steps(1), Whole(10)),
            ([i64::MAX, i64::MIN, i64::MAX].map(Whole), Steps(1), Whole(i64::MAX)),
        ] {
            assert_eq!(slide.apply(&Param { name: "p".into(), start, least, most }, start), wanted);
        }
    }
}
