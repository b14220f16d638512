//! A file to read, or `-` for standard input.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use lander::formats::{InputError, MapReader, read_flight_within};
use lander::world::Flight;

use super::Failure;
use super::system::files::{STANDARD_INPUT, is_same_file};
use super::system::machine::allowed_memory;

/// `None` is standard input.
#[derive(Clone, Debug)]
pub struct Source(Option<PathBuf>);

impl Source {
    /// Opens the source for `parse`, and puts its name on any error.
    pub fn read<T>(
        &self,
        parse: impl FnOnce(BufReader<Box<dyn Read>>) -> Result<T, InputError>,
    ) -> Result<T, Failure> {
        let opened = match &self.0 {
            None => Ok(Box::new(io::stdin()) as Box<dyn Read>),
            Some(path) => File::open(path).map(|file| Box::new(file) as _),
        };
        let parsed = opened.map_err(InputError::from).map(BufReader::new).and_then(parse);
        parsed.with_context(|| self.to_string()).map_err(Failure::bad_input)
    }

    /// Reads a flight, if the machine has room for it.
    pub fn read_flight(&self) -> Result<Flight, Failure> {
        self.read(|reader| read_flight_within(reader, allowed_memory()))
    }

    /// Finds a ROS map's image beside its file, or from the working folder if it comes by a pipe.
    pub fn map_reader(&self) -> MapReader<'_> {
        let folder = self.lasting_path().and_then(Path::parent).unwrap_or(Path::new(""));
        MapReader { folder: Some(folder), ..MapReader::default() }
    }

    /// The path, if another process would read the same from it.
    pub fn lasting_path(&self) -> Option<&Path> {
        self.path().filter(|path| path.is_file() && !is_same_file(path, STANDARD_INPUT.as_ref()))
    }

    pub fn path(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    /// A path to the file that is read, which the shell may have put on standard input.
    pub fn file(&self) -> &Path {
        self.path().unwrap_or(Path::new(STANDARD_INPUT))
    }

    /// Refuses to read both a map from here and a `flight` from standard input.
    pub fn refuse_sharing_with(&self, flight: Option<&Source>) -> Result<(), Failure> {
        if let (Source(None), Some(Source(None))) = (self, flight) {
            let error = anyhow!("the map and the flight cannot both come from standard input");
            return Err(Failure::bad_input(error));
        }
        Ok(())
    }
}

impl From<OsString> for Source {
    fn from(argument: OsString) -> Source {
        Source((argument != "-").then(|| argument.into()))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path().unwrap_or(Path::new("standard input")).display().fmt(f)
    }
}
