//! The search of every state that could lead to a cheapest flight.

mod size;

use engine::anytime::{Context, Solution};
use engine::layered::KeepAll;
use engine::store::PackedStore;
use engine::{Cost, Halt, Outcome, Path};

pub use self::size::{Size, tiles_within};
use super::ranking::{Ranking, state_count};
use super::{NoFlight, Store, Task};
use crate::bounds::{ClimbBound, StepBound};
use crate::model::{Course, FlightSpace, Stage, Stages, StepsToGo};
use crate::scan::{Prices, Scan, Setting};
use crate::wave::{Pruning, Wave};
use crate::world::{Jets, Mission, Replay, Score, Weights};

/// Up to this work, the packed store makes a table of climbs: about 100 MiB at most.
const CLIMB_TABLE_WORK: u64 = 100_000;

/// The open squares times the sets of targets, if there can be an exact search.
pub fn work(mission: &Mission) -> Option<u64> {
    let targets = mission.targets().len();
    (targets <= Stages::MAX_UNORDERED).then(|| (mission.cave().open_squares() as u64) << targets)
}

/// Whether a proof bounds the steps to go. Where fuel alone counts, that is not worth its memory.
pub fn bounds_steps(weights: Weights) -> bool {
    weights.step() > 0 || weights.fuel() == 0
}

/// Whether a proof on the packed store makes a table of climbs, which cannot spill.
pub fn packs_by_climbs(mission: &Mission, weights: Weights) -> bool {
    weights.step() > 0 && work(mission).is_some_and(|work| work <= CLIMB_TABLE_WORK)
}

/// A cheapest flight, or the proof that there is none. It prunes by the score of a `known`
/// flight. Its bounds go to `context` as they rise.
pub fn prove(
    task: &Task,
    store: Store,
    known: Option<Score>,
    context: &Context<impl Solution>,
) -> Result<Result<Vec<Jets>, NoFlight>, Halt> {
    let Task { mission, weights, run, .. } = *task;
    let stages = Stages::any_order(mission).ok_or(Halt::StateLimit)?;
    let course = &Course::new(mission, stages, weights);
    let bound = bounds_steps(weights).then(|| StepBound::new(course, run)).transpose()?;
    let steps = bound.as_ref().map_or(0, |bound| bound.steps_to_go(Stage::FIRST, mission.base()));
    context.incumbent.raise_bound(Cost::from(weights.step()) * Cost::from(steps))?;

    let known_cost = known.map(|score| weights.of(score));
    let most_steps = known_cost.and_then(|cost| ClimbBound::<1>::most_steps(course, cost));
    let jets = match (store, bound, most_steps.filter(|_| packs_by_climbs(mission, weights))) {
        (Store::Bits | Store::Auto, bound, _) => {
            let pruning = (bound.zip(known_cost))
                .map(|(bound, cost)| Pruning::new(course, bound, cost).sharpened(course, run));
            by_wave(Wave::new(course, task.options.vectors, run)?, pruning.transpose()?, context)
        }
        (Store::Scan, bound, _) => by_scan(task, course, bound.as_ref(), known, context),
        (Store::Packed, Some(bound), Some(most_steps)) => {
            let climbs = ClimbBound::<1>::new(course, &bound, most_steps, u64::MAX, run)?;
            drop(bound);
            by_states(&FlightSpace { course, bound: &climbs }, store, context)
        }
        (_, bound, _) => by_states(&FlightSpace { course, bound: &bound }, store, context),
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

fn by_wave(
    mut wave: Wave,
    pruning: Option<Pruning>,
    context: &Context<impl Solution>,
) -> Result<Option<Vec<Jets>>, Halt> {
    let outcome = context.search(&mut wave, |wave, run| match &pruning {
        Some(pruning) => wave.prove(pruning, run),
        None => wave.search(&mut KeepAll, run),
    })?;
    drop(pruning);
    let Some(goal) = conclude(outcome, |goal| goal.cost, context)? else { return Ok(None) };
    let save = |halt| context.save_at_stop(&halt, Some(&wave)).and(Err(halt));
    wave.jets_to(&goal, context.run).or_else(save).map(Some)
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
    let mut scan =
        Scan::new(Setting { course, prices, limit, remaining_cost, rows, vectors }, run)?;
    let outcome = context.search(&mut scan, |scan, run| match scan.search(run) {
        Outcome::Stopped { reason, lower_bound } => {
            Outcome::Stopped { reason, lower_bound: lower_bound / unit }
        }
        outcome => outcome,
    })?;
    conclude(outcome, |cost| cost / unit, context)?
        .ok_or(Halt::Contract("the proof missed a known flight"))?;
    let save = |halt| context.save_at_stop(&halt, Some(&scan)).and(Err(halt));
    scan.jets(run).or_else(save).map(Some)
}

/// Raises the bound to where a complete search has ended.
fn conclude<T>(
    outcome: Outcome<T>,
    cost: impl Fn(&T) -> Cost,
    context: &Context<impl Solution>,
) -> Result<Option<T>, Halt> {
    match &outcome {
        Outcome::Solved(found) => context.incumbent.raise_bound(cost(found))?,
        Outcome::Stopped { lower_bound, .. } => context.incumbent.raise_bound(*lower_bound)?,
        Outcome::Impossible => {}
    }
    outcome.into_result()
}
