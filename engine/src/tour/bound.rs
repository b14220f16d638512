//! A lower bound on the cost of a tour.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::ascent::{self, Ascent, Ways};
use super::existence::any_tour;
use super::one_tree::{MAX_LEG, SCALE, Scaled, Tolled, Tolls};
use super::table::Cached;
use super::{CostTable, assignment};
use crate::outcome::add_costs;
use crate::{Cost, DEAD_END, Halt, Run};

/// The lookups that each part of the work may make, unless a few trees need more.
const LOOKUPS: usize = 1 << 25;
const MIN_WHOLE_TREES: usize = 4;
const TREES: usize = 300;
/// Two tolls a stop take longer to settle than one.
const DIRECTED_TREES: usize = 1_000;

/// A cost that no tour is below.
///
/// This is Held and Karp's bound, which is usually within 2% of the optimum. Where the two ways of a
/// leg differ, it also climbs from the assignment bound. Beyond some 5,000 stops there is no time for
/// that, and each leg counts as its cheaper way. A large table is read four times for each climb.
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
    let bytes_per_stop = assignment::BYTES_PER_STOP.max(ascent::BYTES_PER_STOP);
    let _reservation = run.budget().reserve(stops.saturating_mul(bytes_per_stop))?;
    let (forbids_legs, is_asymmetric) = (AtomicBool::new(false), AtomicBool::new(false));
    let cheaper_way = |from, to| {
        let there = table.cost(from, to);
        let back = if table.is_symmetric() { there } else { table.cost(to, from) };
        if there.max(back) == DEAD_END {
            forbids_legs.store(true, Relaxed);
        }
        if there != back {
            is_asymmetric.store(true, Relaxed);
        }
        there.min(back)
    };
    let affordable_trees = LOOKUPS / stops / stops;
    let whole_trees = affordable_trees.max(MIN_WHOLE_TREES);
    // On a nearly symmetric table, one toll a stop gets further than two.
    let tolls = vec![Tolls::default(); stops];
    let ascent = Ascent { ways: Ways::Alike, tolls, stride: None, trees: TREES, whole_trees };
    let mut bound = ascent.climb(&Cached::new(stops, cheaper_way, run)?, run)?;
    if is_asymmetric.load(Relaxed) && affordable_trees > 0 {
        let table = &Cached::new(stops, |from, to| table.cost(from, to).min(MAX_LEG), run)?;
        // No leg is below 0 under these, so the first tree is at least at the assignment's bound.
        let tolls = assignment::tolls(table, 4 * LOOKUPS, run)?;
        let stride = Some(typical_detour(table, &tolls, run)? as f64);
        let ascent =
            Ascent { ways: Ways::Distinct, tolls, stride, trees: DIRECTED_TREES, whole_trees };
        bound = bound.max(ascent.climb(table, run)?);
    }
    if forbids_legs.load(Relaxed) {
        match any_tour(table, LOOKUPS, run) {
            Ok(_) | Err(Halt::StateLimit) => {}
            Err(halt) => return Err(halt),
        }
    }
    Ok(bound)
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
