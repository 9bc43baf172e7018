//! [`Translator`]: the state of a translation, and its passes.
//!
//! A variable has the types of all that is ever assigned to it, and a function those of all that it
//! returns. So the code is translated again and again, until a pass learns nothing new.

use std::collections::{HashMap, HashSet};

use rhai::{Dynamic, ImmutableString, Position};

use crate::model::Weights;
use crate::script::compiler::cell::operation::CellKind;
use crate::script::compiler::program::{
    ConstantId, Function, FunctionId, Node, Op, SiteId, Variable, VariableId,
};
use crate::script::compiler::site::Site;
use crate::script::compiler::surroundings::{
    Callee, Code, Input, Lines, Manner, Meaning, Refusal, Signature, Surroundings,
};
use crate::script::compiler::types::Types;
use crate::script::syntax::tree;

const MAX_PASSES: usize = 40;
/// In nodes. Compiling cannot be interrupted, so it must not take long.
pub(crate) const MAX_SIZE: usize = 3000;

pub(super) type Translated<T = Node> = Result<T, Refusal>;

/// Some code with the functions that it calls.
#[derive(Default)]
pub(crate) struct Program {
    /// The first is entered from outside.
    pub functions: Vec<Function>,
    pub sites: Vec<Site>,
    pub constants: Vec<Dynamic>,
    pub inputs: Vec<Input>,
    pub meanings: HashMap<Signature, Meaning>,
    /// Present if it is a closure for cells.
    pub cells: Option<CellKind>,
    pub weights: Vec<Weights>,
    /// Whether it depends on the values of inputs, and not just on their types.
    pub has_inputs_built_in: bool,
    /// In nodes of the syntax tree.
    pub size: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub code: &'a Code,
    /// A loop in it, at the start of a round. Otherwise it is a function, whose parameters are variables by now.
    pub resumed: Option<&'a tree::Node>,
}

/// A function with the types of its arguments.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Version {
    /// Absent for the entry.
    pub callee: Option<u64>,
    pub arguments: Vec<Types>,
    pub has_receiver: bool,
}

/// What earlier passes have found out about a version.
#[derive(Default)]
pub(super) struct Learnt {
    /// By the address of the name that declares them.
    pub variables: HashMap<usize, Variable>,
    pub result: Types,
    pub changes_shared: bool,
}

/// The function that is being translated.
#[derive(Default)]
pub(super) struct Frame {
    pub version: Version,
    pub lines: Option<Lines>,
    pub variables: Vec<Variable>,
    pub histories: Vec<History>,
    /// The variables in scope, the innermost last.
    pub names: Vec<(ImmutableString, VariableId)>,
    /// Its variable for each input that it uses, and for `this`.
    pub outer: HashMap<ImmutableString, VariableId>,
    /// The types that each enclosing loop breaks with.
    pub loops: Vec<Types>,
    pub result: Types,
    /// When something last may have changed any shared variable.
    pub shared_changed_at: usize,
}

/// The times are those of [`Translator::clock`].
pub(super) struct History {
    pub key: Option<usize>,
    pub declared_at: usize,
    pub changed_at: usize,
    /// What it starts as, if that is one.
    pub constant: Option<ConstantId>,
}

pub(super) struct Translator<'a> {
    pub surroundings: &'a mut dyn Surroundings,
    pub program: Program,
    pub frame: Frame,
    pub learnt: HashMap<Version, Learnt>,
    pub is_settled: bool,
    /// Counts changes to variables, in the order of the code.
    pub clock: usize,
    ids: HashMap<Version, FunctionId>,
    /// The functions that are left to Rhai.
    refused: HashSet<u64>,
    max_size: usize,
}

/// Gives nothing for code that is larger than `max_size`, unless that is the most there can be. `earlier` are the
/// inputs of a translation that has proved too narrow.
pub(crate) fn translate(
    entry: Entry<'_>,
    surroundings: &mut dyn Surroundings,
    earlier: &[Input],
    cells: Option<CellKind>,
    max_size: usize,
) -> Translated<Option<Program>> {
    let mut inputs = Vec::new();
    for input in earlier.iter().filter(|input| input.look_up.is_none()) {
        let given = surroundings.variable(&input.name).map(|now| now.joined(input.given));
        inputs.extend(given.map(|given| Input {
            name: input.name.clone(),
            look_up: None,
            given,
            is_changed: false,
        }));
    }
    let mut translator = Translator {
        surroundings,
        program: Program { inputs, cells, ..Program::default() },
        frame: Frame::default(),
        learnt: HashMap::new(),
        is_settled: false,
        clock: 0,
        ids: HashMap::new(),
        refused: HashSet::new(),
        max_size,
    };
    for _ in 0..MAX_PASSES {
        let outcome = translator.pass(entry);
        if translator.is_too_large_yet() {
            return Ok(None);
        }
        outcome?;
        if translator.is_settled {
            return Ok(Some(translator.program));
        }
    }
    refuse("the types of its variables depend on each other in too many steps", Position::NONE)
}

