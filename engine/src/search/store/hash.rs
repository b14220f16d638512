//! A store of only the states reached.

use std::hash::Hash;

use super::Store;
use super::chunked::Chunked;
use super::index::{Index, Vacancy};
use super::nodes::{NO_PARENT, Nodes};
use super::queue::Queue;
use super::recent::Recent;
use crate::hashing::mixed_hash;
use crate::memory::{Reservation, Watch};
use crate::outcome::add_costs;
use crate::{Cost, DEAD_END, Halt, Path, Problem, Run};

const POPS_BETWEEN_REPORTS: u64 = 1 << 10;
const MOST_WAITING_OFFERS: usize = 64;

/// A hash table of reached states. It reopens a state when a cheaper way to it turns up, so the
/// remaining cost need not be consistent. Among equal estimates it takes the least remaining cost.
pub struct HashStore<S> {
    nodes: Nodes<S>,
    index: Index,
    queue: Queue,
    /// Successors whose slots in the index are being loaded.
    offers: Vec<Offer<S>>,
    /// The least cost among them, or [`DEAD_END`].
    least_offered: Cost,
    /// How many of them came before the last expansion.
    older_offers: usize,
    recent: Recent<S>,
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
    parent: u32,
    is_free: bool,
}

impl<S: Hash + Eq + Clone> HashStore<S> {
    /// An empty store that draws on `run`'s budget.
    #[inline]
    pub fn new(run: &Run) -> HashStore<S> {
        HashStore {
            nodes: Nodes::new(),
            index: Index::new(),
            queue: Queue::new(),
            offers: Vec::with_capacity(16),
            least_offered: DEAD_END,
            older_offers: 0,
            recent: Recent::new(),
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
        for state in starts {
            let hash = mixed_hash(&state);
            self.offers.push(Offer { state, cost: 0, hash, parent: NO_PARENT, is_free: false });
        }
        (self.least_offered, self.is_seeded) = (0, true);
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
        // The index takes up to 11 bytes a state, and the rest is for rounding up.
        let stored = states.saturating_mul(Nodes::<S>::MOST_BYTES_EACH + 14);
        stored
            .saturating_add(Queue::bytes_for(states))
            .saturating_add(Recent::<S>::bytes_for(states.saturating_mul(4)))
    }

    /// The cheapest way to `state` that has been found so far, if it has been reached.
    pub fn best_path_to(&self, state: &S) -> Option<Path<S>> {
        let node = self.node_of(state)?;
        let mut states: Vec<S> = self.nodes.states_from(node).cloned().collect();
        states.reverse();
        Some(Path { states, cost: self.nodes.cost(node) })
    }

    /// The number of states reached.
    pub fn states(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn queue_bytes(&self) -> usize {
        self.queue.bytes()
    }

    pub(crate) fn nodes(&self) -> &Nodes<S> {
        &self.nodes
    }

    pub(crate) fn node_of(&self, state: &S) -> Option<u32> {
        let mut unindexed = self.index.len()..self.nodes.len() as u32;
        let node = self.find(state, mixed_hash(state)).ok();
        node.or_else(|| unindexed.find(|&node| self.nodes.state(node) == state))
    }

    #[inline(always)]
    fn find(&self, state: &S, hash: u64) -> Result<u32, Vacancy> {
        self.index.find(
            hash,
            #[inline(always)]
            |node| {
                self.nodes.prefetch_cost(node);
                self.nodes.state(node) == state
            },
        )
    }

    #[inline(always)]
    fn offer(&mut self, problem: &impl Problem<State = S>, offer: Offer<S>) -> Result<(), Halt> {
        let Offer { state, cost, hash, parent, is_free } = offer;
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
                self.nodes.reopen(node, state, cost, parent);
                node
            }
            Err(vacancy) => self.add(state, cost, parent, vacancy)?,
        };
        let HashStore { queue, memory, nodes, index, .. } = self;
        let cover = |bytes| memory.cover(stored_bytes(nodes, index) + bytes);
        queue.push(node, estimate, (!is_free).then_some(remaining), cover)
    }

