//! The table of mounts, as proc(5) describes it.

use std::fs;
use std::path::{Path, PathBuf};

pub struct Mount {
    /// The part of the file system that is mounted.
    pub subtree: PathBuf,
    pub point: PathBuf,
    pub kind: String,
    pub device: PathBuf,
}

/// The process's mounts. `root` is `/`, or a mock of it.
pub fn mounts(root: &Path) -> Vec<Mount> {
    let table = fs::read(root.join("proc/self/mountinfo")).unwrap_or_default();
    let parse = |line: &str| {
        let mut fields = line.split(' ');
        let (subtree, point) = (unescape(fields.nth(3)?), unescape(fields.next()?));
        let mut rest = fields.skip_while(|&field| field != "-").skip(1);
        let (kind, device) = (rest.next()?.into(), unescape(rest.next().unwrap_or_default()));
        Some(Mount { subtree, point, kind, device })
    };
    String::from_utf8_lossy(&table).lines().filter_map(parse).collect()
}

/// Of two mounts at one point, the later hides the earlier.
pub fn device_and_file_system(path: &Path) -> Option<(String, String)> {
    let path = path.canonicalize().ok()?;
    let above = mounts(Path::new("/")).into_iter().filter(|mount| path.starts_with(&mount.point));
    let mount = above.max_by_key(|mount| mount.point.as_os_str().len())?;
    Some((mount.device.display().to_string(), mount.kind))
}

fn unescape(path: &str) -> PathBuf {
    let escapes = [(r"\040", " "), (r"\011", "\t"), (r"\012", "\n"), (r"\134", r"\")];
    escapes.iter().fold(path.to_owned(), |path, (code, plain)| path.replace(code, plain)).into()
}
