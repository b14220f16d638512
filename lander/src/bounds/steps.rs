//! A lower bound on the steps that are left, over all orders of the stops.

use engine::{Halt, Run};

use super::{Corners, Distances, Exit, Legs, Tours, fuel};
use crate::model::{Course, Stage, StepsToGo, Stops, Touched};
use crate::world::{Cave, Robot, Square, Velocity};

/// How far beyond the farthest stop the bound keeps rising, in squares.
const MARGIN: u32 = 200;

/// The exact steps to go of a robot that moves a square a step at will, and that may continue from
/// anywhere on a stop that it touches. Being exact for an easier problem makes it consistent.
pub struct StepBound {
    to_stop: Vec<Distances>,
    tours: Tours,
}

impl StepBound {
    /// For a `course` that has a stage for every set of its stops.
    pub fn new(course: &Course, run: &Run) -> Result<StepBound, Halt> {
        StepBound::through(course.stages.rule(), course.cave, run)
    }

    /// Measures `cave` from each of `stops`, so it is for few.
    pub fn through(stops: &Stops, cave: &Cave, run: &Run) -> Result<StepBound, Halt> {
        let squares = stops.squares();
        let measure =
            |&stop: &Square| Distances::around(stop, squares, MARGIN, cave, Corners::Cut, run);
        let to_stop = run.try_map(squares, 0, measure)?;
        let legs_from = |&from| to_stop.iter().map(|to| to.from_touch_of(from, cave)).collect();
        let tours = Tours::new(stops, Legs(squares.iter().map(legs_from).collect()), run)?;
        Ok(StepBound { to_stop, tours })
    }

    /// The stops that it is for.
    pub fn stops(&self) -> &Stops {
        self.tours.stops()
    }

    /// Its tours. Their legs are the same both ways.
    pub fn tours(&self) -> &Tours {
        &self.tours
    }

    /// The bound for all the states in `square` at `stage`, or [`UNREACHABLE`](crate::model::UNREACHABLE).
    #[inline]
    pub fn steps_to_go(&self, stage: Stage, square: Square) -> u32 {
        let by = |Exit { stop, beyond }| self.distance(stop, square).saturating_add(beyond);
        self.tours.exits(Touched(stage.0.into())).map(by).min().unwrap_or(0)
    }

    /// For each vertical speed, the least fuel from `square` at `stage`, which is so many `steps` from
    /// the end. The stops must be those of a whole mission.
    #[inline]
    pub fn fuel_to_go(&self, stage: Stage, square: Square, steps: u32) -> [u32; Velocity::SPAN] {
        let (squares, awaited) =
            (self.stops().squares(), self.tours.exits(Touched(stage.0.into())));
        match (awaited.count(), squares.last()) {
            (legs @ 1.., Some(&base)) => fuel::to_go(square, base, steps, legs as u32 + 1),
            _ => [0; _],
        }
    }

    /// The steps between `square` and a touch of the stop of that index.
    #[inline]
    pub fn distance(&self, stop: usize, square: Square) -> u32 {
        self.to_stop[stop].from(square)
    }
}

impl StepsToGo for StepBound {
    #[inline]
    fn steps_in(&self, stage: Stage, square: Square) -> impl Fn(Robot) -> u32 {
        let steps = self.steps_to_go(stage, square);
        move |_| steps
    }
}
