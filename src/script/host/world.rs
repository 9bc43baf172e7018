//! [`ScriptWorld`]: the one way from a script to its boards, and all else that an item of `parallel_map` has to itself.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::given_params::GivenParams;
use super::monitors::Monitors;
use super::written_rules::WrittenRules;
use crate::board::Board;
use crate::error::{Result, bail};
use crate::format::ReadOptions;
use crate::grid::Grid;
use crate::model::{AnyRule, Definition, Model};
use crate::pattern::Pattern;
use crate::rule::{Label, Rule};
use crate::script::internals::Handler;
use crate::session::{Boards, Editor, Session, World, WorldSnapshot};

/// No key has this name.
pub(crate) const CLICK: &str = "click";

pub(crate) struct ScriptWorld {
    pub(super) boards: RefCell<Boards>,
    /// What a new board starts as. A copy that stands in for this one shares it.
    pub blank: RefCell<Pattern>,
    pub read_options: RefCell<ReadOptions>,
    /// The rules that were written in a script or came in a file, by the names that `rule()` gives them.
    pub named_rules: RefCell<BTreeMap<String, AnyRule>>,
    pub written_rules: RefCell<WrittenRules>,
    /// A copy that stands in for this one shares them.
    pub given_params: RefCell<GivenParams>,
    /// By the names of their keys, or [`CLICK`].
    pub key_handlers: RefCell<BTreeMap<String, Rc<Handler>>>,
    pub editor: RefCell<Editor>,
    pub step_handler: RefCell<Option<Rc<Handler>>>,
    pub in_step_handler: Cell<bool>,
    /// Of the current board, and of the others by their names.
    pub monitors: RefCell<Monitors>,
    pub(super) other_monitors: RefCell<BTreeMap<String, Monitors>>,
    /// The label of the rule whose closure is being asked.
    pub asked_rule: RefCell<Option<Rc<Label>>>,
    /// Whether it stands in for the real one, and so is not for the view.
    pub is_copy: Cell<bool>,
}

impl Default for ScriptWorld {
    fn default() -> Self {
        Self::new(Session::new(Board::new()).into(), ReadOptions::new().without_installed_tables())
    }
}

impl ScriptWorld {
    pub fn new(boards: Boards, read_options: ReadOptions) -> Self {
        Self {
            boards: boards.into(),
            blank: Board::new().snapshot().into(),
            read_options: read_options.into(),
            named_rules: RefCell::default(),
            written_rules: RefCell::default(),
            given_params: RefCell::default(),
            key_handlers: RefCell::default(),
            editor: RefCell::default(),
            step_handler: RefCell::default(),
            in_step_handler: Cell::new(false),
            monitors: RefCell::default(),
            other_monitors: RefCell::default(),
            asked_rule: RefCell::default(),
            is_copy: Cell::new(false),
        }
    }

