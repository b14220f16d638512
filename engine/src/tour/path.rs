//! Ways from stop 0 through every other that do not come back, each posed as a round trip.

use super::{Annealing, CostTable, Tour, anneal, lower_bound};
use crate::{Cost, DEAD_END, Halt, Run};

/// Like [`anneal`], for ways that end at any stop. Their costs leave out the leg back to stop 0.
pub fn anneal_path(
    table: &impl CostTable,
    settings: &Annealing,
    run: &Run,
) -> Result<Vec<Tour>, Halt> {
    anneal(&FreeReturn(table), settings, run)
}

/// Like [`lower_bound`], for the ways of [`anneal_path`].
pub fn path_lower_bound(table: &impl CostTable, run: &Run) -> Result<Cost, Halt> {
    let first_legs = (1..table.stops()).map(|to| table.cost(0, to));
    let fare = first_legs.filter(|&cost| cost != DEAD_END).max().unwrap_or(0);
    Ok(lower_bound(&WithDepot { table, fare }, run)?.saturating_sub(fare))
}

struct FreeReturn<'a, T>(&'a T);

impl<T: CostTable> CostTable for FreeReturn<'_, T> {
    fn stops(&self) -> usize {
        self.0.stops()
    }

    #[inline]
    fn cost(&self, from: usize, to: usize) -> Cost {
        if to == 0 { 0 } else { self.0.cost(from, to) }
    }
}

/// A new stop 0, from which the old one is free. It keeps a table symmetric, as 1-trees need to be
/// tight, where a free return would not.
struct WithDepot<'a, T> {
    table: &'a T,
    /// Of any other leg at the depot. A way pays it once, and one that began elsewhere would pay twice.
    fare: Cost,
}

impl<T: CostTable> CostTable for WithDepot<'_, T> {
    fn stops(&self) -> usize {
        self.table.stops() + 1
    }

    #[inline]
    fn cost(&self, from: usize, to: usize) -> Cost {
        match (from, to) {
            (0, 1) => 0,
            (1, 0) if self.is_symmetric() => 0,
            (0, _) | (_, 0) => self.fare,
            _ => self.table.cost(from - 1, to - 1),
        }
    }

    fn is_symmetric(&self) -> bool {
        self.table.is_symmetric()
    }
}
