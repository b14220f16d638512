//! The part of a shard that is in RAM: a log of records, and a hash table of their offsets.

use crate::search::astar::record::{Digest, Record};
use crate::system::prefetch;

/// The table is at most this many 16ths full.
const MOST_LOAD: usize = 13;

#[derive(Default)]
pub struct Recent {
    /// A state that is reopened comes twice. The table has its later record.
    pub log: Vec<u8>,
    /// 0, or bits of the digest above an offset plus 1. Probing is linear.
    slots: Vec<u32>,
    offset_bits: u32,
    pub records: usize,
}

/// The slot that a state has, or would get.
pub struct Slot {
    place: usize,
    tag: u32,
}

impl Recent {
    pub fn bytes(&self) -> usize {
        self.log.capacity() + size_of_val(&self.slots[..])
    }

    /// The most that [`Recent::bytes`] can be after `records` more, of `bytes` in all.
    pub fn bytes_with(&self, records: usize, bytes: usize) -> usize {
        let (records, log) = (self.records + records, self.log.len() + bytes);
        let log =
            if log > self.log.capacity() { Recent::log_for(log) } else { self.log.capacity() };
        let slots = if self.holds(records) { self.slots.len() } else { Recent::slots_for(records) };
        log + slots * size_of::<u32>()
    }

    fn log_for(bytes: usize) -> usize {
        bytes + bytes / 4 + 256
    }

    fn slots_for(records: usize) -> usize {
        2 * records + 32
    }

    #[inline(always)]
    fn holds(&self, records: usize) -> bool {
        records * 16 < self.slots.len() * MOST_LOAD
    }

    #[inline(always)]
    pub fn prefetch_slot(&self, digest: Digest) {
        self.slots.get(digest.place(self.slots.len())).map(prefetch);
    }

    #[inline(always)]
    pub fn prefetch_record(&self, digest: Digest) {
        let slot = self.slots.get(digest.place(self.slots.len()));
        slot.and_then(|slot| self.log.get((slot ^ self.tag(digest)) as usize)).map(prefetch);
    }

    #[inline(always)]
    fn tag(&self, digest: Digest) -> u32 {
        digest.0 << self.offset_bits
    }

    /// The first record that `is_wanted` and its offset, among some that include all with `digest`.
    #[inline(always)]
    pub fn find(
        &self,
        digest: Digest,
        mut is_wanted: impl FnMut(&Record) -> bool,
    ) -> (Slot, Option<(usize, Record<'_>)>) {
        let (mut place, tag) = (digest.place(self.slots.len()), self.tag(digest));
        while let Some(&slot @ 1..) = self.slots.get(place) {
            let offset = ((slot ^ tag) as usize).wrapping_sub(1);
            if let Some(record) = self.log.get(offset..).and_then(Record::first)
                && is_wanted(&record)
            {
                return (Slot { place, tag }, Some((offset, record)));
            }
            place = if place + 1 == self.slots.len() { 0 } else { place + 1 };
        }
        (Slot { place, tag }, None)
    }

    /// Logs `record`, for whose state [`Recent::find`] has just given `slot`.
    #[inline(always)]
    pub fn add(&mut self, slot: Slot, record: &[u8]) {
        let (offset, end) = (self.log.len(), self.log.len() + record.len());
        if end > self.log.capacity() {
            self.log.reserve_exact(Recent::log_for(end) - offset);
        }
        self.log.extend_from_slice(record);
        self.records += 1;
        if self.holds(self.records) && end >> self.offset_bits == 0 {
            self.slots[slot.place] = slot.tag | (offset as u32 + 1);
        } else {
            self.rebuild();
        }
    }

    #[cold]
    fn rebuild(&mut self) {
        self.slots = Vec::new();
        self.slots.resize(Recent::slots_for(self.records), 0);
        self.offset_bits = (self.log.len().ilog2() + 3).min(31);
        let mut offset = 0;
        for record in Record::all(&self.log) {
            let (slot, _) = self.find(record.digest(), |other| other.state == record.state);
            self.slots[slot.place] = slot.tag | (offset + 1);
            offset += record.bytes.len() as u32;
        }
    }
}
