//! The states that a hash store has reached, each with its cost and its parent.

use super::chunked::Chunked;
use crate::Cost;
use crate::system::prefetch;

/// The parent of a start.
pub(super) const NO_PARENT: u32 = u32::MAX;

const LOW_BITS: u32 = 15;
/// Marks a node that has been expanded at its present cost.
const CLOSED: u16 = 1 << LOW_BITS;

#[derive(Clone, Copy)]
#[repr(Rust, packed(2))]
struct Way {
    parent: u32,
    /// The cost's low bits, and [`CLOSED`].
    low_cost: u16,
}

/// In columns, so that nothing is padded.
pub(crate) struct Nodes<S> {
    states: Chunked<S>,
    ways: Chunked<Way>,
    /// The rest of each cost, once any has needed it.
    high_costs: Option<Chunked<u64>>,
}

impl<S: Clone> Nodes<S> {
    pub const MOST_BYTES_EACH: usize = size_of::<S>() + size_of::<Way>() + size_of::<u64>();

    pub fn new() -> Nodes<S> {
        Nodes { states: Chunked::new(), ways: Chunked::new(), high_costs: None }
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// Their size on the heap, after one more push.
    pub fn bytes_after_push(&self) -> usize {
        let len = self.len() + 1;
        let high = if self.high_costs.is_some() { self.widening_bytes() } else { 0 };
        Chunked::<S>::bytes_for(len) + Chunked::<Way>::bytes_for(len) + high
    }

    /// Whether [`Nodes::widen`] must come before `cost` is stored.
    #[inline(always)]
    pub fn must_widen_for(&self, cost: Cost) -> bool {
        cost >> LOW_BITS != 0 && self.high_costs.is_none()
    }

    pub fn widening_bytes(&self) -> usize {
        Chunked::<u64>::bytes_for(self.len() + 1)
    }

    #[cold]
    pub fn widen(&mut self) {
        let high_costs = self.high_costs.insert(Chunked::new());
        (0..self.states.len()).for_each(|_| high_costs.push(0));
    }

    #[inline(always)]
    pub fn state(&self, node: u32) -> &S {
        &self.states[node]
    }

    #[inline(always)]
    pub fn cost(&self, node: u32) -> Cost {
        let high = self.high_costs.as_ref().map_or(0, |high_costs| high_costs[node]);
        high << LOW_BITS | Cost::from(self.ways[node].low_cost & !CLOSED)
    }

    #[inline(always)]
    pub fn prefetch_cost(&self, node: u32) {
        prefetch(&self.ways[node]);
    }

    #[inline(always)]
    pub fn push(&mut self, state: S, cost: Cost, parent: u32) {
        self.states.push(state);
        self.ways.push(Way { parent, low_cost: cost as u16 & !CLOSED });
        if let Some(high_costs) = &mut self.high_costs {
            high_costs.push(cost >> LOW_BITS);
        }
    }

    /// Records a cheaper way to `node`. The state is replaced too, as equal ones can differ.
    #[inline(always)]
    pub fn reopen(&mut self, node: u32, state: S, cost: Cost, parent: u32) {
        self.states[node] = state;
        self.ways[node] = Way { parent, low_cost: cost as u16 & !CLOSED };
        if let Some(high_costs) = &mut self.high_costs {
            high_costs[node] = cost >> LOW_BITS;
        }
    }

    /// Marks `node` as expanded, and gives its cost if that is new.
    #[inline(always)]
    pub fn close(&mut self, node: u32) -> Option<Cost> {
        let low = &mut self.ways[node].low_cost;
        (std::mem::replace(low, *low | CLOSED) & CLOSED == 0).then(|| self.cost(node))
    }

    pub fn is_closed(&self, node: u32) -> bool {
        self.ways[node].low_cost & CLOSED != 0
    }

    pub fn is_start(&self, node: u32) -> bool {
        self.ways[node].parent == NO_PARENT
    }

    /// The states from `last` back to a start.
    pub fn states_from(&self, last: u32) -> impl Iterator<Item = &S> {
        let parent = |&node: &u32| (!self.is_start(node)).then(|| self.ways[node].parent);
        std::iter::successors(Some(last), parent).map(|node| &self.states[node])
    }
}
