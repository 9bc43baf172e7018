//! Sharing time between HashLife and its rival, so that the faster one does nearly all the work.
//!
//! The rival is the engine that steps every cell near a change. The cells' `size` is about how many tiles they take.
//!
//! HashLife may go on for as long as it is ahead: each generation that it covers counts for what its rival
//! would have taken, less what it took itself. It starts slowly, so it is also given trial time: a small
//! share of what the rival has taken and of what it is expected to take. That is what chaos loses.

use crate::int::Int;

/// Trial time, as fractions of the rival's past and expected time.
const SHARE_OF_PAST: f64 = 0.015;
const SHARE_OF_FUTURE: f64 = 0.025;

/// A pattern whose cost is expected to rise by this much is often a regular one, and gets a larger share.
const GROWING: f64 = 1.5;
const SHARE_WHEN_GROWING: f64 = 0.08;

/// At this fraction of its mean pace, the rival has only ash left. HashLife is then likely to win, and
/// gets a larger share if there are so many times the generations to go that it repays the change.
const SETTLED: f64 = 0.15;
const LONG_AFTER_SETTLING: f64 = 20.0;
const SHARE_WHEN_SETTLED: f64 = 0.15;

/// Once HashLife has found passing streams it starts afresh, and is very likely to win. It gets this share, and
/// turns that are so many times as long.
const SHARE_WITH_STREAMS: f64 = 0.25;
const TURNS_WITH_STREAMS: f64 = 10.0;

/// Seconds of the rival before its pace is trusted in full, since a soup's first moments are its slowest.
const TIME_TO_TRUST: f64 = 0.17;
const LEAST_TRUST: f64 = 0.22;

/// The bounds on the rival's expected pace, as multiples of the present one.
const STEEPEST_FALL: f64 = 0.25;
const STEEPEST_RISE: f64 = 12.0;

/// Live cells in a 64×64 leaf. Ash and machinery have under half as many.
const CROWDED_LEAF: u64 = 400;

/// A shorter turn would be spent on converting the cells.
const SHORTEST_TURN: f64 = 0.0005;
/// After this, the rival is measured again unless HashLife is far ahead.
const LONGEST_TURN: f64 = 0.08;

/// Rough costs in seconds, which hold until there is a measurement.
const TILE_GENERATION: f64 = 1e-8;
const TILE_CONVERSION: f64 = 1e-6;

#[derive(Default)]
pub(super) struct Race {
    /// Seconds that a generation took for each tile, in the last three slices.
    tile_paces: [Option<f64>; 3],
    /// Seconds that a generation of all the cells took in the last slice.
    pub latest_pace: f64,
    /// Whether the cells are in the rival now.
    in_rival: bool,
    is_crowded: bool,
    /// Whether HashLife keeps passing streams apart.
    has_streams: bool,
    rival_seconds: f64,
    rival_generations: f64,
    /// The seconds by which HashLife is ahead, with its share of the rival's past time.
    lead: f64,
    /// What it has lost of its share of its expected time.
    lost: f64,
    /// How long HashLife's last losing turn was. Another soon after must be longer to tell more.
    last_trial: f64,
    /// HashLife's seconds since the rival were last measured.
    hashlife_seconds: f64,
    /// Generations that HashLife has covered in its turn, which is how far it may leap at once.
    pub streak: Int,
}

impl Race {
    /// Seconds for a generation of the rival. Other programs can only slow a slice down, so the best counts.
    pub fn pace(&self, size: u64) -> f64 {
        size as f64 * self.tile_paces.into_iter().flatten().reduce(f64::min).unwrap_or(TILE_GENERATION)
    }

