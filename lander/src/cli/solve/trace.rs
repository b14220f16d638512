//! The `--trace` file.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use engine::{Progress, Trace};
use lander::plan::Record;

use crate::cli::Failure;
use crate::cli::destination::writing;
use crate::cli::system::files;

const COLUMNS: [&str; 2] = ["best_cost", "lower_bound"];

pub struct TraceFile<'a> {
    path: &'a Path,
    trace: Trace<File>,
}

impl<'a> TraceFile<'a> {
    pub fn open(path: &'a Path, is_resumed: bool) -> Result<TraceFile<'a>, Failure> {
        let trace = if files::is_stream(path) {
            files::open_stream(path).and_then(|file| Trace::new(file, &COLUMNS))
        } else if is_resumed {
            Trace::resume(path, &COLUMNS)
        } else {
            File::create(path).and_then(|file| Trace::new(file, &COLUMNS))
        };
        Ok(TraceFile { path, trace: writing(path, trace)? })
    }

    pub fn sample(&mut self, progress: Progress, record: &Record) {
        self.trace.sample(progress, &costs(record));
    }

    pub fn finish(self, progress: Progress, record: &Record) -> Result<(), Failure> {
        match self.trace.finish(progress, &costs(record)) {
            // A reader that has left, as `head` does, is no failure.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            finished => writing(self.path, finished),
        }
    }
}

fn costs(record: &Record) -> [Option<u64>; 2] {
    [record.cost(), Some(record.lower_bound())]
}
