//! Which page is in which frame of RAM, and which should leave next.

use std::sync::{Arc, Weak};

use super::ledger::Ledger;
use crate::system::slab::{Extent, FRAME_BYTES, FRAMES_IN_SLAB, Frame, SLAB_BYTES};

/// Reservations never take the last slabs, which pinned pages need.
const SLABS_KEPT: usize = 2;

/// The frames of one budget. A `T` is what lives in one.
pub(super) struct Frames<T> {
    /// The last one freed is used first, while it is still in the processor's cache.
    free: Vec<Frame>,
    /// By frame number.
    tenants: Vec<Weak<T>>,
    slabs: Vec<SlabUse>,
    open_slabs: usize,
    /// Slab numbers that can be used again.
    vacant: Vec<usize>,
    /// Where the next slabs come from.
    extent: Option<Extent>,
    clock_hand: usize,
}

#[derive(Clone, Copy)]
struct SlabUse {
    frames: usize,
    /// Its frames go back to the system as they come free.
    closing: bool,
}

impl<T> Frames<T> {
    pub fn new() -> Frames<T> {
        let (free, tenants, slabs, vacant) = Default::default();
        Frames { free, tenants, slabs, open_slabs: 0, vacant, extent: None, clock_hand: 0 }
    }

    /// Frame numbers are below this.
    pub fn capacity(&self) -> usize {
        self.tenants.len()
    }

    pub fn free_count(&self) -> usize {
        self.free.len()
    }

    pub fn take_free(&mut self, tenant: &Arc<T>) -> Option<Frame> {
        let frame = self.free.pop()?;
        self.tenants[frame.number] = Arc::downgrade(tenant);
        Some(frame)
    }

    /// Like `take_free`, but opens another slab if it must and the ledger allows.
    pub fn take(&mut self, tenant: &Arc<T>, ledger: &Ledger) -> Option<Frame> {
        if self.free.is_empty() && ledger.take(SLAB_BYTES as u64) && self.open_slab().is_none() {
            ledger.give_back(SLAB_BYTES as u64);
        }
        self.take_free(tenant)
    }

    fn open_slab(&mut self) -> Option<()> {
        let slab = self.vacant.last().copied().unwrap_or(self.slabs.len());
        if self.extent.as_ref().is_none_or(Extent::is_empty) {
            // Growing by an eighth takes a hundred mappings to a TiB, and little spare address space.
            self.extent = Extent::map(self.open_slabs / 8 + 1);
        }
        self.free.extend(self.extent.as_mut()?.next_slab(slab * FRAMES_IN_SLAB)?.rev());
        let fresh = SlabUse { frames: FRAMES_IN_SLAB, closing: false };
        match self.vacant.pop() {
            Some(_) => self.slabs[slab] = fresh,
            None => self.slabs.push(fresh),
        }
        self.open_slabs += 1;
        self.tenants.resize(self.slabs.len() * FRAMES_IN_SLAB, Weak::new());
        Some(())
    }

    pub fn give_back(&mut self, frame: Frame, ledger: &Ledger) {
        self.tenants[frame.number] = Weak::new();
        let slab = &mut self.slabs[frame.slab()];
        if !slab.closing {
            return self.free.push(frame);
        }
        slab.frames -= 1;
        if slab.frames == 0 {
            self.vacant.push(frame.slab());
        }
        // Release first, or another thread could spend the bytes while they are still resident.
        frame.release();
        ledger.give_back(FRAME_BYTES as u64);
    }

    /// The next page under the clock's hand. The caller decides whether it is cold.
    pub fn next_resident(&mut self) -> Option<Arc<T>> {
        (0..self.tenants.len()).find_map(|_| {
            self.clock_hand = (self.clock_hand + 1) % self.tenants.len();
            self.tenants[self.clock_hand].upgrade()
        })
    }

    pub fn open_bytes(&self) -> u64 {
        (self.open_slabs * SLAB_BYTES) as u64
    }

    pub fn can_close_slab(&self) -> bool {
        self.open_slabs > SLABS_KEPT
    }

    /// Starts to close a slab, and says whether there was one to spare.
    pub fn close_slab(&mut self, ledger: &Ledger) -> bool {
        let last_open = self.slabs.iter().rposition(|slab| !slab.closing);
        let Some(slab) = last_open.filter(|_| self.can_close_slab()) else { return false };
        self.slabs[slab].closing = true;
        self.open_slabs -= 1;
        self.extent = None;
        let idle: Vec<Frame> = self.free.extract_if(.., |frame| frame.slab() == slab).collect();
        idle.into_iter().for_each(|frame| self.give_back(frame, ledger));
        true
    }

    /// The pages that are still in closing slabs.
    pub fn lingering_tenants(&self) -> Vec<Arc<T>> {
        let slabs = self.slabs.iter().zip(self.tenants.chunks(FRAMES_IN_SLAB));
        let closing = slabs.filter(|(slab, _)| slab.closing && slab.frames > 0);
        closing.flat_map(|(_, tenants)| tenants).filter_map(Weak::upgrade).collect()
    }
}
