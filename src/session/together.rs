//! Moving the current board through time, and with it the one beside it, so that they stay in step.

use super::{Boards, Left, Replayable, Session, World};
use crate::error::{Error, Result, bail};
use crate::int::Int;

impl Boards {
    /// A failure leaves both at the last generation that both reached, and a stop where they began.
    pub fn step(&mut self, generations: &Int) -> Result<()> {
        let Some((own, name, other)) = self.both_mut() else { return self.current_mut().step(generations) };
        let before = [&own.world, &other.world].map(<World as Replayable>::snapshot);
        let (mut count, mut result) = (generations.clone(), Ok(()));
        while let Some((error, reached)) = advance(own, &count)
            .or_else(|| advance(other, &count).map(|(error, reached)| (on_board(name, error), reached)))
        {
            own.world.restore(&before[0]);
            other.world.restore(&before[1]);
            if error.is_stop() || reached <= 0 || reached >= count {
                return Err(error);
            }
            (count, result) = (reached, Err(error));
        }
        own.note_step();
        other.note_step();
        result
    }

    /// The board beside goes back by as many generations.
    pub fn rewind(&mut self, generation: Int) -> Result<()> {
        let Some((own, name, other)) = self.both_mut() else { return self.current_mut().rewind(generation) };
        own.check_rewind(&generation)?;
        let wanted = &other.now.generation - &(&own.now.generation - &generation);
        both_or_neither(other, |other| {
            other.rewind(wanted).map_err(|error| on_board(name, error))?;
            own.rewind(generation)
        })
    }

    /// Returns false unless both can.
    pub fn step_back(&mut self) -> Result<bool> {
        let Some((own, _, other)) = self.both_mut() else { return self.current_mut().step_back() };
        both_or_neither(other, |other| {
            Ok(own.generation_before().is_some() && other.step_back()? && own.step_back()?)
        })
    }

    pub fn undo(&mut self) -> Result<bool> {
        self.travel(|session| session.undo.back().map(|(left, _)| left), Session::undo)
    }

    pub fn redo(&mut self) -> Result<bool> {
        self.travel(|session| session.redo.last(), Session::redo)
    }

    /// The board beside goes too if that moves both by the same number of generations. An edit is one board's own.
    fn travel(
        &mut self,
        goal: fn(&Session) -> Option<&Left<World>>,
        go: fn(&mut Session) -> Result<bool>,
    ) -> Result<bool> {
        let distance = |session: &Session| Some(&goal(session)?.moment.generation - &session.now.generation);
        if let Some((own, name, other)) = self.both_mut()
            && let Some(own_distance) = distance(own).filter(|distance| !distance.is_zero())
        {
            match distance(other) {
                Some(same) if same == own_distance => {
                    return both_or_neither(other, |other| go(other).and_then(|_| go(own)));
                }
                Some(none) if none.is_zero() => {
                    bail!(
                        "an edit of the board \"{name}\" comes first; go to that board, or stop showing the two"
                    )
                }
                _ => {}
            }
        }
        go(self.current_mut())
    }
}

/// Going back is a replay, which can fail or be stopped. So the board that goes `first` is put back if the second does not follow.
fn both_or_neither<T>(first: &mut Session, go: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
    let before = first.savepoint();
    go(first).inspect_err(|_| first.roll_back(before))
}

/// Steps a world without telling its history. If that fails, returns why and how far it came.
fn advance(session: &mut Session, generations: &Int) -> Option<(Error, Int)> {
    let error = session.now.advance(&mut session.world, generations).err()?;
    Some((error, &session.world.generation() - &session.now.generation))
}

fn on_board(name: &str, error: Error) -> Error {
    error.at(format_args!("the board \"{name}\""))
}
