//! [`MachineCode`]: a program's functions in executable memory. This is the only file that enters or frees any.

use std::sync::{Arc, OnceLock};

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, AbiParam, InstBuilder, MemFlagsData, Signature};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module};
use smallvec::SmallVec;

use super::emit;
use super::run::Run;
use super::translate::Program;
use super::vectors::kernel;
use crate::model::vector::{Plan, Stretch};
use crate::script::internals::compiling::layout::Layout;
use crate::{budget, memory};

/// The largest size of a page that is in common use.
const PAGE_BYTES: usize = 16 << 10;

/// Cranelift writes its pages first, and then makes them executable and no longer writable.
pub(super) struct MachineCode {
    module: Option<JITModule>,
    entry: *const u8,
    /// What has been counted against the memory limit.
    bytes: usize,
    pub largest_frame: usize,
}

/// Fills in the function with this index.
type Define<'a> = &'a mut dyn FnMut(usize, &[FuncId], &mut JITModule, &mut ir::Function);

/// Why there can be no machine code at all. It goes on from "because".
type Lack = &'static str;

/// Unless it may optimise, Cranelift keeps instructions in the order that they are given in.
fn processor(may_optimise: bool) -> Result<OwnedTargetIsa, Lack> {
    static PROCESSORS: [OnceLock<Option<OwnedTargetIsa>>; 2] = [const { OnceLock::new() }; 2];
    let describe = || {
        let mut flags = settings::builder();
        let checks = if cfg!(test) { "true" } else { "false" };
        let wanted = [
            ("opt_level", if may_optimise { "speed" } else { "none" }),
            ("enable_verifier", checks),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
            ("unwind_info", "false"),
            ("preserve_frame_pointers", "true"),
        ];
        wanted.into_iter().try_for_each(|(name, value)| flags.set(name, value)).ok()?;
        cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
    };
    PROCESSORS[usize::from(may_optimise)]
        .get_or_init(describe)
        .clone()
        .ok_or("there is no compiler for this processor")
}

/// Where the parts of Rhai's values are. Machine code looks, since Rust may not read their padding.
fn layout() -> Result<&'static Layout, Lack> {
    static LAYOUT: OnceLock<Result<Layout, Lack>> = OnceLock::new();
    let probe = || {
        let signature = |module: &JITModule| {
            let word = vec![AbiParam::new(I64)];
            vec![Signature { params: word.clone(), returns: word, ..module.make_signature() }]
        };
        let code = MachineCode::build(false, signature, &mut |_, _, module, code| {
            let mut context = FunctionBuilderContext::new();
            let mut builder = FunctionBuilder::new(code, &mut context);
            let block = builder.create_block();
            builder.append_block_params_for_function_params(block);
            builder.switch_to_block(block);
            let address = builder.block_params(block)[0];
            let word = builder.ins().load(I64, MemFlagsData::trusted(), address, 0);
            builder.ins().return_(&[word]);
            builder.seal_all_blocks();
            builder.finalize(module.target_config());
        })?;
        // SAFETY: the function was just made with this signature. It reads one word, and `probe` gives it only the
        // addresses of values that it holds.
        let peek = unsafe { std::mem::transmute::<*const u8, extern "C" fn(usize) -> u64>(code.entry) };
        Layout::probe(&|address| peek(address))
            .ok_or("Rhai's values are not laid out as the compiler expects")
    };
    LAYOUT.get_or_init(probe).as_ref().map_err(|lack| *lack)
}

impl MachineCode {
    /// The code has the addresses of the program's sites and constants, so it must not be entered without it.
    pub fn of(program: &Program) -> Result<Self, Lack> {
        let layout = layout()?;
        let signatures = |module: &JITModule| {
            let functions = program.functions.iter().enumerate();
            functions.map(|(id, function)| emit::signature(function, id == 0, module)).collect()
        };
        Self::build(true, signatures, &mut |id, ids, module, code| {
            emit::define((program, id), ids, layout, module, code)
        })
    }

