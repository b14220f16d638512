//! The search of every state that could lead to a cheaper flight.

use engine::layered::KeepAll;
use engine::store::{HashStore, PackedStore};
use engine::{Cost, Halt, Outcome, Path, best_first};

use super::{Job, NoFlight, Store};
use crate::space::{Course, FlightSpace, Stages, State, StepBound, StepsToGo, Wave};

/// Finds a cheapest flight, or proves that there is none.
pub fn prove(job: &Job, stages: Stages) -> Result<(), Halt> {
    let Job { mission, plan, record, run } = *job;
    let course = Course::new(mission, stages, plan.weights);
    let bound = StepBound::new(&course, run)?;
    if let Some(target) = bound.stop_cut_off_from(mission.base()) {
        record.prove_no_flight(NoFlight::Target(target));
        return Ok(());
    }
    let steps = bound.steps_to_go(course.start_state().stage, mission.base());
    record.raise_bound(Cost::from(steps) * Cost::from(plan.weights.step()));

    let space = FlightSpace { course: &course, bound: &bound };
    let path = match plan.options.store {
        Store::Hash => best_first(&space, &mut HashStore::new(run), run),
        Store::Packed => best_first(&space, &mut PackedStore::new(&space, run), run),
        Store::Bits | Store::Auto => {
            let mut wave = Wave::new(&course, plan.options.vectors, run)?;
            let Some(goal) = conclude(job, wave.search(&mut KeepAll, run))? else { return Ok(()) };
            record.raise_bound(goal.cost);
            return record.offer(wave.jets_to(&goal, run)?);
        }
    };
    let Some(Path { states, cost }) = conclude(job, path)? else { return Ok(()) };
    record.raise_bound(cost);
    record.offer(course.jets_through(states.iter().map(|state: &State| state.robot))?)
}

/// Records what a complete search has proven by failing or by getting as far as it did.
fn conclude<T>(job: &Job, outcome: Outcome<T>) -> Result<Option<T>, Halt> {
    match (&outcome, job.mission.targets()) {
        (Outcome::Solved(_), _) => {}
        (Outcome::Impossible, &[target]) => job.record.prove_no_flight(NoFlight::Target(target)),
        (Outcome::Impossible, _) => job.record.prove_no_flight(NoFlight::Exhausted),
        (Outcome::Stopped { lower_bound, .. }, _) => job.record.raise_bound(*lower_bound),
    }
    outcome.into_result()
}
