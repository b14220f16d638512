//! A store of only the states reached.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{BuildHasher, Hash};

use bitvec::vec::BitVec;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Store;
use super::chunked::Chunked;
use crate::memory::Reservation;
use crate::outcome::add_costs;
use crate::{Cost, DEAD_END, Halt, Path, Problem, Run};

const POPS_BETWEEN_CHECKS: u64 = 1 << 10;
/// A bucket's share of the tree, and its smallest allocation.
const BUCKET_BYTES: usize = 96;

/// A hash table of reached states. It reopens a state when a cheaper way to it turns up, so the
/// remaining cost need not be consistent.
pub struct HashStore<S> {
    nodes: Chunked<Node<S>>,
    /// Node numbers, by the hash of their states.
    index: HashTable<u32>,
    /// Whether a node has been expanded at its present cost.
    expanded: BitVec,
    /// Node numbers by estimated total cost. The newest goes first, as it tends to be nearest the
    /// goal, unless its move was free: a depth-first run of free moves would wander for ever.
    queue: BTreeMap<Cost, VecDeque<u32>>,
    queue_capacity: usize,
    offers: Vec<(S, Cost)>,
    current: u32,
    lower_bound: Cost,
    cost_limit: Cost,
    state_limit: usize,
    unreported: u64,
    memory: Reservation,
}

struct Node<S> {
    state: S,
    cost: Cost,
    parent: u32,
}

impl<S: Hash + Eq + Clone> HashStore<S> {
    /// An empty store that draws on `run`'s budget.
    pub fn new(run: &Run) -> HashStore<S> {
        HashStore {
            nodes: Chunked::new(),
            index: HashTable::new(),
            expanded: BitVec::new(),
            queue: BTreeMap::new(),
            queue_capacity: 0,
            offers: Vec::new(),
            current: 0,
            lower_bound: 0,
            cost_limit: DEAD_END,
            state_limit: u32::MAX as usize,
            unreported: 0,
            memory: Reservation::empty(run.budget()),
        }
    }

