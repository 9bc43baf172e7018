//! Taking small spaceships out of the tiles while nothing can reach them, and putting them back.
//!
//! Every few rounds each ship is cleared for the next few. Whatever is not a ship, and any two ships that
//! may meet, can affect only what is within reach at the speed of light. A ship beyond that flies
//! straight on, which takes no work at all. Ships land before anybody looks at the cells.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{Cells, ROUND, SIDE, Start};
use super::small::{FLIGHT, SIZE, Ship, Small, evolve_alone};
use super::{Tiles, split};
use crate::geometry::{Cell, set_bits};

/// Two ships this far apart at the start of a round do not affect each other during it.
const CLEARANCE: i64 = (SIZE + 2 * ROUND + 2) as i64;

/// Other things are located to within a square this wide, which is a whole number of tiles.
const AREA: i64 = 4 * SIDE as i64;

/// A ship that is out of the tiles repays looking through about this many.
const TILES_PER_SHIP: usize = 128;

impl Ship {
    fn after(self, rounds: i64) -> Self {
        Self {
            corner: (self.corner.0 + rounds * self.shift.0, self.corner.1 + rounds * self.shift.1),
            ..self
        }
    }

    fn cells(self) -> impl Iterator<Item = Cell> {
        let (left, top) = self.corner;
        set_bits(self.pattern).map(move |bit| (left + (bit % SIZE) as i64, top + (bit / SIZE) as i64))
    }

    /// Whether `other` stays well to one side of it throughout a flight.
    fn misses(self, other: Self) -> bool {
        let gaps = [0, FLIGHT].map(|rounds| {
            let (own, other) = (self.after(rounds).corner, other.after(rounds).corner);
            [own.0 - other.0, other.0 - own.0, own.1 - other.1, other.1 - own.1]
        });
        (0..4).any(|side| gaps[0][side].min(gaps[1][side]) >= CLEARANCE)
    }

    /// The areas from which something could reach it during a flight.
    fn surroundings(self) -> impl Iterator<Item = Cell> {
        let (from, to, reach) = (self.corner, self.after(FLIGHT).corner, FLIGHT * ROUND as i64 + CLEARANCE);
        let (first, last) = (
            area((from.0.min(to.0) - reach, from.1.min(to.1) - reach)),
            area((from.0.max(to.0) + reach, from.1.max(to.1) + reach)),
        );
        (first.1..=last.1).flat_map(move |y| (first.0..=last.0).map(move |x| (x, y)))
    }
}

fn area((x, y): Cell) -> Cell {
    (x.div_euclid(AREA), y.div_euclid(AREA))
}

impl Tiles {
    /// Decides which ships are out of the tiles for the next `FLIGHT` rounds. The last round must be over.
    pub(super) fn clear_ships(&mut self) {
        let rounds = std::mem::take(&mut self.ships.rounds);
        let mut ships: Vec<_> = self.ships.flying.drain(..).map(|ship| ship.after(rounds)).collect();
        ships.extend(self.changed.iter().filter_map(|&tile| self.ship_in(tile as usize)));
        let hazards = (ships.len() * TILES_PER_SHIP >= self.tile_count()).then(|| self.hazards(&mut ships));
        for ship in ships {
            let is_clear =
                |hazards: &FxHashSet<Cell>| !ship.surroundings().any(|area| hazards.contains(&area));
            let may_fly = hazards.as_ref().is_some_and(is_clear);
            if may_fly != ship.is_flying {
                ship.cells().for_each(|cell| self.toggle_unseen(cell));
            }
            if may_fly {
                self.ships.flying.push(Ship { is_flying: true, ..ship });
            }
        }
    }

    /// Puts every ship back in the tiles, at any generation.
    pub fn land_ships(&mut self) {
        let mut cells = Vec::new();
        for ship in std::mem::take(&mut self.ships.flying) {
            if self.ahead == 0 {
                cells.extend(ship.after(self.ships.rounds).cells());
                continue;
            }
            let (left, top) = ship.after(self.ships.rounds - 1).corner;
            let rows = evolve_alone(&self.kernel, ship.pattern, ROUND - self.ahead, self.odd_generation);
            for (y, row) in (top - Small::PLACE as i64..).zip(rows) {
                cells.extend(set_bits(row).map(|x| (left + x as i64 - Small::PLACE as i64, y)));
            }
        }
        cells.into_iter().for_each(|cell| self.toggle_unseen(cell));
    }

    /// The ship whose corner is in this tile, if the tile's block holds nothing else.
    fn ship_in(&self, tile: usize) -> Option<Ship> {
        let (mut block, odd_generation) = ([0; 64], self.odd_generation);
        Start { cells: &self.ends, neighbours: &self.neighbours, odd_generation }
            .gather::<u64>(tile, &mut block);
        let own = ROUND..ROUND + SIDE;
        let small =
            Small::of(&block).filter(|small| own.contains(&small.left) && own.contains(&small.top))?;
        let next = Small::of(&evolve_alone(&self.kernel, small.pattern, ROUND, odd_generation))?;
        let shift = (next.left as i64 - Small::PLACE as i64, next.top as i64 - Small::PLACE as i64);
        let (left, top) = self.corner(tile);
        let corner = (left + small.left as i64, top + small.top as i64 - ROUND as i64);
        // What stays in place must stay in the tiles, which know when nothing changes any more.
        (next.pattern == small.pattern && shift != (0, 0)).then_some(Ship {
            pattern: small.pattern,
            corner,
            shift,
            is_flying: false,
        })
    }

    /// The areas that hold something other than a ship, or a ship that may meet another.
    fn hazards(&self, ships: &mut [Ship]) -> FxHashSet<Cell> {
        let mut in_ships = FxHashMap::<Cell, Cells>::default();
        for (x, y) in ships.iter().filter(|ship| !ship.is_flying).flat_map(|ship| ship.cells()) {
            let ((column, x), (row, y)) = (split(x), split(y));
            in_ships.entry((column, row)).or_insert(Cells::EMPTY).0[y] |= 1 << (x + ROUND);
        }
        let mut hazards = FxHashSet::default();
        for (position, cells) in self.positions.iter().zip(&self.ends).skip(1) {
            let area = area((position.0 * SIDE as i64, position.1 * SIDE as i64));
            if !hazards.contains(&area) && cells != in_ships.get(position).unwrap_or(&Cells::EMPTY) {
                hazards.insert(area);
            }
        }
        // Streams of ships are straight or diagonal, so this order spreads them all out.
        let order = |ship: &Ship| ship.corner.0 + 2 * ship.corner.1;
        let within_reach = 3 * (2 * FLIGHT * ROUND as i64 + CLEARANCE);
        ships.sort_unstable_by_key(order);
        for (index, ship) in ships.iter().enumerate() {
            let near =
                ships[index + 1..].iter().take_while(|other| order(other) - order(ship) <= within_reach);
            for other in near.filter(|other| !ship.misses(**other)) {
                hazards.extend(ship.cells().chain(other.cells()).map(area));
            }
        }
        hazards
    }
}
