//! The limits that control groups put on memory.

use std::fs;
use std::path::{Path, PathBuf};

use super::mounts::{Mount, mounts};

/// Above `memory.high` a process is not killed, but it is throttled almost to a halt.
const LIMIT_FILES: [&str; 3] = ["memory.max", "memory.high", "memory.limit_in_bytes"];

/// The tightest limit of the process's cgroup and its ancestors. `root` is `/`, or a mock of it.
pub fn memory_limit(root: &Path) -> Option<u64> {
    let memberships = read(root.join("proc/self/cgroup"));
    let groups_in = |mount: &Mount| {
        let own = own_group(&memberships, mount)?.strip_prefix(&mount.subtree).ok()?;
        let top = root.join(mount.point.strip_prefix("/").ok()?);
        Some(own.ancestors().map(move |group| top.join(group)))
    };
    mounts(root).iter().filter_map(groups_in).flatten().filter_map(|group| limit_of(&group)).min()
}

fn own_group<'a>(memberships: &'a str, mount: &Mount) -> Option<&'a Path> {
    let controller = match &*mount.kind {
        "cgroup2" => "",
        "cgroup" => "memory",
        _ => return None,
    };
    memberships.lines().find_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        controllers.split(',').any(|name| name == controller).then_some(Path::new(group))
    })
}

/// A group without the memory controller has none of the files, and one without a limit says `max`.
fn limit_of(group: &Path) -> Option<u64> {
    let own = LIMIT_FILES.map(|name| read(group.join(name)));
    // Version 1 also tells of the ancestors that a container hides.
    let figures = read(group.join("memory.stat"));
    let inherited = figures.lines().find_map(|line| line.strip_prefix("hierarchical_memory_limit"));
    let limits = own.iter().map(String::as_str).chain(inherited);
    limits.filter_map(|text| text.trim().parse().ok()).min()
}

fn read(path: PathBuf) -> String {
    fs::read_to_string(path).unwrap_or_default()
}
