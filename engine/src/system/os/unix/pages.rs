//! RAM from the system.

use std::ptr::null_mut;

use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous, munmap};
pub use rustix::param::page_size as page_bytes;

/// A range of address space, which goes back to the system as its parts are unmapped.
pub struct Addresses;

impl Addresses {
    pub fn reserve(len: usize) -> Option<(Addresses, *mut u8)> {
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: the system picks an address that is not in use.
        let start = unsafe { mmap_anonymous(null_mut(), len, access, MapFlags::PRIVATE) }.ok()?;
        Some((Addresses, start.cast()))
    }
}

/// Makes a part of some [`Addresses`] usable, which it is here from the start.
pub unsafe fn commit(_start: *mut u8, _len: usize) -> bool {
    true
}

/// The range must be a part of some [`Addresses`] that is not used again.
pub unsafe fn unmap(start: *mut u8, len: usize) {
    // SAFETY: the caller's.
    let _ = unsafe { munmap(start.cast(), len) };
}
