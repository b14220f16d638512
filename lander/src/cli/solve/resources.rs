//! What a search may use of the machine.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, anyhow};
use bytesize::{ByteSize, MIB};
use engine::memory::{Budget, Spill, resident_bytes};
use engine::{Halt, Run};
use lander::plan::{Extent, Footprint, Method, Plan, Record, Store};
use lander::world::Mission;

use crate::cli::size::parse_size;
use crate::cli::system::machine;
use crate::cli::time::parse_time;
use crate::cli::{Failure, Status};

const MAX_THREADS: i64 = 1024;
/// What the budget does not count: the program's code, small tables and buffers, and each thread's
/// stack and small allocations.
const PROGRAM_BYTES: u64 = 9 * MIB;
const THREAD_BYTES: u64 = MIB / 2;
/// The MPI library's code and buffers.
const MPI_BYTES: u64 = 16 * MIB;
/// The address space that pages take whatever their number.
const PAGES_ADDRESS_SPACE: u64 = 4 * MIB;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct ResourceArgs {
    /// A cap on the process's resident memory, as in 512MiB [default: 3/4 of what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,

    /// Where states go beyond that cap [default: $TMPDIR if it is on a disk, else /var/tmp or %TMP%]
    #[arg(long, value_name = "DIR")]
    pub spill_dir: Option<PathBuf>,

    /// A cap on the spill file [default: 9/10 of the free space]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub spill_limit: Option<u64>,

    /// Keep the spill file out of the system's page cache
    #[arg(long)]
    spill_uncached: bool,

    /// The number of threads [default: the cores allowed to the process]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,

    /// Stop with the best flight so far after this long, as in 90s, 5m or 1:30:00
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub time_limit: Option<Duration>,

    /// Share the proof among the ranks of mpirun or srun; the limits above are for each
    #[arg(long)]
    pub mpi: bool,

    /// The ranks that share this machine's memory.
    #[arg(skip = 1_u64)]
    pub ranks_here: u64,
}

/// The cap on the process's memory.
#[derive(Clone, Copy)]
pub struct Cap {
    wanted: u64,
    /// What `ulimit` left of the address space before any input was read.
    address_space: Option<u64>,
}

impl Cap {
    /// An allocation beyond the address space would abort the process, so that overrules the user.
    pub fn with_threads(self, threads: usize) -> u64 {
        // One more thread shows the progress.
        let stacks = (threads as u64 + 1) * machine::thread_address_space();
        // Pages map up to 15% more than they hold, and the heap has gaps.
        let fitting = |free: u64| free.saturating_sub(stacks + PAGES_ADDRESS_SPACE) / 4 * 3;
        self.wanted.min(self.address_space.map_or(u64::MAX, fitting))
    }
}

/// The machine's resources as they are shared out for one plan. Sizes are of the whole process.
pub struct Allotment {
    /// The method and the store that are expected to run last.
    pub method: (Method, Store),
    pub cap: u64,
    pub threads: usize,
    /// The smallest cap that would do.
    pub least: u64,
    /// The cap above which nothing is likely to spill.
    pub ample: u64,
    /// About how long the search takes if nothing spills, where that has been measured.
    pub time: Duration,
    pub spill: Option<Spill>,
    overhead: u64,
    is_lowered_by_ulimit: bool,
    /// What is known of the search, if its proof is still to be measured.
    pending: Option<Extent>,
}

impl ResourceArgs {
    pub fn cap(&self) -> Cap {
        let wanted =
            self.memory.unwrap_or_else(|| machine::allowed_memory() / 4 * 3 / self.ranks_here);
        Cap { wanted, address_space: machine::free_address_space() }
    }

    /// What to tell a user who gets less memory than they asked for.
    pub fn shortfall(&self, allotment: &Allotment) -> Option<String> {
        let cap = self.memory.and(allotment.is_lowered_by_ulimit.then_some(allotment.cap))?;
        Some(format!("`ulimit -v` or `ulimit -d` lowers the memory cap to {}", ByteSize(cap)))
    }

