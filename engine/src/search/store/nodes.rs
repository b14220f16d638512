//! The states that a hash store has reached, each with its cost and its parent.

use super::chunked::Chunked;
use crate::Cost;
use crate::system::prefetch;

/// The parent of a start.
pub(super) const NO_PARENT: u32 = u32::MAX;

const LOW_BITS: u32 = 15;
/// Marks a node that has been expanded at its present cost.
const CLOSED: u16 = 1 << LOW_BITS;

/// One column a field, so that nothing is padded.
pub(super) struct Nodes<S> {
    states: Chunked<S>,
    parents: Chunked<u32>,
    /// A cost's low bits, and [`CLOSED`].
    low_costs: Chunked<u16>,
    /// The rest of each cost, once any has needed it.
    high_costs: Option<Chunked<u64>>,
}

impl<S: Clone> Nodes<S> {
    pub const MOST_BYTES_EACH: usize =
        size_of::<S>() + size_of::<u32>() + size_of::<u16>() + size_of::<u64>();

    pub fn new() -> Nodes<S> {
        let (states, parents, low_costs) = (Chunked::new(), Chunked::new(), Chunked::new());
        Nodes { states, parents, low_costs, high_costs: None }
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// Their size on the heap, after one more push.
    pub fn bytes_after_push(&self) -> usize {
        let len = self.len() + 1;
        let high = if self.high_costs.is_some() { self.widening_bytes() } else { 0 };
        Chunked::<S>::bytes_for(len)
            + Chunked::<u32>::bytes_for(len)
            + Chunked::<u16>::bytes_for(len)
            + high
    }

    /// Whether [`Nodes::widen`] must come before `cost` is stored.
    #[inline]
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

    #[inline]
    pub fn state(&self, node: u32) -> &S {
        &self.states[node]
    }

    #[inline]
    pub fn cost(&self, node: u32) -> Cost {
        let high = self.high_costs.as_ref().map_or(0, |high_costs| high_costs[node]);
        high << LOW_BITS | Cost::from(self.low_costs[node] & !CLOSED)
    }

    #[inline]
    pub fn prefetch_cost(&self, node: u32) {
        prefetch(&self.low_costs[node]);
    }

    #[inline]
    pub fn push(&mut self, state: S, cost: Cost, parent: u32) {
        self.states.push(state);
        self.parents.push(parent);
        self.low_costs.push(cost as u16 & !CLOSED);
        if let Some(high_costs) = &mut self.high_costs {
            high_costs.push(cost >> LOW_BITS);
        }
    }

    /// Records a cheaper way to `node`. The state is replaced too, as equal ones can differ.
    #[inline]
    pub fn reopen(&mut self, node: u32, state: S, cost: Cost, parent: u32) {
        self.states[node] = state;
        self.parents[node] = parent;
        self.low_costs[node] = cost as u16 & !CLOSED;
        if let Some(high_costs) = &mut self.high_costs {
            high_costs[node] = cost >> LOW_BITS;
        }
    }

    /// Marks `node` as expanded, and says whether that is new.
    #[inline]
    pub fn close(&mut self, node: u32) -> bool {
        let low = &mut self.low_costs[node];
        std::mem::replace(low, *low | CLOSED) & CLOSED == 0
    }

    /// The states from `last` back to a start.
    pub fn states_from(&self, last: u32) -> impl Iterator<Item = &S> {
        let parent = |&node: &u32| Some(self.parents[node]).filter(|&parent| parent != NO_PARENT);
        std::iter::successors(Some(last), parent).map(|node| &self.states[node])
    }
}
