//! Files that get their name last, and files that cannot be replaced.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use rustix::fs::{AtFlags, CWD, StatxAttributes, StatxFlags, linkat, rmdir, statx};
use rustix::io::Errno;

use super::mounts::mounts;

const OPEN_FILES: &str = "/proc/self/fd";

/// A file for [`give_name`], if the file system has such.
pub fn unnamed_file(folder: &Path, mut options: OpenOptions) -> Option<File> {
    let file = options.custom_flags(libc::O_TMPFILE).open(folder).ok();
    file.filter(|_| Path::new(OPEN_FILES).exists())
}

pub fn give_name(file: &File, name: &Path) -> io::Result<()> {
    let unnamed = format!("{OPEN_FILES}/{}", file.as_raw_fd());
    Ok(linkat(CWD, &unnamed, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

/// Why a file in `folder` could not be renamed, over the `old` one if there is one.
pub fn obstacle_to_replacing(folder: &Path, old: Option<&Path>) -> Option<&'static str> {
    if has_attribute(folder, StatxAttributes::APPEND) == Some(true) {
        Some("its folder is append-only")
    } else if is_mount_point(old?) {
        Some("a mounted file cannot be replaced; mount its folder instead")
    } else {
        // `rmdir` removes no file, but first checks the right to remove it, as `rename` will.
        (rmdir(old?) == Err(Errno::PERM))
            .then_some("it may not be replaced, as with another user's file in a sticky folder")
    }
}

fn is_mount_point(path: &Path) -> bool {
    // Linux has the attribute from 5.8 on.
    has_attribute(path, StatxAttributes::MOUNT_ROOT)
        .unwrap_or_else(|| mounts(Path::new("/")).iter().any(|mount| mount.point == path))
}

fn has_attribute(path: &Path, attribute: StatxAttributes) -> Option<bool> {
    let file = statx(CWD, path, AtFlags::empty(), StatxFlags::empty()).ok()?;
    file.stx_attributes_mask.contains(attribute).then(|| file.stx_attributes.contains(attribute))
}
