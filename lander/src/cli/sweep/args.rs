//! The options of `sweep` itself.

use std::path::PathBuf;

use super::curves::Axes;
use super::solve_options::SolveOptions;
use crate::cli::source::Source;

const EXAMPLES: &str = "\
Examples:
  lander sweep cave.txt --store bits,packed --memory 32M,128M,1G -o rows.csv --chart memory.png
  lander sweep cave.txt --method corridor --beam 2,8,32 --repeat 3 --chart beams.svg
  lander sweep --draw-trace trace.csv --chart trace.png";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Sweep {
    #[command(flatten)]
    pub(super) solve: SolveOptions,

    /// Run every combination this many times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..), help_heading = "Sweep")]
    pub(super) repeat: u16,

    /// Save the rows as they come, with the machine's description; .csv or .json
    #[arg(long, short, value_name = "FILE", help_heading = "Output")]
    pub(super) output: Option<PathBuf>,

    /// Draw a chart; .svg or .png
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub(super) chart: Option<PathBuf>,

    /// What the chart shows [default: cost-time with --window or --beam, else time-memory]
    #[arg(long, value_enum, requires = "chart", help_heading = "Output")]
    pub(super) axes: Option<Axes>,

    /// Run nothing, and draw this file from `solve --trace`; takes no map
    #[arg(long, value_name = "FILE", requires = "chart", conflicts_with_all = ["map", "repeat", "output", "axes"], help_heading = "Output")]
    pub(super) draw_trace: Option<Source>,

    /// Print one line of JSON at the end, instead of the table
    #[arg(long, help_heading = "Output")]
    pub(super) json: bool,
}
