//! The process's size, its clocks, and its end.

use std::io;
use std::time::Duration;

use super::os;
#[cfg(unix)]
pub use super::os::is_signal_ignored;
pub(crate) use super::os::{limit_allocator_slack, release_freed_heap, thread_time};

/// The memory that the process has resident now, or 0 if the system will not say.
pub fn resident_bytes() -> u64 {
    os::resident_bytes().unwrap_or(0)
}

/// The most memory that the process has had resident, or 0 if the system will not say.
pub fn peak_bytes() -> u64 {
    os::peak_bytes().unwrap_or(0)
}

/// The processor time of all the process's threads, the kernel's work for them included.
pub fn cpu_time() -> Duration {
    os::process_time()
}

/// Has this process killed once `parent`, which started it, has ended. On Linux, the end of the
/// thread that started it is enough.
pub fn die_with_parent(parent: u32) -> io::Result<()> {
    os::die_with_parent(parent)
}
