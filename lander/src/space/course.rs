//! What one search has to fly.

use engine::{Cost, Halt};

use super::{Stage, Stages};
use crate::world::{Cave, Jets, Mission, Position, Robot, Surroundings, Terrain, Weights};

/// A start, stops to touch and prices: a whole mission, or a part of one.
#[derive(Clone, Debug)]
pub struct Course<'a> {
    /// Where the robot flies.
    pub cave: &'a Cave,
    /// The robot before the first step.
    pub start: Robot,
    /// What it must touch.
    pub stages: Stages,
    /// What counts as cost.
    pub weights: Weights,
    /// Whether it may hit stone.
    pub walls: Walls,
}

/// Which wall hits a search considers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Walls {
    /// All, at the wall cost.
    Brake,
    /// None.
    Avoid,
}

/// A robot, and how far it has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// Its position and velocity.
    pub robot: Robot,
    /// What it has touched.
    pub stage: Stage,
}

impl<'a> Course<'a> {
    /// A course from `mission`'s base.
    pub fn new(mission: &'a Mission, stages: Stages, weights: Weights) -> Course<'a> {
        let (cave, start) = (mission.cave(), mission.start());
        Course { cave, start, stages, weights, walls: Walls::Brake }
    }

    /// The state before the first step.
    pub fn start_state(&self) -> State {
        State {
            robot: self.start,
            stage: self.stages.after_touches(Stage::FIRST, self.start.position),
        }
    }

    /// Calls `visit` with each step that `robot` may take, by rising fuel, and its cost.
    #[inline(always)]
    pub fn steps_from(&self, robot: Robot, mut visit: impl FnMut(Jets, Robot, Cost)) {
        let terrain = self.cave.surroundings(robot.position.square());
        if !clears_at_any_thrust(robot, &terrain) {
            for jets in Jets::USEFUL {
                let step = robot.step(jets, &terrain);
                if !step.hit_wall || self.walls == Walls::Brake {
                    visit(jets, step.robot, self.weights.of_step(jets, step.hit_wall));
                }
            }
            return;
        }
        // The common case is written out, so that the six steps share their arithmetic.
        let [a, b, c, d, e, f] = Jets::USEFUL;
        self.fly_free(robot, a, &mut visit);
        self.fly_free(robot, b, &mut visit);
        self.fly_free(robot, c, &mut visit);
        self.fly_free(robot, d, &mut visit);
        self.fly_free(robot, e, &mut visit);
        self.fly_free(robot, f, &mut visit);
    }

    #[inline(always)]
    fn fly_free(&self, robot: Robot, jets: Jets, visit: &mut impl FnMut(Jets, Robot, Cost)) {
        visit(jets, robot.step(jets, &OpenAir).robot, self.weights.of_step(jets, false));
    }

    /// The cheapest jets that take the robot through `robots`, one step each.
    pub fn jets_through(&self, robots: impl IntoIterator<Item = Robot>) -> Result<Vec<Jets>, Halt> {
        let mut robots = robots.into_iter();
        let Some(mut from) = robots.next() else { return Ok(Vec::new()) };
        let jets_to = |to: Robot| {
            let mut best: Option<(Cost, Jets)> = None;
            self.steps_from(std::mem::replace(&mut from, to), |jets, next, cost| {
                if next == to && best.is_none_or(|(least, _)| cost < least) {
                    best = Some((cost, jets));
                }
            });
            best.map(|(_, jets)| jets).ok_or(Halt::Contract("a path skips a step"))
        };
        robots.map(jets_to).collect()
    }
}

struct OpenAir;

impl Terrain for OpenAir {
    #[inline(always)]
    fn fits(&self, _: Position) -> bool {
        true
    }
}

#[inline(always)]
fn clears_at_any_thrust(robot: Robot, terrain: &Surroundings) -> bool {
    let end = |jets: Jets| robot.position + jets.accelerate(robot.velocity);
    let [_, right_and_down, _, _, _, left_and_up] = Jets::USEFUL;
    terrain.fits_between(end(left_and_up), end(right_and_down))
}
