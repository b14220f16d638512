//! What the weights mean for a corridor: its width, and the nearest that the wave can search by.

use crate::model::{Course, Walls};
use crate::wave::Wave;
use crate::world::{Rules, Weights};

/// The width of a beam that is as good as one of `for_steps` squares is for fewest steps. Fuel
/// needs more, since a robot that has just fallen leads by far and has gained nothing.
pub fn width_like(for_steps: u32, weights: Weights, rules: Rules) -> u32 {
    let width = if weights.step() >= weights.fuel() { for_steps } else { 3 * for_steps };
    // Under safe rules the leader may be too fast to survive.
    width + if rules == Rules::Safe { 6 } else { 0 }
}

/// Whether a wall hit costs more than the wave can charge.
pub fn are_hits_prohibitive(weights: Weights) -> bool {
    weights.wall() > Wave::MAX_WEIGHT * weights.step().max(weights.fuel())
}

/// `course` with the nearest weights that the wave takes. If wall hits are dear, there are two: one
/// that forbids them, and one that charges as much as it can. The second alone would let a leader
/// that is about to hit a wall crowd out the robots that are not.
pub fn wave_courses<'a>(course: &Course<'a>) -> impl Iterator<Item = Course<'a>> {
    const ROUNDED_SIZE: u64 = 4;
    const DEAR: u32 = 8;
    let (step, fuel, wall) = (course.weights.step(), course.weights.fuel(), course.weights.wall());
    let largest = u64::from(step.max(fuel));
    let [step, fuel, wall] = match largest {
        // Only hits cost anything, so any flight without one is a cheapest.
        0 => [1, 0, u32::MAX],
        _ if largest <= Wave::MAX_WEIGHT.into() => [step, fuel, wall],
        _ => [step, fuel, wall]
            .map(|weight| ((u64::from(weight) * ROUNDED_SIZE + largest / 2) / largest) as u32),
    };
    let without_hits = (wall >= (DEAR * step.max(fuel)).min(Wave::MAX_WEIGHT + 1)
        && course.walls == Walls::Brake)
        .then_some((0, Walls::Avoid));
    let choices = without_hits.into_iter().chain([(wall.min(Wave::MAX_WEIGHT), course.walls)]);
    choices.filter_map(move |(wall, walls)| {
        let (weights, _) = Weights::new(step, fuel, wall).ok()?.in_lowest_terms();
        Some(Course { weights, walls, ..course.clone() })
    })
}
