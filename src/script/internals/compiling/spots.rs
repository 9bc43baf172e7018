//! Putting a hook around each loop and function, which interprets it until the compiler takes over.

use std::cell::LazyCell;
use std::mem::take;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use rhai::{
    AST, ASTFlags, Array, Dynamic, EvalAltResult, Expr, FlowControl, Ident, Position, ScriptFuncDef, Stmt,
    StmtBlock,
};

use super::interpreter::{Interpreter, SavedState};
use crate::script::compiler::{
    Caller, Code, Compiler, FOR_STATE, Given, Lines, Manner, Profile, Spot, THIS, Wanted, describe,
};
use crate::script::internals::hook::{Context, Evaluated, hook};
use crate::script::internals::rewrite::Additions;
use crate::script::internals::{self, Breakpoints, convert};
use crate::script::syntax::tree;

/// What Rhai spends on a call or on starting a loop, beyond the operations that it counts.
const ENTRY_COST: u64 = 10;
/// Once compiled code has not fitted, a loop goes on for this many operations before it is offered again.
const RETRY_AFTER: u64 = 2000;

/// The script as it is to be run.
pub(in crate::script) fn rewrite(compiler: &Compiler, parsed: Rc<AST>, breakpoints: &Breakpoints) -> AST {
    compiler.version.set(compiler.version.get() + 1);
    let lines =
        compiler.profile.get().and_then(|profile| Some((profile.next_lines.take()?, profile.clone())));
    let may_pause = !breakpoints.is_empty();
    let mut spots =
        Spots { compiler, parsed: &parsed, may_pause, code: None, lines, loose_marks: Vec::new() };
    internals::rewrite(&parsed, breakpoints, &mut spots)
}

struct Spots<'a> {
    compiler: &'a Compiler,
    parsed: &'a Rc<AST>,
    may_pause: bool,
    /// Of the function or the top-level statement that is being rewritten.
    code: Option<Rc<Code>>,
    /// Present if the code is being profiled.
    lines: Option<(Lines, Rc<Profile>)>,
    /// The marks of the statements that are not yet known to be in a loop or a function.
    loose_marks: Vec<usize>,
}

impl<'a> Spots<'a> {
    fn spot(&mut self, loop_at: Option<Position>) -> Rc<Spot> {
        let spot = Spot::new(self.compiler, self.code.clone().expect("rewriting has begun"), loop_at);
        if self.may_pause {
            spot.refuse_for_good("its script has a breakpoint");
        }
        if let Some((lines, profile)) = &self.lines {
            let first = loop_at.map(|at| lines.mark(at, Manner::Interpreted));
            for mark in self.loose_marks.extract_if(.., |mark| Some(*mark) >= first).chain(first) {
                profile.verdicts.borrow_mut().entry(mark).or_insert_with(|| spot.verdict.clone());
            }
        }
        spot.into()
    }

    /// Has a statement tell the profiler while it is running.
    fn mark(&mut self, statement: &mut Stmt) {
        let Some((lines, profile)) = self.lines.clone() else { return };
        let at = statement.position();
        let mark = lines.mark(at, Manner::Interpreted);
        let marked = |own: Expr| {
            hook(at, [], move |context, _| {
                profile.during(|_| mark, || context.eval_expression_tree(&(&own).into()))
            })
        };
        match statement {
            // These act on the block that they are in.
            Stmt::Var(parts, ..) => parts.1 = marked(take(&mut parts.1)),
            Stmt::Import(..) | Stmt::Export(..) | Stmt::Share(..) => {}
            _ => *statement = Stmt::Expr(marked(Expr::Stmt(StmtBlock::from(take(statement)).into())).into()),
        }
        self.loose_marks.push(mark);
    }

    fn hook_loop(&mut self, statement: &mut Stmt) {
        let at = statement.position();
        let (flow, kind) = match statement {
            Stmt::While(flow, _) => (&mut **flow, Rounds::While),
            Stmt::Do(flow, flags, _) => (&mut **flow, Rounds::Do(!flags.contains(ASTFlags::NEGATED))),
            // Rhai looks at the budget only as it evaluates something.
            Stmt::For(parts, _) if !parts.2.body.is_empty() => {
                let (item, counter, flow) = &mut **parts;
                (flow, Rounds::For(item.clone(), counter.clone()))
            }
            _ => return,
        };
        let (control, body) = (take(&mut flow.expr), Expr::Stmt(take(&mut flow.body).into()));
        let own = Loop { spot: self.spot(Some(at)), kind, control, body, at };
        *statement = Stmt::Expr(hook(at, [], move |context, _| own.run(context)).into());
    }

    fn start(&mut self, convert: impl FnOnce() -> tree::Function + 'static) {
        let lines = self.lines.as_ref().map(|(lines, _)| *lines);
        self.code = Some(Rc::new(Code { tree: LazyCell::new(Box::new(convert)), lines }));
        self.loose_marks.clear();
    }
}

