//! What one worker produces in a turn.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::frontier::{BUCKET_BYTES, Batch, Bucket, Turn, sweep_order};
use super::log::Log;
use super::{Address, Region};
use crate::memory::{BlockWriter, Budget, Reservation, Spares};
use crate::{Cost, Halt};

/// A list may be half empty, and is copied to be sorted.
const BATCH_BYTES: usize = 2 * size_of::<Batch>();

pub(super) struct Outbox {
    /// One for each cost still to come, so that a page's blocks are all freed in one layer.
    writers: Vec<(Cost, BlockWriter)>,
    spares: Spares,
    pub buckets: Vec<(Turn, Bucket)>,
    /// Batches that the worker will reach in its present sweep.
    pub ahead: BinaryHeap<Soonest>,
    /// Batches for the regions of other ranks, each with that rank.
    pub letters: Vec<(usize, Turn, Batch)>,
    pub log: Log,
    pub tally: Tally,
    memory: Reservation,
}

/// What a worker has to report of one turn.
#[derive(Default)]
pub(super) struct Tally {
    pub goals: Vec<Region>,
    pub states: u64,
    /// Bytes sent, less bytes read.
    pub net_bytes: i64,
    /// Whether a filter has dropped a batch.
    pub has_dropped: bool,
    /// Whether a visit has failed half-way.
    pub has_lost_states: bool,
    /// The work of all visits, of the chain of them that has led to this one, and of the longest chain.
    pub work: usize,
    pub chain: usize,
    pub longest_chain: usize,
    sent_batches: usize,
}

/// Where a worker is in its sweep.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub turn: Turn,
    pub key: u64,
    pub last_key: u64,
    pub alternate: bool,
}

impl Outbox {
    pub fn new(budget: &Budget) -> Outbox {
        let (writers, spares, buckets, ahead, letters, tally) = Default::default();
        let (log, memory) = (Log::new(budget), Reservation::empty(budget));
        Outbox { writers, spares, buckets, ahead, letters, log, tally, memory }
    }

    #[inline]
    pub fn send(
        &mut self,
        sweep: Sweep,
        (cost, to): (Cost, Address),
        kind: u8,
        parts: &[&[u8]],
    ) -> Result<(), Halt> {
        self.tally.sent_batches += 1;
        let index_bytes = self.tally.sent_batches * BATCH_BYTES;
        self.memory.cover(index_bytes + self.buckets.len() * BUCKET_BYTES)?;
        let block = entry(&mut self.writers, cost).write_reusing(
            parts,
            &mut self.spares,
            self.memory.budget(),
        )?;
        self.tally.net_bytes += block.size() as i64;
        let turn = Turn { cost, pass: to.pass };
        let batch = Batch { key: sweep_order(to.rank, cost, sweep.alternate), kind, block };
        if turn == sweep.turn && (sweep.key..=sweep.last_key).contains(&batch.key) {
            self.ahead.push(Soonest(batch, self.tally.chain));
        } else {
            self.keep_for(turn, batch);
        }
        Ok(())
    }

    #[inline]
    pub fn keep_for(&mut self, turn: Turn, batch: Batch) {
        entry(&mut self.buckets, turn).push(batch);
    }

    /// Lets go of a batch that has been read.
    #[inline]
    pub fn discard(&mut self, Batch { block, .. }: Batch) {
        self.tally.net_bytes -= block.size() as i64;
        self.spares.offer(block.into_page(), self.memory.budget());
    }

    pub fn forget_layers_before(&mut self, cost: Cost) {
        let past = self.writers.extract_if(.., |&mut (writer_cost, _)| writer_cost < cost);
        for page in past.filter_map(|(_, writer)| writer.into_page()) {
            self.spares.offer(page, self.memory.budget());
        }
    }
}

/// A map for a handful of keys.
#[inline]
fn entry<K: PartialEq, V: Default>(pairs: &mut Vec<(K, V)>, key: K) -> &mut V {
    let index = pairs.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
        pairs.push((key, V::default()));
        pairs.len() - 1
    });
    &mut pairs[index].1
}

/// Puts the least key on top of a heap. The number is the work of the visits that led to the batch.
pub(super) struct Soonest(pub Batch, pub usize);

impl Ord for Soonest {
    fn cmp(&self, other: &Soonest) -> Ordering {
        other.0.key.cmp(&self.0.key)
    }
}

impl PartialOrd for Soonest {
    fn partial_cmp(&self, other: &Soonest) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Soonest {
    fn eq(&self, other: &Soonest) -> bool {
        self.0.key == other.0.key
    }
}

impl Eq for Soonest {}
