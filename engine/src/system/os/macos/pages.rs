//! RAM from the system.

use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous};

/// Gives back the RAM of whole pages, which must not be used again. After `madvise` they would
/// stay resident until the system ran short, so fresh ones are mapped over them.
pub unsafe fn discard(start: *mut u8, len: usize) {
    let flags = MapFlags::PRIVATE | MapFlags::FIXED;
    // SAFETY: the caller's.
    let _ = unsafe { mmap_anonymous(start.cast(), len, ProtFlags::empty(), flags) };
}
