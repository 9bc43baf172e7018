//! Methods of arrays: statistics, joining and chance.

use std::cmp::Ordering;

use rhai::{Array, Dynamic, Map};

use super::{Function, give};
use crate::budget;
use crate::error::{Error, Result, bail};
use crate::int::Int;
use crate::pattern::Pattern;
use crate::render::histogram::Histogram;
use crate::script::failure::{HINT, Outcome};
use crate::script::host::Call;
use crate::script::internals::ReadLock;
use crate::script::numbers::{self, from_int};
use crate::script::values;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        forms: &["a.sum()"],
        about: "The total of an array of numbers, or 0 if it is empty. Whole numbers add up exactly, at any size. The sum of patterns is their union.",
        example: "assert_eq([1, 2, 3].sum(), 6)",
        run: |call| Ok(sum(&call.array("a")?)?),
    },
    Function {
        forms: &["a.mean()"],
        about: "The average, as a float.",
        example: "assert_eq([1, 2].mean(), 1.5)",
        run: |call| give(floats(&at_least(1, call)?).map(|numbers| mean(&numbers))),
    },
    Function {
        forms: &["a.median()"],
        about: "The middle number by size, or the mean of the middle two, as a float.",
        example: "assert_eq([9, 1, 2].median(), 2)",
        run: |call| give(floats(&at_least(1, call)?).map(median)),
    },
    Function {
        forms: &["a.stdev()"],
        about: "The sample standard deviation of two or more numbers.",
        example: "assert_eq([2, 4, 6].stdev(), 2)",
        run: |call| give(floats(&at_least(2, call)?).map(|numbers| stdev(&numbers))),
    },
    Function {
        forms: &["a.min()"],
        about: "The least number, or the first string in order.",
        example: "assert_eq([4, 9, 2].min(), 2)",
        run: |call| extreme(call, Ordering::Less),
    },
    Function {
        forms: &["a.max()"],
        about: "The greatest number, or the last string in order.",
        example: "assert_eq([4, 9, 2].max(), 9)",
        run: |call| extreme(call, Ordering::Greater),
    },
    Function {
        forms: &["a.min_by(score)"],
        about: "The first item for which a function gives the least.",
        example: r#"assert_eq(["pulsar", "glider"].min_by(|name| pattern(name).population), "glider")"#,
        run: |call| extreme(call, Ordering::Less),
    },
    Function {
        forms: &["a.max_by(score)"],
        about: "The first item for which a function gives the most.",
        example: r#"assert_eq(["pulsar", "glider"].max_by(|name| pattern(name).population), "pulsar")"#,
        run: |call| extreme(call, Ordering::Greater),
    },
    Function {
        forms: &["a.counts()"],
        about: "A map from each item, as text, to how often it occurs.",
        example: r#"assert_eq(["block", "boat", "block"].counts(), #{block: 2, boat: 1})"#,
        run: |call| {
            let mut counts = Map::new();
            for item in call.array("a")?.iter() {
                budget::check_between_operations()?;
                let count =
                    counts.entry(values::whole_text(item, call.context)?.as_str().into()).or_default();
                *count = (count.as_int().unwrap_or(0) + 1).into();
            }
            Ok(counts.into())
        },
    },
    Function {
        forms: &["a.histogram()", "a.histogram(options)"],
        about: "Sorts numbers into bins, and gives a map of the bins' centres, `x`, and their `counts`, which `plot` draws. The option `bins` makes so many from the least number to the most; each holds its lower edge, and the last its upper too. With `log: true` each bin is the same multiple of the one before.",
        example: "assert_eq([0, 0.5, 1.5, 4].histogram(#{bins: 2}), #{x: [1, 3], counts: [3, 1]})",
        run: histogram,
    },
    Function {
        forms: &["a.join()", "a.join(text)"],
        about: "The items as one string, with the text between them.",
        example: r#"assert_eq([1, "a"].join("-"), "1-a")"#,
        run: |call| give(join(call).map(rhai::ImmutableString::from)),
    },
    Function {
        forms: &["a.shuffle()"],
        about: "Puts the array into a random order, and also gives it back.",
        example: "let deck = [1, 2, 3]; deck.shuffle(); print(deck)",
        run: |call| {
            let mut items = values::copy(&call.array("a")?)?;
            for last in (1..items.len()).rev() {
                budget::check()?;
                items.swap(last, random_index(call, last + 1));
            }
            Ok(items.into())
        },
    },
    Function {
        forms: &["a.choose()"],
        about: "One item at random.",
        example: r#"place(["block", "boat", "tub"].choose())"#,
        run: |call| {
            let items = at_least(1, call)?;
            Ok(items[random_index(call, items.len())].flatten_clone())
        },
    },
];

fn at_least<'a>(count: usize, call: &'a Call<'_>) -> Result<ReadLock<'a, Array>> {
    let items = call.array("a")?;
    match items.len() {
        length if length >= count => Ok(items),
        0 => bail!("the array is empty, so {}() has no answer", call.name),
        length => bail!("{}() needs at least {count} items, and the array has {length}", call.name),
    }
}

fn random_index(call: &Call<'_>, length: usize) -> usize {
    call.world.session().random.below(length as u128) as usize
}

/// Converts each item, and names the first that is not what is wanted.
fn each<T>(
    items: &[Dynamic],
    wanted: &str,
    convert: fn(&Dynamic) -> Option<T>,
) -> impl Iterator<Item = Result<T>> {
    items.iter().enumerate().map(move |(index, item)| {
        budget::check()?;
        convert(item).ok_or_else(|| {
            let hint = if item.is_unit() {
                format!("{HINT}filter(|x| x != ()) leaves out missing values")
            } else {
                String::new()
            };
            Error::invalid(format!("item {index} is {}, not {wanted}{hint}", values::quote(item)))
        })
    })
}

