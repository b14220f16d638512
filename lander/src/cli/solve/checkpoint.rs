//! The `--checkpoint` file.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, anyhow};
use engine::Halt;
use engine::anytime::Sink;
use lander::plan::{Checkpoint, Plan, Record};
use lander::world::Mission;

use super::flight_file::FlightFile;
use crate::cli::Failure;
use crate::cli::destination::{Destination, writing};
use crate::cli::system::{Claim, files};

/// Keeps other jobs from `path` for as long as the result lives.
pub fn lock(path: &Path) -> Result<Claim, Failure> {
    refuse_non_file(path)?;
    let lock =
        writing(path, files::resolve(path).and_then(|path| Claim::try_lock(&path, "lander-lock")))?;
    lock.with_context(|| format!("another job is using the checkpoint {}", path.display()))
        .map_err(Failure::bad_input)
}

/// The checkpoint at `path`, if there is a file.
pub fn open(path: &Path, memory: u64) -> Result<Option<Checkpoint>, Failure> {
    refuse_non_file(path)?;
    let read = || match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        file => Ok(Some(Checkpoint::open(file?, memory)?)),
    };
    refusal(path, read())
}

/// Makes sure that the checkpoint from `path` belongs to this job, and gives the plan to go on with.
pub fn check(
    path: &Path,
    checkpoint: &Checkpoint,
    mission: &Mission,
    plan: Plan,
) -> Result<Plan, Failure> {
    refusal(path, checkpoint.check(mission, plan).map_err(Into::into))
}

fn refuse_non_file(path: &Path) -> Result<(), Failure> {
    let is_other = path.is_dir() || files::is_stream(path);
    refusal(path, if is_other { Err(anyhow!("this is not a file")) } else { Ok(()) })
}

fn refusal<T>(path: &Path, result: anyhow::Result<T>) -> Result<T, Failure> {
    result
        .with_context(|| format!("cannot resume from {}", path.display()))
        .map_err(Failure::bad_input)
}

pub struct CheckpointFile<'a> {
    pub file: Destination,
    pub flight_file: Option<&'a FlightFile<'a>>,
    pub record: &'a Record<'a>,
}

impl Sink for CheckpointFile<'_> {
    fn replace(&self, write: &dyn Fn(&mut dyn Write) -> Result<(), Halt>) -> Result<(), Halt> {
        // The flight comes first, as the scheduler may not wait for a long checkpoint.
        self.flight_file.inspect(|file| file.update(self.record));
        let mut written = Ok(());
        let replaced = self.file.replace(|file| {
            written = write(file);
            written.clone().map_err(io::Error::other)
        });
        match written {
            // Saving brings pages back, so it can also run into the search's own limits.
            Ok(()) | Err(Halt::Io(_)) => replaced.map_err(|failure| Halt::Io(failure.to_string())),
            Err(halt) => Err(halt),
        }
    }
}
