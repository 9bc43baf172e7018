//! A rule from a script: text, a table's file, a closure, or a map that describes one with states.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rhai::{Array, Dynamic, Engine, EvalAltResult, FnPtr, ImmutableString, Map, NativeCallContext};

use super::output::{COLOUR, colour};
use crate::error::{Error, Result, bail};
use crate::grid::Grid;
use crate::rule::{self, Label, Neighborhood, Neighbors, Rule, cells_of};
use crate::script::failure::Outcome;
use crate::script::host::Call;
use crate::script::host::Host;
use crate::script::host::written_rules::{MAKE_RULE, WrittenRule, fingerprint};
use crate::script::internals::{Environment, ScriptFunction};
use crate::script::{numbers, values};
use crate::text::{excerpt, fold_name, near_miss, one_line};

/// Rules cross between threads, so one count serves them all.
static NEXT_ID: AtomicU64 = AtomicU64::new(0);

const FIELDS: [&str; 5] = ["name", "states", "colors", "neighborhood", "next"];

/// The properties of `c` that are neighbours, and where they are.
const DIRECTIONS: [(&str, i64, i64); 8] = [
    ("n", 0, -1),
    ("ne", 1, -1),
    ("e", 1, 0),
    ("se", 1, 1),
    ("s", 0, 1),
    ("sw", -1, 1),
    ("w", -1, 0),
    ("nw", -1, -1),
];

/// The argument `rule`, and the grid if it names one.
pub(super) fn rule_argument(call: &Call<'_>) -> Outcome<(Rule, Option<Grid>)> {
    let source = call.value("rule")?.flatten_clone();
    if source.is_fnptr() || source.is_map() {
        let (mut rule, is_map) = (make(call.host, call.context, &source)?, source.is_map());
        if let Some(latest) = fingerprint(&source)? {
            let (id, environment) = (NEXT_ID.fetch_add(1, Relaxed), Environment::of(call.context));
            call.world.written_rules.borrow_mut().add(WrittenRule {
                id,
                source,
                environment,
                latest: latest.into(),
            });
            rule = rule.made_from(id, latest);
        }
        if is_map {
            call.world.remember_rule(&rule);
        }
        return Ok((call.world.session().seeded(&rule), None));
    }
    let (text, options) = (call.short_text("rule")?, call.world.options_for_files());
    Ok(call.world.rule_named(&text, &options, |path| call.host.files.borrow_mut().open(path))?)
}

/// From a map or a closure.
fn make(host: &Host, context: &NativeCallContext<'_>, source: &Dynamic) -> Outcome<Rule> {
    match source.flatten_clone().try_cast_result::<Map>() {
        Ok(fields) => compile(host, context, &fields),
        Err(function) => tabulate(host, context, &function.cast()),
    }
}

/// Calls a rule's closure, which may not look at the board.
fn ask(
    host: &Host,
    context: &NativeCallContext<'_>,
    label: &Rc<Label>,
    function: &FnPtr,
    arguments: impl rhai::FuncArgs,
) -> Outcome {
    let outer = host.world.asked_rule.replace(Some(label.clone()));
    let answer = function.call_within_context(context, arguments);
    host.world.asked_rule.replace(outer);
    Ok(answer?)
}

fn state_of(value: &Dynamic, label: &Label) -> Option<u8> {
    numbers::to_state(value).or_else(|| label.state_named(&value.read_lock::<ImmutableString>()?))
}

/// A two-state rule from `|alive, neighbors|` or `|block|`.
fn tabulate(host: &Host, context: &NativeCallContext<'_>, function: &FnPtr) -> Outcome<Rule> {
    let lives = |arguments: Vec<Dynamic>| -> Outcome<bool> {
        let answer = ask(host, context, &Rc::default(), function, arguments)?;
        let wrong =
            |_| Error::invalid(format!("a rule must answer true or false, not {}", values::brief(&answer)));
        Ok(answer.as_bool().map_err(wrong)?)
    };
    let mut defined = ScriptFunction::named(context.iter_namespaces(), function.fn_name());
    let takes_block = defined.any(|found| found.parameter_count() == function.curry().len() + 1);
    if takes_block {
        let mut table = [false; 512];
        for (block, next) in table.iter_mut().enumerate() {
            *next = lives(vec![Dynamic::from_array(cells_of(block).map(Dynamic::from).into())])?;
        }
        return Ok(Rule::from_table(table));
    }
    let answers: Vec<bool> =
        (0..18i64).map(|case| lives(vec![(case >= 9).into(), (case % 9).into()])).collect::<Outcome<_>>()?;
    Ok(Rule::from_counts(|alive, neighbours| answers[9 * usize::from(alive) + neighbours]))
}

/// A field of the map, if it is there.
fn field<T>(
    fields: &Map,
    name: &str,
    wanted: &str,
    convert: impl FnOnce(&Dynamic) -> Option<T>,
) -> Result<Option<T>> {
    let wrong = |value| {
        Error::invalid(format!(
            "the rule's `{name}` must be {wanted}, not {}",
            excerpt(&values::brief(value))
        ))
    };
    fields.get(name).map(|value| convert(value).ok_or_else(|| wrong(value))).transpose()
}

fn short_text(value: &Dynamic) -> Option<String> {
    value.read_lock::<ImmutableString>().filter(|text| text.len() <= 200).map(|text| one_line(&text))
}

