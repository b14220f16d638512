//! Proofs by the wave.

use engine::anytime::{Context, Solution};
use engine::layered::KeepAll;
use engine::team::Whole;
use engine::{Cost, Halt};

use super::verdict::{conclude, rebounded};
use crate::bounds::{Jumps, Legs, RowClimbs, StepBound, Tours, legs_by_climbs};
use crate::methods::Task;
use crate::model::{Course, Stages};
use crate::wave::{Pruning, TileClimbs, Wave};
use crate::world::Jets;

/// With fewer targets to choose among, a pass from the start takes the bound by climbs longer than it saves.
const MANY_TARGETS: usize = 6;

/// Trial limits lie apart by the known cost over this, which makes each about four times the work.
const TRIALS: Cost = 40;

/// A cheapest flight, if one is within `known_cost`.
pub fn pruned(
    task: &Task,
    by_squares: StepBound,
    known_cost: Cost,
    context: &Context<impl Solution>,
) -> Result<Option<Vec<Jets>>, Halt> {
    let Task { mission, weights, run, .. } = *task;
    let Some(stages) = Stages::of(mission) else {
        return by_rising_limits(task, &by_squares, known_cost, context);
    };
    let sharpen = |most_steps| {
        let tours = tours_by_climbs(task, &by_squares, most_steps, context)?;
        climbs(task, &by_squares, tours.as_ref(), most_steps, run.budget().limit() / 2)
    };
    // The budget may decide the pruning, because none changes which flights are the cheapest.
    let pruning = match RowClimbs::most_steps(weights, known_cost).map(sharpen) {
        None | Some(Err(Halt::Memory)) => Pruning::by_squares(by_squares, weights, known_cost),
        Some(climbs) => {
            drop(by_squares);
            Pruning::by_climbs(climbs?, weights, known_cost)
        }
    };
    search(task, &Course::new(mission, stages, weights), Some(pruning), context)
}

/// With many targets, a known flight that has missed a short cut would leave far too many sets of
/// them. So lower limits are tried first, and each that fails raises the bound.
///
/// That bound also tells a resumed proof which limit its saved search was for.
fn by_rising_limits(
    task: &Task,
    by_squares: &StepBound,
    known_cost: Cost,
    context: &Context<impl Solution>,
) -> Result<Option<Vec<Jets>>, Halt> {
    let (&Task { mission, weights, .. }, incumbent) = (task, context.incumbent);
    let most_steps = |cost| RowClimbs::most_steps(weights, cost).ok_or(Halt::StateLimit);
    let tours = tours_by_climbs(task, by_squares, most_steps(known_cost)?, context)?;
    // The last gap is the widest, since the known flight is mostly about the best.
    let below = |trial: Cost| known_cost - (known_cost * (2 * trial + 1)).div_ceil(2 * TRIALS);
    for limit in (1..TRIALS).rev().map(below).chain([known_cost]) {
        if limit < incumbent.lower_bound() {
            continue;
        }
        let climbs = climbs(task, by_squares, tours.as_ref(), most_steps(limit)?, u64::MAX)?;
        let course = &Course::new(mission, climbs.stages().clone(), weights);
        let pruning = Pruning::by_climbs(climbs, weights, limit);
        if let Some(jets) = search(task, course, Some(pruning), context)? {
            return Ok(Some(jets));
        }
        incumbent.raise_bound(limit + 1)?;
    }
    Ok(None)
}

/// The legs that guide the bound by climbs, if it is to be guided.
pub fn guiding_legs(
    task: &Task,
    by_squares: &StepBound,
    most_steps: u16,
) -> Result<Option<Legs>, Halt> {
    let legs = || legs_by_climbs(task.mission.cave(), by_squares, most_steps, task.run);
    (task.mission.choices() >= MANY_TARGETS).then(legs).transpose()
}

fn tours_by_climbs(
    task: &Task,
    by_squares: &StepBound,
    most_steps: u16,
    context: &Context<impl Solution>,
) -> Result<Option<Tours>, Halt> {
    let Some(legs) = guiding_legs(task, by_squares, most_steps)? else { return Ok(None) };
    let tours = Tours::new(by_squares.stops(), legs, task.run)?;
    context
        .incumbent
        .raise_bound(Cost::from(task.weights.step()) * Cost::from(tours.shortest()))?;
    Ok(Some(tours))
}

fn climbs(
    Task { mission, run, .. }: &Task,
    by_squares: &StepBound,
    tours: Option<&Tours>,
    most_steps: u16,
    most_bytes: u64,
) -> Result<TileClimbs, Halt> {
    TileClimbs::new(mission, by_squares, tours, Jumps::WithRunUp, most_steps, most_bytes, run)
}

/// A cheapest flight through `course`, if `pruning` leaves one.
pub fn search(
    task: &Task,
    course: &Course,
    pruning: Option<Pruning>,
    context: &Context<impl Solution>,
) -> Result<Option<Vec<Jets>>, Halt> {
    let raised = |bound| pruning.as_ref().map_or(bound, |pruning| pruning.raised(bound, course));
    context.incumbent.raise_bound(raised(0))?;
    let mut wave =
        Whole { part: Wave::dealt(course, task.options.vectors, task.run)?, team: task.run.team() };
    let outcome = context.search_together(&mut wave, |wave, run| match &pruning {
        Some(pruning) => rebounded(wave.prove(pruning, run), raised),
        None => wave.search(&mut KeepAll, run),
    })?;
    drop(pruning);
    let Some(goal) = conclude(outcome, |goal| goal.cost, context)? else { return Ok(None) };
    let jets = wave.part.jets_to(&goal, context.run);
    jets.or_else(|halt| context.save_at_stop(&halt, Some(&wave)).and(Err(halt))).map(Some)
}
