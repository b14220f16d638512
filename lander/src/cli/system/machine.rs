//! What the machine is, what it allows the process, and what the process has used.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use rustix::process::{Resource, getrlimit};
use rustix::time::{ClockId, clock_gettime};

use super::cgroup;

/// What is taken to be available where the system will not say.
const FALLBACK_MEMORY: u64 = 1 << 30;
const STATUS: &str = "/proc/self/status";
const MEMORY: &str = "/proc/meminfo";

/// The cores allowed to the process.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

pub fn processor() -> Option<String> {
    field("/proc/cpuinfo", "model name")
}

pub fn kernel_release() -> String {
    fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default().trim().into()
}

pub fn total_memory() -> Option<u64> {
    bytes(MEMORY, "MemTotal")
}

/// The least of the machine's available memory, the cgroups' limits and the free address space.
pub fn allowed_memory() -> u64 {
    let available = bytes(MEMORY, "MemAvailable").unwrap_or(FALLBACK_MEMORY);
    let limits = [cgroup::memory_limit(Path::new("/")), free_address_space()];
    limits.into_iter().flatten().fold(available, u64::min)
}

/// What the process may still map, if `ulimit -v` or `ulimit -d` limits that.
pub fn free_address_space() -> Option<u64> {
    let free = |(resource, used)| {
        Some(getrlimit(resource).current?.saturating_sub(bytes(STATUS, used).unwrap_or(0)))
    };
    [(Resource::As, "VmSize"), (Resource::Data, "VmData")].into_iter().filter_map(free).min()
}

/// The address space that a new thread takes: Rust's stack, with guards and a stack for signals.
pub fn thread_address_space() -> u64 {
    let stack = env::var("RUST_MIN_STACK").ok().and_then(|bytes| bytes.parse::<u32>().ok());
    u64::from(stack.unwrap_or(2 << 20)) + (256 << 10)
}

/// The most memory that the process has had resident. `getrusage` would not do, since its figure
/// carries over from the parent process.
pub fn peak_memory() -> u64 {
    bytes(STATUS, "VmHWM").unwrap_or(0)
}

/// The processor time of all the process's threads, the kernel's work for them included.
pub fn cpu_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}

/// Whether the process was started with `signal` ignored.
pub(super) fn is_ignored(signal: i32) -> bool {
    let ignored = field(STATUS, "SigIgn").and_then(|mask| u128::from_str_radix(&mask, 16).ok());
    ignored.is_some_and(|mask| mask >> (signal - 1) & 1 != 0)
}

fn bytes(file: &str, name: &str) -> Option<u64> {
    Some(field(file, name)?.strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

/// The value in the first line that reads `name: value`.
fn field(file: &str, name: &str) -> Option<String> {
    let text = fs::read(file).ok()?;
    String::from_utf8_lossy(&text).lines().find_map(|line| {
        Some(line.strip_prefix(name)?.trim_start().strip_prefix(':')?.trim().into())
    })
}
