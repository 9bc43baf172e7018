//! What keys and scripts do to a session's board, each as one action that can be undone.

use super::world::{Change, World};
use super::{Random, Session};
use crate::board::Board;
use crate::error::{Result, bail};
use crate::geometry::{Cell, Rect};
use crate::grid::Grid;
use crate::pattern::{About, Pattern};
use crate::rule::Rule;
use crate::tree::{Combine, Planes, Tree};

impl Session {
    pub fn new(world: impl Into<World>) -> Self {
        Self::with_random(world, Random::unseeded())
    }

    pub fn with_random(world: impl Into<World>, random: Random) -> Self {
        let mut world = world.into();
        // A saved run keeps its seed, so that it goes on as it would have.
        if world.rule().has_chance() && world.generation().is_zero() && world.planes().is_empty() {
            world.set_seed(random.chance_seed());
        }
        Self::starting_with(world, random)
    }

    pub fn board(&self) -> &World {
        &self.world
    }

    /// `change` must leave the board as it was if it fails. Under a model it gets one with the model's states, and the
    /// fields stay where they are.
    pub fn edit_board<T>(&mut self, change: impl FnOnce(&mut Board) -> Result<T>) -> Result<T> {
        self.edit(|world| world.edit_board(change))
    }

    /// Replaces the whole world by a pattern's.
    pub fn open(&mut self, pattern: &Pattern) -> Result<()> {
        pattern.rule().map_or(Ok(()), Rule::check_ordinary)?;
        let opened = Board::from_pattern(pattern)?.snapshot();
        self.change(|world| world.set_board(&opened));
        Ok(())
    }

    pub fn place(&mut self, pattern: &Pattern) -> Result<()> {
        self.add_cells(|board| board.place(pattern))
    }

    pub fn paste(&mut self, pattern: &Pattern) -> Result<()> {
        self.add_cells(|board| board.paste(pattern))
    }

    /// A model takes what `add` puts on an empty board, so that its other cells need no look.
    fn add_cells(&mut self, add: impl FnOnce(&mut Board) -> Result<()>) -> Result<()> {
        if self.world.model().is_none() {
            return self.edit_board(add);
        }
        let mut added = self.world.board().clone();
        add(&mut added)?;
        self.edit_by(Change::States(added.tree().clone(), added.planes()))
    }

    pub fn erase(&mut self, pattern: &Pattern) -> Result<()> {
        if self.world.model().is_none() {
            return self.edit_board(|board| board.erase(pattern));
        }
        let (cells, grid) = (&pattern.tree, self.world.grid());
        let cells = match grid.wraps() {
            true => self.world.board().fit(&cells.clone().into())?.occupied().clone(),
            false => cells.combine(Combine::Intersection, &Tree::solid(home_area(grid)))?,
        };
        self.edit_by(Change::States(cells, Planes::default()))
    }

    /// A run under chance that follows is a new trial, and not the last one over again.
    pub fn clear(&mut self) -> Result<()> {
        let next_seed = std::mem::take(&mut self.has_used_chances).then(|| {
            self.random.start_next_trial();
            self.random.chance_seed()
        });
        if let Some(model) = self.world.model() {
            return self.edit_by(Change::Clear(next_seed.map_or(model.seed(), |seed| seed as u64)));
        }
        self.edit_board(|board| {
            board.clear();
            next_seed.into_iter().for_each(|seed| board.set_rule(board.rule().with_seed(seed)));
            Ok(())
        })
    }

