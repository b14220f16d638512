//! What a phase works with, and when it is saved.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Incumbent, Solution};
use crate::{Halt, Outcome, Resumable, Run};

const SHORTEST_TURN: Duration = Duration::from_millis(500);

type Save<'a> = &'a (dyn Fn(Option<&dyn Resumable>) -> Result<(), Halt> + Sync);

/// What one phase is given.
pub struct Context<'a, S> {
    /// Takes its solutions and bounds.
    pub incumbent: &'a Incumbent<S>,
    /// The best solution when the phase first began. A phase that starts from this, and not from
    /// the incumbent, ends the same whether or not it was interrupted.
    pub seed: Option<S>,
    /// The phase's round, from 0.
    pub round: u32,
    /// The budget, the threads and the means to stop.
    pub run: &'a Run,
    pub(super) save: Save<'a>,
    pub(super) interval: Duration,
    pub(super) last_save: Mutex<LastSave>,
}

pub(super) struct LastSave {
    pub at: Instant,
    /// Such a checkpoint must not be replaced by one of the same phase without a search.
    pub has_search: bool,
    /// The search of the checkpoint that was resumed, until the phase asks for it.
    pub search: Option<Box<dyn Read + Send>>,
}

impl<'a, S: Solution> Context<'a, S> {
    /// A context that saves nothing.
    pub fn new(incumbent: &'a Incumbent<S>, run: &'a Run) -> Context<'a, S> {
        let last_save = LastSave { at: Instant::now(), has_search: false, search: None }.into();
        let (seed, interval) = (incumbent.best(), Duration::MAX);
        Context { incumbent, seed, round: 0, run, save: &|_| Ok(()), interval, last_save }
    }

    /// Saves the incumbent, if it is time for a checkpoint.
    pub fn save_if_due(&self) -> Result<(), Halt> {
        let is_due = self.last_save.lock().at.elapsed() >= self.interval;
        if is_due { self.save(None) } else { Ok(()) }
    }

    /// Restores `search` if the checkpoint has it, and lets `advance` work on it between saves.
    /// The bound of each stop goes to the incumbent, so it must hold for the whole problem.
    /// A phase can have one such search.
    pub fn search<R: Resumable, T>(
        &self,
        search: &mut R,
        mut advance: impl FnMut(&mut R, &Run) -> Outcome<T>,
    ) -> Result<Outcome<T>, Halt> {
        if let Some(saved) = self.last_save.lock().search.take() {
            let restored = search.restore(&mut Heeding(saved, self.run));
            restored.or_else(|halt| self.run.check().and(Err(halt)))?;
        }
        let mut unsaved = Instant::now();
        loop {
            // The incumbent learns of the bound between turns. A pause leaves threads idle, so they get rarer.
            let turn = SHORTEST_TURN
                .max(self.run.progress().elapsed / 16)
                .min(self.interval.saturating_sub(unsaved.elapsed()));
            let outcome = advance(search, &self.run.clone().with_time_limit(turn));
            let Outcome::Stopped { reason, lower_bound } = &outcome else { return Ok(outcome) };
            if !reason.is_resumable() && !reason.is_shortage() {
                return Ok(outcome);
            }
            self.incumbent.raise_bound(*lower_bound)?;
            let stop = if reason.is_shortage() { Err(reason.clone()) } else { self.run.check() };
            if stop.is_err() || unsaved.elapsed() >= self.interval {
                self.save_at_stop(reason, Some(search))?;
                unsaved = Instant::now();
            }
            stop?;
        }
    }

    /// Saves the phase, which has stopped for `reason`. If it stopped by a failure and the save
    /// fails too, the last checkpoint stays, and that first failure is the one to report.
    pub fn save_at_stop(&self, reason: &Halt, search: Option<&dyn Resumable>) -> Result<(), Halt> {
        self.save(search)
            .or_else(|failure| if reason.is_resumable() { Err(failure) } else { Ok(()) })
    }

    fn save(&self, search: Option<&dyn Resumable>) -> Result<(), Halt> {
        let mut last = self.last_save.lock();
        if search.is_some() || !last.has_search {
            (self.save)(search)?;
            (last.at, last.has_search) = (Instant::now(), search.is_some());
        }
        Ok(())
    }
}

/// A reader that fails when it is time to stop, since a large search takes long to read.
struct Heeding<'a, R>(R, &'a Run);

impl<R: Read> Read for Heeding<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        self.0.read(buffer)
    }
}
