//! The `-o` file, which keeps the cheapest flight that it has been given.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use lander::formats::{Cause, read_flight_within};
use lander::plan::{Best, Plan, Record};
use lander::world::{Flight, Mission, Replay, Score};
use parking_lot::Mutex;

use crate::cli::destination::Destination;
use crate::cli::system::signals;
use crate::cli::{Failure, output};

pub struct FlightFile<'a> {
    file: Destination,
    mission: &'a Mission,
    plan: &'a Plan,
    memory: u64,
    last_offered: Mutex<Option<Score>>,
}

impl<'a> FlightFile<'a> {
    pub fn new(
        path: &Path,
        mission: &'a Mission,
        plan: &'a Plan,
        memory: u64,
    ) -> Result<FlightFile<'a>, Failure> {
        let file = Destination::new(path)?;
        Ok(FlightFile { file, mission, plan, memory, last_offered: Mutex::default() })
    }

    /// Saves a better flight during the search. If that fails, the next call tries again.
    pub fn update(&self, record: &Record) {
        let mut last_offered = self.last_offered.lock();
        if !self.file.is_stream()
            && record.score() != *last_offered
            && let Some(best) = record.best()
            && self.offer(&best).is_ok()
        {
            *last_offered = Some(best.score);
        }
    }

    /// Says whether the file now has the result.
    pub fn finish(&self, record: &Record) -> Result<bool, Failure> {
        let Some(best) = record.best() else { return Ok(true) };
        if self.file.is_stream() {
            signals::die_on_stop().map_err(Failure::system)?;
        }
        let cheaper = self.offer(&best)?.inspect(|reason| {
            output::message(format_args!("the -o file {reason}, and is left as it is"));
        });
        Ok(cheaper.is_none())
    }

    /// Saves `best`, or says why what is there must stay. Another run may share the
    /// file, so it is read each time.
    fn offer(&self, best: &Best) -> Result<Option<String>, Failure> {
        let mut cheaper = None;
        let mut is_wanted = || {
            let held = match self.read() {
                Ok(Some(held)) => held,
                Ok(None) => return true,
                Err(error) => {
                    cheaper =
                        Some(format!("may have a cheaper flight but cannot be read ({error})"));
                    return false;
                }
            };
            let Replay { complete, score, .. } = Replay::of(self.mission, &held);
            let cost = self.plan.weights.of(score);
            cheaper = (complete && self.plan.rank(score) < self.plan.rank(best.score))
                .then(|| format!("already has a cheaper flight, of cost {cost}"));
            cheaper.is_none() && held != best.flight
        };
        if is_wanted() {
            self.file.replace_if(is_wanted, |file| writeln!(file, "{}", best.flight))?;
        }
        Ok(cheaper)
    }

    /// `None` if the file is sure to hold no flight.
    fn read(&self) -> anyhow::Result<Option<Flight>> {
        if self.file.is_stream() || !self.file.path().try_exists()? {
            return Ok(None);
        }
        match read_flight_within(BufReader::new(File::open(self.file.path())?), self.memory) {
            Err(error) if matches!(error.cause, Cause::Io(_) | Cause::FlightBeyondMemory(_)) => {
                Err(error.into())
            }
            flight => Ok(flight.ok()),
        }
    }
}
