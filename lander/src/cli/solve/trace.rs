//! The `--trace` file.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::Context;
use engine::{Progress, Trace};
use lander::plan::Record;

use crate::cli::Failure;

pub struct TraceFile<'a> {
    path: &'a Path,
    trace: Trace<File>,
}

impl<'a> TraceFile<'a> {
    pub fn create(path: &'a Path) -> Result<TraceFile<'a>, Failure> {
        let trace =
            File::create(path).and_then(|file| Trace::new(file, &["best_cost", "lower_bound"]));
        Ok(TraceFile { path, trace: named(path, trace)? })
    }

    pub fn sample(&mut self, progress: Progress, record: &Record) {
        self.trace.sample(progress, &costs(record));
    }

    pub fn finish(self, progress: Progress, record: &Record) -> Result<(), Failure> {
        named(self.path, self.trace.finish(progress, &costs(record)))
    }
}

fn costs(record: &Record) -> [Option<u64>; 2] {
    [record.cost(), Some(record.lower_bound())]
}

fn named<T>(path: &Path, result: io::Result<T>) -> Result<T, Failure> {
    result.with_context(|| format!("cannot write {}", path.display())).map_err(Failure::system)
}
