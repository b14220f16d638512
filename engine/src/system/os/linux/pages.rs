//! RAM from the system.

use rustix::mm::{Advice, madvise};

/// The range must be mapped.
pub unsafe fn want_huge_pages(start: *mut u8, len: usize, is_wanted: bool) {
    let advice = if is_wanted { Advice::LinuxHugepage } else { Advice::LinuxNoHugepage };
    // SAFETY: advice on the size of pages changes no byte.
    let _only_a_hint = unsafe { madvise(start.cast(), len, advice) };
}

/// Gives back the RAM of whole pages, which must not be used again.
pub unsafe fn discard(start: *mut u8, len: usize) {
    // SAFETY: the caller's.
    let _ = unsafe { madvise(start.cast(), len, Advice::LinuxDontNeed) };
}
