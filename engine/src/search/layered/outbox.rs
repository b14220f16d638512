//! What one worker produces in a turn.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::mail::{BUNDLE_BYTES, Bundle, Letter, Turn, sweep_order};
use super::notes::Notebook;
use super::{Address, Region};
use crate::memory::{Budget, ParcelWriter, Reservation};
use crate::{Cost, Halt};

/// A list may be half empty, and is copied to be sorted.
const LETTER_BYTES: usize = 2 * size_of::<Letter>();

pub(super) struct Outbox {
    /// One for each cost still to come, so that a page's parcels are all freed in one layer.
    writers: Vec<(Cost, ParcelWriter)>,
    pub bundles: Vec<(Turn, Bundle)>,
    /// Mail that the worker will reach in its present sweep.
    pub ahead: BinaryHeap<Soonest>,
    pub notebook: Notebook,
    pub goals: Vec<Region>,
    pub states: u64,
    /// Bytes sent, less bytes read.
    pub net_bytes: i64,
    /// Whether a filter has thrown mail away.
    pub has_dropped: bool,
    /// Whether a visit has failed half-way.
    pub has_lost_states: bool,
    /// The letters that this turn has added.
    pub sent: usize,
    memory: Reservation,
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
        Outbox {
            writers: Vec::new(),
            bundles: Vec::new(),
            ahead: BinaryHeap::new(),
            notebook: Notebook::new(budget),
            goals: Vec::new(),
            states: 0,
            net_bytes: 0,
            has_dropped: false,
            has_lost_states: false,
            sent: 0,
            memory: Reservation::empty(budget),
        }
    }

    #[inline]
    pub fn send(
        &mut self,
        sweep: Sweep,
        (cost, to): (Cost, Address),
        kind: u8,
        parts: &[&[u8]],
        budget: &Budget,
    ) -> Result<(), Halt> {
        self.sent += 1;
        self.memory.cover(self.sent * LETTER_BYTES + self.bundles.len() * BUNDLE_BYTES)?;
        let parcel = entry(&mut self.writers, cost).write(parts, budget)?;
        self.net_bytes += parcel.size() as i64;
        let turn = Turn { cost, pass: to.pass };
        let letter = Letter { key: sweep_order(to.rank, cost, sweep.alternate), kind, parcel };
        if turn == sweep.turn && (sweep.key..=sweep.last_key).contains(&letter.key) {
            self.ahead.push(Soonest(letter));
        } else {
            self.keep_for(turn, letter);
        }
        Ok(())
    }

    #[inline]
    pub fn keep_for(&mut self, turn: Turn, letter: Letter) {
        entry(&mut self.bundles, turn).push(letter);
    }

    pub fn forget_layers_before(&mut self, cost: Cost) {
        self.writers.retain(|&(writer_cost, _)| writer_cost >= cost);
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

/// Puts the least key on top of a heap.
pub(super) struct Soonest(pub Letter);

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
