//! The options of `solve`.

use std::path::PathBuf;
use std::time::Duration;

use lander::formats::read_flight_within;
use lander::plan::{Method, Options, Quantity, Store, VectorForm};

use super::resources::ResourceArgs;
use crate::cli::Failure;
use crate::cli::destination::path_on_disk;
use crate::cli::mission::MissionArgs;
use crate::cli::source::Source;
use crate::cli::time::parse_time;

const EXAMPLES: &str = "\
Examples:
  lander solve cave.txt --minimize fuel -o flight.txt
  lander solve cave.txt --memory 2GiB --time-limit 5m --checkpoint cave.ckpt
  lander solve arena.map --base 3,4 --target 40,44 --target 24,5 --json";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Solve {
    #[command(flatten)]
    pub(super) mission: MissionArgs,

    #[command(flatten)]
    pub(super) search: SearchArgs,

    #[command(flatten)]
    pub(super) resources: ResourceArgs,

    /// Keep the best flight so far in this file, instead of printing it
    #[arg(long, short, value_name = "FILE", help_heading = "Output")]
    pub(super) output: Option<PathBuf>,

    /// Save there now and then and on a stop; resume from it if it exists
    #[arg(long, value_name = "FILE", value_parser = path_on_disk(), help_heading = "Output")]
    pub(super) checkpoint: Option<PathBuf>,

    /// The time between checkpoints
    #[arg(long, value_name = "TIME", default_value = "10m", requires = "checkpoint", value_parser = parse_time, help_heading = "Output")]
    pub(super) checkpoint_interval: Duration,

    /// Write a CSV of time, memory, spill, frontier, states and best cost
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) trace: Option<PathBuf>,

    /// Print the method, the store and the estimated memory and disk, and search nothing
    #[arg(long, help_heading = "Output")]
    pub(super) dry_run: bool,

    /// Print the result as one line of JSON
    #[arg(long, help_heading = "Output")]
    pub(super) json: bool,

    /// Print no progress and no summary
    #[arg(long, short, help_heading = "Output")]
    pub(super) quiet: bool,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// How to search
    #[arg(long, value_enum, default_value_t)]
    pub(super) method: Method,

    /// Where to keep the states
    #[arg(long, value_enum, default_value_t)]
    pub(super) store: Store,

    /// The steps that `improve` re-optimizes at a time [default: several, up to 90]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=10_000))]
    window: Option<u32>,

    /// The width of `corridor`, in squares [default: 16, or 48 for fuel; 6 more if safe]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    beam: Option<u32>,

    /// Start from this flight, and return none worse
    #[arg(long, value_name = "FLIGHT")]
    pub from: Option<Source>,

    /// Go on with wider searches and new orders, until a proof or a stop
    #[arg(long)]
    keep_going: bool,

    /// The seed for annealing the order of the targets
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,

    /// The vector instructions: avx512, avx2, neon or portable [default: the fastest here]
    #[arg(long, value_name = "FORM", value_parser = vector_form)]
    vectors: Option<VectorForm>,
}

impl SearchArgs {
    pub fn options(&self, ties: Vec<Quantity>, memory_cap: u64) -> Result<Options, Failure> {
        let from = self
            .from
            .as_ref()
            .map(|source| source.read(|file| read_flight_within(file, memory_cap)))
            .transpose()?;
        Ok(Options { from, ..self.options_without_flight(ties) })
    }

    pub fn options_without_flight(&self, ties: Vec<Quantity>) -> Options {
        let SearchArgs { method, store, window, beam, keep_going, seed, .. } = *self;
        let vectors = self.vectors.unwrap_or_default();
        Options { ties, method, store, window, beam, from: None, keep_going, seed, vectors }
    }
}

pub fn vector_form(name: &str) -> Result<VectorForm, String> {
    VectorForm::available().find(|form| form.to_string() == name).ok_or_else(|| {
        let names: Vec<String> = VectorForm::available().map(|form| form.to_string()).collect();
        format!("this processor has {}", names.join(", "))
    })
}
