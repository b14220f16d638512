//! `lander man`: manual pages.

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use clap_mangen::Man;

use super::destination::path_on_disk;
use super::{Failure, Status, output};

const EXAMPLES: &str = "\
Examples:
  lander man solve | man -l -
  lander man --dir ~/.local/share/man/man1";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ManPage {
    /// The subcommand whose page to print [default: the overview]
    command: Option<String>,

    /// Write all the pages into this folder instead
    #[arg(long, value_name = "DIR", value_parser = path_on_disk(), conflicts_with = "command")]
    dir: Option<PathBuf>,
}

impl ManPage {
    pub fn run(self, program: clap::Command) -> Result<Status, Failure> {
        let mut program = program.disable_help_subcommand(true);
        program.build();
        if let Some(dir) = self.dir {
            fs::create_dir_all(&dir)
                .and_then(|()| clap_mangen::generate_to(program, &dir))
                .with_context(|| format!("cannot write to {}", dir.display()))
                .map_err(Failure::system)?;
            return Ok(Status::Success);
        }
        let subject = match self.command {
            Some(name) => (program.find_subcommand(&name).cloned())
                .with_context(|| format!("there is no subcommand `{name}`"))
                .map_err(Failure::bad_input)?,
            None => program,
        };
        let mut page = Vec::new();
        Man::new(subject).render(&mut page).map_err(Failure::system)?;
        output::result(String::from_utf8_lossy(&page).trim_end())?;
        Ok(Status::Success)
    }
}
