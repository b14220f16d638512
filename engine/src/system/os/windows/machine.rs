//! What the machine is, and what it allows the process.

use std::ptr::null_mut;

use windows_sys::Win32::System::JobObjects::{
    JOB_OBJECT_LIMIT_JOB_MEMORY, JOB_OBJECT_LIMIT_PROCESS_MEMORY,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    QueryInformationJobObject,
};
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};

pub fn processor() -> Option<String> {
    std::env::var("PROCESSOR_IDENTIFIER").ok()
}

/// Windows tells a program without a manifest that it is version 8.
pub fn kernel_release() -> Option<String> {
    None
}

pub fn total_memory() -> Option<u64> {
    Some(memory_status()?.ullTotalPhys)
}

/// Windows promises no more memory than RAM and the page file could hold, so that counts too.
pub fn available_memory() -> Option<u64> {
    memory_status().map(|status| status.ullAvailPhys.min(status.ullAvailPageFile))
}

/// The limit of the process's job, as a container or a scheduler sets it.
pub fn group_memory_limit() -> Option<u64> {
    let mut job = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&job) as u32);
    // SAFETY: the struct is the one for this class, and no handle means the process's own job.
    let is_in_job = unsafe {
        QueryInformationJobObject(null_mut(), class, (&raw mut job).cast(), size, null_mut()) != 0
    };
    let limits = [
        (JOB_OBJECT_LIMIT_PROCESS_MEMORY, job.ProcessMemoryLimit),
        (JOB_OBJECT_LIMIT_JOB_MEMORY, job.JobMemoryLimit),
    ];
    let is_set = |flag| is_in_job && job.BasicLimitInformation.LimitFlags & flag != 0;
    limits.into_iter().filter_map(|(flag, bytes)| is_set(flag).then_some(bytes as u64)).min()
}

fn memory_status() -> Option<MEMORYSTATUSEX> {
    let mut status =
        MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
    // SAFETY: the struct has its length, as the call asks.
    (unsafe { GlobalMemoryStatusEx(&mut status) } != 0).then_some(status)
}
