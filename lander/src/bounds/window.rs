//! A course as a problem for window re-optimization.

use engine::{DEAD_END, Estimate, Halt, Improvable, Run};

use super::axis::AxisBound;
use super::{Corners, Distances, fuel};
use crate::model::{FlightSpace, State, StepsToGo};
use crate::world::Score;

/// For courses whose stops come in order. Each window has its own bound, in place of the space's.
impl<B: StepsToGo> Improvable for FlightSpace<'_, B> {
    /// The steps are the most of those round the stone by way of the window's stops, and those that
    /// either axis needs to come to the right place at the right speed. The fuel is the most of
    /// what the axes need, and what the length of the way takes.
    fn remaining_cost_in(
        &self,
        window: &[State],
        run: &Run,
    ) -> Result<impl Fn(&State) -> Estimate, Halt> {
        let (course, first, last) = (self.course, window[0].stage, window[window.len() - 1]);
        let is_last = last.stage == course.stages.done();
        let stops = course.stages.stops_between(first, last.stage);
        let goals = stops.iter().copied().chain((!is_last).then(|| last.robot.position.square()));

        // For each stage, the way to its goal and the steps from there on.
        let mut legs: Vec<(Distances, u32)> = Vec::new();
        for goal in goals.rev() {
            let after = legs.last().map_or(0, |(next, after)| {
                next.from_touch_of(goal, course.cave).saturating_add(*after)
            });
            let is_far = |_: &_, distance, _: &mut _| distance as usize >= window.len();
            legs.push((Distances::until(goal, course.cave, Corners::Cut, run, is_far)?, after));
        }
        legs.reverse();
        let axes = (!is_last).then(|| AxisBound::to(last.robot));
        let counts_fuel = !is_last && course.weights.fuel() > 0;

        Ok(move |&State { robot, stage }: &State| {
            let Some((leg, after)) = legs.get(usize::from(stage.0.wrapping_sub(first.0))) else {
                return Estimate::at_least(if stage <= last.stage { 0 } else { DEAD_END });
            };
            let effort = axes.as_ref().map(|axes| axes.from(robot)).unwrap_or_default();
            let moves = leg.from(robot.position.square()).saturating_add(*after);
            // Only the way straight to the last square gives away no more than one touch.
            let straight = if stage == last.stage { moves } else { 0 };
            let by_length =
                if counts_fuel { fuel::between(robot, last.robot, straight) } else { 0 };
            let steps = u64::from(moves.max(effort.steps.into()));
            let fuel = u64::from(by_length.max(effort.fuel.into()));
            // With no wall to help, all that gravity adds in those steps must be taken off by jets.
            let (from, to) = (robot.velocity, last.robot.velocity);
            let half_jets = steps.saturating_add_signed((from.y - to.y).into())
                + u64::from(from.x.abs_diff(to.x));
            let cost = |steps, fuel| course.weights.of(Score { steps, fuel, wall_hits: 0 });
            Estimate { bound: cost(steps, fuel), guess: cost(2 * steps, half_jets.max(2 * fuel)) }
        })
    }
}
