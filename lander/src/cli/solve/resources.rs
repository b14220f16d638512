//! What a search may use of the machine.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Context;
use engine::Run;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGXFSZ};

use crate::cli::Failure;

const MAX_THREADS: i64 = 1024;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct ResourceArgs {
    /// The number of threads [default: the cores allowed to the process]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,

    /// Stop with the best flight so far after this long, as in 90s or 5m
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    time_limit: Option<Duration>,
}

impl ResourceArgs {
    pub fn run(&self) -> Result<Run, Failure> {
        let asked = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        let threads = asked.or(std::thread::available_parallelism().ok());
        let run = Run::default().with_threads(threads.unwrap_or(NonZeroUsize::MIN));
        let run = run.context("cannot start the threads").map_err(Failure::system)?;
        Ok(run.with_time_limit(self.time_limit.unwrap_or(Duration::MAX)))
    }
}

/// Makes signals stop `run` instead of killing the process.
pub fn stop_on_signals(run: &Run) -> Result<(), Failure> {
    let register = |signal| signal_hook::flag::register(signal, run.cancel_flag()).map(drop);
    let registered = [SIGINT, SIGTERM, SIGHUP, SIGUSR1].into_iter().try_for_each(register);
    // Past a limit on file sizes, the write then fails like any other.
    let ignored = signal_hook::flag::register(SIGXFSZ, Arc::new(AtomicBool::new(false))).map(drop);
    registered.and(ignored).context("cannot handle signals").map_err(Failure::system)
}

/// The most memory that the process has had resident, in bytes.
pub fn peak_memory() -> u64 {
    // `getrusage` would not do: its figure carries over from the parent process.
    let status = procfs::process::Process::myself().and_then(|process| process.status());
    status.ok().and_then(|status| status.vmhwm).unwrap_or(0) * 1024
}
