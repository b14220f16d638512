//! How large a proof is, with its pruning in place.

use std::time::Duration;

use engine::Halt;
use engine::memory::PAGE_BYTES;

use crate::bounds::StepBound;
use crate::methods::{Store, Task};
use crate::model::{Course, Stage, Stages};
use crate::wave::Tile;
use crate::world::{Score, Square};

/// What a proof is expected to take. It follows from the input and the known flight alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// The tiles that it enters, over all stages.
    pub tiles: u64,
    /// The most that it has entered and not left behind.
    pub live_tiles: u64,
    /// The memory that cannot spill, the threads' own aside.
    pub fixed_bytes: u64,
    /// The memory that can.
    pub page_bytes: u64,
    /// The states that it expands, as a run counts them.
    pub states: u64,
    /// Its time on one core, if nothing spills.
    pub time: Duration,
}

impl Size {
    /// For the proof on `store` that prunes by the score of a `known` flight. It fails with
    /// [`Halt::StateLimit`] if there can be no such proof.
    pub fn of(task: &Task, store: Store, known: Option<Score>) -> Result<Size, Halt> {
        let (cave, weights) = (task.mission.cave(), task.weights);
        let stages = Stages::any_order(task.mission).ok_or(Halt::StateLimit)?.done().0;
        let all = Tile::count_in(cave).min(cave.open_squares() as u64 / 4 + 1) * u64::from(stages);
        let steps = known.and_then(|known| weights.of(known).checked_div(weights.step().into()));
        let (tiles, live_tiles) =
            steps.map_or(Ok((all, all)), |steps| tiles_within(steps, task))?;
        let states = tiles * if steps.is_some() { 10_000 } else { 150_000 };
        let nanos = if matches!(store, Store::Packed | Store::Hash) { 60 } else { 3 };
        Ok(Size {
            tiles,
            live_tiles,
            fixed_bytes: live_tiles * 1_500,
            page_bytes: live_tiles * PAGE_BYTES as u64,
            states,
            time: Duration::from_nanos(states * nanos),
        })
    }
}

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
