//! Running patterns backwards, and finding oscillators and spaceships from a description.

use std::ops::ControlFlow;

use rhai::Dynamic;

use super::analysis::as_ruled_as;
use super::{Function, give};
use crate::error::{Error, Result, bail};
use crate::pattern::Pattern;
use crate::script::failure::{HINT, Outcome};
use crate::script::host::{Call, SoFar};
use crate::script::{numbers, values};
use crate::solver::{PeriodicSearch, PredecessorOptions};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        forms: &["p.predecessor()", "p.predecessor(options)"],
        about: "A pattern that evolves into exactly the live cells of p, or `()` if there is proved to be none. The options are `generations` (1), `max_population` and `margin` (2): how far earlier generations may reach beyond p's bounds.",
        example: r#"let hi = text("HI"); assert_eq(hi.predecessor(#{generations: 2}).evolve(2), hi)"#,
        run: |call| {
            let found = call.ruled()?.predecessor(&predecessor_options(call)?)?;
            Ok(or_unit(found.map(|found| as_ruled_as(call, found)).transpose()?))
        },
    },
    Function {
        forms: &["p.is_orphan()"],
        about: "Whether nothing at all leads to the rectangle of p's bounds, whatever lies around it: a Garden of Eden.",
        example: r#"assert(!pattern("pulsar").is_orphan())"#,
        run: |call| give(call.ruled()?.is_orphan()),
    },
    Function {
        forms: &["solve(options)"],
        about: "A pattern of the board's rule that stays in a box of `width` and `height` at (0, 0) and is first itself again after `period` (1) generations, moved by `dx` and `dy` (0); or `()` if there is proved to be none. In generation 0 it has the cells of the pattern `alive`, none of `dead`, at most `max_population`, and the `symmetry` C1, C2, C4, D2-, D2|, D2/, D2\\, D4+, D4X or D8.",
        example: "assert_eq(solve(#{width: 5, height: 5, period: 4, dx: 1, dy: 1}).population, 5)",
        run: |call| Ok(or_unit(periodic_search(call)?.solve()?)),
    },
    Function {
        forms: &["solve_all(options, n)", "solve_all(options, n, function)"],
        about: "All the answers to `solve`, up to n, that differ by more than phase, position or orientation. The function gets each as it is found. Without one, a search that is stopped prints what it has found, or at the prompt keeps that in a variable.",
        example: "assert_eq(solve_all(#{width: 3, height: 3}, 100).len(), 4)",
        run: solve_all,
    },
];

fn solve_all(call: &Call<'_>) -> Outcome {
    let count = call.count("n")?.try_into().unwrap_or(usize::MAX);
    let (search, function) = (periodic_search(call)?, call.optional("function", Call::function)?);
    let (mut answers, mut called) = (Vec::new(), Ok(Dynamic::UNIT));
    let searched = search.solve_each(count, |answer| {
        answers.push(answer.clone());
        if let Some(function) = &function {
            called = function.call_raw(call.context, None, [Dynamic::from(answer)]);
        }
        if called.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    drop(called?);
    let all = searched.and_then(|()| values::array(answers.iter().cloned(), Dynamic::from));
    if all.as_ref().is_err_and(Error::is_stop) && function.is_none() && !call.world.is_copy.get() {
        call.host.output.so_far.replace((!answers.is_empty()).then_some(SoFar::Answers(answers)));
    }
    Ok(all?)
}

fn or_unit(found: Option<Pattern>) -> Dynamic {
    let mut none = Dynamic::UNIT;
    none.set_tag(values::PROVED_NONE);
    found.map_or(none, Dynamic::from)
}

fn whole<T: TryFrom<i64>>(value: &Dynamic, least: i64, wanted: &'static str) -> Result<T, &'static str> {
    numbers::to_i64(value)
        .filter(|&number| number >= least)
        .and_then(|number| number.try_into().ok())
        .ok_or(wanted)
}

fn count(value: &Dynamic) -> Result<u64, &'static str> {
    whole(value, 0, "a whole number, 0 or more")
}

fn predecessor_options(call: &Call<'_>) -> Result<PredecessorOptions> {
    let mut options = PredecessorOptions::new();
    call.each_option("options", &["generations", "margin", "max_population"], &mut |name, value| {
        options = match name {
            "generations" => options.clone().with_generations(count(value)?),
            "margin" => {
                options.clone().with_margin(whole(value, 0, "a whole number from 0 to 4,294,967,295")?)
            }
            _ => options.clone().with_max_population(count(value)?),
        };
        Ok(())
    })?;
    Ok(options)
}

fn periodic_search(call: &Call<'_>) -> Result<PeriodicSearch> {
    let (mut width, mut height, mut period, mut dx, mut dy) = (None, None, 1, 0, 0);
    let (mut symmetry, mut alive, mut dead, mut max_population) = (None, None, None, None);
    let known = ["width", "height", "period", "dx", "dy", "symmetry", "alive", "dead", "max_population"];
    call.each_option("options", &known, &mut |name, value| {
        let positive = || whole(value, 1, "a whole number, 1 or more");
        let distance = || whole(value, i64::MIN, "a whole number");
        match name {
            "width" => width = Some(positive()?),
            "height" => height = Some(positive()?),
            "period" => period = positive()?,
            "dx" => dx = distance()?,
            "dy" => dy = distance()?,
            "symmetry" => {
                symmetry = Some(value.clone().into_immutable_string().or(Err("a string such as \"C2\""))?)
            }
            "alive" => alive = Some(value.clone()),
            "dead" => dead = Some(value.clone()),
            _ => max_population = Some(count(value)?),
        }
        Ok(())
    })?;
    let Some((width, height)) = width.zip(height) else {
        bail!("{} needs the size of a box{HINT}give it as in #{{width: 6, height: 6, period: 2}}", call.name);
    };
    // An option may be anything that a parameter for a pattern may be.
    let cells = |name, value: Option<Dynamic>| match value {
        Some(mut value) => Call { parameters: &[name], arguments: &[&mut value], ..*call }.pattern(name),
        None => Ok(Pattern::default()),
    };
    let rule = call.world.board().ordinary()?.rule().clone();
    let search = PeriodicSearch::new(width, height)
        .with_rule(rule)
        .with_period(period)
        .with_shift(dx, dy)
        .with_symmetry(symmetry.as_deref().unwrap_or("C1"))
        .with_alive(cells("alive", alive)?)
        .with_dead(cells("dead", dead)?);
    Ok(max_population.into_iter().fold(search, PeriodicSearch::with_max_population))
}