    /// Looks only for paths that cost less than `limit`.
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
        states.saturating_mul(size_of::<Node<S>>() + 24)
    }

    /// The cheapest way to `state` that has been found so far, if it has been reached.
    pub fn best_path_to(&self, state: &S) -> Option<Path<S>> {
        let hash = FxBuildHasher.hash_one(state);
        let &node = self.index.find(hash, |&node| self.nodes[node].state == *state)?;
        Some(Path { states: self.states_to(node), cost: self.nodes[node].cost })
    }

    fn states_to(&self, last: u32) -> Vec<S> {
        let parent = |&node: &u32| (node != 0).then(|| self.nodes[node].parent);
        let nodes = std::iter::successors(Some(last), parent);
        let mut states: Vec<S> = nodes.map(|node| self.nodes[node].state.clone()).collect();
        states.reverse();
        states
    }

    /// The number of states reached.
    pub fn states(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    fn offer<P>(&mut self, problem: &P, state: S, cost: Cost) -> Result<(), Halt>
    where
        P: Problem<State = S>,
    {
        let hash = FxBuildHasher.hash_one(&state);
        let known = self.index.find(hash, |&node| self.nodes[node].state == state).copied();
        if known.is_some_and(|node| self.nodes[node].cost <= cost) {
            return Ok(());
        }
        let remaining = problem.remaining_cost(&state);
        if remaining == DEAD_END {
            return Ok(());
        }
        let estimate = add_costs(cost, remaining)?;
        if estimate >= self.cost_limit {
            return Ok(());
        }
        let node = Node { state, cost, parent: self.current };
        let number = match known {
            Some(number) => {
                self.nodes[number] = node;
                self.expanded.set(number as usize, false);
                number
            }
            None => self.add(node, hash)?,
        };
        self.enqueue(number, estimate)
    }

    #[inline]
    fn add(&mut self, node: Node<S>, hash: u64) -> Result<u32, Halt> {
        let number = self.nodes.len();
        if number >= self.state_limit {
            return Err(Halt::StateLimit);
        }
        if number == self.index.capacity() {
            self.grow_index()?;
        }
        self.memory.cover(self.bytes())?;
        self.nodes.push(node);
        self.expanded.push(false);
        let rehash = |&node: &u32| FxBuildHasher.hash_one(&self.nodes[node].state);
        self.index.insert_unique(hash, number as u32, rehash);
        Ok(number as u32)
    }

    /// Rebuilds the index from the nodes: they are read in order, and the old table goes first.
    #[cold]
    fn grow_index(&mut self) -> Result<(), Halt> {
        self.memory.cover(self.bytes() + self.index.allocation_size())?;
        self.index = HashTable::new();
        self.index = HashTable::with_capacity((2 * self.nodes.len()).max(1 << 9));
        let hash = |&node: &u32| FxBuildHasher.hash_one(&self.nodes[node].state);
        for node in 0..self.nodes.len() as u32 {
            self.index.insert_unique(hash(&node), node, hash);
        }
        Ok(())
    }

    #[inline]
    fn enqueue(&mut self, node: u32, estimate: Cost) -> Result<(), Halt> {
        let (bytes, was_free) =
            (self.bytes(), self.nodes[node].cost == self.nodes[self.current].cost);
        let bucket = self.queue.entry(estimate).or_default();
        if bucket.len() == bucket.capacity() {
            let more = (bucket.len() / 2).max(4);
            self.memory.cover(bytes + (bucket.len() + more) * size_of::<u32>())?;
            bucket.reserve_exact(more);
            self.queue_capacity += bucket.capacity() - bucket.len();
        }
        if was_free {
            bucket.push_front(node)
        } else {
            bucket.push_back(node)
        }
        Ok(())
    }

    #[inline]
    fn bytes(&self) -> usize {
        let queue = self.queue_capacity * size_of::<u32>() + self.queue.len() * BUCKET_BYTES;
        self.nodes.bytes_after_push() + self.index.allocation_size() + self.nodes.len() / 4 + queue
    }
}

impl<P: Problem<State: Hash + Eq>> Store<P> for HashStore<P::State> {
    fn seed(&mut self, problem: &P) {
        self.offers.push((problem.start(), 0));
    }

    #[inline]
    fn pop(&mut self, problem: &P, run: &Run) -> Result<Option<(P::State, Cost)>, Halt> {
        while let Some((state, cost)) = self.offers.pop() {
            self.offer(problem, state, cost)?;
        }
        if self.unreported >= POPS_BETWEEN_CHECKS {
            Store::<P>::report(self, run);
        }
        if self.unreported == 0 {
            run.check()?;
        }
        while let Some(mut bucket) = self.queue.first_entry() {
            let Some(number) = bucket.get_mut().pop_back() else {
                self.queue_capacity -= bucket.remove().capacity();
                continue;
            };
            if !self.expanded.replace(number as usize, true) {
                self.lower_bound = self.lower_bound.max(*bucket.key());
                self.current = number;
                self.unreported += 1;
                let node = &self.nodes[number];
                return Ok(Some((node.state.clone(), node.cost)));
            }
        }
        Ok(None)
    }

    #[inline]
    fn push(&mut self, _: &P, _: &P::State, state: P::State, cost: Cost) {
        self.offers.push((state, cost));
    }

    fn path_to(&mut self, _: &P, _: P::State, _: &Run) -> Result<Vec<P::State>, Halt> {
        Ok(self.states_to(self.current))
    }

    fn lower_bound(&self) -> Cost {
        self.lower_bound
    }

    fn report(&mut self, run: &Run) {
        let frontier = (self.queue_capacity * size_of::<u32>()) as u64;
        run.report(std::mem::take(&mut self.unreported), frontier, self.lower_bound);
    }
}
