//! [`World`]: a board under an ordinary rule, or a model. Both are read alike.

use std::fmt;
use std::sync::Arc;

use super::timeline::Replayable;
use crate::board::Board;
use crate::engine::Algorithm;
use crate::error::Result;
use crate::geometry::{Bounds, Cell};
use crate::grid::Grid;
use crate::int::Int;
use crate::model::{Definition, KeptStepper, Layer, Model, Number, STATE};
use crate::pattern::Pattern;
use crate::render::Drawable;
use crate::rule::Rule;
use crate::tree::{Planes, Tree};

#[derive(Clone)]
pub(crate) struct World {
    /// Under a model it is empty, and has the model's grid and the rule that stands for it.
    board: Board,
    model: Option<Model>,
    stepper: KeptStepper,
}

/// A world as it was. It is cheap to make and to clone, and may go to another thread. A model that changes while a
/// snapshot of it is kept copies its cells once.
#[derive(Clone)]
pub(crate) enum WorldSnapshot {
    Board(Pattern),
    Model(Model),
}

/// All but the first two are only for a model, or make one.
#[derive(Clone)]
pub(crate) enum Change {
    State(Cell, u8),
    Rule(Rule),
    /// With the parameters that are not to have their own values, and the seed.
    Definition(Arc<Definition>, Vec<(String, Number)>, u64),
    /// The cells of the tree get their states from the planes.
    States(Tree, Planes),
    /// Rows of this width, from their top-left cell.
    Values(Layer, Cell, usize, Arc<[Number]>),
    Param(String, Number),
    Seed(u64),
    /// With the seed from then on.
    Clear(u64),
}

impl WorldSnapshot {
    pub fn picture(&self) -> Box<dyn Drawable> {
        match self {
            Self::Board(pattern) => Box::new(pattern.clone()),
            Self::Model(model) => model.picture(),
        }
    }

    /// Of a model, only the states.
    pub fn pattern(&self) -> Pattern {
        match self {
            Self::Board(pattern) => pattern.clone(),
            Self::Model(model) => model.pattern(),
        }
    }
}

impl From<Board> for World {
    fn from(board: Board) -> Self {
        Self { board, model: None, stepper: KeptStepper::default() }
    }
}

impl From<Model> for World {
    fn from(model: Model) -> Self {
        Self::from(&WorldSnapshot::Model(model))
    }
}

impl From<&WorldSnapshot> for World {
    fn from(snapshot: &WorldSnapshot) -> Self {
        match snapshot {
            WorldSnapshot::Board(pattern) => Board::resume(pattern).into(),
            WorldSnapshot::Model(model) => {
                let mut world = Self::from(Board::new());
                world.set_model(model.clone());
                world
            }
        }
    }
}

impl World {
    pub fn model(&self) -> Option<&Model> {
        self.model.as_ref()
    }

    pub fn stepper(&self) -> &KeptStepper {
        &self.stepper
    }

    /// For what a model cannot do.
    pub fn ordinary(&self) -> Result<&Board> {
        self.rule().check_ordinary().map(|()| &self.board)
    }

    /// A copy. That of a model has its states, and cannot be stepped.
    pub fn to_board(&self) -> Board {
        self.model().map_or_else(|| self.board.clone(), |model| Board::resume(&model.pattern()))
    }

    /// A copy without what its engine or its model's code has kept from earlier steps.
    pub(super) fn without_caches(&self) -> Self {
        let mut copy = Self { stepper: KeptStepper::default(), ..self.clone() };
        copy.board.has_chosen_grid = self.board.has_chosen_grid;
        copy
    }

    pub fn whole_snapshot(&self) -> WorldSnapshot {
        self.model.clone().map_or_else(|| WorldSnapshot::Board(self.board.snapshot()), WorldSnapshot::Model)
    }

    /// Of a model, only the states, for which it looks at every cell.
    pub fn snapshot(&self) -> Pattern {
        self.model().map_or_else(|| self.board.snapshot(), Model::pattern)
    }

    pub fn planes(&self) -> Planes {
        self.model().map_or_else(|| self.board.planes(), |model| model.cells().planes())
    }

    /// Under a model, it only gives its name and its states.
    pub fn rule(&self) -> &Rule {
        self.board.rule()
    }

    pub fn grid(&self) -> Grid {
        self.board.grid()
    }

    pub fn algorithm(&self) -> Algorithm {
        self.board.algorithm()
    }

    pub fn set_algorithm(&mut self, algorithm: Algorithm) {
        self.board.set_algorithm(algorithm);
    }

    pub fn generation(&self) -> Int {
        self.model().map_or_else(|| self.board.generation(), |model| model.generation().into())
    }

    pub fn population(&self) -> Int {
        self.model().map_or_else(|| self.board.population(), Model::population)
    }

    pub fn population_of(&self, state: u8) -> Result<Int> {
        let Some(model) = self.model() else { return self.board.population_of(state) };
        self.rule().check_state(state).map(|()| model.cells().count(state).into())
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.model().map_or_else(|| self.board.bounds(), |model| model.cells().planes().bounds())
    }

    pub fn get(&self, x: i64, y: i64) -> bool {
        self.model().map_or_else(|| self.board.get(x, y), |model| model.state((x, y)) != 0)
    }

    pub fn state(&self, x: i64, y: i64) -> u8 {
        self.model().map_or_else(|| self.board.state(x, y), |model| model.state((x, y)))
    }