    /// For looking.
    pub fn board(&self) -> Ref<'_, World> {
        Ref::map(self.boards.borrow(), |boards| boards.current().board())
    }

    /// For changing it, and for chance.
    pub fn session(&self) -> RefMut<'_, Session> {
        RefMut::map(self.boards(), Boards::current_mut)
    }

    /// For stepping, going back and grouping actions, which may involve more than one board.
    pub fn boards(&self) -> RefMut<'_, Boards> {
        self.boards.borrow_mut()
    }

    /// Lets `copy` stand in for this one during `work`, also if that panics.
    pub fn with_copy<T>(&self, copy: Self, work: impl FnOnce() -> T) -> T {
        struct PutBack<'a>(&'a ScriptWorld, ScriptWorld);
        impl Drop for PutBack<'_> {
            fn drop(&mut self) {
                self.0.swap(&self.1);
            }
        }
        copy.is_copy.set(true);
        self.swap(&copy);
        let _put_back = PutBack(self, copy);
        work()
    }

    fn swap(&self, other: &Self) {
        self.boards.swap(&other.boards);
        self.read_options.swap(&other.read_options);
        self.named_rules.swap(&other.named_rules);
        self.written_rules.swap(&other.written_rules);
        self.key_handlers.swap(&other.key_handlers);
        self.editor.swap(&other.editor);
        self.step_handler.swap(&other.step_handler);
        self.in_step_handler.swap(&other.in_step_handler);
        self.monitors.swap(&other.monitors);
        self.other_monitors.swap(&other.other_monitors);
        self.is_copy.swap(&other.is_copy);
    }

    pub fn forget_handlers(&self) {
        drop((self.key_handlers.take(), self.step_handler.take(), self.written_rules.take()));
        drop((self.monitors.take(), self.other_monitors.take()));
    }

    /// How to read files and rules.
    pub fn options_for_files(&self) -> ReadOptions {
        self.read_options.borrow().clone()
    }

    /// How to read cells that are meant for the board, and so have its states unless they name a rule.
    pub fn options_for_cells(&self) -> ReadOptions {
        self.options_for_files().assuming(self.board().rule())
    }

    /// Lets the rule be set again by its name.
    pub fn remember_rule(&self, rule: &Rule) {
        self.named_rules.borrow_mut().insert(rule.to_string(), AnyRule::Table(rule.clone()));
    }

    /// Likewise for the board's model.
    pub(super) fn remember_model(&self) {
        if let Some(model) = self.board().model() {
            let definition = AnyRule::Model(model.definition().clone());
            self.named_rules.borrow_mut().insert(model.rule().to_string(), definition);
        }
    }

    pub fn model_named(&self, name: &str) -> Option<Arc<Definition>> {
        if let AnyRule::Model(definition) = self.named_rules.borrow().get(name)? {
            Some(definition.clone())
        } else {
            None
        }
    }

    /// Likewise for a table that came from a file, unless the library knows its name. It replaces an earlier one.
    pub(super) fn remember_table(&self, rule: &Rule) {
        if !rule.needs_table() || rule.label().is_of_model {
            return;
        }
        let name = rule.to_string();
        let is_new =
            !matches!(self.named_rules.borrow().get(&name), Some(AnyRule::Table(known)) if known == rule);
        if is_new && self.read_options.borrow().rule(&name).is_err() {
            self.remember_rule(rule);
        }
    }

    /// The rule that a name, a spelling or a file stands for, under the session's seed, and the grid if it names one.
    pub fn rule_named(
        &self,
        text: &str,
        options: &ReadOptions,
        open: impl FnOnce(&Path) -> Result<File>,
    ) -> Result<(Rule, Option<Grid>)> {
        let remembered = self.named_rules.borrow().get(text).cloned();
        let (rule, grid) = match remembered {
            Some(AnyRule::Table(rule)) => (rule, None),
            Some(AnyRule::Model(_)) => bail!("{text} is a model, which only set_rule can bring back"),
            None => options.rule_line_or_file(text, open).map(|line| (line.rule, line.grid))?,
        };
        self.remember_table(&rule);
        Ok((self.boards.borrow().current().seeded(&rule), grid))
    }

    /// Replaces the whole board by a pattern's.
    pub fn open(&self, pattern: &Pattern) -> Result<()> {
        pattern.rule().inspect(|rule| self.remember_table(rule));
        self.session().open(pattern)
    }

    pub(super) fn open_snapshot(&self, snapshot: &WorldSnapshot) -> Result<()> {
        match snapshot {
            WorldSnapshot::Board(pattern) => self.open(pattern),
            WorldSnapshot::Model(model) => self.open_model(model.clone()),
        }
    }

    /// Replaces the whole board by a model, such as a file holds.
    pub fn open_model(&self, mut model: Model) -> Result<()> {
        for (name, value) in self.given_params.borrow().of(model.shape())? {
            model.set_param(&name, value)?;
        }
        // As with a file's table, a name that the library knows keeps its meaning.
        let has_own_name = self.read_options.borrow().rule(&model.rule().to_string()).is_err();
        self.session().set_model(model);
        if has_own_name {
            self.remember_model();
        }
        Ok(())
    }

    /// Makes a model the rule, as [`Session::set_definition`] does.
    pub fn set_definition(&self, definition: Arc<Definition>) -> Result<()> {
        let params = self.given_params.borrow().of(&definition.shape)?;
        self.session().set_definition(definition, params)?;
        self.remember_model();
        Ok(())
    }
}
