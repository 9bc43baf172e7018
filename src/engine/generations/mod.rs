//! Stepping Generations rules: the two-state kernel for the cells in state 1, and a bit-sliced counter.
//!
//! A patch is 48×48 cells: for each bit of the state, 48 words of 48 bits. With a border of eight cells it
//! makes the kernel's 64×64 block, which is stepped eight generations before the border is spoilt.

#[cfg(test)]
mod tests;

use super::Running;
use super::kernel::{Job, Kernel, Lanes, Stepper, step_block};
use super::patches::{self, Method, Piece, Round, Store, Update, bounds_of_bits, moved, widened};
use crate::error::Result;
use crate::geometry::{Cell, Rect, low_bits};
use crate::grid::Grid;
use crate::rule::Generations;
use crate::tree::{Planes, Rows, StateCanvas};

const BORDER: i64 = 8;
const SIDE: usize = 64 - 2 * BORDER as usize;

/// One bit of the states of a patch.
type Plane = [u64; SIDE];

pub(super) fn start(planes: &Planes, rule: &Generations, grid: Grid) -> Result<Box<dyn Running>> {
    let method = BitPlanes { kernel: Kernel::new(rule.base.clone()), last_state: rule.states - 1 };
    patches::start(method, planes, grid, "Generations")
}

struct BitPlanes {
    kernel: Kernel,
    last_state: usize,
}

#[derive(Default)]
struct Scratch {
    pieces: Vec<(usize, Piece)>,
    block: Vec<Rows>,
}

impl BitPlanes {
    fn bits(&self) -> usize {
        self.last_state.ilog2() as usize + 1
    }
}

impl Method for BitPlanes {
    type Word = u64;
    type Scratch = Scratch;

    const LONGEST_ROUND: u64 = BORDER as u64;

    fn states(&self) -> usize {
        self.last_state + 1
    }

    fn size(&self) -> Cell {
        (SIDE as i64, SIDE as i64)
    }

    fn length(&self) -> usize {
        self.bits() * SIDE
    }

    fn reach(&self) -> Cell {
        (1, 1)
    }

    fn effort(&self, _: Rect, round: Round) -> u64 {
        (100 + 25 * round.generations) * self.bits() as u64
    }

    fn update(
        &self,
        store: &Store<u64>,
        update: &mut Update<u64>,
        round: Round,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let (patch, Scratch { pieces, block }) = (&store.patches[update.patch], scratch);
        let window = widened(update.area, (round.generations as i64, round.generations as i64));
        let on_grid = moved(window, patch.corner);
        store.find_pieces(on_grid, pieces);
        block.clear();
        block.resize(self.bits(), [0; 64]);

        let inside = if store.layout.grid.has_dead_edges() { store.layout.clip(on_grid) } else { on_grid };
        let to_block = (BORDER - patch.corner.0, BORDER - patch.corner.1);
        let may_live = if inside == on_grid { &[u64::MAX; 64] } else { &mask(moved(inside, to_block)) };
        self.kernel.simd.vectorise(
            #[inline(always)]
            || {
                gather(store, pieces, (window.x + BORDER, window.y + BORDER), block);
                let (last_state, generations) = (self.last_state, round.generations);
                self.kernel.run(Evolve { bits: block, may_live, last_state, generations });
                let (before, after) = (patch.words.as_chunks().0, update.next.as_chunks_mut().0);
                (update.changed, update.gained) = keep_area(block, before, after, update.area);
            },
        );
        Ok(())
    }

    fn state(&self, words: &[u64], (x, y): Cell) -> u8 {
        words.chunks(SIDE).rev().fold(0, |state, plane| state << 1 | (plane[y as usize] >> x & 1) as u8)
    }

    fn set_state(&self, words: &mut [u64], (x, y): Cell, state: u8) {
        for (bit, plane) in words.chunks_mut(SIDE).enumerate() {
            plane[y as usize] = plane[y as usize] & !(1 << x) | u64::from(state >> bit & 1) << x;
        }
    }

