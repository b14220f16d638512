//! What a search may use of the machine.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow};
use bytesize::{ByteSize, MIB};
use engine::Run;
use engine::memory::{Budget, Spill};
use lander::plan::{Needs, Plan};
use lander::world::Mission;

use super::machine;
use crate::cli::Failure;
use crate::cli::size::parse_size;

const MAX_THREADS: i64 = 1024;
/// What the budget does not count: the program's code, small tables and buffers, and each thread's
/// stack and small allocations.
const PROGRAM_BYTES: u64 = 9 * MIB;
const THREAD_BYTES: u64 = MIB / 2;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct ResourceArgs {
    /// A cap on the process's resident memory, as in 512MiB [default: 3/4 of what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,

    /// Where states go beyond that cap [default: $TMPDIR if it is on a disk, else /var/tmp]
    #[arg(long, value_name = "DIR")]
    spill_dir: Option<PathBuf>,

    /// A cap on the spill file [default: 9/10 of the free space]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub spill_limit: Option<u64>,

    /// Keep the spill file out of the system's page cache
    #[arg(long)]
    spill_uncached: bool,

    /// The number of threads [default: the cores allowed to the process]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,

    /// Stop with the best flight so far after this long, as in 90s or 5m
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    pub time_limit: Option<Duration>,
}

/// The machine's resources as they are shared out for one plan. Sizes are of the whole process.
pub struct Allotment {
    pub cap: u64,
    pub threads: usize,
    /// The smallest cap that would do.
    pub least: u64,
    /// The cap above which nothing is likely to spill.
    pub ample: u64,
    pub spill: Option<Spill>,
    overhead: u64,
}

impl ResourceArgs {
    /// The cap on the process's memory.
    pub fn cap(&self) -> u64 {
        self.memory.unwrap_or_else(|| machine::allowed_memory() / 4 * 3)
    }

    pub fn allot(&self, cap: u64, mission: &Mission, plan: &Plan) -> Result<Allotment, Failure> {
        let spill = self.spill()?;
        let with_threads = |threads: usize| {
            let overhead = PROGRAM_BYTES
                + threads as u64 * THREAD_BYTES
                + size_of_val(mission.cave().words()) as u64;
            let as_cap =
                |bytes: u64| Budget::process_cap_for(bytes, overhead).next_multiple_of(MIB);
            let Needs { least, ample } = Needs::of(mission, plan, threads);
            Allotment {
                cap,
                threads,
                least: as_cap(least),
                ample: as_cap(ample),
                spill: spill.clone(),
                overhead,
            }
        };
        // Unless they are asked for, threads give way to a tight cap.
        let fitting =
            || (2..=machine::cores()).rev().find(|&threads| with_threads(threads).least <= cap);
        Ok(with_threads(self.threads.map_or_else(|| fitting().unwrap_or(1), usize::from)))
    }

    /// A search that fits needs no directory, so a default one that is unusable is no error yet.
    fn spill(&self) -> Result<Option<Spill>, Failure> {
        let spill = match &self.spill_dir {
            Some(directory) => Some(Spill::to(directory).map_err(Failure::bad_input)?),
            None => Spill::to_default_directory().ok(),
        };
        let limited = |spill: Spill| Spill {
            limit: self.spill_limit.unwrap_or(spill.limit),
            uncached: self.spill_uncached,
            ..spill
        };
        Ok(spill.map(limited))
    }
}

/// What a map may take of `cap`. A small one is always read, so that its least cap can be named.
pub fn room_for_map(cap: u64) -> u64 {
    cap.saturating_sub(PROGRAM_BYTES).max(MIB / 4)
}

impl Allotment {
    pub fn check(&self) -> Result<(), Failure> {
        if self.cap < self.least {
            let (cap, least) = (ByteSize(self.cap), self.least / MIB);
            return Err(Failure::bad_input(anyhow!(
                "{cap} of memory is too little for this job; it needs --memory {least}MiB or more"
            )));
        }
        Ok(())
    }

    /// `run` with this budget and these threads.
    pub fn apply(&self, run: Run) -> Result<Run, Failure> {
        let run = run.with_budget(Budget::for_process(self.cap, self.overhead, self.spill.clone()));
        let run = run.with_threads(NonZeroUsize::new(self.threads).unwrap_or(NonZeroUsize::MIN));
        run.context("cannot start the threads").map_err(Failure::system)
    }
}