fn floats(items: &[Dynamic]) -> Result<Vec<f64>> {
    each(items, "a number", numbers::to_f64).collect()
}

fn sum(items: &[Dynamic]) -> Result<Dynamic> {
    if items.first().is_some_and(Dynamic::is::<Pattern>) {
        let patterns = each(items, "a pattern", |item| item.flatten_clone().try_cast::<Pattern>());
        return patterns
            .reduce(|all, next| all?.union(&next?))
            .transpose()
            .map(|all| all.map(Dynamic::from).unwrap_or_default());
    }
    if items.iter().any(Dynamic::is_float) {
        return Ok(total(floats(items)?.into_iter()).into());
    }
    each(items, "a number", numbers::to_int)
        .try_fold(Int::default(), |sum, next| Ok(&sum + &next?))
        .map(from_int)
}

/// Carries along what each addition rounds off, so that ten times 0.1 is 1.
fn total(numbers: impl Iterator<Item = f64>) -> f64 {
    let (sum, lost) = numbers.fold((0.0, 0.0), |(sum, lost): (f64, f64), number| {
        let (large, small) = if sum.abs() >= number.abs() { (sum, number) } else { (number, sum) };
        let next = large + small;
        (next, lost + ((large - next) + small))
    });
    if sum.is_finite() { sum + lost } else { sum }
}

pub(super) fn mean(numbers: &[f64]) -> f64 {
    let count = numbers.len() as f64;
    let rough = total(numbers.iter().map(|number| number / count));
    // A second pass takes out the divisions' rounding, so that the mean of equal numbers is that number.
    let rest = total(numbers.iter().flat_map(|&number| [number, -rough])) / count;
    if rest.is_finite() { rough + rest } else { rough }
}

pub(super) fn stdev(numbers: &[f64]) -> f64 {
    let mean = mean(numbers);
    (total(numbers.iter().map(|number| (number - mean).powi(2))) / (numbers.len() - 1) as f64).sqrt()
}

fn histogram(call: &Call<'_>) -> Outcome {
    let (mut bins, mut is_log) = (None, false);
    call.each_option("options", &["bins", "log"], &mut |name, value| {
        match name {
            "bins" => {
                let count = numbers::to_i64(value).filter(|count| (1..=100_000).contains(count));
                bins = Some(count.ok_or("a whole number from 1 to 100,000")? as usize);
            }
            _ => is_log = value.as_bool().or(Err("true or false"))?,
        }
        Ok(())
    })?;
    let items = at_least(1, call)?;
    let finite = each(&items, "a finite number", |item| numbers::to_f64(item).filter(|x| x.is_finite()));
    let numbers = finite.collect::<Result<Vec<_>>>()?;
    if let Some(index) = numbers.iter().position(|&number| is_log && number <= 0.0) {
        bail!(
            "item {index} is {}, and logarithmic bins hold only numbers above 0{HINT}filter(|x| x > 0) leaves out the rest",
            values::brief(&items[index])
        );
    }
    let Histogram { centres, counts, .. } = Histogram::of(&numbers, bins, is_log);
    let counts = values::array(counts, |count| (count as i64).into())?;
    Ok(values::record([("x", values::array(centres, Dynamic::from)?), ("counts", counts)]).into())
}

fn median(mut numbers: Vec<f64>) -> f64 {
    if numbers.iter().any(|number| number.is_nan()) {
        return f64::NAN;
    }
    let middle = [(numbers.len() - 1) / 2, numbers.len() / 2];
    let [low, high] = middle.map(|rank| *numbers.select_nth_unstable_by(rank, f64::total_cmp).1);
    low.midpoint(high)
}

/// The first item whose score is furthest to one side. Without a function, an item is its own score.
fn extreme(call: &Call<'_>, side: Ordering) -> Outcome {
    // The function may change the array, so this goes through a copy.
    let (items, function) = (values::copy(&at_least(1, call)?)?, call.optional("score", Call::function)?);
    let mut best: Option<(Dynamic, Dynamic)> = None;
    for item in items {
        budget::check()?;
        let score = match &function {
            Some(function) => function.call_raw(call.context, None, [item.clone()])?,
            None => item.clone(),
        };
        if score.as_float().is_ok_and(f64::is_nan) {
            return Ok(item);
        }
        let record = best.as_ref().map_or(&score, |(_, record)| record);
        let Some(order) = values::order(&score, record).filter(|_| !score.is_unit()) else {
            let [score, record] = [&score, record].map(values::quote);
            let beside = if best.is_some() { format!(" with {record}") } else { String::new() };
            bail!("cannot compare {score}{beside}; {}() compares numbers, or strings", call.name);
        };
        if best.is_none() || order == side {
            best = Some((item, score));
        }
    }
    Ok(best.unwrap_or_default().0)
}

fn join(call: &Call<'_>) -> Result<String> {
    let (between, mut joined) = (call.optional("text", Call::text)?.unwrap_or_default(), String::new());
    for (index, item) in call.array("a")?.iter().enumerate() {
        for piece in [if index > 0 { &between } else { "" }, &values::whole_text(item, call.context)?] {
            budget::check_between_operations()?;
            if joined.len() + piece.len() > joined.capacity() {
                budget::reserve(2 * (joined.len() + piece.len()) as u128, || "the joined text".into())?;
            }
            joined += piece;
        }
    }
    Ok(joined)
}
