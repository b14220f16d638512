//! What the phases share.

use std::sync::OnceLock;

use engine::memory::Reservation;
use engine::{Cost, Halt, Run};
use serde::{Deserialize, Serialize};

use super::tour::{Gaps, Leg};
use super::{Plan, Record, Saver};
use crate::space::{Course, Stages, State};
use crate::world::{Flight, Mission, Replay};

/// One mission being solved.
pub struct Job<'a> {
    pub mission: &'a Mission,
    pub plan: &'a Plan,
    pub record: &'a Record<'a>,
    pub run: &'a Run,
    pub saver: &'a Saver<'a>,
    /// Measured when first needed.
    pub gaps: OnceLock<Gaps>,
}

/// What the finished phases have left for the next.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    pub phases_done: usize,
    pub is_finished: bool,
    /// The targets in the order to fly them, as indices.
    pub order: Vec<usize>,
    /// The flown part of the cost table.
    pub legs: Vec<Leg>,
    /// The best flight when the present phase began.
    pub flight: Option<Flight>,
}

impl Progress {
    /// Whether it can be that of a mission with so many targets.
    pub fn suits(&self, targets: usize) -> bool {
        let mut sorted = self.order.clone();
        sorted.sort_unstable();
        (sorted.is_empty() || sorted.into_iter().eq(0..targets))
            && self.legs.iter().all(|leg| leg.from.max(leg.to) as usize <= targets)
            && self.phases_done < 1 << 24
    }
}

/// A flight as a path through the course of its own order.
pub struct Flown<'a> {
    pub course: Course<'a>,
    /// The start, and the state after each step.
    pub states: Vec<State>,
    pub _memory: Reservation,
}

impl<'a> Job<'a> {
    /// The course through the targets in `order`, and back to the base.
    pub fn course(&self, order: &[usize]) -> Course<'a> {
        let targets = order.iter().map(|&target| self.mission.targets()[target]);
        let stages = Stages::in_order(targets.chain([self.mission.base()]).collect());
        Course::new(self.mission, stages, self.plan.weights)
    }

    /// The order in which `flight` touches the targets, in passing too.
    pub fn order_of(&self, flight: &Flight) -> Vec<usize> {
        Replay::of(self.mission, flight).touched
    }

    pub fn cost_of(&self, flight: &Flight) -> Cost {
        self.plan.weights.of(Replay::of(self.mission, flight).score)
    }

    pub fn flown(&self, flight: &Flight) -> Result<Flown<'a>, Halt> {
        // With room for what the methods keep beside each state.
        let _memory = self.run.budget().reserve(4 * flight.jets().len() * size_of::<State>())?;
        let course = self.course(&self.order_of(flight));
        let mut state = course.start_state();
        let mut states = vec![state];
        for &jets in flight.jets() {
            state = course.stages.after(state.stage, state.robot.step(jets, course.cave));
            states.push(state);
        }
        Ok(Flown { course, states, _memory })
    }
}
