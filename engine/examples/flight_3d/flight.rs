//! The search for a cheapest flight, as a [`Problem`].

use anyhow::{Context, Result, ensure};
use engine::memory::Reservation;
use engine::{Cost, Named, Problem, Run};

use super::rules::{Jets, Measure, Mission, PIXELS, Robot};
use super::shadow::{Exact, Shadow};

/// In voxels, so that a pixel's coordinates fit in 16 bits.
const LONGEST_SIDE: i16 = 30_000 / PIXELS;

/// Two views of the robot, from the front and from the side. Each has a shadow that is exact across
/// the line of sight, and one that is exact along it.
const VIEWS: [[Exact; 2]; 2] = [
    [Exact([true, true, false]), Exact([false, false, true])],
    [Exact([false, true, true]), Exact([true, false, false])],
];

pub struct Flight<'a> {
    mission: &'a Mission,
    measure: Measure,
    /// In the order of [`VIEWS`].
    shadows: Vec<Shadow>,
    _memory: Reservation,
}

impl<'a> Flight<'a> {
    pub fn new(mission: &'a Mission, measure: Measure, run: &Run) -> Result<Flight<'a>> {
        let Mission { map, base, target } = mission;
        let is_small = map.voxels.high.iter().all(|&last| last < LONGEST_SIDE);
        ensure!(is_small, "a side of the map is longer than {LONGEST_SIDE}");
        ensure!(map.is_open(*base), "the base, {base:?}, is in stone");
        ensure!(map.is_open(*target), "the target, {target:?}, is in stone");

        let shadows = VIEWS.as_flattened();
        let bytes: usize = shadows.iter().map(|&exact| Shadow::bytes(mission, exact)).sum();
        let _memory = run.budget().reserve(bytes).with_context(|| {
            format!("the bounds for this map need {} MiB; raise --memory", bytes.div_ceil(1 << 20))
        })?;
        let shadows =
            run.try_map(shadows, 0, |&exact| Shadow::new(mission, exact, measure, run.budget()))?;
        Ok(Flight { mission, measure, shadows, _memory })
    }
}

impl Named for Flight<'_> {
    type Move = Jets;

    #[inline]
    fn moves(&self, robot: &Robot, mut visit: impl FnMut(Jets, Robot, Cost)) {
        for jets in self.mission.jets() {
            visit(jets, self.mission.step(robot, jets), self.measure.of(jets));
        }
    }
}

impl Problem for Flight<'_> {
    type State = Robot;

    fn start(&self) -> Robot {
        self.mission.start()
    }

    #[inline]
    fn successors(&self, robot: &Robot, mut visit: impl FnMut(Robot, Cost)) {
        self.moves(robot, |_, next, cost| visit(next, cost));
    }

    fn is_goal(&self, robot: &Robot) -> bool {
        self.mission.is_over(robot)
    }

    #[inline]
    fn remaining_cost(&self, robot: &Robot) -> Cost {
        let by_view = self.shadows.chunks(2).map(|view| {
            let (across, along) = (view[0].remaining_cost(robot), view[1].remaining_cost(robot));
            // The two shadows fly the same steps, but pay for different jets.
            match self.measure {
                Measure::Steps => across.max(along),
                Measure::Fuel => across.saturating_add(along),
            }
        });
        by_view.fold(0, Cost::max)
    }
}
