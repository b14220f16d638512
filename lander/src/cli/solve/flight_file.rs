//! The `-o` file, which keeps the cheapest flight that it has been given.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use lander::formats::read_flight_within;
use lander::plan::{Best, Record};
use lander::world::{Flight, Mission, Replay, Score, Weights};
use parking_lot::Mutex;

use crate::cli::destination::Destination;
use crate::cli::system::signals;
use crate::cli::{Failure, output};

pub struct FlightFile<'a> {
    file: Destination,
    mission: &'a Mission,
    weights: Weights,
    memory: u64,
    last_offered: Mutex<Option<Score>>,
}

impl<'a> FlightFile<'a> {
    pub fn new(
        path: &Path,
        mission: &'a Mission,
        weights: Weights,
        memory: u64,
    ) -> Result<FlightFile<'a>, Failure> {
        let file = Destination::new(path)?;
        Ok(FlightFile { file, mission, weights, memory, last_offered: Mutex::default() })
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
        let cheaper = self.offer(&best)?.inspect(|cost| {
            output::message(format_args!(
                "the -o file already has a cheaper flight, of cost {cost}, and is left as it is"
            ));
        });
        Ok(cheaper.is_none())
    }

    /// Saves `best`, or gives the cost of a cheaper flight that is there. Another run may share the
    /// file, so it is read each time.
    fn offer(&self, best: &Best) -> Result<Option<u64>, Failure> {
        let mut cheaper = None;
        let mut is_wanted = || {
            let Some(held) = self.read() else { return true };
            let Replay { complete, score, .. } = Replay::of(self.mission, &held);
            let cost = self.weights.of(score);
            cheaper = (complete && cost < self.weights.of(best.score)).then_some(cost);
            cheaper.is_none() && held != best.flight
        };
        if is_wanted() {
            self.file.replace_if(is_wanted, |file| writeln!(file, "{}", best.flight))?;
        }
        Ok(cheaper)
    }

    fn read(&self) -> Option<Flight> {
        let file = (!self.file.is_stream()).then(|| File::open(self.file.path()))?.ok()?;
        read_flight_within(BufReader::new(file), self.memory).ok()
    }
}
