//! The `--checkpoint` file.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::Context;
use engine::Halt;
use lander::plan::{Checkpoint, CheckpointSink, Plan, Record};
use lander::world::Mission;

use super::keeper::Keeper;
use crate::cli::Failure;
use crate::cli::destination::Destination;

/// The checkpoint at `path`, if there is a file.
pub fn open(path: &Path) -> Result<Option<Checkpoint>, Failure> {
    let read = || match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(file) if !file.is_file() => anyhow::bail!("this is not a file"),
        _ => Ok(Some(Checkpoint::open(File::open(path)?)?)),
    };
    refusal(path, read())
}

/// Makes sure that the checkpoint from `path` belongs to this job.
pub fn check(
    path: &Path,
    checkpoint: &Checkpoint,
    mission: &Mission,
    plan: &Plan,
) -> Result<(), Failure> {
    refusal(path, checkpoint.check(mission, plan).map_err(Into::into))
}

fn refusal<T>(path: &Path, result: anyhow::Result<T>) -> Result<T, Failure> {
    result
        .with_context(|| format!("cannot resume from {}", path.display()))
        .map_err(Failure::bad_input)
}

pub struct CheckpointFile<'a> {
    pub file: Destination,
    pub keeper: Option<&'a Keeper>,
    pub record: &'a Record<'a>,
}

impl CheckpointSink for CheckpointFile<'_> {
    fn replace(&self, write: &dyn Fn(&mut dyn Write) -> Result<(), Halt>) -> Result<(), Halt> {
        // The flight comes first, as the scheduler may not wait for a long checkpoint.
        self.keeper.inspect(|keeper| keeper.update(self.record));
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
