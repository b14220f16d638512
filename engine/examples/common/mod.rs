//! What the examples share as programs: their limits, their files and their way to end.

mod size;

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use engine::Run;
use engine::memory::{Budget, Spill, resident_bytes};

#[derive(clap::Args)]
pub struct Limits {
    /// Keep the process within SIZE, such as 32M, and spill the rest to disk.
    #[arg(long, value_name = "SIZE", value_parser = size::parse_size, default_value = "2GiB")]
    memory: u64,
    /// The threads to search on. [default: one for each core]
    #[arg(long, value_name = "COUNT")]
    threads: Option<NonZeroUsize>,
}

impl Limits {
    /// A run whose searches get what the process has not taken by now.
    pub fn run(&self) -> Result<Run> {
        // Most searches never spill, so they go ahead even where they could not.
        let spill = Spill::to_default_directory().inspect_err(|cause| eprintln!("note: {cause}"));
        let run = Run::new(Budget::for_process(self.memory, resident_bytes(), spill.ok()));
        Ok(match self.threads {
            Some(count) => run.with_threads(count)?,
            None => run,
        })
    }
}

/// What `parse` makes of the text of `file`, which is UTF-8, or UTF-16 with a byte-order mark.
/// Other bytes, such as those of a Latin-1 comment, read as U+FFFD. An error names the file.
pub fn read<T>(file: &Path, parse: impl FnOnce(Box<dyn BufRead>) -> Result<T>) -> Result<T> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true);
    let parsed = || parse(Box::new(BufReader::new(decoder.build(File::open(file)?))));
    parsed().with_context(|| file.display().to_string())
}

/// The same for a whole text, whose lines then end in `\n`.
#[allow(dead_code, reason = "most examples read a line at a time")]
pub fn read_text<T>(file: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    read(file, |text| parse(&io::read_to_string(text)?.replace("\r\n", "\n").replace('\r', "\n")))
}

/// Unlike `println!`, this does not panic once a reader such as `head` has left.
pub fn print(line: String) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// The exit status for `result`. An error is told in one line.
pub fn exit(result: Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error.downcast_ref().map(io::Error::kind) != Some(ErrorKind::BrokenPipe) {
        eprintln!("{}: {error:#}", env!("CARGO_CRATE_NAME"));
    }
    ExitCode::FAILURE
}
