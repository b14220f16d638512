//! Ties between flights of one cost, and the prices that let one search settle them.

use engine::{Cost, Halt};

use super::{Quantity, Task};
use crate::scan::Prices;
use crate::world::{Rules, SQUARE_PIXELS, Score, Velocity};

/// Prices under which the cheapest flight is a cheapest by the weights, and among those has the
/// least of each of the options' ties in turn. A unit of cost outweighs all of those.
pub struct Ranking {
    pub prices: Prices,
    /// The price of a unit of cost.
    pub unit: Cost,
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
        Ok(Ranking { prices: all().ok_or(Halt::CostOverflow)?, unit })
    }
}

/// No flight that has no state twice takes more steps.
pub fn state_count(task: &Task) -> u64 {
    let in_square = (SQUARE_PIXELS * SQUARE_PIXELS) as u64 * Velocity::COUNT as u64;
    let stages =
        1_u64.checked_shl(task.mission.targets().len() as u32).map_or(u64::MAX, |sets| sets + 1);
    (in_square * task.mission.cave().open_squares() as u64).saturating_mul(stages)
}

/// The most steps in the flight that ranks first.
fn most_steps(task: &Task, ties: &[Quantity], known: Score) -> u64 {
    let (weights, is_safe) = (task.weights, task.mission.rules() == Rules::Safe);
    // A unit of fuel buys at most 2 rising steps, which lift the robot by 20 pixels. Each of those
    // can take a step to fall and a step to stop. A few more steps are level. A landing may be
    // as far below the start as the cave is high.
    let fall = 10 + if is_safe { task.mission.cave().height() * SQUARE_PIXELS } else { 0 } as u64;
    let on_fuel = |fuel: u64| 48 * fuel + 2 * fall + 2;
    let by_ties = match ties.iter().find(|&&tie| tie != Quantity::Walls) {
        _ if known.wall_hits > is_safe.into() => state_count(task),
        Some(Quantity::Fuel) => on_fuel(known.fuel),
        _ => known.steps,
    };
    let most_of = |weight: u32| weights.of(known).checked_div(weight.into());
    most_of(weights.step()).or(most_of(weights.fuel()).map(on_fuel)).unwrap_or(by_ties)
}
