//! Which flights of the easier robot a mission can afford. That depends on the input alone.

use engine::{Halt, Run};

use super::gears::Gearbox;
use super::legs::{by_legs, squares_from_stop};
use super::sets::{by_sets, far_apart};
use crate::bounds::Gaps;
use crate::world::Mission;

/// More targets double the work of [`by_sets`], and add little to its bound.
const MOST_IN_SETS: usize = 4;
/// The legs that [`by_legs`] flies from each stop.
const NEAR: usize = 8;
/// The work of starting a flood.
const SQUARES_PER_STOP: usize = 2_000;

/// The work that one width of cell may take, in open squares that are flooded.
struct Grain {
    cell_width: i32,
    by_sets: usize,
    by_legs: usize,
    /// In one flood of [`by_legs`], for the sake of its memory.
    from_stop: usize,
}

/// From the finest, which is the real robot. A square takes about 100, 12 and 5 microseconds.
const GRAINS: [Grain; 3] = [
    Grain { cell_width: 1, by_sets: 300, by_legs: 0, from_stop: 0 },
    Grain { cell_width: 5, by_sets: 60_000, by_legs: 3_000_000, from_stop: 200_000 },
    Grain { cell_width: 10, by_sets: 0, by_legs: 6_000_000, from_stop: 800_000 },
];

/// A width of cell, and the bounds to find with it.
pub struct Choice {
    cell_width: i32,
    targets_in_sets: Option<usize>,
    flies_legs: bool,
}

impl Choice {
    /// Those that take in all of `mission`'s targets, the strongest first. A huge mission has none.
    pub fn all_for(mission: &Mission) -> impl Iterator<Item = Choice> {
        let (squares, targets) = (mission.cave().open_squares(), mission.targets().len());
        let from_stop = squares_from_stop(mission, NEAR);
        let leg_work = (targets + 1) * (from_stop + SQUARES_PER_STOP);
        GRAINS.iter().filter_map(move |grain| {
            let mut counts = targets.min(2)..=targets.min(MOST_IN_SETS);
            let targets_in_sets = counts.rfind(|count| squares << count <= grain.by_sets);
            let has_all = targets_in_sets == Some(targets);
            let flies_legs = !has_all && leg_work <= grain.by_legs && from_stop <= grain.from_stop;
            let choice = Choice { cell_width: grain.cell_width, targets_in_sets, flies_legs };
            (has_all || flies_legs).then_some(choice)
        })
    }

    /// No flight burns less. The `gaps` must cut corners.
    pub fn least_fuel(&self, mission: &Mission, gaps: &Gaps, run: &Run) -> Result<u64, Halt> {
        let gearbox = &Gearbox::new(self.cell_width, mission.rules());
        let by_sets = |count| by_sets(mission, &far_apart(gaps, count), gearbox, run);
        let by_sets = self.targets_in_sets.map_or(Ok(0), by_sets)?;
        let by_legs = if self.flies_legs { by_legs(mission, gaps, gearbox, NEAR, run)? } else { 0 };
        Ok(by_sets.max(by_legs))
    }
}
