//! A direct-mapped cache of offers. Most duplicates come soon after each other, and are dropped
//! here for a fraction of what a lookup in the index costs.

use crate::{Cost, DEAD_END};

const MOST_BYTES: usize = 256 << 10;

pub(super) struct Recent<S> {
    /// The length is a power of two, or 0.
    offers: Vec<(S, Cost)>,
}

impl<S: Clone + Eq> Recent<S> {
    /// A copy of any other state would cost more than it saves.
    const IS_USED: bool = size_of::<S>() <= 32 && !std::mem::needs_drop::<S>();

    pub fn new() -> Recent<S> {
        Recent { offers: Vec::new() }
    }

    /// Its size in a store of `states` states.
    pub fn bytes_for(states: usize) -> usize {
        Self::len_for(states) * size_of::<(S, Cost)>()
    }

    fn len_for(states: usize) -> usize {
        let len = states.clamp(1, MOST_BYTES / size_of::<(S, Cost)>().min(MOST_BYTES));
        usize::from(Self::IS_USED) << len.ilog2()
    }

    /// Suits it to a store of `states` states. Any state will do to fill the empty places.
    pub fn resize_for(&mut self, states: usize, filler: &S) {
        if Self::len_for(states) != self.offers.len() {
            self.offers = Vec::new();
            self.offers = vec![(filler.clone(), DEAD_END); Self::len_for(states)];
        }
    }

    /// Whether `state` is known to have been offered at no more than `cost`. If not, it is now.
    #[inline(always)]
    pub fn repeats(&mut self, state: &S, cost: Cost, hash: u64) -> bool {
        let place = hash as usize & self.offers.len().wrapping_sub(1);
        let Some(last) = self.offers.get_mut(place).filter(|_| Self::IS_USED) else { return false };
        if last.0 == *state && last.1 <= cost {
            return true;
        }
        *last = (state.clone(), cost);
        false
    }
}