fn list<T>(value: &Dynamic, convert: fn(&Dynamic) -> Option<T>) -> Option<Vec<Option<T>>> {
    let items = value.read_lock::<Array>().filter(|items| items.len() <= 256)?;
    items.iter().map(|item| convert(item).map(Some)).collect()
}

fn compile(host: &Host, context: &NativeCallContext<'_>, fields: &Map) -> Outcome<Rule> {
    if let Some(name) = fields.keys().find(|name| !FIELDS.contains(&name.as_str())) {
        let hint = near_miss(name, FIELDS)
            .map_or(format!("it has {}", FIELDS.join(", ")), |meant| format!("did you mean `{meant}`?"));
        bail!("a rule has no `{}`; {hint}", excerpt(name));
    }
    let counted = |value: &Dynamic| {
        Some(vec![None; numbers::to_i64(value).filter(|count| (2..=256).contains(count))? as usize])
    };
    let state_names = field(fields, "states", "a number from 2 to 256, or that many names", |value| {
        counted(value).or_else(|| list(value, short_text)).filter(|names| names.len() >= 2)
    })?
    .unwrap_or(vec![None; 2]);
    let states = state_names.len();
    let listed = fields.get("colors").and_then(|value| value.read_lock::<Array>());
    if let Some(wrong) =
        listed.iter().flat_map(|items| items.iter().take(256)).find(|item| colour(item).is_none())
    {
        bail!("{} is not {COLOUR}", excerpt(&values::brief(wrong)));
    }
    let colours =
        field(fields, "colors", "an array with a colour for each state", |value| list(value, colour))?;
    if let Some(colours) = colours.as_ref().filter(|colours| colours.len() != states) {
        bail!("the rule has {states} states but {} colors; the first color is for state 0", colours.len());
    }
    let neighborhood =
        field(fields, "neighborhood", r#""moore", "von neumann" or "hexagonal""#, |value| match fold_name(
            &short_text(value)?,
        )
        .as_str()
        {
            "moore" => Some(Neighborhood::Moore),
            "vonneumann" => Some(Neighborhood::VonNeumann),
            "hexagonal" | "hex" => Some(Neighborhood::Hexagonal),
            _ => None,
        })?;
    let name =
        rule::file_safe(&field(fields, "name", "a short string", short_text)?.unwrap_or("Custom".into()))?;
    let function = |value: &Dynamic| value.read_lock::<FnPtr>().map(|function| function.clone());
    let Some(next) = field(fields, "next", "a function, such as |c| c.state", function)? else {
        bail!("a rule needs `next`, such as next: |c| if c.count() == 2 {{ 1 }} else {{ 0 }}")
    };
    let colours = colours.unwrap_or_default();
    let label = Rc::new(Label { name: Some(name), colours, state_names, ..Label::default() });
    let (mut runs, mut results) = (0, BTreeSet::new());
    let diagram = rule::compile(states, neighborhood.unwrap_or_default(), |cell| -> Outcome<u8> {
        let answer = ask(host, context, &label, &next, (cell.clone(),))?;
        let state = answer.as_bool().ok().map(u8::from).or_else(|| state_of(&answer, &label));
        let Some(state) = state.filter(|&state| usize::from(state) < states) else {
            let hint =
                if answer.is_unit() { "; an `if` needs its `else`, and a `switch` its `_ =>`" } else { "" };
            let (given, own) = (excerpt(&values::brief(&answer)), cell.state());
            bail!(
                "`next` must give a state from 0 to {}, not {given}, as it does for a cell in state {own}{hint}",
                states - 1
            )
        };
        runs += 1;
        results.insert(state);
        Ok(state)
    })?;
    if let Some(state) = results.first().filter(|_| runs > 1 && results.len() == 1) {
        host.warn(&format!("the rule gives state {state} whatever it sees"));
    }
    Ok(Rule::from_diagram(diagram, Rc::unwrap_or_clone(label))?)
}

/// What the `c` of a rule's `next` can be asked, and the way to make a rule again.
pub(super) fn register_type(engine: &mut Engine, host: &Rc<Host>) {
    engine.register_type_with_name::<Neighbors>("neighborhood");
    engine.register_get("state", |cell: &mut Neighbors| i64::from(cell.state()));
    for (name, dx, dy) in DIRECTIONS {
        engine.register_get(name, move |cell: &mut Neighbors| i64::from(cell.get(dx, dy)));
    }
    engine.register_fn("count", |cell: &mut Neighbors| cell.count_alive() as i64);
    let maker = host.clone();
    engine.register_fn(MAKE_RULE, move |context: NativeCallContext<'_>, source: Dynamic| {
        make(&maker, &context, &source).map_err(|failure| failure.into_rhai(&maker, context.call_position()))
    });
    let host = host.clone();
    engine.register_fn(
        "count",
        move |cell: &mut Neighbors, state: Dynamic| -> Result<i64, Box<EvalAltResult>> {
            let wrong =
                || format!("count takes a state's number or name, not {}", excerpt(&values::brief(&state)));
            let state = host
                .world
                .asked_rule
                .borrow()
                .as_ref()
                .and_then(|label| state_of(&state, label))
                .ok_or_else(wrong)?;
            Ok(cell.count(state) as i64)
        },
    );
    engine.register_fn(
        "chance",
        |cell: &mut Neighbors, chance: Dynamic| -> Result<bool, Box<EvalAltResult>> {
            let wrong =
                || format!("chance takes a number from 0 to 1, not {}", excerpt(&values::brief(&chance)));
            Ok(cell.chance(numbers::to_f64(&chance).ok_or_else(wrong)?))
        },
    );
}
