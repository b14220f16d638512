//! Keeps the best flight so far in the `-o` file.

use lander::plan::Record;
use lander::world::Score;
use parking_lot::Mutex;

use crate::cli::Failure;
use crate::cli::destination::Destination;

pub struct Keeper {
    file: Destination,
    kept: Mutex<Option<Score>>,
}

impl Keeper {
    pub fn new(file: Destination) -> Keeper {
        Keeper { file, kept: Mutex::default() }
    }

    /// Saves a better flight during the search. If that fails, the next call tries again.
    pub fn update(&self, record: &Record) {
        if !self.file.is_stream() {
            let _reported_by_the_last_save = self.save(record);
        }
    }

    pub fn save(&self, record: &Record) -> Result<(), Failure> {
        let mut kept = self.kept.lock();
        if let Some(best) = (record.score() != *kept).then(|| record.best()).flatten() {
            self.file.replace(|file| writeln!(file, "{}", best.flight))?;
            *kept = Some(best.score);
        }
        Ok(())
    }
}
