//! The open list: the records that wait, duplicates and all, by bucket.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::pile::{Packer, Pile};
use super::schedule::Key;
use crate::memory::{Budget, Reservation};
use crate::{Cost, Halt};

/// A bucket's share of the tree or the table that it is in.
const BUCKET_BYTES: usize = 3 * size_of::<(Key, Pile)>();
/// A thread hands its successors over when they take this much of the heap.
pub const OUTBOX_BYTES: usize = 128 << 10;

pub struct Open {
    pub buckets: BTreeMap<Key, Pile>,
    /// The size of the records.
    pub bytes: u64,
    loose_bytes: usize,
    most_loose_bytes: usize,
    index_bytes: usize,
    /// That of the round's bucket, whose records are still about.
    taken_index_bytes: usize,
    packer: Packer,
    memory: Reservation,
}

impl Open {
    pub fn new(most_loose_bytes: usize, budget: &Budget) -> Open {
        let (buckets, bytes, loose_bytes, index_bytes, taken_index_bytes) = Default::default();
        let (packer, memory) = (Packer::new(budget), Reservation::empty(budget));
        Open {
            buckets,
            bytes,
            loose_bytes,
            most_loose_bytes,
            index_bytes,
            taken_index_bytes,
            packer,
            memory,
        }
    }

    /// Takes the least bucket, if its floor is below `limit`.
    pub fn take_least(&mut self, limit: Cost) -> Option<(Key, Pile)> {
        let (key, pile) =
            self.buckets.first_entry().filter(|least| least.key().floor < limit)?.remove_entry();
        self.bytes -= pile.bytes;
        self.loose_bytes -= pile.loose_bytes();
        self.index_bytes -= pile.index_bytes();
        self.taken_index_bytes = pile.index_bytes();
        Some((key, pile))
    }

    /// Takes all the records, even if it fails.
    pub fn add(&mut self, piles: impl Iterator<Item = (Key, Pile)>) -> Result<(), Halt> {
        for (key, mut pile) in piles {
            let bucket = self.buckets.entry(key).or_default();
            self.bytes += pile.bytes;
            self.loose_bytes -= bucket.loose_bytes();
            self.index_bytes -= bucket.index_bytes();
            bucket.append(&mut pile, &mut self.packer);
            self.loose_bytes += bucket.loose_bytes();
            self.index_bytes += bucket.index_bytes();
        }
        if self.loose_bytes > self.most_loose_bytes {
            self.buckets.values_mut().for_each(|bucket| bucket.pack_all(&mut self.packer));
            self.loose_bytes = self.buckets.values().map(Pile::loose_bytes).sum();
            self.index_bytes = self.buckets.values().map(Pile::index_bytes).sum();
        }
        self.packer.check()?;
        let index_bytes = self.index_bytes + 2 * self.taken_index_bytes;
        self.memory.cover(self.loose_bytes + index_bytes + self.buckets.len() * BUCKET_BYTES)
    }
}

/// One thread's new records, on their way to the open list.
pub struct Outbox {
    buckets: FxHashMap<Key, Pile>,
    heap_bytes: usize,
    /// For this band and for later ones, so that a page is soon free of the former.
    packers: [Packer; 2],
}

impl Outbox {
    pub fn new(budget: &Budget) -> Outbox {
        let packers = [Packer::new(budget), Packer::new(budget)];
        Outbox { buckets: FxHashMap::default(), heap_bytes: 0, packers }
    }

    #[inline(always)]
    pub fn push(&mut self, key: Key, is_later: bool, record: &[u8]) {
        if !self.buckets.get_mut(&key).is_some_and(|pile| pile.try_push(record)) {
            self.push_and_grow(key, is_later, record);
        }
    }

    #[inline(never)]
    fn push_and_grow(&mut self, key: Key, is_later: bool, record: &[u8]) {
        let pile = self.buckets.entry(key).or_insert_with(|| {
            self.heap_bytes += BUCKET_BYTES;
            Pile::default()
        });
        self.heap_bytes -= pile.loose_bytes() + pile.index_bytes();
        pile.push(record, &mut self.packers[usize::from(is_later)]);
        self.heap_bytes += pile.loose_bytes() + pile.index_bytes();
    }

    /// Whether it is time to drain it. It fails if records have found no page.
    #[inline(always)]
    pub fn is_full(&mut self) -> Result<bool, Halt> {
        self.packers.iter_mut().try_for_each(Packer::check)?;
        Ok(self.heap_bytes > OUTBOX_BYTES)
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (Key, Pile)> {
        self.heap_bytes = 0;
        self.buckets.drain()
    }
}
