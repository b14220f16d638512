//! Any flight, quickly, or the proof that there is none.

use engine::Halt;

use super::{Job, NoFlight, Progress, corridor, exact, pilot};
use crate::space::{Course, Guide, Stage, Stages};
use crate::world::Jets;

/// How far the robot may overshoot a leg's start, in squares.
const MARGIN: u32 = 16;

/// Flies the targets in `order`, leg by leg.
pub fn fly(job: &Job, order: &[usize]) -> Result<(), Halt> {
    let course = job.course(order);
    let mut guide = Guide::new(&course, MARGIN, job.run)?;
    let (mut robot, mut jets) = (course.start, Vec::new());
    let mut is_touched = vec![false; order.len()];
    for (leg, &stop) in course.stages.stops().iter().enumerate() {
        if order.get(leg).is_some_and(|&target| is_touched[target]) {
            continue;
        }
        let stage = Stage(leg as u16);
        guide.forget_beyond(guide.after(stage));
        let leg_course = Course { start: robot, stages: Stages::in_order(vec![stop]), ..course };
        let Some(leg_jets) = fly_leg(job, &leg_course, &guide, stage)? else {
            return explain_failure(job, &order[..order.len().min(leg + 1)]);
        };
        for &setting in &leg_jets {
            robot = robot.step(setting, course.cave).robot;
            let targets =
                robot.position.touched_squares().filter_map(|square| job.mission.target_at(square));
            targets.for_each(|target| is_touched[target] = true);
        }
        jets.extend(leg_jets);
    }
    job.record.offer(jets)
}

/// Where the pilot is stuck, as before a jump between corners, the wave takes over.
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
    let piloted =
        distances.map(|distances| pilot::fly_leg(course, start, (stop, distances), job.run));
    match piloted.transpose()?.flatten() {
        Some(robots) => course.jets_through([start].into_iter().chain(robots)).map(Some),
        None => corridor::any_flight(job, course, MARGIN),
    }
}

/// A leg has no flight from where the robot is, which proves nothing yet: it may have been trapped
/// on the way. So each target up to there is tried alone, the last first.
fn explain_failure(job: &Job, suspects: &[usize]) -> Result<(), Halt> {
    for &target in suspects.iter().rev() {
        if corridor::any_flight(job, &job.course(&[target]), MARGIN)?.is_none() {
            job.record.prove_no_flight(NoFlight::Target(job.mission.targets()[target]));
            return Ok(());
        }
    }
    exact::prove(job, &Progress::default())
}