    /// How the rival's pace over the `remaining` generations is expected to compare with the present one.
    /// It is taken to go on rising or falling as it has, and a crowded pattern to be a soup that thins out.
    fn trend(&self, size: u64, remaining: f64) -> f64 {
        let mut trend = 1.0;
        if self.rival_seconds > 0.0 && remaining >= 1.0 {
            // If the time so far grew as a power of the generation, this is the power.
            let power = (self.pace(size) * self.rival_generations / self.rival_seconds).clamp(SETTLED, 3.0);
            let further = remaining.min(1e30) / self.rival_generations;
            trend = (power * further.ln_1p()).exp_m1() / (power * further);
        }
        (if self.is_crowded { trend * STEEPEST_FALL } else { trend }).clamp(STEEPEST_FALL, STEEPEST_RISE)
    }

    /// Tells it how many live cells there are in how many 64×64 leaves.
    pub fn note_density(&mut self, population: u64, leaves: u64) {
        self.is_crowded = population / CROWDED_LEAF > leaves;
    }

    /// The seconds that HashLife may take now, with `remaining` generations to go.
    pub fn allowance(&self, size: u64, remaining: f64) -> f64 {
        // Cells that are not in the rival yet would have to be converted first.
        let conversion = if self.in_rival { 0.0 } else { size as f64 * TILE_CONVERSION };
        let trust = (self.rival_seconds / TIME_TO_TRUST).powi(2).clamp(LEAST_TRUST, 1.0);
        let expected = remaining.min(1e30) * self.pace(size);
        let has_settled = self.pace(size) * self.rival_generations < SETTLED * self.rival_seconds;
        let trial = if self.has_streams {
            SHARE_WITH_STREAMS * expected
        } else if has_settled && remaining > LONG_AFTER_SETTLING * self.rival_generations {
            SHARE_WHEN_SETTLED * expected
        } else {
            let trend = self.trend(size, remaining);
            let share = if trend > GROWING { SHARE_WHEN_GROWING } else { SHARE_OF_FUTURE };
            trend * (conversion + trust * share * expected)
        };
        self.lead + (trial - self.lost).max(0.0)
    }

    /// Whether HashLife should take over from the rival.
    pub fn is_hashlife_due(&self, size: u64, remaining: f64) -> bool {
        let conversion = if self.in_rival { size as f64 * TILE_CONVERSION } else { 0.0 };
        let (limit, shortest) = (self.allowance(size, remaining), SHORTEST_TURN.max(4.0 * conversion));
        // Chaos may have turned regular, so HashLife also tries again whenever the rival's time has doubled.
        let tells_more =
            limit > 2.0 * self.last_trial || self.lead > SHARE_OF_PAST * self.rival_seconds / 2.0;
        remaining * self.pace(size) > 2.0 * conversion && limit > shortest && tells_more
    }

    pub fn rival_ran(&mut self, size: u64, generations: u64, seconds: f64) {
        self.tile_paces.rotate_right(1);
        (self.tile_paces[0], self.in_rival) = (Some(seconds / generations as f64 / size as f64), true);
        self.latest_pace = seconds / generations as f64;
        self.rival_generations += generations as f64;
        self.lead += SHARE_OF_PAST * seconds;
        self.rival_seconds += seconds;
        self.hashlife_seconds = 0.0;
    }

    /// Returns false if the rival should be measured again, since chaos may have died down.
    pub fn hashlife_ran(&mut self, size: u64, generations: f64, seconds: f64) -> bool {
        let saved = generations.min(1e30) * self.pace(size);
        self.lead += saved - seconds;
        self.in_rival &= generations == 0.0;
        self.hashlife_seconds += seconds;
        let is_far_ahead = saved > 30.0 * seconds;
        let turns = if self.has_streams { TURNS_WITH_STREAMS } else { 1.0 };
        is_far_ahead || self.hashlife_seconds < turns * LONGEST_TURN.max(40.0 * size as f64 * TILE_CONVERSION)
    }

    /// Returns whether HashLife has only now found streams, and so has more time than it thought.
    pub fn note_streams(&mut self, has_streams: bool) -> bool {
        !std::mem::replace(&mut self.has_streams, has_streams) && has_streams
    }

