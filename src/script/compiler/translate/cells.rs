//! The properties and methods of a cell, in a closure that is compiled for cells.

use rhai::{Dynamic, ImmutableString, Position};

use super::operations::Operands;
use super::translator::{Translated, Translator};
use crate::model::stepping::{Mode, Property};
use crate::model::{Layer, Number, STATE};
use crate::script::compiler::cell::operation::{CellKind, CellOp};
use crate::script::compiler::primitives::{self, Builtin, Form, Primitive, Take};
use crate::script::compiler::program::{Home, Node, Op, Subject, VariableId};
use crate::script::compiler::site::{Site, Work};
use crate::script::compiler::surroundings::Meaning;
use crate::script::compiler::types::Types;
use crate::script::internals::compiling::operation::Template;
use crate::script::syntax::tree::{self, Link, Step};
use crate::script::values;

/// The indexes and arguments of a chain, if they have been worked out beforehand. The next is the last.
pub(super) type Ready = Option<Vec<VariableId>>;

const MAYBE_CELL: Types = Types::CELL.or(Types::UNIT);

fn form(takes: &'static [Take], op: CellOp, gives: Types) -> Form {
    Form { takes, primitive: Primitive::Cell(op), gives }
}

fn types_of(number: Number) -> Types {
    if number.is_whole() { Types::INT } else { Types::FLOAT }
}

