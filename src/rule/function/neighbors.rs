//! [`Neighbors`]: what a rule's function sees, which notes each question that it is asked.

use std::cell::RefCell;
use std::rc::Rc;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use smallvec::SmallVec;

use super::decisions::{Id, Question};
use crate::rule::diagram::OWN_CELL;

/// A cell and those around it, as the function of [`Rule::from_states`](crate::Rule::from_states) sees them.
#[derive(Clone)]
pub struct Neighbors(pub(super) Rc<RefCell<Case>>);

/// The questions of one run of the function, which the next run repeats with one later answer.
pub(super) struct Case {
    pub states: usize,
    /// The cells that count as neighbours.
    pub around: &'static [usize],
    pub steps: Vec<Step>,
    /// How many of `steps` this run has come to.
    pub asked: usize,
    /// What was wrong with a question. The run goes on with some answer, and its result is dropped.
    pub fault: Option<String>,
    /// Whether it has asked what no table can tell.
    pub has_given_up: bool,
    /// If the answers are drawn at random, a number that fixes them.
    pub trial: Option<u64>,
}

pub(super) struct Step {
    pub question: Question,
    pub answer: u8,
    /// The other answers that could be true, last first.
    pub untried: SmallVec<[u8; 16]>,
    /// What each earlier answer led to.
    pub branches: Vec<Id>,
}

pub(super) const MAX_QUESTIONS: usize = 64;

pub(super) const UNSTEADY: &str = "the rule answers differently each time it is asked; it may depend only on \
                                   the cell, its neighbours and chance(p)";

fn direction(dx: i64, dy: i64) -> String {
    match (dx, dy) {
        (-1 | 1, -1 | 1) => format!(
            "to the {}-{}",
            if dy < 0 { "north" } else { "south" },
            if dx < 0 { "west" } else { "east" }
        ),
        _ => format!("at ({dx}, {dy})"),
    }
}

impl Case {
    pub fn new(states: usize, around: &'static [usize]) -> Self {
        Self { states, around, steps: Vec::new(), asked: 0, fault: None, has_given_up: false, trial: None }
    }

    fn ask(&mut self, question: Question) -> u8 {
        let is_new_each_time = matches!(question, Question::Chance(_));
        let earlier = self.steps[..self.asked].iter().find(|step| step.question == question);
        if let Some(step) = earlier.filter(|_| !is_new_each_time) {
            return step.answer;
        }
        match self.steps.get(self.asked) {
            Some(step) if step.question != question => return self.refuse(UNSTEADY.into()),
            Some(_) => {}
            None if self.asked > MAX_QUESTIONS => {
                self.has_given_up = true;
                return 0;
            }
            None => {
                let mut untried = self.possible_answers(question);
                untried.reverse();
                if let Some(trial) = self.trial {
                    untried.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(trial << 8 | self.asked as u64));
                }
                let answer = untried.pop().unwrap_or(0);
                self.steps.push(Step { question, answer, untried, branches: Vec::new() });
            }
        }
        self.asked += 1;
        self.steps[self.asked - 1].answer
    }

    fn refuse(&mut self, fault: String) -> u8 {
        self.fault.get_or_insert(fault);
        0
    }

    /// The answers that agree with all the earlier ones, so that the function meets no impossible case.
    fn possible_answers(&self, question: Question) -> SmallVec<[u8; 16]> {
        let counted = |state: u8| {
            self.steps.iter().find(|step| step.question == Question::Count(state)).map(|step| step.answer)
        };
        let is_neighbour = |step: &&Step| matches!(step.question, Question::State(cell) if cell != OWN_CELL);
        let seen = |state: u8| {
            self.steps.iter().filter(is_neighbour).filter(|step| step.answer == state).count() as u8
        };
        let counts = || self.steps.iter().filter(|step| matches!(step.question, Question::Count(_)));
        // The neighbours that have not been seen, and are in a state that has not been counted.
        let open = self.around.len() as u8
            - counts().map(|step| step.answer).sum::<u8>()
            - self.steps.iter().filter(is_neighbour).filter(|step| counted(step.answer).is_none()).count()
                as u8;
        let states = 0..=(self.states - 1) as u8;
        match question {
            Question::Chance(_) => [0, 1].into_iter().collect(),
            Question::State(OWN_CELL) => states.collect(),
            Question::State(_) => {
                states.filter(|&state| counted(state).map_or(open > 0, |count| count > seen(state))).collect()
            }
            Question::Count(state) if counts().count() + 1 == self.states => {
                [seen(state) + open].into_iter().collect()
            }
            Question::Count(state) => (seen(state)..=seen(state) + open).collect(),
        }
    }
}

impl Neighbors {
    /// Notes that the function needs more than a table can tell it.
    #[cfg(feature = "script")]
    pub(crate) fn give_up(&self) {
        self.0.borrow_mut().has_given_up = true;
    }

    /// The cell's own state.
    pub fn state(&self) -> u8 {
        self.0.borrow_mut().ask(Question::State(OWN_CELL))
    }

    /// The state of the neighbour `dx` to the right and `dy` down.
    pub fn get(&self, dx: i64, dy: i64) -> u8 {
        let mut case = self.0.borrow_mut();
        let cell = (dx.unsigned_abs().max(dy.unsigned_abs()) <= 1).then(|| (4 + dx + 3 * dy) as usize);
        match cell.filter(|cell| *cell == OWN_CELL || case.around.contains(cell)) {
            Some(cell) => case.ask(Question::State(cell)),
            None => case.refuse(format!("the cell {} is not in the rule's neighborhood", direction(dx, dy))),
        }
    }

    /// How many neighbours are in a state.
    pub fn count(&self, state: u8) -> usize {
        let mut case = self.0.borrow_mut();
        if usize::from(state) >= case.states {
            let fault = format!("the rule counts state {state}, but its states are 0 to {}", case.states - 1);
            return case.refuse(fault).into();
        }
        case.ask(Question::Count(state)).into()
    }

    /// How many neighbours are in any state but 0.
    pub fn count_alive(&self) -> usize {
        let dead = self.count(0);
        self.0.borrow().around.len() - dead
    }

    /// True with this probability, apart from every other call, cell and generation. It depends only on
    /// those and the [seed](crate::Rule::with_seed). More than 1 counts as 1, and less than 0 is an error.
    pub fn chance(&self, probability: f64) -> bool {
        let mut case = self.0.borrow_mut();
        match probability {
            0.0 => false,
            1.0.. => true,
            0.0.. => case.ask(Question::Chance((probability * 2f64.powi(64)) as u64)) == 1,
            _ => case.refuse(format!("a chance is from 0 to 1, not {probability}")) == 1,
        }
    }
}
