//! An exponential function that has no branch and no call, so that it can be done as vectors.

use super::formula::{Binary, Formula, Id, Unary};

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

impl Formula {
    /// It is within the last bit, and the same on every processor.
    pub fn exp(&mut self, x: Id) -> Id {
        let [least, most, one] = [-746.0, 710.0, 1.0].map(|number| self.number(number));
        // In this order, NaN stays what it is.
        let x = self.binary(Binary::Max, least, x);
        let x = self.binary(Binary::Min, most, x);
        let twos = self.rounded(x, std::f64::consts::LOG2_E);
        let rest = LN_2.into_iter().fold(x, |rest, part| {
            let part = self.number(-part);
            self.plus_product(rest, twos, part)
        });
        // In pairs, so that the steps need not wait for each other.
        let square = self.binary(Binary::Multiply, rest, rest);
        let (mut parts, mut power) = (SERIES.map(|factor| self.number(factor)).to_vec(), rest);
        while parts.len() > 1 {
            let pairs = parts
                .chunks(2)
                .map(|pair| pair.get(1).map_or(pair[0], |&b| self.plus_product(pair[0], b, power)));
            (parts, power) = (pairs.collect(), self.binary(Binary::Multiply, power, power));
        }
        let beyond_one = self.plus_product(rest, square, parts[0]);
        // Each half of the power of two is a normal float, even where the whole is none.
        let half = self.rounded(twos, 0.5);
        let (halves, near_one) =
            ([half, self.binary(Binary::Subtract, twos, half)], self.binary(Binary::Add, one, beyond_one));
        halves.into_iter().fold(near_one, |so_far, twos| {
            let biased = self.with_number(Binary::Add, twos, ROUNDER + 1023.0);
            let power = self.unary(Unary::AsExponent, biased);
            self.binary(Binary::Multiply, so_far, power)
        })
    }

    fn plus_product(&mut self, start: Id, a: Id, b: Id) -> Id {
        let product = self.binary(Binary::Multiply, a, b);
        self.binary(Binary::Add, start, product)
    }

    /// The whole number that is nearest to a product.
    fn rounded(&mut self, x: Id, factor: f64) -> Id {
        let [rounder, factor] = [ROUNDER, factor].map(|number| self.number(number));
        let large = self.plus_product(rounder, x, factor);
        self.binary(Binary::Subtract, large, rounder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_systems() {
        let exp = |x| {
            let mut formula = Formula::default();
            let x = formula.number(x);
            let result = formula.exp(x);
            formula.known(result).unwrap()
        };
        for x in
            (-7600..7200).map(|step| f64::from(step) * 0.100_01).chain([0.0, 1e-300, f64::INFINITY, f64::MIN])
        {
            assert!(exp(x).to_bits().abs_diff(x.exp().to_bits()) <= 1, "{x}");
        }
        assert!(exp(f64::NAN).is_nan());
    }
}
