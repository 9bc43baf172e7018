//! Our own syntax tree of a script, so that only `internals` need know Rhai's.
//!
//! A statement is a node like any other, since in Rhai it has a value too.

use std::collections::BTreeMap;

use rhai::{Dynamic, ImmutableString, Position};

use crate::script::internals::original::Original;

pub(crate) struct Script {
    pub statements: Vec<Node>,
    /// By name. Closures are among them.
    pub functions: BTreeMap<ImmutableString, Vec<Function>>,
}

pub(crate) struct Function {
    pub name: ImmutableString,
    /// A closure's start with the variables that it captures.
    pub parameters: Vec<ImmutableString>,
    pub body: Vec<Node>,
}

pub(crate) struct Node {
    pub kind: Kind,
    /// Where Rhai reports a value of the wrong type: at the operator, if there is one.
    pub at: Position,
    /// Where Rhai takes it to start.
    pub start: Position,
}

#[derive(Clone)]
pub(crate) struct Name {
    pub text: ImmutableString,
    pub at: Position,
}

pub(crate) enum Kind {
    Literal(Dynamic),
    /// The pieces of a backtick string.
    Text(Vec<Node>),
    Array(Vec<Node>),
    Map(Vec<(ImmutableString, Node)>),
    Variable(ImmutableString),
    /// Such as `shapes::SIZE` or `global::SIZE`.
    ModuleVariable {
        module: String,
        name: ImmutableString,
        original: Original,
    },
    This,
    /// `function` is the name that Rhai made up for its code.
    Closure {
        function: ImmutableString,
        captured: Vec<Name>,
        original: Original,
    },
    /// Of a function or an operator. `a in b` is `contains(b, a)`.
    Call(Box<Call>),
    /// Such as `a.b().c[0]`.
    Chain(Box<Node>, Vec<Link>),
    And(Vec<Node>),
    Or(Vec<Node>),
    /// `a ?? b`.
    Coalesce(Vec<Node>),
    Block(Vec<Node>),
    If {
        condition: Box<Node>,
        then: Vec<Node>,
        otherwise: Vec<Node>,
    },
    Switch(Box<Switch>),
    /// `loop` has the condition `true`.
    While {
        condition: Box<Node>,
        body: Vec<Node>,
    },
    /// It goes on while the condition is `goes_on_if`.
    Do {
        body: Vec<Node>,
        condition: Box<Node>,
        goes_on_if: bool,
    },
    For {
        item: Name,
        counter: Option<Name>,
        source: Box<Node>,
        body: Vec<Node>,
    },
    Let {
        name: Name,
        value: Box<Node>,
        is_constant: bool,
    },
    /// The operator is that of `+=` and its like, without the `=`. The node is at it.
    Assign {
        target: Box<Node>,
        operator: Option<&'static str>,
        value: Box<Node>,
    },
    Try {
        body: Vec<Node>,
        error: Option<Name>,
        handler: Vec<Node>,
    },
    Break(Option<Box<Node>>),
    Continue,
    Return(Option<Box<Node>>),
    Throw(Option<Box<Node>>),
    Import {
        path: Box<Node>,
    },
    Export(Name),
    /// Syntax that is not Rhai's own, such as a breakpoint.
    Custom,
}

pub(crate) struct Call {
    /// Empty unless it is written as in `shapes::row()`.
    pub module: String,
    pub name: ImmutableString,
    /// Without a method's receiver.
    pub arguments: Vec<Node>,
    /// Where its name is, or its module's.
    pub at: Position,
    pub name_at: Position,
    pub is_operator: bool,
    /// It is written `f!()`.
    pub shares_scope: bool,
    pub original: Original,
}

pub(crate) struct Link {
    pub step: Step,
    /// Where its dot or bracket is.
    pub at: Position,
    /// It is written `?.` or `?[`.
    pub skips_unit: bool,
}

pub(crate) enum Step {
    Index(Node),
    Property(Name, Original),
    Method(Call),
}

pub(crate) struct Switch {
    pub subject: Node,
    /// What is tried, in order, each with the index of its arm.
    pub cases: Vec<(Case, usize)>,
    pub arms: Vec<Arm>,
    pub default: Option<usize>,
}

pub(crate) enum Case {
    Value(Dynamic),
    Range { start: i64, end: i64, is_inclusive: bool },
}

