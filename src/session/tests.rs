//! History against a list of every state, and the pinned random numbers.

use proptest::prelude::*;

use super::*;
use crate::board::Board;
use crate::pattern::Pattern;

fn state(session: &Session) -> (Pattern, Int) {
    (session.board().snapshot(), session.board().generation())
}

#[test]
fn a_seed_gives_the_same_in_every_release() {
    let mut session = Session::new(Board::new());
    session.random = Random::seeded(7);
    let numbers = (session.random.fraction(), session.random.below(1000));
    session.fill(None, 0.5).unwrap();
    session.scatter(100, None).unwrap();
    session.scatter(1500, None).unwrap();
    let sum: i64 = session.board().snapshot().cells().unwrap().iter().map(|(x, y)| x * 49 + y).sum();
    assert_eq!(
        (numbers, session.board().population().clamped(), sum),
        ((0.05536043647833311, 172), 3623, 7088656)
    );
}

#[test]
fn toggles_on_a_running_board_are_undone_in_order() {
    let mut session = Session::new(Board::new());
    session.fill(None, 0.4).unwrap();
    let mut states = Vec::new();
    for turn in 0..150 {
        states.push(session.board().population());
        session.step(&1.into()).unwrap();
        states.push(session.board().population());
        session.set((turn, turn), None).unwrap();
    }
    while let Some(population) = states.pop() {
        assert!(session.undo().unwrap());
        assert_eq!(session.board().population(), population);
    }
}

/// A world that is no board: a number that depends on the rate at every generation so far.
#[derive(Clone, Debug, Default, PartialEq)]
struct Mixer {
    generation: u64,
    rate: u64,
    value: u64,
}

impl Replayable for Mixer {
    type Snapshot = Self;
    /// A new rate.
    type Event = u64;

    fn generation(&self) -> Int {
        self.generation.into()
    }

    fn step(&mut self, generations: Int) -> Result<()> {
        for _ in 0..generations.clamped() {
            (self.generation, self.value) = (self.generation + 1, (self.value * 31 + self.rate) % 1_000_003);
        }
        Ok(())
    }

    fn apply(&mut self, rate: &u64) -> Result<()> {
        self.rate = *rate;
        Ok(())
    }

    fn snapshot(&self) -> Self {
        self.clone()
    }

    fn resume(snapshot: &Self) -> Self {
        snapshot.clone()
    }

    fn bytes(_: &Self) -> u64 {
        24
    }

    fn has_chance(&self) -> bool {
        false
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases(2000))]

    #[test]
    fn changes_of_setting_are_replayed(actions in prop::collection::vec((0..6, 1..40u64), 1..40)) {
        let mut session = Session::starting_with(Mixer::default(), Random::seeded(0));
        // A generation, and when each rate was set.
        let (mut now, mut past, mut future) = ((0, Vec::new()), Vec::new(), Vec::new());
        for (action, number) in actions {
            let before = now.clone();
            match action {
                0 => session.step(&number.into()).map(|()| now.0 += number)?,
                1 => session.rewind((now.0 * number / 40).into()).map(|()| now.0 = now.0 * number / 40)?,
                2 if session.step_back()? => now.0 -= 1,
                3 => {
                    session.change_setting(number)?;
                    now.1.retain(|&(when, _)| when <= before.0);
                    now.1.push((now.0, number));
                }
                4 if session.undo()? => future.push(std::mem::replace(&mut now, past.pop().unwrap())),
                5 if session.redo()? => past.push(std::mem::replace(&mut now, future.pop().unwrap())),
                _ => continue,
            }
            if action < 4 {
                past.push(before);
                future.clear();
            }
            let mut expected = Mixer::default();
            for generation in 0..=now.0 {
                expected.step(u64::from(generation > 0).into())?;
                now.1.iter().filter(|set| set.0 == generation).for_each(|set| expected.rate = set.1);
            }
            prop_assert_eq!(&session.world, &expected);
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases(48))]

    #[test]
    fn history_matches_a_list_of_states(actions in prop::collection::vec((0..7, 1..60i64), 1..40)) {
        let mut session = Session::new(Board::from_pattern(&"acorn".parse()?)?);
        let (mut past, mut future, mut edited) = (Vec::new(), Vec::new(), state(&session));
        for (action, number) in actions {
            let before = (state(&session), edited.clone());
            match action {
                0 | 1 => session.step(&number.into())?,
                2 => session.set((number, 1), None)?,
                3 => session.scatter(number as u64, None)?,
                4 => {
                    let mut replayed = edited.0.on_plane();
                    let distance = (&before.0.1 - &edited.1).clamped() / 2;
                    replayed.step(distance)?;
                    session.rewind(&edited.1 + &distance.into())?;
                    prop_assert_eq!(state(&session).0, replayed.snapshot());
                }
                _ => {
                    let (from, to) = if action == 5 { (&mut past, &mut future) } else { (&mut future, &mut past) };
                    prop_assert_eq!(if action == 5 { session.undo()? } else { session.redo()? }, !from.is_empty());
                    if let Some((expected, edited_then)) = from.pop() {
                        prop_assert_eq!(state(&session), expected);
                        edited = edited_then;
                        to.push(before);
                    }
                    continue;
                }
            }
            if matches!(action, 2 | 3) {
                edited = state(&session);
            }
            past.push(before);
            future.clear();
        }
    }
}
