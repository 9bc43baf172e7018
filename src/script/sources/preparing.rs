//! Making a script ready to run: parsed, rewritten, and given the compiler's hooks if its engine has one.

use rhai::{AST, Engine, EvalAltResult};

use crate::script::internals::{self, Breakpoints};
use crate::script::syntax::parse::parse;

/// The script as it is to be run.
pub(in crate::script) fn compile(engine: &Engine, code: &str) -> Result<AST, Box<EvalAltResult>> {
    parse(engine, code).map(|parsed| prepare(engine, parsed, &Breakpoints::new()))
}

/// Makes a parsed script ready to run.
#[cfg_attr(not(feature = "compiler"), expect(unused_variables))]
pub(in crate::script) fn prepare(engine: &Engine, parsed: AST, breakpoints: &Breakpoints) -> AST {
    #[cfg(feature = "compiler")]
    if let Some(compiler) = crate::script::compiler::Compiler::of(engine) {
        return internals::compiling::spots::rewrite(&compiler, parsed.into(), breakpoints);
    }
    internals::rewrite(&parsed, breakpoints, &mut ())
}
