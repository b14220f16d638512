//! The command line: one file a subcommand, and the pieces that they share.

mod bench;
mod completions;
mod config;
mod destination;
mod exit;
mod generate;
mod man;
mod measure;
mod mission;
pub mod output;
mod render;
mod size;
mod solve;
mod source;
mod sweep;
mod system;
mod time;
mod verify;
mod version;
mod wording;

use clap::{Arg, ArgAction, CommandFactory, Parser};

use exit::{Failure, Status};

const EXAMPLES: &str = "\
Examples:
  lander generate --width 80 --height 40 --targets 2 -o cave.txt
  lander solve cave.txt -o flight.txt
  lander verify cave.txt flight.txt
  lander render cave.txt flight.txt -o flight.html";

/// Finds and checks flights for the Mars Rescue Mission.
#[derive(Debug, clap::Parser)]
#[command(name = "lander", version = version::version(), after_help = EXAMPLES, max_term_width = 100)]
#[command(disable_help_flag = true, arg = brief_help())]
pub enum Command {
    /// Find a flight
    Solve(Box<solve::Solve>),
    /// Replay a flight and score it
    Verify(verify::Verify),
    /// Draw a map and a flight, as a picture, a page that plays it, or a table of steps
    Render(render::Render),
    /// Make a map from a seed
    Generate(generate::Generate),
    /// Measure time, memory and cost over several settings
    Sweep(Box<sweep::Sweep>),
    /// Run a fixed suite on this machine, or compare two such runs
    Bench(bench::Bench),
    /// Print a completion script for a shell
    Completions(completions::Completions),
    /// Print a manual page
    Man(man::ManPage),
}

/// clap's own `--help` spreads each option over several lines, and would fill many screens.
fn brief_help() -> Arg {
    let help = Arg::new("help").short('h').long("help").help("Print help");
    help.action(ArgAction::HelpShort).global(true)
}

impl Command {
    /// Reads the command line and the config file that it names.
    pub fn read() -> Result<Command, Failure> {
        config::expand(&Command::command(), std::env::args_os().collect()).map(Command::parse_from)
    }

    pub fn run(self) -> Result<Status, Failure> {
        system::children::die_with_parent().map_err(Failure::system)?;
        system::signals::survive_file_size_limit().map_err(Failure::system)?;
        match self {
            Command::Solve(solve) => solve.run(),
            Command::Verify(verify) => verify.run(),
            Command::Render(render) => render.run(),
            Command::Generate(generate) => generate.run(),
            Command::Sweep(sweep) => sweep.run(),
            Command::Bench(bench) => bench.run(),
            Command::Completions(completions) => completions.run(Command::command()),
            Command::Man(page) => page.run(Command::command()),
        }
    }
}
