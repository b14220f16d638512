//! What one search has to fly.

use engine::{Cost, Halt};

use super::{Stage, Stages, State};
use crate::world::{
    Cave, Jets, Mission, Position, Robot, Rules, Step, Surroundings, Terrain, Weights,
};

/// A start, stops to touch and prices: a whole mission, or a part of one.
#[derive(Clone, Debug)]
pub struct Course<'a> {
    /// Where the robot flies.
    pub cave: &'a Cave,
    /// The robot before the first step.
    pub start: Robot,
    /// What it must touch.
    pub stages: Stages,
    /// The robot that it must then become, if not just any will do. Only the wave takes one.
    pub end: Option<Robot>,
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
    /// Only landings, at the wall cost.
    Land,
    /// None.
    Avoid,
}

impl<'a> Course<'a> {
    /// A course from `mission`'s base, under its rules.
    pub fn new(mission: &'a Mission, stages: Stages, weights: Weights) -> Course<'a> {
        let (cave, start) = (mission.cave(), mission.start());
        let is_safe = mission.rules() == Rules::Safe;
        let walls = if is_safe { Walls::Land } else { Walls::Brake };
        Course { cave, start, stages: stages.then_landing(is_safe), end: None, weights, walls }
    }

    /// The state before the first step.
    pub fn start_state(&self) -> State {
        State {
            robot: self.start,
            stage: self.stages.after_touches(Stage::FIRST, self.start.position),
        }
    }

    /// Whether every state at `stage` is an end.
    #[inline]
    pub fn ends_anywhere_at(&self, stage: Stage) -> bool {
        stage == self.stages.done() && self.end.is_none()
    }

    /// Whether the course is flown at `state`.
    pub fn is_end(&self, State { robot, stage }: State) -> bool {
        stage == self.stages.done() && self.end.is_none_or(|end| end == robot)
    }

    /// The start, and the state after each of `jets`.
    pub fn states_after(&self, jets: &[Jets]) -> Vec<State> {
        self.costs_along(jets).map(|(state, _)| state).collect()
    }

    /// The same, each with the cost so far.
    pub fn costs_along(&self, jets: &[Jets]) -> impl Iterator<Item = (State, Cost)> {
        let mut jets = jets.iter();
        std::iter::successors(Some((self.start_state(), 0)), move |&(state, cost)| {
            let &jets = jets.next()?;
            let step = state.robot.step(jets, self.cave);
            Some((
                self.stages.after(state.stage, step),
                cost + self.weights.of_step(jets, step.hit_wall),
            ))
        })
    }

    /// Calls `visit` with each step that `robot` may take, by rising fuel, and its cost.
    #[inline(always)]
    pub fn steps_from(&self, robot: Robot, mut visit: impl FnMut(Jets, Step, Cost)) {
        let terrain = self.cave.surroundings(robot.position.square());
        if !clears_at_any_thrust(robot, &terrain) {
            for jets in Jets::USEFUL {
                let step = robot.step(jets, &terrain);
                let is_allowed = match self.walls {
                    Walls::Brake => true,
                    Walls::Land => !step.hit_wall || robot.lands(jets, step, self.cave),
                    Walls::Avoid => !step.hit_wall,
                };
                if is_allowed {
                    visit(jets, step, self.weights.of_step(jets, step.hit_wall));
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
    fn fly_free(&self, robot: Robot, jets: Jets, visit: &mut impl FnMut(Jets, Step, Cost)) {
        visit(jets, robot.step(jets, &OpenAir), self.weights.of_step(jets, false));
    }

    /// The cheapest jets that take the robot through `robots`, one step each, and end at `stage`.
    pub fn jets_through(&self, robots: &[Robot], stage: Stage) -> Result<Vec<Jets>, Halt> {
        // Jets can also bring a robot to rest on the ground, but that is no landing.
        let must_land = self.stages.landing().is_some() && stage == self.stages.done();
        let jets_for = |index: usize| {
            let mut best: Option<(Cost, Jets)> = None;
            self.steps_from(robots[index - 1], |jets, step, cost| {
                let fits = step.robot == robots[index]
                    && (step.hit_wall || !must_land || index + 1 < robots.len());
                if fits && best.is_none_or(|(least, _)| cost < least) {
                    best = Some((cost, jets));
                }
            });
            best.map(|(_, jets)| jets).ok_or(Halt::Contract("a path skips a step"))
        };
        (1..robots.len()).map(jets_for).collect()
    }

    /// The same, for the states of a search.
    pub fn jets_along(&self, states: &[State]) -> Result<Vec<Jets>, Halt> {
        let robots: Vec<Robot> = states.iter().map(|state| state.robot).collect();
        self.jets_through(&robots, states.last().map_or(Stage::FIRST, |state| state.stage))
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
