//! The process's size, its allocator, and its end.

use std::ffi::c_void;
use std::os::unix::process::parent_id;
use std::time::Duration;
use std::{io, mem, ptr, thread};

use rustix::process::{Signal, getpid, kill_process};

const PARENT_CHECK_INTERVAL: Duration = Duration::from_millis(200);

unsafe extern "C" {
    /// From `<malloc/malloc.h>`, which the `libc` crate has without it.
    fn malloc_zone_pressure_relief(zone: *mut c_void, goal: usize) -> usize;
}

pub fn resident_bytes() -> Option<u64> {
    let size = size_of::<libc::proc_taskinfo>() as i32;
    // SAFETY: the struct is all integers, and the call writes at most its size.
    unsafe {
        let mut task: libc::proc_taskinfo = mem::zeroed();
        let buffer = (&raw mut task).cast();
        let written = libc::proc_pidinfo(libc::getpid(), libc::PROC_PIDTASKINFO, 0, buffer, size);
        (written == size).then_some(task.pti_resident_size)
    }
}

/// macOS counts it in bytes, and not in KiB.
pub fn peak_bytes() -> Option<u64> {
    // SAFETY: the struct is all integers, and is the one that the call fills in.
    unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        (libc::getrusage(libc::RUSAGE_SELF, &mut usage) == 0).then_some(usage.ru_maxrss as u64)
    }
}

/// Hands the free pages inside the heap back to the system.
pub fn release_freed_heap() {
    // SAFETY: no zone means all of them, and no goal means all that is free. It is thread-safe.
    unsafe { malloc_zone_pressure_relief(ptr::null_mut(), 0) };
}

pub fn die_with_parent(parent: u32) -> io::Result<()> {
    let watch = move || {
        while parent_id() == parent {
            thread::sleep(PARENT_CHECK_INTERVAL);
        }
        kill_process(getpid(), Signal::KILL)
    };
    thread::Builder::new().spawn(watch).map(drop)
}