    pub fn set_rule(&mut self, rule: Rule, grid: Option<Grid>) -> Result<()> {
        self.edit_board(|board| {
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
        self.edit_board(|board| board.set_grid(grid))
    }

    /// Changes the grid, and centres the cells if they would not lie on it.
    pub fn move_to_grid(&mut self, grid: Grid) -> Result<()> {
        self.world.rule().check_edges(grid)?;
        self.edit_board(|board| {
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
        if self.world.model().is_some_and(|model| model.seed() != seed as u64) {
            self.world.set_seed(seed);
            self.move_on(self.now.after_setting(Change::Seed(seed as u64), &self.world));
        } else if self.seeded(self.world.rule()) != *self.world.rule() {
            self.change(|world| world.set_seed(seed));
        }
    }

    /// A rule that is being set falls by this session's seed, and not by the one that it was saved with.
    pub fn seeded(&self, rule: &Rule) -> Rule {
        rule.with_seed(self.random.chance_seed())
    }

    /// Brings dead cells to life in an area that lies on the grid, by default its home area.
    pub fn scatter(&mut self, count: u64, area: Option<Rect>) -> Result<()> {
        let area = area.unwrap_or(home_area(self.world.grid()));
        let cells = self.random.pick(count, area, &self.world.snapshot().tree)?;
        self.paste(&Pattern::new(cells, About::default()))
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
        let board = self.world.board();
        let replaced = board.fit(&Tree::solid(area).into())?.occupied().clone();
        let soup = board.fit(&soup(&mut self.random, area)?)?;
        if self.world.model().is_some() {
            return self.edit_by(Change::States(replaced, soup));
        }
        self.edit_board(|board| {
            board.set_planes(board.planes().without(&replaced)?.overlay(&soup)?);
            Ok(())
        })
    }

    /// Adds a pattern: centred, or else where it is. An empty board takes on its rule, and its grid or
    /// the plane if it needs them. A model stays.
    pub fn add_pattern(&mut self, pattern: &Pattern, centred: bool) -> Result<()> {
        if self.world.model().is_some() {
            return self.add_cells(|board| add_in_place(board, pattern, centred));
        }
        let added = with_pattern(self.world.to_board(), pattern, centred)?.snapshot();
        self.change(|world| world.set_board(&added));
        Ok(())
    }

    /// Like `add_pattern`, for text that a person has pasted. An empty board keeps its
    /// comments. Unless someone has chosen the grid, it also takes the pattern's, which is the plane
    /// if the pattern names none.
    pub fn add_pasted_by_user(&mut self, pattern: &Pattern, centred: bool) -> Result<()> {
        if self.world.model().is_some() || !self.world.planes().is_empty() || pattern.planes.is_empty() {
            return self.add_pattern(pattern, centred);
        }
        let mut board = self.world.to_board();
        if self.would_take_grid_of(pattern) {
            board.set_grid(pattern.about.grid_or_plane())?;
        }
        let added = with_pattern(board, pattern, centred)?.snapshot();
        let About { name, author, comments, postscript, .. } = (*pattern.about).clone();
        let about = About { name, author, comments, postscript, ..(*added.about).clone() };
        self.change(|world| world.set_board(&Pattern::new(added.planes, about)));
        Ok(())
    }

    pub fn would_take_grid_of(&self, pattern: &Pattern) -> bool {
        let (board, rule) = (self.world.board(), pattern.rule().unwrap_or(self.world.rule()));
        let is_untouched =
            board.planes().is_empty() && board.grid() == Grid::default() && !board.has_chosen_grid;
        let needs_edges = rule.stirs_empty_space();
        is_untouched && (!needs_edges || pattern.about.grid_or_plane().size().is_some())
    }
}

fn with_pattern(mut board: Board, pattern: &Pattern, centred: bool) -> Result<Board> {
    if let Some(bounds) = pattern.planes.bounds().filter(|_| board.planes().is_empty()) {
        let too_large = (!board.grid().has_room_for(&bounds)).then_some(Grid::plane());
        let own_rule = pattern.rule().filter(|rule| !rule.label().is_of_model);
        let rule = own_rule.unwrap_or(board.rule()).clone();
        board.set_grid(pattern.about.grid.filter(|_| centred).or(too_large).unwrap_or(board.grid()))?;
        board.set_rule(rule);
    }
    add_in_place(&mut board, pattern, centred).map(|()| board)
}

fn add_in_place(board: &mut Board, pattern: &Pattern, centred: bool) -> Result<()> {
    let has_own_place = !centred || pattern.about.grid == Some(board.grid());
    if has_own_place { board.paste(pattern) } else { board.place(pattern) }
}

/// The whole grid; where it is endless, as much as the classic board, around the origin.
fn home_area(grid: Grid) -> Rect {
    let (x, width) = grid.width().map_or((-40, 80), |width| (0, width));
    let (y, height) = grid.height().map_or((-24, 49), |height| (0, height));
    Rect { x, y, width, height }
}
