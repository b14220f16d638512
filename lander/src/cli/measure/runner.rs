//! Runs jobs, one at a time and round after round.
//!
//! Each run is a fresh process, since a process's peak memory never falls. Repeats come in rounds,
//! so that a busy spell of the machine does not fall on one job.

use anyhow::Context;
use lander::plan::{Method, Store};

use super::job::Job;
use super::launcher::Launcher;
use super::row::{Outcome, Row, RunStatus};
use crate::cli::Failure;
use crate::cli::system::Supervisor;

pub struct Runner<'a> {
    supervisor: Supervisor,
    turns: Box<dyn Iterator<Item = (u16, &'a (&'a Launcher, Job))> + 'a>,
}

impl<'a> Runner<'a> {
    /// From here on, a signal stops the present run and does not kill the process.
    pub fn new(jobs: &'a [(&'a Launcher, Job)], rounds: u16) -> Result<Runner<'a>, Failure> {
        let supervisor =
            Supervisor::new().context("cannot handle signals").map_err(Failure::system)?;
        Ok(Runner { supervisor, turns: Box::new(itertools::iproduct!(1..=rounds, jobs)) })
    }

    /// The row that follows the `earlier` ones. A job that was skipped is not tried again.
    pub fn next_row(&mut self, earlier: &[Row]) -> Option<Row> {
        let was_skipped = |job: &Job| {
            earlier.iter().any(|row| row.outcome.status == RunStatus::Skipped && row.job == *job)
        };
        let (round, (launcher, job)) = self.turns.find(|(_, (_, job))| !was_skipped(job))?;
        if self.is_stopped() {
            return None;
        }
        let outcome = foreseen_skip(job, earlier).unwrap_or_else(|| {
            Outcome::of(launcher.solve(job).and_then(|command| self.supervisor.run(command)))
        });
        // A stop that comes before the search has begun leaves nothing to record.
        let has_begun = outcome.seconds.is_some() || !self.is_stopped();
        has_begun.then(|| Row { round, job: job.clone(), outcome })
    }

    /// Whether a signal has asked for a stop.
    pub fn is_stopped(&self) -> bool {
        self.supervisor.is_stopped()
    }
}

/// The outcome of `job`, if `earlier` rows show that there is no point in running it.
fn foreseen_skip(job: &Job, earlier: &[Row]) -> Option<Outcome> {
    let was_serial = |Row { outcome, .. }: &&Row| {
        outcome.is_finished()
            && (outcome.method, outcome.store) == (Some(Method::Exact), Some(Store::Hash))
    };
    let differs_only_in_threads = |row: &Row| {
        let mut twin = row.job.clone();
        twin.settings.threads = job.settings.threads;
        twin == *job
    };
    let is_repeat = earlier.iter().any(|row| row.job == *job);
    (!is_repeat && earlier.iter().filter(was_serial).any(differs_only_in_threads)).then(|| {
        Outcome::unmeasured(RunStatus::Skipped, "an exact search on hash uses one thread".into())
    })
}
