//! The table of mounts, as proc(5) describes it.

use std::fs;
use std::path::{Path, PathBuf};

pub struct Mount {
    /// The part of the file system that is mounted.
    pub subtree: PathBuf,
    pub point: PathBuf,
    pub kind: String,
}

/// The process's mounts. `root` is `/`, or a mock of it.
pub fn mounts(root: &Path) -> Vec<Mount> {
    let table = fs::read(root.join("proc/self/mountinfo")).unwrap_or_default();
    let parse = |line: &str| {
        let mut fields = line.split(' ');
        let (subtree, point) = (unescape(fields.nth(3)?), unescape(fields.next()?));
        let kind = fields.skip_while(|&field| field != "-").nth(1)?.into();
        Some(Mount { subtree, point, kind })
    };
    String::from_utf8_lossy(&table).lines().filter_map(parse).collect()
}

fn unescape(path: &str) -> PathBuf {
    let escapes = [(r"\040", " "), (r"\011", "\t"), (r"\012", "\n"), (r"\134", r"\")];
    escapes.iter().fold(path.to_owned(), |path, (code, plain)| path.replace(code, plain)).into()
}
