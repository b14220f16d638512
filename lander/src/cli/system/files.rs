//! Which file a path means.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};
use rustix::io::Errno;

pub const STANDARD_INPUT: &str = "/dev/stdin";
pub const STANDARD_OUTPUT: &str = "/dev/stdout";

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The absolute path, free of links, of the file that writing to `path` would change or create.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = Path::new(".").join(path);
    for _ in 0..MAX_LINKS {
        // `file_name` overlooks a final `/` or `/.`.
        let text = path.as_os_str().as_encoded_bytes();
        let name = path.file_name().filter(|name| text.ends_with(name.as_encoded_bytes()));
        let (folder, name) = path.parent().zip(name).ok_or(ErrorKind::IsADirectory)?;
        let folder = fs::canonicalize(folder)?;
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.join(name)),
        }
    }
    Err(Errno::LOOP.into())
}

/// Whether two paths mean one ordinary file, which need not exist yet.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let place = |path| {
        let path = resolve(path).ok()?;
        Some((identity(&path.parent()?.metadata().ok()?), path.file_name()?.to_owned()))
    };
    match (a.metadata(), b.metadata()) {
        (Ok(a), Ok(b)) => a.is_file() && identity(&a) == identity(&b),
        _ => place(a).is_some_and(|a| Some(a) == place(b)),
    }
}

/// Whether `path` can only be added to: a device, a pipe, a file with no name left, or the file
/// that standard output or standard error goes to.
pub fn is_stream(path: &Path) -> bool {
    let Ok(file) = path.metadata() else { return false };
    let has_name = resolve(path).is_ok_and(|resolved| is_same_file(path, &resolved));
    !file.is_dir() && (!has_name || standard_stream(path).is_some())
}

/// Opens nothing, since opening a pipe waits for its reader.
pub fn check_stream(path: &Path) -> io::Result<()> {
    standard_stream(path).map_or_else(|| Ok(access(path, Access::WRITE_OK)?), |_| Ok(()))
}

pub fn open_stream(path: &Path) -> io::Result<File> {
    standard_stream(path).map_or_else(|| File::options().append(true).open(path), Ok)
}

/// Opened anew, the file would have a position of its own, and messages would overwrite results.
fn standard_stream(path: &Path) -> Option<File> {
    let streams = [io::stdout().as_fd(), io::stderr().as_fd()].map(|fd| fd.try_clone_to_owned());
    streams.into_iter().flatten().map(File::from).find(|stream| is_at(stream, path))
}

/// Whether `path` leads to the open `file`.
pub(super) fn is_at(file: &File, path: &Path) -> bool {
    matches!((file.metadata(), path.metadata()), (Ok(a), Ok(b)) if identity(&a) == identity(&b))
}

fn identity(file: &Metadata) -> (u64, u64) {
    (file.dev(), file.ino())
}
