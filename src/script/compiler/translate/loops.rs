//! `while`, `do` and `for`, each as one endless loop with a `break`.

use rhai::{Dynamic, Position};

use super::operations::Operands;
use super::translator::{Translated, Translator, refuse};
use crate::script::compiler::cell::operation::CellOp;
use crate::script::compiler::primitives::{self, ADVANCE, Builtin, HAS_STEP, INCREMENT, RANGE_ENDS, WHOLE};
use crate::script::compiler::program::{Node, Op, Subject, VariableId};
use crate::script::compiler::site::{Site, Work};
use crate::script::compiler::surroundings::{FOR_STATE, Meaning};
use crate::script::compiler::types::Types;
use crate::script::internals::compiling::operation::Template;
use crate::script::syntax::tree::{self, Kind};

/// How far a `for` has got.
#[derive(Clone, Copy)]
struct Walk {
    count: VariableId,
    /// The next number of a range, or else what is gone through.
    source: VariableId,
    /// The end of a range, or else the place in what is no array.
    cursor: VariableId,
    /// The cell's neighbours, if the numbers are their indexes.
    neighbors: Option<VariableId>,
    /// Of a `range` that has one.
    step: Option<VariableId>,
}

impl Translator<'_> {
    pub fn whole_loop(&mut self, node: &tree::Node) -> Translated {
        let Kind::For { source, counter, .. } = &node.kind else { return self.resumed_loop(node) };
        self.scope(|this, statements| {
            let (mut neighbors, cells) = (None, this.program.cells.clone());
            if let Some([source, cursor, step]) = this.stepped_range(source, statements)? {
                let count = this.bind(Node::int(0), statements);
                return this.for_rounds(
                    node,
                    Walk { count, source, cursor, neighbors, step: Some(step) },
                    statements,
                );
            }
            let [first, second] = match source.range() {
                Some((call, _)) => this.range_ends(call, statements)?,
                None => match (this.value(source)?, cells) {
                    // Those beyond a dead edge are skipped, so the index is not their count.
                    (value, Some(kind))
                        if value.types == Types::NEIGHBORS && (kind.area.wraps || counter.is_none()) =>
                    {
                        neighbors = Some(this.bind(value, statements));
                        [0, kind.neighbors as i64].map(Node::int)
                    }
                    (value, _) if value.types.has(Types::PLACES) => [value.stored(), Node::unit()],
                    (value, _) => [value, Node::unit()],
                },
            };
            let [source, cursor, count] =
                [first, second, Node::int(0)].map(|value| this.bind(value, statements));
            this.for_rounds(node, Walk { count, source, cursor, neighbors, step: None }, statements)
        })
    }

    /// The rounds that are left of a loop.
    pub fn resumed_loop(&mut self, node: &tree::Node) -> Translated {
        match &node.kind {
            Kind::While { condition, body } => self.rounds(node.at, |this, statements| {
                statements.push(this.loop_condition(condition, true)?);
                this.statements(body, false, statements)
            }),
            // `continue` skips the condition.
            Kind::Do { body, condition, goes_on_if } => self.rounds(node.at, |this, statements| {
                statements.push(this.block(body, false)?);
                this.loop_condition(condition, *goes_on_if)
            }),
            _ => self.scope(|this, statements| {
                let [count, source, cursor] = FOR_STATE.map(|name| this.named(&name.into(), node.at));
                let walk =
                    Walk { count: count?, source: source?, cursor: cursor?, neighbors: None, step: None };
                this.for_rounds(node, walk, statements)
            }),
        }
    }

    fn rounds(
        &mut self,
        at: Position,
        round: impl FnOnce(&mut Self, &mut Vec<Node>) -> Translated,
    ) -> Translated {
        self.frame.loops.push(Types::NONE);
        let body = self.scope(|this, statements| {
            statements.extend(this.mark(at));
            round(this, statements)
        });
        let types = self.frame.loops.pop().unwrap_or_default();
        Ok(Node::new(Op::Loop(body?.into(), self.site(Site::new(Work::None, at))), types))
    }

    pub fn leave_loop(&mut self, value: Node) -> Node {
        self.frame.loops.last_mut().into_iter().for_each(|types| *types |= value.types);
        Node::new(Op::Break(value.into()), Types::NONE)
    }

    fn leave_unless(&mut self, condition: Node) -> Node {
        Node::choice(condition, Node::unit(), self.leave_loop(Node::unit()))
    }

    fn loop_condition(&mut self, condition: &tree::Node, goes_on_if: bool) -> Translated {
        let mut jumps = false;
        condition.walk(&mut |node| jumps |= matches!(node.kind, Kind::Break(_) | Kind::Continue));
        if jumps {
            return refuse("a loop's condition has `break` or `continue`", condition.start);
        }
        let condition = self.condition(condition)?;
        Ok(match condition.op {
            Op::Bool(value) if value == goes_on_if => Node::unit(),
            _ if goes_on_if => self.leave_unless(condition),
            _ => Node::choice(condition, self.leave_loop(Node::unit()), Node::unit()),
        })
    }

    /// The arguments of `range(start, end, step)`, if they are whole numbers.
    fn stepped_range(
        &mut self,
        source: &tree::Node,
        statements: &mut Vec<Node>,
    ) -> Translated<Option<[VariableId; 3]>> {
        let Kind::Call(call) = &source.kind else { return Ok(None) };
        if (call.name.as_str(), call.arguments.len()) != ("range", 3)
            || !call.module.is_empty()
            || self.meaning(call, false) != Meaning::Builtin
        {
            return Ok(None);
        }
        let values =
            call.arguments.iter().map(|argument| self.value(argument)).collect::<Translated<Vec<_>>>()?;
        if values.iter().any(|value| value.types != Types::INT) {
            return Ok(None);
        }
        let (mut operands, ids): (_, Vec<_>) =
            (Operands::default(), values.into_iter().map(|value| self.bind(value, statements)).collect());
        let templates = ids.iter().map(|&id| self.add_operand(&mut operands, self.read(id), call.at));
        let site = Site::rhai(Template::call(&call.original, templates.collect::<Translated<Vec<_>>>()?));
        statements.push(self.apply(HAS_STEP, Subject::None, operands, site));
        Ok(ids.try_into().ok())
    }

    /// Both ends of `a..b`, as whole numbers.
    fn range_ends(&mut self, range: &tree::Call, statements: &mut Vec<Node>) -> Translated<[Node; 2]> {
        let (mut operands, mut ends) = (Operands::default(), Vec::new());
        for end in &range.arguments {
            let value = self.value(end)?;
            ends.push(self.bind(value, statements));
        }
        let templates = ends.iter().map(|&end| self.add_operand(&mut operands, self.read(end), range.at));
        let site = Site::rhai(Template::call(&range.original, templates.collect::<Translated<Vec<_>>>()?));
        statements.push(self.apply(RANGE_ENDS, Subject::None, operands, site));
        // Rhai has taken them, so one that is no number was left out.
        Ok([(ends[0], 0), (ends[1], i64::MAX)].map(|(end, open)| {
            let site = Site::own(range.at, move |end| Ok(Dynamic::from_int(end[0].as_int().unwrap_or(open))));
            self.apply_to(WHOLE, [self.read(end)], site)
        }))
    }

    fn for_rounds(&mut self, node: &tree::Node, walk: Walk, statements: &mut Vec<Node>) -> Translated {
        let Kind::For { item, counter, source, body } = &node.kind else { return Ok(Node::unit()) };
        let range = source
            .range()
            .map(|(_, is_inclusive)| is_inclusive)
            .or(walk.neighbors.or(walk.step).map(|_| false));
        let at = node.at;
        // The number after the last may not exist, so it is this that ends an inclusive range.
        let has_more = (range == Some(true)).then(|| {
            let has_any = self.compare("<=", walk, at);
            self.bind(has_any, statements)
        });
        self.rounds(at, |this, statements| {
            let mut neighbor = None;
            let next = if range.is_some() {
                let goes_on =
                    has_more.map(|more| this.read(more)).unwrap_or_else(|| this.compare("<", walk, at));
                statements.push(this.leave_unless(goes_on));
                neighbor = walk.neighbors.map(|id| {
                    let cell = this.sure_cell_op(
                        CellOp::Around,
                        [this.read(id), this.read(walk.source)],
                        Types::CELL,
                        at,
                    );
                    this.bind(cell, statements)
                });
                this.read(neighbor.unwrap_or(walk.source))
            } else {
                this.next_item(source, walk)
            };
            statements.push(this.named_let(&item.text, next, false));
            statements.extend(
                counter.iter().map(|counter| this.named_let(&counter.text, this.read(walk.count), false)),
            );
            if let Some(more) = has_more {
                let is_before_end = this.compare("<", walk, at);
                statements.push(this.set(more, is_before_end));
            }
            let counts = [(walk.source, range.is_some()), (walk.count, range.is_none() || counter.is_some())];
            for (id, _) in counts.into_iter().filter(|(_, is_needed)| *is_needed) {
                let site = Site::new(Work::None, at);
                let next = match walk.step.filter(|_| id == walk.source) {
                    Some(step) => {
                        this.apply_to(ADVANCE, [id, step, walk.cursor].map(|id| this.read(id)), site)
                    }
                    None => this.apply_to(INCREMENT, [this.read(id)], site),
                };
                statements.push(this.set(id, next));
            }
            if let Some(cell) = neighbor
                && this.program.cells.as_ref().is_some_and(|kind| !kind.area.wraps)
            {
                let is_inside = this.sure_cell_op(CellOp::IsInside, [this.read(cell)], Types::BOOL, at);
                statements.push(Node::choice(is_inside, Node::unit(), Node::new(Op::Continue, Types::NONE)));
            }
            this.statements(body, false, statements)
        })
    }

    /// Whether a range's next number comes before its end.
    fn compare(&mut self, operator: &str, walk: Walk, at: Position) -> Node {
        let builtin = primitives::builtin(operator, 2).unwrap_or(Builtin::UNKNOWN);
        let test = |this: &mut Self, both| this.apply_to(builtin, both, Site::new(Work::None, at));
        let upwards = test(self, [self.read(walk.source), self.read(walk.cursor)]);
        let Some(step) = walk.step else { return upwards };
        let downwards = test(self, [self.read(walk.cursor), self.read(walk.source)]);
        Node::choice(test(self, [Node::int(0), self.read(step)]), upwards, downwards)
    }

    fn next_item(&mut self, source: &tree::Node, walk: Walk) -> Node {
        let counts = match &source.kind {
            Kind::Call(call) if call.name == "range" && call.module.is_empty() => {
                let has_int =
                    call.arguments.iter().any(|end| matches!(&end.kind, Kind::Literal(end) if end.is_int()));
                has_int && self.meaning(call, false) == Meaning::Builtin
            }
            _ => false,
        };
        let types = if counts { Types::INT } else { Types::ANY };
        self.change(walk.cursor, Types::ANY);
        self.leave_loop(Node::unit());
        let site = self.site(Site { gives: types, ..Site::new(Work::None, source.start) });
        let op = Op::Next { source: walk.source, cursor: walk.cursor, index: walk.count, site };
        Node { op, types, borrows: Some(walk.source) }
    }
}
