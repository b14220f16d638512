//! A lower bound on the cost of a tour, from the whole table.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::ascent::{self, Ascent, Ways};
use super::existence::any_tour;
use super::one_tree::{self, MAX_LEG, SCALE, Scaled, Tolled, Tolls};
use super::table::Cached;
use super::{CostTable, assignment};
use crate::outcome::add_costs;
use crate::{Cost, DEAD_END, Halt, Run};

/// The lookups that each part of the work may make, unless one tree needs more.
const LOOKUPS: usize = 1 << 25;
const MAX_TREES: usize = 300;
/// Two tolls a stop take longer to settle than one.
const MAX_DIRECTED_TREES: usize = 1_000;

/// A cost that no tour is below.
///
/// This is Held and Karp's bound, which is usually within 2% of the optimum. Where the two ways of a
/// leg differ, it also climbs from the assignment bound. Beyond a thousand stops there is time for few
/// rounds, and it falls towards a plain spanning tree of each leg's cheaper way, some 10% below.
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
    let bytes_per_stop =
        assignment::BYTES_PER_STOP.max(ascent::BYTES_PER_STOP + one_tree::BYTES_PER_STOP);
    let _reservation = run.budget().reserve(stops.saturating_mul(bytes_per_stop))?;
    let (forbids_legs, is_asymmetric) = (AtomicBool::new(false), AtomicBool::new(false));
    let cheaper_way = |from, to| {
        let (there, back) = (table.cost(from, to), table.cost(to, from));
        if there.max(back) == DEAD_END {
            forbids_legs.store(true, Relaxed);
        }
        if there != back {
            is_asymmetric.store(true, Relaxed);
        }
        there.min(back)
    };
    let trees = LOOKUPS / stops / stops;
    let mut bound = undirected(&Cached::new(stops, cheaper_way, run)?, trees, run)?;
    if is_asymmetric.load(Relaxed) && trees > 0 {
        let capped = Cached::new(stops, |from, to| table.cost(from, to).min(MAX_LEG), run)?;
        bound = bound.max(directed(&capped, trees, run)?);
    }
    if forbids_legs.load(Relaxed) {
        match any_tour(table, LOOKUPS, run) {
            Ok(_) | Err(Halt::StateLimit) => {}
            Err(halt) => return Err(halt),
        }
    }
    Ok(bound)
}

/// For a symmetric table. On a nearly symmetric one, it settles sooner than [`directed`].
fn undirected(table: &impl CostTable, trees: usize, run: &Run) -> Result<Cost, Halt> {
    let (stops, trees) = (table.stops(), trees.clamp(1, MAX_TREES));
    let mut ascent = Ascent::new(vec![Tolls::default(); stops], Ways::Alike, trees);
    for _ in 0..trees {
        let link = |a, b| Tolled::new(a, b, table.cost(a, b), &ascent.tolls);
        if ascent.climb(&one_tree::cheapest(stops, link, run)?) {
            break;
        }
    }
    ascent.bound()
}

/// No leg is below 0 under the assignment's tolls, so the first tree is at least at its bound.
fn directed(table: &impl CostTable, trees: usize, run: &Run) -> Result<Cost, Halt> {
    let (stops, trees) = (table.stops(), trees.min(MAX_DIRECTED_TREES));
    let tolls = assignment::tolls(table, 4 * LOOKUPS, run)?;
    let stride = typical_detour(table, &tolls, run)?;
    let mut ascent = Ascent::new(tolls, Ways::Distinct, trees).with_stride(stride);
    for _ in 0..trees {
        let leg = |from, to| Tolled::new(from, to, table.cost(from, to), &ascent.tolls);
        let link = |a, b| std::cmp::min_by_key(leg(a, b), leg(b, a), |leg| leg.cost);
        if ascent.climb(&one_tree::cheapest(stops, link, run)?) {
            break;
        }
    }
    ascent.bound()
}

/// What a stop's cheapest leg usually costs under `tolls`, of those that cost anything.
fn typical_detour(table: &impl CostTable, tolls: &[Tolls], run: &Run) -> Result<Scaled, Halt> {
    let mut detours = Vec::new();
    for from in 0..tolls.len() {
        run.check()?;
        let allowed = (0..tolls.len()).filter(|&to| to != from && table.cost(from, to) < MAX_LEG);
        let costs = allowed.map(|to| Tolled::new(from, to, table.cost(from, to), tolls).cost);
        detours.extend(costs.filter(|&cost| cost > 0).min());
    }
    detours.sort_unstable();
    Ok(detours.get(detours.len() / 2).copied().unwrap_or(SCALE))
}
