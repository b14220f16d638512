//! One bit a state: whether its cheapest way is known.

use std::ops::Range;

use parking_lot::{MappedRwLockReadGuard, MappedRwLockWriteGuard};
use rustc_hash::FxHashMap;

use crate::Halt;
use crate::memory::{Budget, PAGE_BYTES, Page, Reservation, map_bytes};
use crate::snapshot::{Decoder, Encoder, ensure};

/// A region's place among the arrays. Slots are given out in the order of first touch.
#[derive(Clone, Copy)]
pub(super) struct Slot(pub u32);

/// These bits are apart from the links because only they are read during the search. At a 24th of
/// the size, they stay in cache, and in RAM when the links spill.
pub(super) struct Settled {
    slots: FxHashMap<u64, Slot>,
    pages: Vec<Page>,
    region_bytes: usize,
    memory: Reservation,
}

impl Settled {
    pub fn new(region_states: usize, budget: &Budget) -> Settled {
        Settled {
            slots: FxHashMap::default(),
            pages: Vec::new(),
            region_bytes: region_states.div_ceil(64) * 8,
            memory: Reservation::empty(budget),
        }
    }

    /// The number of regions.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// `None` if the region was never served, so that none of its states is settled.
    #[inline]
    pub fn slot(&self, region: u64) -> Option<Slot> {
        self.slots.get(&region).copied()
    }

    #[inline]
    pub fn pin(&self, slot: Slot) -> Result<MappedRwLockReadGuard<'_, [u8]>, Halt> {
        let (page, bytes) = self.find(slot);
        Ok(MappedRwLockReadGuard::map(page.pin()?, |page| &page[bytes]))
    }

    #[inline]
    pub fn pin_mut(&self, slot: Slot) -> Result<MappedRwLockWriteGuard<'_, [u8]>, Halt> {
        let (page, bytes) = self.find(slot);
        Ok(MappedRwLockWriteGuard::map(page.pin_mut()?, |page| &mut page[bytes]))
    }

    #[inline]
    fn find(&self, Slot(slot): Slot) -> (&Page, Range<usize>) {
        let in_page = PAGE_BYTES / self.region_bytes;
        let start = slot as usize % in_page * self.region_bytes;
        (&self.pages[slot as usize / in_page], start..start + self.region_bytes)
    }

    pub fn save(&self, out: &mut Encoder) -> Result<(), Halt> {
        out.list(self.slots.iter(), |out, (&region, slot)| {
            out.number(region).and_then(|()| out.number(slot.0.into()))
        })?;
        out.list(self.pages.iter(), Encoder::page)
    }

    pub fn restore(&mut self, saved: &mut Decoder) -> Result<(), Halt> {
        saved.list(|saved| {
            self.memory.cover(map_bytes::<u64, Slot>(self.slots.len() + 1))?;
            self.slots.insert(saved.number()?, Slot(saved.number()? as u32));
            Ok(())
        })?;
        saved.list(|saved| saved.page().map(|page| self.pages.push(page)))?;
        ensure(self.slots.values().all(|slot| (slot.0 as usize) < self.len()))?;
        ensure(self.pages.len() == self.len().div_ceil(PAGE_BYTES / self.region_bytes))
    }

    /// Gives the region a slot and bits, unless it has them.
    pub fn add(&mut self, region: u64) -> Result<(), Halt> {
        if self.slots.contains_key(&region) {
            return Ok(());
        }
        let slot = self.slots.len();
        self.memory.cover(map_bytes::<u64, Slot>(slot + 1))?;
        if slot.is_multiple_of(PAGE_BYTES / self.region_bytes) {
            self.pages.push(Page::zeroed(self.memory.budget())?);
        }
        let slot = Slot(u32::try_from(slot).map_err(|_| Halt::StateLimit)?);
        self.slots.insert(region, slot);
        Ok(())
    }
}

#[inline(always)]
pub(super) fn is_set(bits: &[u8], offset: usize) -> bool {
    bits[offset / 8] & 1 << (offset % 8) != 0
}

#[inline(always)]
pub(super) fn test_and_set(bits: &mut [u8], offset: usize) -> bool {
    let was_set = is_set(bits, offset);
    bits[offset / 8] |= 1 << (offset % 8);
    was_set
}
