//! Reading the map that describes a rule.

use std::sync::Arc;

use rhai::{Array, Dynamic, FnPtr, ImmutableString, Map};

use crate::error::{Error, Result, bail};
use crate::model::{Colors, Definition, Field, Number, Order, Param, Phase, Shape, Show};
use crate::rule::{self, Label, Neighborhood};
use crate::script::api::output::{COLOUR, colour};
use crate::script::{numbers, values};
use crate::text::{excerpt, fold_name, near_miss, one_line};

/// A rule with no other keys may become a table.
pub(in crate::script) const TABLE_KEYS: [&str; 5] = ["name", "states", "colors", "neighborhood", "next"];
pub(in crate::script) const MODEL_KEYS: [&str; 5] = ["fields", "params", "range", "phases", "show"];
pub(in crate::script) const PHASE_KEYS: [&str; 5] = ["next", "act", "block", "order", "actors"];
pub(in crate::script) const SHOW_KEYS: [&str; 3] = ["field", "colors", "range"];

pub(super) struct RuleMap {
    pub shape: Arc<Shape>,
    pub phases: Vec<(Phase, FnPtr)>,
    pub show: Option<Show>,
    pub may_be_table: bool,
}

/// A map, and what to call it in a message.
#[derive(Clone, Copy)]
struct Keys<'a> {
    map: &'a Map,
    owner: &'a str,
}

impl Keys<'_> {
    fn allow(self, known: &[&str]) -> Result<()> {
        let Some(name) = self.map.keys().find(|name| !known.contains(&name.as_str())) else { return Ok(()) };
        bail!("{} has no `{}`; {}", self.owner.replacen("the ", "a ", 1), excerpt(name), hint(name, known))
    }

    /// The value of a key, if it is there.
    fn get<T>(
        self,
        name: &str,
        wanted: &str,
        convert: impl FnOnce(&Dynamic) -> Option<T>,
    ) -> Result<Option<T>> {
        let wrong = |value| {
            Error::invalid(format!(
                "{}'s `{name}` must be {wanted}, not {}",
                self.owner,
                values::quote(value)
            ))
        };
        self.map.get(name).map(|value| convert(value).ok_or_else(|| wrong(value))).transpose()
    }

    fn colours(self, wanted: &str) -> Result<Option<Vec<[u8; 3]>>> {
        let items = self.get("colors", wanted, |value| list(value, |item| Some(item.clone())))?;
        let checked = |item: &Dynamic| {
            colour(item).ok_or_else(|| Error::invalid(format!("{} is not {COLOUR}", values::quote(item))))
        };
        items.map(|items| items.iter().map(checked).collect()).transpose()
    }
}

fn hint(name: &str, known: &[&str]) -> String {
    near_miss(name, known.iter().copied())
        .map_or(format!("it has {}", known.join(", ")), |meant| format!("did you mean `{meant}`?"))
}

fn short_text(value: &Dynamic) -> Option<String> {
    value.read_lock::<ImmutableString>().filter(|text| text.len() <= 200).map(|text| one_line(&text))
}

fn list<T>(value: &Dynamic, convert: impl Fn(&Dynamic) -> Option<T>) -> Option<Vec<T>> {
    value.read_lock::<Array>().filter(|items| items.len() <= 256)?.iter().map(convert).collect()
}

fn copy<T: Clone + 'static>(value: &Dynamic) -> Option<T> {
    value.read_lock::<T>().map(|own| own.clone())
}

pub(super) fn state_of(value: &Dynamic, label: &Label) -> Option<u8> {
    numbers::to_state(value).or_else(|| label.state_named(&value.read_lock::<ImmutableString>()?))
}

impl RuleMap {
    pub fn read(map: &Map) -> Result<Self> {
        let keys = Keys { map, owner: "the rule" };
        keys.allow(&[&TABLE_KEYS[..], &PHASE_KEYS[1..], &MODEL_KEYS].concat())?;
        let shape = shape(keys)?;
        Ok(Self {
            phases: phases(keys, &shape)?,
            show: show(keys, &shape)?,
            shape: shape.into(),
            may_be_table: map.keys().all(|key| TABLE_KEYS.contains(&key.as_str())),
        })
    }
}

