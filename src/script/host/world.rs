//! [`ScriptWorld`]: the one way from a script to its boards, and all else that an item of `parallel_map` has to itself.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::files::Grants;
use super::given_params::GivenParams;
use super::monitors::{self, Monitors};
use super::written_rules::WrittenRules;
use crate::board::Board;
use crate::error::{Result, bail};
use crate::format::ReadOptions;
use crate::format::atomic::Destination;
use crate::grid::Grid;
use crate::model::{AnyRule, Definition, Model};
use crate::pattern::Pattern;
use crate::rule::{Label, Rule};
use crate::save::extension;
use crate::script::failure::Outcome;
use crate::script::internals::Handler;
use crate::session::{BOARDS_EXTENSION, Boards, Editor, Opened, Random, Session, World, WorldSnapshot};

/// No key has this name.
pub(crate) const CLICK: &str = "click";

pub(crate) struct ScriptWorld {
    boards: RefCell<Boards>,
    /// What a new board starts as. A copy that stands in for this one shares it.
    pub blank: RefCell<Pattern>,
    pub read_options: RefCell<ReadOptions>,
    /// The rules that were written in a script or came in a file, by the names that `rule()` gives them.
    pub named_rules: RefCell<BTreeMap<String, AnyRule>>,
    pub written_rules: RefCell<WrittenRules>,
    /// A copy that stands in for this one shares them.
    pub given_params: RefCell<GivenParams>,
    /// By the names of their keys, or [`CLICK`]. Each has the grants of the script that set it.
    pub key_handlers: RefCell<BTreeMap<String, (Rc<Handler>, Grants)>>,
    pub editor: RefCell<Editor>,
    pub step_handler: RefCell<Option<Rc<Handler>>>,
    pub in_step_handler: Cell<bool>,
    /// Of the current board, and of the others by their names.
    pub monitors: RefCell<Monitors>,
    other_monitors: RefCell<BTreeMap<String, Monitors>>,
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

    fn open_snapshot(&self, snapshot: &WorldSnapshot) -> Result<()> {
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

/// Going from board to board. A board's monitors go with it; handlers and rules by name are the script's.
impl ScriptWorld {
    /// Replaces all the boards. If there is only an empty one, later ones start as that does.
    pub fn start_with(&self, boards: Boards<World>) {
        let first = boards.current();
        if boards.iter().len() == 1 && first.model().is_none() && first.planes().is_empty() {
            let mut blank = first.to_board();
            blank.clear();
            self.blank.replace(blank.snapshot());
        }
        *self.boards() = boards.start(&Random::unseeded());
        drop((self.monitors.take(), self.other_monitors.take()));
    }

    /// Makes the board if there is none of that name.
    pub fn go_to(&self, name: &str) -> Result<()> {
        self.rearrange(|boards| match boards.has(name) {
            true => boards.go_to(name),
            false => boards.add(name, Board::from_pattern(&self.blank.borrow())?.into()),
        })
    }

    pub fn copy_board(&self, name: &str) -> Result<()> {
        let monitors = self.monitors.borrow().for_another_board();
        self.rearrange(|boards| boards.add_copy(name))?;
        self.monitors.replace(monitors);
        Ok(())
    }

    pub fn remove_board(&self, name: &str) -> Result<()> {
        self.rearrange(|boards| boards.remove(name))
    }

    /// Every change of the current board goes through here.
    pub(super) fn rearrange<T>(&self, change: impl FnOnce(&mut Boards) -> T) -> T {
        let mut boards = self.boards();
        let (before, result) = (boards.name().to_owned(), change(&mut boards));
        let mut others = self.other_monitors.borrow_mut();
        if boards.name() != before {
            self.editor.borrow_mut().leave_board();
            let left = self.monitors.replace(others.remove(boards.name()).unwrap_or_default());
            others.extend((!left.is_empty()).then_some((before, left)));
        }
        others.retain(|name, _| boards.has(name));
        result
    }

    /// Comes back to the current board after `work`, unless that has removed it.
    fn returning<T>(&self, work: impl FnOnce() -> T) -> T {
        let name = self.boards.borrow().name().to_owned();
        let result = work();
        if self.boards.borrow().name() != name {
            self.rearrange(|boards| boards.go_to(&name)).ok();
        }
        result
    }

    /// Does something for the current board, and then with the one beside it as the current one.
    pub(super) fn on_both<E: From<crate::Error>>(&self, work: impl Fn() -> Result<(), E>) -> Result<(), E> {
        let Some(beside) = self.boards.borrow().beside().map(|(name, _)| name.to_owned()) else {
            return work();
        };
        self.returning(|| {
            work()?;
            self.rearrange(|boards| boards.go_to(&beside))?;
            work()
        })
    }

    /// See [`monitors::measure`]. A monitor may look at other boards.
    pub(super) fn measure(&self, engine: &rhai::Engine) -> Outcome<()> {
        monitors::measure(&self.monitors, &self.boards, &|function| {
            self.returning(|| Ok(function.call(engine)?))
        })
    }

    pub(super) fn has_monitors_beside(&self) -> bool {
        let (boards, others) = (self.boards.borrow(), self.other_monitors.borrow());
        boards.beside().and_then(|(name, _)| others.get(name)).is_some_and(|monitors| monitors.are_watching())
    }

    /// Saves `one`, unless the name asks for all the boards. Returns a warning if Golly would misread the file.
    pub fn save(&self, one: &WorldSnapshot, path: &Path) -> Result<Option<String>> {
        if extension(path) != BOARDS_EXTENSION {
            return one.save(path);
        }
        self.boards().snapshot().write(&Destination::of(path)?, false).map(|()| None)
    }

    /// Replaces the board by a file's. Of several, each replaces the board of its name, where undo brings that back.
    pub fn open_file(&self, opened: &Opened) -> Result<()> {
        let Some(boards) = &opened.boards else { return self.open_snapshot(&opened.snapshot) };
        boards
            .iter()
            .try_for_each(|(name, board)| self.go_to(name).and_then(|()| self.open_snapshot(board)))?;
        let pair = boards.pair();
        self.go_to(pair.map_or(boards.name(), |[left, _]| left))?;
        self.boards().set_beside(pair.map(|[_, right]| right))?;
        self.go_to(boards.name())
    }
}