impl Translator<'_> {
    /// What the cells are like, if a variable holds one or `()`.
    pub fn cell_in(&self, id: VariableId) -> Option<&CellKind> {
        self.program.cells.as_ref().filter(|_| self.frame.variables[id].types.is_within(MAYBE_CELL))
    }

    /// Whether a link leads from a cell or its neighbours to either.
    pub fn leads_to_cells(&self, subject: VariableId, link: &Link) -> bool {
        match &link.step {
            _ if link.skips_unit => false,
            Step::Property(name, _) => name.text == "neighbors" && self.cell_in(subject).is_some(),
            Step::Index(_) => self.frame.variables[subject].types == Types::NEIGHBORS,
            Step::Method(_) => false,
        }
    }

    /// Whether the links before an assigned property are sure to give a cell or `()`. Rhai allows no method among them.
    pub fn ends_at_cell(&self, root: VariableId, links: &[Link]) -> bool {
        let own = self.frame.variables[root].types;
        let mut is_cell = self.cell_in(root).map(|_| true).or((own == Types::NEIGHBORS).then_some(false));
        for link in links {
            is_cell = match (&link.step, is_cell.filter(|_| !link.skips_unit)) {
                (Step::Index(_), Some(false)) => Some(true),
                (Step::Property(name, _), Some(true)) if name.text == "neighbors" => Some(false),
                _ => None,
            };
        }
        is_cell == Some(true)
    }

    /// One link, if it is something that a cell or its neighbours have.
    pub fn cell_link(
        &mut self,
        subject: VariableId,
        link: &Link,
        ready: &mut Ready,
    ) -> Translated<Option<Node>> {
        let mut operands = Operands::default();
        let (arguments, form) = match (&link.step, self.cell_in(subject).cloned()) {
            _ if link.skips_unit => return Ok(None),
            (Step::Index(_), _) if self.leads_to_cells(subject, link) => {
                let index = self.link_operands(link, &mut operands, ready)?;
                (index, Some(form(&[Take::Neighbors, Take::Int], CellOp::Neighbor, Types::CELL)))
            }
            (Step::Property(name, _), Some(kind)) => match property(&name.text, &kind) {
                Some(form) => (Vec::new(), Some(form)),
                None => return Ok(None),
            },
            (Step::Method(call), Some(kind))
                if is_method(call) && self.meaning(call, true) == Meaning::Builtin =>
            {
                match call.arguments.first().and_then(tree::Node::range) {
                    Some((range, has_last)) if call.name == "random" && ready.is_none() => {
                        let ends =
                            Template::call(&range.original, self.operands(&mut operands, &range.arguments)?);
                        (
                            vec![ends],
                            Some(form(
                                &[Take::Cell, Take::Int, Take::Int],
                                CellOp::Between(has_last),
                                Types::INT,
                            )),
                        )
                    }
                    _ => (
                        self.link_operands(link, &mut operands, ready)?,
                        self.method(&call.name, &mut operands, &kind),
                    ),
                }
            }
            _ => return Ok(None),
        };
        let otherwise = match form {
            _ if matches!(link.step, Step::Property(..)) => Types::NONE,
            Some(form) => form.gives,
            None => Types::NUMBER,
        };
        let (builtin, site) =
            (Builtin { forms: form.as_slice(), otherwise }, Template::chain(vec![(link, arguments)]));
        Ok(Some(self.apply(builtin, Subject::Value(subject), operands, Site::rhai(site))))
    }

    /// Nothing stands for a method that gives a number, and is left to Rhai.
    fn method(&mut self, name: &str, operands: &mut Operands, kind: &CellKind) -> Option<Form> {
        use Take::{Anything, Cell, Int, Number};
        let count = operands.len();
        if ["count", "pick", "anywhere"].contains(&name) && count == 1 {
            self.number_state(operands.get_mut(0), kind);
        }
        let layer = (count > 0).then(|| self.text_of(operands.get_mut(0))).flatten();
        let layer = layer.and_then(|name| kind.shape.layer_named(&name));
        let own = |layer: Layer| types_of(kind.shape.start(layer));
        Some(match (name, count) {
            ("at", _) => form(&[Cell, Int, Int], CellOp::At, Types::CELL),
            ("count", 0) => form(&[Cell], CellOp::CountAlive, Types::INT),
            ("count", _) => form(&[Cell, Int], CellOp::Count, Types::INT),
            ("sum", 1) => form(&[Cell, Anything], CellOp::Sum(layer?), own(layer?)),
            ("laplacian", _) => form(&[Cell, Anything], CellOp::Laplacian(layer?), own(layer?)),
            ("sum", _) => {
                let (layer, weights) = (layer?, values::weights(&self.known(operands.get_mut(1))?).ok()?);
                let gives = if weights.are_whole() { own(layer) } else { Types::FLOAT };
                self.program.weights.push(weights);
                form(
                    &[Cell, Anything, Anything],
                    CellOp::Weighted(layer, self.program.weights.len() - 1),
                    gives,
                )
            }
            ("chance", _) => form(&[Cell, Number], CellOp::Chance, Types::BOOL),
            ("random", 0) => form(&[Cell], CellOp::Fraction, Types::FLOAT),
            ("pick", _) => form(&[Cell, Int], CellOp::Pick, MAYBE_CELL),
            ("anywhere", _) => form(&[Cell, Int], CellOp::Anywhere, MAYBE_CELL),
            ("clear", _) => form(&[Cell], CellOp::Clear, Types::UNIT),
            ("swap", _) => form(&[Cell, Cell], CellOp::Swap, Types::UNIT),
            _ => return None,
        })
    }

    /// The value of a node that always has the same.
    fn known(&mut self, node: &Node) -> Option<Dynamic> {
        match node.op {
            Op::Constant(id) => Some(self.program.constants[id].clone()),
            Op::Read(id) if !self.frame.variables[id].is_changed => {
                if let Home::Input(index) = self.frame.variables[id].home {
                    let input = &self.program.inputs[index];
                    self.program.has_inputs_built_in = true;
                    return match &input.look_up {
                        Some(name) => self.surroundings.look_up(name),
                        None => self.surroundings.constant(&input.name),
                    };
                }
                self.frame.histories[id].constant.map(|id| self.program.constants[id].clone())
            }
            _ => None,
        }
    }

    fn text_of(&mut self, node: &Node) -> Option<ImmutableString> {
        self.known(Some(node).filter(|node| node.types == Types::OTHER)?)?.into_immutable_string().ok()
    }

    /// Puts a state's number in the place of its name.
    fn number_state(&mut self, node: &mut Node, kind: &CellKind) {
        if let Op::If(parts) = &mut node.op {
            parts[1..].iter_mut().for_each(|part| self.number_state(part, kind));
            node.types = parts[1].types | parts[2].types;
        } else if let Some(state) = self.text_of(node).and_then(|name| kind.shape.label.state_named(&name)) {
            *node = Node::int(state.into());
        }
    }

    /// `cell.name = value`, or `+=` and its like, if the cell can be changed and has such a layer.
    pub fn cell_assignment(
        &mut self,
        (cell, link): (VariableId, &Link),
        operator: Option<&str>,
        mut value: Node,
        at: Position,
    ) -> Translated {
        let (mut forms, mut operands) = (Vec::new(), Operands::default());
        if let (Some(kind), Step::Property(name, _)) = (self.cell_in(cell).cloned(), &link.step)
            && let Some(layer) = kind.shape.layer_named(&name.text).filter(|_| kind.mode == Mode::Writing)
        {
            if layer == STATE && operator.is_none() {
                self.number_state(&mut value, &kind);
            }
            forms = assignments(layer, kind.shape.start(layer).is_whole(), operator);
        }
        let assigned = self.add_operand(&mut operands, value, at)?;
        let site =
            Site::rhai(Template::assign(Template::chain(vec![(link, Vec::new())]), operator, at, assigned));
        Ok(self.apply(
            Builtin { forms: &forms, otherwise: Types::UNIT },
            Subject::Value(cell),
            operands,
            site,
        ))
    }

    /// An operation that cannot fail, on a variable and perhaps a whole number.
    pub fn sure_cell_op<const N: usize>(
        &mut self,
        op: CellOp,
        values: [Node; N],
        gives: Types,
        at: Position,
    ) -> Node {
        let forms = [form(if N == 1 { &[Take::Cell] } else { &[Take::Neighbors, Take::Int] }, op, gives)];
        self.apply_to(Builtin { forms: &forms, otherwise: Types::NONE }, values, Site::new(Work::None, at))
    }
}

