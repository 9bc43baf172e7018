//! The states of Investigator. Only 0 and 1 follow the base rule. The others stay put, some swapping
//! with a twin each generation, and act on the cells around them.

use super::view::CellView;

/// Count as alive for any neighbour.
const ALIVE: [u8; 9] = [1, 2, 4, 6, 8, 10, 12, 15, 16];
/// Count as alive only for a dead neighbour.
const ALIVE_FOR_BIRTH: [u8; 2] = [17, 19];
/// Count as alive only for a live neighbour.
const ALIVE_FOR_SURVIVAL: [u8; 2] = [18, 20];
/// No neighbour survives.
const KILLERS: [u8; 6] = [2, 3, 6, 7, 14, 16];
/// Every dead neighbour is born.
const EGGS: [u8; 5] = [8, 9, 12, 13, 14];
/// A neighbour is born only if it is beside state 1 as well.
const CATALYSTS: [u8; 2] = [15, 16];

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct View {
    own: u8,
    /// Beside an egg if it is dead, or a killer if it is alive.
    flipped: bool,
    beside_catalyst: bool,
    beside_live_cell: bool,
}

impl CellView for View {
    fn new(own: u8) -> Self {
        Self { own, ..Self::default() }
    }

    fn counts(&self, state: u8) -> bool {
        let one_way = if self.own == 0 { ALIVE_FOR_BIRTH } else { ALIVE_FOR_SURVIVAL };
        ALIVE.contains(&state) || one_way.contains(&state)
    }

    fn with_neighbour(mut self, state: u8) -> Self {
        if self.own == 0 {
            self.flipped |= EGGS.contains(&state);
            self.beside_catalyst |= CATALYSTS.contains(&state);
            self.beside_live_cell |= state == 1;
        } else if self.own == 1 {
            self.flipped |= KILLERS.contains(&state);
        }
        self
    }

    fn next(&self, alive: bool) -> u8 {
        match self.own {
            0 => u8::from(self.flipped || (alive && (self.beside_live_cell || !self.beside_catalyst))),
            1 => u8::from(alive && !self.flipped),
            6 | 10 | 12 | 19 => self.own + 1,
            7 | 11 | 13 | 20 => self.own - 1,
            own => own,
        }
    }
}
