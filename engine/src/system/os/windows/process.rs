//! The process's size, its clocks, its allocator, and its end.

use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::time::Duration;
use std::{io, thread};

use windows_sys::Win32::Foundation::{FILETIME, HANDLE};
use windows_sys::Win32::System::Memory::{GetProcessHeap, HeapCompact};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetCurrentThread, GetProcessTimes, GetThreadTimes, INFINITE, OpenProcess,
    PROCESS_SYNCHRONIZE, TerminateProcess, WaitForSingleObject,
};

type Time = *mut FILETIME;
/// It tells when a process or a thread began and ended, and its time in the kernel and outside.
type Clock = unsafe extern "system" fn(HANDLE, Time, Time, Time, Time) -> i32;

pub fn resident_bytes() -> Option<u64> {
    Some(memory_counters()?.WorkingSetSize as u64)
}

pub fn peak_bytes() -> Option<u64> {
    Some(memory_counters()?.PeakWorkingSetSize as u64)
}

fn memory_counters() -> Option<PROCESS_MEMORY_COUNTERS> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the call writes at most `size` bytes.
    let status = unsafe { K32GetProcessMemoryInfo(GetCurrentProcess(), &mut counters, size) };
    (status != 0).then_some(counters)
}

/// The processor time that this thread has had. It moves in ticks of about 16 ms.
pub fn thread_time() -> Duration {
    // SAFETY: the handle is a thread's.
    unsafe { processor_time(GetThreadTimes, GetCurrentThread()) }
}

pub fn process_time() -> Duration {
    // SAFETY: the handle is a process's.
    unsafe { processor_time(GetProcessTimes, GetCurrentProcess()) }
}

/// `owner` must be of the kind that `clock` takes.
unsafe fn processor_time(clock: Clock, owner: HANDLE) -> Duration {
    let [mut start, mut end, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the call fills in these four, or leaves them at zero.
    unsafe { clock(owner, &mut start, &mut end, &mut kernel, &mut user) };
    let ticks =
        |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Duration::from_nanos(100 * (ticks(kernel) + ticks(user)))
}

/// Hands the free pages inside the heap back to the system.
pub fn release_freed_heap() {
    // SAFETY: the process's heap is always there, and without flags the call takes its lock.
    unsafe { HeapCompact(GetProcessHeap(), 0) };
}

pub fn die_with_parent(parent: u32) -> io::Result<()> {
    // SAFETY: the call gives a handle that is ours to close, or null if the parent is gone already.
    let parent =
        unsafe { HandleOrNull::from_raw_handle(OpenProcess(PROCESS_SYNCHRONIZE, 0, parent)) };
    let parent = OwnedHandle::try_from(parent).ok();
    // SAFETY: the handle is open until the wait is over.
    let watch = move || unsafe {
        if let Some(parent) = parent {
            WaitForSingleObject(parent.as_raw_handle(), INFINITE);
        }
        TerminateProcess(GetCurrentProcess(), 1)
    };
    thread::Builder::new().spawn(watch).map(drop)
}
