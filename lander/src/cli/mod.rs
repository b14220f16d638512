//! The command line: one file a subcommand, and the pieces that they share.

mod destination;
mod exit;
mod generate;
mod mission;
pub mod output;
mod size;
mod solve;
mod source;
mod verify;
mod wording;

use exit::{Failure, Status};

/// Finds and checks flights for the Mars Rescue Mission.
#[derive(Debug, clap::Parser)]
#[command(name = "lander", version)]
pub enum Command {
    /// Find a flight
    Solve(Box<solve::Solve>),
    /// Replay a flight and score it
    Verify(verify::Verify),
    /// Make a map from a seed
    Generate(generate::Generate),
}

impl Command {
    pub fn run(self) -> Result<Status, Failure> {
        match self {
            Command::Solve(solve) => solve.run(),
            Command::Verify(verify) => verify.run(),
            Command::Generate(generate) => generate.run(),
        }
    }
}
