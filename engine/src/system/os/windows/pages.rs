//! RAM from the system.

use std::ffi::c_void;
use std::ptr::null;

use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_DECOMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VirtualAlloc, VirtualFree,
};

/// A range of address space. Windows takes it back only whole, when this is dropped.
pub struct Addresses(*mut c_void);

// SAFETY: it gives no access to its range, which any thread may release.
unsafe impl Send for Addresses {}
// SAFETY: as above.
unsafe impl Sync for Addresses {}

impl Addresses {
    pub fn reserve(len: usize) -> Option<(Addresses, *mut u8)> {
        // SAFETY: the system picks an address that is not in use.
        let start = unsafe { VirtualAlloc(null(), len, MEM_RESERVE, PAGE_READWRITE) };
        (!start.is_null()).then(|| (Addresses(start), start.cast()))
    }
}

impl Drop for Addresses {
    fn drop(&mut self) {
        // SAFETY: the range came from `VirtualAlloc`, and whatever uses a part keeps this alive.
        unsafe { VirtualFree(self.0, 0, MEM_RELEASE) };
    }
}

/// It is the same on all the processors that Windows runs on.
pub fn page_bytes() -> usize {
    4096
}

/// Makes a part of some [`Addresses`] usable, and says whether the system had the memory.
pub unsafe fn commit(start: *mut u8, len: usize) -> bool {
    // SAFETY: the caller's.
    !unsafe { VirtualAlloc(start.cast(), len, MEM_COMMIT, PAGE_READWRITE) }.is_null()
}

/// Gives back the RAM of whole pages, which must not be used again.
pub unsafe fn discard(start: *mut u8, len: usize) {
    // SAFETY: the caller's.
    unsafe { VirtualFree(start.cast(), len, MEM_DECOMMIT) };
}

pub use self::discard as unmap;
