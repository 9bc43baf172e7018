//! The names in a rule's map, and in the code that uses its fields and parameters.

use std::collections::{BTreeSet, HashMap, HashSet};

use rhai::{FnPtr, ImmutableString, Map, Position};

use crate::model::CELL_PROPERTIES;
use crate::script::api::rules::map::{MODEL_KEYS, PHASE_KEYS, SHOW_KEYS, TABLE_KEYS};
use crate::script::errors::cells;
use crate::script::errors::mistake::{Mistake, did_you_mean};
use crate::script::syntax::tree::{Call, Function, Kind, Link, Node, Script, Step};
use crate::text::{excerpt, near_miss};

pub(super) const BLOCK_PROPERTIES: [&str; 7] = ["nw", "ne", "sw", "se", "x", "y", "generation"];
/// A cell's methods that give another cell, and those that start with a field's name.
pub(super) const GIVING_CELLS: [&str; 3] = ["at", "pick", "anywhere"];
pub(super) const SUMS: [&str; 2] = ["sum", "laplacian"];
/// Functions that start with a field's name, with a parameter's, and with a closure that takes a cell.
pub(super) const TAKING_FIELDS: [&str; 2] = ["field", "set_field"];
pub(super) const TAKING_PARAMS: [&str; 2] = ["param", "set_param"];
pub(super) const VISITING_CELLS: [&str; 2] = ["each_cell", "sum_cells"];
/// Methods of an array that give each item to a closure.
const VISITING_ITEMS: [&str; 6] = ["map", "filter", "find", "some", "all", "index_of"];

const CELL_HAS_NO: &str = "a cell has no";

/// A name that does not exist.
pub(super) struct Unknown {
    /// It is written here or soon after, since Rhai keeps no places within a constant.
    pub from: Position,
    pub name: String,
    pub mistake: Mistake,
}

/// What a model declares. A list is missing if only a run could tell.
struct Names {
    fields: Option<Vec<String>>,
    params: Option<Vec<String>>,
}

/// What a script says of its models.
pub(super) struct Models<'a> {
    script: &'a Script,
    /// The variables that are given a value once, and never changed.
    constants: HashMap<&'a str, &'a Node>,
    /// Of all its rules together, if the board can have no other.
    names: Option<Names>,
}

impl<'a> Models<'a> {
    /// `is_alone` says that no other file can give the board a rule.
    pub fn of(script: &'a Script, is_alone: bool) -> Self {
        let mut models = Self { script, constants: constants(script), names: None };
        let (mut all, mut is_plain) = (Vec::new(), is_alone);
        script.walk(&mut |node| {
            for (call, is_method) in node.calls() {
                match (call.name.as_str(), call.arguments.first().map(|rule| models.resolved(rule))) {
                    ("set_rule", Some(rule)) if !is_method && keys(rule).is_some() => {
                        all.push(models.declared(rule));
                    }
                    ("set_rule", Some(rule)) if !is_method && text(rule).is_some() => {}
                    ("set_rule" | "load" | "eval", _) => is_plain = false,
                    _ => {}
                }
            }
        });
        let joined = |list: fn(&Names) -> &Option<Vec<String>>| {
            let lists = all.iter().map(|names| list(names).clone()).collect::<Option<Vec<_>>>()?;
            Some(lists.into_iter().flatten().collect::<BTreeSet<_>>().into_iter().collect())
        };
        models.names = (is_plain && !all.is_empty())
            .then(|| Names { fields: joined(|names| &names.fields), params: joined(|names| &names.params) });
        models
    }

    /// In a call of a built-in function that has these parameters.
    pub fn unknown_in(&self, call: &'a Call, parameters: &[&str]) -> Vec<Unknown> {
        let (name, mut found) = (call.name.as_str(), Vec::new());
        for (_, rule) in parameters.iter().zip(&call.arguments).filter(|(name, _)| **name == "rule") {
            let rule = self.resolved(rule);
            Search::new(self, &self.declared(rule), &mut found).rule(rule);
        }
        if let (Some(names), Some(first), false) =
            (&self.names, call.arguments.first(), parameters.is_empty())
        {
            let mut search = Search::new(self, names, &mut found);
            match text(self.resolved(first)) {
                Some(field) if TAKING_FIELDS.contains(&name) => {
                    search.field(self.resolved(first).start, &field)
                }
                Some(param) if TAKING_PARAMS.contains(&name) => {
                    let known =
                        names.params.as_ref().map(|params| params.iter().map(String::as_str).collect());
                    search.note(self.resolved(first).start, "there is no parameter", &param, known);
                }
                None if VISITING_CELLS.contains(&name) => search.closure(first, Role::Cell),
                _ => {}
            }
        }
        found
    }

