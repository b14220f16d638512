//! The costs between stops, and a copy of them that is quicker to read.

use crate::memory::Reservation;
use crate::{Cost, Halt, Run};

/// A round trip that visits every stop once.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Tour {
    /// The stops as they are visited, beginning with stop 0.
    pub order: Vec<usize>,
    /// The sum of its legs, the one back to stop 0 included.
    pub cost: Cost,
}

/// A cost, or a difference of costs. Annealing refuses a table whose tours might not fit.
pub(super) type SignedCost = i64;

/// A larger copy would miss the cache, and be no quicker than the original.
const MAX_COPY_BYTES: usize = 4 << 20;

/// The cost of going from any stop straight to any other.
pub trait CostTable: Sync {
    /// The number of stops. They are numbered from 0.
    fn stops(&self) -> usize;

    /// The cost of a leg, the same at every call. The way back may cost something else.
    /// [`DEAD_END`](crate::DEAD_END) forbids the leg.
    ///
    /// It is never asked for `from == to`.
    fn cost(&self, from: usize, to: usize) -> Cost;

    /// A promise that every leg costs the same both ways. It halves the lookups of a bound.
    fn is_symmetric(&self) -> bool {
        false
    }
}

/// The costs that `original` gives, read from a dense copy if it is small and the budget has room.
pub(super) struct Cached<F> {
    original: F,
    stops: usize,
    copy: Option<(Vec<Cost>, Reservation)>,
}

impl<F: Fn(usize, usize) -> Cost> Cached<F> {
    /// Call it after every other reservation, so that the copy never takes room that they need.
    pub fn new(stops: usize, original: F, run: &Run) -> Result<Self, Halt> {
        let bytes = stops.saturating_mul(stops).saturating_mul(size_of::<Cost>());
        let mut copy = None;
        if bytes <= MAX_COPY_BYTES
            && let Ok(reservation) = run.budget().reserve(bytes)
        {
            let mut costs = Vec::with_capacity(stops * stops);
            for (from, to) in (0..stops * stops).map(|index| (index / stops, index % stops)) {
                run.check()?;
                costs.push(if to == from { 0 } else { original(from, to) });
            }
            copy = Some((costs, reservation));
        }
        Ok(Cached { original, stops, copy })
    }
}

impl<F: Fn(usize, usize) -> Cost + Sync> CostTable for Cached<F> {
    fn stops(&self) -> usize {
        self.stops
    }

    #[inline]
    fn cost(&self, from: usize, to: usize) -> Cost {
        match &self.copy {
            Some((costs, _)) => costs[from * self.stops + to],
            None => (self.original)(from, to),
        }
    }
}
