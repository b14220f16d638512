//! A scratch file that has no name, and the disk that it is on.

use std::fs::File;
use std::io;
use std::path::Path;

use super::os;
pub use super::os::default_spill_directory;

/// The bytes that are free in a directory that can be written, or `None` if it is in RAM.
pub fn free_bytes(directory: &Path) -> io::Result<Option<u64>> {
    let free = os::free_bytes(directory)?;
    Ok((!os::is_in_ram(directory)?).then_some(free))
}

/// It is gone when the process ends, however that happens.
pub struct ScratchFile(File);

impl ScratchFile {
    pub fn new(directory: &Path) -> io::Result<ScratchFile> {
        os::private_file(directory).map(ScratchFile)
    }

    /// Makes a full disk show now. Where a file system cannot reserve, a write reports it instead.
    pub fn reserve(&self, from: u64, to: u64) -> io::Result<()> {
        os::reserve(&self.0, from, to)
    }

    /// A positional write is several times as fast as dirtying a mapping, and reports its errors.
    pub fn write(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        os::write_at(&self.0, offset, bytes)
    }

    pub fn read(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        os::read_at(&self.0, offset, bytes)
    }

    /// Reads through a mapping of just these bytes. A fault in a larger mapping would also map its
    /// neighbours, up to 2 MiB of them, and those count as resident memory.
    pub fn read_mapped(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        // Touching what the disk cannot read is a SIGBUS, unless the mapping is populated first. A
        // plain read names the cause instead, and serves what cannot populate: all but Linux 5.14 on.
        #[cfg(target_os = "linux")]
        {
            use memmap2::{Advice, MmapOptions};
            // SAFETY: the file has no name, so no other process can change it, and the caller does
            // not write a range while it reads that range.
            let mapped = unsafe { MmapOptions::new().offset(offset).len(bytes.len()).map(&self.0) };
            if let Ok(mapping) = mapped
                && mapping.advise(Advice::PopulateRead).is_ok()
            {
                bytes.copy_from_slice(&mapping);
                return Ok(());
            }
        }
        self.read(offset, bytes)
    }

    /// Writes the file out, and drops it from the page cache, where the system can.
    pub fn uncache(&self) -> io::Result<()> {
        os::uncache(&self.0)
    }
}
