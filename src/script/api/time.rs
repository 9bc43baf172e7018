//! Stepping, going back, random numbers, and many runs side by side.

use std::ops::{Range, RangeInclusive};

use rhai::{Array, Dynamic};

use super::{Function, give};
use crate::script::host::Call;
use crate::script::numbers::{self, from_int};
use crate::script::parallel;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        forms: &["step()", "step(n)"],
        about: "Advances one generation, or n. A large n may be text: `\"1,000,000\"`, `\"1e6\"` or `\"2^100\"`. In code, write `2**10`, since `2^10` is an exclusive or.",
        example: "step(100)",
        run: |call| {
            let generations = call.optional("n", Call::big)?.unwrap_or(1.into());
            let viewer = call.host.viewer().filter(|viewer| generations > 0 && viewer.is_pacing());
            match viewer {
                Some(viewer) => call.runtime().as_one_action(|| viewer.step(call.runtime(), &generations))?,
                None => call.runtime().step(&generations)?,
            }
            Ok(Dynamic::UNIT)
        },
    },
    Function {
        forms: &["generation()"],
        about: "The number of generations since the board was cleared.",
        example: "step(4); assert_eq(generation(), 4)",
        run: |call| Ok(from_int(call.world.board().generation())),
    },
    Function {
        forms: &["jump(generation)"],
        about: "Goes to a generation at once: forwards, or backwards as far as the last edit.",
        example: r#"place("diehard"); step(130); jump(129); assert_eq(population(), 2)"#,
        run: |call| call.runtime().jump(call.big("generation")?).map(Dynamic::from),
    },
    Function {
        forms: &["undo()"],
        about: "Takes back the last edit, `step` or `jump`, and returns false if there is none. The last 1,000 are kept, while they take less than an eighth of the memory limit. A model whose cells take more than a sixth of the limit has no past, for `undo` or for `jump`.",
        example: "set(1, 1); undo(); assert_eq(population(), 0)",
        run: |call| give(call.world.boards().undo()),
    },
    Function {
        forms: &["redo()"],
        about: "Does again what `undo` took back, and returns false if there is nothing.",
        example: "set(1, 1); undo(); redo(); assert_eq(population(), 1)",
        run: |call| give(call.world.boards().redo()),
    },
    Function {
        forms: &["fill(density)", "fill(x, y, width, height, density)"],
        about: "Replaces a finite grid, or a rectangle, with a random soup. The density is from 0 to 1, or else an array with a weight for each state from 0 on, such as `[8, 1, 1]`. A model's fields stay.",
        example: "fill(0.35)",
        run: |call| {
            let area = call.optional("x", |call, _| call.rect())?;
            if !call.value("density")?.is_array() {
                return give(call.world.session().fill(area, call.float("density")?));
            }
            let weights: Vec<f64> =
                call.convert("density", "a number, or an array of at most 256", |value| {
                    value
                        .read_lock::<Array>()
                        .filter(|items| items.len() <= 256)?
                        .iter()
                        .map(numbers::to_f64)
                        .collect()
                })?;
            give(call.world.session().fill_states(area, &weights))
        },
    },
    Function {
        forms: &["scatter(n)"],
        about: "Brings n dead cells to life at random, or all of them if fewer are left. On the plane it uses the 80x49 cells around the origin.",
        example: "scatter(100)",
        run: |call| give(call.count("n").and_then(|count| call.world.session().scatter(count, None))),
    },
    Function {
        forms: &["seed(n)", "seed()"],
        about: "Makes what is random repeatable, a rule's or a model's chances too. A seed gives the same numbers on every machine and in every release. Without n it gives the seed, also if none was chosen, so that `--seed` can repeat the run.",
        example: "seed(7); fill(0.5)",
        run: |call| match call.optional("n", Call::int)? {
            Some(seed) => {
                call.world.session().seed(seed);
                Ok(Dynamic::UNIT)
            }
            None => Ok(call.world.session().random.seed().into()),
        },
    },
    Function {
        forms: &["random()", "random(range)"],
        about: "A float from 0 up to but not including 1, or an integer in a range.",
        example: "set(random(0..80), random(0..49))",
        run: |call| {
            if !call.has("range") {
                return Ok(call.world.session().random.fraction().into());
            }
            let (first, last) =
                call.convert("range", "a range with numbers in it, such as 0..10", |value| {
                    let open = value
                        .read_lock::<Range<i64>>()
                        .and_then(|range| Some((range.start, range.end.checked_sub(1)?)));
                    let closed =
                        value.read_lock::<RangeInclusive<i64>>().map(|range| (*range.start(), *range.end()));
                    open.or(closed).filter(|(first, last)| first <= last)
                })?;
            Ok(call.world.session().random.between(first, last).into())
        },
    },
    Function {
        forms: &["parallel_map(items, function)"],
        about: "Calls a function on each item of an array or a range, on every core, and returns the results in order. Each item has its own seed and its own copy of the board and the captured variables, and no view, handlers or monitors. What it changes is lost, so return what you need. Results, output and errors do not depend on the number of threads.",
        example: "let left = parallel_map([0.1, 0.3, 0.5], |density| { fill(density); step(100); population() })",
        run: parallel::map,
    },
];
