//! The wave, kept to a beam or to a tube.

use engine::layered::{Filter, KeepAll};
use engine::{Cost, Halt};

use super::job::Flown;
use super::{Job, Progress, rough};
use crate::space::{Beam, Course, Tube, Walls, Wave};
use crate::world::{Jets, Weights};

/// How many times a beam that dies out is tried, each twice as wide.
const TRIES: u32 = 3;

/// Flies the chosen order in a beam, which widens if it dies out.
pub fn beam(job: &Job, progress: &Progress, width: u32) -> Result<(), Halt> {
    for course in wave_courses(&job.course(&progress.order)) {
        if let Some(jets) = widening_beam(job, &course, width)? {
            return job.record.offer(jets);
        }
    }
    if progress.flight.is_some() {
        return tube(job, progress, width);
    }
    rough::fly(job, &progress.order)?;
    let flight = job.record.best().map(|best| best.flight);
    tube(job, &Progress { flight, ..Progress::default() }, width)
}

/// Searches around the best flight.
pub fn tube(job: &Job, progress: &Progress, width: u32) -> Result<(), Halt> {
    let Some(flight) = &progress.flight else { return Ok(()) };
    let Flown { course, states, _memory } = job.flown(flight)?;
    for course in wave_courses(&course) {
        let costs = flight.jets().iter().zip(&states).scan(0, |cost, (&jets, state)| {
            *cost += course.weights.of_step(jets, state.robot.step(jets, course.cave).hit_wall);
            Some(*cost)
        });
        let states = states.iter().copied().zip([0].into_iter().chain(costs));
        if let Some(jets) = fly(job, &course, Tube::new(&course, states, width, job.run)?)? {
            return job.record.offer(jets);
        }
    }
    Ok(())
}

/// Any flight through `course`, or `None` if there is none at all.
pub fn any_flight(job: &Job, course: &Course, width: u32) -> Result<Option<Vec<Jets>>, Halt> {
    let course = Course { weights: Weights::STEPS, ..course.clone() };
    widening_beam(job, &course, width)?
        .map_or_else(|| fly(job, &course, KeepAll), |jets| Ok(Some(jets)))
}

/// What `course` costs in a beam that does not widen, by the nearest weights that the wave takes.
pub fn trial(job: &Job, course: &Course, width: u32) -> Result<Option<Cost>, Halt> {
    let Some(course) = wave_courses(course).next() else { return Ok(None) };
    let mut beam = Beam::new(&course, width, job.run)?;
    let outcome = Wave::new(&course, job.plan.options.vectors, job.run)?.search(&mut beam, job.run);
    Ok(outcome.into_result()?.map(|goal| goal.cost))
}

fn widening_beam(job: &Job, course: &Course, width: u32) -> Result<Option<Vec<Jets>>, Halt> {
    let widths = (0..TRIES).map(|doublings| width.saturating_mul(1 << doublings));
    let mut tries = widths.map(|width| fly(job, course, Beam::new(course, width, job.run)?));
    tries.find_map(Result::transpose).transpose()
}

fn fly(
    job: &Job,
    course: &Course,
    mut filter: impl Filter + Send,
) -> Result<Option<Vec<Jets>>, Halt> {
    let mut wave = Wave::new(course, job.plan.options.vectors, job.run)?;
    let goal = wave.search(&mut filter, job.run).into_result()?;
    drop(filter);
    goal.map(|goal| wave.jets_to(&goal, job.run)).transpose()
}

/// `course` with the nearest weights that the wave takes. If wall hits are too dear for it, there
/// are two: one that forbids them, and one that charges as much as it can.
fn wave_courses<'a>(course: &Course<'a>) -> impl Iterator<Item = Course<'a>> {
    const ROUNDED_SIZE: u64 = 4;
    let (step, fuel, wall) = (course.weights.step(), course.weights.fuel(), course.weights.wall());
    let largest = u64::from(step.max(fuel));
    let [step, fuel, wall] = match largest {
        // Only hits cost anything, so any flight without one is a cheapest.
        0 => [1, 0, u32::MAX],
        _ if largest <= Wave::MAX_WEIGHT.into() => [step, fuel, wall],
        _ => [step, fuel, wall]
            .map(|weight| ((u64::from(weight) * ROUNDED_SIZE + largest / 2) / largest) as u32),
    };
    let without_hits =
        (wall > Wave::MAX_WEIGHT && course.walls == Walls::Brake).then_some((0, Walls::Avoid));
    let choices = without_hits.into_iter().chain([(wall.min(Wave::MAX_WEIGHT), course.walls)]);
    choices.filter_map(move |(wall, walls)| {
        let (weights, _) = Weights::new(step, fuel, wall).ok()?.in_lowest_terms();
        Some(Course { weights, walls, ..course.clone() })
    })
}
