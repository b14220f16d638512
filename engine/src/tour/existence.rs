//! Whether a table with forbidden legs has a tour at all: a search for a Hamiltonian cycle.

use bitvec::prelude::*;

use super::CostTable;
use crate::search::store::HashStore;
use crate::{Cost, DEAD_END, Halt, Problem, Run, best_first};

/// The order of some tour. It fails with [`Halt::NoTour`], or with [`Halt::StateLimit`] after about
/// `work` looks at a leg.
pub(super) fn any_tour(table: &impl CostTable, work: usize, run: &Run) -> Result<Vec<usize>, Halt> {
    let stops = table.stops();
    let mut memory = run.budget().reserve(2 * stops * (stops / 8 + 64))?;
    let mut legs = Legs { out_of: vec![bitvec![0; stops]; stops], into: Vec::new() };
    legs.into = legs.out_of.clone();
    for from in 0..stops {
        for to in (0..stops).filter(|&to| to != from) {
            run.check()?;
            let is_allowed = table.cost(from, to) != DEAD_END;
            legs.out_of[from].set(to, is_allowed);
            legs.into[to].set(from, is_allowed);
        }
    }
    let words = stops.div_ceil(64);
    let states = (work / (stops * words)).clamp(2, MOST_STATES);
    memory.resize(memory.bytes() + states.min(1 << stops.min(30)) * (8 * words + 16))?;
    let outcome = best_first(&legs, &mut HashStore::new(run).at_most_states(states), run);
    let path = outcome.into_result()?.ok_or(Halt::NoTour)?;
    Ok(path.states.into_iter().map(|partial| partial.last).collect())
}

const MOST_STATES: usize = 1 << 20;

/// The allowed legs, as a set of stops for each stop.
struct Legs {
    out_of: Vec<BitVec>,
    into: Vec<BitVec>,
}

/// A path from stop 0.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Partial {
    last: usize,
    left: BitVec,
}

/// Whether `legs` lead from `first` to all of `stops`, by way of those alone.
fn reaches_all(legs: &[BitVec], first: usize, stops: &BitVec) -> bool {
    let (mut unreached, mut reached) = (stops.clone(), vec![first]);
    while let Some(stop) = reached.pop() {
        let words = unreached.as_raw_mut_slice().iter_mut().zip(legs[stop].as_raw_slice());
        for (index, (unreached, next)) in words.enumerate() {
            let new = *unreached & next;
            *unreached &= !new;
            let new = new.view_bits::<Lsb0>().iter_ones();
            reached.extend(new.map(|bit| index * usize::BITS as usize + bit));
        }
    }
    unreached.not_any()
}

impl Problem for Legs {
    type State = Partial;

    fn start(&self) -> Partial {
        Partial { last: 0, left: (0..self.into.len()).map(|stop| stop != 0).collect() }
    }

    /// The stop with the fewest ways in is tried first, before those are gone too.
    fn successors(&self, partial: &Partial, mut visit: impl FnMut(Partial, Cost)) {
        let among_left = |stops: &BitVec| stops.clone() & &partial.left;
        let mut next: Vec<usize> = among_left(&self.out_of[partial.last]).iter_ones().collect();
        next.sort_by_cached_key(|&stop| among_left(&self.into[stop]).count_ones());
        for last in next {
            let mut left = partial.left.clone();
            left.set(last, false);
            visit(Partial { last, left }, 1);
        }
    }

    fn is_goal(&self, partial: &Partial) -> bool {
        partial.left.not_any() && self.out_of[partial.last][0]
    }

    /// Every state has the same estimate, so the search goes depth first.
    fn remaining_cost(&self, Partial { last, left }: &Partial) -> Cost {
        let can_finish = reaches_all(&self.out_of, *last, left) && reaches_all(&self.into, 0, left);
        if can_finish { left.count_ones() as Cost } else { DEAD_END }
    }
}