impl Additions for Spots<'_> {
    fn before_function(&mut self, function: &Rc<ScriptFuncDef>) {
        let function = function.clone();
        self.start(move || convert::function(&function));
    }

    fn before_statement(&mut self, index: usize) {
        let parsed = self.parsed.clone();
        self.start(move || {
            let body = convert::block(&parsed.statements()[index..=index]);
            tree::Function { name: "".into(), parameters: Vec::new(), body }
        });
    }

    fn member(&mut self, name: &rhai::ImmutableString) {
        self.compiler.members.borrow_mut().insert(name.clone());
    }

    fn function_body(&mut self, body: &mut StmtBlock) {
        let (spot, span, own) = (self.spot(None), body.span(), Expr::Stmt(take(body).into()));
        let held = Expr::DynamicConstant(Dynamic::from(spot.clone()).into(), span.start());
        let hooked = hook(span.start(), [held], move |context, _| call(&spot, &own, context));
        *body = StmtBlock::new_with_span([Stmt::Expr(hooked.into())], span);
    }

    fn statement(&mut self, statement: &mut Stmt) {
        self.hook_loop(statement);
        self.mark(statement);
    }
}

/// The variables of the code that a hook is in.
struct Frame<'f, 'a, 's, 'ps, 'g, 'c, 't> {
    context: &'f mut Context<'a, 's, 'ps, 'g, 'c, 't>,
    for_state: &'f mut [Dynamic],
}

impl Caller for Frame<'_, '_, '_, '_, '_, '_, '_> {
    fn variable(&mut self, name: &str, is_changed: bool) -> Option<(Given, usize)> {
        if let Some((_, value)) = FOR_STATE.iter().zip(&mut *self.for_state).find(|(own, _)| **own == name) {
            return describe(value);
        }
        if name == THIS {
            return describe(self.context.this_ptr_mut()?);
        }
        match is_changed.then(|| self.context.scope_mut().get_mut(name)).flatten() {
            Some(value) => describe(value),
            None => describe(self.context.scope().get(name)?),
        }
    }

    fn interpreter<'i>(&'i mut self, compiler: &'i Compiler) -> Interpreter<'i> {
        Interpreter::new(
            self.context.engine(),
            self.context.global_runtime_state_mut(),
            &compiler.lookups,
            compiler.version.get(),
        )
    }
}

/// Rhai's operations so far, less those that some spot has been charged for.
fn uncharged(compiler: &Compiler, context: &Context<'_, '_, '_, '_, '_, '_>) -> u64 {
    context.global_runtime_state().num_operations().wrapping_sub(compiler.operations_counted.get())
}

fn call(spot: &Rc<Spot>, body: &Expr, context: &mut Context<'_, '_, '_, '_, '_, '_>) -> Evaluated {
    let Some(compiler) = Compiler::of(context.engine()) else {
        return context.eval_expression_tree(&body.into());
    };
    let wanted = compiler.wants_state.take();
    let outcome = match wanted {
        Wanted::Instead => Some(Ok(Dynamic::UNIT)),
        _ if spot.is_compiled() || spot.is_due() => {
            spot.run(&compiler, &mut Frame { context, for_state: &mut [] })
        }
        _ => None,
    };
    if let Some(outcome) = outcome {
        if wanted != Wanted::Never && context.this_ptr().is_none() {
            compiler
                .state
                .set(Some(SavedState::new(Dynamic::from(spot.clone()), context.global_runtime_state())));
        }
        return outcome;
    }
    // What its own calls cost is put down to them, or a recursion would count it again at each level.
    let before = uncharged(&compiler, context);
    let outcome = context.eval_expression_tree(&body.into());
    let spent = (uncharged(&compiler, context).wrapping_sub(before) as i64).max(0) as u64;
    compiler.operations_counted.set(compiler.operations_counted.get().wrapping_add(spent));
    spot.add_heat(spent + ENTRY_COST);
    outcome
}

enum Rounds {
    While,
    /// It goes on while its condition is this.
    Do(bool),
    /// With its item and its counter.
    For(Ident, Option<Ident>),
}

struct Loop {
    spot: Rc<Spot>,
    kind: Rounds,
    /// The condition, or what is gone through.
    control: Expr,
    body: Expr,
    at: Position,
}

impl Loop {
    fn run(&self, context: &mut Context<'_, '_, '_, '_, '_, '_>) -> Evaluated {
        let Some(compiler) = Compiler::of(context.engine()) else {
            return context.eval_expression_tree(&(&self.as_written()).into());
        };
        let Rounds::For(item, counter) = &self.kind else { return self.rounds(&compiler, context, &mut []) };
        let (mut state, variables) = (self.first_state(context)?, context.scope().len());
        counter
            .iter()
            .chain([item])
            .for_each(|variable| _ = context.scope_mut().push(variable.name.as_str(), ()));
        let outcome = self.rounds(&compiler, context, &mut state);
        context.scope_mut().rewind(variables);
        outcome
    }

