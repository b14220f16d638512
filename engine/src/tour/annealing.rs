//! Simulated annealing: its settings, and its chains side by side.

use parking_lot::Mutex;
use rayon::prelude::*;

use super::chain::{self, Chain};
use super::dice::Dice;
use super::neighbours::Neighbours;
use super::ring::Ring;
use super::shortlist::Shortlist;
use super::table::Cached;
use super::{CostTable, Tour};
use crate::{Halt, Run};

/// The settings of [`anneal`]. With the table, they alone decide its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Annealing {
    /// The seed of the random numbers.
    pub seed: u64,
    /// The number of independent attempts, which run in parallel. There is always at least one.
    pub chains: usize,
    /// The moves of each chain, as a percentage of the default number.
    pub effort: u32,
}

impl Default for Annealing {
    fn default() -> Annealing {
        Annealing { seed: 0, chains: 4, effort: 100 }
    }
}

impl Annealing {
    fn steps_per_chain(&self, stops: usize) -> u64 {
        // Tiny tables have too few tours to need more.
        let steps_per_stop = (8 * stops as u64).min(80);
        (stops as u64 * steps_per_stop).saturating_mul(self.effort.into()) / 100
    }
}

/// The cheapest distinct tours met, cheapest first: at least one, and at most 16.
///
/// The result does not depend on the run's threads or budget. The time is linear in the stops,
/// apart from one scan of the table.
///
/// It fails with [`Halt::CostOverflow`] if the dearest leg times the number of stops is above
/// 2<sup>61</sup>, and with [`Halt::Contract`] if there are no stops.
pub fn anneal(table: &impl CostTable, settings: &Annealing, run: &Run) -> Result<Vec<Tour>, Halt> {
    run.check()?;
    let stops = table.stops();
    match stops {
        0 => return Err(Halt::Contract("a tour needs at least one stop")),
        1 => return Ok(vec![Tour { order: vec![0], cost: 0 }]),
        _ => {}
    }
    let chains = settings.chains.max(1);
    // The last pass takes as much as a chain.
    let bytes_per_stop = Neighbours::BYTES_PER_STOP
        + Shortlist::BYTES_PER_STOP
        + chains.min(run.threads()) * chain::BYTES_PER_STOP;
    let _reservation = run.budget().reserve(stops.saturating_mul(bytes_per_stop))?;
    let table = &Cached::new(table, run)?;

    run.install(|| {
        let neighbours = &Neighbours::scan(table, run)?;
        let first_order = neighbours.greedy_order(table, run)?;
        if stops == 2 {
            return Ok(vec![Ring::new(table, &first_order).to_tour()]);
        }
        let shortlist = Mutex::new(Shortlist::default());
        (0..chains).into_par_iter().try_for_each(|number| {
            run.check()?;
            let chain = Chain::new(Ring::new(table, &first_order), neighbours, run);
            let dice = Dice::new(settings.seed, number);
            let met = chain.cool(settings.steps_per_chain(stops), dice)?;
            shortlist.lock().merge(met);
            Ok::<(), Halt>(())
        })?;
        let mut shortlist = shortlist.into_inner();
        shortlist.add_variations(table, neighbours, run)?;
        Ok(shortlist.into_tours())
    })
}
