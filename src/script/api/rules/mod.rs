//! A rule from a script: text, a table's file, a closure, or a map. A map becomes a table if it can, and else a model.

pub(in crate::script) mod map;
mod table;

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rhai::{Dynamic, Engine, Map, NativeCallContext};

use self::map::RuleMap;
use crate::error::bail;
use crate::grid::Grid;
use crate::model::{AnyRule, Definition};
use crate::rule::Rule;
use crate::script::failure::Outcome;
use crate::script::host::written_rules::{MAKE_RULE, WrittenRule, fingerprint};
use crate::script::host::{Call, Host};
use crate::script::internals::{Environment, cannot_take_one};
use crate::script::model;

/// Rules cross between threads, so one count serves them all.
static NEXT_ID: AtomicU64 = AtomicU64::new(0);

/// Like [`any_rule_argument`], where a model will not do.
pub(super) fn rule_argument(call: &Call<'_>) -> Outcome<(Rule, Option<Grid>)> {
    match any_rule_argument(call)? {
        (AnyRule::Table(rule), grid) => Ok((rule, grid)),
        _ => bail!("this rule is a model, which only the board can run; use set_rule"),
    }
}

/// The argument `rule`, and the grid if it names one.
pub(super) fn any_rule_argument(call: &Call<'_>) -> Outcome<(AnyRule, Option<Grid>)> {
    let source = call.value("rule")?.flatten_clone();
    if source.is_fnptr() || source.is_map() {
        let (mut rule, is_map) = (make(call.host, call.context, &source, true)?, source.is_map());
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
        if let AnyRule::Table(rule) = &mut rule {
            if is_map {
                call.world.remember_rule(rule);
            }
            *rule = call.world.session().seeded(rule);
        }
        return Ok((rule, None));
    }
    let (text, options) = (call.short_text("rule")?, call.world.options_for_files());
    if let Some(definition) = call.world.model_named(&text) {
        return Ok((AnyRule::Model(definition), None));
    }
    let (rule, grid) =
        call.world.rule_named(&text, &options, |path| call.host.files.borrow_mut().open(path))?;
    Ok((AnyRule::Table(rule), grid))
}

/// From a map or a closure.
fn make(
    host: &Host,
    context: &NativeCallContext<'_>,
    source: &Dynamic,
    tries_table: bool,
) -> Outcome<AnyRule> {
    let RuleMap { shape, phases, show, may_be_table } = match source.flatten_clone().try_cast_result::<Map>()
    {
        Ok(map) => RuleMap::read(&map)?,
        Err(function) => return table::of_two_states(host, context, &function.cast()).map(AnyRule::Table),
    };
    let (phases, functions): (Vec<_>, Vec<_>) = phases.into_iter().unzip();
    if functions.iter().any(|function| cannot_take_one(function, context)) {
        bail!("a closure in a rule's map takes one argument, the cell, as in next: |c| c.state");
    }
    if may_be_table
        && tries_table
        && let Some(rule) = table::of_next(host, context, &shape, &functions[0])?
    {
        return Ok(AnyRule::Table(rule));
    }
    let (code, start) = (model::code_of(&functions, context, host)?, host.model_start());
    Ok(AnyRule::Model(Definition { shape, phases, show, code, start }.checked()?))
}

/// The `c` of a table's closure, and the way to make a rule again.
pub(super) fn register_type(engine: &mut Engine, host: &Rc<Host>) {
    table::register_neighbors(engine, host);
    let host = host.clone();
    engine.register_fn(
        MAKE_RULE,
        move |context: NativeCallContext<'_>, source: Dynamic, tries_table: bool| {
            let made = make(&host, &context, &source, tries_table);
            made.map_err(|failure| failure.into_rhai(&host, context.call_position()))
        },
    );
}
