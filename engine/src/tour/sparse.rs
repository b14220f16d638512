//! Quick 1-trees from the few legs that looked cheap in the last whole one. They bound nothing.

use super::one_tree::{self, Tolled};
use crate::{Halt, Run};

const LEGS_PER_STOP: usize = 8;

/// The legs while they are gathered or sorted, and their ends.
pub(super) const BYTES_PER_STOP: usize =
    (LEGS_PER_STOP + 1) * (size_of::<Tolled>() + size_of::<[u32; 2]>());

/// Pairs of stops that hold a 1-tree.
#[derive(Default)]
pub(super) struct Sparse {
    stops: usize,
    pairs: Vec<[u32; 2]>,
}

impl Sparse {
    /// The cheapest 1-tree of all. From now on the pairs are its own, and each stop's cheapest.
    pub fn renew(
        &mut self,
        stops: usize,
        link: impl Fn(usize, usize) -> Tolled,
        run: &Run,
    ) -> Result<Vec<Tolled>, Halt> {
        self.pairs = Vec::with_capacity(stops * (LEGS_PER_STOP + 1));
        let mut lists = vec![[Tolled::NONE; LEGS_PER_STOP]; stops];
        // Apart from the lists, so that the usual test stays in the cache.
        let mut to_beat = vec![Tolled::NONE.cost; stops];
        let noted = |a, b| {
            let leg = link(a, b);
            for stop in [a, b] {
                if leg.cost < to_beat[stop] {
                    let list = &mut lists[stop];
                    let rank = list.partition_point(|cheaper| cheaper.cost <= leg.cost);
                    list[rank..].rotate_right(1);
                    list[rank] = leg;
                    to_beat[stop] = list[LEGS_PER_STOP - 1].cost;
                }
            }
            leg
        };
        let tree = one_tree::cheapest(stops, noted, run)?;
        let legs = lists.iter().flatten().chain(&tree).filter(|&&leg| leg != Tolled::NONE);
        self.pairs.extend(legs.map(|leg| [leg.from.min(leg.to), leg.from.max(leg.to)]));
        self.pairs.sort_unstable();
        self.pairs.dedup();
        self.stops = stops;
        Ok(tree)
    }

    /// The cheapest 1-tree among the pairs.
    pub fn cheapest(
        &self,
        link: impl Fn(usize, usize) -> Tolled,
        run: &Run,
    ) -> Result<Vec<Tolled>, Halt> {
        let mut legs = Vec::with_capacity(self.pairs.len());
        for &[a, b] in &self.pairs {
            run.check()?;
            legs.push(link(a as usize, b as usize));
        }
        Ok(kruskal(legs, self.stops))
    }
}

/// Kruskal's algorithm. It sorts a batch at a time, since most dearer legs then join nothing new.
fn kruskal(mut legs: Vec<Tolled>, stops: usize) -> Vec<Tolled> {
    let mut tree: Vec<_> = legs.extract_if(.., |leg| leg.from == 0 || leg.to == 0).collect();
    tree.select_nth_unstable(1);
    tree.truncate(2);

    let mut parents = Vec::from_iter(0..stops as u32);
    while !legs.is_empty() {
        let batch = legs.len().min(2 * stops);
        legs.select_nth_unstable(batch - 1);
        legs[..batch].sort_unstable();
        for leg in &legs[..batch] {
            let [a, b] = [leg.from, leg.to].map(|stop| root(&mut parents, stop));
            if a != b {
                parents[a.max(b) as usize] = a.min(b);
                tree.push(*leg);
            }
        }
        // A parent has a lower number, so one pass points every stop at its root.
        (0..stops).for_each(|stop| parents[stop] = parents[parents[stop] as usize]);
        legs.retain(|leg| parents[leg.from as usize] != parents[leg.to as usize]);
    }
    tree
}

fn root(parents: &mut [u32], mut stop: u32) -> u32 {
    while parents[stop as usize] != stop {
        parents[stop as usize] = parents[parents[stop as usize] as usize];
        stop = parents[stop as usize];
    }
    stop
}
