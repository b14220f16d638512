//! What the machine is, and what it allows the process.

use std::ffi::CStr;
use std::ptr::null_mut;

pub fn processor() -> Option<String> {
    let name = setting::<256>(c"machdep.cpu.brand_string")?;
    Some(CStr::from_bytes_until_nul(&name).ok()?.to_string_lossy().into())
}

pub fn total_memory() -> Option<u64> {
    setting(c"hw.memsize").map(u64::from_ne_bytes)
}

/// By the percentage that `memory_pressure` reports as free.
pub fn available_memory() -> Option<u64> {
    let percent = u32::from_ne_bytes(setting(c"kern.memorystatus_level")?);
    (percent > 0).then_some(total_memory()? / 100 * u64::from(percent))
}

/// macOS has no groups of processes with a limit on memory.
pub fn group_memory_limit() -> Option<u64> {
    None
}

/// One of the values of `sysctl`, filled up with zeros.
fn setting<const N: usize>(name: &CStr) -> Option<[u8; N]> {
    let (mut value, mut len) = ([0; N], N);
    // SAFETY: the call writes at most `len` bytes, and is given no new value to set.
    let status = unsafe {
        libc::sysctlbyname(name.as_ptr(), value.as_mut_ptr().cast(), &mut len, null_mut(), 0)
    };
    (status == 0).then_some(value)
}
