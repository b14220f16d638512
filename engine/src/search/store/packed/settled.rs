//! One bit a state: whether its cheapest way is known.

use bitvec::prelude::*;
use parking_lot::MappedRwLockWriteGuard;
use rustc_hash::FxHashMap;

use crate::Halt;
use crate::memory::{Budget, PAGE_BYTES, Page, Reservation, map_bytes};
use crate::snapshot::{Decoder, Encoder, ensure};

/// A region's place among the arrays. Slots are given out in the order of first touch.
#[derive(Clone, Copy)]
pub(super) struct Slot(pub u32);

pub(super) type Bits<'a> = MappedRwLockWriteGuard<'a, BitSlice<usize>>;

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

    /// The region's slot and bits, which are made on first touch.
    #[inline]
    pub fn pin(&mut self, region: u64) -> Result<(Slot, Bits<'_>), Halt> {
        let slot = match self.slots.get(&region) {
            Some(&slot) => slot,
            None => self.add(region)?,
        };
        let in_page = PAGE_BYTES / self.region_bytes;
        let page = self.pages[slot.0 as usize / in_page].pin_mut()?;
        let bytes = slot.0 as usize % in_page * self.region_bytes;
        let bits = MappedRwLockWriteGuard::map(page, |page| {
            let words: &mut [usize] =
                bytemuck::cast_slice_mut(&mut page[bytes..][..self.region_bytes]);
            words.view_bits_mut()
        });
        Ok((slot, bits))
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

    #[cold]
    fn add(&mut self, region: u64) -> Result<Slot, Halt> {
        let slot = self.slots.len();
        self.memory.cover(map_bytes::<u64, Slot>(slot + 1))?;
        if slot.is_multiple_of(PAGE_BYTES / self.region_bytes) {
            self.pages.push(Page::zeroed(self.memory.budget())?);
        }
        let slot = Slot(u32::try_from(slot).map_err(|_| Halt::StateLimit)?);
        self.slots.insert(region, slot);
        Ok(slot)
    }
}
