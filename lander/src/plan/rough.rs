//! Any flight, quickly, or the proof that there is none.

use std::sync::OnceLock;

use engine::Halt;

use super::{Job, Method, NoFlight, Progress, Saver, corridor, exact, pilot};
use crate::space::{Course, Guide, Stage, Stages};
use crate::world::{Jets, Robot};

/// How far the robot may overshoot a leg's start, in squares.
const MARGIN: u32 = 16;

/// A leg that has been flown.
#[derive(Clone, Copy)]
struct Departure {
    leg: usize,
    robot: Robot,
    steps_before: usize,
}

/// Flies the targets in `order`, leg by leg.
pub fn fly(job: &Job, order: &[usize]) -> Result<(), Halt> {
    let course = job.course(order);
    let stops = course.stages.stops();
    let mut guide = Guide::new(&course, MARGIN, job.run)?;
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
            fly_leg(job, &from(departures[departures.len() - 1]), &guide, Stage(leg as u16))?;
        // The robot may have trapped itself on an earlier leg, so more and more are flown as one.
        let mut backed_up = 1;
        while new_jets.is_none() {
            if rules_out(
                job,
                &order[departures[departures.len() - 1].leg.min(order.len())
                    ..order.len().min(leg + 1)],
            )? {
                return Ok(());
            }
            if departures.len() == 1 {
                return try_every_order(job);
            }
            departures.truncate(departures.len().saturating_sub(backed_up).max(1));
            backed_up *= 2;
            is_touched.fill(false);
            new_jets = corridor::any_flight(job, &from(departures[departures.len() - 1]), MARGIN)?;
        }
        let departure = departures[departures.len() - 1];
        robot = departure.robot;
        jets.truncate(departure.steps_before);
        for setting in new_jets.into_iter().flatten() {
            robot = robot.step(setting, course.cave).robot;
            let targets =
                robot.position.touched_squares().filter_map(|square| job.mission.target_at(square));
            targets.for_each(|target| is_touched[target] = true);
            jets.push(setting);
        }
    }
    job.record.offer(jets)
}

/// Where the pilot is stuck, as before a jump between corners, the wave takes over. It also lands.
fn fly_leg(
    job: &Job,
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
                own_guide = Guide::new(course, MARGIN, job.run)?;
                own_guide.leg(Stage::FIRST)?
            }
        };
    let distances = distances.filter(|_| course.stages.landing().is_none());
    let piloted =
        distances.map(|distances| pilot::fly_leg(course, start, (stop, distances), job.run));
    match piloted.transpose()?.flatten() {
        Some(robots) => {
            course.jets_through(&[&[start], &robots[..]].concat(), Stage::FIRST).map(Some)
        }
        None => corridor::any_flight(job, course, MARGIN),
    }
}

/// Tries each of `targets` alone, the last first. Says whether one proves that there is no flight.
fn rules_out(job: &Job, targets: &[usize]) -> Result<bool, Halt> {
    for &target in targets.iter().rev() {
        if corridor::any_flight(job, &job.course(&[target]), MARGIN)?.is_none() {
            job.record.prove_no_flight(NoFlight::Target(job.mission.targets()[target]));
            return Ok(true);
        }
    }
    Ok(false)
}

/// The last resort, if each target has a flight but their order has none.
fn try_every_order(job: &Job) -> Result<(), Halt> {
    job.record.set_method((Method::Exact, job.plan.store));
    // A checkpoint would take this search for that of the plan's own proof.
    exact::prove(
        &Job { saver: &Saver::none(), gaps: OnceLock::new(), ..*job },
        &Progress::default(),
    )
}
