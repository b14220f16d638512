//! The transposition table: the cheapest known way to each of as many states as fit.

use std::hash::Hash;
use std::mem::needs_drop;

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;

use crate::Cost;
use crate::hashing::mixed_hash;
use crate::memory::{Budget, Reservation, Watch};
use crate::system::process::release_freed_heap;

const SHARDS: usize = 32;
/// The slots in which one state may be.
const WAYS: usize = 4;
/// The table's size where the budget sets no limit.
const UNLIMITED_BYTES: usize = 512 << 20;
/// The same for states that own heap, which may be many times their own size.
const UNLIMITED_BYTES_OF_OWNERS: usize = 16 << 20;

/// It starts empty and grows as it fills. It keeps whole states, so it never takes one for another.
pub(super) struct Table<S> {
    shards: [CachePadded<Mutex<Shard<S>>>; SHARDS],
    budget: Budget,
    /// `None` once the heap that states own has filled the process.
    watch: Mutex<Option<Watch>>,
}

struct Shard<S> {
    slots: Vec<Option<Entry<S>>>,
    /// The new states since it last tried to grow.
    arrivals: usize,
    memory: Reservation,
}

struct Entry<S> {
    state: S,
    cost: Cost,
    turn: u64,
}

impl<S: Clone + Hash + Eq> Table<S> {
    pub fn new(budget: &Budget) -> Self {
        let shards = std::array::from_fn(|_| Mutex::new(Shard::new(budget)).into());
        Table { shards, budget: budget.clone(), watch: Mutex::new(Some(Watch::default())) }
    }

    /// Whether to search on from `state`, which is reached at `cost` in `turn`: not if it has been
    /// reached for less, or for as much in a turn from `first_turn` up to this one.
    pub fn admits(&self, state: &S, cost: Cost, first_turn: u64, turn: u64) -> bool {
        let hash = mixed_hash(state);
        let mut shard = self.shards[(hash >> 56) as usize % SHARDS].lock();
        if let Some(known) = shard.bucket(hash).iter_mut().flatten().find(|e| e.state == *state) {
            let is_earlier = (first_turn..=turn).contains(&known.turn);
            let is_better = cost < known.cost || cost == known.cost && !is_earlier;
            if is_better {
                (known.cost, known.turn) = (cost, turn);
            }
            return is_better;
        }
        if self.has_heap_for_a_state() {
            shard.make_room();
            shard.put(hash, Entry { state: state.clone(), cost, turn });
        }
        true
    }

    /// Gives all its memory back, and does `work` before another thread can take it again.
    pub fn make_way<T>(&self, work: impl FnOnce() -> T) -> T {
        let mut shards = self.shards.each_ref().map(|shard| shard.lock());
        shards.iter_mut().for_each(|shard| **shard = Shard::new(&self.budget));
        release_freed_heap();
        *self.watch.lock() = Some(Watch::default());
        work()
    }

    fn has_heap_for_a_state(&self) -> bool {
        !needs_drop::<S>() || {
            let mut watch = self.watch.lock();
            watch.take_if(|watch| watch.admit(&self.budget).is_err());
            watch.is_some()
        }
    }
}

impl<S: Hash> Shard<S> {
    fn new(budget: &Budget) -> Self {
        Shard { slots: Vec::new(), arrivals: 0, memory: Reservation::empty(budget) }
    }

    fn bucket(&mut self, hash: u64) -> &mut [Option<Entry<S>>] {
        let buckets = self.slots.as_chunks_mut::<WAYS>().0;
        let at = hash as usize & buckets.len().wrapping_sub(1);
        buckets.get_mut(at).map_or(&mut [], |bucket| bucket)
    }

    /// In a full bucket the dearest state gives way, since it is likely to have the least below it.
    fn put(&mut self, hash: u64, entry: Entry<S>) {
        let cost = |slot: &&mut Option<Entry<S>>| slot.as_ref().map_or(Cost::MAX, |e| e.cost);
        if let Some(slot) = self.bucket(hash).iter_mut().max_by_key(cost) {
            *slot = Some(entry);
        }
    }

    /// Doubles the slots when half are in use, if the budget allows.
    fn make_room(&mut self) {
        self.arrivals += 1;
        if self.arrivals <= self.slots.len() / 4 {
            return;
        }
        self.arrivals = 0;
        let len = (2 * self.slots.len()).max(2 * WAYS);
        let (bytes, budget) = (len * size_of::<Option<Entry<S>>>(), self.memory.budget());
        let most = if needs_drop::<S>() { UNLIMITED_BYTES_OF_OWNERS } else { UNLIMITED_BYTES };
        if budget.limit() == u64::MAX && bytes * SHARDS > most {
            return;
        }
        let mut slots = Vec::new();
        let Ok(memory) = budget.reserve(bytes) else { return };
        let Ok(()) = slots.try_reserve_exact(len) else { return };
        slots.resize_with(len, || None);
        for entry in std::mem::replace(&mut self.slots, slots).into_iter().flatten() {
            self.put(mixed_hash(&entry.state), entry);
        }
        self.memory = memory;
    }
}