    fn rounds(
        &self,
        compiler: &Compiler,
        context: &mut Context<'_, '_, '_, '_, '_, '_>,
        for_state: &mut [Dynamic],
    ) -> Evaluated {
        let operations =
            |context: &Context<'_, '_, '_, '_, '_, '_>| context.global_runtime_state().num_operations();
        let (mut counted, mut retry_at) = (operations(context), 0);
        self.spot.add_heat(ENTRY_COST);
        loop {
            let now = operations(context);
            self.spot.add_heat(now.saturating_sub(std::mem::replace(&mut counted, now)));
            if now >= retry_at && (self.spot.is_compiled() || self.spot.is_due()) {
                if let Some(outcome) = self.spot.run(compiler, &mut Frame { context, for_state }) {
                    return outcome;
                }
                retry_at = now + RETRY_AFTER;
            }
            let goes_on = match &self.kind {
                Rounds::While => self.condition(context)?,
                Rounds::Do(_) => true,
                Rounds::For(item, counter) => {
                    self.next_round(compiler, context, for_state, (item, counter))?
                }
            };
            if !goes_on {
                return Ok(Dynamic::UNIT);
            }
            match context.eval_expression_tree(&(&self.body).into()).map_err(|error| *error) {
                Ok(_) if matches!(self.kind, Rounds::Do(wanted) if self.condition(context)? != wanted) => {
                    return Ok(Dynamic::UNIT);
                }
                Ok(_) | Err(EvalAltResult::LoopBreak(false, ..)) => {}
                Err(EvalAltResult::LoopBreak(true, value, _)) => return Ok(value),
                Err(error) => return Err(error.into()),
            }
        }
    }

    fn condition(&self, context: &mut Context<'_, '_, '_, '_, '_, '_>) -> Result<bool, Box<EvalAltResult>> {
        context.eval_expression_tree(&(&self.control).into())?.as_bool().map_err(|given| {
            let given = context.engine().map_type_name(given).into();
            EvalAltResult::ErrorMismatchDataType("bool".into(), given, self.control.position()).into()
        })
    }

    /// Whether it goes through a range that is written out, and whether that has its end in it.
    fn range(&self) -> Option<bool> {
        match &self.control {
            Expr::FnCall(call, _) if call.name.starts_with("..") => Some(call.name == "..="),
            _ => None,
        }
    }

    /// The count, and then a range's ends or else the source and a cursor.
    fn first_state(
        &self,
        context: &mut Context<'_, '_, '_, '_, '_, '_>,
    ) -> Result<[Dynamic; 3], Box<EvalAltResult>> {
        let source = context.eval_expression_tree(&(&self.control).into())?.flatten();
        let ends = match self.range() {
            Some(true) => source.cast::<RangeInclusive<i64>>().into_inner(),
            Some(false) => source.try_cast::<Range<i64>>().map_or((0, 0), |range| (range.start, range.end)),
            None => {
                return Ok([
                    Dynamic::ZERO,
                    if source.is_read_only() { source.clone() } else { source },
                    Dynamic::UNIT,
                ]);
            }
        };
        Ok([0, ends.0, ends.1].map(Dynamic::from_int))
    }

    /// Gives the variables their next values, if there are any.
    fn next_round(
        &self,
        compiler: &Compiler,
        context: &mut Context<'_, '_, '_, '_, '_, '_>,
        state: &mut [Dynamic],
        (item, counter): (&Ident, &Option<Ident>),
    ) -> Result<bool, Box<EvalAltResult>> {
        let [count, source, cursor] = state else { return Ok(false) };
        let round = count.as_int().unwrap_or_default();
        let next = match (self.range(), source.as_int(), cursor.as_int()) {
            (Some(is_inclusive), Ok(next), Ok(end)) => {
                (next < end || is_inclusive && next == end).then(|| {
                    // After the last number there may be no other, so the range becomes an empty one.
                    [*source, *cursor] =
                        if next < end { [next + 1, end] } else { [1, 0] }.map(Dynamic::from_int);
                    next.into()
                })
            }
            _ if source.is_array() => {
                source.write_lock::<Array>().and_then(|mut items| items.get_mut(round as usize).map(take))
            }
            _ => compiler
                .next_item(context.engine(), source, cursor, self.control.start_position())
                .transpose()?,
        };
        let Some(next) = next else { return Ok(false) };
        *count = (round + 1).into();
        for (variable, value) in
            counter.iter().map(|counter| (counter, round.into())).chain([(item, next.flatten())])
        {
            if let Some(own) = context.scope_mut().get_mut(&variable.name) {
                *own = value;
            }
        }
        Ok(true)
    }

    /// For an engine that has been given up to its host, who may have made more things fit for `for`.
    fn as_written(&self) -> Expr {
        let flow = FlowControl {
            expr: self.control.clone(),
            body: Stmt::Expr(self.body.clone().into()).into(),
            branch: StmtBlock::NONE,
        };
        let statement = match &self.kind {
            Rounds::While => Stmt::While(flow.into(), self.at),
            Rounds::Do(true) => Stmt::Do(flow.into(), ASTFlags::empty(), self.at),
            Rounds::Do(false) => Stmt::Do(flow.into(), ASTFlags::NEGATED, self.at),
            Rounds::For(item, counter) => Stmt::For((item.clone(), counter.clone(), flow).into(), self.at),
        };
        Expr::Stmt(StmtBlock::from(statement).into())
    }
}
