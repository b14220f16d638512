//! A hidden file that one process has at a time.

use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::files::is_at;
use super::os;

/// Leaves room for the suffix in a name of 255 bytes.
const LONGEST_NAME: usize = 200;
const MOST_TRIES: usize = 1000;

/// A hidden file that one process has at a time.
///
/// The file is locked, and is removed when this is dropped. So one that is not locked was left by a
/// killed process, and the next claim removes it. Without locks in the file system, that holds for
/// any that is found.
#[derive(Debug)]
pub struct Claim {
    pub(super) file: File,
    pub(super) path: PathBuf,
}

impl Claim {
    /// The sole right to write `target`, or `None` if another process has it. The lock is on a file
    /// of its own, `.TARGET.SUFFIX`, since `target` may not exist yet, and is a new file after each
    /// replacement.
    pub fn try_lock(target: &Path, suffix: &str) -> io::Result<Option<Claim>> {
        match Claim::new(target, suffix, false, |path| File::create_new(path)) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            claim => claim.map(Some),
        }
    }

    /// Claims `.TARGET.SUFFIX`, which `create` must refuse to make if it exists.
    pub(super) fn new(
        target: &Path,
        suffix: &str,
        may_wait: bool,
        create: impl Fn(&Path) -> io::Result<File>,
    ) -> io::Result<Claim> {
        let path = hidden_beside(target, suffix);
        for _ in 0..MOST_TRIES {
            match create(&path) {
                Ok(file) => {
                    let _may_be_unsupported = file.lock();
                    // Until it was locked, another process could take it for a leftover.
                    if is_at(&file, &path) {
                        return Ok(Claim { file, path });
                    }
                }
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                Err(_) => match remove_leftover(&path, may_wait) {
                    Err(error) if error.kind() != ErrorKind::NotFound => {
                        let message = format!("{} is in the way: {error}", path.display());
                        return Err(io::Error::new(error.kind(), message));
                    }
                    _ => {}
                },
            }
        }
        Err(io::Error::other(format!("{} keeps changing", path.display())))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if is_at(&self.file, &self.path) {
            let _left_to_the_next_claim = fs::remove_file(&self.path);
        }
    }
}

fn remove_leftover(path: &Path, may_wait: bool) -> io::Result<()> {
    let open = |may_write| os::wary_options().read(true).write(may_write).open(path);
    // Another user's file may only be readable, and NFS then grants only a shared lock.
    let file = open(true).or_else(|_| open(false))?;
    if may_wait {
        let _may_be_unsupported = file.lock().or_else(|_| file.lock_shared());
    } else if let Err(TryLockError::WouldBlock) = file.try_lock().or_else(|error| match error {
        TryLockError::WouldBlock => Err(error),
        TryLockError::Error(_) => file.try_lock_shared(),
    }) {
        return Err(ErrorKind::WouldBlock.into());
    }
    if is_at(&file, path) { fs::remove_file(path) } else { Ok(()) }
}

fn hidden_beside(target: &Path, suffix: &str) -> PathBuf {
    let name = target.file_name().unwrap_or_default();
    let digest = format!("{:016x}", xxh3_64(name.as_encoded_bytes()));
    let name = if name.len() > LONGEST_NAME { digest.as_ref() } else { name };
    target.with_file_name([OsStr::new(""), name, suffix.as_ref()].join(OsStr::new(".")))
}
