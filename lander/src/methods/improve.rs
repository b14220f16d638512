//! Window re-optimization of the best flight.

use engine::{Halt, Path, Windows};

use super::task::Flown;
use super::{Options, Task};
use crate::bounds::StepBound;
use crate::model::{Course, FlightSpace, State};
use crate::world::{Flight, Jets, Replay, Weights};

/// The states that a window may reach. It is fixed, since the memory cap must not change a flight.
pub const WINDOW_STATES: usize = 250_000;
/// A longer window that the user asks for gets more states, by the square of its length.
const USUAL_WINDOW: usize = 48;
/// How many free steps count as one unit of fuel, in all windows but the last.
const STEPS_TO_A_JET: u32 = 8;

/// The states that one search of a `window` may reach.
pub fn states_for(options: &Options, window: u32) -> usize {
    let is_users_choice = options.window == Some(window);
    let scale = if is_users_choice { (window as usize).div_ceil(USUAL_WINDOW).pow(2) } else { 1 };
    WINDOW_STATES * scale.min(64)
}

/// Hands each flight on the way to `on_gain`. If `is_hurried`, one may be no gain by the true weights.
pub fn by_windows(
    task: &Task,
    flight: &Flight,
    window: u32,
    is_hurried: bool,
    on_gain: impl Fn(Vec<Jets>) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let weights = if is_hurried { hurried(task.weights) } else { task.weights };
    let Flown { course, states, _memory } = task.flown(flight)?;
    let course = Course { weights, ..course };
    let offer = |path: &Path<State>| on_gain(course.jets_along(&path.states)?);
    // The flight may have used dearer jets than its path needs.
    let jets = course.jets_along(&states)?.into();
    let mut path = Path { cost: weights.of(Replay::of(task.mission, &jets).score), states };
    offer(&path)?;

    let windows = Windows { moves: window as usize, states: states_for(task.options, window) };
    let space = FlightSpace { course: &course, bound: &None::<StepBound> };
    engine::improve(&space, &mut path, windows, task.run, offer)
}

/// The weights with a small price on steps, if they are free and fuel is not. A window then also
/// gains by arriving sooner, which leaves later windows less gravity to burn fuel against.
fn hurried(weights: Weights) -> Weights {
    if weights.step() > 0 || weights.fuel() == 0 {
        return weights;
    }
    let scale = if weights.fuel() < STEPS_TO_A_JET { STEPS_TO_A_JET } else { 1 };
    let [fuel, wall] = [weights.fuel(), weights.wall()].map(|w| (scale * w).min(Weights::MAX));
    Weights::new(fuel / STEPS_TO_A_JET, fuel, wall).unwrap_or(weights)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn free_steps_get_a_price_however_large_the_other_weights() {
        let weights = |[step, fuel, wall]: [u32; 3]| Weights::new(step, fuel, wall).unwrap();
        for (given, expected) in [
            ([0, 1, 5], [1, 8, 40]),
            ([0, 1, Weights::MAX], [1, 8, Weights::MAX]),
            ([0, Weights::MAX, 7], [Weights::MAX / 8, Weights::MAX, 7]),
            ([1, 1, 5], [1, 1, 5]),
            ([0, 0, 1], [0, 0, 1]),
        ] {
            assert_eq!(hurried(weights(given)), weights(expected));
        }
    }
}
