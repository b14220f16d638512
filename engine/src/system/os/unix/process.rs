//! The process's clocks and signals.

use std::time::Duration;
use std::{mem, ptr};

use rustix::time::{ClockId, clock_gettime};

/// The processor time that this thread has had.
pub fn thread_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

pub fn process_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}

/// Whether the process ignores `signal`, as it does a hang-up under `nohup`.
pub fn is_signal_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid action. Without a new one, the call only fills in the old.
    unsafe {
        let mut old: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut old) == 0 && old.sa_sigaction == libc::SIG_IGN
    }
}