fn is_method(call: &tree::Call) -> bool {
    matches!(
        (call.name.as_str(), call.arguments.len()),
        ("count" | "random" | "clear", 0)
            | ("count" | "sum" | "laplacian" | "chance" | "random" | "pick" | "anywhere" | "swap", 1)
            | ("at" | "sum", 2)
    )
}

fn property(name: &str, kind: &CellKind) -> Option<Form> {
    let (op, gives) = match Property::named(name, &kind.shape, kind.mode)? {
        Property::Layer(layer, offset) => (CellOp::Get(layer, offset), types_of(kind.shape.start(layer))),
        Property::Param(index) => (CellOp::Param(index), types_of(kind.shape.params[index].start)),
        Property::X => (CellOp::X, Types::INT),
        Property::Y => (CellOp::Y, Types::INT),
        Property::Generation => (CellOp::Generation, Types::INT),
        Property::Neighbors => {
            return Some(Form { takes: &[Take::Cell], primitive: Primitive::Same, gives: Types::NEIGHBORS });
        }
    };
    Some(form(&[Take::Cell], op, gives))
}

fn assignments(layer: Layer, is_whole: bool, operator: Option<&str>) -> Vec<Form> {
    let (whole, real): (&[Take], &[Take]) = (&[Take::Cell, Take::Int], &[Take::Cell, Take::Number]);
    let Some(operator) = operator else {
        let forms = [
            form(whole, CellOp::SetWhole(layer), Types::UNIT),
            form(real, CellOp::SetReal(layer), Types::UNIT),
        ];
        return forms.into();
    };
    let update = |form: &Form| {
        let (takes, set, arithmetic) = match form.primitive {
            Primitive::Ints(arithmetic) if is_whole => (whole, CellOp::SetWhole(layer), arithmetic),
            Primitive::Floats(arithmetic) if !is_whole => (real, CellOp::SetReal(layer), arithmetic),
            _ => return None,
        };
        Some(Form { takes, primitive: Primitive::UpdateCell(set, arithmetic), gives: Types::UNIT })
    };
    primitives::builtin(operator, 2).unwrap_or(Builtin::UNKNOWN).forms.iter().filter_map(update).collect()
}
