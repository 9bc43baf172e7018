//! [`ScriptFunction`], and the little else that is asked of a compiled script.

use std::any::Any;
use std::rc::{Rc, Weak};

use rhai::{
    AST, ASTNode, FnAccess, FnPtr, ImmutableString, Module, NativeCallContext, Position, ScriptFuncDef,
    ScriptFuncPayload, Stmt,
};

/// The name, the number of parameters and the type of `this`.
pub(in crate::script) type Signature = (String, usize, Option<String>);

/// A function or a closure of a script's, as it was compiled.
#[derive(Clone)]
pub(in crate::script) struct ScriptFunction(Rc<ScriptFuncDef>);

impl ScriptFunction {
    pub fn all_in(library: &Module) -> impl Iterator<Item = Self> {
        library.iter_script_fn_info().map(|(.., function)| Self(function.clone()))
    }

    pub fn named<'a>(
        libraries: impl IntoIterator<Item = &'a Module>,
        name: &str,
    ) -> impl Iterator<Item = Self> {
        libraries.into_iter().flat_map(Self::all_in).filter(move |function| function.name() == name)
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// A closure's captured variables are among them.
    pub fn parameter_count(&self) -> usize {
        self.0.params.len()
    }

    pub fn signature(&self) -> Signature {
        (self.name().into(), self.parameter_count(), self.0.this_type.as_ref().map(ToString::to_string))
    }

    /// Tells it from every other, without keeping it alive.
    pub fn identity(&self) -> Weak<dyn Any> {
        Rc::<ScriptFuncDef>::downgrade(&self.0)
    }

    pub fn add_to(&self, library: &mut Module) {
        library.set_script_fn(self.0.clone());
    }

    pub fn has_code_at(&self, position: Position) -> bool {
        let mut library = Module::new();
        self.add_to(&mut library);
        let mut is_elsewhere =
            |path: &[ASTNode<'_>]| path.last().is_none_or(|node| node.position() != position);
        !AST::new_from_module(library).walk(&mut is_elsewhere)
    }
}

/// Rhai points to a closure only by way of a definition. It keeps just the name and the number of
/// parameters, so for a closure that is out of sight an empty definition will do.
pub(in crate::script) fn pointer_to(name: &str, libraries: &[Rc<Module>]) -> FnPtr {
    let stand_in = || ScriptFuncDef {
        name: name.into(),
        params: Default::default(),
        body: ScriptFuncPayload::Statements(Default::default()),
        access: FnAccess::Public,
        this_type: None,
    };
    let defined = || ScriptFunction::named(libraries.iter().map(Rc::as_ref), name).next();
    FnPtr::new(name).unwrap_or_else(|_| defined().map_or_else(|| stand_in().into(), |found| found.0.into()))
}

/// Whether the script has such a function, but none that takes exactly one more argument.
pub(in crate::script) fn cannot_take_one(function: &FnPtr, context: &NativeCallContext<'_>) -> bool {
    let mut defined = ScriptFunction::named(context.iter_namespaces(), function.fn_name()).peekable();
    defined.peek().is_some() && defined.all(|found| found.parameter_count() != function.curry().len() + 1)
}

/// All its functions, the private ones too.
pub(in crate::script) fn library_of(script: &AST) -> &Rc<Module> {
    script.shared_lib()
}

/// Whether a closure in it captures a variable of this name.
pub(in crate::script) fn captures(script: &AST, name: &str) -> bool {
    !script.walk(&mut |path| {
        !matches!(path.last(), Some(ASTNode::Stmt(Stmt::Share(all))) if all.iter().any(|(own, _)| own.name == name))
    })
}

/// The names that its top level gives to modules, each with the position of the path.
pub(in crate::script) fn named_imports(script: &AST) -> impl Iterator<Item = (&ImmutableString, Position)> {
    script.statements().iter().filter_map(|statement| match statement {
        Stmt::Import(import, _) if !import.1.name.is_empty() => Some((&import.1.name, import.0.position())),
        _ => None,
    })
}
