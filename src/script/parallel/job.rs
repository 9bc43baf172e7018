//! [`Job`]: all that the items start from, and running one of them on whichever thread.

use std::collections::{BTreeMap, HashMap};
use std::mem::swap;
use std::path::PathBuf;
use std::rc::Rc;

use rhai::{Dynamic, FnPtr, Map, Module, NativeCallContext};

use super::changes;
use super::surroundings::{Surroundings, Unpacked};
use crate::engine::Algorithm;
use crate::error::Result;
use crate::format::ReadOptions;
use crate::model::{AnyRule, KeptStepper, Number};
use crate::pattern::Pattern;
use crate::script::failure::{Failure, Outcome};
use crate::script::host::written_rules::{WrittenRule, fingerprint};
use crate::script::host::{GivenParams, Host, Runtime, ScriptWorld};
use crate::script::internals::Environment;
use crate::script::values;
use crate::script::values::packed::{Captured, Packed, Packer, Unpacker};
use crate::session::{Boards, Random, Replayable, World, WorldSnapshot};
use crate::text::{excerpt, near_miss};

/// What the items are.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::script) enum Item {
    Value,
    /// A sweep's map, with the run's `seed` and `repeat`. Its other numbers may be a model's parameters.
    Run,
}

/// Threads share it.
pub(super) struct Job {
    function: Packed,
    /// The id and the source of each board's rule that follows variables.
    rules: Vec<(u64, Packed)>,
    pub items: Vec<Packed>,
    pub kind: Item,
    captured: Vec<Captured>,
    /// The indices of those that an item may change.
    changing: Vec<usize>,
    surroundings: Surroundings,
    boards: Boards<WorldSnapshot>,
    blank: Pattern,
    algorithm: Algorithm,
    seed: u64,
    read_options: ReadOptions,
    named_rules: BTreeMap<String, AnyRule>,
    given_params: GivenParams,
    being_imported: Vec<PathBuf>,
}

/// The part of a job that cannot leave its thread.
#[derive(Default)]
pub(super) struct Local {
    pub libraries: Vec<Rc<Module>>,
    pub foreign: Vec<Dynamic>,
    /// These two are made for the first item, and kept for the rest.
    surroundings: Option<Unpacked>,
    variables: HashMap<usize, Dynamic>,
    /// So that a thread compiles each board's model once.
    steppers: Vec<KeptStepper>,
}

impl Local {
    pub fn with_libraries(libraries: Vec<Rc<Module>>) -> Self {
        Self { libraries, ..Self::default() }
    }
}

impl Job {
    /// Takes one number from the script's generator.
    pub fn new(
        items: &[Dynamic],
        kind: Item,
        function: FnPtr,
        context: &NativeCallContext<'_>,
        host: &Host,
    ) -> Result<(Self, Local)> {
        let mut packer = Packer::default();
        let (surroundings, libraries) = Surroundings::pack(&Environment::of(context), host, &mut packer)?;
        let seed = host.world.session().random.below(1 << 64);
        let function = packer.pack(&function.into())?;
        let boards = host.world.boards().snapshot();
        let mut rules: Vec<(u64, Packed)> = Vec::new();
        let written =
            host.world.boards().map(|session| host.world.written_rules.borrow().of(session.board().rule()));
        for written in written.iter().filter_map(|(_, written)| written.as_ref()) {
            if rules.iter().all(|(id, _)| *id != written.id) && fingerprint(&written.source)?.is_some() {
                rules.push((written.id, packer.pack(&written.source)?));
            }
        }
        let copies = packer.count.saturating_mul(items.len());
        let items = items.iter().map(|item| packer.pack(item)).collect::<Result<_>>()?;
        let runtime = Runtime { engine: context.engine(), host };
        let job = Self {
            function,
            rules,
            items,
            kind,
            changing: changes::changing_variables(&packer.captured, copies, &libraries, runtime),
            captured: packer.captured,
            surroundings,
            boards,
            blank: host.world.blank.borrow().clone(),
            algorithm: host.world.board().algorithm(),
            seed,
            read_options: host.world.read_options.borrow().clone(),
            named_rules: host.world.named_rules.borrow().clone(),
            given_params: host.world.given_params.borrow().clone(),
            being_imported: host.code.imports.borrow().loading.clone(),
        };
        Ok((job, Local { libraries, foreign: packer.foreign, ..Local::default() }))
    }

