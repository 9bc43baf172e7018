//! An exponential function that has no branch and no call, so that a loop over it becomes vectors.

/// Adding this rounds a float to a whole number, and leaves that in its low bits.
pub(super) const ROUNDER: f64 = (3u64 << 51) as f64;

/// The logarithm of 2 in two parts, of which the first has so few bits that its multiples are exact.
const LN_2: [f64; 2] = [f64::from_bits(0x3fe6_2e42_fee0_0000), f64::from_bits(0x3dea_39ef_3579_3c76)];

/// One over the factorials from 2! on. The next is too small to matter.
const SERIES: [f64; 12] = {
    let (mut series, mut factorial, mut index) = ([0.0; 12], 1.0, 0);
    while index < series.len() {
        factorial *= (index + 2) as f64;
        series[index] = 1.0 / factorial;
        index += 1;
    }
    series
};

/// It is within the last bit, and the same on every processor.
#[inline(always)]
pub(super) fn exp(x: f64) -> f64 {
    let x = x.clamp(-746.0, 710.0);
    let twos = (x * std::f64::consts::LOG2_E + ROUNDER) - ROUNDER;
    let rest = (x - twos * LN_2[0]) - twos * LN_2[1];
    // In pairs, so that the steps need not wait for each other.
    let (square, pair) = (rest * rest, |index: usize| SERIES[index] + SERIES[index + 1] * rest);
    let fourth = square * square;
    let tail = (pair(0) + pair(2) * square)
        + ((pair(4) + pair(6) * square) + (pair(8) + pair(10) * square) * fourth) * fourth;
    // Each half of the power of two is a normal float, even where the whole is none.
    let half = (twos * 0.5 + ROUNDER) - ROUNDER;
    let power = |twos: f64| f64::from_bits((twos + (ROUNDER + 1023.0)).to_bits() << 52);
    (1.0 + (rest + square * tail)) * power(half) * power(twos - half)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_systems() {
        for x in (-76_000..72_000).map(|step| f64::from(step) * 0.010_01).chain([
            0.0,
            1e-300,
            f64::INFINITY,
            f64::MIN,
        ]) {
            assert!(exp(x).to_bits().abs_diff(x.exp().to_bits()) <= 1, "{x}");
        }
        assert!(exp(f64::NAN).is_nan());
    }
}
