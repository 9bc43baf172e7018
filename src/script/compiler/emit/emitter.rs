//! [`Emitter`]: the state of one function's code, and small steps that all its parts take.

use std::collections::HashMap;

use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{
    self, AbiParam, Block, BlockArg, InstBuilder, MemFlagsData, SigRef, Signature, StackSlot, Type,
};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilder;
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module};

use crate::script::compiler::program::{Function, Home, SiteId, VariableId};
use crate::script::compiler::translate::Program;
use crate::script::compiler::types::Types;
use crate::script::internals::compiling::layout::Layout;

/// A value of the script's, in registers.
#[derive(Clone, Copy)]
pub(super) enum Value {
    /// In code that is never reached.
    Never,
    Unit,
    /// Of exactly this type.
    Plain(Types, ir::Value),
    Mixed(Mixed),
}

/// The two words of one of Rhai's values. The head has its kind, and the body its number or its address.
#[derive(Clone, Copy)]
pub(super) struct Mixed {
    pub head: ir::Value,
    pub body: ir::Value,
    pub types: Types,
    pub owned: Owned,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owned {
    No,
    Yes,
    If(ir::Value),
}

#[derive(Clone)]
pub(super) enum Storage {
    /// It never changes.
    Fixed(Value),
    /// It owns nothing. One that is an input is also written to its address.
    Registers(Vec<cranelift_frontend::Variable>, Option<ir::Value>),
    Slot(StackSlot),
    At(ir::Value),
}

/// Something to see to on any way out of the code that is being emitted.
pub(super) struct Held {
    pub duty: Duty,
    pub variable: Option<VariableId>,
    /// Where an error goes: a block that does this duty and all below it.
    pub on_error: Option<Block>,
}

#[derive(Clone, Copy)]
pub(super) enum Duty {
    Free(Mixed),
    FreeSlot(StackSlot),
    /// An error ends at this `try`.
    Catch,
    /// A `catch` block has its error.
    EndHandler,
}

/// Where several ways meet, each with a value.
#[derive(Clone, Copy)]
pub(super) struct Join {
    pub block: Block,
    pub types: Types,
    /// Whether a borrowed value stays so. Otherwise it is copied.
    pub may_borrow: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub again: Block,
    pub exit: Join,
    /// How much was held outside it.
    pub held: usize,
}

pub(super) struct Emitter<'a> {
    pub builder: FunctionBuilder<'a>,
    pub module: &'a mut JITModule,
    pub layout: &'a Layout,
    pub program: &'a Program,
    pub function: &'a Function,
    pub is_entry: bool,
    pub ids: &'a [FuncId],
    pub run: ir::Value,
    /// How many calls deep it is.
    pub depth: ir::Value,
    pub storage: Vec<Storage>,
    pub held: Vec<Held>,
    /// Each block that an error goes through, with its duty and the next.
    pub error_blocks: Vec<(Block, Duty, Block)>,
    /// Returns an error.
    pub failed: Block,
    pub loops: Vec<Loop>,
    /// Where the operation that is being emitted leaves the rest to its site.
    pub slow: Option<Block>,
    /// The last that was emitted for the profiler.
    pub mark: Option<usize>,
    pub helper_signatures: HashMap<(Vec<Type>, Option<Type>), SigRef>,
}

/// The registers that a value of these types takes.
pub(super) fn registers(types: Types) -> &'static [Type] {
    match types {
        Types::NONE | Types::UNIT => &[],
        Types::BOOL => &[I8],
        Types::INT | Types::CELL | Types::NEIGHBORS => &[I64],
        Types::FLOAT => &[F64],
        _ => &[I64, I64],
    }
}

/// A function takes the run, its depth, any receiver and its arguments. It gives a status, and its result
/// unless it is the entry, which leaves that in the run. The entry always takes a cell, which only some use.
pub(crate) fn signature(function: &Function, is_entry: bool, module: &JITModule) -> Signature {
    let mut signature = if is_entry { module.make_signature() } else { Signature::new(CallConv::Tail) };
    let arguments = function.parameters.iter().flat_map(|&(_, types)| registers(types));
    let receiver = function.variables.iter().any(|variable| variable.home == Home::Receiver).then_some(&I64);
    signature
        .params
        .extend([I64, I64].iter().chain(receiver).chain(arguments).map(|&kind| AbiParam::new(kind)));
    if is_entry {
        signature.params.resize(3, AbiParam::new(I64));
    }
    let result = if is_entry { &[] } else { registers(function.result) };
    signature.returns.extend([I64].iter().chain(result).map(|&kind| AbiParam::new(kind)));
    signature
}

