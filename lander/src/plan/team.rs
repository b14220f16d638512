//! A proof that several ranks share.

use std::time::Duration;

use engine::anytime::{Context, Incumbent};
use engine::team::Team;
use engine::{Cost, Halt, Run};
use serde::{Deserialize, Serialize};

use super::saved::Fingerprint;
use super::{Best, Plan};
use crate::methods::{NoFlight, Store, Task, exact};
use crate::world::{Jets, Mission, Score};

/// What the leader tells the others. With it, each takes the same steps as the leader.
#[derive(Serialize, Deserialize)]
struct Job {
    version: String,
    fingerprint: Fingerprint,
    store: Store,
    known: Option<Score>,
    lower_bound: Cost,
    time_left: Duration,
}

/// [`exact::prove`], on all the ranks of the run's team if it has one.
pub(super) fn prove(
    (task, plan): (&Task, &Plan),
    store: Store,
    context: &Context<Best>,
) -> Result<Result<Vec<Jets>, NoFlight>, Halt> {
    let known = context.seed.as_ref().map(|best| best.score);
    let work = || exact::prove(task, store, known, context);
    let Some(team) = task.run.team().filter(|_| store.can_be_shared()) else { return work() };
    let (version, fingerprint) =
        (env!("CARGO_PKG_VERSION").into(), fingerprint(task.mission, plan));
    let (lower_bound, time_left) = (context.incumbent.lower_bound(), task.run.time_left());
    team.lead(&Job { version, fingerprint, store, known, lower_bound, time_left }, work)
}

/// On a rank that does not lead: shares each proof of the leader's, until that drops its team.
/// `own` is this rank's mission, plan and run, or why it has none.
pub fn follow(team: &Team, own: Result<(&Mission, &Plan, &Run), Halt>) {
    team.follow(|job: Job| {
        let (mission, plan, run) = own.clone()?;
        if job.version != env!("CARGO_PKG_VERSION") || job.fingerprint != fingerprint(mission, plan)
        {
            return Err(Halt::Io(
                "its program, its map or its options are not the leader's".into(),
            ));
        }
        let (schedule, incumbent) = (&plan.schedule, Incumbent::<Best>::default());
        incumbent.raise_bound(job.lower_bound)?;
        let run = &run.clone().with_time_limit(job.time_left);
        let task = Task { mission, weights: schedule.weights, options: &schedule.options, run };
        run.install(|| exact::prove(&task, job.store, job.known, &Context::new(&incumbent, run)))
            .map(drop)
    });
}

/// Only the leader needs the flight to start from.
fn fingerprint(mission: &Mission, plan: &Plan) -> Fingerprint {
    let mut fingerprint = Fingerprint::of(mission, plan);
    fingerprint.from = None;
    fingerprint
}
