//! Builds the commands for one mission.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, anyhow};

use super::job::Job;
use super::row::complaint;
use crate::cli::source::Source;
use crate::cli::system::children;
use crate::cli::system::files::NULL_DEVICE;
use crate::cli::{Failure, Status};

pub struct Launcher {
    program: PathBuf,
    /// The map's file, or `-` for the copy of one that has no file or can be read only once.
    map: PathBuf,
    map_copy: Option<File>,
    /// What every run of `solve` is given.
    options: Vec<OsString>,
}

impl Launcher {
    /// Checks the mission, so that a bad one is one error and not a table of skipped runs.
    pub fn new(source: &Source, mission: &[OsString]) -> Result<Launcher, Failure> {
        let launcher = Launcher::prepare(source.lasting_path(), "")?.with(mission);
        launcher.check_mission(source)?;
        Ok(launcher)
    }

    /// For the text of a sound map.
    pub fn of_text(map: &str) -> Result<Launcher, Failure> {
        Launcher::prepare(None, map)
    }

    /// Without a `file`, the map is a copy that starts with `text`.
    fn prepare(file: Option<&Path>, text: &str) -> Result<Launcher, Failure> {
        let prepare = || {
            let (program, map) = (std::env::current_exe()?, file.unwrap_or(Path::new("-")).into());
            let map_copy = file.is_none().then(|| children::unnamed_file(text)).transpose()?;
            io::Result::Ok(Launcher { program, map, map_copy, options: Vec::new() })
        };
        prepare().context("cannot prepare the runs").map_err(Failure::system)
    }

    /// Gives every run these options too.
    pub fn with(mut self, options: impl IntoIterator<Item = impl Into<OsString>>) -> Launcher {
        self.options.extend(options.into_iter().map(Into::into));
        self
    }

    /// The image that the runs read too, if `source`, which this was made from, is a ROS map.
    pub fn image(&self, source: &Source) -> Result<Option<PathBuf>, Failure> {
        let reader = source.map_reader();
        let Some(mut copy) = self.map_copy.as_ref() else {
            return source.read(|file| reader.image_of(file));
        };
        copy.rewind().map_err(Failure::system)?;
        reader.image_of(BufReader::new(copy)).map_err(Failure::bad_input)
    }

    pub(super) fn solve(&self, job: &Job) -> io::Result<Command> {
        let options = ["--json".into(), "--quiet".into()].into_iter().chain(job.options());
        let mut command = self.command("solve", options);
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
            let mut child = command.arg(NULL_DEVICE).stdin(Stdio::piped()).spawn()?;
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

    fn command(&self, name: &str, options: impl IntoIterator<Item = String>) -> Command {
        let mut command = children::command(&self.program);
        command.arg(name).args(&self.options).args(options).arg("--").arg(&self.map);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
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
