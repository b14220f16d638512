//! The cheapest legs out of each stop, which are nearly all that a good tour uses.

use rayon::prelude::*;

use super::{CostTable, SignedCost};
use crate::{Cost, Halt, Run};

const MAX_NEIGHBOURS: usize = 10;

/// The far end of a cheap leg.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub stop: usize,
    pub cost: SignedCost,
}

/// The nearest stops to each stop of a table that has two or more.
pub(super) struct Neighbours {
    per_stop: usize,
    lists: Vec<Neighbour>,
    penalty: SignedCost,
}

impl Neighbours {
    /// With the scratch space of its methods.
    pub const BYTES_PER_STOP: usize = (MAX_NEIGHBOURS + 2) * size_of::<Neighbour>();

    /// Reads the whole table, and refuses it if any leg is dearer than the `penalty` of a forbidden one.
    pub fn scan(table: &impl CostTable, penalty: Cost, run: &Run) -> Result<Neighbours, Halt> {
        let stops = table.stops();
        let per_stop = MAX_NEIGHBOURS.min(stops - 1);
        let mut lists = vec![Neighbour { stop: 0, cost: SignedCost::MAX }; stops * per_stop];
        lists.par_chunks_mut(per_stop).enumerate().try_for_each(|(from, list)| {
            // Starting at `from` keeps ties from all going to the same few stops.
            for stop in (from + 1..stops).chain(0..from) {
                run.check()?;
                let cost = table.cost(from, stop);
                if cost > penalty {
                    return Err(Halt::CostOverflow);
                }
                let cost = cost as SignedCost;
                if cost < list[per_stop - 1].cost {
                    let rank = list.partition_point(|nearer| nearer.cost <= cost);
                    list[rank..].rotate_right(1);
                    list[rank] = Neighbour { stop, cost };
                }
            }
            Ok(())
        })?;
        Ok(Neighbours { per_stop, lists, penalty: penalty as SignedCost })
    }

    /// The nearest first.
    #[inline]
    pub fn of(&self, stop: usize) -> &[Neighbour] {
        &self.lists[stop * self.per_stop..][..self.per_stop]
    }

    /// What it usually costs to pass over the nearest stop for a middling one.
    ///
    /// Unlike the mean leg, it ignores a few huge costs, and a toll that every leg pays.
    pub fn typical_detour(&self) -> SignedCost {
        let detour = |list: &[Neighbour]| {
            let allowed = list.partition_point(|near| near.cost < self.penalty);
            list[allowed / 2].cost - list[0].cost
        };
        let mut detours: Vec<_> = self.lists.chunks(self.per_stop).map(detour).collect();
        detours.retain(|&detour| detour > 0);
        detours.sort_unstable();
        detours.get(detours.len() / 2).copied().unwrap_or(1)
    }

    /// The order that always goes on to the nearest stop not yet visited.
    pub fn greedy_order(&self, table: &impl CostTable, run: &Run) -> Result<Vec<usize>, Halt> {
        let mut visited = vec![false; table.stops()];
        let mut order = Vec::with_capacity(table.stops());
        let mut next = Some(0);
        while let Some(from) = next {
            run.check()?;
            visited[from] = true;
            order.push(from);
            let is_new = |stop: &usize| !visited[*stop];
            next = (self.of(from).iter().map(|near| near.stop).find(is_new)).or_else(|| {
                (0..table.stops()).filter(is_new).min_by_key(|&to| table.cost(from, to))
            });
        }
        Ok(order)
    }
}
