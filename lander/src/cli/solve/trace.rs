//! The `--trace` file.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use engine::Progress;
use engine::memory::resident_bytes;
use lander::plan::Record;

use crate::cli::Failure;

const COLUMNS: &str =
    "seconds,resident_bytes,spilled_bytes,frontier_bytes,states,best_cost,lower_bound";

pub struct Trace {
    path: PathBuf,
    file: io::Result<File>,
    next_row: Duration,
}

impl Trace {
    pub fn create(path: &Path) -> Result<Trace, Failure> {
        let mut trace =
            Trace { path: path.into(), file: File::create(path), next_row: Duration::ZERO };
        trace.write(COLUMNS.into());
        if trace.file.is_ok() { Ok(trace) } else { Err(trace.failure()) }
    }

    /// Rows thin out as time goes by, so that a week's run stays a small file.
    pub fn sample(&mut self, progress: Progress, record: &Record) {
        if progress.elapsed >= self.next_row {
            self.next_row = progress.elapsed + progress.elapsed / 1000;
            self.add_row(progress, record);
        }
    }

    /// Adds the last row, and reports any failure on the way.
    pub fn finish(mut self, progress: Progress, record: &Record) -> Result<(), Failure> {
        self.add_row(progress, record);
        if self.file.is_ok() { Ok(()) } else { Err(self.failure()) }
    }

    fn add_row(&mut self, progress: Progress, record: &Record) {
        let Progress { elapsed, spilled_bytes, frontier_bytes, states, .. } = progress;
        let (seconds, resident, bound) =
            (elapsed.as_secs_f64(), resident_bytes(), record.lower_bound());
        let best = record.cost().map(|cost| cost.to_string()).unwrap_or_default();
        self.write(format!(
            "{seconds:.3},{resident},{spilled_bytes},{frontier_bytes},{states},{best},{bound}"
        ));
    }

    fn write(&mut self, line: String) {
        if let Ok(Err(error)) =
            self.file.as_mut().map(|file| file.write_all((line + "\n").as_bytes()))
        {
            self.file = Err(error);
        }
    }

    fn failure(self) -> Failure {
        let error = self.file.err().unwrap_or(io::ErrorKind::Other.into());
        Failure::system(
            anyhow::Error::from(error).context(format!("cannot write {}", self.path.display())),
        )
    }
}
