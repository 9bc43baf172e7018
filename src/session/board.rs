//! What keys and scripts do to a session's board, each as one action that can be undone.

use super::Replayable;
use super::{Random, Session};
use crate::board::Board;
use crate::error::{Result, bail};
use crate::geometry::{Cell, Rect};
use crate::grid::Grid;
use crate::int::Int;
use crate::pattern::{About, Pattern};
use crate::rule::Rule;
use crate::tree::{Planes, Tree};

#[derive(Clone)]
pub(crate) enum Change {
    State(Cell, u8),
    Rule(Rule),
}

impl Replayable for Board {
    type Snapshot = Pattern;
    type Event = Change;

    fn generation(&self) -> Int {
        self.generation()
    }

    fn step(&mut self, generations: Int) -> Result<()> {
        self.step(generations)
    }

    fn apply(&mut self, change: &Change) -> Result<()> {
        match change {
            &Change::State((x, y), state) => self.set_state(x, y, state),
            Change::Rule(rule) => self.try_set_rule(rule.clone()),
        }
    }

    fn snapshot(&self) -> Pattern {
        self.snapshot()
    }

    fn resume(snapshot: &Pattern) -> Self {
        Self::resume(snapshot)
    }

    fn restore(&mut self, snapshot: &Pattern) {
        self.restore(snapshot);
    }

    fn bytes(snapshot: &Pattern) -> u64 {
        snapshot.planes.own_bytes()
    }

    fn is_quick_to_copy(&self) -> bool {
        self.has_ready_tree()
    }

    fn has_chance(&self) -> bool {
        self.rule().has_chance()
    }
}

impl Session {
    pub fn new(board: Board) -> Self {
        Self::with_random(board, Random::unseeded())
    }

    pub fn with_random(mut board: Board, random: Random) -> Self {
        // A saved run keeps its seed, so that it goes on as it would have.
        if board.rule().has_chance() && board.generation().is_zero() && board.planes().is_empty() {
            board.set_rule(random.seed_rule(board.rule()));
        }
        Self::starting_with(board, random)
    }

    pub fn board(&self) -> &Board {
        &self.world
    }

    /// A run under chance that follows is a new trial, and not the last one over again.
    pub fn clear(&mut self) {
        let next_rule = std::mem::take(&mut self.has_used_chances).then(|| {
            self.random.start_next_trial();
            self.seeded(self.world.rule())
        });
        self.change(|board| {
            board.clear();
            next_rule.into_iter().for_each(|rule| board.set_rule(rule));
        });
    }

    pub fn set_rule(&mut self, rule: Rule, grid: Option<Grid>) -> Result<()> {
        self.edit(|board| {
            rule.check_edges(grid.unwrap_or(board.grid()))?;
            let Some(grid) = grid else { return board.try_set_rule(rule) };
            board.snapshot().checked_planes_under(&rule)?;
            board.set_grid(grid)?;
            board.try_set_rule(rule)
        })
    }

    /// Changes the rule as a setting, which can be gone back past.
    pub fn update_rule(&mut self, rule: Rule) -> Result<()> {
        rule.check_edges(self.world.grid())?;
        self.change_setting(Change::Rule(rule))
    }

    pub fn set_grid(&mut self, grid: Grid) -> Result<()> {
        self.world.rule().check_edges(grid)?;
        self.edit(|board| board.set_grid(grid))
    }

    /// Changes the grid, and centres the cells if they would not lie on it.
    pub fn move_to_grid(&mut self, grid: Grid) -> Result<()> {
        self.world.rule().check_edges(grid)?;
        self.edit(|board| {
            let is_off = board.planes().bounds().is_some_and(|bounds| !grid.holds(&bounds));
            if !is_off {
                return board.set_grid(grid);
            }
            board.restore(&Board::from_pattern(&board.snapshot().on_grid(grid)?)?.snapshot());
            Ok(())
        })
    }

    /// Without `alive`, toggles the cell.
    pub fn set(&mut self, (x, y): Cell, alive: Option<bool>) -> Result<()> {
        self.set_state((x, y), alive.unwrap_or_else(|| !self.world.get(x, y)).into())
    }

    pub fn set_state(&mut self, cell: Cell, state: u8) -> Result<()> {
        self.edit_by(Change::State(cell, state))
    }

    /// Makes the random numbers repeatable, and a rule's chances too.
    pub fn seed(&mut self, seed: i64) {
        (self.random, self.has_used_chances) = (Random::seeded(seed), false);
        let rule = self.seeded(self.world.rule());
        if rule != *self.world.rule() {
            self.change(|board| board.set_rule(rule));
        }
    }

    /// A rule that is being set falls by this session's seed, and not by the one that it was saved with.
    pub fn seeded(&self, rule: &Rule) -> Rule {
        self.random.seed_rule(rule)
    }

