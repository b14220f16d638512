//! Scratch files.

use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::statvfs;

use super::files::check_writable;

/// `/tmp` is often in RAM.
pub fn default_spill_directory() -> PathBuf {
    "/var/tmp".into()
}

/// It fails unless `directory` can be written.
pub fn free_bytes(directory: &Path) -> io::Result<u64> {
    // The dot makes this fail for a file.
    check_writable(&directory.join("."))?;
    let disk = statvfs(directory)?;
    Ok(disk.f_bavail.saturating_mul(disk.f_frsize))
}

pub fn private_file(directory: &Path) -> io::Result<File> {
    let file = tempfile::tempfile_in(directory)?;
    // Some file systems have no modes. Without a name, the file is private even there.
    let _ = file.set_permissions(Permissions::from_mode(0o600));
    Ok(file)
}

pub fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

pub fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}
