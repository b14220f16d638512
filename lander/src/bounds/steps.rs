//! A lower bound on the steps that are left, over all orders of the stops.

use engine::memory::Reservation;
use engine::{Halt, Run};

use super::{Corners, Distances};
use crate::model::{Course, Stage, Stages, StepsToGo};
use crate::world::{Robot, Square};

/// How far beyond the farthest stop the bound keeps rising, in squares.
const MARGIN: u32 = 200;

/// The exact steps to go of a robot that moves a square a step at will, and that may continue from
/// anywhere on a stop that it touches. Being exact for an easier problem makes it consistent.
pub struct StepBound {
    stages: Stages,
    to_stop: Vec<Distances>,
    /// By stage and stop: the steps that are left once that stop's touch has ended that stage.
    after_stop: Vec<u32>,
    _memory: Reservation,
}

impl StepBound {
    /// Measures the cave from each of `course`'s stops, so it is for courses with few.
    pub fn new(course: &Course, run: &Run) -> Result<StepBound, Halt> {
        let Course { cave, stages, .. } = course;
        let stops = stages.stops();
        let measure =
            |&stop: &Square| Distances::around(stop, stops, MARGIN, cave, Corners::Cut, run);
        let to_stop = run.try_map(stops, 0, measure)?;
        let gaps_from = |&from| to_stop.iter().map(|to| to.from_touch_of(from, cave)).collect();
        let gaps: Vec<Vec<u32>> = stops.iter().map(gaps_from).collect();

        let len = usize::from(stages.done().0) * stops.len();
        let _memory = run.budget().reserve(len * size_of::<u32>())?;
        let after_stop = vec![0; len];
        let mut bound = StepBound { stages: stages.clone(), to_stop, after_stop, _memory };
        // A touch always leads to a higher stage.
        for stage in (0..stages.done().0).rev().map(Stage) {
            for (stop, next) in stages.awaited(stage) {
                let steps = bound.by_best_stop(next, |later| gaps[stop][later]);
                bound.after_stop[usize::from(stage.0) * stops.len() + stop] = steps;
            }
        }
        Ok(bound)
    }

    /// The bound for all the states in `square` at `stage`, or [`UNREACHABLE`](crate::model::UNREACHABLE).
    #[inline]
    pub fn steps_to_go(&self, stage: Stage, square: Square) -> u32 {
        self.by_best_stop(stage, |stop| self.to_stop[stop].from(square))
    }

    /// The least steps from the base to `square` at `stage`, for stops in any order. These moves
    /// can be undone, so that is the way home by the stops that have been touched.
    #[inline]
    pub fn steps_so_far(&self, stage: Stage, square: Square) -> u32 {
        self.steps_to_go(self.stages.mirror(stage), square)
    }

    /// The stages that a flight of at most `steps` can pass through, for stops in any order.
    pub fn stages_within(&self, steps: u64) -> impl Iterator<Item = Stage> {
        let least = |stage| u64::from(self.by_best_stop(stage, |_| 0));
        let stages = (0..self.stages.done().0).map(Stage);
        stages.filter(move |&stage| least(stage) + least(self.stages.mirror(stage)) <= steps)
    }

    #[inline]
    fn by_best_stop(&self, stage: Stage, distance_to: impl Fn(usize) -> u32) -> u32 {
        let row = usize::from(stage.0) * self.to_stop.len();
        let by = |(stop, _)| distance_to(stop).saturating_add(self.after_stop[row + stop]);
        self.stages.awaited(stage).map(by).min().unwrap_or(0)
    }
}

impl StepsToGo for StepBound {
    #[inline]
    fn steps_in(&self, stage: Stage, square: Square) -> impl Fn(Robot) -> u32 {
        let steps = self.steps_to_go(stage, square);
        move |_| steps
    }
}
