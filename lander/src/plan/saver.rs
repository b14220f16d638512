//! When checkpoints are written, and how a job goes on from one.

use std::io::Write;
use std::time::{Duration, Instant};

use engine::{Halt, Outcome, Resumable, Run};
use parking_lot::Mutex;

use super::checkpoint::{self, Checkpoint, Fingerprint, Header};
use super::job::{Job, Progress};

/// A search gets at least this long between checkpoints, so that it always gets somewhere.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(10);

/// Where checkpoints go.
pub trait CheckpointSink: Sync {
    /// Puts what `write` writes in place of the last checkpoint, whole or not at all.
    fn replace(&self, write: &dyn Fn(&mut dyn Write) -> Result<(), Halt>) -> Result<(), Halt>;
}

/// A job's checkpoints.
pub struct Saver<'a> {
    sink: Option<&'a dyn CheckpointSink>,
    interval: Duration,
    state: Mutex<State>,
}

struct State {
    resumed: Option<Checkpoint>,
    last_saved: Instant,
    /// The file has a search of the present phase, which a checkpoint without one must not replace.
    holds_search: bool,
}

impl<'a> Saver<'a> {
    /// Goes on from `resumed`, and saves to `sink` at every `interval`, on a stop and at the end.
    pub fn new(
        sink: &'a dyn CheckpointSink,
        interval: Duration,
        resumed: Option<Checkpoint>,
    ) -> Saver<'a> {
        let holds_search = resumed.as_ref().is_some_and(|checkpoint| checkpoint.header.has_search);
        let state = Mutex::new(State { resumed, last_saved: Instant::now(), holds_search });
        Saver { sink: Some(sink), interval: interval.max(SHORTEST_INTERVAL), state }
    }

    /// No checkpoints.
    pub fn none() -> Saver<'a> {
        let state =
            Mutex::new(State { resumed: None, last_saved: Instant::now(), holds_search: false });
        Saver { sink: None, interval: Duration::MAX, state }
    }

    /// Puts what the checkpoint knew in `job`'s record.
    pub(super) fn resume(&self, job: &Job) -> Result<Option<Progress>, Halt> {
        let state = self.state.lock();
        let Some(checkpoint) = &state.resumed else { return Ok(None) };
        checkpoint.check(job.mission, job.plan).map_err(|error| Halt::Io(error.to_string()))?;
        let header = &checkpoint.header;
        header.best.iter().try_for_each(|flight| job.record.offer(flight.jets().to_vec()))?;
        job.record.raise_bound(header.lower_bound);
        header.no_flight.inspect(|&proof| job.record.prove_no_flight(proof));
        header.method.inspect(|&method| job.record.set_method(method));
        Ok(Some(header.progress.clone()))
    }

    pub(super) fn phase_done(&self) {
        let mut state = self.state.lock();
        (state.resumed, state.holds_search) = (None, false);
    }

    pub(super) fn save_if_due(&self, job: &Job, progress: &Progress) -> Result<(), Halt> {
        let is_due = self.state.lock().last_saved.elapsed() >= self.interval;
        if is_due { self.save(job, progress) } else { Ok(()) }
    }

    /// Saves the phases and the record, unless the file has a search that would be lost by that.
    pub(super) fn save(&self, job: &Job, progress: &Progress) -> Result<(), Halt> {
        let holds_search = self.state.lock().holds_search;
        if holds_search { Ok(()) } else { self.write(job, progress, None) }
    }

    pub(super) fn save_search(
        &self,
        job: &Job,
        progress: &Progress,
        search: &dyn Resumable,
    ) -> Result<(), Halt> {
        self.write(job, progress, Some(search))
    }

    /// Restores `search` if the checkpoint has it, and lets `advance` work on it between saves.
    pub(super) fn search<S: Resumable, T>(
        &self,
        job: &Job,
        progress: &Progress,
        search: &mut S,
        mut advance: impl FnMut(&mut S, &Run) -> Outcome<T>,
    ) -> Outcome<T> {
        let resumed =
            self.state.lock().resumed.take().filter(|checkpoint| checkpoint.header.has_search);
        if let Some(Err(reason)) = resumed
            .map(|mut checkpoint| search.restore(&mut Heeding(&mut checkpoint.search, job.run)))
        {
            return Outcome::Stopped {
                reason: job.run.check().err().unwrap_or(reason),
                lower_bound: 0,
            };
        }
        loop {
            match advance(search, &job.run.clone().with_time_limit(self.interval)) {
                Outcome::Stopped { reason, lower_bound } if reason.is_resumable() => {
                    job.record.raise_bound(lower_bound);
                    if let Err(reason) =
                        self.save_search(job, progress, search).and_then(|()| job.run.check())
                    {
                        return Outcome::Stopped { reason, lower_bound };
                    }
                }
                Outcome::Stopped { reason, lower_bound } if reason.is_shortage() => {
                    job.record.raise_bound(lower_bound);
                    // If this fails too, the last checkpoint stays.
                    let _ = self.save_search(job, progress, search);
                    return Outcome::Stopped { reason, lower_bound };
                }
                outcome => return outcome,
            }
        }
    }

    fn write(
        &self,
        job: &Job,
        progress: &Progress,
        search: Option<&dyn Resumable>,
    ) -> Result<(), Halt> {
        let Some(sink) = self.sink else { return Ok(()) };
        let header = Header {
            fingerprint: Fingerprint::of(job.mission, job.plan),
            progress: progress.clone(),
            best: job.record.best().map(|best| best.flight),
            lower_bound: job.record.reduced_lower_bound(),
            no_flight: job.record.no_flight(),
            method: job.record.method(),
            has_search: search.is_some(),
        };
        sink.replace(&|writer| checkpoint::write(writer, &header, search))?;
        let mut state = self.state.lock();
        (state.last_saved, state.holds_search) = (Instant::now(), search.is_some());
        Ok(())
    }
}

/// A reader that fails when it is time to stop, since a large search takes long to read.
struct Heeding<'a, R>(R, &'a Run);

impl<R: std::io::Read> std::io::Read for Heeding<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.1.check().map_err(std::io::Error::other)?;
        self.0.read(buffer)
    }
}
