//! Holding cells under any rule but a two-state one on the 3×3 block, in the engine that suits it.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::race::Race;
use super::turns::{SHORT_STEP, TakesTurns, Turn, kept, run_slices};
use crate::budget;
use crate::engine::bytes::lookup::Lookup;
use crate::engine::bytes::{BYTES_PER_LEAF, Bytes};
use crate::engine::hashlife::HashLife;
use crate::engine::progress::Progress;
use crate::engine::{Algorithm, MAX_LEVEL, Running, generations, ranged};
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::{Kind, Rule};
use crate::setting::Setting;
use crate::tree::{Planes, Tree};

pub(super) struct ManyStates {
    rule: Rule,
    grid: Grid,
    running: Option<Box<dyn Running>>,
    /// Made from `running` when it is wanted. Without that, it is always there.
    planes: OnceLock<Planes>,
    /// Whether the rule is known to have every cell's state.
    are_states_checked: bool,
    lookup: Option<Arc<Lookup>>,
    hashlife: Option<Box<HashLife<Arc<Lookup>>>>,
    race: Race,
    /// The size of the cells as the race counts it, when `running` last took them or could have.
    size: u64,
}

impl ManyStates {
    pub fn new(planes: Planes, rule: Rule, grid: Grid) -> Self {
        Self {
            rule,
            grid,
            running: None,
            planes: planes.into(),
            are_states_checked: false,
            lookup: None,
            hashlife: None,
            race: Race::default(),
            size: 1,
        }
    }

    pub fn planes(&self) -> &Planes {
        self.planes
            .get_or_init(|| self.running.as_ref().map(|running| running.to_planes()).unwrap_or_default())
    }

    /// The cells that count as alive.
    pub fn tree(&self) -> &Tree {
        if self.rule.has_marks() { &self.planes().bits()[0] } else { self.planes().occupied() }
    }

    /// Replaces the cells, and keeps what HashLife has learnt.
    pub fn set_planes(&mut self, planes: Planes) {
        (self.running, self.planes, self.are_states_checked) = (None, planes.into(), false);
    }

    /// Whether the planes can be had without converting.
    pub fn is_ready(&self) -> bool {
        self.planes.get().is_some()
    }

    /// The engine, if asking it is quicker than converting its cells.
    fn unconverted(&self) -> Option<&dyn Running> {
        self.running.as_deref().filter(|_| !self.is_ready())
    }

    pub fn state(&self, cell: Cell) -> u8 {
        self.unconverted().map_or_else(|| self.planes().state(cell), |running| running.state(cell))
    }

    /// The cell must be on the grid, and the rule must have the state.
    pub fn set_state(&mut self, cell: Cell, state: u8) {
        if self.running.as_mut().is_some_and(|running| running.try_set(cell, state)) {
            self.planes = OnceLock::new();
        } else {
            self.set_planes(self.planes().with_state(cell, state));
        }
    }

    /// The cells that count as alive.
    pub fn population(&self) -> Int {
        if let Some(count) = self.unconverted().and_then(Running::count_occupied) {
            return count.into();
        }
        let Some(counts) = self.unconverted().and_then(Running::count_states) else {
            return self.tree().population();
        };
        counts.iter().skip(1).step_by(if self.rule.has_marks() { 2 } else { 1 }).sum::<u64>().into()
    }

    /// The cells in one state, which is not 0.
    pub fn population_of(&self, state: u8) -> Result<Int> {
        match self.unconverted().and_then(Running::count_states) {
            Some(counts) => Ok(counts.get(usize::from(state)).copied().unwrap_or(0).into()),
            None => Ok(self.planes().layer(state)?.population()),
        }
    }

