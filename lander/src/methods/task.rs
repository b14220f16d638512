//! What every method is given, and how one says that there is no flight.

use engine::memory::Reservation;
use engine::{Halt, Run};

use super::Options;
use crate::model::{Course, Stages, State};
use crate::world::{Flight, Mission, Replay, Square, Weights};

/// One mission being solved.
pub struct Task<'a> {
    pub mission: &'a Mission,
    /// In lowest terms.
    pub weights: Weights,
    pub options: &'a Options,
    pub run: &'a Run,
}

/// The proof that no flight exists.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum NoFlight {
    /// One target is enough to show it.
    #[error("the robot cannot reach the target at {0}, or cannot finish from there")]
    Target(Square),
    /// Every state was searched.
    #[error("the robot cannot touch all the targets and finish")]
    Exhausted,
}

/// A flight as a path through the course of its own order.
pub struct Flown<'a> {
    pub course: Course<'a>,
    /// The start, and the state after each step.
    pub states: Vec<State>,
    pub _memory: Reservation,
}

impl<'a> Task<'a> {
    /// The course through the targets in `order`, to the end of the mission.
    pub fn course(&self, order: &[usize]) -> Course<'a> {
        let targets = order.iter().map(|&target| self.mission.targets()[target]);
        let stages = Stages::in_order(targets.chain(self.mission.home()).collect());
        Course::new(self.mission, stages, self.weights)
    }

    /// The order in which `flight` touches the targets, in passing too.
    pub fn order_of(&self, flight: &Flight) -> Vec<usize> {
        Replay::of(self.mission, flight).touched
    }

    pub fn flown(&self, flight: &Flight) -> Result<Flown<'a>, Halt> {
        // With room for what the methods keep beside each state.
        let _memory = self.run.budget().reserve(4 * flight.jets().len() * size_of::<State>())?;
        let course = self.course(&self.order_of(flight));
        let states = course.states_after(flight.jets());
        Ok(Flown { course, states, _memory })
    }
}
