//! A lower bound on the steps that are left, over all orders of the stops.

use engine::{Halt, Run};

use super::{Corners, Distances, Exit, Legs, Tours, fuel};
use crate::model::{Course, Stage, StepsToGo, Stops, Touched};
use crate::world::{Cave, Robot, Square, Velocity};

/// How far beyond the farthest stop the bound keeps rising, in squares.
const MARGIN: u32 = 200;
/// Beyond so many stops, which can only be in order, they share the area of their margins.
const FULL_MARGINS: u32 = 32;

/// The exact steps to go of a robot that moves a square a step at will, and that may continue from
/// anywhere on a stop that it touches. Being exact for an easier problem makes it consistent.
pub struct StepBound {
    to_stop: Vec<Distances>,
    tours: Tours,
}

impl StepBound {
    /// For the `course` of a whole mission, with a stage for every set of its stops.
    pub fn new(course: &Course, run: &Run) -> Result<StepBound, Halt> {
        StepBound::through(course.stages.rule(), course.cave, run)
    }

    /// Measures `cave` from each of a mission's `stops`, as far as those that can be next to it.
    pub fn through(stops: &Stops, cave: &Cave, run: &Run) -> Result<StepBound, Halt> {
        let (squares, places) = (stops.places(), Vec::from_iter(0..stops.places().len()));
        let margin = (MARGIN.pow(2) * FULL_MARGINS / places.len() as u32).isqrt().min(MARGIN);
        let measure = |&place: &usize| {
            Distances::around(squares[place], &stops.around(place), margin, cave, Corners::Cut, run)
        };
        let to_stop = run.try_map(&places, 0, measure)?;
        let legs_from = |from: usize| {
            to_stop[stops.after(from)]
                .iter()
                .map(|to| to.from_touch_of(squares[from], cave))
                .collect()
        };
        let tours = Tours::new(stops, Legs(places.into_iter().map(legs_from).collect()), run)?;
        Ok(StepBound { to_stop, tours })
    }

    /// What its distances take of the budget.
    pub fn distance_bytes(&self) -> usize {
        self.to_stop.iter().map(Distances::bytes).sum()
    }

    /// The stops that it is for.
    pub fn stops(&self) -> &Stops {
        self.tours.stops()
    }

    /// Its tours.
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
    /// the end.
    #[inline]
    pub fn fuel_to_go(&self, stage: Stage, square: Square, steps: u32) -> [u32; Velocity::SPAN] {
        let touched = Touched(stage.0.into());
        match (self.stops().left(touched), self.stops().lowest_end(touched)) {
            (legs @ 1.., Some(end)) => fuel::to_go(square, end, steps, legs as u32),
            _ => [0; _],
        }
    }

    /// The steps between `square` and a touch of the place of that index.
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
