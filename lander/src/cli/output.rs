//! Standard output and standard error. Unlike `println!`, nothing here panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::Context;
use lander::world::Square;
use serde::Serialize;

use super::Failure;

/// Writes a line to standard output. A reader that has left, as `head` does, is no failure.
pub fn result(line: impl Display) -> Result<(), Failure> {
    match write_line(io::stdout().lock(), line) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output").map_err(Failure::system),
    }
}

/// Writes `report` to standard output as one line of JSON.
pub fn json(report: &impl Serialize) -> Result<(), Failure> {
    result(serde_json::to_string(report).map_err(Failure::system)?)
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn message(line: impl Display) {
    let _ = write_line(io::stderr().lock(), line);
}

fn write_line(stream: impl Write, line: impl Display) -> io::Result<()> {
    let mut stream = BufWriter::new(stream);
    writeln!(stream, "{line}")?;
    stream.flush()
}

/// Squares as JSON has them.
pub fn pairs(squares: impl Iterator<Item = Square>) -> Vec<[i32; 2]> {
    squares.map(|Square { x, y }| [x, y]).collect()
}
