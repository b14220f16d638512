//! The methods that find flights.

mod exact;
mod options;
mod record;

use engine::{Halt, Run};

pub use self::options::{Method, Options, Plan, PlanError, Store};
pub use self::record::{Best, NoFlight, Record};
use crate::space::Stages;
use crate::world::Mission;

/// What the methods share while they work on one mission.
struct Job<'a> {
    mission: &'a Mission,
    plan: &'a Plan,
    record: &'a Record<'a>,
    run: &'a Run,
}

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
    let job = Job { mission, plan, record, run };
    let stages =
        Stages::any_order(mission).ok_or(Halt::Contract("the plan is for another mission"))?;
    run.install(|| exact::prove(&job, stages))
}
