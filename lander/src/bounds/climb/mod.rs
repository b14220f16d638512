//! A lower bound on the steps that are left, which knows how slowly the robot climbs and dives.
//!
//! It is the exact count for an easier robot. That one keeps the true vertical physics, to the pixel,
//! but moves sideways by a square a step at will, and may halve its vertical speed wherever any
//! sideways motion could have hit stone. Every real step is also a step of that robot, so the bound
//! is admissible and consistent. It has 210 states in a square, where the real one has 44,100.
//!
//! The count is made backward from the goal, and only where a flight within a given number of steps
//! can be. Everywhere else it says [`UNREACHABLE`], or more than such a flight has left.

mod allowance;
mod field;
mod flood;
mod jumps;
mod passes;
mod walls;

use engine::memory::Reservation;
use engine::{Cost, Halt, Run};

use self::allowance::Allowance;
use self::field::{BySpeed, Field, NEVER};
pub use self::jumps::Jumps;
use self::passes::{Fields, Passes};
use super::lanes::lane;
use super::{Legs, StepBound, Tours};
use crate::model::{Stage, Stages, StepsToGo, UNREACHABLE};
use crate::world::{Cave, Mission, Position, Robot, SQUARE_PIXELS, Square, Weights};

/// The bound as it is counted, which is consistent.
pub type RowClimbs = ClimbBound<SQUARE_PIXELS, 1>;

/// The bound for patches of `COLUMNS` × `ROWS` pixels: the least over each patch.
pub struct ClimbBound<const COLUMNS: i32, const ROWS: i32> {
    stages: Stages,
    /// By stage, up to the last that has a stop to touch.
    fields: Vec<Field<COLUMNS, ROWS>>,
    _memory: Reservation,
}

impl<const COLUMNS: i32, const ROWS: i32> ClimbBound<COLUMNS, ROWS> {
    /// The most steps in a flight of `cost`, if so many can be counted.
    pub fn most_steps(weights: Weights, cost: Cost) -> Option<u16> {
        let steps = cost.checked_div(weights.step().into())?;
        u16::try_from(steps).ok().filter(|&steps| steps < NEVER)
    }

    /// About what it takes for so many patches.
    pub fn bytes_for(patches: u64) -> u64 {
        // A hash map is two thirds full on average.
        patches * (size_of::<BySpeed>() as u64 + 8) * 3 / 2
    }

    /// Counts for flights of up to `most_steps` through `mission`, whose bound is `by_squares`.
    /// With `tours`, it first rules out most sets of targets by a pass from the start.
    ///
    /// It fails with [`Halt::Memory`] rather than take more than `most_bytes`, and with
    /// [`Halt::StateLimit`] if more sets of targets are left than can have a stage.
    pub fn new(
        mission: &Mission,
        by_squares: &StepBound,
        tours: Option<&Tours>,
        jumps: Jumps,
        most_steps: u16,
        most_bytes: u64,
        run: &Run,
    ) -> Result<Self, Halt> {
        let stops = by_squares.stops();
        if most_steps == NEVER {
            return Err(Halt::Contract("the bound by climbs cannot count so many steps"));
        }
        let allowance = Allowance::new(most_bytes, run);
        let passes = Passes::new(mission.cave(), by_squares, jumps, most_steps, &allowance, run);
        let arrivals = tours.map(|tours| passes.forward(mission.start(), tours)).transpose()?;
        let Fields(found) = passes.backward::<COLUMNS, ROWS>(arrivals.as_ref())?;
        drop((passes, arrivals));

        let sets = found.iter().map(|&(touched, ..)| touched);
        let stages = Stages::among(stops.clone(), sets).ok_or(Halt::StateLimit)?;
        let mut fields = Vec::new();
        fields.resize_with(stages.done().0.into(), Field::default);
        for (touched, field, _memory) in found {
            if let Some(Stage(stage)) = stages.with(touched) {
                fields[usize::from(stage)] = field;
            }
        }
        let bytes = |field: &Field<_, _>| Field::<COLUMNS, ROWS>::bytes_for(field.patches());
        let _memory = run.budget().reserve(fields.iter().map(bytes).sum())?;
        Ok(ClimbBound { stages, fields, _memory })
    }

    /// The stages that it is for. With many targets, only the sets that it leaves have one.
    pub fn stages(&self) -> &Stages {
        &self.stages
    }

    /// The bound in the patch that `position` is in.
    #[inline]
    pub fn at(&self, position: Position, Stage(stage): Stage) -> &BySpeed {
        self.fields.get(usize::from(stage)).map_or(&[0; _], |field| field.at(position))
    }

    /// The bound for `robot` at `stage`, or [`UNREACHABLE`].
    pub fn steps_to_go(&self, robot: Robot, stage: Stage) -> u32 {
        Self::widen(self.at(robot.position, stage)[lane(robot.velocity.y)])
    }

    /// An entry of the table as a number of steps, or [`UNREACHABLE`].
    #[inline]
    pub fn widen(steps: u16) -> u32 {
        if steps == NEVER { UNREACHABLE } else { steps.into() }
    }
}

/// The least steps of that robot between the stops of `by_squares`, or [`UNREACHABLE`] beyond `most_steps`.
pub fn legs_by_climbs(
    cave: &Cave,
    by_squares: &StepBound,
    most_steps: u16,
    run: &Run,
) -> Result<Legs, Halt> {
    Passes::new(
        cave,
        by_squares,
        Jumps::WithRunUp,
        most_steps.min(NEVER - 1),
        &Allowance::new(u64::MAX, run),
        run,
    )
    .legs()
}

/// That robot's steps through all of `mission`, if they are within `most_steps`. This takes little
/// time if they are not far below.
pub fn tour_by_climbs(
    mission: &Mission,
    by_squares: &StepBound,
    tours: &Tours,
    most_steps: u16,
    run: &Run,
) -> Result<Option<u32>, Halt> {
    let (allowance, most_steps) = (&Allowance::new(u64::MAX, run), most_steps.min(NEVER - 1));
    let passes =
        Passes::new(mission.cave(), by_squares, Jumps::WithRunUp, most_steps, allowance, run);
    let arrivals = passes.forward(mission.start(), tours)?;
    Ok(arrivals.at(tours.stops().all()).map(|exit| exit.beyond).min())
}

impl StepsToGo for RowClimbs {
    #[inline]
    fn steps_in(&self, stage: Stage, square: Square) -> impl Fn(Robot) -> u32 {
        let Position { x, y: top } = square.corner();
        let rows: [&BySpeed; SQUARE_PIXELS as usize] =
            std::array::from_fn(|down| self.at(Position { x, y: top + down as i32 }, stage));
        move |robot| Self::widen(rows[(robot.position.y - top) as usize][lane(robot.velocity.y)])
    }
}
