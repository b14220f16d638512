//! The search of every state that could lead to a cheapest flight.

mod reach;
mod scope;
mod size;
mod verdict;
mod waves;

use engine::anytime::{Context, Solution};
use engine::store::PackedStore;
use engine::team::Whole;
use engine::{Cost, Halt, Path, Run};

use self::scope::{bounds_steps, packs_by_climbs};
pub use self::scope::{most_targets, work};
pub use self::size::{
    INDEX_BYTES, RETIRED_BYTES, SQUARE_BYTES, Size, distances_bytes, frontier_bytes,
};
use self::verdict::{conclude, rebounded};
use super::ranking::{Ranking, state_count};
use super::{NoFlight, Store, Task};
use crate::bounds::{Jumps, RowClimbs, StepBound};
use crate::model::{Course, FlightSpace, Stage, Stages, StepsToGo, Stops};
use crate::scan::{Prices, Scan, Setting};
use crate::world::{Jets, Replay, Score, Weights};

/// A cheapest flight, or the proof that there is none. It prunes by the score of a `known`
/// flight. Its bounds go to `context` as they rise.
pub fn prove(
    task: &Task,
    store: Store,
    known: Option<Score>,
    context: &Context<impl Solution>,
) -> Result<Result<Vec<Jets>, NoFlight>, Halt> {
    let Task { mission, weights, run, .. } = *task;
    if mission.choices() > most_targets(store, weights) {
        return Err(Halt::StateLimit);
    }
    let stops = Stops::of(mission).ok_or(Halt::StateLimit)?;
    let bound =
        bounds_steps(store, weights).then(|| StepBound::through(&stops, mission.cave(), run));
    let bound = bound.transpose()?;
    let steps = bound.as_ref().map_or(0, |bound| bound.steps_to_go(Stage::FIRST, mission.base()));
    context.incumbent.raise_bound(Cost::from(weights.step()) * Cost::from(steps))?;

    let known_cost = known.map(|score| weights.of(score));
    let most_steps = known_cost.and_then(|cost| RowClimbs::most_steps(weights, cost));
    let whole = || {
        let stages = Stages::of(mission).ok_or(Halt::StateLimit);
        stages.map(|stages| Course::new(mission, stages, weights))
    };
    let jets = match (store, bound, most_steps.filter(|_| packs_by_climbs(mission, weights))) {
        (Store::Bits | Store::Auto, Some(bound), _) if let Some(cost) = known_cost => {
            waves::pruned(task, bound, cost, context)
        }
        (Store::Bits | Store::Auto, bound, _) => {
            drop(bound);
            waves::search(task, &whole()?, None, context)
        }
        (Store::Scan, bound, _) => by_scan(task, &whole()?, bound.as_ref(), known, context),
        (Store::Packed, Some(bound), Some(most_steps)) => {
            // A saved queue is in the order of this very bound.
            let climbs =
                RowClimbs::new(mission, &bound, None, Jumps::Any, most_steps, u64::MAX, run)?;
            drop(bound);
            by_states(&FlightSpace { course: &whole()?, bound: &climbs }, store, context)
        }
        (_, bound, _) => {
            by_states(&FlightSpace { course: &whole()?, bound: &bound }, store, context)
        }
    };
    Ok(jets?.ok_or(match mission.targets() {
        &[target] => NoFlight::Target(target),
        _ => NoFlight::Exhausted,
    }))
}

fn by_states(
    space: &FlightSpace<impl StepsToGo>,
    store: Store,
    context: &Context<impl Solution>,
) -> Result<Option<Vec<Jets>>, Halt> {
    let outcome = if store == Store::Hash {
        engine::solve(space, context.run)
    } else {
        let mut store = PackedStore::new(space, context.run);
        context.search(&mut store, |store, run| store.search(space, run))?
    };
    let path = conclude(outcome, |path| path.cost, context)?;
    path.map(|Path { states, .. }| space.course.jets_along(&states)).transpose()
}

fn by_scan(
    task: &Task,
    course: &Course,
    bound: Option<&StepBound>,
    known: Option<Score>,
    context: &Context<impl Solution>,
) -> Result<Option<Vec<Jets>>, Halt> {
    let (run, vectors) = (task.run, task.options.vectors);
    // A scan needs a limit, so with no flight to give one it first looks for the shortest.
    let Some(known) = known else {
        let (prices, limit) = (Prices::from(Weights::STEPS), state_count(task));
        let mut scan = Scan::new(
            Setting {
                course,
                prices,
                limit,
                remaining_cost: &|_, _| 0,
                rows: Setting::ALL_ROWS,
                vectors,
            },
            run,
        )?;
        let Some(_) = scan.search(run).into_result()? else { return Ok(None) };
        let known = Replay::of(task.mission, &scan.jets(run)?.into()).score;
        drop(scan);
        return by_scan(task, course, bound, Some(known), context);
    };
    let Ranking { prices, unit, limit, rows } = Ranking::new(task, known)?;
    let remaining_cost = &|stage, square| {
        let steps = bound.map_or(0, |bound| bound.steps_to_go(stage, square));
        prices.step.saturating_mul(steps.into())
    };
    let part = Scan::dealt(Setting { course, prices, limit, remaining_cost, rows, vectors }, run)?;
    let mut scan = Whole { part, team: run.team() };
    let advance = |scan: &mut Scan, run: &Run| rebounded(scan.search(run), |bound| bound / unit);
    let outcome = context.search_together(&mut scan, advance)?;
    conclude(outcome, |cost| cost / unit, context)?
        .ok_or(Halt::Contract("the proof missed a known flight"))?;
    let save = |halt| context.save_at_stop(&halt, Some(&scan)).and(Err(halt));
    scan.part.jets(run).or_else(save).map(Some)
}
