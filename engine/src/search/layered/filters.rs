//! Ways to keep a layered search to a part of its space.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::Region;
use crate::memory::{Reservation, map_bytes};
use crate::{Cost, Halt, Run};

/// What to do with a region's inbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Read it.
    Keep,
    /// Throw it away.
    Drop,
    /// Throw it away, and free the region's table. Every later verdict must be the same.
    Retire,
}

fn keep_or_retire(is_wanted: bool) -> Verdict {
    if is_wanted { Verdict::Keep } else { Verdict::Retire }
}

/// Keeps a search to part of its space. Verdicts change only between layers, so the states found
/// do not depend on the threads.
pub trait Filter: Sync {
    /// The verdict on `region` in the layer of `cost`.
    fn verdict(&self, region: Region, cost: Cost) -> Result<Verdict, Halt>;

    /// Learns which regions a finished layer reached for the first time, in no set order.
    fn layer_done(&mut self, _entered: &[Region]) -> Result<(), Halt> {
        Ok(())
    }

    /// No path through what it has dropped costs less, given the layer of the first drop.
    fn bound_on_dropped(&self, first_drop: Cost) -> Cost {
        first_drop
    }
}

/// The filter of a complete search.
pub struct KeepAll;

impl Filter for KeepAll {
    fn verdict(&self, _: Region, _: Cost) -> Result<Verdict, Halt> {
        Ok(Verdict::Keep)
    }
}

/// Keeps what both keep.
impl<A: Filter, B: Filter> Filter for (A, B) {
    #[inline]
    fn verdict(&self, region: Region, cost: Cost) -> Result<Verdict, Halt> {
        Ok(self.0.verdict(region, cost)?.max(self.1.verdict(region, cost)?))
    }

    fn layer_done(&mut self, entered: &[Region]) -> Result<(), Halt> {
        self.0.layer_done(entered).and_then(|()| self.1.layer_done(entered))
    }

    fn bound_on_dropped(&self, first_drop: Cost) -> Cost {
        self.0.bound_on_dropped(first_drop).min(self.1.bound_on_dropped(first_drop))
    }
}

/// Keeps the regions from which a path can still end within a cost, so it loses no such path.
pub struct Bounded<R> {
    /// The most that a path may cost, such as the incumbent's cost.
    pub limit: Cost,
    /// A lower bound on the cost from any state in a region to a goal.
    pub remaining_cost: R,
}

impl<R: Fn(Region) -> Result<Cost, Halt> + Sync> Filter for Bounded<R> {
    #[inline]
    fn verdict(&self, region: Region, cost: Cost) -> Result<Verdict, Halt> {
        Ok(keep_or_retire((self.remaining_cost)(region)?.saturating_add(cost) <= self.limit))
    }

    fn bound_on_dropped(&self, _: Cost) -> Cost {
        self.limit.saturating_add(1)
    }
}

/// Tells a [`Beam`] how far regions are from a goal. It steers, and need bound nothing.
pub trait Guide: Sync {
    /// A distance that some state is sure to have once `region` is entered, if one is known.
    fn distance(&self, region: Region) -> Result<Option<u64>, Halt>;

    /// Whether any part of `region` may be within `distance`.
    fn is_within(&self, region: Region, distance: u64) -> Result<bool, Halt> {
        Ok(self.distance(region)?.is_none_or(|own| own <= distance))
    }

    /// Learns that nothing farther than `distance` will be kept again.
    fn forget_beyond(&mut self, _distance: u64) {}
}

/// Keeps the regions that are at most so much farther from a goal than the leader.
pub struct Beam<G> {
    guide: G,
    width: u64,
    /// The distance of the nearest region so far, and the farthest that a kept one may have.
    leader: u64,
    rear: u64,
    crowd: Option<Crowd>,
}

/// The regions in a beam, for one that narrows.
struct Crowd {
    distances: BinaryHeap<u64>,
    most: usize,
    least_width: u64,
}

impl<G: Guide> Beam<G> {
    /// A beam of `width`, in `guide`'s unit.
    pub fn new(guide: G, width: u64) -> Beam<G> {
        Beam { guide, width, leader: u64::MAX, rear: u64::MAX, crowd: None }
    }

    /// Narrows, down to `least_width`, wherever it would keep more than `regions`. The work in a
    /// layer is then known beforehand, however many ways lie close together.
    pub fn at_most(self, regions: usize, least_width: u64) -> Beam<G> {
        let crowd = Crowd { distances: BinaryHeap::new(), most: regions, least_width };
        Beam { crowd: Some(crowd), ..self }
    }
}

impl<G: Guide> Filter for Beam<G> {
    #[inline]
    fn verdict(&self, region: Region, _: Cost) -> Result<Verdict, Halt> {
        self.guide.is_within(region, self.rear).map(keep_or_retire)
    }

    fn layer_done(&mut self, entered: &[Region]) -> Result<(), Halt> {
        for &region in entered {
            let distance = self.guide.distance(region)?.unwrap_or(u64::MAX);
            self.leader = self.leader.min(distance);
            if let Some(crowd) = self.crowd.as_mut().filter(|_| distance <= self.rear) {
                crowd.distances.push(distance);
            }
        }
        self.rear = self.rear.min(self.leader.saturating_add(self.width));
        if let Some(Crowd { distances, most, least_width }) = &mut self.crowd {
            while distances.len() > *most
                && let Some(farthest) = distances.pop()
            {
                self.rear = self.rear.min(farthest.max(self.leader.saturating_add(*least_width)));
            }
        }
        self.guide.forget_beyond(self.rear);
        Ok(())
    }
}

/// Keeps the regions near a known path, until that path has long passed them.
pub struct Tube {
    closing_costs: FxHashMap<Region, Cost>,
    _memory: Reservation,
}

impl Tube {
    /// Keeps each of `regions` up to the cost that is given with it. Of repeats, the last counts.
    pub fn new(regions: impl IntoIterator<Item = (Region, Cost)>, run: &Run) -> Result<Tube, Halt> {
        let (mut closing_costs, mut memory) = (FxHashMap::default(), run.budget().reserve(0)?);
        for (region, cost) in regions {
            run.check()?;
            memory.cover(map_bytes::<Region, Cost>(closing_costs.len() + 1))?;
            closing_costs.insert(region, cost);
        }
        Ok(Tube { closing_costs, _memory: memory })
    }
}

impl Filter for Tube {
    #[inline]
    fn verdict(&self, region: Region, cost: Cost) -> Result<Verdict, Halt> {
        Ok(keep_or_retire(self.closing_costs.get(&region).is_some_and(|&last| cost <= last)))
    }
}
