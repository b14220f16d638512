//! Where a budget may spill.

use std::io;
use std::path::PathBuf;

use crate::system::disk::{default_spill_directory, free_bytes};

/// Where pages go when they do not fit in the budget.
///
/// The file is made on first need. It has no name, so it is gone when the process ends, however
/// that happens.
#[derive(Clone, Debug)]
pub struct Spill {
    /// A directory on a disk.
    pub directory: PathBuf,
    /// The most bytes that the file may hold.
    pub limit: u64,
    /// Whether to keep the file out of the system's page cache. That is slower, but leaves the
    /// cache to other programs. It needs [`Feature::UncachedSpill`](crate::system::Feature).
    pub uncached: bool,
}

/// Why a directory cannot take a spill file.
#[derive(Debug, thiserror::Error)]
pub enum SpillError {
    /// Its files are held in memory.
    #[error("{} is in RAM (tmpfs), so spilling there would save no memory", .0.display())]
    InRam(PathBuf),
    /// It is missing, or cannot be written.
    #[error("cannot spill to {}: {cause}", directory.display())]
    Unusable {
        /// The directory.
        directory: PathBuf,
        /// The system's words.
        cause: io::Error,
    },
}

impl Spill {
    /// Spill to `directory`, using up to nine tenths of the space that is free there now.
    pub fn to(directory: impl Into<PathBuf>) -> Result<Spill, SpillError> {
        let directory = directory.into();
        match free_bytes(&directory) {
            Ok(Some(free)) => Ok(Spill { directory, limit: free / 10 * 9, uncached: false }),
            Ok(None) => Err(SpillError::InRam(directory)),
            Err(cause) => Err(SpillError::Unusable { directory, cause }),
        }
    }

    /// Spill to `$TMPDIR` if that is set and on a disk, and otherwise to `/var/tmp`, or on Windows to
    /// the user's temporary folder.
    pub fn to_default_directory() -> Result<Spill, SpillError> {
        let chosen = std::env::var_os("TMPDIR").and_then(|directory| Spill::to(directory).ok());
        chosen.map_or_else(|| Spill::to(default_spill_directory()), Ok)
    }
}
