//! The order in which a hash store's nodes are expanded.
//!
//! The least estimate goes first, then the least remaining cost, then the newest. A node that a
//! free move led to waits for all others of its estimate, or such moves could wander for ever.

use std::cmp::min_by_key;
use std::collections::{BTreeMap, VecDeque};

use super::calendar::{Calendar, Entry};
use crate::{Cost, Halt};

/// A bucket's share of the tree, and its smallest allocation.
const BUCKET_BYTES: usize = 112;
const LAST_RANK: u32 = u32::MAX;

/// A calendar is quick, and buckets take what it will not, at 4 bytes a node.
pub(super) struct Queue {
    calendar: Calendar,
    /// Nodes by estimate and rank. No bucket is empty.
    buckets: BTreeMap<(Cost, u32), VecDeque<u32>>,
    /// Stands for the first bucket.
    first_bucket: Entry,
    bucket_capacity: usize,
    last_estimate: Cost,
}

impl Queue {
    #[inline]
    pub fn new() -> Queue {
        Queue {
            calendar: Calendar::new(),
            buckets: BTreeMap::new(),
            first_bucket: Entry::NONE,
            bucket_capacity: 0,
            last_estimate: 0,
        }
    }

    /// About the most that `nodes` nodes take: 10 bytes each while a bucket grows.
    pub fn bytes_for(nodes: usize) -> usize {
        let calendar = nodes.min(Calendar::MOST_ENTRIES) * Calendar::BYTES_EACH;
        nodes.saturating_mul(10).saturating_add(calendar)
    }

    pub fn bytes(&self) -> usize {
        self.calendar.capacity() * Calendar::BYTES_EACH
            + self.bucket_capacity * size_of::<u32>()
            + self.buckets.len() * BUCKET_BYTES
    }

    /// Queues `node`, whose `remaining` cost is `None` if its move was free. Before the queue grows,
    /// it asks `cover` for all the bytes that it will have.
    #[inline(always)]
    pub fn push(
        &mut self,
        node: u32,
        estimate: Cost,
        remaining: Option<Cost>,
        cover: impl FnMut(usize) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let Some(remaining) = remaining else {
            return self
                .bucket_for((estimate, LAST_RANK), cover)
                .map(|bucket| bucket.push_back(node));
        };
        let entry = Entry::new(estimate, remaining.min(Cost::from(LAST_RANK - 1)) as u32, node);
        if self.calendar.try_push(entry) { Ok(()) } else { self.push_slowly(entry, cover) }
    }

    #[inline(never)]
    fn push_slowly(
        &mut self,
        entry: Entry,
        mut cover: impl FnMut(usize) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        if self.calendar.is_full() && self.calendar.capacity() < Calendar::MOST_ENTRIES {
            let capacity = (4 * self.calendar.capacity()).max(32);
            cover(self.bytes() + capacity * Calendar::BYTES_EACH)?;
            self.calendar.grow_to(capacity);
            if self.calendar.try_push(entry) {
                return Ok(());
            }
        }
        let mut key = (entry.estimate(), entry.rank());
        let is_crowded = self.buckets.len() > 256 + self.bucket_capacity / 128;
        // A bucket for each of many ranks would outweigh the states. The newest node of an estimate
        // is then taken to be the nearest to a goal.
        if is_crowded && key.0 > self.last_estimate && !self.buckets.contains_key(&key) {
            key.1 = LAST_RANK - 1;
        }
        self.bucket_for(key, cover).map(|bucket| bucket.push_front(entry.node()))
    }

    /// One that has room for a node.
    fn bucket_for(
        &mut self,
        key: (Cost, u32),
        mut cover: impl FnMut(usize) -> Result<(), Halt>,
    ) -> Result<&mut VecDeque<u32>, Halt> {
        self.first_bucket =
            min_by_key(self.first_bucket, Entry::new(key.0, key.1, 0), |entry| entry.key());
        let bytes = self.bytes() + BUCKET_BYTES;
        let bucket = self.buckets.entry(key).or_default();
        if bucket.len() == bucket.capacity() {
            let more = (bucket.len() / 2).max(4);
            cover(bytes + (bucket.len() + more) * size_of::<u32>())?;
            bucket.reserve_exact(more);
            self.bucket_capacity += bucket.capacity() - bucket.len();
        }
        Ok(bucket)
    }

    /// Whether the next node is known to have an estimate below `cost`.
    #[inline(always)]
    pub fn has_less_than(&self, cost: Cost) -> bool {
        self.calendar.least_due().estimate().min(self.first_bucket.estimate()) < cost
    }

    /// The next node and its estimate.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u32, Cost)> {
        let (node, estimate) = match self.calendar.pop_before(self.first_bucket) {
            Some(entry) => (entry.node(), entry.estimate()),
            None => self.pop_bucket()?,
        };
        self.last_estimate = estimate;
        Some((node, estimate))
    }

    fn pop_bucket(&mut self) -> Option<(u32, Cost)> {
        let mut bucket = self.buckets.first_entry()?;
        let popped = (bucket.get_mut().pop_front()?, bucket.key().0);
        if bucket.get().is_empty() {
            self.bucket_capacity -= bucket.remove().capacity();
            let stand_in = |&(estimate, rank)| Entry::new(estimate, rank, 0);
            self.first_bucket = self.buckets.keys().next().map_or(Entry::NONE, stand_in);
        }
        Some(popped)
    }
}
