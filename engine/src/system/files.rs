//! Which file a path means.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::os::{self, Identity};

/// A path that this module takes for standard input, on every system.
pub const STANDARD_INPUT: &str = "/dev/stdin";
/// The same for standard output.
pub const STANDARD_OUTPUT: &str = "/dev/stdout";
const STANDARD_ERROR: &str = "/dev/stderr";
/// The device that is always empty.
pub const NULL_DEVICE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

/// As many as Linux follows.
const MAX_LINKS: usize = 40;
/// Whether two names that differ in case usually mean one file.
const IGNORES_CASE: bool = cfg!(any(target_os = "macos", windows));

/// The absolute path, free of links, of the file that writing to `path` would change or create.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = Path::new(".").join(path);
    for _ in 0..MAX_LINKS {
        // `file_name` overlooks a final `/` or `/.`.
        let text = path.as_os_str().as_encoded_bytes();
        let name = path.file_name().filter(|name| text.ends_with(name.as_encoded_bytes()));
        let (folder, name) = path.parent().zip(name).ok_or(ErrorKind::IsADirectory)?;
        let folder = os::canonicalize(folder)?;
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.join(name)),
        }
    }
    Err(os::too_many_links())
}

/// Whether two paths mean one ordinary file, which need not exist yet.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let place = |path| {
        let path = resolve(path).ok()?;
        let name = path.file_name()?;
        let folded = IGNORES_CASE.then(|| name.to_string_lossy().to_lowercase().into());
        Some((Identity::at(path.parent()?)?, folded.unwrap_or(name.to_owned())))
    };
    match (identity(a), identity(b)) {
        (Some(a), Some(b)) => a.is_file && a == b,
        _ => place(a).is_some_and(|a| Some(a) == place(b)),
    }
}

/// Whether `path` can only be added to: a device, a pipe, a file with no name left, or the file
/// that standard output or standard error goes to.
pub fn is_stream(path: &Path) -> bool {
    let has_name = || resolve(path).is_ok_and(|resolved| is_same_file(path, &resolved));
    identity(path).is_some() && !path.is_dir() && (!has_name() || standard_output(path).is_some())
}

/// Finds out whether a stream can be written. It opens nothing, since opening a pipe waits for its reader.
pub fn check_stream(path: &Path) -> io::Result<()> {
    standard_output(path).map_or_else(|| os::check_writable(path), |_| Ok(()))
}

/// Opens a stream, to add to it.
pub fn open_stream(path: &Path) -> io::Result<File> {
    standard_output(path).map_or_else(|| File::options().append(true).open(path), Ok)
}

/// Whether `path` leads to the open `file`.
pub(super) fn is_at(file: &File, path: &Path) -> bool {
    Identity::of(file).is_some_and(|file| Some(file) == identity(path))
}

/// Opened anew, the file would have a position of its own, and messages would overwrite results.
fn standard_output(path: &Path) -> Option<File> {
    // Windows cannot tell two pipes apart, so a stream's own name counts first.
    let mut names = [STANDARD_OUTPUT, STANDARD_ERROR].map(Path::new);
    names.sort_by_key(|&name| name != path);
    names.into_iter().filter_map(standard_stream).find(|stream| is_at(stream, path))
}

fn standard_stream(name: &Path) -> Option<File> {
    match name.to_str()? {
        STANDARD_INPUT => os::duplicate(io::stdin()).ok(),
        STANDARD_OUTPUT => os::duplicate(io::stdout()).ok(),
        STANDARD_ERROR => os::duplicate(io::stderr()).ok(),
        _ => None,
    }
}

fn identity(path: &Path) -> Option<Identity> {
    standard_stream(path).map_or_else(|| Identity::at(path), |stream| Identity::of(&stream))
}
