//! Calls of operators, built-in functions and the script's own.

use super::operations::Operands;
use super::translator::{Translated, Translator, Version, refuse};
use crate::script::compiler::primitives::{self, Builtin};
use crate::script::compiler::program::{Action, Call, Direct, Node, Op, Subject, VariableId};
use crate::script::compiler::shortcuts;
use crate::script::compiler::site::{Site, Work};
use crate::script::compiler::surroundings::{Callee, Meaning};
use crate::script::compiler::types::Types;
use crate::script::internals::compiling::operation::{Expression, Template};
use crate::script::syntax::tree::{self, Kind};

/// A call with its first argument or its receiver set apart.
pub(super) struct Applied<'a> {
    pub call: &'a tree::Call,
    pub meaning: Meaning,
    pub is_method: bool,
    pub subject: VariableId,
    pub operands: Operands,
    pub template: Template,
}

impl Translator<'_> {
    pub fn call(&mut self, call: &tree::Call) -> Translated {
        let (name, mut operands) = (call.name.as_str(), Operands::default());
        self.check_callable(call)?;
        let builtin = primitives::builtin(name, call.arguments.len()).unwrap_or(Builtin::UNKNOWN);
        if call.is_operator {
            let template = Template::call(&call.original, self.operands(&mut operands, &call.arguments)?);
            let shortcut = shortcuts::of_operator(name).filter(|_| operands.len() == 2);
            return Ok(self.apply(
                builtin,
                Subject::None,
                operands,
                Site::rhai(template).with_shortcut(shortcut),
            ));
        }
        let meaning = if call.module.is_empty() { self.meaning(call, false) } else { Meaning::Unknown };
        // These three take all their arguments as values.
        let (Some((first, rest)), false) =
            (call.arguments.split_first(), ["call", "curry", "Fn"].contains(&name))
        else {
            let arguments = self.operands(&mut operands, &call.arguments)?;
            let template = Template::call(&call.original, arguments.into_iter().map(Template::copied));
            return Ok(match meaning {
                Meaning::Builtin if primitives::is_pure(name, 0) => {
                    self.apply(builtin, Subject::None, operands, Site::rhai(template))
                }
                _ => self.script_call(call, &meaning, Subject::None, operands, template),
            });
        };
        if let (Meaning::Builtin, Some((range, is_inclusive))) = (&meaning, first.range())
            && let Some(builtin) = primitives::builtin_of_range(name, call.arguments.len(), is_inclusive)
            && rest.iter().all(|item| {
                matches!(item.kind, Kind::Variable(_) | Kind::Literal(_)) || is_written_out(range)
            })
        {
            let range = Template::call(&range.original, self.operands(&mut operands, &range.arguments)?);
            let arguments = [range].into_iter().chain(self.operands(&mut operands, rest)?);
            return Ok(self.apply(
                builtin,
                Subject::None,
                operands,
                Site::rhai(Template::call(&call.original, arguments)),
            ));
        }
        self.scope(|this, statements| {
            // Rhai passes a variable itself, once it has the other arguments. A constant is copied.
            let variable = this.variable(first)?;
            let is_kept = |id: &VariableId| {
                !this.frame.variables[*id].is_constant || !this.may_change(call, &meaning, false, *id)
            };
            let subject = match variable.filter(is_kept) {
                Some(id) => id,
                None => {
                    let value = this.value(first)?;
                    this.bind(value, statements)
                }
            };
            let arguments =
                [Template::subject(first.start)].into_iter().chain(this.operands(&mut operands, rest)?);
            let template = Template::call(&call.original, arguments);
            Ok(this.applied(Applied { call, meaning, is_method: false, subject, operands, template }))
        })
    }

    pub fn check_callable(&mut self, call: &tree::Call) -> Translated<()> {
        let name = call.name.as_str();
        if call.shares_scope || ["is_def_var", "is_shared"].contains(&name) {
            return refuse(format!("`{name}` looks at its caller's variables"), call.at);
        }
        if name == "take" {
            return refuse("it has `take`, and compiled code would copy what that moves", call.at);
        }
        for argument in call.arguments.iter().skip(1).filter(|_| ["call", "curry"].contains(&name)) {
            if self.variable(argument)?.is_some_and(|id| self.frame.variables[id].is_shared) {
                return refuse(format!("`{name}` is given a variable that a closure has captured"), call.at);
            }
        }
        Ok(())
    }

    /// Whether a call may change the variable that is its receiver or its first argument.
    pub fn may_change(
        &self,
        call: &tree::Call,
        meaning: &Meaning,
        is_method: bool,
        subject: VariableId,
    ) -> bool {
        let types = self.frame.variables[subject].types;
        let is_simple = !types.has(Types::OTHER) && !types.has(Types::NEIGHBORS);
        match meaning {
            Meaning::Script(_) | Meaning::Unknown => is_method,
            _ if is_simple => primitives::changes_numbers(&call.name),
            Meaning::BuiltinOrMember => true,
            Meaning::Builtin => {
                !primitives::is_pure(&call.name, call.arguments.len() + usize::from(is_method))
            }
        }
    }

    pub fn applied(&mut self, applied: Applied<'_>) -> Node {
        let Applied { call, meaning, is_method, subject: id, mut operands, template } = applied;
        let (name, variable) = (call.name.as_str(), self.frame.variables[id]);
        let changes = self.may_change(call, &meaning, is_method, id);
        let subject = if changes { Subject::Place(id) } else { Subject::Value(id) };
        if matches!(meaning, Meaning::Script(_) | Meaning::Unknown) {
            return self.script_call(call, &meaning, subject, operands, template);
        }
        // `push(a, item)` works on a copy of a shared variable.
        if changes
            && !variable.is_constant
            && (is_method || !variable.is_shared)
            && let Some((action, gives)) = stack_action(call, &meaning, operands.len(), &mut operands)
        {
            return self.stack_operation(id, operands, Direct::Path(Vec::new(), action), template, gives);
        }
        let mut builtin = primitives::builtin(name, 1 + operands.len()).unwrap_or(Builtin::UNKNOWN);
        let site = match meaning {
            Meaning::Builtin if is_method && name == "call" => {
                // The closure borrows its arguments, so they must last through all that it does.
                self.change_shared();
                Site::new(
                    Work::Indirect { expression: Expression::new(template), name: None, has_subject: true },
                    call.at,
                )
            }
            Meaning::Builtin if is_method && !changes => {
                Site::new(Work::Method(Expression::new(template), call.name.clone()), call.at)
            }
            _ => Site::rhai(template),
        };
        let shortcut = shortcuts::of_function(name, operands.len()).filter(|_| !changes);
        if meaning == Meaning::BuiltinOrMember {
            builtin = if name == "contains" {
                Builtin::UNKNOWN
            } else {
                Builtin { otherwise: Types::ANY, ..builtin }
            };
        }
        let is_pure = meaning == Meaning::Builtin && primitives::is_pure(name, 1 + operands.len());
        let node = self.apply(builtin, subject, operands, site.with_shortcut(shortcut));
        if !is_pure {
            self.change_shared();
        }
        node
    }

    /// `push` or `pop`. On a map it is a closure's call, which may do anything.
    pub fn stack_operation(
        &mut self,
        id: VariableId,
        operands: Operands,
        direct: Direct,
        template: Template,
        gives: Types,
    ) -> Node {
        let node = self.operation(
            Subject::Place(id),
            operands,
            direct,
            Site { gives, ..Site::rhai(template) },
            gives,
        );
        self.change_shared();
        node
    }

    /// A call that may run the script's code. It is direct if that can be compiled too.
    fn script_call(
        &mut self,
        call: &tree::Call,
        meaning: &Meaning,
        subject: Subject,
        operands: Operands,
        template: Template,
    ) -> Node {
        let (first, has_receiver, is_constant) = match subject {
            Subject::None => (None, false, false),
            Subject::Value(id) => (Some(self.frame.variables[id].types), false, false),
            Subject::Place(id) => (None, true, self.frame.variables[id].is_constant),
        };
        if let (Meaning::Script(callee @ Callee { id, module, .. }), false) = (meaning, is_constant) {
            let arguments = first.into_iter().chain(operands.types()).map(Types::simplified).collect();
            let version = Version { callee: Some(*id), arguments, has_receiver };
            if let Some(function) = self.callee(callee, &version) {
                let learnt = self.learnt.entry(version).or_default();
                let (result, changes_shared) = (learnt.result, learnt.changes_shared);
                let site = self.site(Site::new(Work::Call(call.name.clone(), module.clone()), call.at));
                return self.direct_call(
                    Call { function, arguments: Vec::new(), subject, copies_subject: false, site },
                    operands,
                    changes_shared,
                    result,
                );
            }
        }
        let lends_shared = matches!(subject, Subject::Value(id) if self.frame.variables[id].is_shared);
        let site = if call.module.is_empty() || lends_shared {
            Site::rhai(template)
        } else {
            self.change_shared();
            let (expression, name) = (Expression::new(template), Some(call.name.clone()));
            Site::new(Work::Indirect { expression, name, has_subject: first.is_some() }, call.name_at)
        };
        let node = self.apply(Builtin::UNKNOWN, subject, operands, site);
        self.change_shared();
        node
    }

    /// The callee borrows its arguments, so they must last through all that it does.
    fn direct_call(
        &mut self,
        mut call: Call,
        operands: Operands,
        changes_shared: bool,
        result: Types,
    ) -> Node {
        if changes_shared {
            self.change_shared();
        }
        match call.subject {
            Subject::Place(id) => self.change(id, Types::ANY),
            Subject::Value(id) if changes_shared && self.frame.variables[id].is_shared => {
                call.copies_subject = true
            }
            _ => {}
        }
        call.arguments = self.finish(operands);
        Node::new(Op::Call(call.into()), result)
    }
}

/// `push` or `pop`, and what it gives. Its argument, if it has one, is the last of the operands.
pub(super) fn stack_action(
    call: &tree::Call,
    meaning: &Meaning,
    arguments: usize,
    operands: &mut Operands,
) -> Option<(Action, Types)> {
    match (call.name.as_str(), arguments) {
        ("push", 1) => {
            operands.copy(operands.len() - 1);
            Some((
                Action::Push(operands.len() - 1),
                if *meaning == Meaning::Builtin { Types::UNIT } else { Types::ANY },
            ))
        }
        ("pop", 0) => Some((Action::Pop, Types::ANY)),
        _ => None,
    }
}

/// Whether making the range cannot fail, so that it does not matter what is worked out after it.
fn is_written_out(range: &tree::Call) -> bool {
    range.arguments.iter().all(|end| matches!(&end.kind, Kind::Literal(end) if end.is_int()))
}