    #[inline(always)]
    fn add(&mut self, state: S, cost: Cost, parent: u32, vacancy: Vacancy) -> Result<u32, Halt> {
        let node = self.nodes.len();
        if node >= self.state_limit {
            return Err(Halt::StateLimit);
        }
        if std::mem::needs_drop::<S>() {
            self.watch.admit(self.memory.budget())?;
        }
        if node.is_multiple_of(Chunked::<S>::CHUNK_LEN) {
            self.memory.cover(self.bytes())?;
        }
        self.nodes.push(state, cost, parent);
        self.index.fill(vacancy, node as u32);
        Ok(node as u32)
    }

    #[inline(always)]
    fn consider_offers(
        &mut self,
        problem: &impl Problem<State = S>,
        run: &Run,
    ) -> Result<(), Halt> {
        if self.is_index_full() || self.index.len() as usize != self.nodes.len() {
            self.grow_index(run)?;
        }
        let mut offers = std::mem::take(&mut self.offers);
        self.older_offers = 0;
        for offer in offers.drain(..) {
            self.offer(problem, offer)?;
        }
        (self.offers, self.least_offered) = (offers, DEAD_END);
        Ok(())
    }

    /// Makes room in the index for all the offers. A stop leaves the rest for the next call.
    #[cold]
    fn grow_index(&mut self, run: &Run) -> Result<(), Halt> {
        while self.is_index_full() {
            self.memory.cover(self.bytes() - self.index.bytes() + self.index.grown_bytes())?;
            self.index.grow();
            self.memory.cover(self.bytes())?;
            self.recent.resize_for(self.index.capacity(), &self.offers[0].state);
        }
        self.index.rebuild(self.nodes.len() as u32, |node| mixed_hash(self.nodes.state(node)), run)
    }

    #[inline]
    fn is_index_full(&self) -> bool {
        (self.nodes.len() + self.offers.len()).min(self.state_limit) > self.index.capacity()
    }

    /// The heap in use, with room for one more node.
    fn bytes(&self) -> usize {
        stored_bytes(&self.nodes, &self.index) + self.queue.bytes()
    }
}

fn stored_bytes<S: Clone + Eq>(nodes: &Nodes<S>, index: &Index) -> usize {
    nodes.bytes_after_push() + index.bytes() + Recent::<S>::bytes_for(index.capacity())
}

impl<P: Problem<State: Hash + Eq>> Store<P> for HashStore<P::State> {
    fn seed(&mut self, problem: &P) {
        if !self.is_seeded {
            self.start_at([problem.start()]);
        }
    }

    #[inline(always)]
    fn pop(&mut self, problem: &P, run: &Run) -> Result<Option<(P::State, Cost)>, Halt> {
        if self.unreported >= POPS_BETWEEN_REPORTS {
            Store::<P>::report(self, run);
        }
        // The first successor is queued last, so that it wins a tie.
        self.offers[self.older_offers..].reverse();
        self.older_offers = self.offers.len();
        loop {
            // Offers that cannot come next may wait, so that more of their lookups overlap.
            let waiting = self.offers.len();
            if waiting >= MOST_WAITING_OFFERS
                || waiting > 0 && !self.queue.has_less_than(self.least_offered)
            {
                self.consider_offers(problem, run)?;
            }
            run.check()?;
            let Some((node, estimate)) = self.queue.pop() else { break };
            if let Some(cost) = self.nodes.close(node) {
                self.lower_bound = self.lower_bound.max(estimate);
                (self.current, self.current_cost) = (node, cost);
                self.unreported += 1;
                return Ok(Some((self.nodes.state(node).clone(), cost)));
            }
        }
        if self.least_beyond_limit == DEAD_END {
            return Ok(None);
        }
        self.lower_bound = self.lower_bound.max(self.least_beyond_limit);
        Err(Halt::CostLimit)
    }

    #[inline(always)]
    fn push(&mut self, _: &P, _: &P::State, state: P::State, cost: Cost) {
        let hash = mixed_hash(&state);
        if !self.recent.repeats(&state, cost, hash) {
            self.index.prefetch(hash);
            self.least_offered = self.least_offered.min(cost);
            let (parent, is_free) = (self.current, cost == self.current_cost);
            self.offers.push(Offer { state, cost, hash, parent, is_free });
        }
    }

    fn path_to(&mut self, _: &P, _: P::State, _: &Run) -> Result<Vec<P::State>, Halt> {
        let mut states = Vec::with_capacity(self.nodes.len().min(32));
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
        let frontier = self.queue.bytes() as u64;
        run.report(std::mem::take(&mut self.unreported), frontier, self.lower_bound);
    }
}
