//! A temporary file that child processes can open by a path.

use std::io;
use std::path::{Path, PathBuf};

/// On Linux it needs no name, so that a kill leaves nothing behind.
pub struct SharedFile {
    path: PathBuf,
    #[cfg(target_os = "linux")]
    _file: std::fs::File,
    #[cfg(not(target_os = "linux"))]
    _file: tempfile::TempPath,
}

impl SharedFile {
    #[cfg(target_os = "linux")]
    pub fn holding(text: &str) -> io::Result<SharedFile> {
        use std::os::fd::AsRawFd;

        let file = super::children::unnamed_file(text)?;
        rustix::io::fcntl_setfd(&file, rustix::io::FdFlags::empty())?;
        Ok(SharedFile { path: format!("/proc/self/fd/{}", file.as_raw_fd()).into(), _file: file })
    }

    #[cfg(not(target_os = "linux"))]
    pub fn holding(text: &str) -> io::Result<SharedFile> {
        let mut file = tempfile::NamedTempFile::new()?;
        io::Write::write_all(&mut file, text.as_bytes())?;
        Ok(SharedFile { path: file.path().into(), _file: file.into_temp_path() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}
