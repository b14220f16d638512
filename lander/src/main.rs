//! The `lander` command.

mod cli;

use std::process::ExitCode;

use cli::{Command, output};

fn main() -> ExitCode {
    let status = Command::read().and_then(Command::run).unwrap_or_else(|failure| {
        output::message(format_args!("error: {failure}"));
        failure.status
    });
    ExitCode::from(status as u8)
}