fn shape(keys: Keys<'_>) -> Result<Shape> {
    let counted = |value: &Dynamic| {
        Some(vec![None; numbers::to_i64(value).filter(|count| (2..=256).contains(count))? as usize])
    };
    let state_names = keys.get("states", "a number from 2 to 256, or that many names", |value| {
        counted(value)
            .or_else(|| list(value, |name| short_text(name).map(Some)))
            .filter(|names| names.len() >= 2)
    })?;
    let state_names = state_names.unwrap_or(vec![None; 2]);
    let states = state_names.len();
    let colours = keys.colours("an array with a colour for each state")?;
    if let Some(colours) = colours.as_ref().filter(|colours| colours.len() != states) {
        bail!("the rule has {states} states but {} colors; the first color is for state 0", colours.len());
    }
    let neighborhood = keys.get("neighborhood", r#""moore", "von neumann" or "hexagonal""#, |value| {
        match fold_name(&short_text(value)?).as_str() {
            "moore" => Some(Neighborhood::Moore),
            "vonneumann" => Some(Neighborhood::VonNeumann),
            "hexagonal" | "hex" => Some(Neighborhood::Hexagonal),
            _ => None,
        }
    })?;
    let range = keys.get("range", &format!("a whole number from 1 to {}", Shape::MAX_RANGE), |value| {
        usize::try_from(numbers::to_i64(value)?).ok().filter(|range| (1..=Shape::MAX_RANGE).contains(range))
    })?;
    let name = rule::file_safe(&keys.get("name", "a short string", short_text)?.unwrap_or("Custom".into()))?;
    let colours = colours.into_iter().flatten().map(Some).collect();
    Ok(Shape {
        states,
        label: Label { name: Some(name), colours, state_names, ..Label::default() },
        neighborhood: neighborhood.unwrap_or_default(),
        range: range.unwrap_or(1),
        fields: entries(keys, "fields", "a map such as #{u: 1.0, age: 0}", field)?,
        params: entries(keys, "params", "a map such as #{feed: [0.035, 0.0, 0.1]}", param)?,
    })
}

fn entries<T>(
    keys: Keys<'_>,
    key: &str,
    wanted: &str,
    read: fn(&str, &Dynamic) -> Result<T>,
) -> Result<Vec<T>> {
    let map = keys.get(key, wanted, copy::<Map>)?.unwrap_or_default();
    map.iter().map(|(name, value)| read(name, value)).collect()
}

fn field(name: &str, value: &Dynamic) -> Result<Field> {
    let Some(start) = values::number(value) else {
        bail!(
            "the field `{}` must start at a number, such as 0 or 0.0, not {}",
            excerpt(name),
            values::quote(value)
        )
    };
    Ok(Field { name: name.into(), start })
}

/// It is whole only if all three numbers are.
fn param(name: &str, value: &Dynamic) -> Result<Param> {
    let Some(numbers) = list(value, values::number).and_then(|all| <[Number; 3]>::try_from(all).ok()) else {
        bail!(
            "the parameter `{}` must be [value, least, most], such as [0.035, 0.0, 0.1], not {}",
            excerpt(name),
            values::quote(value)
        )
    };
    let are_whole = numbers.iter().all(|number| number.is_whole());
    let [start, least, most] = numbers.map(|own| if are_whole { own } else { Number::Real(own.to_f64()) });
    Ok(Param { name: name.into(), start, least, most })
}

fn phases(keys: Keys<'_>, shape: &Shape) -> Result<Vec<(Phase, FnPtr)>> {
    let wanted =
        format!("from 1 to {} maps, as in [#{{next: |c| ...}}, #{{act: |c| ...}}]", Definition::MAX_PHASES);
    let listed = keys.get("phases", &wanted, |value| {
        list(value, copy::<Map>).filter(|all| (1..=Definition::MAX_PHASES).contains(&all.len()))
    })?;
    let Some(listed) = listed else { return Ok(vec![phase(keys, shape)?]) };
    if let Some(key) = PHASE_KEYS.iter().find(|&&key| keys.map.contains_key(key)) {
        bail!("the rule has `phases`, so its `{key}` belongs in one of those");
    }
    let read = |(map, number)| {
        let keys = Keys { map, owner: "the phase" };
        let phase = keys.allow(&PHASE_KEYS).and_then(|()| phase(keys, shape));
        phase.map_err(|error| error.at(format_args!("phase {number}")))
    };
    listed.iter().zip(1..).map(read).collect()
}