    /// If the cells grew in size during HashLife's turn, it saved more than was counted, and may go
    /// straight on.
    pub fn pattern_grew(&mut self, before: u64, now: u64, generations: f64) -> bool {
        let has_grown = now > 2 * before;
        if has_grown {
            self.lead += generations.min(1e30) * self.pace((now - before) / 2);
            (self.hashlife_seconds, self.last_trial) = (0.0, 0.0);
        }
        has_grown
    }

    /// Ends a turn of HashLife's, with its time limit if it ran into that. An old lead is cut short, or
    /// HashLife could lose for as long as it had won.
    pub fn hashlife_yielded(&mut self, exceeded_limit: Option<f64>) {
        self.lost = (self.lost - self.lead).max(0.0);
        self.lead = self.lead.clamp(0.0, 4.0 * self.hashlife_seconds);
        if let Some(limit) = exceeded_limit {
            (self.last_trial, self.streak) = (limit.min(self.hashlife_seconds), Int(&self.streak.0 >> 4));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: u64 = 1000;
    const GENERATIONS: u64 = 1_000_000;
    const SLICE: u64 = 100;
    const RIVAL_ALONE: f64 = (SIZE * GENERATIONS) as f64 * TILE_GENERATION;

    /// Races on a made-up clock, where HashLife is `slowness(fraction done)` times as slow as the rival.
    /// Returns the time, as a fraction of what the rival alone takes, and who covered each slice.
    fn race(slowness: impl Fn(f64) -> f64) -> (f64, Vec<&'static str>) {
        let (mut race, mut time, mut winners) = (Race::default(), 0.0, Vec::new());
        let (slice, mut hashing) = ((SIZE * SLICE) as f64 * TILE_GENERATION, false);
        for done in (0..GENERATIONS).step_by(SLICE as usize) {
            let remaining = (GENERATIONS - done) as f64;
            if hashing || race.is_hashlife_due(SIZE, remaining) {
                let (limit, needed) = (
                    race.allowance(SIZE, remaining).max(0.0),
                    slice * slowness(done as f64 / GENERATIONS as f64),
                );
                let finished = needed <= limit;
                time += needed.min(limit);
                hashing =
                    race.hashlife_ran(SIZE, if finished { SLICE as f64 } else { 0.0 }, needed.min(limit))
                        && finished;
                if !hashing {
                    race.hashlife_yielded((!finished).then_some(limit));
                }
                if hashing {
                    winners.push("hashlife");
                    continue;
                }
            }
            race.rival_ran(SIZE, SLICE, slice);
            time += slice;
            winners.push("rival");
        }
        (time / RIVAL_ALONE, winners)
    }

    #[test]
    fn chaos_loses_little_to_hashlifes_trials() {
        for slowness in [3.0, 20.0, 1000.0] {
            let (time, _) = race(|_| slowness);
            assert!(1.0 < time && time < 1.05, "{time} at {slowness}");
        }
    }

    #[test]
    fn a_growing_pattern_gets_an_earlier_trial() {
        let is_due = |cost: fn(u64) -> u64| {
            let mut race = Race::default();
            (1..=20).for_each(|slice| race.rival_ran(100, 50, cost(slice) as f64 * 5e-6));
            race.is_hashlife_due(100, 20_000.0)
        };
        assert_eq!([is_due(|_| 20), is_due(|slice| slice)], [false, true]);
    }

    #[test]
    fn streams_earn_a_longer_trial_once() {
        let mut race = Race::default();
        (0..20).for_each(|_| race.rival_ran(SIZE, SLICE, 0.01));
        let before = race.allowance(SIZE, 1e5);
        assert_eq!([race.note_streams(true), race.note_streams(true)], [true, false]);
        assert!(race.allowance(SIZE, 1e5) > 5.0 * before);
    }

    #[test]
    fn the_lead_changes_hands_both_ways() {
        let (time, winners) = race(|done| if (0.2..0.7).contains(&done) { 0.01 } else { 20.0 });
        let at = |done: f64| winners[(done * winners.len() as f64) as usize];
        assert_eq!([at(0.1), at(0.65), at(0.9)], ["rival", "hashlife", "rival"]);
        assert!(time < 0.9, "{time}");
    }
}
