//! What the machine is, and what it allows the process.

use std::env;
use std::num::NonZeroUsize;
use std::path::Path;

use super::os;

/// What is taken to be available where the system will not say.
const FALLBACK_MEMORY: u64 = 1 << 30;

/// The cores allowed to the process.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// The processor's name.
pub fn processor() -> Option<String> {
    os::processor()
}

/// The kernel's version, except on Windows.
pub fn kernel_release() -> Option<String> {
    os::kernel_release()
}

/// The device that `path` is on, and the kind of its file system. Only Linux tells.
pub fn device_and_file_system(path: &Path) -> Option<(String, String)> {
    os::device_and_file_system(path)
}

/// The machine's RAM, in bytes.
pub fn total_memory() -> Option<u64> {
    os::total_memory()
}

/// The least of the machine's available memory, the limits of the process's cgroups on Linux or of
/// its job on Windows, and the free address space.
pub fn allowed_memory() -> u64 {
    let available = os::available_memory().unwrap_or(FALLBACK_MEMORY);
    [os::group_memory_limit(), free_address_space()].into_iter().flatten().fold(available, u64::min)
}

/// What the process may still map, if `ulimit -v` or `ulimit -d` limits that on Linux.
pub fn free_address_space() -> Option<u64> {
    os::free_address_space()
}

/// The address space that a new thread takes: Rust's stack, with guards and a stack for signals.
pub fn thread_address_space() -> u64 {
    let stack = env::var("RUST_MIN_STACK").ok().and_then(|bytes| bytes.parse::<u32>().ok());
    u64::from(stack.unwrap_or(2 << 20)) + (256 << 10)
}