fn phase(keys: Keys<'_>, shape: &Shape) -> Result<(Phase, FnPtr)> {
    let mut given = Vec::new();
    for key in ["next", "act", "block"] {
        given.extend(
            keys.get(key, "a function, such as |c| c.state", copy::<FnPtr>)?.map(|function| (key, function)),
        );
    }
    let (key, function) = match &given[..] {
        [only] => only.clone(),
        [] => bail!(
            "a rule needs `next`, such as next: |c| if c.count() == 2 {{ 1 }} else {{ 0 }}, or else `act` or `block`"
        ),
        [(first, _), (second, _), ..] => bail!(
            "`{first}` and `{second}` need an order; write phases: [#{{{first}: ...}}, #{{{second}: ...}}]"
        ),
    };
    let phase = match key {
        "act" => Phase::Act { order: order(keys)?, actors: actors(keys, shape)? },
        _ if let Some(extra) = ["order", "actors"].iter().find(|&&extra| keys.map.contains_key(extra)) => {
            bail!("`{extra}` goes with `act`; `{key}` changes all cells at once")
        }
        "block" => Phase::Block,
        _ => Phase::Next,
    };
    Ok((phase, function))
}

fn order(keys: Keys<'_>) -> Result<Order> {
    let order = keys.get("order", r#""shuffled", "random" or "rows""#, |value| {
        match fold_name(&short_text(value)?).as_str() {
            "shuffled" => Some(Order::Shuffled),
            "random" => Some(Order::Random),
            "rows" => Some(Order::Rows),
            _ => None,
        }
    });
    Ok(order?.unwrap_or_default())
}

fn actors(keys: Keys<'_>, shape: &Shape) -> Result<Option<Vec<u8>>> {
    let items = keys.get("actors", "an array of one or more states", |value| {
        list(value, |item| Some(item.clone())).filter(|items| !items.is_empty())
    })?;
    let state = |item: &Dynamic| {
        state_of(item, &shape.label).filter(|&state| usize::from(state) < shape.states).ok_or_else(|| {
            let names: Vec<_> = shape.label.state_names.iter().flatten().map(String::as_str).collect();
            let hint = match short_text(item) {
                Some(name) if !names.is_empty() => hint(&name, &names),
                _ => format!("it has 0 to {}", shape.states - 1),
            };
            Error::invalid(format!("the rule has no state {} for `actors`; {hint}", values::quote(item)))
        })
    };
    items.map(|items| items.iter().map(state).collect()).transpose()
}

fn show(keys: Keys<'_>, shape: &Shape) -> Result<Option<Show>> {
    let map = keys.get("show", "a field's name, or a map of field, colors and range", |value| {
        copy::<Map>(value).or_else(|| Some(values::record([("field", short_text(value)?)])))
    })?;
    let Some(map) = &map else { return Ok(None) };
    let keys = Keys { map, owner: "`show`" };
    keys.allow(&SHOW_KEYS)?;
    let Some(name) = keys.get("field", "a field's name", short_text)? else {
        bail!("`show` needs a `field`, as in show: #{{field: \"u\", colors: \"magma\"}}")
    };
    let Some(layer) = shape.layer_named(&name) else {
        let known: Vec<_> = shape.layer_names().collect();
        bail!("the rule has no field `{}` to show; {}", excerpt(&name), hint(&name, &known))
    };
    let colors = match map.get("colors").and_then(short_text) {
        Some(name) => Some(Colors::Named(name.to_lowercase())),
        None => {
            keys.colours(r#"a colour map such as "viridis", or an array of colours"#)?.map(Colors::Listed)
        }
    };
    let range = keys.get("range", "two numbers, such as [0.0, 1.0]", |value| {
        <[f64; 2]>::try_from(list(value, numbers::to_f64)?).ok().map(Into::into)
    })?;
    Ok(Some(Show { layer, colors: colors.unwrap_or_default(), range }))
}
