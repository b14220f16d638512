//! The search of every state that could lead to a cheapest flight.

use engine::layered::KeepAll;
use engine::store::PackedStore;
use engine::{Cost, Halt, Outcome, Path, best_first};

use super::{Job, NoFlight, Progress, Store};
use crate::space::{
    ClimbBound, Course, FlightSpace, Proof, Stage, Stages, StepBound, StepsToGo, Wave,
};

/// Finds a cheapest flight, or proves that there is none.
pub fn prove(job: &Job, progress: &Progress) -> Result<(), Halt> {
    let Job { mission, plan, record, run, .. } = *job;
    let stages = Stages::any_order(mission).ok_or(Halt::StateLimit)?;
    let course = Course::new(mission, stages, plan.weights);
    let step_cost = Cost::from(plan.weights.step());
    // Where steps are free the bound is 0, and not worth its memory.
    let bound = (step_cost > 0).then(|| StepBound::new(&course, run)).transpose()?;
    let steps = bound.as_ref().map_or(0, |bound| bound.steps_to_go(Stage::FIRST, mission.base()));
    record.raise_bound(step_cost * Cost::from(steps));

    let known_cost = progress.flight.as_ref().map(|flight| job.cost_of(flight));
    let most_steps = known_cost.and_then(|cost| ClimbBound::<1>::most_steps(&course, cost));
    let most_steps = most_steps.filter(|_| plan.packs_by_climbs());
    match (plan.store, bound, most_steps) {
        (Store::Bits | Store::Auto, bound, _) => {
            let proof = bound
                .zip(known_cost)
                .map(|(bound, cost)| Proof::new(&course, bound, cost).sharpened(&course, run));
            prove_by_wave(job, progress, &course, proof.transpose()?)
        }
        (Store::Packed, Some(bound), Some(most_steps)) => {
            let climbs = ClimbBound::<1>::new(&course, &bound, most_steps, u64::MAX, run)?;
            drop(bound);
            prove_by_states(job, progress, &FlightSpace { course: &course, bound: &climbs })
        }
        (_, bound, _) => {
            prove_by_states(job, progress, &FlightSpace { course: &course, bound: &bound })
        }
    }
}

fn prove_by_states(
    job: &Job,
    progress: &Progress,
    space: &FlightSpace<impl StepsToGo>,
) -> Result<(), Halt> {
    let outcome = if job.plan.store == Store::Hash {
        engine::solve(space, job.run)
    } else {
        let mut store = PackedStore::new(space, job.run);
        job.saver.search(job, progress, &mut store, |store, run| best_first(space, store, run))
    };
    let Some(Path { states, cost }) = conclude(job, outcome)? else { return Ok(()) };
    job.record.raise_bound(cost);
    job.record.offer(space.course.jets_along(&states)?)
}

fn prove_by_wave(
    job: &Job,
    progress: &Progress,
    course: &Course,
    proof: Option<Proof>,
) -> Result<(), Halt> {
    let mut wave = Wave::new(course, job.plan.options.vectors, job.run)?;
    let outcome = job.saver.search(job, progress, &mut wave, |wave, run| match &proof {
        Some(proof) => wave.prove(proof, run),
        None => wave.search(&mut KeepAll, run),
    });
    drop(proof);
    let Some(goal) = conclude(job, outcome)? else { return Ok(()) };
    job.record.raise_bound(goal.cost);
    match wave.jets_to(&goal, job.run) {
        Ok(jets) => job.record.offer(jets),
        Err(stop) if stop.is_resumable() => {
            job.saver.save_search(job, progress, &wave).and(Err(stop))
        }
        Err(failure) => {
            if failure.is_shortage() {
                let _the_last_checkpoint_stays = job.saver.save_search(job, progress, &wave);
            }
            Err(failure)
        }
    }
}

/// Records what a complete search has proven by failing, or by getting as far as it did.
fn conclude<T>(job: &Job, outcome: Outcome<T>) -> Result<Option<T>, Halt> {
    match (&outcome, job.mission.targets()) {
        (Outcome::Solved(_), _) => {}
        (Outcome::Impossible | Outcome::Stopped { reason: Halt::Filtered, .. }, _)
            if job.record.best().is_some() =>
        {
            return Err(Halt::Contract("the proof missed a known flight"));
        }
        (Outcome::Impossible, &[target]) => job.record.prove_no_flight(NoFlight::Target(target)),
        (Outcome::Impossible, _) => job.record.prove_no_flight(NoFlight::Exhausted),
        (Outcome::Stopped { lower_bound, .. }, _) => job.record.raise_bound(*lower_bound),
    }
    outcome.into_result()
}
