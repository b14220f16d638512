//! Any flight, quickly, or the proof that there is none.

mod greedy;

use engine::Halt;

use super::{NoFlight, Task, corridor};
use crate::bounds::Guide;
use crate::model::{Course, Stage, Stages};
use crate::world::{Jets, Robot};

/// How far the robot may overshoot a leg's start, in squares.
const MARGIN: u32 = 16;

pub enum Rough {
    Flight(Vec<Jets>),
    NoFlight(NoFlight),
    /// Each target has a flight, but their order has none.
    NotInThisOrder,
}

/// A leg that has been flown.
#[derive(Clone, Copy)]
struct Departure {
    leg: usize,
    robot: Robot,
    steps_before: usize,
}

/// Flies the targets in `order`, leg by leg.
pub fn fly(task: &Task, order: &[usize]) -> Result<Rough, Halt> {
    let course = task.course(order);
    let stops = course.stages.stops();
    let mut guide = Guide::new(&course, MARGIN, task.run)?;
    let (mut robot, mut jets, mut departures) = (course.start, Vec::new(), Vec::new());
    let mut is_touched = vec![false; order.len()];
    for leg in 0..stops.len() {
        if order.get(leg).is_some_and(|&target| is_touched[target]) {
            continue;
        }
        guide.forget_beyond(guide.after(Stage(leg as u16)));
        departures.push(Departure { leg, robot, steps_before: jets.len() });
        let from = |departure: Departure| {
            let stages = Stages::in_order(stops[departure.leg..=leg].to_vec());
            let stages =
                stages.then_landing(leg + 1 == stops.len() && course.stages.landing().is_some());
            Course { start: departure.robot, stages, ..course }
        };
        let mut new_jets =
            fly_leg(task, &from(departures[departures.len() - 1]), &guide, Stage(leg as u16))?;
        // The robot may have trapped itself on an earlier leg, so more and more are flown as one.
        let mut backed_up = 1;
        while new_jets.is_none() {
            let first = departures[departures.len() - 1].leg.min(order.len());
            if let Some(proof) = rule_out(task, &order[first..order.len().min(leg + 1)])? {
                return Ok(Rough::NoFlight(proof));
            }
            if departures.len() == 1 {
                return Ok(Rough::NotInThisOrder);
            }
            departures.truncate(departures.len().saturating_sub(backed_up).max(1));
            backed_up *= 2;
            is_touched.fill(false);
            new_jets = corridor::any_flight(task, &from(departures[departures.len() - 1]), MARGIN)?;
        }
        let departure = departures[departures.len() - 1];
        robot = departure.robot;
        jets.truncate(departure.steps_before);
        for setting in new_jets.into_iter().flatten() {
            robot = robot.step(setting, course.cave).robot;
            let targets = robot
                .position
                .touched_squares()
                .filter_map(|square| task.mission.target_at(square));
            targets.for_each(|target| is_touched[target] = true);
            jets.push(setting);
        }
    }
    Ok(Rough::Flight(jets))
}

/// Where the greedy search is stuck, as before a jump between corners, the wave takes over. It also lands.
fn fly_leg(
    task: &Task,
    course: &Course,
    guide: &Guide,
    stage: Stage,
) -> Result<Option<Vec<Jets>>, Halt> {
    let (start, stop) = (course.start, course.stages.stops()[0]);
    // If targets were touched in passing, the robot may be beyond the guide's leg.
    let own_guide;
    let distances =
        match guide.leg(stage)?.filter(|leg| leg.known(start.position.square()).is_some()) {
            Some(leg) => Some(leg),
            None => {
                own_guide = Guide::new(course, MARGIN, task.run)?;
                own_guide.leg(Stage::FIRST)?
            }
        };
    let distances = distances.filter(|_| course.stages.landing().is_none());
    let greedy =
        distances.map(|distances| greedy::fly_leg(course, start, (stop, distances), task.run));
    match greedy.transpose()?.flatten() {
        Some(robots) => {
            course.jets_through(&[&[start], &robots[..]].concat(), Stage::FIRST).map(Some)
        }
        None => corridor::any_flight(task, course, MARGIN),
    }
}

/// Tries each of `targets` alone, the last first, for one that has no flight.
fn rule_out(task: &Task, targets: &[usize]) -> Result<Option<NoFlight>, Halt> {
    for &target in targets.iter().rev() {
        if corridor::any_flight(task, &task.course(&[target]), MARGIN)?.is_none() {
            return Ok(Some(NoFlight::Target(task.mission.targets()[target])));
        }
    }
    Ok(None)
}
