//! Node numbers by the hashes of their states, at 4 bytes a slot.
//!
//! A general table keeps its tags apart from its values, so a lookup misses the cache twice. Here
//! the bits of a slot that no node number needs hold the tag.

use crate::system::{prefer_huge_pages, prefetch};
use crate::{Halt, Run};

const LEAST_SLOTS: usize = 1 << 10;
/// Up to this size it is at most a quarter full, so that few lookups take a second step.
const MOST_SPARSE_SLOTS: usize = 1 << 14;
/// How many nodes ahead a rebuild loads their slots.
const LOOKAHEAD: usize = 32;

/// Open addressing with linear probing, at most three quarters full.
pub(super) struct Index {
    /// 0, or a tag above a node number plus 1. The length is a power of two, or 0.
    slots: Vec<u32>,
    /// The nodes below this have slots. It lags behind only while the index is rebuilt.
    len: u32,
}

/// The empty slot in which a lookup ended.
#[derive(Clone, Copy)]
pub(super) struct Vacancy {
    position: usize,
    tag: u32,
}

impl Index {
    pub const MOST_NODES: usize = 3 << 30;

    pub fn new() -> Index {
        Index { slots: Vec::new(), len: 0 }
    }

    /// The number of nodes at which it must grow.
    #[inline]
    pub fn capacity(&self) -> usize {
        self.slots.len() / 4 * if self.slots.len() <= MOST_SPARSE_SLOTS { 1 } else { 3 }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    pub fn grown_bytes(&self) -> usize {
        let factor = if self.slots.len() < MOST_SPARSE_SLOTS { 4 } else { 2 };
        (factor * self.bytes()).max(LEAST_SLOTS * size_of::<u32>())
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    /// Makes it larger and empty. The old slots are freed first.
    pub fn grow(&mut self) {
        let count = self.grown_bytes() / size_of::<u32>();
        self.slots = Vec::new();
        *self = Index { slots: vec![0; count], len: 0 };
        prefer_huge_pages(&mut self.slots);
    }

    /// Gives slots to those of the first `nodes` nodes that have none.
    #[cold]
    pub fn rebuild(
        &mut self,
        nodes: u32,
        hash_of: impl Fn(u32) -> u64,
        run: &Run,
    ) -> Result<(), Halt> {
        let mut hashes = [0; LOOKAHEAD];
        for first in (self.len..nodes).step_by(LOOKAHEAD) {
            run.check()?;
            for (hash, node) in hashes.iter_mut().zip(first..nodes) {
                *hash = hash_of(node);
                self.prefetch(*hash);
            }
            for (&hash, node) in hashes.iter().zip(first..nodes) {
                self.fill(self.find(hash, |_| false).expect_err("no node matches"), node);
            }
        }
        Ok(())
    }

    #[inline]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.slots[self.home(hash)]);
    }

    /// The node with this hash that `is_match` accepts, or else the place for it.
    #[inline(always)]
    pub fn find(&self, hash: u64, is_match: impl Fn(u32) -> bool) -> Result<u32, Vacancy> {
        let mask = self.slots.len().wrapping_sub(1);
        let (mut position, tag) = (self.home(hash), hash as u32 & !(mask as u32));
        loop {
            let slot = self.slots.get(position).map_or(0, |&slot| slot);
            if slot == 0 {
                return Err(Vacancy { position, tag });
            }
            if slot ^ tag <= mask as u32 && is_match((slot ^ tag) - 1) {
                return Ok((slot ^ tag) - 1);
            }
            position = (position + 1) & mask;
        }
    }

    #[inline]
    pub fn fill(&mut self, vacancy: Vacancy, node: u32) {
        self.slots[vacancy.position] = vacancy.tag | (node + 1);
        self.len = node + 1;
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        (hash >> 32) as usize & self.slots.len().wrapping_sub(1)
    }
}
