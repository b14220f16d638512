//! Which page is in which frame of RAM, and which should leave next.

use std::sync::{Arc, Weak};

use super::ledger::Ledger;
use super::mapping::{FRAMES_IN_SLAB, Frame};
use super::page::Cell;

#[derive(Default)]
pub(super) struct Frames {
    /// The last one freed is used first, while it is still in the processor's cache.
    free: Vec<Frame>,
    /// By frame number.
    owners: Vec<Weak<Cell>>,
    slabs: Vec<SlabUse>,
    /// Slab numbers that can be used again.
    vacant: Vec<usize>,
    clock_hand: usize,
}

#[derive(Clone, Copy)]
struct SlabUse {
    frames: usize,
    /// Its frames are dropped as they come free, until the slab is unmapped.
    closing: bool,
}

impl Frames {
    /// Frame numbers are below this.
    pub fn capacity(&self) -> usize {
        self.owners.len()
    }

    pub fn take_free(&mut self, owner: &Arc<Cell>) -> Option<Frame> {
        let frame = self.free.pop()?;
        self.owners[frame.number()] = Arc::downgrade(owner);
        Some(frame)
    }

    /// Like `take_free`, but maps another slab if it must and the ledger allows.
    pub fn take(&mut self, owner: &Arc<Cell>, ledger: &Arc<Ledger>) -> Option<Frame> {
        if self.free.is_empty() {
            let slab = self.vacant.last().copied().unwrap_or(self.slabs.len());
            self.free.extend(Frame::new_slab(slab, ledger)?.into_iter().rev());
            let fresh = SlabUse { frames: FRAMES_IN_SLAB, closing: false };
            match self.vacant.pop() {
                Some(_) => self.slabs[slab] = fresh,
                None => self.slabs.push(fresh),
            }
            self.owners.resize(self.slabs.len() * FRAMES_IN_SLAB, Weak::new());
        }
        self.take_free(owner)
    }

    pub fn give_back(&mut self, frame: Frame) {
        self.owners[frame.number()] = Weak::new();
        let slab = &mut self.slabs[frame.slab()];
        if !slab.closing {
            return self.free.push(frame);
        }
        slab.frames -= 1;
        if slab.frames == 0 {
            self.vacant.push(frame.slab());
        }
    }

    /// The next page under the clock's hand. The caller decides whether it is cold.
    pub fn next_resident(&mut self) -> Option<Arc<Cell>> {
        (0..self.owners.len()).find_map(|_| {
            self.clock_hand = (self.clock_hand + 1) % self.owners.len();
            self.owners[self.clock_hand].upgrade()
        })
    }

    /// Starts to close a slab, unless only `keep` are open. Says whether it did.
    pub fn close_slab(&mut self, keep: usize) -> bool {
        let mut open = (0..self.slabs.len()).filter(|&slab| !self.slabs[slab].closing);
        let Some(slab) = open.clone().nth(keep).and(open.next_back()) else { return false };
        self.slabs[slab].closing = true;
        let idle: Vec<Frame> = self.free.extract_if(.., |frame| frame.slab() == slab).collect();
        idle.into_iter().for_each(|frame| self.give_back(frame));
        true
    }

    /// The pages that keep closing slabs from being unmapped.
    pub fn lingering_tenants(&self) -> Vec<Arc<Cell>> {
        let slabs = self.slabs.iter().zip(self.owners.chunks(FRAMES_IN_SLAB));
        let closing = slabs.filter(|(slab, _)| slab.closing && slab.frames > 0);
        closing.flat_map(|(_, owners)| owners).filter_map(Weak::upgrade).collect()
    }
}
