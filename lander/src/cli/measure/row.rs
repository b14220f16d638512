//! What one run came to.

use std::io;
use std::process::Output;

use lander::plan::{Method, Store};
use serde::{Deserialize, Serialize};

use self::RunStatus::{Failed, Skipped};
use super::job::Job;
use crate::cli::Status;

#[derive(Debug, Serialize)]
pub struct Row {
    /// Which repeat this is, from 1.
    pub round: u16,
    #[serde(flatten)]
    pub job: Job,
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// The JSON of `solve` without the flight, and why the run gave none or ended badly.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub status: RunStatus,
    pub stop_reason: Option<String>,
    pub cost: Option<u64>,
    pub lower_bound: Option<u64>,
    steps: Option<u64>,
    fuel: Option<u64>,
    wall_hits: Option<u64>,
    pub method: Option<Method>,
    pub store: Option<Store>,
    pub threads: Option<u16>,
    states: Option<u64>,
    pub seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_seconds: Option<f64>,
    pub peak_memory_bytes: Option<u64>,
    pub spilled_bytes: Option<u64>,
    spill_written_bytes: Option<u64>,
    spill_read_bytes: Option<u64>,
    pub note: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    Optimal,
    Feasible,
    NoFlight,
    Stopped,
    /// The combination makes no sense.
    #[default]
    Skipped,
    /// The system failed, or the process died.
    Failed,
}

impl Outcome {
    pub(super) fn unmeasured(status: RunStatus, reason: String) -> Outcome {
        Outcome { status, note: Some(reason), ..Outcome::default() }
    }

    /// Reads what a `solve --json` process left.
    pub fn of(process: io::Result<Output>) -> Outcome {
        let process = match process {
            Ok(process) => process,
            Err(error) => return Outcome::unmeasured(Failed, format!("cannot run solve: {error}")),
        };
        let ended_with = |status: Status| process.status.code() == Some(status as i32);
        let note = complaint(&process);
        let Ok(outcome) = serde_json::from_slice::<Outcome>(&process.stdout) else {
            let status = if ended_with(Status::BadInput) { Skipped } else { Failed };
            let reason = note.unwrap_or(format!("ended with {}", process.status));
            return Outcome::unmeasured(status, reason);
        };
        let status = if ended_with(Status::SystemFailed) { Failed } else { outcome.status };
        Outcome { status, note, ..outcome }
    }

    pub fn is_finished(&self) -> bool {
        self.stop_reason.as_deref() == Some("finished")
    }

    /// Why the run was skipped, failed or cut short.
    pub fn trouble(&self) -> Option<String> {
        let stop = self.stop_reason.as_ref().filter(|_| !self.is_finished());
        self.note.clone().or(stop.map(|reason| format!("stopped by {reason}")))
    }
}

/// The error that the process gave, or else the first line of what it said on standard error.
pub fn complaint(process: &Output) -> Option<String> {
    let text = String::from_utf8_lossy(&process.stderr);
    let error = text.lines().find_map(|line| line.strip_prefix("error: "));
    error.or(text.trim().lines().next()).map(String::from)
}