    fn resolved(&self, node: &'a Node) -> &'a Node {
        match &node.kind {
            Kind::Variable(name) => self.constants.get(name.as_str()).unwrap_or(&node),
            _ => node,
        }
    }

    fn entry(&self, map: &'a Node, key: &str) -> Option<&'a Node> {
        let Kind::Map(entries) = &map.kind else { return None };
        entries.iter().find(|(own, _)| own == key).map(|(_, value)| self.resolved(value))
    }

    fn declared(&self, rule: &'a Node) -> Names {
        let list = |key: &str| match &rule.kind {
            Kind::Map(_) => self.entry(rule, key).map_or(Some(Vec::new()), keys),
            _ => None,
        };
        Names { fields: list("fields"), params: list("params") }
    }

    /// The code of a closure, or of a function that is given by its name.
    fn function(&self, node: &'a Node) -> Option<&'a Function> {
        let name = match &self.resolved(node).kind {
            Kind::Closure { function, .. } => return self.script.function(function),
            Kind::Call(call) if call.name == "Fn" => text(call.arguments.first()?)?,
            Kind::Variable(name) => name.to_string(),
            Kind::Literal(value) => value.read_lock::<FnPtr>()?.fn_name().into(),
            _ => return None,
        };
        self.overload(&name, 1)
    }

    fn overload(&self, name: &str, parameters: usize) -> Option<&'a Function> {
        self.script.functions.get(name)?.iter().find(|function| function.parameters.len() == parameters)
    }
}

fn constants(script: &Script) -> HashMap<&str, &Node> {
    let (mut values, mut changed) = (HashMap::new(), HashSet::new());
    script.walk(&mut |node| match &node.kind {
        Kind::Let { name, value, .. } if values.insert(name.text.as_str(), &**value).is_some() => {
            changed.insert(name.text.as_str());
        }
        Kind::Assign { target, .. } => changed.extend(target.root()),
        Kind::For { item, .. } => _ = changed.insert(item.text.as_str()),
        Kind::Chain(..) if node.calls().next().is_some() => changed.extend(node.root()),
        // A function may change its first argument.
        Kind::Call(call) if ["mixin", "fill_with", "set", "remove"].contains(&call.name.as_str()) => {
            changed.extend(call.arguments.first().and_then(Node::root));
        }
        _ => {}
    });
    changed.extend(
        script
            .functions
            .values()
            .flatten()
            .flat_map(|function| &function.parameters)
            .map(|name| name.as_str()),
    );
    values.retain(|name, _| !changed.contains(name));
    values
}

fn text(node: &Node) -> Option<String> {
    let Kind::Literal(value) = &node.kind else { return None };
    Some(value.read_lock::<ImmutableString>()?.to_string())
}

fn keys(node: &Node) -> Option<Vec<String>> {
    match &node.kind {
        Kind::Map(entries) => Some(entries.iter().map(|(key, _)| key.to_string()).collect()),
        Kind::Literal(value) => Some(value.read_lock::<Map>()?.keys().map(|key| key.to_string()).collect()),
        _ => None,
    }
}

/// What a value is known to be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Cell,
    Cells,
    Block,
}

type Roles<'a> = HashMap<&'a str, Role>;

/// What the value is after one more link of a chain.
fn role_after(role: Option<Role>, link: &Link) -> Option<Role> {
    match (role?, &link.step) {
        (Role::Cell, Step::Method(call)) if GIVING_CELLS.contains(&call.name.as_str()) => Some(Role::Cell),
        (Role::Cell, Step::Property(name, _)) if name.text == "neighbors" => Some(Role::Cells),
        (Role::Cells, Step::Method(call)) if call.name == "filter" => Some(Role::Cells),
        (Role::Cells, Step::Index(index)) if index.range().is_none() => Some(Role::Cell),
        _ => None,
    }
}

fn role_of(node: &Node, roles: &Roles<'_>) -> Option<Role> {
    match &node.kind {
        Kind::Variable(name) => roles.get(name.as_str()).copied(),
        Kind::Chain(root, links) => links.iter().fold(role_of(root, roles), role_after),
        _ => None,
    }
}

/// Adds a function's own variables to its parameters. One that may hold anything else but `()` has no role.
fn roles_in<'a>(function: &'a Function, mut roles: Roles<'a>) -> Roles<'a> {
    // Each name with a value that it is given, and whether it is given that one's items.
    let mut bindings = Vec::new();
    for statement in &function.body {
        statement.walk(&mut |node| match &node.kind {
            Kind::Let { name, value, .. } => bindings.push((name.text.as_str(), &**value, false)),
            Kind::For { item, source, .. } => bindings.push((item.text.as_str(), &**source, true)),
            Kind::Assign { target, value, .. } if let Kind::Variable(name) = &target.kind => {
                bindings.push((name.as_str(), &**value, false));
            }
            _ => {}
        });
    }
    bindings.retain(|(_, value, _)| !matches!(&value.kind, Kind::Literal(value) if value.is_unit()));
    let given = |value, is_item, roles: &Roles<'_>| match role_of(value, roles) {
        role if is_item => (role == Some(Role::Cells)).then_some(Role::Cell),
        role => role,
    };
    for &(name, value, is_item) in &bindings {
        if let Some(role) =
            given(value, is_item, &roles).filter(|_| !function.parameters.iter().any(|own| own == name))
        {
            roles.entry(name).or_insert(role);
        }
    }
    while let Some((name, ..)) = bindings.iter().find(|&&(name, value, is_item)| {
        roles.get(name).is_some_and(|&role| given(value, is_item, &roles) != Some(role))
    }) {
        roles.remove(name);
    }
    roles
}

