//! The cheapest 1-tree under tolls.
//!
//! A 1-tree is a spanning tree of every stop but 0, with two legs at stop 0. Its legs may point either
//! way. Every tour is one, so no tour costs less than the cheapest. A toll for leaving or entering a
//! stop costs every tour the same, but not every 1-tree.

use crate::{Cost, Halt, Run};

/// A cost in units of `1 / SCALE`, since the best tolls are fractions.
pub(super) type Scaled = i64;

pub(super) const SCALE: Scaled = 256;

/// Dearer legs count as this. The bound stays true, and a leg with two tolls cannot overflow.
pub(super) const MAX_LEG: Cost = 1 << 50;
pub(super) const MAX_TOLL: Scaled = 1 << 60;

/// What a leg pays at one stop.
#[derive(Clone, Copy, Default)]
pub(super) struct Tolls {
    pub leaving: Scaled,
    pub entering: Scaled,
}

/// A leg with its scaled cost, tolls included.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tolled {
    pub cost: Scaled,
    pub from: u32,
    pub to: u32,
}

impl Tolled {
    pub const NONE: Tolled = Tolled { cost: Scaled::MAX, from: 0, to: 0 };

    #[inline]
    pub fn new(from: usize, to: usize, cost: Cost, tolls: &[Tolls]) -> Tolled {
        let cost = cost.min(MAX_LEG) as Scaled * SCALE + tolls[from].leaving + tolls[to].entering;
        Tolled { cost, from: from as u32, to: to as u32 }
    }

    #[inline]
    pub fn cheaper(self, other: Tolled) -> Tolled {
        std::hint::select_unpredictable(other.cost < self.cost, other, self)
    }
}

pub(super) const BYTES_PER_STOP: usize = size_of::<(usize, Tolled)>() + size_of::<Tolled>();

/// Prim's algorithm, for three stops or more. `link` gives the cheaper leg between two stops.
pub(super) fn cheapest(
    stops: usize,
    mut link: impl FnMut(usize, usize) -> Tolled,
    run: &Run,
) -> Result<Vec<Tolled>, Halt> {
    let mut tree: Vec<_> = (1..stops).map(|stop| link(0, stop)).collect();
    tree.select_nth_unstable(1);
    tree.truncate(2);
    tree.reserve_exact(stops - 2);

    // The stops that the tree has yet to reach, each with its cheapest leg to the tree.
    let mut outsiders: Vec<_> = (2..stops).map(|stop| (stop, Tolled::NONE)).collect();
    let mut newest = 1;
    while !outsiders.is_empty() {
        let (mut closest, mut least) = (0, Scaled::MAX);
        for (index, (stop, nearest)) in outsiders.iter_mut().enumerate() {
            if index % 8 == 0 {
                run.check()?;
            }
            let leg = link(newest, *stop);
            if leg.cost < nearest.cost {
                *nearest = leg;
            }
            if nearest.cost < least {
                (closest, least) = (index, nearest.cost);
            }
        }
        let (stop, leg) = outsiders.swap_remove(closest);
        tree.push(leg);
        newest = stop;
    }
    Ok(tree)
}
