//! Every call to the operating system, and all of the crate's `unsafe`, behind safe functions.
//!
//! Another platform needs only its own form of this module.

#![allow(unsafe_code)]

pub(crate) mod disk;
pub(crate) mod draft;
pub(crate) mod mapping;
pub(crate) mod process;
pub(crate) mod slab;

use rustix::mm::{Advice, madvise};

pub use process::resident_bytes;

/// Asks the processor to start loading `item`, without waiting for it.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    // SAFETY: every x86-64 processor has the instruction, which neither faults nor writes.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// Asks for huge pages under a large table that is read at random, all over.
pub(crate) fn prefer_huge_pages<T>(table: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = table.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
    let bytes = size_of_val(table).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        // SAFETY: the range lies inside the table, and the advice changes none of its contents.
        let _ = unsafe { madvise(start.add(skipped).cast(), bytes, Advice::LinuxHugepage) };
    }
}