/// The search through one model's code.
struct Search<'s, 'a> {
    models: &'s Models<'a>,
    names: &'s Names,
    /// The functions that have been searched, or are waiting for it.
    seen: HashSet<*const Function>,
    waiting: Vec<(&'a Function, Roles<'a>)>,
    found: &'s mut Vec<Unknown>,
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(models: &'s Models<'a>, names: &'s Names, found: &'s mut Vec<Unknown>) -> Self {
        Self { models, names, seen: HashSet::new(), waiting: Vec::new(), found }
    }

    fn note(&mut self, from: Position, what: &str, name: &str, known: Option<Vec<&str>>) {
        let Some(known) = known.filter(|known| !known.contains(&name)) else { return };
        let listed = (!known.is_empty()).then(|| format!("there are {}", known.join(", ")));
        let of_cell = cells::for_member(name).filter(|_| what == CELL_HAS_NO);
        let hint = of_cell.or(near_miss(name, known).map(did_you_mean)).or(listed);
        let mistake = Mistake::new(format!("{what} `{}`", excerpt(name)), hint);
        self.found.push(Unknown { from, name: name.into(), mistake });
    }

    fn keys(&mut self, map: &Node, what: &str, known: &[&str]) {
        for key in keys(map).into_iter().flatten() {
            self.note(map.start, what, &key, Some(known.into()));
        }
    }

    fn field(&mut self, from: Position, name: &str) {
        let fields = self.names.fields.as_ref();
        let known =
            fields.map(|fields| ["state"].into_iter().chain(fields.iter().map(String::as_str)).collect());
        self.note(from, "there is no field", name, known);
    }

    fn rule(&mut self, rule: &'a Node) {
        self.keys(rule, "a rule has no", &[&TABLE_KEYS[..], &PHASE_KEYS[1..], &MODEL_KEYS].concat());
        self.phase(rule);
        if let Some(Node { kind: Kind::Array(phases), .. }) = self.models.entry(rule, "phases") {
            for phase in phases.iter().map(|phase| self.models.resolved(phase)) {
                self.keys(phase, "a phase has no", &PHASE_KEYS);
                self.phase(phase);
            }
        }
        let Some(show) = self.models.entry(rule, "show") else { return };
        self.keys(show, "`show` has no", &SHOW_KEYS);
        let shown = match &show.kind {
            Kind::Literal(value) if let Some(map) = value.read_lock::<Map>() => {
                map.get("field").and_then(|name| name.clone().into_string().ok())
            }
            _ => text(self.models.entry(show, "field").unwrap_or(show)),
        };
        shown.iter().for_each(|name| self.field(show.start, name));
    }

    fn phase(&mut self, phase: &'a Node) {
        for (key, role) in [("next", Role::Cell), ("act", Role::Cell), ("block", Role::Block)] {
            self.models.entry(phase, key).into_iter().for_each(|closure| self.closure(closure, role));
        }
        let Some(next) = self.models.entry(phase, "next").and_then(|next| self.models.function(next)) else {
            return;
        };
        let mut results: Vec<_> = next.body.last().into_iter().collect();
        for statement in &next.body {
            statement.walk(&mut |node| {
                if let Kind::Return(Some(value)) = &node.kind {
                    results.push(value);
                }
            });
        }
        while let Some(result) = results.pop() {
            match &result.kind {
                Kind::Block(body) => results.extend(body.last()),
                Kind::If { then, otherwise, .. } => {
                    results.extend(then.last().into_iter().chain(otherwise.last()))
                }
                Kind::Switch(switch) => results.extend(switch.arms.iter().map(|arm| &arm.value)),
                _ => keys(result).iter().flatten().for_each(|key| self.field(result.start, key)),
            }
        }
    }