impl<'a> Emitter<'a> {
    pub fn ins(&mut self) -> cranelift_frontend::FuncInstBuilder<'_, 'a> {
        self.builder.ins()
    }

    pub fn int(&mut self, value: i64) -> ir::Value {
        self.ins().iconst(I64, value)
    }

    /// Only for a part of the program on the heap, which outlives the code and does not move.
    pub fn address_of<T>(&mut self, thing: &T) -> ir::Value {
        self.int(std::ptr::from_ref(thing).expose_provenance() as i64)
    }

    pub fn site(&mut self, site: SiteId) -> ir::Value {
        self.address_of(&self.program.sites[site])
    }

    pub fn known_int(&self, value: ir::Value) -> Option<i64> {
        let flow = &self.builder.func.dfg;
        match flow.insts[flow.value_def(value).inst()?] {
            ir::InstructionData::UnaryImm { imm, .. } => Some(imm.bits()),
            _ => None,
        }
    }

    pub fn offset(&mut self, start: ir::Value, distance: usize) -> ir::Value {
        self.ins().iadd_imm_s(start, distance as i64)
    }

    pub fn load(&mut self, address: ir::Value, offset: usize) -> ir::Value {
        self.ins().load(I64, MemFlagsData::trusted(), address, offset as i32)
    }

    pub fn store(&mut self, value: ir::Value, address: ir::Value, offset: usize) {
        self.ins().store(MemFlagsData::trusted(), value, address, offset as i32);
    }

    pub fn bits_as(&mut self, kind: Type, value: ir::Value) -> ir::Value {
        self.ins().bitcast(kind, MemFlagsData::new(), value)
    }

    /// Calls an `extern "C"` function that takes these arguments and gives a value of this type.
    pub fn call_for(&mut self, gives: Type, helper: *const (), arguments: &[ir::Value]) -> ir::Value {
        let call = self.call_helper(Some(gives), helper, arguments);
        self.builder.inst_results(call)[0]
    }

    pub fn call(&mut self, helper: *const (), arguments: &[ir::Value]) {
        self.call_helper(None, helper, arguments);
    }

    fn call_helper(&mut self, gives: Option<Type>, helper: *const (), arguments: &[ir::Value]) -> ir::Inst {
        let takes: Vec<_> =
            arguments.iter().map(|&argument| self.builder.func.dfg.value_type(argument)).collect();
        let signature = *self.helper_signatures.entry((takes, gives)).or_insert_with_key(|(takes, _)| {
            let mut signature = self.module.make_signature();
            signature.params.extend(takes.iter().map(|&kind| AbiParam::new(kind)));
            signature.returns.extend(gives.map(AbiParam::new));
            self.builder.import_signature(signature)
        });
        let address = self.int(helper.expose_provenance() as i64);
        self.ins().call_indirect(signature, address, arguments)
    }

    pub fn block(&mut self) -> Block {
        self.builder.create_block()
    }

    /// One that is seldom run, and is put out of the way.
    pub fn cold_block(&mut self) -> Block {
        let block = self.block();
        self.builder.set_cold_block(block);
        block
    }

    /// Goes on in a block that nothing more will jump to.
    pub fn enter(&mut self, block: Block) {
        self.builder.seal_block(block);
        self.builder.switch_to_block(block);
    }

    pub fn jump(&mut self, to: Block, arguments: &[ir::Value]) {
        let arguments: Vec<_> = arguments.iter().copied().map(BlockArg::Value).collect();
        self.ins().jump(to, &arguments);
    }

    /// Goes on here if the condition holds.
    pub fn unless(&mut self, condition: ir::Value, otherwise: Block) {
        let next = self.block();
        self.ins().brif(condition, next, &[], otherwise, &[]);
        self.enter(next);
    }

    /// Goes on here if the condition does not hold.
    pub fn when(&mut self, condition: ir::Value, then: Block) {
        let next = self.block();
        self.ins().brif(condition, then, &[], next, &[]);
        self.enter(next);
    }

    pub fn slow_block(&mut self) -> Block {
        let block = self.slow.unwrap_or_else(|| self.cold_block());
        *self.slow.insert(block)
    }

    /// Leaves the operation to its site unless the condition holds.
    pub fn require(&mut self, condition: ir::Value) {
        let slow = self.slow_block();
        self.unless(condition, slow);
    }

    /// Leaves the operation to its site if the condition holds.
    pub fn refuse(&mut self, condition: ir::Value) {
        let slow = self.slow_block();
        self.when(condition, slow);
    }

    /// After a jump or a return.
    pub fn unreachable(&mut self) -> Value {
        let block = self.cold_block();
        self.enter(block);
        Value::Never
    }
}
