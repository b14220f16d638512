//! The methods that find flights.
//!
//! A [`Plan`] lists phases. Each reads what those before it have left, and puts what it finds
//! in the [`Record`].

mod checkpoint;
mod corridor;
mod exact;
mod improve;
mod job;
mod needs;
mod options;
mod packed_tube;
mod pilot;
mod record;
mod rough;
mod saver;
mod schedule;
mod survey;
mod tour;

use std::sync::OnceLock;

use engine::{Halt, Run};

pub use self::checkpoint::{Checkpoint, CheckpointError};
use self::job::{Job, Progress};
pub use self::needs::{Extent, Needs};
pub use self::options::{Method, Options, Store};
pub use self::record::{Best, NoFlight, Record};
pub use self::saver::{CheckpointSink, Saver};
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
    solve_and_save(mission, plan, record, run, &Saver::none())
}

/// Like [`solve`], but it goes on from `saver`'s checkpoint if there is one, and writes new ones.
pub fn solve_and_save(
    mission: &Mission,
    plan: &Plan,
    record: &Record,
    run: &Run,
    saver: &Saver,
) -> Result<(), Halt> {
    if !record.is_for(mission, plan.given_weights) || !plan.suits(mission) {
        return Err(Halt::Contract(
            "the plan and the record are not for one mission and its weights",
        ));
    }
    let job = Job { mission, plan, record, run, saver, gaps: OnceLock::new() };
    let mut progress = saver.resume(&job)?.unwrap_or_default();
    if let (Some(flight), 0) = (&plan.options.from, progress.phases_done) {
        record.offer(flight.jets().to_vec())?;
        progress.order = job.order_of(flight);
    }
    if progress.is_finished {
        return Ok(());
    }
    let ended = run.install(|| run_phases(&job, &mut progress));
    match (ended, saver.save(&job, &progress)) {
        (Err(failure), _) if !failure.is_resumable() => Err(failure),
        (ended, saved) => saved.and(ended),
    }
}

/// Runs the phases up to the first flight that is worth pruning by.
fn first_flight(mission: &Mission, plan: &Plan, record: &Record, run: &Run) -> Result<(), Halt> {
    let job = Job { mission, plan, record, run, saver: &Saver::none(), gaps: OnceLock::new() };
    let mut progress = Progress::default();
    if let Some(flight) = &plan.options.from {
        record.offer(flight.jets().to_vec())?;
        progress.order = job.order_of(flight);
    }
    for phase in plan.first_round().into_iter().take_while(|&phase| phase != Phase::Prove) {
        if record.no_flight().is_none() {
            run.install(|| run_phase(phase, &job, &mut progress))?;
            progress.flight = record.best().map(|best| best.flight);
        }
    }
    Ok(())
}

fn run_phases(job: &Job, progress: &mut Progress) -> Result<(), Halt> {
    let record = job.record;
    let sure_phases = job.plan.sure_phases().len();
    for phase in job.plan.phases().skip(progress.phases_done) {
        job.plan.method_of(phase).inspect(|&method| record.set_method(method));
        match run_phase(phase, job, progress) {
            Err(Halt::Memory) if progress.phases_done >= sure_phases => {
                job.plan.narrowed(phase).map_or(Ok(()), |phase| run_phase(phase, job, progress))?
            }
            ended => ended?,
        }
        job.saver.phase_done();
        progress.phases_done += 1;
        progress.flight = record.best().map(|best| best.flight);
        if record.no_flight().is_some() || record.is_optimal() {
            break;
        }
        job.saver.save_if_due(job, progress)?;
    }
    progress.is_finished = true;
    Ok(())
}

fn run_phase(phase: Phase, job: &Job, progress: &mut Progress) -> Result<(), Halt> {
    match phase {
        Phase::Survey => survey::survey(job),
        Phase::BoundTour => survey::bound_tour(job),
        Phase::EstimateOrder => tour::estimate_order(job, progress),
        Phase::Rough => rough::fly(job, &progress.order),
        Phase::MeasureLegs => tour::measure_legs(job, progress),
        Phase::ChooseOrder { round } => tour::choose_order(job, progress, round),
        Phase::Beam { width } => corridor::beam(job, progress, width),
        Phase::Tube { width } => corridor::tube(job, progress, width),
        Phase::PackedTube { width } => packed_tube::refly(job, progress, width),
        Phase::Improve { window, weights } => improve::by_windows(job, progress, window, weights),
        Phase::Prove => exact::prove(job, progress),
    }
}
