//! What can be proven without flying: that a target is sealed off, and what any flight costs.

use engine::{Cost, Halt};

use super::{NoFlight, Task};
use crate::bounds::fuel::least_fuel;
use crate::bounds::{Corners, Distances, Gaps};
use crate::model::UNREACHABLE;
use crate::world::{Rules, Score, Square};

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
    if has_jumps && cut_off(task, Corners::Avoid)?.is_some() {
        for corners in [Corners::JumpInward, Corners::JumpOutward] {
            if let Some(target) = cut_off(task, corners)? {
                return Ok(Err(NoFlight::Target(target)));
            }
        }
    }
    Ok(Ok(least_cost(task, 2 * u64::from(distance))))
}

/// A target that such moves do not join to the base.
fn cut_off(task: &Task, corners: Corners) -> Result<Option<Square>, Halt> {
    let Task { mission, run, .. } = *task;
    let (cave, targets) = (mission.cave(), mission.targets());
    let to_base = Distances::from_places(mission.base(), targets, cave, corners, run)?;
    Ok(targets.iter().copied().find(|&target| to_base.known(target).is_none()))
}

/// Bounds the steps by the shortest tour that there could be through all the stops.
pub fn bound_tour(task: &Task) -> Result<Cost, Halt> {
    if task.mission.targets().len() == 1 || task.weights.step() == 0 {
        return Ok(0);
    }
    let gaps = Gaps::measure(task.mission, Corners::Cut, task.run)?;
    Ok(least_cost(task, engine::tour::lower_bound(&gaps, task.run)?))
}

/// No flight of at least so many `steps` costs less.
pub fn least_cost(task: &Task, steps: u64) -> Cost {
    let wall_hits = (task.mission.rules() == Rules::Safe).into();
    task.weights.of(Score { steps, fuel: least_fuel(task.mission), wall_hits })
}