    /// Brings dead cells to life in an area that lies on the grid, by default its home area.
    pub fn scatter(&mut self, count: u64, area: Option<Rect>) -> Result<()> {
        let cells =
            self.random.pick(count, area.unwrap_or(home_area(self.world.grid())), self.world.tree())?;
        self.edit(|board| board.paste(&Pattern::new(cells, About::default())))
    }

    /// Replaces an area, by default the whole of a finite grid, with a soup.
    pub fn fill(&mut self, area: Option<Rect>, density: f64) -> Result<()> {
        if !(0.0..=1.0).contains(&density) {
            bail!("a density is from 0 to 1, not {density}");
        }
        self.replace_area(area, |random, area| Ok(random.soup(area, density)?.into()))
    }

    /// Like `fill`, with a weight for each state from 0 on.
    pub fn fill_states(&mut self, area: Option<Rect>, weights: &[f64]) -> Result<()> {
        let (rule, sum) = (self.world.rule(), weights.iter().sum::<f64>());
        if weights.len() > rule.states() {
            bail!("there are {} weights, but the rule {rule} has {} states", weights.len(), rule.states());
        }
        if weights.iter().any(|&weight| weight < 0.0) || !sum.is_normal() {
            bail!("the weights must be 0 or more, and not all 0");
        }
        self.replace_area(area, |random, area| random.soup_of_states(area, weights))
    }

    fn replace_area(
        &mut self,
        area: Option<Rect>,
        soup: impl FnOnce(&mut Random, Rect) -> Result<Planes>,
    ) -> Result<()> {
        let grid = self.world.grid();
        let Some(area) = area.or(grid.size().map(|_| home_area(grid))) else {
            bail!("the {} is endless, so say where: fill(x, y, width, height, density)", grid.describe());
        };
        let cleared = self.world.planes().without(self.world.fit(&Tree::solid(area).into())?.occupied())?;
        let cells = cleared.overlay(&self.world.fit(&soup(&mut self.random, area)?)?)?;
        self.change(|board| board.set_planes(cells));
        Ok(())
    }

    /// Adds a pattern: centred, or else where it is. An empty board takes on its rule, and its grid or
    /// the plane if it needs them.
    pub fn add_pattern(&mut self, pattern: &Pattern, centred: bool) -> Result<()> {
        let added = with_pattern(self.world.clone(), pattern, centred)?.snapshot();
        self.change(|board| board.restore(&added));
        Ok(())
    }

    /// Like `add_pattern`, for text that a person has pasted. An empty board keeps its
    /// comments. Unless someone has chosen the grid, it also takes the pattern's, which is the plane
    /// if the pattern names none.
    pub fn add_pasted_by_user(&mut self, pattern: &Pattern, centred: bool) -> Result<()> {
        if !self.world.planes().is_empty() || pattern.planes.is_empty() {
            return self.add_pattern(pattern, centred);
        }
        let mut board = self.world.clone();
        if self.would_take_grid_of(pattern) {
            board.set_grid(pattern.about.grid_or_plane())?;
        }
        let added = with_pattern(board, pattern, centred)?.snapshot();
        let About { name, author, comments, postscript, .. } = (*pattern.about).clone();
        let about = About { name, author, comments, postscript, ..(*added.about).clone() };
        self.change(|board| board.restore(&Pattern::new(added.planes, about)));
        Ok(())
    }

    pub fn would_take_grid_of(&self, pattern: &Pattern) -> bool {
        let (board, rule) = (&self.world, pattern.rule().unwrap_or(self.world.rule()));
        let is_untouched =
            board.planes().is_empty() && board.grid() == Grid::default() && !board.has_chosen_grid;
        let needs_edges = rule.stirs_empty_space();
        is_untouched && (!needs_edges || pattern.about.grid_or_plane().size().is_some())
    }
}

fn with_pattern(mut board: Board, pattern: &Pattern, centred: bool) -> Result<Board> {
    if let Some(bounds) = pattern.planes.bounds().filter(|_| board.planes().is_empty()) {
        let too_large = (!board.grid().has_room_for(&bounds)).then_some(Grid::plane());
        let rule = pattern.rule().unwrap_or(board.rule()).clone();
        board.set_grid(pattern.about.grid.filter(|_| centred).or(too_large).unwrap_or(board.grid()))?;
        board.set_rule(rule);
    }
    let has_own_place = !centred || pattern.about.grid == Some(board.grid());
    if has_own_place { board.paste(pattern) } else { board.place(pattern) }?;
    Ok(board)
}

/// The whole grid; where it is endless, as much as the classic board, around the origin.
fn home_area(grid: Grid) -> Rect {
    let (x, width) = grid.width().map_or((-40, 80), |width| (0, width));
    let (y, height) = grid.height().map_or((-24, 49), |height| (0, height));
    Rect { x, y, width, height }
}
