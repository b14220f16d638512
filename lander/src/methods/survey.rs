//! What can be proven without flying: that a target is sealed off, and what any flight costs.

use engine::{Cost, Halt};

use super::{NoFlight, Task};
use crate::bounds::fuel::{self, Choice};
use crate::bounds::{Corners, Distances, Gaps};
use crate::model::UNREACHABLE;
use crate::world::{Mission, Rules, Score, Square};

/// A lower bound on the cost, or a target that is sealed off.
pub fn survey(task: &Task) -> Result<Result<Cost, NoFlight>, Halt> {
    let (cave, base, targets) = (task.mission.cave(), task.mission.base(), task.mission.targets());
    let to_base = Distances::from_places(base, targets, cave, Corners::Cut, task.run)?;
    let distance = |&target| (to_base.from_touch_of(target, cave), target);
    let (distance, farthest) = targets.iter().map(distance).max().unwrap_or((0, base));
    let has_jumps = to_base.has_jumps;
    drop(to_base);
    if distance == UNREACHABLE {
        return Ok(Err(NoFlight::Target(farthest)));
    }
    let ways = match task.mission.home() {
        Some(_) => &[Corners::JumpInward, Corners::JumpOutward][..],
        None => &[Corners::JumpOutward],
    };
    if has_jumps && cut_off(task, Corners::Avoid)?.is_some() {
        for corners in ways.iter().copied() {
            if let Some(target) = cut_off(task, corners)? {
                return Ok(Err(NoFlight::Target(target)));
            }
        }
    }
    let steps = (task.mission.journeys() * u64::from(distance)).max(straight_legs(task.mission));
    Ok(Ok(cost_of(task, steps, fuel::by_farthest(task.mission, distance))))
}

/// The steps from target to target if nothing were in the way, where their order is given.
fn straight_legs(mission: &Mission) -> u64 {
    let legs = mission.targets().array_windows().filter(|_| mission.itinerary().in_order);
    // A touch spans two squares.
    legs.map(|&[from, to]| u64::from(from.moves_to(to) - 1)).sum()
}

/// A target that such moves do not join to the base.
fn cut_off(task: &Task, corners: Corners) -> Result<Option<Square>, Halt> {
    let Task { mission, run, .. } = *task;
    let (cave, targets) = (mission.cave(), mission.targets());
    let to_base = Distances::from_places(mission.base(), targets, cave, corners, run)?;
    Ok(targets.iter().copied().find(|&target| to_base.known(target).is_none()))
}

/// Bounds the steps by the shortest tour that there could be through all the stops, and the fuel by
/// an easier robot. No search depends on this, so a shortage only makes it weaker.
pub fn bound_tour(task: &Task) -> Result<Cost, Halt> {
    let Task { mission, weights, run, .. } = *task;
    let (counts_steps, counts_fuel) = (weights.step() > 0, weights.fuel() > 0);
    let choices: Vec<Choice> = Choice::all_for(mission).filter(|_| counts_fuel).collect();
    let is_tour = mission.targets().len() > 1 && (counts_steps || counts_fuel);
    if !is_tour && choices.is_empty() {
        return Ok(0);
    }
    let Some(gaps) = unless_short(Gaps::measure(mission, Corners::Cut, run))? else { return Ok(0) };
    let (mut steps, mut fuel) = (None, None);
    if counts_steps {
        steps = unless_short(gaps.least_steps(run))?;
    }
    if counts_fuel {
        let fly =
            |choice: &Choice| unless_short(choice.least_fuel(mission, &gaps, run)).transpose();
        let flown = choices.iter().find_map(fly).transpose()?;
        fuel = flown.max(unless_short(fuel::by_length(mission, &gaps, run))?);
    }
    Ok(cost_of(task, steps.unwrap_or(0), fuel.unwrap_or(0)))
}

fn unless_short<T>(result: Result<T, Halt>) -> Result<Option<T>, Halt> {
    match result {
        Err(halt) if halt.is_shortage() => Ok(None),
        result => result.map(Some),
    }
}

/// No flight of at least so many `steps` costs less.
pub fn least_cost(task: &Task, steps: u64) -> Cost {
    cost_of(task, steps, 0)
}

fn cost_of(task: &Task, steps: u64, fuel: u64) -> Cost {
    let wall_hits = (task.mission.rules() == Rules::Safe).into();
    task.weights.of(Score { steps, fuel, wall_hits })
}
