//! The command line: one file a subcommand, and the pieces that they share.

mod exit;
mod mission;
pub mod output;
mod source;
mod verify;
mod wording;

use exit::{Failure, Status};

/// Finds and checks flights for the Mars Rescue Mission.
#[derive(Debug, clap::Parser)]
#[command(name = "lander", version)]
pub enum Command {
    /// Replay a flight and score it
    Verify(verify::Verify),
}

impl Command {
    pub fn run(self) -> Result<Status, Failure> {
        match self {
            Command::Verify(verify) => verify.run(),
        }
    }
}
