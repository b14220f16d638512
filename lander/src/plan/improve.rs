//! Window re-optimization of the best flight.

use engine::{Halt, Path, Windows};

use super::job::Flown;
use super::{Job, Progress};
use crate::space::{FlightSpace, NoBound, State};

/// The states that a window may reach. It is fixed, since the memory cap must not change a flight.
pub const WINDOW_STATES: usize = 250_000;
/// Longer windows get more states, by the square of their length.
const USUAL_WINDOW: usize = 48;

pub fn by_windows(job: &Job, progress: &Progress, window: u32) -> Result<(), Halt> {
    let Some(flight) = &progress.flight else { return Ok(()) };
    let Flown { course, states } = job.flown(flight);
    let offer = |path: &Path<State>| {
        job.record.offer(course.jets_through(path.states.iter().map(|state| state.robot))?)
    };
    // The flight may have used dearer jets than its path needs.
    let jets = course.jets_through(states.iter().map(|state| state.robot))?.into();
    let mut path = Path { cost: job.cost_of(&jets), states };
    offer(&path)?;

    let moves = (window as usize).min(path.states.len());
    let is_users_choice = job.plan.options.window == Some(window);
    let scale = if is_users_choice { moves.div_ceil(USUAL_WINDOW).pow(2) } else { 1 };
    let windows = Windows { moves, states: WINDOW_STATES.saturating_mul(scale) };
    engine::improve(
        &FlightSpace { course: &course, bound: &NoBound },
        &mut path,
        windows,
        job.run,
        offer,
    )
}
