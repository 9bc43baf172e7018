//! Interpreting a circuit. A whole batch goes through each instruction, to spread the cost of reading it.

use std::cell::Cell;

use super::by_count::total;
use super::{BATCH, Lanes, Row, Stepper};
use crate::rule::logic::{
    ALWAYS, Circuit, Decisions, FIRST_GATE, FIRST_SPARE, NEVER, Operation, Place, Program, RUN, TOTAL,
    place_of,
};

const _: () = assert!(RUN == BATCH);

/// The bytes of a cache line, which a vector should not straddle.
const LINE: usize = 64;

thread_local! {
    /// Kept between jobs, since many are too short to pay for an allocation.
    static SPARE_WORDS: Cell<Vec<u64>> = const { Cell::new(Vec::new()) };
}

pub(crate) struct ByCircuit<'a> {
    circuits: &'a [Circuit; 2],
    words: Vec<u64>,
    /// The first word on a cache line.
    start: usize,
}

impl<'a> ByCircuit<'a> {
    #[inline(always)]
    pub fn new<L: Lanes>(circuits: &'a [Circuit; 2]) -> Self {
        let mut stepper = Self::with_room(circuits, L::COUNT);
        let mut memory = Memory(&mut stepper.words[stepper.start..]);
        memory.store(place_of(ALWAYS), [L::splat(u64::MAX); BATCH]);
        memory.store(place_of(NEVER), [L::splat(0); BATCH]);
        stepper
    }

    fn with_room(circuits: &'a [Circuit; 2], lanes: usize) -> Self {
        let end = |circuit: &Circuit| match circuit {
            Circuit::Program(program) => program.end,
            Circuit::Decisions(decisions) => FIRST_GATE + (decisions.gate_count() * BATCH) as Place,
        };
        let mut words = SPARE_WORDS.take();
        let needed = usize::from(end(&circuits[0]).max(end(&circuits[1]))) * lanes + LINE / 8;
        words.resize(words.len().max(needed), 0);
        Self { circuits, start: words.as_ptr().addr().wrapping_neg() % LINE / 8, words }
    }
}

impl Drop for ByCircuit<'_> {
    fn drop(&mut self) {
        SPARE_WORDS.set(std::mem::take(&mut self.words));
    }
}

impl<L: Lanes> Stepper<L> for ByCircuit<'_> {
    const IS_SLOW: bool = true;

    #[inline(always)]
    fn step(&mut self, rows: &[Row<L>; BATCH + 2], odd_generation: bool) -> [L; BATCH] {
        let words = &mut self.words[self.start..];
        let columns = &mut words[..3 * (BATCH + 2) * L::COUNT];
        for y in 0..BATCH + 2 {
            rows[y].west.store(&mut columns[y * L::COUNT..]);
            rows[y].centre.store(&mut columns[(BATCH + 2 + y) * L::COUNT..]);
            rows[y].east.store(&mut columns[(2 * (BATCH + 2) + y) * L::COUNT..]);
        }
        let circuit = &self.circuits[usize::from(odd_generation)];
        let output = L::call_apart(
            #[inline(always)]
            || Memory(&mut *words).run::<L>(circuit),
        );
        Memory(words).load(output)
    }
}

#[inline(always)]
fn apply<L: Lanes>(operation: Operation, first: L, second: L) -> L {
    match operation {
        Operation::Second => second,
        Operation::And => first & second,
        Operation::Or => first | second,
        Operation::Xor => first ^ second,
        Operation::OnlyFirst => first & !second,
        Operation::OnlySecond => second & !first,
    }
}

/// The values that a circuit works on, each at a [`Place`].
struct Memory<'a>(&'a mut [u64]);