    /// Calls the function on one item, and leaves the host as it was.
    pub fn run(&self, index: usize, runtime: Runtime<'_>, local: &mut Local) -> Outcome {
        let mut unpacker = Unpacker::new(&self.captured, &local.foreign, &local.libraries);
        unpacker.variables = std::mem::take(&mut local.variables);
        self.changing.iter().try_for_each(|&variable| unpacker.reset(variable))?;
        let surroundings = match local.surroundings.take() {
            Some(kept) => kept,
            None => self.surroundings.unpack(runtime, &local.libraries, &mut unpacker)?,
        };
        let function = unpacker.unpack(&self.function)?.cast::<FnPtr>();
        let item = unpacker.unpack(&self.items[index])?;

        let (seed, params) = self.start_of(index, &item);
        let run = (self.kind == Item::Run).then(|| item.clone());
        let world =
            ScriptWorld::new(self.boards_for(seed, &params, &mut local.steppers)?, self.read_options.clone());
        world.named_rules.replace(self.named_rules.clone());
        runtime.host.world.blank.replace(self.blank.clone());
        for (id, source) in &self.rules {
            let (source, environment) = (unpacker.unpack(source)?, surroundings.environment.clone());
            world.written_rules.borrow_mut().add(WrittenRule {
                id: *id,
                source,
                environment,
                latest: 0.into(),
            });
        }
        local.variables = unpacker.variables;
        let mut imports = OwnImports {
            host: runtime.host,
            loaded: surroundings.loaded.clone(),
            loading: self.being_imported.clone(),
        };
        imports.exchange();
        let call = || {
            let environment = &surroundings.environment;
            let result =
                environment.enter(runtime.engine, |context| function.call_raw(context, None, [item]));
            result.inspect(|_| warn_of_misspelt(&params, runtime.host))
        };
        // They hold for a model that the item sets, too.
        let mut given_params = self.given_params.clone();
        params.iter().for_each(|(name, value)| given_params.offer(name, *value));
        runtime.host.world.given_params.replace(given_params);
        let result = runtime.host.world.with_copy(world, call);
        runtime.host.world.given_params.replace(self.given_params.clone());
        local.surroundings = Some(surroundings);
        result.map(Dynamic::flatten).map_err(|failure| match run {
            Some(run) => Failure::from(failure).in_run(describe(&run)),
            None => failure.into(),
        })
    }

    /// An item's seed and parameters. What a seed gives is promised for every release, so this must not change.
    fn start_of(&self, index: usize, item: &Dynamic) -> (i64, Vec<(String, Number)>) {
        let Some(run) = item.read_lock::<Map>().filter(|_| self.kind == Item::Run) else {
            return (
                Random::seeded(self.seed.wrapping_add(index as u64) as i64).below(1 << 64) as i64,
                Vec::new(),
            );
        };
        let swept = run.iter().filter(|(name, _)| !["seed", "repeat"].contains(&name.as_str()));
        let params = swept.filter_map(|(name, value)| Some((name.to_string(), values::number(value)?)));
        (run.get("seed").and_then(|seed| seed.as_int().ok()).unwrap_or_default(), params.collect())
    }

    fn boards_for(
        &self,
        seed: i64,
        params: &[(String, Number)],
        steppers: &mut Vec<KeptStepper>,
    ) -> Result<Boards> {
        steppers.resize_with(self.boards.iter().len(), KeptStepper::default);
        let mut steppers = steppers.iter().cloned();
        let boards = self.boards.map(|snapshot| {
            let mut board = World::resume(&(snapshot.clone(), steppers.next().unwrap_or_default()));
            board.set_algorithm(self.algorithm);
            board.set_seed(seed);
            board
        });
        let mut boards = boards.start(&Random::seeded(seed));
        for session in boards.iter_mut() {
            for (name, value) in params {
                if session.board().model().is_some_and(|model| model.shape().param_named(name).is_some()) {
                    session.set_param(name, *value)?;
                }
            }
        }
        Ok(boards)
    }
}

/// A swept value need not be a parameter, so one that only looks like a parameter would go unnoticed.
/// Any run may set another model, so each is looked at. The host shows a warning once.
fn warn_of_misspelt(swept: &[(String, Number)], host: &Host) {
    let world = host.world.board();
    let Some(shape) = world.model().map(|model| model.shape()) else { return };
    let names = shape.params.iter().map(|param| param.name.as_str());
    let unswept = names.filter(|&name| swept.iter().all(|(own, _)| own != name));
    // Any two very short names are alike.
    for (name, _) in swept.iter().filter(|(name, _)| name.len() > 2 && shape.param_named(name).is_none()) {
        if let Some(meant) = near_miss(name, unswept.clone()) {
            host.warn(&format!("the sweep's `{name}` is no parameter of the model; did you mean `{meant}`?"));
        }
    }
}

/// Such as `in the run with repeat 0, seed 7, size 16`.
fn describe(run: &Dynamic) -> String {
    let run = run.read_lock::<Map>();
    let entries = run.iter().flat_map(|run| run.iter()).take(12);
    let entries = entries.map(|(name, value)| format!("{} {}", excerpt(name), values::quote(value)));
    format!("in the run with {}", Vec::from_iter(entries).join(", "))
}

/// An item's imports. They are exchanged for the host's own, and back when this is dropped.
struct OwnImports<'a> {
    host: &'a Host,
    loaded: BTreeMap<PathBuf, Rc<Module>>,
    loading: Vec<PathBuf>,
}

impl OwnImports<'_> {
    fn exchange(&mut self) {
        let mut imports = self.host.code.imports.borrow_mut();
        swap(&mut self.loaded, &mut imports.loaded);
        swap(&mut self.loading, &mut imports.loading);
    }
}

impl Drop for OwnImports<'_> {
    fn drop(&mut self) {
        self.exchange();
    }
}
