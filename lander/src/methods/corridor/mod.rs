//! The wave, kept to a beam or to a tube.

mod filters;
mod prices;
mod repair;
mod stretches;

use engine::layered::KeepAll;
use engine::{Cost, Halt};

use self::filters::fly;
pub use self::prices::width_like;
use self::prices::{are_hits_prohibitive, wave_courses};
pub use self::repair::{Effort, repair};
pub use self::stretches::{is_wave_enough, narrow_tube, tube_radius};
use super::Task;
use super::task::Flown;
use crate::model::Course;
use crate::wave::Wave;
use crate::world::{Flight, Jets, Weights};

/// How many times a beam that dies out is tried, each twice as wide.
const TRIES: u32 = 3;

/// Flies `order` in a beam, which widens if it dies out.
pub fn beam(task: &Task, order: &[usize], width: u32) -> Result<Option<Vec<Jets>>, Halt> {
    let (course, mut flights) = (task.course(order), Vec::new());
    for rounded in wave_courses(&course) {
        flights.extend(widening_beam(task, &rounded, width)?);
        if are_hits_prohibitive(course.weights) && !flights.is_empty() {
            break;
        }
    }
    Ok(flights.into_iter().min_by_key(|jets| course.costs_along(jets).last().map(|(_, cost)| cost)))
}

/// Searches around `flight`.
pub fn tube(task: &Task, flight: &Flight, width: u32) -> Result<Option<Vec<Jets>>, Halt> {
    let Flown { course, _memory, .. } = task.flown(flight)?;
    for course in wave_courses(&course) {
        let states = course.costs_along(flight.jets());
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
