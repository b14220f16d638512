//! `lander generate`: makes a map from a seed.

use std::path::PathBuf;

use lander::formats::MapText;
use lander::generate::Recipe;

use super::destination::Destination;
use super::{Failure, Status, output};

const EXAMPLES: &str = "\
Examples:
  lander generate --width 80 --height 40 --targets 3 --seed 7
  lander generate --width 1000 --height 1000 --style maze -o maze.txt";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Generate {
    #[command(flatten)]
    recipe: Recipe,

    /// Dig out low passages, so that the map has a flight with `solve --safe`
    #[arg(long)]
    safe: bool,

    /// Write the map to this file, instead of printing it
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Generate {
    pub fn run(self) -> Result<Status, Failure> {
        let path = self.output.filter(|path| path != "-");
        let file = path.as_deref().map(Destination::new).transpose()?;
        let mission = if self.safe { self.recipe.generate_safe() } else { self.recipe.generate() };
        let mission = mission.map_err(Failure::bad_input)?;
        match file {
            Some(file) => file.replace(|file| writeln!(file, "{}", MapText(&mission)))?,
            None => output::result(MapText(&mission))?,
        }
        Ok(Status::Success)
    }
}
