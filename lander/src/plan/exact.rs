//! The search of every state that could lead to a cheapest flight.

use engine::layered::KeepAll;
use engine::store::{HashStore, PackedStore};
use engine::{Cost, Halt, Outcome, Path, best_first};

use super::{Job, NoFlight, Progress, Store};
use crate::space::{Course, FlightSpace, Proof, Stages, StepBound, StepsToGo, Wave};

/// Finds a cheapest flight, or proves that there is none.
pub fn prove(job: &Job, progress: &Progress) -> Result<(), Halt> {
    let Job { mission, plan, record, run, .. } = *job;
    let stages = Stages::any_order(mission).ok_or(Halt::StateLimit)?;
    let course = Course::new(mission, stages, plan.weights);
    let step_cost = Cost::from(plan.weights.step());
    // Where steps are free the bound is 0, and not worth its memory.
    let bound = (step_cost > 0).then(|| StepBound::new(&course, run)).transpose()?;
    record.raise_bound(
        step_cost * Cost::from(bound.steps_to_go(course.start_state().stage, mission.base())),
    );

    let space = FlightSpace { course: &course, bound: &bound };
    let path = match plan.store {
        Store::Hash => best_first(&space, &mut HashStore::new(run), run),
        Store::Packed => {
            let mut store = PackedStore::new(&space, run);
            job.saver.search(job, progress, &mut store, |store, run| best_first(&space, store, run))
        }
        Store::Bits | Store::Auto => return prove_by_wave(job, progress, &course, bound),
    };
    let Some(Path { states, cost }) = conclude(job, path)? else { return Ok(()) };
    record.raise_bound(cost);
    record.offer(course.jets_along(&states)?)
}

fn prove_by_wave(
    job: &Job,
    progress: &Progress,
    course: &Course,
    bound: Option<StepBound>,
) -> Result<(), Halt> {
    let step_cost = course.weights.step().into();
    let known_cost = progress.flight.as_ref().map(|flight| job.cost_of(flight));
    let mut wave = Wave::new(course, job.plan.options.vectors, job.run)?;
    let outcome = job.saver.search(job, progress, &mut wave, |wave, run| {
        match bound.as_ref().zip(known_cost) {
            Some((bound, known_cost)) => {
                wave.search(&mut Proof { bound, step_cost, known_cost }, run)
            }
            None => wave.search(&mut KeepAll, run),
        }
    });
    drop(bound);
    let Some(goal) = conclude(job, outcome)? else { return Ok(()) };
    job.record.raise_bound(goal.cost);
    match wave.jets_to(&goal, job.run) {
        Ok(jets) => job.record.offer(jets),
        Err(stop) if stop.is_resumable() => {
            job.saver.save_search(job, progress, &wave).and(Err(stop))
        }
        Err(failure) => Err(failure),
    }
}

/// Records what a complete search has proven by failing, or by getting as far as it did.
fn conclude<T>(job: &Job, outcome: Outcome<T>) -> Result<Option<T>, Halt> {
    match (&outcome, job.mission.targets()) {
        (Outcome::Solved(_), _) => {}
        (Outcome::Impossible, _) if job.record.best().is_some() => {
            return Err(Halt::Contract("the proof missed a known flight"));
        }
        (Outcome::Impossible, &[target]) => job.record.prove_no_flight(NoFlight::Target(target)),
        (Outcome::Impossible, _) => job.record.prove_no_flight(NoFlight::Exhausted),
        (Outcome::Stopped { lower_bound, .. }, _) => job.record.raise_bound(*lower_bound),
    }
    outcome.into_result()
}
