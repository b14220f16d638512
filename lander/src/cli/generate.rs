//! `lander generate`: makes a map from a seed.

use std::path::PathBuf;

use clap::builder::RangedI64ValueParser;
use lander::formats::MapText;
use lander::generate::{Recipe, Style};
use lander::world::{Cave, Mission};

use super::destination::Destination;
use super::{Failure, Status, output};

const EXAMPLES: &str = "\
Examples:
  lander generate --width 80 --height 40 --targets 3 --seed 7
  lander generate --width 1000 --height 1000 --style maze -o maze.txt";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Generate {
    /// The number of columns
    #[arg(long, value_name = "W", value_parser = one_to(Cave::MAX_SIDE))]
    width: u32,

    /// The number of rows
    #[arg(long, value_name = "H", value_parser = one_to(Cave::MAX_SIDE))]
    height: u32,

    /// The number of targets; a single one lies far from the base
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = one_to(Mission::MAX_TARGETS as u32))]
    targets: u32,

    /// The same options and seed give the same map, on any machine
    #[arg(long, value_name = "S", default_value_t)]
    seed: u64,

    /// The look of the map
    #[arg(long, value_enum, default_value_t)]
    style: Style,

    /// Write the map to this file, instead of printing it
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn one_to(most: u32) -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=i64::from(most))
}

impl Generate {
    pub fn run(self) -> Result<Status, Failure> {
        let Generate { width, height, targets, seed, style, output } = self;
        let file =
            output.filter(|path| path != "-").as_deref().map(Destination::new).transpose()?;
        let recipe = Recipe { width, height, targets, seed, style };
        let mission = recipe.generate().map_err(Failure::bad_input)?;
        match file {
            Some(file) => file.replace(|file| writeln!(file, "{}", MapText(&mission)))?,
            None => output::result(MapText(&mission))?,
        }
        Ok(Status::Success)
    }
}