pub(crate) struct Arm {
    /// `true` if none is written.
    pub guard: Node,
    pub value: Node,
}

impl Script {
    /// Any one with this name. A closure's name is its alone.
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.get(name)?.first()
    }

    /// Calls `visit` on every node of its statements and its functions.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Node)) {
        let bodies = self.functions.values().flatten().flat_map(|function| &function.body);
        self.statements.iter().chain(bodies).for_each(|node| node.walk(visit));
    }
}

impl Function {
    pub fn has_node(&self, is_wanted: impl Fn(&Node) -> bool) -> bool {
        let mut has = false;
        self.body.iter().for_each(|node| node.walk(&mut |node| has |= is_wanted(node)));
        has
    }

    /// Whether it assigns to a variable of this name, or to a part of one.
    pub fn assigns(&self, name: &str) -> bool {
        self.has_node(|node| matches!(&node.kind, Kind::Assign { target, .. } if target.root() == Some(name)))
    }
}

impl Node {
    /// The variable that it is, or that its chain starts with.
    pub fn root(&self) -> Option<&str> {
        match &self.kind {
            Kind::Variable(name) => Some(name),
            Kind::Chain(root, _) => root.root(),
            _ => None,
        }
    }

    /// The call that it is, or those in its chain, each with whether it is of a method.
    pub fn calls(&self) -> impl Iterator<Item = (&Call, bool)> {
        let (call, links) = match &self.kind {
            Kind::Call(call) => (Some((&**call, false)), &[][..]),
            Kind::Chain(_, links) => (None, &links[..]),
            _ => (None, &[][..]),
        };
        call.into_iter().chain(links.iter().filter_map(|link| Some((link.method()?, true))))
    }

    /// If it is `a..b` or `a..=b`, that call and whether it is the second.
    pub fn range(&self) -> Option<(&Call, bool)> {
        match &self.kind {
            Kind::Call(call) if call.name.starts_with("..") => Some((call, call.name == "..=")),
            _ => None,
        }
    }

    /// The nodes directly inside it. A closure's code is a function of its own, and is not among them.
    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Text(nodes)
            | Kind::Array(nodes)
            | Kind::And(nodes)
            | Kind::Or(nodes)
            | Kind::Coalesce(nodes)
            | Kind::Block(nodes) => nodes.iter().collect(),
            Kind::Map(entries) => entries.iter().map(|(_, value)| value).collect(),
            Kind::Call(call) => call.arguments.iter().collect(),
            Kind::Chain(root, links) => {
                [&**root].into_iter().chain(links.iter().flat_map(Link::operands)).collect()
            }
            Kind::If { condition, then, otherwise } => {
                [&**condition].into_iter().chain(then).chain(otherwise).collect()
            }
            Kind::Switch(switch) => {
                let arms = switch.arms.iter().flat_map(|arm| [&arm.guard, &arm.value]);
                [&switch.subject].into_iter().chain(arms).collect()
            }
            Kind::While { condition: first, body } | Kind::For { source: first, body, .. } => {
                [&**first].into_iter().chain(body).collect()
            }
            Kind::Do { body, condition, .. } => body.iter().chain([&**condition]).collect(),
            Kind::Let { value, .. } | Kind::Import { path: value } => vec![value],
            Kind::Assign { target, value, .. } => vec![target, value],
            Kind::Try { body, handler, .. } => body.iter().chain(handler).collect(),
            Kind::Break(value) | Kind::Return(value) | Kind::Throw(value) => {
                value.as_deref().into_iter().collect()
            }
            Kind::Literal(_)
            | Kind::Variable(_)
            | Kind::ModuleVariable { .. }
            | Kind::This
            | Kind::Closure { .. }
            | Kind::Continue
            | Kind::Export(_)
            | Kind::Custom => Vec::new(),
        }
    }

    /// Calls `visit` on it and on every node inside it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        self.children().into_iter().for_each(|child| child.walk(visit));
    }
}

impl Link {
    pub fn method(&self) -> Option<&Call> {
        if let Step::Method(call) = &self.step { Some(call) } else { None }
    }

    /// Its index or its arguments.
    pub fn operands(&self) -> &[Node] {
        match &self.step {
            Step::Index(index) => std::slice::from_ref(index),
            Step::Property(..) => &[],
            Step::Method(call) => &call.arguments,
        }
    }
}
