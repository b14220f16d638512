//! Linux's control groups and mounts.

// These are private, so they are compiled once more here.
#[path = "../src/system/os/linux/cgroup.rs"]
mod cgroup;
#[path = "../src/system/os/linux/mounts.rs"]
mod mounts;

use std::fs;

use tempfile::TempDir;

const VERSION_2: &str = "30 20 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n";

/// A mock of `/`. The `files` are below `/sys/fs/cgroup`.
fn mock_root(mounts: &str, memberships: &str, files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    let own = [("proc/self/mountinfo", mounts), ("proc/self/cgroup", memberships)];
    let files = files.iter().map(|&(name, text)| (format!("sys/fs/cgroup/{name}"), text));
    for (name, text) in files.chain(own.map(|(name, text)| (name.into(), text))) {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

#[test]
fn the_tightest_limit_among_the_cgroups_counts() {
    let limit = |mounts, memberships, files: &[_]| {
        cgroup::memory_limit(mock_root(mounts, memberships, files).path())
    };
    let nested = |files: &[_]| limit(VERSION_2, "0::/job/step:1\n", files);
    assert_eq!(nested(&[("job/memory.max", "max\n"), ("other/memory.max", "1\n")]), None);
    assert_eq!(nested(&[("job/memory.max", "9\n"), ("job/step:1/memory.high", "7\n")]), Some(7));
    assert_eq!(nested(&[("job/memory.max", "9\n"), ("job/step:1/cgroup.procs", "")]), Some(9));
    assert_eq!(limit(VERSION_2, "0::/\n", &[("memory.max", "5\n")]), Some(5));

    // Version 1 in a container, which sees only its own part of the tree.
    let mounts = "31 20 0:27 /my\\040box /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n";
    let boxed = |files: &[_]| limit(mounts, "5:cpu:/\n4:memory:/my box/job\n0::/\n", files);
    assert_eq!(boxed(&[("memory/job/memory.limit_in_bytes", "6\n")]), Some(6));
    assert_eq!(boxed(&[("memory/memory.stat", "rss 1\nhierarchical_memory_limit 4\n")]), Some(4));
}

#[test]
fn a_path_is_on_the_innermost_mount_above_it() {
    let (device, kind) = mounts::device_and_file_system("/proc/self/fd".as_ref()).unwrap();
    assert!(kind == "proc" && !device.is_empty());
}
