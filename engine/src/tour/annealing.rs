//! Simulated annealing: its settings, and its chains side by side.

use parking_lot::Mutex;
use rayon::prelude::*;

use super::chain::{self, Chain};
use super::dice::Dice;
use super::existence::any_tour;
use super::neighbours::Neighbours;
use super::ring::Ring;
use super::shortlist::Shortlist;
use super::table::Cached;
use super::{CostTable, Tour};
use crate::{Cost, DEAD_END, Effort, Halt, Run};

/// The looks at a leg that may be spent on a tour, where annealing has met only forbidden ones.
const EXISTENCE_WORK: usize = 1 << 30;
/// If no tour costs more, the sums and differences that moves need cannot overflow.
const MAX_TOUR_COST: Cost = 1 << 61;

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

/// The cheapest distinct tours met, cheapest first: at least one, and at most 16.
///
/// The result does not depend on the run's threads or budget. The time is linear in the stops,
/// apart from one scan of the table.
///
/// No tour takes a forbidden leg. If all would, it fails with [`Halt::NoTour`]. That can take
/// exponential time to prove, so after some seconds it gives up with [`Halt::StateLimit`].
///
/// It fails with [`Halt::CostOverflow`] if the dearest allowed leg times the number of stops is above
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
    // A forbidden leg costs just more than any other may, so that sums can be made. One that is
    // allowed but too dear comes out above that.
    let penalty = MAX_TOUR_COST / stops as Cost + 1;
    let penalized = move |from, to| match table.cost(from, to) {
        DEAD_END => penalty,
        cost => cost + Cost::from(cost >= penalty),
    };
    let cached = &Cached::new(stops, penalized, run)?;
    // Tiny tables have too few tours to need more.
    let usual_steps = stops as u64 * (8 * stops as u64).min(80);
    let steps = usual_steps.saturating_mul(settings.effort.into()) / 100;

    run.install(|| {
        let neighbours = &Neighbours::scan(cached, penalty, run)?;
        let from = |first_order: &[usize]| {
            let mut tours = if stops == 2 {
                vec![Ring::new(cached, first_order).to_tour()]
            } else {
                let shortlist = Mutex::new(Shortlist::default());
                let cool = |number| {
                    run.check()?;
                    let chain = Chain::new(Ring::new(cached, first_order), neighbours, run);
                    let met = chain.cool(steps, Dice::new(settings.seed, number))?;
                    shortlist.lock().merge(met);
                    Ok(())
                };
                let numbers = (0..chains).into_par_iter();
                let cooled = run.fork(numbers, run.threads(), |number| Effort::of(|| cool(number)));
                cooled.into_iter().collect::<Result<(), Halt>>()?;
                let mut shortlist = shortlist.into_inner();
                shortlist.add_variations(cached, neighbours, run)?;
                shortlist.tours
            };
            tours.retain(|Tour { order, cost }| {
                let mut legs = order.iter().zip(order.iter().cycle().skip(1));
                *cost < penalty || legs.all(|(&from, &to)| cached.cost(from, to) < penalty)
            });
            Ok::<_, Halt>(tours)
        };
        let tours = from(&neighbours.greedy_order(cached, run)?)?;
        if !tours.is_empty() {
            return Ok(tours);
        }
        let order = any_tour(table, EXISTENCE_WORK, run)?;
        // Allowed legs may be so dear that every tour kept has a forbidden one instead.
        Some(from(&order)?).filter(|tours| !tours.is_empty()).ok_or(Halt::CostOverflow)
    })
}
