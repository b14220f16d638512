//! Flies one leg by short, greedy searches, each from where the last one left the robot.

use engine::store::HashStore;
use engine::{Cost, Halt, Outcome, Problem, Run, best_first};

use crate::bounds::Distances;
use crate::methods::improve::WINDOW_STATES;
use crate::model::{Course, Stages, Walls};
use crate::world::{MAX_SPEED, Robot, Square, Velocity, Weights};

/// The squares that a piece gains on the stop. Only its first half is flown.
const LOOKAHEAD: u32 = 12;
/// How often the search backs up at one place before it gives up.
const MAX_SETBACKS: u32 = 3;
/// The speed at which a stop is touched under safe rules.
const SAFE_SPEED: i32 = 2;
/// The price of a plain step inside a piece.
const UNIT: u64 = 10;

/// What a piece expects a square to cost. A little more than it does makes the search greedy.
#[derive(Clone, Copy)]
pub struct Greed(Cost);

impl Greed {
    /// It grows with the targets. It trades a few percent of the steps for most of the time.
    pub fn for_targets(count: usize) -> Greed {
        Greed(12 + count as Cost / 700)
    }
}

/// The robot after each step from `start` to a touch of `stop`, or `None` if the search is stuck.
pub fn fly_leg(
    course: &Course,
    start: Robot,
    (stop, distances): (Square, &Distances),
    greed: Greed,
    run: &Run,
) -> Result<Option<Vec<Robot>>, Halt> {
    let (weights, stages) = (piece_weights(course.weights), Stages::in_order(Vec::new()));
    let course = &Course { weights, stages, ..*course };
    let distance = |robot: Robot| distances.from(robot.position.square());
    let mut pieces: Vec<Vec<Robot>> = Vec::new();
    let (mut setbacks, mut stuck_at) = (0, u32::MAX);
    loop {
        let start = pieces.last().and_then(|piece| piece.last()).copied().unwrap_or(start);
        if start.position.touches(stop) {
            return Ok(Some(pieces.concat()));
        }
        // After a setback, the piece must get past the place where the robot was stuck.
        let aim = distance(start).min(stuck_at).saturating_sub(LOOKAHEAD);
        let piece = Piece { course, start, stop, distances, aim, greed };
        let mut store = HashStore::new(run).at_most_states(WINDOW_STATES);
        match best_first(&piece, &mut store, run) {
            Outcome::Solved(path) => {
                let is_far_enough =
                    |robot: &Robot| aim > 0 && distance(*robot) <= aim + LOOKAHEAD / 2;
                let end =
                    path.states.iter().position(is_far_enough).unwrap_or(path.states.len() - 1);
                pieces.push(path.states[1..=end].to_vec());
                (setbacks, stuck_at) = (0, u32::MAX);
            }
            Outcome::Impossible | Outcome::Stopped { reason: Halt::StateLimit, .. } => {
                if setbacks == MAX_SETBACKS || pieces.pop().is_none() {
                    return Ok(None);
                }
                (setbacks, stuck_at) = (setbacks + 1, stuck_at.min(distance(start)));
            }
            Outcome::Stopped { reason, .. } => return Err(reason),
        }
    }
}

/// The user's proportions, but with a price on every step so that a piece makes headway, and with
/// a cap on the price of a wall so that it does not try everything else first.
fn piece_weights(weights: Weights) -> Weights {
    let typical = (u64::from(weights.step()) + u64::from(weights.fuel()) / 2).max(1);
    let scaled = |weight: u32, most: u64| (u64::from(weight) * UNIT / typical).min(most) as u32;
    let step = scaled(weights.step(), UNIT).max(2);
    let prices =
        Weights::new(step, scaled(weights.fuel(), 3 * UNIT / 2), scaled(weights.wall(), 12 * UNIT));
    prices.unwrap_or(weights)
}

/// A search for any state that is `aim` squares from the stop, or nearer.
struct Piece<'a> {
    course: &'a Course<'a>,
    start: Robot,
    stop: Square,
    distances: &'a Distances,
    /// At 0, only a touch will do.
    aim: u32,
    greed: Greed,
}

impl Problem for Piece<'_> {
    type State = Robot;

    fn start(&self) -> Robot {
        self.start
    }

    #[inline]
    fn successors(&self, &robot: &Robot, mut visit: impl FnMut(Robot, Cost)) {
        self.course.steps_from(robot, |_, step, cost| visit(step.robot, cost));
    }

    #[inline]
    fn is_goal(&self, robot: &Robot) -> bool {
        let is_near = self.aim > 0 && self.distances.from(robot.position.square()) <= self.aim;
        // With no wall to brake on, a robot that came in fast might have no way out.
        let Velocity { x, y } = robot.velocity;
        let can_go_on = self.course.walls == Walls::Brake || x.abs().max(y.abs()) <= SAFE_SPEED;
        is_near || can_go_on && robot.position.touches(self.stop)
    }

    /// The mean distance over where the robot is and where it is heading.
    #[inline]
    fn remaining_cost(&self, &Robot { position, velocity }: &Robot) -> Cost {
        let here = self.distances.from(position.square());
        let mut ahead = position;
        let mut sum = Cost::from(here);
        for _ in 0..3 {
            ahead = ahead + velocity;
            let there = self.distances.known(ahead.square()).unwrap_or(here);
            sum += Cost::from(there.min(here.saturating_add(3)));
        }
        // Upward speed is fuel in hand: two pixels a step for each unit.
        let sinking = Cost::from(self.course.weights.fuel()) * (velocity.y + MAX_SPEED) as Cost / 2;
        sum * self.greed.0 / 4 + sinking
    }
}
