//! What the machine allows the process, and what the process has used.

use std::num::NonZeroUsize;

use procfs::process::{Process, Status};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// What is taken to be available where the system will not say.
const FALLBACK_MEMORY: u64 = 1 << 30;

/// The cores allowed to the process.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// The memory that is available on the machine, or the tightest limit among the process's cgroup
/// and its ancestors if that is less.
pub fn allowed_memory() -> u64 {
    let Ok(mut system) = System::new() else { return FALLBACK_MEMORY };
    system.refresh_memory();
    let limits = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    system.available_memory().min(limits.map_or(u64::MAX, |limits| limits.total_memory))
}

/// The most memory that the process has had resident. `getrusage` would not do, since its figure
/// carries over from the parent process.
pub fn peak_memory() -> u64 {
    status().and_then(|status| status.vmhwm).unwrap_or(0) * 1024
}

/// Whether the process was started with `signal` ignored.
pub fn is_ignored(signal: i32) -> bool {
    status().is_some_and(|status| status.sigign >> (signal - 1) & 1 != 0)
}

fn status() -> Option<Status> {
    Process::myself().and_then(|process| process.status()).ok()
}
