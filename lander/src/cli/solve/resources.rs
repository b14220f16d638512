//! What a search may use of the machine.

use std::num::NonZeroUsize;

use anyhow::Context;
use engine::Run;

use crate::cli::Failure;

const MAX_THREADS: i64 = 1024;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct ResourceArgs {
    /// The number of threads [default: the cores allowed to the process]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

impl ResourceArgs {
    pub fn run(&self) -> Result<Run, Failure> {
        let asked = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        let threads = asked.or(std::thread::available_parallelism().ok());
        let run = Run::default().with_threads(threads.unwrap_or(NonZeroUsize::MIN));
        run.context("cannot start the threads").map_err(Failure::system)
    }
}

/// The most memory that the process has had resident, in bytes.
pub fn peak_memory() -> u64 {
    use nix::sys::resource::{UsageWho, getrusage};
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    getrusage(UsageWho::RUSAGE_SELF).map_or(0, |usage| usage.max_rss() as u64 * unit)
}
