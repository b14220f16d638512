//! Where a budget may spill.

use std::io;
use std::path::PathBuf;

use rustix::fs::{Access, access, statfs};

/// The `f_type` of tmpfs and of ramfs, from statfs(2).
const FILE_SYSTEMS_IN_RAM: [u32; 2] = [0x0102_1994, 0x8584_58f6];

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
    /// cache to other programs.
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
        // The dot makes this fail for a file.
        match access(directory.join("."), Access::WRITE_OK).and_then(|()| statfs(&directory)) {
            Err(cause) => Err(SpillError::Unusable { directory, cause: cause.into() }),
            Ok(disk) if FILE_SYSTEMS_IN_RAM.contains(&(disk.f_type as u32)) => {
                Err(SpillError::InRam(directory))
            }
            Ok(disk) => {
                let limit = disk.f_bavail.saturating_mul(disk.f_bsize as u64) / 10 * 9;
                Ok(Spill { directory, limit, uncached: false })
            }
        }
    }

    /// Spill to `$TMPDIR` if that is set and on a disk, and otherwise to `/var/tmp`.
    pub fn to_default_directory() -> Result<Spill, SpillError> {
        let chosen = std::env::var_os("TMPDIR").and_then(|directory| Spill::to(directory).ok());
        chosen.map_or_else(|| Spill::to("/var/tmp"), Ok)
    }
}