pub(super) fn refuse<T>(reason: impl Into<String>, at: Position) -> Translated<T> {
    Err(Refusal { reason: reason.into(), at })
}

impl Translator<'_> {
    fn pass(&mut self, entry: Entry<'_>) -> Translated<()> {
        // The meanings keep the callees' trees alive, whose addresses are keys.
        let Program { inputs, meanings, cells, .. } = std::mem::take(&mut self.program);
        self.program = Program { inputs, meanings, cells, ..Program::default() };
        self.ids.clear();
        self.is_settled = true;
        self.function(Version::default(), entry).map(drop)
    }

    fn function(&mut self, version: Version, Entry { code, resumed }: Entry<'_>) -> Translated<FunctionId> {
        let id = self.program.functions.len();
        let (variables, parameters) = Default::default();
        self.program.functions.push(Function {
            variables,
            parameters,
            body: Node::unit(),
            result: Types::NONE,
        });
        self.ids.insert(version.clone(), id);
        let outer = std::mem::replace(
            &mut self.frame,
            Frame { version: version.clone(), lines: code.lines, ..Frame::default() },
        );
        let cell = code.tree.parameters.last().filter(|_| id == 0 && self.program.cells.is_some());
        let parameters =
            code.tree.parameters.iter().zip(&version.arguments).chain(cell.zip(Some(&Types::CELL)));
        let parameters = parameters.map(|(name, &types)| (self.declare(name, types, false), types)).collect();
        let body = match resumed {
            Some(node) => self.resumed_loop(node),
            None => self.block(&code.tree.body, true),
        };
        let frame = std::mem::replace(&mut self.frame, outer);
        let (body, learnt) = (body?, self.learnt.entry(version.clone()).or_default());
        let now =
            (learnt.result | frame.result | body.types, learnt.changes_shared || frame.shared_changed_at > 0);
        self.is_settled &= version.callee.is_none() || now == (learnt.result, learnt.changes_shared);
        (learnt.result, learnt.changes_shared) = now;
        self.program.functions[id] = Function { variables: frame.variables, parameters, body, result: now.0 };
        Ok(id)
    }

    /// Translates a function for these arguments, unless it has been. Gives nothing if it is left to Rhai.
    pub fn callee(&mut self, callee: &Callee, version: &Version) -> Option<FunctionId> {
        if self.refused.contains(&callee.id) {
            return None;
        }
        let (known, size) = (self.ids.get(version).copied().map(Ok), self.program.size);
        let id = known
            .unwrap_or_else(|| self.function(version.clone(), Entry { code: &callee.code, resumed: None }));
        if id.is_err() && !self.is_too_large_yet() {
            self.refused.insert(callee.id);
            (self.program.size, self.is_settled) = (size, false);
        }
        id.ok()
    }

    pub fn meaning(&mut self, call: &tree::Call, is_method: bool) -> Meaning {
        let signature = Signature { name: call.name.clone(), arguments: call.arguments.len(), is_method };
        let known = self.program.meanings.entry(signature);
        known.or_insert_with_key(|signature| self.surroundings.meaning(signature)).clone()
    }

    fn is_too_large_yet(&self) -> bool {
        self.max_size < MAX_SIZE && self.program.size > self.max_size
    }

    pub fn count_node(&mut self) -> Translated<()> {
        self.program.size += 1;
        if self.program.size > self.max_size.min(MAX_SIZE) {
            return refuse("it is too long; its parts may be compiled", Position::NONE);
        }
        Ok(())
    }

    /// Says that a line is running, if that is being profiled.
    pub fn mark(&self, at: Position) -> Option<Node> {
        self.frame.lines.map(|lines| Node::new(Op::Mark(lines.mark(at, Manner::Compiled)), Types::UNIT))
    }

    pub fn site(&mut self, site: Site) -> SiteId {
        self.program.sites.push(site);
        self.program.sites.len() - 1
    }

    pub fn constant(&mut self, value: Dynamic) -> ConstantId {
        self.program.constants.push(value);
        self.program.constants.len() - 1
    }
}
