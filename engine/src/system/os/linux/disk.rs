//! Scratch files.

use std::fs::File;
use std::io;
use std::path::Path;

use rustix::fs::{Advice, FallocateFlags, fadvise, fallocate, statfs};
use rustix::io::{Errno, retry_on_intr};

/// The `f_type` of tmpfs and of ramfs, from statfs(2).
const FILE_SYSTEMS_IN_RAM: [u32; 2] = [0x0102_1994, 0x8584_58f6];
/// The kernel's own ENOTSUPP, which network file systems let out.
const NOT_SUPPORTED: Errno = Errno::from_raw_os_error(524);

pub fn is_in_ram(directory: &Path) -> io::Result<bool> {
    Ok(FILE_SYSTEMS_IN_RAM.contains(&(statfs(directory)?.f_type as u32)))
}

pub fn reserve(file: &File, from: u64, to: u64) -> io::Result<()> {
    match retry_on_intr(|| fallocate(file, FallocateFlags::empty(), from, to - from)) {
        Ok(()) | Err(Errno::OPNOTSUPP | Errno::NOSYS | NOT_SUPPORTED) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

pub fn uncache(file: &File) -> io::Result<()> {
    file.sync_data()?;
    Ok(fadvise(file, 0, None, Advice::DontNeed)?)
}
