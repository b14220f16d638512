//! A scratch file that has no name, and the disk that it is on.

use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::Path;

use memmap2::{Advice, MmapOptions};
use rustix::fs::{Access, FallocateFlags, access, fadvise, fallocate, statfs, statvfs};
use rustix::io::{Errno, retry_on_intr};

/// The `f_type` of tmpfs and of ramfs, from statfs(2).
const FILE_SYSTEMS_IN_RAM: [u32; 2] = [0x0102_1994, 0x8584_58f6];
/// The kernel's own ENOTSUPP, which network file systems let out.
const NOT_SUPPORTED: Errno = Errno::from_raw_os_error(524);

/// The bytes that are free in a directory that can be written, or `None` if it is in RAM.
pub fn free_bytes(directory: &Path) -> io::Result<Option<u64>> {
    // The dot makes this fail for a file.
    access(directory.join("."), Access::WRITE_OK)?;
    let is_in_ram = FILE_SYSTEMS_IN_RAM.contains(&(statfs(directory)?.f_type as u32));
    let disk = statvfs(directory)?;
    Ok((!is_in_ram).then(|| disk.f_bavail.saturating_mul(disk.f_frsize)))
}

/// It is gone when the process ends, however that happens.
pub struct ScratchFile(File);

impl ScratchFile {
    pub fn new(directory: &Path) -> io::Result<ScratchFile> {
        let file = tempfile::tempfile_in(directory)?;
        // Some file systems have no modes. Without a name, the file is private even there.
        let _ = file.set_permissions(Permissions::from_mode(0o600));
        Ok(ScratchFile(file))
    }

    /// Makes a full disk show now. Where a file system cannot reserve, a write reports it instead.
    pub fn reserve(&self, from: u64, to: u64) -> io::Result<()> {
        match retry_on_intr(|| fallocate(&self.0, FallocateFlags::empty(), from, to - from)) {
            Ok(()) | Err(Errno::OPNOTSUPP | Errno::NOSYS | NOT_SUPPORTED) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// A positional write is several times as fast as dirtying a mapping, and reports its errors.
    pub fn write(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all_at(bytes, offset)
    }

    pub fn read(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.0.read_exact_at(bytes, offset)
    }

    /// Reads through a mapping of just these bytes. A fault in a larger mapping would also map its
    /// neighbours, up to 2 MiB of them, and those count as resident memory.
    pub fn read_mapped(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        // SAFETY: the file has no name, so no other process can change it, and the caller does not
        // write a range while it reads that range.
        let mapping = unsafe { MmapOptions::new().offset(offset).len(bytes.len()).map(&self.0) };
        // Touching what the disk cannot read is a SIGBUS. A plain read names the cause instead, and
        // also serves kernels before 5.14, which cannot populate.
        match mapping.and_then(|mapping| mapping.advise(Advice::PopulateRead).map(|()| mapping)) {
            Ok(mapping) => bytes.copy_from_slice(&mapping),
            Err(_) => self.read(offset, bytes)?,
        }
        Ok(())
    }

    /// Writes the file out, and drops it from the page cache.
    pub fn uncache(&self) -> io::Result<()> {
        self.0.sync_data()?;
        Ok(fadvise(&self.0, 0, None, rustix::fs::Advice::DontNeed)?)
    }
}
