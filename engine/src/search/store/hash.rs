//! A store of only the states reached.

use std::collections::{BTreeMap, VecDeque};
use std::hash::Hash;

use super::Store;
use super::chunked::CHUNK_LEN;
use super::index::{Index, Vacancy};
use super::nodes::{NO_PARENT, Nodes};
use crate::hashing::mixed_hash;
use crate::memory::{Reservation, Watch};
use crate::outcome::add_costs;
use crate::{Cost, DEAD_END, Halt, Path, Problem, Run};

const POPS_BETWEEN_REPORTS: u64 = 1 << 10;
/// A bucket's share of the tree, and its smallest allocation.
const BUCKET_BYTES: usize = 96;

/// A hash table of reached states. It reopens a state when a cheaper way to it turns up, so the
/// remaining cost need not be consistent.
pub struct HashStore<S> {
    nodes: Nodes<S>,
    index: Index,
    /// Node numbers by estimated total cost. The newest goes first, as it tends to be nearest the
    /// goal, unless its move was free: a depth-first run of free moves would wander for ever.
    queue: BTreeMap<Cost, VecDeque<u32>>,
    queue_capacity: usize,
    offers: Vec<Offer<S>>,
    is_seeded: bool,
    current: u32,
    current_cost: Cost,
    lower_bound: Cost,
    cost_limit: Cost,
    /// The least estimate that the limit has shut out, or [`DEAD_END`].
    least_beyond_limit: Cost,
    state_limit: usize,
    unreported: u64,
    ending: Option<Halt>,
    memory: Reservation,
    watch: Watch,
}

struct Offer<S> {
    state: S,
    cost: Cost,
    hash: u64,
}

impl<S: Hash + Eq + Clone> HashStore<S> {
    /// An empty store that draws on `run`'s budget.
    pub fn new(run: &Run) -> HashStore<S> {
        HashStore {
            nodes: Nodes::new(),
            index: Index::with_slots(1),
            queue: BTreeMap::new(),
            queue_capacity: 0,
            offers: Vec::new(),
            is_seeded: false,
            current: NO_PARENT,
            current_cost: 0,
            lower_bound: 0,
            cost_limit: DEAD_END,
            least_beyond_limit: DEAD_END,
            state_limit: Index::MOST_NODES,
            unreported: 0,
            ending: None,
            memory: Reservation::empty(run.budget()),
            watch: Watch::default(),
        }
    }

    /// Begins at all of `starts`, in place of the problem's own.
    pub(crate) fn start_at(&mut self, starts: impl IntoIterator<Item = S>) {
        let offer = |state| Offer { hash: mixed_hash(&state), state, cost: 0 };
        self.offers.extend(starts.into_iter().map(offer));
        self.is_seeded = true;
    }

    /// Looks only for paths that cost less than `limit`, or stops with [`Halt::CostLimit`].
    pub fn cheaper_than(mut self, limit: Cost) -> HashStore<S> {
        self.cost_limit = limit;
        self
    }

    /// Stops with [`Halt::StateLimit`] rather than hold more than `limit` states.
    pub fn at_most_states(mut self, limit: usize) -> HashStore<S> {
        self.state_limit = self.state_limit.min(limit);
        self
    }

    /// About the most of the budget that `states` states take.
    pub fn bytes_for(states: usize) -> usize {
        // The index takes up to 11 bytes a state, and the queue up to 10 while a bucket grows.
        states.saturating_mul(Nodes::<S>::MOST_BYTES_EACH + 24)
    }

    /// The cheapest way to `state` that has been found so far, if it has been reached.
    pub fn best_path_to(&self, state: &S) -> Option<Path<S>> {
        let mut unindexed = self.index.len()..self.nodes.len() as u32;
        let node = self.find(state, mixed_hash(state)).ok();
        let node = node.or_else(|| unindexed.find(|&node| self.nodes.state(node) == state))?;
        let mut states: Vec<S> = self.nodes.states_from(node).cloned().collect();
        states.reverse();
        Some(Path { states, cost: self.nodes.cost(node) })
    }