    fn add_bit(&self, words: &mut [u64], bit: usize, leaf: &Rows, Piece { source, target, .. }: Piece) {
        let rows = &mut words[bit * SIDE + source.y as usize..][..source.height as usize];
        for (row, word) in rows.iter_mut().zip(&leaf[target.1 as usize..]) {
            *row |= (word >> target.0 & low_bits(source.width as usize)) << source.x;
        }
    }

    fn draw(&self, words: &[u64], corner: Cell, canvas: &mut StateCanvas) {
        words.chunks(SIDE).enumerate().for_each(|(bit, plane)| canvas.add_bit_block(bit, corner, plane));
    }

    fn count_states(&self, words: &[u64], counts: &mut [u64]) {
        count_among(&[u64::MAX; SIDE], words.as_chunks().0, 0, counts);
    }
}

/// Counts some cells, whose higher bits make `state`, by splitting them on each lower bit in turn.
fn count_among(cells: &Plane, lower: &[Plane], state: usize, counts: &mut [u64]) {
    let Some((plane, lower)) = lower.split_last() else {
        return counts[state] += cells.iter().map(|row| u64::from(row.count_ones())).sum::<u64>();
    };
    for (bit, flip) in [(0, u64::MAX), (1, 0)] {
        let part: Plane = std::array::from_fn(|y| cells[y] & (plane[y] ^ flip));
        if part.iter().any(|&row| row != 0) {
            count_among(&part, lower, 2 * state + bit, counts);
        }
    }
}

#[inline(always)]
fn mask<const ROWS: usize>(rect: Rect) -> [u64; ROWS] {
    let (mut rows, columns) = ([0; ROWS], low_bits(rect.width as usize) << rect.x);
    for (y, row) in rows.iter_mut().enumerate() {
        *row = if (y as u64).wrapping_sub(rect.y as u64) < rect.height as u64 { columns } else { 0 };
    }
    rows
}

/// Copies the pieces of a window into the block, where its top-left cell is at `start`.
#[inline(always)]
fn gather(store: &Store<u64>, pieces: &[(usize, Piece)], start: Cell, block: &mut [Rows]) {
    for &(number, Piece { source, target, .. }) in pieces {
        let (left, top) = (start.0 + target.0, (start.1 + target.1) as usize);
        let (columns, height) = (low_bits(source.width as usize), source.height as usize);
        let planes = store.patches[number].words.as_chunks::<SIDE>().0;
        for (rows, plane) in block.iter_mut().zip(planes) {
            let (rows, plane) = (&mut rows[top..][..height], &plane[source.y as usize..][..height]);
            let place = |word: u64| (word >> source.x & columns) << left;
            // Most pieces are as high as the border or the patch.
            let ((rows, last_rows), (words, last_words)) =
                (rows.as_chunks_mut::<8>(), plane.as_chunks::<8>());
            for (rows, &words) in rows.iter_mut().zip(words) {
                for y in 0..8 {
                    rows[y] |= place(words[y]);
                }
            }
            for (row, &word) in last_rows.iter_mut().zip(last_words) {
                *row |= place(word);
            }
        }
    }
}

/// Takes an area from the block, and the rest of the patch from what it was. Returns the rectangle around
/// the cells that changed, and how much the population grew.
#[inline(always)]
fn keep_area(block: &[Rows], before: &[Plane], after: &mut [Plane], area: Rect) -> (Option<Rect>, i64) {
    let area: Plane = mask(area);
    let (mut changed, mut was_occupied, mut is_occupied) = ([0; SIDE], [0; SIDE], [0; SIDE]);
    for ((rows, before), after) in block.iter().zip(before).zip(after) {
        for y in 0..SIDE {
            let difference = (rows[y + BORDER as usize] >> BORDER ^ before[y]) & area[y];
            after[y] = before[y] ^ difference;
            changed[y] |= difference;
            was_occupied[y] |= before[y];
            is_occupied[y] |= before[y] ^ difference;
        }
    }
    let count = |(was, is): (&u64, &u64)| i64::from(is.count_ones()) - i64::from(was.count_ones());
    (bounds_of_bits(&changed), was_occupied.iter().zip(&is_occupied).map(count).sum())
}

/// Steps a 64×64 block of cells with states.
struct Evolve<'a> {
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
