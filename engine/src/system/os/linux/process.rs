//! The process's size, its allocator, and its end.

use std::io;
use std::os::unix::process::parent_id;

use rustix::process::{Signal, getpid, kill_process, set_parent_process_death_signal};

use super::procfs::{STATUS, bytes};

pub fn resident_bytes() -> Option<u64> {
    let sizes = std::fs::read_to_string("/proc/self/statm").ok()?;
    Some(sizes.split(' ').nth(1)?.parse::<u64>().ok()? * rustix::param::page_size() as u64)
}

/// `getrusage` would not do, since its figure carries over from the parent process.
pub fn peak_bytes() -> Option<u64> {
    bytes(STATUS, "VmHWM")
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

pub fn die_with_parent(parent: u32) -> io::Result<()> {
    set_parent_process_death_signal(Some(Signal::KILL))?;
    // It may have died before that.
    if parent != parent_id() {
        kill_process(getpid(), Signal::KILL)?;
    }
    Ok(())
}
