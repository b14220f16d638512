//! Builds the commands for one mission.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, anyhow};

use super::row::complaint;
use super::settings::Settings;
use super::solve_options::SolveOptions;
use crate::cli::source::Source;
use crate::cli::system::children;
use crate::cli::system::files::{STANDARD_INPUT, is_same_file};
use crate::cli::{Failure, Status};

pub struct Launcher<'a> {
    program: PathBuf,
    options: &'a SolveOptions,
    /// The map's file, or `-` for the copy of one that came from a pipe and can be read only once.
    map: &'a Path,
    map_copy: Option<File>,
    /// A copy of the `--from` flight, which may have come from a pipe. It has no name, so that a
    /// kill leaves nothing behind.
    from: Option<File>,
}

impl<'a> Launcher<'a> {
    /// Checks the mission, so that a bad one is one error and not a table of skipped runs.
    pub fn new(source: &'a Source, options: &'a SolveOptions) -> Result<Launcher<'a>, Failure> {
        source.refuse_sharing_with(options.from.as_ref())?;
        let is_open_to_runs =
            |path: &&Path| path.is_file() && !is_same_file(path, STANDARD_INPUT.as_ref());
        let file = source.path().filter(is_open_to_runs);
        let prepare = || {
            let (program, map) = (std::env::current_exe()?, file.unwrap_or(Path::new("-")));
            let map_copy = file.is_none().then(tempfile::tempfile).transpose()?;
            io::Result::Ok(Launcher { program, options, map, map_copy, from: None })
        };
        let launcher = prepare().context("cannot prepare the runs").map_err(Failure::system)?;
        launcher.check_mission(source)?;
        Ok(Launcher { from: options.from.as_ref().map(copy_flight).transpose()?, ..launcher })
    }

    pub fn solve(&self, settings: Settings) -> io::Result<Command> {
        let options = ["--json".into(), "--quiet".into()].into_iter().chain(settings.options());
        let options = options.map(OsString::from).chain(self.options.fixed.iter().cloned());
        let from = self.from.as_ref().map(children::share).transpose()?;
        let from = from.into_iter().flat_map(|path| ["--from".into(), path.into()]);
        let mut command = self.command("solve", options.chain(from));
        if let Some(copy) = &self.map_copy {
            let mut copy = copy.try_clone()?;
            copy.rewind()?;
            command.stdin(copy);
        }
        Ok(command)
    }

    /// Verifies an empty flight. A piped map is copied as that process reads it, so the copy of an
    /// endless or damaged one ends where the reader refuses it.
    fn check_mission(&self, source: &Source) -> Result<(), Failure> {
        let input = self.map_copy.as_ref().map(|_| source.read(Ok)).transpose()?;
        let verify = || {
            let mut command = self.command("verify", []);
            let mut child = command.arg("/dev/null").stdin(Stdio::piped()).spawn()?;
            let copied = match (input, &self.map_copy, child.stdin.take()) {
                (Some(input), Some(copy), Some(reader)) => tee(input, copy, reader),
                _ => Ok(()),
            };
            let verified = child.wait_with_output();
            copied.and(verified)
        };
        let verified =
            verify().with_context(|| format!("cannot check {source}")).map_err(Failure::system)?;
        if verified.status.code() == Some(Status::BadInput as i32) {
            return Err(Failure::bad_input(anyhow!(complaint(&verified).unwrap_or_default())));
        }
        Ok(())
    }

    fn command(&self, name: &str, options: impl IntoIterator<Item = OsString>) -> Command {
        let mut command = children::command(&self.program);
        command.arg(name).args(&self.options.mission).args(options).arg("--").arg(self.map);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

fn copy_flight(source: &Source) -> Result<File, Failure> {
    let digits = source.read_flight()?.to_string();
    let copy =
        tempfile::tempfile().and_then(|mut copy| copy.write_all(digits.as_bytes()).map(|()| copy));
    copy.with_context(|| format!("cannot copy {source}")).map_err(Failure::system)
}

/// Copies `input` for as long as `reader` takes it.
fn tee(mut input: impl BufRead, mut copy: &File, mut reader: impl Write) -> io::Result<()> {
    loop {
        let bytes = input.fill_buf()?;
        copy.write_all(bytes)?;
        if bytes.is_empty() || reader.write_all(bytes).is_err() {
            return Ok(());
        }
        let length = bytes.len();
        input.consume(length);
    }
}
