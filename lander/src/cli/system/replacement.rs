//! Replaces a file whole or not at all, by renaming a draft over it. Paths must be resolved.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

use rustix::fs::{AtFlags, CWD, Mode, OFlags, StatxAttributes, StatxFlags, linkat, statx};
use rustix::io::Errno;

use super::claim::Claim;
use super::files::is_at;
use super::mounts::mounts;

const OPEN_FILES: &str = "/proc/self/fd";

/// Finds out whether `path` can be replaced, and removes the draft of a killed process.
pub fn check(path: &Path) -> io::Result<()> {
    let refuse = |reason| Err(io::Error::other(reason));
    if has_attribute(folder_of(path), StatxAttributes::APPEND) == Some(true) {
        return refuse("its folder is append-only");
    }
    match File::options().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error),
        Ok(_) if is_mount_point(path) => {
            return refuse("a mounted file cannot be replaced; mount its folder instead");
        }
        // `rmdir` removes no file, but first checks the right to remove it, as `rename` will.
        Ok(_) if rustix::fs::rmdir(path) == Err(Errno::PERM) => {
            return refuse(
                "it may not be replaced, as with another user's file in a sticky folder",
            );
        }
        Ok(_) => {}
    }
    draft(path, |_| Ok(())).map(drop)
}

/// Puts what `write` writes at `path`, once all of it is on the disk, if it `is_still_wanted`.
/// Processes take turns from that question to the replacement.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&File) -> io::Result<()>,
    is_still_wanted: impl FnOnce() -> bool,
) -> io::Result<()> {
    let draft = draft(path, |file| write(file).and_then(|()| file.sync_all()))?;
    if !is_still_wanted() {
        return Ok(());
    } else if !is_at(&draft.file, &draft.path) {
        return Err(io::Error::other("another process removed its draft"));
    }
    fs::rename(&draft.path, path)?;
    let _not_every_folder_allows_it = File::open(folder_of(path)).and_then(|file| file.sync_all());
    Ok(())
}

/// Where it can, a draft has no name until it is complete, so a kill leaves nothing behind.
fn draft(path: &Path, write: impl FnOnce(&File) -> io::Result<()>) -> io::Result<Claim> {
    let old = path.metadata().ok();
    let mode = old.as_ref().map_or(0o666, |old| old.mode() & 0o777);
    let fill = |file: &File| {
        // The contents matter more than these, which many file systems refuse.
        if let Some(old) = &old {
            let _ = file.set_permissions(old.permissions());
            let _ = fchown(file, None, Some(old.gid()));
            let _ = fchown(file, Some(old.uid()), None);
        }
        write(file)
    };
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    match rustix::fs::open(folder_of(path), flags, Mode::from_raw_mode(mode)).map(File::from) {
        Ok(file) if Path::new(OPEN_FILES).exists() => {
            fill(&file)?;
            let unnamed = format!("{OPEN_FILES}/{}", file.as_raw_fd());
            // Once it had a name, a file that lost it could not be given another.
            let _may_be_unsupported = file.lock();
            Claim::new(path, "draft", true, |name| {
                linkat(CWD, &unnamed, CWD, name, AtFlags::SYMLINK_FOLLOW)?;
                file.try_clone()
            })
        }
        _ => {
            let create =
                |name: &Path| File::options().write(true).create_new(true).mode(mode).open(name);
            let draft = Claim::new(path, "draft", true, create)?;
            fill(&draft.file).map(|()| draft)
        }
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

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