impl Memory<'_> {
    #[inline(always)]
    fn at<L: Lanes>(&self, place: Place) -> &[u64] {
        let start = usize::from(place) * L::COUNT;
        &self.0[start..start + BATCH * L::COUNT]
    }

    #[inline(always)]
    fn load<L: Lanes>(&self, place: Place) -> [L; BATCH] {
        let (words, mut values) = (self.at::<L>(place), [L::splat(0); BATCH]);
        for y in 0..BATCH {
            values[y] = L::load(&words[y * L::COUNT..]);
        }
        values
    }

    #[inline(always)]
    fn store<L: Lanes>(&mut self, place: Place, values: [L; BATCH]) {
        let start = usize::from(place) * L::COUNT;
        let words = &mut self.0[start..start + BATCH * L::COUNT];
        for y in 0..BATCH {
            values[y].store(&mut words[y * L::COUNT..]);
        }
    }

    /// Returns where the result is. Returning the result itself would keep the accumulator in memory.
    #[inline(always)]
    fn run<L: Lanes>(&mut self, circuit: &Circuit) -> Place {
        match circuit {
            Circuit::Program(program) => self.run_program::<L>(program),
            Circuit::Decisions(decisions) => self.decide::<L>(decisions),
        }
    }

    #[inline(always)]
    fn add_up<L: Lanes>(&mut self) {
        let words = &mut self.0[..usize::from(FIRST_SPARE) * L::COUNT];
        let mut rows = [Row::new(L::splat(0), L::splat(0), L::splat(0)); BATCH + 2];
        for y in 0..BATCH + 2 {
            let mut cells = [L::splat(0); 3];
            for x in 0..3 {
                cells[x] = L::load(&words[(usize::from(place_of(x)) + y) * L::COUNT..]);
            }
            rows[y] = Row::new(cells[0], cells[1], cells[2]);
        }
        for y in 0..BATCH {
            let bits = total(&rows, y);
            for bit in 0..4 {
                bits[bit].store(&mut words[(usize::from(place_of(TOTAL[bit])) + y) * L::COUNT..]);
            }
        }
    }

    #[inline(always)]
    fn run_program<L: Lanes>(&mut self, program: &Program) -> Place {
        if program.reads_total {
            self.add_up::<L>();
        }
        let mut accumulator = [L::splat(0); BATCH];
        for instruction in &program.instructions {
            let (a, b) = (self.at::<L>(instruction.operands[0]), self.at::<L>(instruction.operands[1]));
            macro_rules! dispatch {
                ($($code:literal)*) => {
                    match instruction.operations {
                        $($code => {
                            let (outer, inner) = const { (Operation::ALL[$code / 6], Operation::ALL[$code % 6]) };
                            for y in 0..BATCH {
                                let operand = apply(inner, L::load(&a[y * L::COUNT..]), L::load(&b[y * L::COUNT..]));
                                accumulator[y] = apply(outer, accumulator[y], operand);
                            }
                        })*
                        _ => unreachable!("no inner operation is swapped"),
                    }
                };
            }
            dispatch!(0 1 2 3 4 6 7 8 9 10 12 13 14 15 16 18 19 20 21 22 24 25 26 27 28 30 31 32 33 34);
            if let Some(place) = instruction.store {
                self.store(place, accumulator);
            }
        }
        program.output
    }

    #[inline(always)]
    fn decide<L: Lanes>(&mut self, decisions: &Decisions) -> Place {
        let mut opposite = self.load::<L>(place_of(decisions.seed));
        for y in 0..BATCH {
            opposite[y] = !opposite[y];
        }
        self.store(FIRST_SPARE, opposite);
        let mut place = FIRST_GATE;
        for layer in &decisions.layers {
            let (first, second) =
                (self.load::<L>(place_of(layer.cells[0])), self.load::<L>(place_of(layer.cells[1])));
            for &[a, b, c, d] in &layer.gates {
                let (a, b, c, d) = (self.at::<L>(a), self.at::<L>(b), self.at::<L>(c), self.at::<L>(d));
                let mut result = first;
                for y in 0..BATCH {
                    let at = y * L::COUNT;
                    let with_second = first[y].select(L::load(&d[at..]), L::load(&c[at..]));
                    let without = first[y].select(L::load(&b[at..]), L::load(&a[at..]));
                    result[y] = second[y].select(with_second, without);
                }
                self.store(place, result);
                place += BATCH as Place;
            }
        }
        decisions.output
    }
}
