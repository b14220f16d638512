//! Ties between flights of one cost, and the prices that let one search settle them.

use engine::{Cost, Halt};

use super::{Quantity, Task};
use crate::model::Stops;
use crate::scan::Prices;
use crate::world::{Cave, Mission, Rules, SQUARE_PIXELS, Score, Velocity};

/// The most steps that a unit of fuel buys, resting aside: 2 that rise by 20 pixels in all, 40 to fall
/// and stop on those pixels, and a few that are level.
const STEPS_A_JET: u64 = 48;

/// Prices under which the cheapest flight is a cheapest by the weights, and among those has the
/// least of each of the options' ties in turn. A unit of cost outweighs all of those.
pub struct Ranking {
    pub prices: Prices,
    /// The price of a unit of cost.
    pub unit: Cost,
    /// The price of the known flight.
    pub limit: Cost,
    /// The first and the last row of squares that a flight at that price can reach.
    pub rows: [i32; 2],
}

impl Ranking {
    /// `known` is the score of any flight.
    pub fn new(task: &Task, known: Score) -> Result<Ranking, Halt> {
        let (weights, mut ties) = (Prices::from(task.weights), task.options.ties.clone());
        // The scan needs a price on steps or on fuel.
        if weights.step == 0 && weights.fuel == 0 && ties.iter().all(|&tie| tie == Quantity::Walls)
        {
            ties.push(Quantity::Steps);
        }
        let most_steps = most_steps(task, &ties, known);
        let (mut prices, mut unit) = (Prices::default(), 1_u64);
        for tie in ties.into_iter().rev() {
            let (price, most) = match tie {
                Quantity::Steps => (&mut prices.step, most_steps),
                Quantity::Fuel => (&mut prices.fuel, most_steps.saturating_mul(2)),
                Quantity::Walls => (&mut prices.wall, most_steps),
            };
            *price += unit;
            unit = unit.checked_mul(most.saturating_add(1)).ok_or(Halt::CostOverflow)?;
        }
        let with = |weight: Cost, tie: Cost| weight.checked_mul(unit)?.checked_add(tie);
        let all = || {
            let (step, fuel) = (with(weights.step, prices.step)?, with(weights.fuel, prices.fuel)?);
            Some(Prices { step, fuel, wall: with(weights.wall, prices.wall)? })
        };
        let prices = all().ok_or(Halt::CostOverflow)?;
        let limit = prices.of(known);
        Ok(Ranking { prices, unit, limit, rows: rows_in_reach(task, prices, limit) })
    }
}

/// A step goes a square at most, and a unit of fuel lifts the robot by two. It has to climb as far as
/// it has fallen, unless it may end lower than it began.
fn rows_in_reach(task: &Task, prices: Prices, limit: Cost) -> [i32; 2] {
    let most = |price: Cost| {
        limit.checked_div(price).unwrap_or(Cost::MAX).min(Cave::MAX_SIDE.into()) as i32
    };
    let (by_steps, base) = (most(prices.step), task.mission.base().y);
    let up = by_steps.min(2 * most(prices.fuel));
    let down = if may_end_low(task.mission) { by_steps } else { up };
    [base - up - 1, base + down + 1]
}

/// Whether a flight may end anywhere below the base: on a target, or with a landing.
fn may_end_low(mission: &Mission) -> bool {
    mission.rules() == Rules::Safe || mission.home().is_none()
}

/// No flight that has no state twice takes more steps.
pub fn state_count(task: &Task) -> u64 {
    let in_square = (SQUARE_PIXELS * SQUARE_PIXELS) as u64 * Velocity::COUNT as u64;
    let stages = Stops::sets_in(task.mission).saturating_add(1);
    (in_square * task.mission.cave().open_squares() as u64).saturating_mul(stages)
}

/// The most steps in the flight that ranks first. It has no more than `known` of the first thing that
/// counts, nor of the next if `known` has the fewest hits that there can be.
fn most_steps(task: &Task, ties: &[Quantity], known: Score) -> u64 {
    let (weights, is_safe) = (task.weights, task.mission.rules() == Rules::Safe);
    // A pixel can take a step to fall and one to stop.
    let squares_fallen =
        1 + if may_end_low(task.mission) { task.mission.cave().height() } else { 0 };
    let on_fuel = |fuel: u64| STEPS_A_JET * fuel + 2 * (squares_fallen * SQUARE_PIXELS + 1) as u64;
    let most_of = |weight: u32| weights.of(known).checked_div(weight.into());
    if let Some(steps) = most_of(weights.step()).or(most_of(weights.fuel()).map(on_fuel)) {
        steps
    } else if known.wall_hits > is_safe.into() {
        state_count(task)
    } else if ties.iter().find(|&&tie| tie != Quantity::Walls) == Some(&Quantity::Fuel) {
        on_fuel(known.fuel)
    } else {
        known.steps
    }
}