    /// Goes by the most that the map allows if that fits. If not, or if `is_exact`, it measures.
    /// Where it can, it leaves the proof to [`Allotment::admit_proof`], so that no work is lost.
    pub fn allot(
        &self,
        cap: Cap,
        (mission, plan): (&Mission, &Plan),
        is_exact: bool,
        run: &Run,
    ) -> Result<Allotment, Failure> {
        let most = self.allot_for(Extent::most(mission), cap, mission, plan)?;
        let has_all_threads = self.threads.is_some() || most.threads == machine::cores();
        if most.least <= most.cap && has_all_threads && !is_exact {
            return Ok(most);
        }
        // No job is accepted with less, and the cap that it needs should still be named.
        let floor = Budget::process_cap_for(Footprint::FLOOR, most.overhead);
        // Each thread takes address space, which `ulimit` may not leave.
        let threads = if most.is_lowered_by_ulimit { 1 } else { most.threads };
        let trial =
            Allotment { threads, cap: most.cap.max(floor), spill: most.spill.clone(), ..most };
        let run = &trial.apply(run.clone())?;
        let routed = Extent::most(mission).with_route(mission, run);
        if let (Ok(extent), false) = (&routed, is_exact) {
            let hoped = self.allot_for(extent.hoping(plan), cap, mission, plan)?;
            if hoped.least <= hoped.cap {
                return Ok(Allotment { pending: Some(*extent), ..hoped });
            }
        }
        let record = Record::new(mission, plan.weights);
        match routed.and_then(|extent| extent.with_proof(plan, &record, run)) {
            Ok(extent) if is_exact => {
                let least = self.allot_for(extent, cap, mission, plan)?;
                let likely = extent.likely(mission, plan, run).unwrap_or(extent);
                let ample = as_cap(
                    Footprint::of(mission, plan, likely, least.threads).ample,
                    least.overhead,
                );
                Ok(Allotment { ample, time: likely.time(mission, plan, least.threads), ..least })
            }
            Ok(extent) => self.allot_for(extent, cap, mission, plan),
            // The search will stop at once, with what its checkpoint or `--from` gives.
            Err(stop) if stop.is_resumable() && !is_exact => Ok(Allotment { least: floor, ..most }),
            Err(stop) if stop.is_resumable() => {
                let status =
                    if stop == Halt::Cancelled { Status::Signalled } else { Status::Stopped };
                Err(Failure::new(status, anyhow!("there is no estimate yet: {stop}")))
            }
            Err(_) => Ok(most),
        }
    }

    fn allot_for(
        &self,
        extent: Extent,
        cap: Cap,
        mission: &Mission,
        plan: &Plan,
    ) -> Result<Allotment, Failure> {
        let spill = self.spill()?;
        let with_threads = |threads: usize| {
            let overhead = program_bytes()
                + if self.mpi { MPI_BYTES } else { 0 }
                + threads as u64 * THREAD_BYTES
                + size_of_val(mission.cave().words()) as u64;
            let Footprint { least, ample } = Footprint::of(mission, plan, extent, threads);
            Allotment {
                method: extent.main_method(plan),
                cap: cap.with_threads(threads),
                threads,
                least: as_cap(least, overhead),
                ample: as_cap(ample, overhead),
                time: Duration::ZERO,
                spill: spill.clone(),
                overhead,
                is_lowered_by_ulimit: cap.with_threads(threads) < cap.wanted,
                pending: None,
            }
        };
        // Unless they are asked for, threads give way to a tight cap.
        let fits = |&threads: &usize| with_threads(threads).least <= cap.with_threads(threads);
        let fitting = || (2..=machine::cores()).rev().find(fits);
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

/// [`PROGRAM_BYTES`] was measured on Linux. Other systems may load far more into a process, so there
/// its size before the map is read counts, with room for the code that has not run yet.
fn program_bytes() -> u64 {
    static AT_START: LazyLock<u64> = LazyLock::new(resident_bytes);
    if cfg!(target_os = "linux") {
        return PROGRAM_BYTES;
    }
    PROGRAM_BYTES.max(AT_START.next_multiple_of(2 * MIB) + 4 * MIB)
}

fn as_cap(budget: u64, overhead: u64) -> u64 {
    Budget::process_cap_for(budget, overhead).next_multiple_of(MIB)
}

/// What a map may take of `cap`. A small one is always read, so that its least cap can be named.
pub fn room_for_map(cap: u64) -> u64 {
    cap.saturating_sub(program_bytes()).max(MIB / 4)
}

impl Allotment {
    pub fn check(&self) -> Result<(), Failure> {
        self.refuse_below(self.least)
    }

    /// Checks the cap again, now that `record` has the flight that will prune the proof.
    pub fn admit_proof(
        &self,
        (mission, plan): (&Mission, &Plan),
        record: &Record,
        run: &Run,
    ) -> Result<Result<(), Failure>, Halt> {
        let Some(extent) = self.pending else { return Ok(Ok(())) };
        let footprint =
            Footprint::of(mission, plan, extent.with_proof(plan, record, run)?, self.threads);
        Ok(self.refuse_below(as_cap(footprint.least, self.overhead)))
    }

    fn refuse_below(&self, least: u64) -> Result<(), Failure> {
        if self.cap < least {
            let (cap, least) = (ByteSize(self.cap), least / MIB);
            let need = if self.is_lowered_by_ulimit {
                format!("{least} MiB, and `ulimit -v` or `ulimit -d` allows no more")
            } else {
                format!("--memory {least}MiB or more")
            };
            return Err(Failure::bad_input(anyhow!(
                "{cap} of memory is too little for this job; it needs {need}"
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
