//! How large a proof is, with its pruning in place.

use engine::Halt;

use crate::bounds::StepBound;
use crate::methods::Task;
use crate::model::{Course, Stage, Stages};
use crate::wave::Tile;
use crate::world::Square;

/// A tile is entered no sooner than the bound allows, and is left behind when it is too late.
pub fn tiles_within(most_steps: u64, task: &Task) -> Result<(u64, u64), Halt> {
    let (stages, run) = (Stages::any_order(task.mission).ok_or(Halt::StateLimit)?, task.run);
    let course = &Course::new(task.mission, stages, task.weights);
    const PERIODS: u64 = 1_000;
    let bound = StepBound::new(course, run)?;
    let period = |steps: u64| (steps * PERIODS / (most_steps + 1)) as usize;
    let stages: Vec<_> = bound.stages_within(most_steps).collect();
    // By period: the tiles entered, and those left behind.
    let count = |stages: &&[Stage]| {
        let mut counts = vec![[0_u64; 2]; PERIODS as usize];
        for tile in stages.iter().flat_map(|&stage| Tile::all_in(course.cave, stage)) {
            let least = |steps: fn(&StepBound, Stage, Square) -> u32| {
                let open = tile.squares().filter(|&square| course.cave.is_open(square));
                open.map(|square| u64::from(steps(&bound, tile.stage, square))).min()
            };
            let last =
                least(StepBound::steps_to_go).and_then(|steps| most_steps.checked_sub(steps));
            let first = last.and_then(|_| least(StepBound::steps_so_far));
            if let Some((first, last)) = first.zip(last).filter(|(first, last)| first <= last) {
                counts[period(first)][0] += 1;
                counts[period(last)][1] += 1;
            }
        }
        Ok(counts)
    };
    let shares: Vec<_> = stages.chunks(stages.len() / 64 + 1).collect();
    let counts = run.try_map(&shares, 0, count)?;
    let (mut entered, mut left, mut most_live) = (0, 0, 0);
    for period in 0..PERIODS as usize {
        entered += counts.iter().map(|counts| counts[period][0]).sum::<u64>();
        most_live = most_live.max(entered - left);
        left += counts.iter().map(|counts| counts[period][1]).sum::<u64>();
    }
    Ok((entered, most_live))
}