    /// Makes a function for each signature. The first is the entry.
    fn build(
        may_optimise: bool,
        signatures: impl FnOnce(&JITModule) -> Vec<Signature>,
        define: Define<'_>,
    ) -> Result<Self, Lack> {
        let builder =
            JITBuilder::with_isa(processor(may_optimise)?, cranelift_module::default_libcall_names());
        let mut made = Self { module: None, entry: std::ptr::null(), bytes: 0, largest_frame: 0 };
        let module = made.module.insert(JITModule::new(builder));
        let (signatures, mut context, mut bytes) = (signatures(module), module.make_context(), 0);
        let ids = signatures.iter().map(|signature| module.declare_anonymous_function(signature).ok());
        let ids: Vec<_> = ids.collect::<Option<_>>().ok_or("Cranelift refused it")?;
        for (index, signature) in signatures.into_iter().enumerate() {
            budget::check().map_err(|_| "the run was stopped")?;
            module.clear_context(&mut context);
            context.func.signature = signature;
            define(index, &ids, module, &mut context.func);
            let defined = module.define_function(ids[index], &mut context);
            debug_assert!(defined.is_ok(), "{defined:?}\n{}", context.func);
            let code = defined.ok().and(context.compiled_code()).ok_or("Cranelift refused it")?;
            bytes += code.code_buffer().len();
            let frame = code.buffer.frame_layout().map_or(0, |frame| frame.frame_to_fp_offset);
            made.largest_frame = made.largest_frame.max(frame as usize + 256);
        }
        module.finalize_definitions().map_err(|_| "the system refuses executable memory")?;
        (made.entry, made.bytes) =
            (module.get_finalized_function(ids[0]), bytes.next_multiple_of(PAGE_BYTES));
        memory::count_mapped(made.bytes as isize);
        Ok(made)
    }

    /// Gives the status. The run's inputs must be what the program was translated for.
    #[inline]
    pub fn enter(&self, run: &mut Run<'_>, depth: usize, cell: i64) -> i64 {
        // SAFETY: `emit::signature` gives the entry this signature. The code checks each type and index before it
        // relies on one, and `Compiled::entering`, which alone lends this out, has checked the inputs and keeps the program alive.
        let entry = unsafe {
            std::mem::transmute::<*const u8, extern "C" fn(&mut Run<'_>, usize, i64) -> i64>(self.entry)
        };
        entry(run, depth, cell)
    }
}

/// The machine code of a plan for vectors.
pub(super) struct VectorCode {
    code: MachineCode,
    /// The code has the addresses of its parts.
    plan: Arc<Plan>,
}

impl VectorCode {
    pub fn of(plan: Arc<Plan>) -> Result<Self, Lack> {
        let signature = |module: &JITModule| {
            let (params, returns) = (vec![AbiParam::new(I64); 4], vec![AbiParam::new(I64)]);
            vec![Signature { params, returns, ..module.make_signature() }]
        };
        let code = MachineCode::build(false, signature, &mut |_, _, module, code| {
            kernel::define(&plan, module, code)
        })?;
        Ok(Self { code, plan })
    }

    /// Any thread may run it.
    pub fn kernel(&self) -> impl Fn(Stretch<'_, '_>) -> bool + Sync {
        // SAFETY: the function was made with this signature, and the closure borrows it. It reads each line up to the
        // cells and two margins, and writes each output up to the cells, if those are at least
        // as many as it does at once. All that is checked below.
        let entry = unsafe {
            std::mem::transmute::<*const u8, extern "C" fn(*const usize, usize, u64, i64) -> i64>(
                self.code.entry,
            )
        };
        let plan = &*self.plan;
        move |Stretch { cells, lines, outputs, key, y }| {
            assert!(
                cells >= plan.at_once
                    && (lines.len(), outputs.len()) == (plan.lines.len(), plan.outputs.len())
            );
            let mut addresses = SmallVec::<[usize; 24]>::new();
            for line in lines {
                addresses.push(line[..cells + 2 * plan.margin].as_ptr().expose_provenance());
            }
            for output in outputs {
                addresses.push(output[..cells].as_mut_ptr().expose_provenance());
            }
            entry(addresses.as_ptr(), cells, key, y) == 0
        }
    }
}

impl Drop for MachineCode {
    fn drop(&mut self) {
        memory::count_mapped(-(self.bytes as isize));
        if let Some(module) = self.module.take() {
            // SAFETY: the code is entered only through `&self`, so none of it is running or can run again.
            unsafe { module.free_memory() }
        }
    }
}