    /// `algorithm` is one that runs the grid.
    pub fn advance(&mut self, progress: &mut Progress<'_>, algorithm: Algorithm) -> Result<()> {
        if !self.are_states_checked {
            self.rule.check_state(self.planes().highest_state()?)?;
            self.are_states_checked = true;
        }
        if self.rule.has_chance() {
            self.rule.check_edges(self.grid)?;
        }
        let is_short = self.running.is_some() && progress.length <= SHORT_STEP;
        let (rule, auto) = (&self.rule, Setting::AutoEngine);
        match rule.kind() {
            Kind::Ranged(_) if algorithm != Algorithm::Auto => {
                bail!("the {algorithm} engine cannot run Larger than Life; use {auto}")
            }
            Kind::Diagram(diagram) if diagram.stirs_empty_space() && self.grid.size().is_none() => {
                let grid = self.grid.describe();
                bail!("the rule {rule} can stir empty space, so it needs a finite grid and not the {grid}")
            }
            _ if algorithm == Algorithm::StreamLife => {
                bail!(
                    "the streamlife engine cannot run the rule {rule}, which is not a two-state 3×3 one; use {auto}"
                )
            }
            _ if rule.has_chance() && algorithm == Algorithm::HashLife => {
                bail!(
                    "the hashlife engine cannot run a rule that depends on {}; use {auto}",
                    rule.depends_on()
                )
            }
            Kind::Ranged(_) => self.start()?.advance(progress),
            _ if algorithm == Algorithm::HashLife => self.hashlife_turn(progress, None),
            _ if algorithm == Algorithm::Auto && self.grid.is_plane() && !rule.has_chance() && !is_short => {
                self.take_turns(progress)
            }
            _ => self.start()?.advance(progress),
        }
    }

    /// The engine that goes a generation at a time, with the cells in it. The planes are dropped.
    fn start(&mut self) -> Result<&mut dyn Running> {
        let running = match (self.running.take(), self.rule.kind()) {
            (Some(running), _) => running,
            (None, Kind::Generations(rule)) => generations::start(self.planes(), rule, self.grid)?,
            (None, Kind::Ranged(rule)) => ranged::start(self.planes(), rule, self.grid)?,
            (None, _) => {
                let lookup = self.lookup()?;
                Box::new(Bytes::new(self.planes(), lookup, self.grid)?)
            }
        };
        self.planes = OnceLock::new();
        Ok(&mut **self.running.insert(running))
    }

    fn lookup(&mut self) -> Result<Arc<Lookup>> {
        let lookup = match (self.lookup.take(), self.rule.kind()) {
            (Some(lookup), _) => lookup,
            (None, Kind::Diagram(diagram)) => Lookup::new(diagram.clone())?.into(),
            (None, Kind::Generations(generations)) => Lookup::for_generations(generations)?.into(),
            (None, Kind::Block(_) | Kind::Ranged(_)) => bail!("the rule {} has no diagram", self.rule),
        };
        Ok(self.lookup.insert(lookup).clone())
    }
}

/// While HashLife is this many times as fast, measuring its rival again would cost more than it tells.
const CLEAR_LEAD: f64 = 1.5;

/// Converting a leaf with states takes about as long as converting this many tiles.
const TILES_PER_LEAF: u64 = 8;

impl TakesTurns for ManyStates {
    const TRACKS_SIZE: bool = false;

    fn race(&mut self) -> &mut Race {
        &mut self.race
    }

    fn size(&mut self) -> Option<u64> {
        if self.running.is_none() {
            let cells = self.planes().occupied();
            let leaves = cells.expanded_leaves();
            if cells.level() > MAX_LEVEL || leaves > budget::free_memory() / BYTES_PER_LEAF {
                return None;
            }
            self.size = TILES_PER_LEAF * leaves + 1;
        }
        Some(self.size)
    }

    fn rival_turn(&mut self, progress: &mut Progress<'_>) -> Result<()> {
        self.start()?;
        let Some(running) = &mut self.running else { return Ok(()) };
        run_slices(&mut self.race, progress, (1, true), |progress, limit| {
            Ok((progress.part(limit, |part| running.advance(part))?, self.size))
        })
    }

    fn hashlife_turn(&mut self, progress: &mut Progress<'_>, size: Option<u64>) -> Result<()> {
        let (started, lookup) = (Instant::now(), self.lookup()?);
        let mut hashlife = self.hashlife.take().unwrap_or_else(|| Box::new(HashLife::new(lookup)));
        hashlife.load(self.planes())?;
        let before = progress.remaining.clone();
        let clear_lead = self.race.latest_pace / CLEAR_LEAD;
        let turn = Turn { race: &mut self.race, size, clear_lead, started, alternates: false };
        let result = turn.run(&mut hashlife, progress);
        if progress.remaining != before {
            (self.running, self.planes) = (None, hashlife.export().into());
        }
        self.hashlife = kept(hashlife);
        result
    }
}
