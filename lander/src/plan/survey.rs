//! What can be proven without flying: that a target is sealed off, and what any flight costs.

use engine::Halt;

use super::tour::Gaps;
use super::{Job, NoFlight};
use crate::space::{Corners, Distances, UNREACHABLE};
use crate::world::{MAX_SPEED, Mission, SQUARE_PIXELS, Score, Square};

pub fn survey(job: &Job) -> Result<(), Halt> {
    let Job { mission, record, run, .. } = *job;
    raise_bound(job, 1);
    let to_base = Distances::from_places(
        mission.base(),
        mission.targets(),
        mission.cave(),
        Corners::Cut,
        run,
    )?;
    let distance = |&target| (to_base.from_touch_of(target, mission.cave()), target);
    let farthest = mission.targets().iter().map(distance).max();
    let has_jumps = to_base.has_jumps;
    drop(to_base);
    match farthest {
        Some((UNREACHABLE, target)) => record.prove_no_flight(NoFlight::Target(target)),
        Some((distance, _)) => raise_bound(job, 2 * u64::from(distance)),
        None => {}
    }
    if has_jumps && record.no_flight().is_none() && cut_off(job, Corners::Avoid)?.is_some() {
        for corners in [Corners::JumpInward, Corners::JumpOutward] {
            if let Some(target) = cut_off(job, corners)? {
                record.prove_no_flight(NoFlight::Target(target));
                break;
            }
        }
    }
    Ok(())
}

/// A target that such moves do not join to the base.
fn cut_off(job: &Job, corners: Corners) -> Result<Option<Square>, Halt> {
    let Job { mission, run, .. } = *job;
    let (cave, targets) = (mission.cave(), mission.targets());
    let to_base = Distances::from_places(mission.base(), targets, cave, corners, run)?;
    Ok(targets.iter().copied().find(|&target| to_base.known(target).is_none()))
}

/// Bounds the steps by the shortest tour that there could be through all the stops.
pub fn bound_tour(job: &Job) -> Result<(), Halt> {
    if job.mission.targets().len() > 1 && job.plan.weights.step() > 0 {
        let gaps = Gaps::measure(job.mission, Corners::Cut, job.run)?;
        raise_bound(job, engine::tour::lower_bound(&gaps, job.run)?);
    }
    Ok(())
}

fn raise_bound(job: &Job, steps: u64) {
    let score = Score { steps, fuel: least_fuel(job.mission), wall_hits: 0 };
    job.record.raise_bound(job.plan.weights.of(score));
}

/// The robot must climb from the lowest stop to the highest, at once or in two parts. Gravity takes
/// back half of what the bottom jet gives, so a climb burns fuel in at least half its steps.
fn least_fuel(mission: &Mission) -> u64 {
    let rows = || mission.targets().iter().map(|target| target.y);
    let base = mission.base().y;
    let (top, bottom) = (rows().fold(base, i32::min), rows().fold(base, i32::max));
    // A touch may fall short by up to a square at each end of each part.
    let climb = |from: i32, to: i32| ((from - to - 2) * SQUARE_PIXELS).max(0) as u64;
    (climb(base, top) + climb(bottom, base)).div_ceil(2 * MAX_SPEED as u64)
}
