//! Any flight, quickly, or the proof that there is none.

mod greedy;

use engine::Halt;
use rustc_hash::FxHashMap;

use self::greedy::Greed;
use super::{NoFlight, Task, corridor};
use crate::bounds::{Corners, Guide};
use crate::model::{Course, Stage, Stages};
use crate::world::{Jets, Robot, Square};

/// How far the robot may overshoot a leg's start, in squares.
const MARGIN: u32 = 16;

pub enum Rough {
    Flight(Vec<Jets>),
    NoFlight(NoFlight),
    /// Each target has a flight, but their order has none.
    NotInThisOrder,
}

/// Where a leg begins.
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
    let (mut robot, mut jets, mut departures) = (course.start, Vec::new(), Vec::new());
    let mut is_touched = vec![false; order.len()];
    // These count whenever they are touched, in passing too.
    let unordered = task.mission.targets().iter().filter(|_| task.mission.choices() > 1);
    let unordered: FxHashMap<Square, usize> = unordered.copied().zip(0..).collect();
    for leg in 0..stops.len() {
        let lands = leg + 1 == stops.len() && course.stages.landing().is_some();
        if !lands && order.get(leg).is_some_and(|&target| is_touched[target]) {
            continue;
        }
        let mut departure = Departure { leg, robot, steps_before: jets.len() };
        let from = |departure: Departure| {
            let stages = Stages::in_order(stops[departure.leg..=leg].to_vec()).then_landing(lands);
            Course { start: departure.robot, stages, ..course }
        };
        let mut new_jets = fly_leg(task, &from(departure))?;
        // The robot may have trapped itself on an earlier leg, so more and more are flown as one.
        let mut backed_up = 1;
        while new_jets.is_none() {
            let targets = &order[departure.leg.min(order.len())..order.len().min(leg + 1)];
            if let Some(proof) = rule_out(task, targets)? {
                return Ok(Rough::NoFlight(proof));
            }
            let kept = departures.len().saturating_sub(backed_up);
            let Some(earlier) = departures.drain(kept..).next() else {
                return Ok(Rough::NotInThisOrder);
            };
            (departure, backed_up) = (earlier, 2 * backed_up);
            is_touched.fill(false);
            new_jets = corridor::any_flight(task, &from(departure), MARGIN)?;
        }
        departures.push(departure);
        robot = departure.robot;
        jets.truncate(departure.steps_before);
        for setting in new_jets.into_iter().flatten() {
            robot = robot.step(setting, course.cave).robot;
            let squares = robot.position.touched_squares();
            let targets = squares.filter_map(|square| unordered.get(&square));
            targets.for_each(|&target| is_touched[target] = true);
            jets.push(setting);
        }
    }
    Ok(Rough::Flight(jets))
}

/// Where the greedy search is stuck, as before a jump between corners, the wave takes over. It also lands.
fn fly_leg(task: &Task, course: &Course) -> Result<Option<Vec<Jets>>, Halt> {
    let (start, stop) = (course.start, course.stages.stops()[0]);
    if course.stages.landing().is_none() {
        let distances = Guide::measure_leg(
            start.position.square(),
            stop,
            MARGIN,
            Corners::Avoid,
            course.cave,
            task.run,
        )?;
        let greed = Greed::for_targets(task.mission.targets().len());
        if let Some(robots) = greedy::fly_leg(course, start, (stop, &distances), greed, task.run)? {
            return course.jets_through(&[&[start], &robots[..]].concat(), Stage::FIRST).map(Some);
        }
    }
    corridor::any_flight(task, course, MARGIN)
}

/// Tries each of `targets` alone, the last first, for one that has no flight.
fn rule_out(task: &Task, targets: &[usize]) -> Result<Option<NoFlight>, Halt> {
    for &target in targets.iter().rev() {
        let square = task.mission.targets()[target];
        // A call at the base rules nothing out.
        if square != task.mission.base()
            && corridor::any_flight(task, &task.course(&[target]), MARGIN)?.is_none()
        {
            return Ok(Some(NoFlight::Target(square)));
        }
    }
    Ok(None)
}
