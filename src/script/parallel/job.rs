//! [`Job`]: all that the items start from, and running one of them on whichever thread.

use std::collections::BTreeMap;
use std::mem::swap;
use std::path::PathBuf;
use std::rc::Rc;

use rhai::{Dynamic, FnPtr, Module, NativeCallContext, Position};

use super::packed::{Captured, Packed, Packer, Unpacker};
use super::surroundings::{Surroundings, Unpacked};
use crate::board::Board;
use crate::engine::Algorithm;
use crate::error::Result;
use crate::format::ReadOptions;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::script::failure::Outcome;
use crate::script::handler::Handler;
use crate::script::host::{Host, Runtime};
use crate::session::{Random, Session};

/// Threads share it.
pub(super) struct Job {
    function: Packed,
    pub items: Vec<Packed>,
    captured: Vec<Captured>,
    surroundings: Surroundings,
    position: Position,
    board: Pattern,
    algorithm: Algorithm,
    seed: u64,
    read_options: ReadOptions,
    named_rules: BTreeMap<String, Rule>,
    being_imported: Vec<PathBuf>,
}

/// The part of a job that cannot leave its thread.
#[derive(Default)]
pub(super) struct Local {
    pub libraries: Vec<Rc<Module>>,
    pub foreign: Vec<Dynamic>,
    /// Kept for the next item, if no item can change it.
    surroundings: Option<Unpacked>,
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
        function: FnPtr,
        context: &NativeCallContext<'_>,
        host: &Host,
    ) -> Result<(Self, Local)> {
        let mut packer = Packer::default();
        let (surroundings, libraries) =
            Surroundings::pack(context.global_runtime_state(), host, &mut packer)?;
        let seed = host.session.borrow_mut().random.below(1 << 64);
        let job = Self {
            function: packer.pack(&function.into())?,
            items: items.iter().map(|item| packer.pack(item)).collect::<Result<_>>()?,
            captured: packer.captured,
            surroundings,
            position: context.call_position(),
            board: host.board().snapshot(),
            algorithm: host.board().algorithm(),
            seed,
            read_options: host.read_options.borrow().clone(),
            named_rules: host.named_rules.borrow().clone(),
            being_imported: host.imports.borrow().loading.clone(),
        };
        Ok((job, Local { libraries, foreign: packer.foreign, surroundings: None }))
    }

    /// Calls the function on one item, and leaves the host as it was.
    pub fn run(&self, index: usize, runtime: Runtime<'_>, local: &mut Local) -> Outcome {
        let mut unpacker = Unpacker::new(&self.captured, &local.foreign, &local.libraries);
        let surroundings = match local.surroundings.take() {
            Some(kept) => kept,
            None => self.surroundings.unpack(runtime, &local.libraries, &mut unpacker)?,
        };
        let function = unpacker.unpack(&self.function)?.cast::<FnPtr>();
        let item = unpacker.unpack(&self.items[index])?;

        let mut state = HostState {
            host: runtime.host,
            session: self.session_for(index),
            read_options: self.read_options.clone(),
            named_rules: self.named_rules.clone(),
            loaded: surroundings.loaded.clone(),
            loading: self.being_imported.clone(),
            key_handlers: BTreeMap::new(),
            step_handler: None,
            in_step_handler: false,
            in_item: true,
        };
        state.exchange();
        let global = &surroundings.global;
        let context = NativeCallContext::new_with_all_fields(
            runtime.engine,
            "parallel_map",
            None,
            global,
            self.position,
        );
        let result = function.call_raw(&context, None, [item])?;
        local.surroundings = (!self.surroundings.can_change).then_some(surroundings);
        Ok(result.flatten())
    }

    /// What a seed gives is promised for every release, so this must not change.
    fn session_for(&self, index: usize) -> Session {
        let seed = Random::seeded(self.seed.wrapping_add(index as u64) as i64).below(1 << 64) as i64;
        let mut board = Board::resume(&self.board);
        board.set_algorithm(self.algorithm);
        if board.rule().has_chance() {
            board.set_rule(board.rule().with_seed(seed));
        }
        Session::with_random(board, Random::seeded(seed))
    }
}

/// All of the host that a script can change. It is exchanged for the host's own, and back when it is dropped.
struct HostState<'a> {
    host: &'a Host,
    session: Session,
    read_options: ReadOptions,
    named_rules: BTreeMap<String, Rule>,
    loaded: BTreeMap<PathBuf, Rc<Module>>,
    loading: Vec<PathBuf>,
    key_handlers: BTreeMap<String, Rc<Handler>>,
    step_handler: Option<Rc<Handler>>,
    in_step_handler: bool,
    in_item: bool,
}

impl HostState<'_> {
    fn exchange(&mut self) {
        let host = self.host;
        swap(&mut self.session, &mut host.session.borrow_mut());
        swap(&mut self.read_options, &mut host.read_options.borrow_mut());
        swap(&mut self.named_rules, &mut host.named_rules.borrow_mut());
        swap(&mut self.loaded, &mut host.imports.borrow_mut().loaded);
        swap(&mut self.loading, &mut host.imports.borrow_mut().loading);
        swap(&mut self.key_handlers, &mut host.key_handlers.borrow_mut());
        swap(&mut self.step_handler, &mut host.step_handler.borrow_mut());
        self.in_step_handler = host.in_step_handler.replace(self.in_step_handler);
        self.in_item = host.in_item.replace(self.in_item);
    }
}

impl Drop for HostState<'_> {
    fn drop(&mut self) {
        self.exchange();
    }
}
