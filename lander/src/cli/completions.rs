//! `lander completions`: a completion script for a shell.

use clap_complete::Shell;

use super::{Failure, Status, output};

const EXAMPLES: &str = "\
Examples:
  lander completions bash > ~/.local/share/bash-completion/completions/lander
  lander completions fish > ~/.config/fish/completions/lander.fish";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut program: clap::Command) -> Result<Status, Failure> {
        // Written straight to a closed pipe, the script would cause a panic.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "lander", &mut script);
        output::result(String::from_utf8_lossy(&script).trim_end())?;
        Ok(Status::Success)
    }
}
