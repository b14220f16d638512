//! The process's size, its threads' clocks, and its allocator.

use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

/// The processor time that this thread has had.
pub fn thread_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// The memory that the process has resident now, or 0 if the system will not say.
pub fn resident_bytes() -> u64 {
    let sizes = std::fs::read_to_string("/proc/self/statm").unwrap_or_default();
    let pages = sizes.split(' ').nth(1).and_then(|pages| pages.parse::<u64>().ok());
    pages.unwrap_or(0) * rustix::param::page_size() as u64
}

/// Stops glibc's allocator from keeping up to 64 MiB of freed memory for each thread, which no
/// budget could count, and from setting as much aside where address space is limited.
pub fn limit_allocator_slack() {
    // SAFETY: `mallopt` takes no pointer. Setting this threshold also stops both from growing.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
        if rustix::process::getrlimit(rustix::process::Resource::As).current.is_some() {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}

/// Hands the free pages inside the heap back to the system.
pub fn release_freed_heap() {
    // SAFETY: `malloc_trim` takes no pointer, and is thread-safe.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::malloc_trim(0);
    }
}