    /// The number of states reached.
    pub fn states(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    fn find(&self, state: &S, hash: u64) -> Result<u32, Vacancy> {
        self.index.find(hash, |node| {
            self.nodes.prefetch_cost(node);
            self.nodes.state(node) == state
        })
    }

    #[inline]
    fn offer(&mut self, problem: &impl Problem<State = S>, offer: Offer<S>) -> Result<(), Halt> {
        let Offer { state, cost, hash } = offer;
        let known = self.find(&state, hash);
        if known.is_ok_and(|node| self.nodes.cost(node) <= cost) {
            return Ok(());
        }
        let remaining = problem.remaining_cost(&state);
        if remaining == DEAD_END {
            return Ok(());
        }
        let estimate = add_costs(cost, remaining)?;
        if estimate >= self.cost_limit {
            self.least_beyond_limit = self.least_beyond_limit.min(estimate);
            return Ok(());
        }
        if self.nodes.must_widen_for(cost) {
            self.memory.cover(self.bytes() + self.nodes.widening_bytes())?;
            self.nodes.widen();
        }
        let node = match known {
            Ok(node) => {
                self.nodes.reopen(node, state, cost, self.current);
                node
            }
            Err(vacancy) => self.add(state, cost, vacancy)?,
        };
        self.enqueue(node, estimate, cost == self.current_cost)
    }

    #[inline]
    fn add(&mut self, state: S, cost: Cost, vacancy: Vacancy) -> Result<u32, Halt> {
        let node = self.nodes.len();
        if node >= self.state_limit {
            return Err(Halt::StateLimit);
        }
        if std::mem::needs_drop::<S>() {
            self.watch.admit(self.memory.budget())?;
        }
        if node.is_multiple_of(CHUNK_LEN) {
            self.memory.cover(self.bytes())?;
        }
        self.nodes.push(state, cost, self.current);
        self.index.fill(vacancy, node as u32);
        Ok(node as u32)
    }

    /// Makes room in the index for all the offers. A stop leaves the rest for the next call.
    #[cold]
    fn grow_index(&mut self, run: &Run) -> Result<(), Halt> {
        while self.is_index_full() {
            self.memory.cover(self.bytes() - self.index.bytes() + self.index.grown_bytes())?;
            self.index.grow();
        }
        self.index.rebuild(self.nodes.len() as u32, |node| mixed_hash(self.nodes.state(node)), run)
    }

    #[inline]
    fn is_index_full(&self) -> bool {
        (self.nodes.len() + self.offers.len()).min(self.state_limit) > self.index.capacity()
    }

    #[inline]
    fn enqueue(&mut self, node: u32, estimate: Cost, was_free: bool) -> Result<(), Halt> {
        let bucket = match self.queue.get_mut(&estimate) {
            Some(bucket) if bucket.len() < bucket.capacity() => bucket,
            _ => self.grow_bucket(estimate)?,
        };
        if was_free {
            bucket.push_front(node)
        } else {
            bucket.push_back(node)
        }
        Ok(())
    }

    fn grow_bucket(&mut self, estimate: Cost) -> Result<&mut VecDeque<u32>, Halt> {
        let bytes = self.bytes() + BUCKET_BYTES;
        let bucket = self.queue.entry(estimate).or_default();
        let more = (bucket.len() / 2).max(4);
        self.memory.cover(bytes + (bucket.len() + more) * size_of::<u32>())?;
        bucket.reserve_exact(more);
        self.queue_capacity += bucket.capacity() - bucket.len();
        Ok(bucket)
    }

    /// The heap in use, with room for one more node.
    fn bytes(&self) -> usize {
        let queue = self.queue_capacity * size_of::<u32>() + self.queue.len() * BUCKET_BYTES;
        self.nodes.bytes_after_push() + self.index.bytes() + queue
    }
}

impl<P: Problem<State: Hash + Eq>> Store<P> for HashStore<P::State> {
    fn seed(&mut self, problem: &P) {
        if !self.is_seeded {
            self.start_at([problem.start()]);
        }
    }

    #[inline]
    fn pop(&mut self, problem: &P, run: &Run) -> Result<Option<(P::State, Cost)>, Halt> {
        if self.is_index_full() || self.index.len() as usize != self.nodes.len() {
            self.grow_index(run)?;
        }
        while let Some(offer) = self.offers.pop() {
            self.offer(problem, offer)?;
        }
        if self.unreported >= POPS_BETWEEN_REPORTS {
            Store::<P>::report(self, run);
        }
        run.check()?;
        while let Some(mut bucket) = self.queue.first_entry() {
            let Some(number) = bucket.get_mut().pop_back() else {
                self.queue_capacity -= bucket.remove().capacity();
                continue;
            };
            if self.nodes.close(number) {
                self.lower_bound = self.lower_bound.max(*bucket.key());
                self.current = number;
                self.unreported += 1;
                self.current_cost = self.nodes.cost(number);
                return Ok(Some((self.nodes.state(number).clone(), self.current_cost)));
            }
        }
        if self.least_beyond_limit == DEAD_END {
            return Ok(None);
        }
        self.lower_bound = self.lower_bound.max(self.least_beyond_limit);
        Err(Halt::CostLimit)
    }

    #[inline]
    fn push(&mut self, _: &P, _: &P::State, state: P::State, cost: Cost) {
        let hash = mixed_hash(&state);
        // The slot starts to load now, so that the lookups of one expansion overlap.
        self.index.prefetch(hash);
        self.offers.push(Offer { state, cost, hash });
    }

    fn path_to(&mut self, _: &P, _: P::State, _: &Run) -> Result<Vec<P::State>, Halt> {
        let mut states = Vec::new();
        for state in self.nodes.states_from(self.current) {
            if std::mem::needs_drop::<P::State>() {
                self.watch.admit(self.memory.budget())?;
            }
            states.push(state.clone());
        }
        states.reverse();
        Ok(states)
    }

    fn lower_bound(&self) -> Cost {
        self.lower_bound
    }

    fn ending(&mut self) -> &mut Option<Halt> {
        &mut self.ending
    }

    fn report(&mut self, run: &Run) {
        let frontier = (self.queue_capacity * size_of::<u32>()) as u64;
        run.report(std::mem::take(&mut self.unreported), frontier, self.lower_bound);
    }
}
