//! The `lander` command.

mod cli;

use std::process::ExitCode;

use clap::Parser;

use cli::{Command, output};

fn main() -> ExitCode {
    let status = Command::parse().run().unwrap_or_else(|failure| {
        output::message(format_args!("error: {failure}"));
        failure.status()
    });
    status.into()
}
