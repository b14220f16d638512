//! Hints that make memory quicker to read, and change none of it.

use super::os;

/// Asks the processor to start loading `item`, without waiting for it.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    let address = std::ptr::from_ref(item);
    // SAFETY: every x86-64 processor has the instruction, which neither faults nor writes.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    // SAFETY: the same holds for this one on every 64-bit Arm.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

/// Asks for huge pages under a large table that is read at random, all over.
pub fn prefer_huge_pages<T>(table: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = table.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
    let bytes = size_of_val(table).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        // SAFETY: the range lies inside the table.
        unsafe { os::want_huge_pages(start.add(skipped), bytes, true) };
    }
}