    pub fn neighbors(&self, x: i64, y: i64) -> usize {
        self.model().map_or_else(|| self.board.neighbors(x, y), |model| model.neighbors((x, y)))
    }

    /// With no history.
    pub fn step(&mut self, generations: Int) -> Result<()> {
        match &mut self.model {
            Some(model) => model.step(&generations, &self.stepper),
            None => self.board.step(generations),
        }
    }

    /// Gives a rule's or a model's chances another seed.
    pub fn set_seed(&mut self, seed: i64) {
        match &mut self.model {
            Some(model) => model.set_seed(seed as u64),
            None => self.board.set_rule(self.board.rule().with_seed(seed)),
        }
    }

    pub fn set_model(&mut self, model: Model) {
        let algorithm = self.algorithm();
        self.board = Board::holding(Planes::default(), model.rule().clone(), model.grid());
        self.board.set_algorithm(algorithm);
        self.board.has_chosen_grid = true;
        self.model = Some(model);
    }

    /// Becomes a board's snapshot, and is no model from then on.
    pub fn set_board(&mut self, snapshot: &Pattern) {
        self.board.restore(snapshot);
        if self.model.take().is_some() {
            self.stepper.release();
        }
    }

    /// The board, which under a model is an empty one.
    pub(super) fn board(&self) -> &Board {
        &self.board
    }

    /// Lets `change` work on the board. Under a model that is a copy with its states, and the model takes them back,
    /// and the grid, unless the copy has been given a rule of its own.
    pub(super) fn edit_board<T>(&mut self, change: impl FnOnce(&mut Board) -> Result<T>) -> Result<T> {
        let Some(old) = self.model() else { return change(&mut self.board) };
        let mut board = self.to_board();
        let result = change(&mut board)?;
        if board.rule() == old.rule() {
            if board.grid() != old.grid() {
                self.stepper.release();
            }
            self.set_model(old.with_states_of(&board.snapshot(), board.grid())?);
        } else {
            board.rule().check_ordinary()?;
            self.set_board(&board.snapshot());
        }
        Ok(result)
    }

    fn define(&mut self, definition: &Arc<Definition>, params: &[(String, Number)], seed: u64) -> Result<()> {
        let mut model = match self.model() {
            None => Model::over(&self.snapshot(), definition.clone(), self.grid(), seed)?,
            Some(old) if let Some(model) = old.redefined(definition, seed)? => model,
            Some(old) => {
                self.stepper.release();
                let mut model = Model::over(&old.pattern(), definition.clone(), old.grid(), seed)?;
                model.take_fields(old).map(|()| model)?
            }
        };
        params.iter().try_for_each(|(name, value)| model.set_param(name, *value))?;
        self.set_model(model);
        Ok(())
    }
}

impl Replayable for World {
    /// With the stepper, so that going back need not compile the model again.
    type Snapshot = (WorldSnapshot, KeptStepper);
    type Event = Change;

    fn generation(&self) -> Int {
        self.generation()
    }

    fn step(&mut self, generations: Int) -> Result<()> {
        self.step(generations)
    }

    fn apply(&mut self, change: &Change) -> Result<()> {
        match (change, &mut self.model) {
            (Change::Rule(rule), _) => self.edit_board(|board| board.try_set_rule(rule.clone())),
            (Change::Definition(definition, params, seed), _) => self.define(definition, params, *seed),
            (&Change::State((x, y), state), None) => self.board.set_state(x, y, state),
            (&Change::State(cell, state), Some(model)) => {
                model.rule().check_state(state)?;
                model.set_values(STATE, cell, 1, &[Number::Whole(state.into())])
            }
            (Change::States(cells, states), Some(model)) => model.paint(cells, states),
            (Change::Values(layer, corner, width, values), Some(model)) => {
                model.set_values(*layer, *corner, *width, values)
            }
            (Change::Param(name, value), Some(model)) => model.set_param(name, *value),
            (&Change::Seed(seed), Some(model)) => {
                model.set_seed(seed);
                Ok(())
            }
            (&Change::Clear(seed), Some(model)) => model.clear().map(|()| model.set_seed(seed)),
            (_, None) => Err(self.rule().is_no_model()),
        }
    }

    fn snapshot(&self) -> Self::Snapshot {
        (self.whole_snapshot(), self.stepper.clone())
    }

    fn resume((snapshot, stepper): &Self::Snapshot) -> Self {
        Self { stepper: stepper.clone(), ..snapshot.into() }
    }

    fn restore(&mut self, (snapshot, _): &Self::Snapshot) {
        match snapshot {
            WorldSnapshot::Board(pattern) => self.set_board(pattern),
            WorldSnapshot::Model(model) => self.set_model(model.clone()),
        }
    }

    fn bytes((snapshot, _): &Self::Snapshot) -> u64 {
        match snapshot {
            WorldSnapshot::Board(pattern) => pattern.planes.own_bytes(),
            WorldSnapshot::Model(model) => model.cells().bytes(),
        }
    }

    fn event_bytes(change: &Change) -> u64 {
        match change {
            Change::States(cells, states) => cells.root().own_bytes() + states.own_bytes(),
            Change::Values(.., values) => size_of_val(&**values) as u64,
            _ => 0,
        }
    }

    fn copy_bytes(&self) -> u64 {
        self.model().map_or(0, |model| model.cells().bytes())
    }

    fn is_quick_to_copy(&self) -> bool {
        self.model.is_none() && self.board.has_ready_tree()
    }

    fn has_chance(&self) -> bool {
        self.model.is_some() || self.rule().has_chance()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_board().fmt(f)
    }
}