    /// Searches a closure whose parameter has this role, and all the code that it hands cells to.
    fn closure(&mut self, closure: &'a Node, role: Role) {
        let Some(function) = self.models.function(closure) else { return };
        self.enter(
            function,
            function.parameters.last().map(|name| (name.as_str(), role)).into_iter().collect(),
        );
        while let Some((function, roles)) = self.waiting.pop() {
            let roles = roles_in(function, roles);
            function.body.iter().for_each(|statement| statement.walk(&mut |node| self.node(node, &roles)));
        }
    }

    fn enter(&mut self, function: &'a Function, roles: Roles<'a>) {
        if !roles.is_empty() && self.seen.insert(function) {
            self.waiting.push((function, roles));
        }
    }

    fn node(&mut self, node: &'a Node, roles: &Roles<'a>) {
        match &node.kind {
            Kind::Chain(root, links) => {
                links.iter().enumerate().fold(role_of(root, roles), |role, (index, link)| {
                    role.into_iter().for_each(|role| self.link(role, link, roles));
                    if let (Some(Role::Cell), Some(next)) = (role, links.get(index + 1)) {
                        self.property_of_member(link, next);
                    }
                    role_after(role, link)
                });
            }
            Kind::Call(call) if call.module.is_empty() => {
                let Some(function) = self.models.overload(&call.name, call.arguments.len()) else { return };
                let pairs = function.parameters.iter().zip(&call.arguments);
                let given = pairs.filter_map(|(name, value)| Some((name.as_str(), role_of(value, roles)?)));
                self.enter(function, given.collect());
            }
            Kind::Closure { .. } => self.inner_closure(node, roles, None),
            _ => {}
        }
    }

    /// `c.n.u`, where a neighbour's state is taken for a cell.
    fn property_of_member(&mut self, member: &Link, next: &Link) {
        if let (Step::Property(member, _), Step::Property(property, _)) = (&member.step, &next.step)
            && let Some(hint) = cells::for_property_of(&member.text, &property.text)
            && self
                .names
                .fields
                .iter()
                .flatten()
                .map(String::as_str)
                .chain(CELL_PROPERTIES)
                .any(|own| property.text == own)
        {
            let mistake = Mistake::new(format!("this value has no property `{}`", property.text), hint);
            self.found.push(Unknown { from: property.at, name: property.text.to_string(), mistake });
        }
    }

    /// One that is made within the code being searched, perhaps with a known parameter.
    fn inner_closure(&mut self, closure: &'a Node, roles: &Roles<'a>, first: Option<Role>) {
        let Kind::Closure { function, captured, .. } = &closure.kind else { return };
        let Some(function) = self.models.script.function(function) else { return };
        let given = captured.iter().map(|name| roles.get(name.text.as_str()).copied()).chain([first]);
        let pairs = function.parameters.iter().zip(given);
        self.enter(function, pairs.filter_map(|(name, role)| Some((name.as_str(), role?))).collect());
    }

    fn link(&mut self, role: Role, link: &'a Link, roles: &Roles<'a>) {
        let Names { fields, params } = self.names;
        let with = |lists: &[&'s Option<Vec<String>>], own: &[&'static str]| {
            let lists = lists.iter().map(|list| list.as_ref()).collect::<Option<Vec<_>>>()?;
            Some(lists.into_iter().flatten().map(String::as_str).chain(own.iter().copied()).collect())
        };
        match (role, &link.step) {
            (Role::Cell, Step::Property(name, _)) => {
                self.note(name.at, CELL_HAS_NO, &name.text, with(&[fields, params], &CELL_PROPERTIES));
            }
            (Role::Block, Step::Property(name, _)) => {
                self.note(name.at, "a block has no", &name.text, with(&[params], &BLOCK_PROPERTIES));
            }
            (_, Step::Method(call)) if let Some(first) = call.arguments.first() => {
                match (role, text(first)) {
                    (Role::Cell, Some(name)) if SUMS.contains(&call.name.as_str()) => {
                        self.field(first.start, &name)
                    }
                    (Role::Cells, _) if VISITING_ITEMS.contains(&call.name.as_str()) => {
                        self.inner_closure(first, roles, Some(Role::Cell));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
}
