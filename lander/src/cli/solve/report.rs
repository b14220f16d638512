//! The result of `solve`, for programs and for people.

use anyhow::anyhow;
use bytesize::ByteSize;
use engine::system::process::{cpu_time, peak_bytes};
use engine::{Halt, Run};
use indicatif::HumanCount;
use lander::plan::{Method, NoFlight, Plan, Record, Store};
use lander::world::{Mission, Replay, Score, Weights};
use serde::Serialize;

use crate::cli::wording::{self, counted};
use crate::cli::{Failure, Status, output};

#[derive(Serialize)]
pub struct Report {
    status: Verdict,
    stop_reason: StopReason,
    pub jets: Option<String>,
    order: Option<Vec<[i32; 2]>>,
    steps: Option<u64>,
    fuel: Option<u64>,
    wall_hits: Option<u64>,
    cost: Option<u64>,
    lower_bound: u64,
    method: Method,
    store: Store,
    threads: usize,
    ranks: usize,
    /// The bytes that went from one rank to another.
    crossed_bytes: u64,
    states: u64,
    seconds: f64,
    cpu_seconds: f64,
    peak_memory_bytes: u64,
    spilled_bytes: u64,
    spill_written_bytes: u64,
    spill_read_bytes: u64,
    work_seconds: f64,
    span_seconds: f64,
    wait_seconds: f64,
    #[serde(skip)]
    score: Option<Score>,
    #[serde(skip)]
    no_flight: Option<NoFlight>,
    #[serde(skip)]
    halt: Option<Halt>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Optimal,
    Feasible,
    NoFlight,
    Stopped,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum StopReason {
    Finished,
    TimeLimit,
    Signal,
    Memory,
    Disk,
    /// A fault in the program, caught by one of its own checks.
    Error,
}

impl StopReason {
    fn of(halt: Option<&Halt>) -> StopReason {
        match halt {
            None => StopReason::Finished,
            Some(Halt::TimeLimit) => StopReason::TimeLimit,
            Some(Halt::Cancelled) => StopReason::Signal,
            Some(Halt::Memory | Halt::StateLimit) => StopReason::Memory,
            Some(Halt::SpillLimit { .. } | Halt::Disk { .. } | Halt::Io(_)) => StopReason::Disk,
            Some(_) => StopReason::Error,
        }
    }
}

impl Report {
    pub fn new(
        mission: &Mission,
        plan: &Plan,
        record: &Record,
        run: &Run,
        halt: Option<Halt>,
    ) -> Report {
        let (best, progress, spill) = (record.best(), run.progress(), run.budget().spill_stats());
        let score = best.as_ref().map(|best| best.score);
        let status = match (&best, record.no_flight()) {
            (Some(_), _) if record.is_optimal() => Verdict::Optimal,
            (Some(_), _) => Verdict::Feasible,
            (None, Some(_)) => Verdict::NoFlight,
            (None, None) => Verdict::Stopped,
        };
        let (method, store) = record.method().unwrap_or(plan.main_method());
        let is_serial = method == Method::Exact && store == Store::Hash;
        let (threads, effort) = (if is_serial { 1 } else { run.threads() }, run.effort());
        Report {
            status,
            stop_reason: StopReason::of(halt.as_ref()),
            jets: best.as_ref().map(|best| best.flight.to_string()),
            order: best.map(|best| output::pairs(Replay::of(mission, &best.flight).order(mission))),
            steps: score.map(|score| score.steps),
            fuel: score.map(|score| score.fuel),
            wall_hits: score.map(|score| score.wall_hits),
            cost: record.cost(),
            lower_bound: record.lower_bound(),
            method,
            store,
            threads,
            ranks: run.team().map_or(1, |team| team.ranks()),
            crossed_bytes: run.team().map_or(0, |team| team.crossed_bytes()),
            states: progress.states,
            seconds: progress.elapsed.as_secs_f64(),
            cpu_seconds: cpu_time().as_secs_f64(),
            peak_memory_bytes: peak_bytes(),
            spilled_bytes: spill.peak_bytes,
            spill_written_bytes: spill.written_bytes,
            spill_read_bytes: spill.read_bytes,
            work_seconds: effort.work.as_secs_f64(),
            span_seconds: effort.span.as_secs_f64(),
            wait_seconds: effort.waiting(threads).as_secs_f64(),
            score,
            no_flight: record.no_flight(),
            halt,
        }
    }

    /// Two lines: what was found, and what it took.
    pub fn summary(&self, weights: Weights) -> String {
        let found = match (self.score, self.no_flight) {
            (Some(score), _) => format!("{}, {}", wording::score(score, weights), self.quality()),
            (None, Some(proof)) => format!("no flight exists: {proof}"),
            (None, None) => format!("no flight yet; none costs less than {}", self.lower_bound),
        };
        let spilled = match self.spilled_bytes {
            0 => String::new(),
            bytes => format!(", {} spilled", ByteSize(bytes)),
        };
        let stop = match self.stop_reason {
            StopReason::TimeLimit => "; stopped by the time limit",
            StopReason::Signal => "; stopped by a signal",
            _ => "",
        };
        format!(
            "{found}{stop}\n{} on {}, {}, {} states, {:.2} s, {} of memory{spilled}",
            self.method,
            self.store,
            counted(self.threads as u64, "thread"),
            HumanCount(self.states),
            self.seconds,
            ByteSize(self.peak_memory_bytes),
        )
    }

    fn quality(&self) -> String {
        match (self.status, self.cost, self.lower_bound) {
            (Verdict::Optimal, ..) => "proven optimal".into(),
            (_, Some(cost), bound) if cost == bound => {
                "the least cost, with its ties not settled".into()
            }
            (_, Some(cost), bound @ 1..) => {
                let gap = 100.0 * (cost - bound) as f64 / bound as f64;
                format!("at most {gap:.1}% above the optimum, which is at least {bound}")
            }
            _ => "not proven optimal".into(),
        }
    }

    /// The exit status, with a message if the search was cut short.
    pub fn ending(self, has_spill_limit: bool) -> Result<Status, Failure> {
        let by_result = match self.status {
            Verdict::Optimal | Verdict::Feasible => Status::Success,
            Verdict::NoFlight => Status::NoFlight,
            Verdict::Stopped => Status::Stopped,
        };
        match self.halt {
            None | Some(Halt::TimeLimit) => Ok(by_result),
            Some(Halt::Cancelled) => Ok(Status::Signalled),
            Some(Halt::Memory) if (self.method, self.store) == (Method::Exact, Store::Hash) => {
                let advice = "the hash store cannot spill; use --store packed, or more --memory";
                Err(Failure::new(by_result, anyhow!("{}: {advice}", Halt::Memory)))
            }
            // The default limit is the disk's, and a full disk is the system's failure.
            Some(halt @ Halt::SpillLimit { .. }) if !has_spill_limit => Err(Failure::system(halt)),
            Some(halt @ Halt::Memory) => {
                let advice = "raise --memory to the least that --dry-run names, and see that there is a --spill-dir";
                Err(Failure::new(by_result, anyhow!("{halt}: {advice}")))
            }
            Some(Halt::StateLimit) => {
                let cause = "the proof has more sets of targets or states than it can number";
                Err(Failure::new(by_result, anyhow!("{cause}; use --method auto")))
            }
            Some(halt @ Halt::SpillLimit { .. }) => Err(Failure::new(by_result, halt)),
            Some(halt) => Err(Failure::system(halt)),
        }
    }
}
