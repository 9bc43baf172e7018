//! Sharing time between tiles and HashLife, so that the faster one does nearly all the work.
//!
//! HashLife runs on credit, in seconds. It earns what tiles would have taken for each generation
//! that it covers, and pays for the time that it takes. To get started it is lent a small share of
//! the time that tiles have taken and of the time that they are expected to take.

/// The loan, as fractions of tiles' past and expected time.
const SHARE_OF_PAST: f64 = 0.03;
const SHARE_OF_FUTURE: f64 = 0.08;

/// Seconds of tiles before their pace is trusted in full, since a soup's first moments are its slowest.
const TIME_TO_TRUST: f64 = 0.3;
const LEAST_TRUST: f64 = 0.07;

/// A shorter turn would be spent on converting the cells.
const SHORTEST_TURN: f64 = 0.002;

/// Rough costs in seconds, which hold until there is a measurement.
const TILE_GENERATION: f64 = 1e-8;
const TILE_CONVERSION: f64 = 1e-6;

#[derive(Default)]
pub(super) struct Race {
    /// Seconds that a generation last took for each tile.
    tile_pace: Option<f64>,
    /// Whether the cells are in tiles now.
    in_tiles: bool,
    tile_seconds: f64,
    /// Earned and lent, less spent. The loan on expected time comes on top.
    credit: f64,
    /// What HashLife had for its last losing turn. The next must be longer to tell anything new.
    last_loan: f64,
    /// HashLife's seconds since tiles were last measured.
    unchallenged: f64,
    /// Generations that HashLife has covered in its turn, which is how far it may leap at once.
    pub streak: crate::int::Int,
}

impl Race {
    fn pace(&self, tiles: u64) -> f64 {
        tiles as f64 * self.tile_pace.unwrap_or(TILE_GENERATION)
    }

    /// The seconds that HashLife may spend now, with `remaining` generations to go.
    pub fn allowance(&self, tiles: u64, remaining: f64) -> f64 {
        // Cells that are not in tiles yet would have to be converted first.
        let conversion = if self.in_tiles { 0.0 } else { tiles as f64 * TILE_CONVERSION };
        let trust = (self.tile_seconds / TIME_TO_TRUST).powi(2).clamp(LEAST_TRUST, 1.0);
        self.credit + conversion + trust * SHARE_OF_FUTURE * remaining.min(1e30) * self.pace(tiles)
    }

    /// Whether HashLife should take over from tiles.
    pub fn is_hashlife_due(&self, tiles: u64, remaining: f64) -> bool {
        let conversion = if self.in_tiles { tiles as f64 * TILE_CONVERSION } else { 0.0 };
        let worthwhile = SHORTEST_TURN.max(4.0 * conversion).max(2.0 * self.last_loan);
        remaining * self.pace(tiles) > 2.0 * conversion && self.allowance(tiles, remaining) > worthwhile
    }

    pub fn tiles_ran(&mut self, tiles: u64, generations: u64, seconds: f64) {
        (self.tile_pace, self.in_tiles) = (Some(seconds / generations as f64 / tiles as f64), true);
        self.credit += SHARE_OF_PAST * seconds;
        self.tile_seconds += seconds;
        self.unchallenged = 0.0;
    }

    /// Returns false if tiles should be measured again, since chaos may have died down.
    pub fn hashlife_ran(&mut self, tiles: u64, generations: f64, seconds: f64) -> bool {
        let saved = generations.min(1e30) * self.pace(tiles);
        self.credit += saved - seconds;
        self.in_tiles &= generations == 0.0;
        self.unchallenged += seconds;
        let is_far_ahead = saved > 30.0 * seconds;
        is_far_ahead || self.unchallenged < 40.0 * SHORTEST_TURN.max(tiles as f64 * TILE_CONVERSION)
    }

    /// If the tiles grew in number during HashLife's turn, it saved more than it was credited with,
    /// and may go straight on.
    pub fn pattern_grew(&mut self, before: u64, now: u64, generations: f64) -> bool {
        let has_grown = now > 2 * before;
        if has_grown {
            self.credit += generations.min(1e30) * self.pace((now - before) / 2);
            (self.unchallenged, self.last_loan) = (0.0, 0.0);
        }
        has_grown
    }

    /// Ends a turn of HashLife's. Old earnings lapse, or it could lose for as long as it had won.
    pub fn hashlife_yielded(&mut self, out_of_credit: Option<f64>) {
        self.credit = self.credit.min(4.0 * self.unchallenged);
        if let Some(loan) = out_of_credit {
            (self.last_loan, self.streak) =
                (loan.min(self.unchallenged), crate::int::Int(&self.streak.0 >> 4));
        }
    }
}
