//! All of the crate's `unsafe`: memory from the system, behind safe types.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ptr::NonNull;
use std::sync::Arc;

use memmap2::{MmapMut, MmapOptions};

use super::PAGE_BYTES;
use super::ledger::Ledger;

/// RAM is taken from the system and given back in slabs of one huge page.
pub(super) const SLAB_BYTES: usize = 2 << 20;
pub(super) const FRAMES_IN_SLAB: usize = SLAB_BYTES / PAGE_BYTES;

/// A mapping that lives, and is counted, until the last of its frames is dropped.
struct Slab {
    mapping: Option<MmapMut>,
    ledger: Arc<Ledger>,
}

impl Drop for Slab {
    fn drop(&mut self) {
        // Unmap first, or another thread could spend the bytes while they are still resident.
        self.mapping = None;
        self.ledger.give_back(SLAB_BYTES as u64);
    }
}

/// The RAM for one page, aligned to its size. It owns its bytes as a `Box` does.
pub(super) struct Frame {
    bytes: NonNull<[u8; PAGE_BYTES]>,
    number: usize,
    untouched: bool,
    _slab: Arc<Slab>,
}

// SAFETY: no two frames overlap, and a frame's bytes are reached only through `&self` and
// `&mut self`, so the borrow rules cover them.
unsafe impl Send for Frame {}
// SAFETY: as above.
unsafe impl Sync for Frame {}

impl Frame {
    /// Maps slab number `slab` and cuts it up, if the ledger and the system both have room.
    pub fn new_slab(slab: usize, ledger: &Arc<Ledger>) -> Option<Vec<Frame>> {
        if !ledger.take(SLAB_BYTES as u64) {
            return None;
        }
        let mut owner = Slab { mapping: None, ledger: Arc::clone(ledger) };
        // A huge page must be aligned. The slack is never touched, so it is never resident.
        let mapping = owner.mapping.insert(MmapMut::map_anon(2 * SLAB_BYTES).ok()?);
        let slack = mapping.as_ptr().addr().wrapping_neg() % SLAB_BYTES;
        #[cfg(target_os = "linux")]
        let _only_a_hint = mapping.advise_range(memmap2::Advice::HugePage, slack, SLAB_BYTES);
        let (frames, _) = mapping[slack..][..SLAB_BYTES].as_chunks_mut::<PAGE_BYTES>();
        let frames: Vec<_> = frames.iter_mut().map(NonNull::from).collect();
        let owner = Arc::new(owner);
        let frames = frames.into_iter().zip(slab * FRAMES_IN_SLAB..);
        let frame =
            |(bytes, number)| Frame { bytes, number, untouched: true, _slab: owner.clone() };
        Some(frames.map(frame).collect())
    }

    pub fn number(&self) -> usize {
        self.number
    }

    pub fn slab(&self) -> usize {
        self.number / FRAMES_IN_SLAB
    }

    #[inline]
    pub fn bytes(&self) -> &[u8; PAGE_BYTES] {
        // SAFETY: `_slab` keeps the mapping alive, and this frame alone points into these bytes.
        unsafe { self.bytes.as_ref() }
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8; PAGE_BYTES] {
        self.untouched = false;
        // SAFETY: as in `bytes`, and `&mut self` makes the access exclusive.
        unsafe { self.bytes.as_mut() }
    }

    pub fn clear(&mut self) {
        if !self.untouched {
            self.bytes_mut().fill(0);
        }
    }
}

/// Copies a page out of the spill file, through a mapping of just that page.
///
/// A fault in a larger mapping would also map its neighbours, up to 2 MiB of them, and those count
/// as resident memory.
pub(super) fn read_mapped(file: &File, offset: u64, page: &mut [u8; PAGE_BYTES]) -> io::Result<()> {
    // SAFETY: the file has no name, so no other process can change or shorten it. This range has
    // been written, and the page that owns it is locked, so no thread writes to it now.
    let mapping =
        unsafe { MmapOptions::new().offset(offset).len(PAGE_BYTES).populate().map(file)? };
    page.copy_from_slice(&mapping);
    Ok(())
}

/// Asks the processor to start loading `item`, without waiting for it.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    // SAFETY: every x86-64 processor has the instruction, which neither faults nor writes.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// Stops glibc's allocator from keeping up to 64 MiB of freed memory for each thread, which no
/// budget could count.
pub(super) fn limit_allocator_slack() {
    // SAFETY: `mallopt` takes no pointer. Setting this threshold also stops both from growing.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
    }
}

/// Hands the free pages inside the heap back to the system.
pub(super) fn release_freed_heap() {
    // SAFETY: `malloc_trim` takes no pointer, and is thread-safe.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::malloc_trim(0);
    }
}
