//! The order of the targets.

mod table;

use std::sync::OnceLock;

use engine::tour::{Annealing, CostTable, Tour, anneal, anneal_path};
use engine::{Cost, Halt};
use itertools::Itertools;

pub use self::table::Leg;
use self::table::LegCosts;
use super::{Task, corridor};
use crate::bounds::{Corners, Distances, Gaps};
use crate::model::{Course, Stages};
use crate::wave::Wave;
use crate::world::{Robot, Velocity, Weights};

/// The legs between each stop and this many nearest are flown, both ways.
const FLOWN_NEIGHBOURS: usize = 4;
/// The widths of beam, as for fewest steps, that measure a leg and that compare whole orders.
const LEG_BEAM: u32 = 4;
const TRIAL_BEAM: u32 = 4;

/// Finds orders, as indices of targets. It measures the gaps between stops when it first needs them.
#[derive(Default)]
pub struct Orders(OnceLock<Gaps>);

impl Orders {
    /// A quick order, by distance alone.
    pub fn estimate(&self, task: &Task) -> Result<Vec<usize>, Halt> {
        only_order(task).map_or_else(|| self.quick_tour(task).map(|tour| targets_of(&tour)), Ok)
    }

    /// The length of that order, in squares.
    pub fn length(&self, task: &Task) -> Result<u64, Halt> {
        self.quick_tour(task).map(|tour| tour.cost)
    }

    fn quick_tour(&self, task: &Task) -> Result<Tour, Halt> {
        let (seed, effort) = (task.options.seed, effort(task) / 10);
        let settings = Annealing { seed, effort, ..Annealing::default() };
        annealed(task, self.gaps(task)?, &settings)
    }

    /// Flies the near pairs.
    pub fn measure_legs(&self, task: &Task) -> Result<Vec<Leg>, Halt> {
        if task.mission.choices() <= 2 {
            return Ok(Vec::new());
        }
        let gaps = self.gaps(task)?;
        let both_ways = |from| {
            gaps.nearest(from, FLOWN_NEIGHBOURS).flat_map(move |to| [(from, to), (to, from)])
        };
        let pairs = (0..gaps.stops()).flat_map(both_ways).sorted().dedup().collect_vec();
        let fly = |&(from, to): &(usize, usize)| {
            let start = Robot { position: gaps.square(from).corner(), velocity: Velocity::ZERO };
            let stages = Stages::in_order(vec![gaps.square(to)]);
            let course = Course { start, stages, ..task.course(&[]) };
            let cost = corridor::trial(task, &course, LEG_BEAM)?;
            Ok(cost.map(|cost| Leg { from: from as u32, to: to as u32, cost }))
        };
        Ok(task.run.try_map(&pairs, trial_bytes(task), fly)?.into_iter().flatten().collect())
    }

    /// Anneals over the cost table, with several sets of small errors so that the orders differ widely,
    /// and flies them both ways in a narrow beam. That counts what the table cannot: how well the
    /// speed at each target suits the next leg.
    pub fn choose(&self, task: &Task, legs: &[Leg], round: u32) -> Result<Vec<usize>, Halt> {
        if let Some(order) = only_order(task) {
            return Ok(order);
        }
        let tables = tables_for(task.mission.targets().len(), task.weights);
        let first = task.options.seed.rotate_left(32) ^ (u64::from(round) * tables);
        let gaps = self.gaps(task)?;
        let best_tour = |seed| {
            let settings = Annealing { seed, effort: effort(task), chains: 2 };
            annealed(task, &LegCosts::new(gaps, legs, seed), &settings)
        };
        let seeds = (0..tables).map(|table| first.wrapping_add(table));
        let tours: Vec<Tour> = seeds.map(best_tour).collect::<Result<_, Halt>>()?;

        // The order of a flight that the user brought may be better than any of these.
        let brought =
            task.options.from.as_ref().filter(|_| round == 0).map(|flight| task.order_of(flight));
        let both_ways = |order: Vec<usize>| [order.clone(), order.into_iter().rev().collect()];
        let orders = brought.into_iter().chain(tours.iter().map(targets_of).flat_map(both_ways));
        let orders = orders.unique().collect_vec();
        let fly = |order: &Vec<usize>| corridor::trial(task, &task.course(order), TRIAL_BEAM);
        let costs = task.run.try_map(&orders, trial_bytes(task), fly)?;
        let best = costs.into_iter().zip(orders).min_by_key(|(cost, _)| cost.unwrap_or(Cost::MAX));
        Ok(best.map(|(_, order)| order).unwrap_or_default())
    }

    fn gaps(&self, task: &Task) -> Result<&Gaps, Halt> {
        if let Some(gaps) = self.0.get() {
            return Ok(gaps);
        }
        let gaps = Gaps::measure(task.mission, Corners::Avoid, task.run)?;
        Ok(self.0.get_or_init(|| gaps))
    }
}

fn only_order(task: &Task) -> Option<Vec<usize>> {
    (task.mission.choices() == 1).then(|| (0..task.mission.targets().len()).collect())
}

fn annealed(task: &Task, table: &impl CostTable, settings: &Annealing) -> Result<Tour, Halt> {
    let anneal = if task.mission.itinerary().one_way { anneal_path } else { anneal };
    Ok(anneal(table, settings, task.run)?.swap_remove(0))
}

/// The tables that are annealed in a round. Luck matters most by fuel, and evens out among many targets.
pub fn tables_for(targets: usize, weights: Weights) -> u64 {
    if targets <= 100 && weights.fuel() > 0 { 4 } else { 2 }
}

/// From 300 targets up, the effort for each falls, since it gains next to nothing there.
fn effort(task: &Task) -> u32 {
    (30_000 / task.mission.targets().len()).clamp(10, 100) as u32
}

/// What one trial needs to run well: a few legs of its guide, and the tiles of its beam.
fn trial_bytes(task: &Task) -> usize {
    let guide = 4 * Distances::bytes_in(task.mission.cave());
    guide + task.run.threads() * Wave::THREAD_BYTES + (8 << 20)
}

fn targets_of(tour: &Tour) -> Vec<usize> {
    tour.order[1..].iter().map(|stop| stop - 1).collect()
}
