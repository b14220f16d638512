//! Files' identities and rights.

use std::fs::{File, Metadata, OpenOptions};
pub use std::fs::{canonicalize, rename};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

use rustix::fs::{Access, access};
use rustix::io::Errno;

/// The same for all names of one file.
#[derive(PartialEq, Eq)]
pub struct Identity {
    device: u64,
    inode: u64,
    pub is_file: bool,
}

impl Identity {
    pub fn of(file: &File) -> Option<Identity> {
        file.metadata().ok().map(Identity::new)
    }

    pub fn at(path: &Path) -> Option<Identity> {
        path.metadata().ok().map(Identity::new)
    }

    fn new(file: Metadata) -> Identity {
        Identity { device: file.dev(), inode: file.ino(), is_file: file.is_file() }
    }
}

pub fn duplicate(stream: impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

pub fn check_writable(path: &Path) -> io::Result<()> {
    Ok(access(path, Access::WRITE_OK)?)
}

pub fn too_many_links() -> io::Error {
    Errno::LOOP.into()
}

/// Options that follow no link, and wait for no pipe.
pub fn wary_options() -> OpenOptions {
    File::options().custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).clone()
}

/// Options to write a new file that is at no time more public than `old`.
pub fn options_like(old: Option<&Metadata>) -> OpenOptions {
    File::options().write(true).mode(old.map_or(0o666, |old| old.mode() & 0o777)).clone()
}

/// The contents matter more than these, which many file systems refuse.
pub fn copy_rights(old: &Metadata, new: &File) {
    let _ = new.set_permissions(old.permissions());
    let _ = fchown(new, None, Some(old.gid()));
    let _ = fchown(new, Some(old.uid()), None);
}
