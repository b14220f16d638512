//! Picks one flight from the states that the backward wave logged, by the plain physics.

use std::cell::{Cell, RefCell};

use engine::layered::Layers;
use engine::store::HashStore;
use engine::{Cost, Halt, Problem, Run, best_first};
use rustc_hash::FxHashMap;

use super::sets::Planes;
use super::tile::Tile;
use crate::model::{Course, Stage, State};
use crate::world::Jets;

/// How many of the cheapest flights are followed at once, to find one that is sparing with what
/// the weights leave free.
const BREADTH: u32 = 16;

/// The steps' worth of cost that is walked in one search, which keeps that search small.
const STRETCH: Cost = 400;

/// Flies from the start to the goal through logged states, whose costs to go fall by each step's.
pub fn walk(course: &Course, backward: &Layers, total: Cost, run: &Run) -> Result<Vec<Jets>, Halt> {
    let state = State { robot: course.start, stage: Stage::FIRST };
    let mut start = Place { state, cost_to_go: total, enters_layer: false };
    let mut jets = Vec::new();
    while !course.is_end(start.state) {
        let stretch = if course.weights.step() == 0 { STRETCH / 4 } else { STRETCH };
        let end = start.cost_to_go.saturating_sub(stretch);
        let (followed, failure) = Default::default();
        let walk = Walk { course, backward, start, end, followed, failure };
        let path = best_first(&walk, &mut HashStore::new(run), run).into_result()?;
        walk.failure.take().map_or(Ok(()), Err)?;
        let places = path.ok_or(Halt::Contract("the wave's log has a gap"))?.states;
        let mut robots = vec![start.state.robot];
        for &place in &places[1..] {
            // A touch changes the stage, and is no step.
            let stage = start.state.stage;
            let is_step = stage == place.state.stage || course.stages.landing() == Some(stage);
            robots.extend(is_step.then_some(place.state.robot));
            start = place;
        }
        jets.extend(course.jets_through(&robots, start.state.stage)?);
    }
    Ok(jets)
}

struct Walk<'a> {
    course: &'a Course<'a>,
    backward: &'a Layers,
    start: Place,
    /// The walk pauses below this cost to go.
    end: Cost,
    /// By cost to go, how many flights have been followed into that layer.
    followed: RefCell<FxHashMap<Cost, u32>>,
    failure: Cell<Option<Halt>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    state: State,
    cost_to_go: Cost,
    /// Flights are dropped only as they enter a layer, so each one kept can still get out of it.
    enters_layer: bool,
}

impl Walk<'_> {
    fn is_logged(&self, State { robot, stage }: State, cost_to_go: Cost) -> bool {
        let tile = Tile::holding(robot.position, stage);
        let has_robot = |entry: &[u8]| Planes::from_batch(entry).contain(robot, tile);
        self.backward.any_logged(tile.into(), cost_to_go, has_robot).unwrap_or_else(|halt| {
            self.failure.set(Some(halt));
            false
        })
    }

    /// What a step uses of the things that the weights leave free.
    fn unpriced(&self, jets: Jets) -> Cost {
        let weights = self.course.weights;
        Cost::from(weights.step() == 0) + Cost::from(weights.fuel() == 0) * Cost::from(jets.fuel())
    }
}

impl Problem for Walk<'_> {
    type State = Place;

    fn start(&self) -> Place {
        self.start
    }

    fn successors(&self, place: &Place, mut visit: impl FnMut(Place, Cost)) {
        if place.enters_layer {
            let mut followed = self.followed.borrow_mut();
            let count = followed.entry(place.cost_to_go).or_default();
            *count += 1;
            if *count > BREADTH {
                return;
            }
        }
        let mut offer = |state, cost, unpriced| {
            let cost_to_go = place.cost_to_go.checked_sub(cost);
            if let Some(cost_to_go) = cost_to_go.filter(|&left| self.is_logged(state, left)) {
                visit(Place { state, cost_to_go, enters_layer: cost > 0 }, unpriced);
            }
        };
        let (State { robot, stage }, stages) = (place.state, &self.course.stages);
        self.course.steps_from(robot, |jets, step, cost| {
            let stage = stages.after_walls(stage, step);
            offer(State { robot: step.robot, stage }, cost, self.unpriced(jets));
        });
        for (stop, stage) in stages.awaited(stage) {
            if robot.position.touches(stages.stops()[stop]) {
                offer(State { robot, stage }, 0, 0);
            }
        }
    }

    fn is_goal(&self, place: &Place) -> bool {
        place.cost_to_go < self.end || self.course.is_end(place.state)
    }
}
