//! Window re-optimization of the best flight.

use engine::{Halt, Path, Windows};

use super::job::Flown;
use super::{Job, Plan, Progress};
use crate::space::{Course, FlightSpace, NoBound, State};
use crate::world::{Replay, Weights};

/// The states that a window may reach. It is fixed, since the memory cap must not change a flight.
pub const WINDOW_STATES: usize = 250_000;
/// A longer window that the user asks for gets more states, by the square of its length.
const USUAL_WINDOW: usize = 48;

/// The states that one search of a `window` may reach.
pub fn states_for(plan: &Plan, window: u32) -> usize {
    let is_users_choice = plan.options.window == Some(window);
    let scale = if is_users_choice { (window as usize).div_ceil(USUAL_WINDOW).pow(2) } else { 1 };
    WINDOW_STATES * scale.min(64)
}

/// Searches by `weights`. The record keeps only what is a gain by the plan's own.
pub fn by_windows(
    job: &Job,
    progress: &Progress,
    window: u32,
    weights: Weights,
) -> Result<(), Halt> {
    let Some(flight) = &progress.flight else { return Ok(()) };
    let Flown { course, states, _memory } = job.flown(flight)?;
    let course = Course { weights, ..course };
    let offer = |path: &Path<State>| {
        job.record.offer(course.jets_along(&path.states)?)?;
        job.saver.save_if_due(job, progress)
    };
    // The flight may have used dearer jets than its path needs.
    let jets = course.jets_along(&states)?.into();
    let mut path = Path { cost: weights.of(Replay::of(job.mission, &jets).score), states };
    offer(&path)?;

    let windows = Windows { moves: window as usize, states: states_for(job.plan, window) };
    engine::improve(
        &FlightSpace { course: &course, bound: &NoBound },
        &mut path,
        windows,
        job.run,
        offer,
    )
}
