//! The wave, kept to a beam or to a tube.

mod filters;
mod stretches;

use engine::layered::{Filter, KeepAll};
use engine::{Cost, Halt};

pub use self::stretches::{is_wave_enough, narrow_tube, tube_radius};
use super::Task;
use super::task::Flown;
use crate::model::{Course, Walls};
use crate::wave::Wave;
use crate::world::{Flight, Jets, Rules, Weights};

/// How many times a beam that dies out is tried, each twice as wide.
const TRIES: u32 = 3;

/// The width of a beam that is as good as one of `for_steps` squares is for fewest steps. Fuel
/// needs more, since a robot that has just fallen leads by far and has gained nothing.
pub fn width_like(for_steps: u32, weights: Weights, rules: Rules) -> u32 {
    let width = if weights.step() >= weights.fuel() { for_steps } else { 3 * for_steps };
    // Under safe rules the leader may be too fast to survive.
    width + if rules == Rules::Safe { 6 } else { 0 }
}

/// Flies `order` in a beam, which widens if it dies out.
pub fn beam(task: &Task, order: &[usize], width: u32) -> Result<Option<Vec<Jets>>, Halt> {
    wave_courses(&task.course(order))
        .find_map(|course| widening_beam(task, &course, width).transpose())
        .transpose()
}

/// Searches around `flight`.
pub fn tube(task: &Task, flight: &Flight, width: u32) -> Result<Option<Vec<Jets>>, Halt> {
    let Flown { course, states, _memory } = task.flown(flight)?;
    for course in wave_courses(&course) {
        let costs = flight.jets().iter().zip(&states).scan(0, |cost, (&jets, state)| {
            *cost += course.weights.of_step(jets, state.robot.step(jets, course.cave).hit_wall);
            Some(*cost)
        });
        let states = states.iter().copied().zip([0].into_iter().chain(costs));
        if let Some(jets) = fly(task, &course, filters::tube(&course, states, width, task.run)?)? {
            return Ok(Some(jets));
        }
    }
    Ok(None)
}

/// Any flight through `course`, or `None` if there is none at all.
pub fn any_flight(task: &Task, course: &Course, width: u32) -> Result<Option<Vec<Jets>>, Halt> {
    let course = Course { weights: Weights::STEPS, ..course.clone() };
    widening_beam(task, &course, width)?
        .map_or_else(|| fly(task, &course, KeepAll), |jets| Ok(Some(jets)))
}

/// What `course` costs in a beam that does not widen, by the nearest weights that the wave takes.
pub fn trial(task: &Task, course: &Course, for_steps: u32) -> Result<Option<Cost>, Halt> {
    let width = width_like(for_steps, task.weights, task.mission.rules());
    let Some(course) = wave_courses(course).next() else { return Ok(None) };
    let mut beam = filters::beam(&course, width, task.run)?;
    let outcome = Wave::new(&course, task.options.vectors, task.run)?.search(&mut beam, task.run);
    Ok(outcome.into_result()?.map(|goal| goal.cost))
}

fn widening_beam(task: &Task, course: &Course, width: u32) -> Result<Option<Vec<Jets>>, Halt> {
    let widths = (0..TRIES).map(|doublings| width.saturating_mul(1 << doublings));
    let mut tries = widths.map(|width| fly(task, course, filters::beam(course, width, task.run)?));
    tries.find_map(Result::transpose).transpose()
}

fn fly(
    task: &Task,
    course: &Course,
    mut filter: impl Filter + Send,
) -> Result<Option<Vec<Jets>>, Halt> {
    let mut wave = Wave::new(course, task.options.vectors, task.run)?;
    let goal = wave.search(&mut filter, task.run).into_result()?;
    drop(filter);
    goal.map(|goal| wave.jets_to(&goal, task.run)).transpose()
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
