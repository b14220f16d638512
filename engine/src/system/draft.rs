//! A file that takes another's place in one step, once it is whole.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::Path;

use rustix::fs::{AtFlags, CWD, linkat};
use tempfile::{Builder, NamedTempFile};

/// It has no name while it is written, so a kill leaves nothing behind.
pub struct Draft<'a> {
    pub file: File,
    path: &'a Path,
    folder: &'a Path,
}

impl<'a> Draft<'a> {
    pub fn of(path: &'a Path) -> io::Result<Draft<'a>> {
        let folder = path.parent().filter(|&folder| folder != "").unwrap_or(Path::new("."));
        Ok(Draft { file: tempfile::tempfile_in(folder)?, path, folder })
    }

    /// Puts it in place, with all its bytes on the disk.
    pub fn publish(mut self) -> io::Result<()> {
        self.file.sync_all()?;
        let open = format!("/proc/self/fd/{}", self.file.as_raw_fd());
        let link = |name: &Path| Ok(linkat(CWD, &open, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
        if let Ok(named) = Builder::new().make_in(self.folder, link) {
            return Ok(named.persist(self.path)?);
        }
        // Not every file system can give a file its first name.
        let mut copy = NamedTempFile::new_in(self.folder)?;
        io::Seek::rewind(&mut self.file)?;
        io::copy(&mut self.file, copy.as_file_mut())?;
        copy.as_file().sync_all()?;
        Ok(copy.persist(self.path).map(drop)?)
    }
}
