//! What `solve` would do.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use indicatif::HumanDuration;
use lander::plan::{Method, Store};
use serde::Serialize;

use super::resources::Allotment;

#[derive(Serialize)]
pub struct DryRun {
    method: Method,
    store: Store,
    threads: usize,
    memory_cap_bytes: u64,
    least_memory_bytes: u64,
    estimated_memory_bytes: u64,
    estimated_spill_bytes: u64,
    estimated_seconds: f64,
    spill_dir: Option<PathBuf>,
    spill_limit_bytes: u64,
}

impl DryRun {
    pub fn new(allotment: &Allotment) -> DryRun {
        let (method, store) = allotment.method;
        let Allotment { cap, threads, least, ample, .. } = *allotment;
        DryRun {
            method,
            store,
            threads,
            memory_cap_bytes: cap,
            least_memory_bytes: least,
            estimated_memory_bytes: ample.min(cap),
            // A page keeps its place in the file while it is back in RAM.
            estimated_spill_bytes: if ample > cap && (method, store) != (Method::Exact, Store::Hash)
            {
                ample
            } else {
                0
            },
            estimated_seconds: allotment.time.as_secs_f64(),
            spill_limit_bytes: allotment.spill.as_ref().map_or(0, |spill| spill.limit),
            spill_dir: allotment.spill.as_ref().map(|spill| spill.directory.clone()),
        }
    }
}

impl fmt::Display for DryRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [cap, least, memory, spill] = [
            self.memory_cap_bytes,
            self.least_memory_bytes,
            self.estimated_memory_bytes,
            self.estimated_spill_bytes,
        ]
        .map(ByteSize);
        writeln!(
            f,
            "method:  {}\nstore:   {}\nthreads: {}",
            self.method, self.store, self.threads
        )?;
        let time = Duration::try_from_secs_f64(self.estimated_seconds).unwrap_or(Duration::MAX);
        let slower = if spill.0 > 0 { ", and longer for the spill" } else { "" };
        match time.as_secs() {
            0 => writeln!(f, "time:    under a second{slower}"),
            _ => writeln!(f, "time:    about {}{slower}", HumanDuration(time)),
        }?;
        writeln!(f, "memory:  about {memory}; the cap is {cap}, and may be as low as {least}")?;
        match &self.spill_dir {
            _ if spill.0 == 0 => write!(f, "disk:    none"),
            Some(directory) => write!(
                f,
                "disk:    about {spill} in {}, where {} may be used",
                directory.display(),
                ByteSize(self.spill_limit_bytes)
            ),
            None => write!(f, "disk:    about {spill}, for which --spill-dir is needed"),
        }
    }
}
