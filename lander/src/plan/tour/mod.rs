//! The order of the targets.

mod gaps;
mod table;

use engine::tour::{Annealing, CostTable, Tour, anneal};
use engine::{Cost, Halt};

pub use self::gaps::Gaps;
use self::table::LegCosts;
use super::{Job, Progress, corridor};
use crate::space::{Corners, Course, Distances, Stages, Wave};
use crate::world::{Robot, Velocity};

/// The legs between each stop and this many nearest are flown, both ways.
const FLOWN_NEIGHBOURS: usize = 4;
/// The widths of beam, as for fewest steps, that measure a leg and that compare whole orders.
const LEG_BEAM: u32 = 4;
const TRIAL_BEAM: u32 = 4;
const TRIALS: usize = 8;

/// What a flight from rest on one stop to a touch of another costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Leg {
    pub from: u32,
    pub to: u32,
    cost: Cost,
}

/// A quick order, by distance alone.
pub fn estimate_order(job: &Job, progress: &mut Progress) -> Result<(), Halt> {
    progress.order = (0..job.mission.targets().len()).collect();
    if progress.order.len() > 1 {
        let settings = Annealing {
            seed: job.plan.options.seed,
            effort: effort(job) / 10,
            ..Annealing::default()
        };
        let tours = anneal(gaps(job)?, &settings, job.run)?;
        tours.first().inspect(|tour| progress.order = targets_of(tour));
    }
    Ok(())
}

/// Flies the near pairs, unless that has been done.
pub fn measure_legs(job: &Job, progress: &mut Progress) -> Result<(), Halt> {
    if job.mission.targets().len() <= 2 || !progress.legs.is_empty() {
        return Ok(());
    }
    let gaps = gaps(job)?;
    let both_ways =
        |from| gaps.nearest(from, FLOWN_NEIGHBOURS).flat_map(move |to| [(from, to), (to, from)]);
    let mut pairs: Vec<(usize, usize)> = (0..gaps.stops()).flat_map(both_ways).collect();
    pairs.sort_unstable();
    pairs.dedup();
    let fly = |&(from, to): &(usize, usize)| {
        let start = Robot { position: gaps.square(from).corner(), velocity: Velocity::ZERO };
        let course =
            Course { start, stages: Stages::in_order(vec![gaps.square(to)]), ..job.course(&[]) };
        let cost = corridor::trial(job, &course, job.plan.beam_like(LEG_BEAM))?;
        Ok(cost.map(|cost| Leg { from: from as u32, to: to as u32, cost }))
    };
    let legs = job.run.try_map(&pairs, trial_bytes(job), fly)?;
    progress.legs = legs.into_iter().flatten().collect();
    Ok(())
}

/// Anneals over the cost table, and flies the best orders in a narrow beam. That counts what the
/// table cannot: how well the speed at each target suits the next leg.
pub fn choose_order(job: &Job, progress: &mut Progress, round: u32) -> Result<(), Halt> {
    if job.mission.targets().len() == 1 {
        progress.order = vec![0];
        return Ok(());
    }
    let seed = job.plan.options.seed.wrapping_add(round.into());
    let table =
        LegCosts::new(gaps(job)?, &progress.legs, if round == 0 { 0 } else { seed | 1 << 63 });
    let tours =
        anneal(&table, &Annealing { seed, effort: effort(job), ..Annealing::default() }, job.run)?;

    // The order of a flight that the user brought may be better than any of these.
    let mut orders: Vec<Vec<usize>> = Vec::new();
    let brought =
        job.plan.options.from.as_ref().filter(|_| round == 0).map(|flight| job.order_of(flight));
    let both_ways = |order: Vec<usize>| [order.clone(), order.into_iter().rev().collect()];
    for order in brought.into_iter().chain(tours.iter().map(targets_of).flat_map(both_ways)) {
        if orders.len() < TRIALS && !orders.contains(&order) {
            orders.push(order);
        }
    }
    let fly = |order: &Vec<usize>| {
        corridor::trial(job, &job.course(order), job.plan.beam_like(TRIAL_BEAM))
    };
    let costs = job.run.try_map(&orders, trial_bytes(job), fly)?;
    let best = costs.into_iter().zip(orders).min_by_key(|(cost, _)| cost.unwrap_or(Cost::MAX));
    progress.order = best.map_or(std::mem::take(&mut progress.order), |(_, order)| order);
    Ok(())
}

/// From 300 targets up, the effort for each falls, since it gains next to nothing there.
fn effort(job: &Job) -> u32 {
    (30_000 / job.mission.targets().len()).clamp(10, 100) as u32
}

/// What one trial needs to run well: a few legs of its guide, and the tiles of its beam.
fn trial_bytes(job: &Job) -> usize {
    4 * Distances::bytes_in(job.mission.cave()) + job.run.threads() * Wave::THREAD_BYTES + (8 << 20)
}

fn gaps<'a>(job: &'a Job) -> Result<&'a Gaps, Halt> {
    if let Some(gaps) = job.gaps.get() {
        return Ok(gaps);
    }
    let gaps = Gaps::measure(job.mission, Corners::Avoid, job.run)?;
    Ok(job.gaps.get_or_init(|| gaps))
}

fn targets_of(tour: &Tour) -> Vec<usize> {
    tour.order[1..].iter().map(|stop| stop - 1).collect()
}
