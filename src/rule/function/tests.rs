//! Compiled functions against the same logic run on whole blocks.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::*;
use crate::rule::diagram::chance;

/// Asks a few questions, each chosen by the answers so far. A question below 9 is a cell, and any other a count.
fn wandering(seed: u64, states: usize, around: &[usize], mut ask: impl FnMut(usize) -> usize) -> u8 {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    for _ in 0..4 {
        let number = random.next_u64() as usize;
        let question =
            [4, around[number / 4 % around.len()], 9 + number / 4 % states, 9 + number / 4 % states]
                [number % 4];
        random = Xoshiro256PlusPlus::seed_from_u64(random.next_u64() ^ ask(question) as u64);
    }
    (random.next_u64() % states as u64) as u8
}

#[test]
fn any_mixture_of_cells_and_counts_compiles_to_what_it_says() {
    let shapes = [Neighborhood::Moore, Neighborhood::Hexagonal, Neighborhood::VonNeumann];
    for seed in 0..24 {
        let (states, shape) = (2 + seed as usize % 4, shapes[seed as usize % 3]);
        let around = shape.cells();
        let diagram = compile::<Error>(states, shape, |cell| {
            Ok(wandering(seed, states, around, |question| match question {
                0..9 => cell.get(question as i64 % 3 - 1, question as i64 / 3 - 1).into(),
                _ => cell.count(question as u8 - 9),
            }))
        })
        .unwrap()
        .unwrap();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        for round in 0..2000 {
            let block = [0; 9].map(|_| (random.next_u64() % (1 + round % states as u64)) as u8);
            let expected = wandering(seed, states, around, |question| match question {
                0..9 => block[question].into(),
                _ => around.iter().filter(|&&cell| usize::from(block[cell]) == question - 9).count(),
            });
            assert_eq!(diagram.result(&block), u32::from(expected), "seed {seed}, {block:?}");
        }
    }
}

#[test]
fn two_chances_are_independent_and_the_same_in_every_release() {
    let both =
        compile::<Error>(2, Neighborhood::Moore, |cell| Ok((cell.chance(0.5) && cell.chance(0.5)).into()))
            .unwrap()
            .unwrap();
    let key = chance::key(7, &3.into());
    let hits =
        (0..40_000).filter(|at| both.resolve(both.result(&[0; 9]), key, (at % 200, at / 200)) == 1).count();
    assert!(hits.abs_diff(10_000) < 300);
    assert_eq!(hits, 10_063);
}
