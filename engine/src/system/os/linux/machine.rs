//! What the machine is, and what it allows the process.

use std::path::Path;

use rustix::process::{Resource, getrlimit};

use super::cgroup;
use super::procfs::{MEMORY, STATUS, bytes, field};

pub fn processor() -> Option<String> {
    field("/proc/cpuinfo", "model name")
}

pub fn total_memory() -> Option<u64> {
    bytes(MEMORY, "MemTotal")
}

pub fn available_memory() -> Option<u64> {
    bytes(MEMORY, "MemAvailable")
}

pub fn group_memory_limit() -> Option<u64> {
    cgroup::memory_limit(Path::new("/"))
}

pub fn free_address_space() -> Option<u64> {
    let free = |(resource, used)| {
        Some(getrlimit(resource).current?.saturating_sub(bytes(STATUS, used).unwrap_or(0)))
    };
    [(Resource::As, "VmSize"), (Resource::Data, "VmData")].into_iter().filter_map(free).min()
}
