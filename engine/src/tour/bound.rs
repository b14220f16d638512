//! Held and Karp's lower bound on the cost of a tour.
//!
//! A 1-tree is a spanning tree of every stop but 0, with two edges to stop 0. Every tour is one, so
//! no tour costs less than the cheapest. A toll on each edge at a stop costs every tour the same,
//! but not every 1-tree. The ascent sets tolls that make the cheapest look more like a tour.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::CostTable;
use super::existence::any_tour;
use super::table::Cached;
use crate::outcome::add_costs;
use crate::{Cost, DEAD_END, Halt, Run};

/// A cost in units of `1 / SCALE`, since the best tolls are fractions.
type Scaled = i64;

const SCALE: Scaled = 256;

/// Dearer edges count as this. The bound stays true, and an edge with two tolls cannot overflow.
const MAX_EDGE: Cost = 1 << 50;
const MAX_TOLL: Scaled = 1 << 60;

/// The lookups that the ascent may make, unless one tree needs more.
const LOOKUPS: usize = 1 << 25;
const MAX_TREES: usize = 300;

/// A cost that no tour is below.
///
/// It takes each leg in its cheaper direction, so it is weak where the directions differ much.
/// Otherwise it is usually within 2% of the optimum. Beyond a thousand stops there is time for
/// few rounds, and it falls towards a plain spanning tree, some 10% below.
///
/// Where legs are forbidden, it fails with [`Halt::NoTour`] if a short search proves that.
pub fn lower_bound(table: &impl CostTable, run: &Run) -> Result<Cost, Halt> {
    run.check()?;
    let stops = table.stops();
    match stops {
        0 | 1 => return Ok(0),
        2 if table.cost(0, 1).max(table.cost(1, 0)) == DEAD_END => return Err(Halt::NoTour),
        2 => return add_costs(table.cost(0, 1), table.cost(1, 0)),
        _ => {}
    }
    let bytes_per_stop = size_of::<Outsider>() + 5 * size_of::<Scaled>();
    let _reservation = run.budget().reserve(stops.saturating_mul(bytes_per_stop))?;
    let forbids_legs = AtomicBool::new(false);
    let cheaper_way = |from, to| {
        let (there, back) = (table.cost(from, to), table.cost(to, from));
        if there.max(back) == DEAD_END {
            forbids_legs.store(true, Relaxed);
        }
        there.min(back).min(MAX_EDGE)
    };
    let undirected = Cached::new(stops, cheaper_way, run)?;

    let trees = (LOOKUPS / stops / stops).clamp(1, MAX_TREES);
    let mut tolls = vec![0; stops];
    let mut headings = vec![0.0; stops];
    let mut best = 0;
    let mut stride = 0.0;
    for round in 0..trees {
        let tree = OneTree::cheapest(&undirected, &tolls, run)?;
        if round == 0 {
            stride = tree.bound as f64 / stops as f64 / 4.0;
        }
        best = best.max(tree.bound);
        if tree.degrees.iter().all(|&degree| degree == 2) {
            break;
        }
        // Rounding here only picks other tolls, and any tolls give a true bound.
        for ((toll, heading), degree) in tolls.iter_mut().zip(&mut headings).zip(tree.degrees) {
            // Keeping some of the last heading damps the zigzag between two trees.
            *heading = (*heading + f64::from(degree - 2)) / 2.0;
            *toll = toll.saturating_add((stride * *heading) as Scaled).clamp(-MAX_TOLL, MAX_TOLL);
        }
        stride *= 1.0 - 5.0 / (trees + 10) as f64;
    }
    if forbids_legs.load(Relaxed) {
        match any_tour(table, LOOKUPS, run) {
            Ok(_) | Err(Halt::StateLimit) => {}
            Err(halt) => return Err(halt),
        }
    }
    // Tours cost whole numbers, so the bound may be rounded up.
    Cost::try_from(best.unsigned_abs().div_ceil(SCALE as u128)).map_err(|_| Halt::CostOverflow)
}

struct OneTree {
    /// Its scaled cost with the tolls, less the tolls that every tour pays.
    bound: i128,
    degrees: Vec<i32>,
}

/// A stop that the tree has yet to reach, and its cheapest edge to the tree.
struct Outsider {
    stop: usize,
    nearest: usize,
    cost: Scaled,
}

impl OneTree {
    /// Prim's algorithm, for three stops or more.
    fn cheapest(table: &impl CostTable, tolls: &[Scaled], run: &Run) -> Result<OneTree, Halt> {
        let edge = |a: usize, b: usize| table.cost(a, b) as Scaled * SCALE + tolls[a] + tolls[b];
        let paid_by_tours = 2 * tolls.iter().map(|&toll| i128::from(toll)).sum::<i128>();
        let mut tree = OneTree { bound: -paid_by_tours, degrees: vec![0; tolls.len()] };

        let outsider = |stop| Outsider { stop, nearest: 0, cost: Scaled::MAX };
        let mut outsiders: Vec<_> = (2..tolls.len()).map(outsider).collect();
        let mut newest = 1;
        while !outsiders.is_empty() {
            let (mut closest, mut least) = (0, Scaled::MAX);
            for (index, outsider) in outsiders.iter_mut().enumerate() {
                if index % 8 == 0 {
                    run.check()?;
                }
                let cost = edge(newest, outsider.stop);
                if cost < outsider.cost {
                    (outsider.nearest, outsider.cost) = (newest, cost);
                }
                if outsider.cost < least {
                    (closest, least) = (index, outsider.cost);
                }
            }
            let joined = outsiders.swap_remove(closest);
            tree.add(joined.stop, joined.nearest, joined.cost);
            newest = joined.stop;
        }

        let mut home_edges: Vec<_> = (1..tolls.len()).map(|stop| (edge(0, stop), stop)).collect();
        home_edges.select_nth_unstable(1);
        home_edges[..2].iter().for_each(|&(cost, stop)| tree.add(0, stop, cost));
        Ok(tree)
    }

    fn add(&mut self, a: usize, b: usize, cost: Scaled) {
        self.bound += i128::from(cost);
        self.degrees[a] += 1;
        self.degrees[b] += 1;
    }
}
