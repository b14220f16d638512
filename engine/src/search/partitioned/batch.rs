//! As much of a partition's mail as a thread holds at once, without duplicates.

use bytemuck::Pod;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::record::Record;

pub(super) struct Batch<S> {
    table: HashTable<Record<S>>,
    sorted: Vec<Record<S>>,
    capacity: usize,
}

impl<S: Pod> Batch<S> {
    /// A batch that never takes more than `bytes`, or than a few records need.
    pub fn within(bytes: usize) -> Batch<S> {
        // A bucket has a record and a tag. It is there one and a half times while the table grows,
        // and once more when sorted.
        let buckets = (bytes / (5 * (size_of::<Record<S>>() + 1) / 2)).max(8);
        let capacity = (1 << buckets.ilog2()) / 8 * 7;
        Batch { table: HashTable::new(), sorted: Vec::new(), capacity }
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// Keeps the best way to the record's state. Says whether there was room.
    #[inline]
    pub fn offer(&mut self, record: Record<S>) -> bool {
        if self.table.len() == self.capacity {
            return false;
        }
        let is_same = |held: &Record<S>| held.state_bytes() == record.state_bytes();
        match self.table.entry(record.hash().0, is_same, |held| held.hash().0) {
            Entry::Vacant(place) => drop(place.insert(record)),
            // The parent breaks ties, since the mail comes in no set order.
            Entry::Occupied(mut held) => {
                if (record.cost, record.parent) < (held.get().cost, held.get().parent) {
                    *held.get_mut() = record;
                }
            }
        }
        true
    }

    /// Drops the state of `expanded`, unless the batch has a cheaper way to it.
    #[inline]
    pub fn strike(&mut self, expanded: Record<S>) {
        let is_beaten = |held: &Record<S>| {
            held.state_bytes() == expanded.state_bytes() && held.cost >= expanded.cost
        };
        if let Ok(held) = self.table.find_entry(expanded.hash().0, is_beaten) {
            held.remove();
        }
    }

    /// What is left, by slice, so that a log's order does not depend on how its mail was cut up.
    pub fn survivors(&mut self) -> &[Record<S>] {
        self.sorted.clear();
        self.sorted.reserve_exact(self.table.len());
        self.sorted.extend(self.table.drain());
        self.sorted.sort_unstable_by(|a, b| {
            let by_slice = a.hash().slice().cmp(&b.hash().slice());
            by_slice.then_with(|| a.state_bytes().cmp(b.state_bytes()))
        });
        &self.sorted
    }
}
