//! RAM from the system: slabs of one huge page, cut into frames.

use std::ptr::NonNull;
use std::sync::Arc;

use super::os::{self, Addresses};

pub const FRAME_BYTES: usize = 32 << 10;
pub const SLAB_BYTES: usize = 2 << 20;
pub const FRAMES_IN_SLAB: usize = SLAB_BYTES / FRAME_BYTES;

/// Mapped bytes that no one else has. They take no RAM until they are touched.
pub struct Extent {
    start: *mut u8,
    len: usize,
    whole: Arc<Addresses>,
}

// SAFETY: an extent owns its range as a `Box` does, and gives no access to it.
unsafe impl Send for Extent {}
// SAFETY: as above.
unsafe impl Sync for Extent {}

impl Extent {
    /// Room for `slabs` slabs in one mapping, since a process may have only about 65,000 of those.
    pub fn map(slabs: usize) -> Option<Extent> {
        let len = (slabs + 1) * SLAB_BYTES;
        let (whole, start) = Addresses::reserve(len)?;
        let mut slack = Extent { start, len, whole: Arc::new(whole) };
        // A huge page must be aligned.
        drop(slack.split_front(start.addr().wrapping_neg() % SLAB_BYTES));
        let extent = slack.split_front(slabs * SLAB_BYTES);
        extent.want_huge_pages(true);
        Some(extent)
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Cuts off a slab as frames that are numbered from `first`, unless none is to be had.
    pub fn next_slab(
        &mut self,
        first: usize,
    ) -> Option<impl DoubleEndedIterator<Item = Frame> + use<>> {
        // SAFETY: an extent is whole slabs, and no frame has been cut from this one.
        let is_usable = self.len > 0 && unsafe { os::commit(self.start, SLAB_BYTES) };
        let slab = is_usable.then(|| Arc::new(self.split_front(SLAB_BYTES)))?;
        Some((0..FRAMES_IN_SLAB).filter_map(move |index| {
            let bytes = NonNull::new(slab.start.wrapping_add(index * FRAME_BYTES).cast())?;
            Some(Frame { bytes, number: first + index, untouched: true, slab: slab.clone() })
        }))
    }

    fn split_front(&mut self, len: usize) -> Extent {
        let front = Extent { start: self.start, len, whole: self.whole.clone() };
        (self.start, self.len) = (self.start.wrapping_add(len), self.len - len);
        front
    }

    fn want_huge_pages(&self, is_wanted: bool) {
        // SAFETY: the range is mapped.
        unsafe { os::want_huge_pages(self.start, self.len, is_wanted) };
    }
}

impl Drop for Extent {
    fn drop(&mut self) {
        if self.len > 0 {
            // SAFETY: the range is this extent's alone, and each frame in it keeps the extent alive.
            unsafe { os::unmap(self.start, self.len) };
        }
    }
}

/// The RAM for one page, aligned to its size. It owns its bytes as a `Box` does.
pub struct Frame {
    bytes: NonNull<[u8; FRAME_BYTES]>,
    pub number: usize,
    untouched: bool,
    slab: Arc<Extent>,
}

// SAFETY: no two frames overlap, and a frame's bytes are reached only through `&self` and
// `&mut self`, so the borrow rules cover them.
unsafe impl Send for Frame {}
// SAFETY: as above.
unsafe impl Sync for Frame {}

impl Frame {
    pub fn slab(&self) -> usize {
        self.number / FRAMES_IN_SLAB
    }

    #[inline]
    pub fn bytes(&self) -> &[u8; FRAME_BYTES] {
        // SAFETY: `slab` keeps the mapping alive, and this frame alone points into these bytes.
        unsafe { self.bytes.as_ref() }
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8; FRAME_BYTES] {
        self.untouched = false;
        // SAFETY: as in `bytes`, and `&mut self` makes the access exclusive.
        unsafe { self.bytes.as_mut() }
    }

    pub fn clear(&mut self) {
        if !self.untouched {
            self.bytes_mut().fill(0);
        }
    }

    /// Gives the RAM back now, while other frames may still keep the slab mapped.
    pub fn release(self) {
        // Where the system's pages are larger than a frame, that would wipe its neighbours.
        if os::page_bytes() <= FRAME_BYTES {
            // Or the system would fill the hole again, to make a huge page.
            self.slab.want_huge_pages(false);
            // SAFETY: the bytes are this frame's alone, and it is not used again.
            unsafe { os::discard(self.bytes.as_ptr().cast(), FRAME_BYTES) };
        }
    }
}
