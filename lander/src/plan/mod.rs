//! The methods that find flights.
//!
//! A [`Plan`] lists phases. Each reads the [`Progress`] of those before it, and puts what it finds
//! in the [`Record`].

mod corridor;
mod exact;
mod improve;
mod job;
mod options;
mod packed_tube;
mod pilot;
mod record;
mod rough;
mod schedule;
mod survey;
mod tour;

use engine::{Halt, Run};

use self::job::{Job, Progress};
pub use self::options::{Method, Options, Store};
pub use self::record::{Best, NoFlight, Record};
use self::schedule::Phase;
pub use self::schedule::{Plan, PlanError};
use crate::world::Mission;

/// Searches as `plan` says. All that it finds is in `record`, also if it stops early.
///
/// ```
/// use lander::plan::{Options, Plan, Record, solve};
/// use lander::world::{Mission, Weights};
///
/// let mission: Mission = "4 1\nO  +".parse()?;
/// let plan = Plan::new(&mission, Weights::STEPS, Options::default())?;
/// let record = Record::new(&mission, Weights::STEPS);
/// solve(&mission, &plan, &record, &engine::Run::default())?;
/// assert!(record.is_optimal());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(mission: &Mission, plan: &Plan, record: &Record, run: &Run) -> Result<(), Halt> {
    let job = Job::new(mission, plan, record, run);
    let mut progress = Progress::default();
    if let Some(flight) = &plan.options.from {
        record.offer(flight.jets().to_vec())?;
        progress.order = job.order_of(flight);
    }
    run.install(|| {
        for phase in plan.phases() {
            if record.no_flight().is_some() || (record.is_optimal() && phase != Phase::Prove) {
                break;
            }
            progress.flight = record.best().map(|best| best.flight);
            plan.method_of(phase).inspect(|&method| record.set_method(method));
            run_phase(phase, &job, &mut progress)?;
            if phase == Phase::Prove {
                break;
            }
        }
        Ok(())
    })
}

fn run_phase(phase: Phase, job: &Job, progress: &mut Progress) -> Result<(), Halt> {
    match phase {
        Phase::Survey => survey::survey(job),
        Phase::EstimateOrder => tour::estimate_order(job, progress),
        Phase::Rough => rough::fly(job, &progress.order),
        Phase::MeasureLegs => tour::measure_legs(job, progress),
        Phase::ChooseOrder { round } => tour::choose_order(job, progress, round),
        Phase::Beam { width } => corridor::beam(job, progress, width),
        Phase::Tube { width } => corridor::tube(job, progress, width),
        Phase::PackedTube { width } => packed_tube::refly(job, progress, width),
        Phase::Improve { window } => improve::by_windows(job, progress, window),
        Phase::Prove => exact::prove(job, progress),
    }
}
