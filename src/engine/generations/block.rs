//! Stepping a 64×64 block of cells with states.

use crate::engine::kernel::{Job, Lanes, Stepper, step_block};
use crate::tree::Rows;

pub(super) struct Evolve<'a> {
    /// Each bit of the states, lowest first. There are from two to eight.
    pub bits: &'a mut [Rows],
    /// The cells that are not beyond a dead edge.
    pub may_live: &'a Rows,
    pub last_state: usize,
    pub generations: u64,
}

impl Job for Evolve<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, stepper: &mut S) {
        let may_live = L::load_block(self.may_live);
        let (mut low, mut high) = ([may_live; 2], [may_live; 6]);
        let high = &mut high[..self.bits.len() - 2];
        for (bit, rows) in low.iter_mut().chain(&mut *high).zip(&*self.bits) {
            *bit = L::load_block(rows);
        }
        let mut alive = low[0];
        for bit in low[1..].iter().chain(&*high) {
            for (alive, &bit) in alive.as_mut().iter_mut().zip(bit.as_ref()) {
                *alive = *alive & !bit;
            }
        }
        for _ in 0..self.generations {
            step_block(stepper, &mut alive, false);
            // Most rules have at most four states, and are worth a copy of the loop without the higher bits.
            if high.is_empty() {
                count_on::<L>(&mut alive, &may_live, &mut low, &mut [], self.last_state);
            } else {
                count_on::<L>(&mut alive, &may_live, &mut low, high, self.last_state);
            }
        }
        for (bit, rows) in low.iter().chain(&*high).zip(self.bits) {
            L::store_block(*bit, rows);
        }
    }
}

/// Moves each cell on to its next state. `alive` comes as the two-state rule would have it, and leaves as
/// the cells in state 1.
#[inline(always)]
fn count_on<L: Lanes>(
    alive: &mut L::Block,
    may_live: &L::Block,
    [ones, twos]: &mut [L::Block; 2],
    high: &mut [L::Block],
    last_state: usize,
) {
    // No state is higher than the last, so a cell that has all of its bits is in it.
    let lacks = [0, 1, 2, 3, 4, 5, 6, 7].map(|bit| (last_state as u64 >> bit & 1).wrapping_sub(1));
    for y in 0..64 / L::COUNT {
        let (one, two) = (ones.as_ref()[y], twos.as_ref()[y]);
        let (mut dying, mut is_last) = (two, (one | L::splat(lacks[0])) & (two | L::splat(lacks[1])));
        for (bit, &lacks) in high.iter().zip(&lacks[2..]) {
            dying = dying | bit.as_ref()[y];
            is_last = is_last & (bit.as_ref()[y] | L::splat(lacks));
        }
        let lives = alive.as_ref()[y] & may_live.as_ref()[y] & !dying;
        alive.as_mut()[y] = lives;
        // One is added to the cells that are born, and to the occupied ones that do not survive.
        let grows = (one | dying) ^ lives;
        ones.as_mut()[y] = (one ^ grows) & !is_last;
        twos.as_mut()[y] = (two ^ (grows & one)) & !is_last;
        let mut carry = grows & one & two;
        for bit in &mut *high {
            let before = bit.as_ref()[y];
            bit.as_mut()[y] = (before ^ carry) & !is_last;
            carry = carry & before;
        }
    }
}
