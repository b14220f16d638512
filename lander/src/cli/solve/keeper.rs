//! Keeps the best flight so far in the `-o` file.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use lander::formats::read_flight_within;
use lander::plan::Record;
use lander::world::{Mission, Replay, Score, Weights};
use parking_lot::Mutex;

use crate::cli::destination::Destination;
use crate::cli::{Failure, output};

pub struct Keeper {
    file: Destination,
    /// The cost of a flight that an earlier run left in the file.
    earlier_cost: Option<u64>,
    kept: Mutex<Option<Score>>,
}

impl Keeper {
    pub fn new(
        path: &Path,
        mission: &Mission,
        weights: Weights,
        memory: u64,
    ) -> Result<Keeper, Failure> {
        let file = Destination::new(path)?;
        let earlier = (!file.is_stream())
            .then(|| read_flight_within(BufReader::new(File::open(path).ok()?), memory).ok());
        let replay = earlier.flatten().map(|flight| Replay::of(mission, &flight));
        let earlier_cost =
            replay.filter(|replay| replay.complete).map(|replay| weights.of(replay.score));
        Ok(Keeper { file, earlier_cost, kept: Mutex::default() })
    }

    /// Saves a better flight during the search. If that fails, the next call tries again.
    pub fn update(&self, record: &Record) {
        if !self.file.is_stream() && !self.holds_better_than(record) {
            let _reported_by_the_last_save = self.save(record);
        }
    }

    /// Says whether the file now has the result. A run that was cut short spares a better flight.
    pub fn finish(&self, record: &Record, was_cut_short: bool) -> Result<bool, Failure> {
        if was_cut_short && self.holds_better_than(record) {
            output::message("the -o file already has a cheaper flight, and is left as it is");
            return Ok(false);
        }
        if self.file.is_stream() {
            super::signals::die_on_signals()?;
        }
        self.save(record).map(|()| true)
    }

    fn holds_better_than(&self, record: &Record) -> bool {
        self.earlier_cost.zip(record.cost()).is_some_and(|(earlier, now)| earlier < now)
    }

    fn save(&self, record: &Record) -> Result<(), Failure> {
        let mut kept = self.kept.lock();
        if let Some(best) = (record.score() != *kept).then(|| record.best()).flatten() {
            self.file.replace(|file| writeln!(file, "{}", best.flight))?;
            *kept = Some(best.score);
        }
        Ok(())
    }
}
