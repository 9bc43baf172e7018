//! Every form of a rule's logic against its table, on every instruction set.

use std::collections::HashMap;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::{BATCH, Lanes, Row, Stepper};
use crate::engine::kernel::{Job, Kernel, Simd};
use crate::rule::logic::Logic;
use crate::rule::{BlockRule, Rule, Table};

/// Steps each of the 512 blocks in each row of a batch.
struct EveryBlock {
    odd_generation: bool,
}

impl Job for EveryBlock {
    type Output = [Table; BATCH];

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, stepper: &mut S) -> Self::Output {
        let mut tables = [[false; 512]; BATCH];
        for (y, table) in tables.iter_mut().enumerate() {
            for first in (0..512).step_by(64 * L::COUNT) {
                let mut cells = [L::splat(0); 9];
                for cell in 0..9 {
                    cells[cell] = L::load(&cell_of_each_block(cell)[first / 64..]);
                }
                let mut rows = [Row::new(cells[7], !cells[2], cells[3]); BATCH + 2];
                for row in 0..3 {
                    rows[y + row] = Row::new(cells[3 * row], cells[3 * row + 1], cells[3 * row + 2]);
                }
                let mut words = [0; 8];
                stepper.step(&rows, self.odd_generation)[y].store(&mut words);
                for bit in 0..64 * L::COUNT {
                    table[first + bit] = words[bit / 64] >> (bit % 64) & 1 == 1;
                }
            }
        }
        tables
    }
}

fn cell_of_each_block(cell: usize) -> [u64; 8] {
    std::array::from_fn(|word| (0..64).map(|bit| ((64 * word as u64 + bit) >> (8 - cell) & 1) << bit).sum())
}

/// Steps each of the 512 blocks as part of a row, at every place in a word but its ends.
struct EveryBlockInRows {
    odd_generation: bool,
    table: Table,
}

impl Job for EveryBlockInRows {
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, stepper: &mut S) -> bool {
        let mut is_right = true;
        for block in 0..512 {
            let (lane, x) = (block % L::COUNT, block * 5 % 62);
            let mut rows = [[0; 8]; 3];
            for cell in 0..9 {
                rows[cell / 3][lane] |= (block as u64 >> (8 - cell) & 1) << (x + cell % 3);
            }
            let rows = [L::load(&rows[0]), L::load(&rows[1]), L::load(&rows[2])];
            let next = stepper.step_row(rows, self.odd_generation).words()[lane];
            is_right &= (next >> (x + 1) & 1 == 1) == self.table[block];
        }
        is_right
    }
}

fn check_rule(rule: &BlockRule) {
    for (simd, odd_generation) in Simd::supported().flat_map(|simd| [(simd, false), (simd, true)]) {
        let (kernel, table) = (Kernel { rule: rule.clone(), simd }, rule.stored_table(odd_generation));
        assert!(kernel.run(EveryBlock { odd_generation }) == [table; BATCH], "{rule} with {simd:?}");
        assert!(kernel.run(EveryBlockInRows { odd_generation, table }), "{rule} in rows with {simd:?}");
    }
}

/// Checks rules that treat blocks of one class alike, from sparse to full, and returns them.
fn check_rules(count: u32, class: fn(usize) -> usize) -> Vec<BlockRule> {
    let mut random = StdRng::seed_from_u64(1);
    let rules = (0..=count).map(|number| {
        let (density, mut fates) = (f64::from(number) / f64::from(count), HashMap::new());
        let rule = BlockRule::new(std::array::from_fn(|block| {
            *fates.entry(class(block)).or_insert_with(|| random.random_bool(density))
        }));
        check_rule(&rule);
        rule
    });
    rules.collect()
}

fn count_of<const NEIGHBOURS: usize>(block: usize) -> usize {
    (block & 0o020) + (block & NEIGHBOURS).count_ones() as usize
}

/// The least of a block's eight orientations.
fn shape_of(block: usize) -> usize {
    let moved = |block: usize, to: [usize; 9]| (0..9).map(|bit| (block >> bit & 1) << to[bit]).sum();
    let flips = [[2, 1, 0, 5, 4, 3, 8, 7, 6], [0, 3, 6, 1, 4, 7, 2, 5, 8]];
    (0..8).map(|turns| (0..turns).fold(block, |block, turn| moved(block, flips[turn % 2]))).min().unwrap()
}

#[test]
fn life_follows_its_table() {
    let life = Rule::life().block().unwrap().clone();
    assert!(matches!(life.logic(), Logic::Life));
    check_rule(&life);
}

#[test]
fn counting_rules_follow_their_tables() {
    let rules = check_rules(200, count_of::<0o757>);
    assert!(rules.iter().all(|rule| !matches!(rule.logic(), Logic::Tables(_))));
}

#[test]
fn hexagonal_and_von_neumann_rules_follow_their_tables() {
    let rules = [check_rules(60, count_of::<0o653>), check_rules(60, count_of::<0o252>)].concat();
    assert!(rules.iter().all(|rule| !matches!(rule.logic(), Logic::Tables(_))));
}

#[test]
fn isotropic_rules_follow_their_tables() {
    check_rules(100, shape_of);
}

#[test]
fn any_other_rule_follows_its_table() {
    check_rules(30, |block| block);
    check_rules(30, |block| block & 0o673);
}
