//! A course as a problem for `best_first`.

use engine::{Cost, DEAD_END, Link, Linked, Numbered, Problem};

use super::{Course, Stage, State};
use crate::world::{Position, Robot, SQUARE_PIXELS, Square, Velocity};

/// The distance of a square from which there is no way.
pub const UNREACHABLE: u32 = u32::MAX;

const SIDE: u32 = SQUARE_PIXELS as u32;
const VELOCITY_BITS: u32 = 9;

/// A consistent lower bound on the steps that are left.
pub trait StepsToGo: Sync {
    /// The bound for any robot in `square` at `stage`, or [`UNREACHABLE`] to leave it out.
    fn steps_in(&self, stage: Stage, square: Square) -> impl Fn(Robot) -> u32;
}

/// `None` bounds nothing.
impl<B: StepsToGo> StepsToGo for Option<B> {
    #[inline]
    fn steps_in(&self, stage: Stage, square: Square) -> impl Fn(Robot) -> u32 {
        let steps = self.as_ref().map(|bound| bound.steps_in(stage, square));
        move |robot| steps.as_ref().map_or(0, |steps| steps(robot))
    }
}

/// The states of a course. For the packed store, a region is one square at one stage.
pub struct FlightSpace<'a, B> {
    /// What is to be flown.
    pub course: &'a Course<'a>,
    /// The source of the remaining cost. Fuel and wall hits add nothing to it, since a robot can
    /// rest for free, and a wall cancels a fall.
    pub bound: &'a B,
}

impl<B: StepsToGo> FlightSpace<'_, B> {
    #[inline]
    fn cost_of(&self, steps: u32) -> Cost {
        match steps {
            UNREACHABLE => DEAD_END,
            steps => Cost::from(steps) * Cost::from(self.course.weights.step()),
        }
    }
}

impl<B: StepsToGo> Problem for FlightSpace<'_, B> {
    type State = State;

    fn start(&self) -> State {
        self.course.start_state()
    }

    #[inline(always)]
    fn successors(&self, &State { robot, stage }: &State, mut visit: impl FnMut(State, Cost)) {
        let stages = &self.course.stages;
        if stages.may_end_near(stage, robot.position.square()) {
            return self
                .course
                .steps_from(robot, |_, step, cost| visit(stages.after(stage, step), cost));
        }
        self.course.steps_from(
            robot,
            #[inline(always)]
            |_, step, cost| visit(State { robot: step.robot, stage }, cost),
        );
    }

    #[inline]
    fn is_goal(&self, state: &State) -> bool {
        state.stage == self.course.stages.done()
    }

    #[inline]
    fn remaining_cost(&self, state: &State) -> Cost {
        self.cost_of(self.bound.steps_in(state.stage, state.robot.position.square())(state.robot))
    }
}

impl<B: StepsToGo> Numbered for FlightSpace<'_, B> {
    const REGION_STATES: usize = (SIDE * SIDE) as usize * Velocity::COUNT;

    #[inline(always)]
    fn number(&self, &State { robot, stage }: &State) -> u64 {
        // The robot is always on the map, and unsigned division is the faster.
        let (x, y) = (robot.position.x as u32, robot.position.y as u32);
        let pixels = |count: u32| u64::from(count) * Velocity::COUNT as u64;
        let across = (u64::from(x / SIDE) << 16) + pixels(x % SIDE);
        let down = (u64::from(y / SIDE) << 32) + pixels(y % SIDE * SIDE);
        (u64::from(stage.0) << 48) + down + across + robot.velocity.index() as u64
    }

    #[inline(always)]
    fn state(&self, number: u64) -> State {
        let (stage, square) = split_region(number >> 16);
        let offset = usize::from(number as u16);
        let (corner, pixel) = (square.corner(), (offset / Velocity::COUNT) as u32);
        let position =
            Position { x: corner.x + (pixel % SIDE) as i32, y: corner.y + (pixel / SIDE) as i32 };
        let velocity = Velocity::from_index(offset % Velocity::COUNT);
        State { robot: Robot { position, velocity }, stage }
    }
}

impl<B: StepsToGo> Linked for FlightSpace<'_, B> {
    /// The jets would not do: the speed limit and the halving merge several velocities into one.
    #[inline(always)]
    fn link(&self, from: &State, _: &State) -> Link {
        let bits = u32::from(from.stage.0) << VELOCITY_BITS | from.robot.velocity.index() as u32;
        let [low, middle, high, _] = bits.to_le_bytes();
        [low, middle, high]
    }

    fn unlink(&self, to: &State, [low, middle, high]: Link) -> State {
        let bits = u32::from_le_bytes([low, middle, high, 0]);
        let position = to.robot.position + to.robot.velocity.reversed();
        let velocity = Velocity::from_index((bits % (1 << VELOCITY_BITS)) as usize);
        State { robot: Robot { position, velocity }, stage: Stage((bits >> VELOCITY_BITS) as u16) }
    }

    #[inline]
    fn remaining_costs_in(&self, region: u64) -> impl Fn(u16) -> Cost {
        let (stage, square) = split_region(region);
        let steps = self.bound.steps_in(stage, square);
        move |offset| self.cost_of(steps(self.state(region << 16 | u64::from(offset)).robot))
    }
}

#[inline(always)]
fn split_region(region: u64) -> (Stage, Square) {
    let square = Square { x: (region as u16).into(), y: ((region >> 16) as u16).into() };
    (Stage((region >> 32) as u16), square)
}
