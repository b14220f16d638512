//! The searches that lead from no flight to a near-optimal one. Each rung takes about three times
//! as long as all those before it, so a stop at any moment wastes little.

use super::corridor::{self, Effort};
use super::{Options, Phase};
use crate::model::Stages;
use crate::world::{Mission, Rules, Weights};

/// The width of beam, as for fewest steps, that finds a flight to keep.
const FINAL_BEAM: u32 = 16;
/// The steps in a window with one order of targets, and in one with several.
const LONE_STEPS: u32 = 400;
const TOUR_STEPS: u32 = 1_500;
/// The legs in an average window of a long tour.
const WINDOW_LEGS: u32 = 13;
/// The tiles in the beam of a tour's first repair, by fuel. Steps need half as many.
const FIRST_TILES: u32 = 100;
/// The tiles of its last repair times its length in squares, if that is within `LAST_TILES`.
const LAST_WORK: u64 = 900_000;
const LAST_TILES: [u64; 2] = [400, 6_400];
/// Up to this length, one window sees every order of a short tour, and a table has nothing to add.
const ONE_WINDOW_SQUARES: u64 = 400;
/// Beyond these targets, a table and a wide repair would take hours.
const MOST_FOR_TABLE: usize = 1_000;

/// The rungs for one mission.
#[derive(Clone, Debug)]
pub struct Ladder {
    weights: Weights,
    rules: Rules,
    targets: usize,
    /// Whether there is only one order to fly them in.
    has_one_order: bool,
    /// About the length of a tour, in squares.
    route: u64,
    /// That of the widest beam.
    pub width: u32,
}

impl Ladder {
    pub fn new(mission: &Mission, weights: Weights, options: &Options) -> Ladder {
        let (rules, targets) = (mission.rules(), mission.targets().len());
        let route = (mission.cave().open_squares() as u64 * (targets as u64 + 1)).isqrt().max(1);
        let width = options.beam.unwrap_or(corridor::width_like(FINAL_BEAM, weights, rules));
        Ladder { weights, rules, targets, has_one_order: mission.choices() == 1, route, width }
    }

    pub fn beam_like(&self, for_steps: u32) -> u32 {
        corridor::width_like(for_steps, self.weights, self.rules)
    }

    /// From the quickest. The first needs a flight, and an order.
    pub fn rungs(&self) -> [Vec<Phase>; 4] {
        let narrow = |for_steps| self.beam_like(for_steps).min(self.width);
        if self.has_one_order {
            // Windows gain sooner and in parallel, but only long ones can find another route.
            return [
                Phase::Repair(self.lone(narrow(3), LONE_STEPS)),
                Phase::Repair(self.lone(narrow(6), 2 * LONE_STEPS)),
                Phase::Beam { width: narrow(9) },
                Phase::Beam { width: self.width },
            ]
            .map(|phase| vec![phase]);
        }
        let (first, last) = (self.tiles(FIRST_TILES), self.last_tiles());
        let repair = |tiles, passes| vec![Phase::Repair(self.tour(tiles, passes))];
        if self.targets > MOST_FOR_TABLE {
            return [repair(first / 2, 1), Vec::new(), Vec::new(), repair(first, 1)];
        }
        let is_one_window =
            self.targets <= Stages::MAX_UNORDERED && self.route <= ONE_WINDOW_SQUARES;
        let [second, third] = if is_one_window {
            [repair(4 * first, 1), repair((4 * first).midpoint(last) / 2 + 1, 1)]
        } else {
            [self.new_order(0).into(), Vec::new()]
        };
        let width = match (self.is_by_steps(), self.targets <= Stages::MAX_UNORDERED) {
            (false, _) => self.width,
            // In a maze, the best order may be far from the shortest. A short tour can afford to look.
            (true, true) => self.width.saturating_mul(3),
            (true, false) => self.width - self.width / 3,
        };
        [
            repair(first, 1),
            second,
            third,
            vec![Phase::Repair(Effort { width, ..self.tour(last, 2) })],
        ]
    }

    /// Anneals an order for `round`, and flies it.
    pub fn new_order(&self, round: u32) -> [Phase; 3] {
        let (width, effort) =
            (self.beam_like(6).min(self.width), self.tour(self.tiles(3 * FIRST_TILES / 2), 1));
        [Phase::MeasureLegs, Phase::ChooseOrder { round }, Phase::FlyOrder { width, effort }]
    }

    /// A repair with `grown` times the effort of the last rung's.
    pub fn repair(&self, grown: impl Fn(u32) -> u32) -> Effort {
        if self.has_one_order {
            self.lone(grown(self.width), grown(LONE_STEPS))
        } else {
            Effort { width: grown(self.width), ..self.tour(grown(self.last_tiles()), 2) }
        }
    }

    /// The repairs of `improve`, in windows of at most so many `steps`.
    pub fn windows(&self, steps: u32) -> [Phase; 2] {
        let efforts = if self.has_one_order {
            [(4, 1), (8, 2)].map(|(width, passes)| Effort {
                passes,
                ..self.lone(self.beam_like(width), passes * LONE_STEPS)
            })
        } else {
            [1, 2].map(|passes| self.tour(self.tiles(passes * FIRST_TILES), passes))
        };
        efforts.map(|effort| Phase::Repair(Effort { steps: effort.steps.min(steps), ..effort }))
    }

    fn lone(&self, width: u32, steps: u32) -> Effort {
        let tiles = width.saturating_mul(width).max(FIRST_TILES);
        // Two windows at least, for two threads.
        Effort { steps, legs: self.targets.div_ceil(2) as u32, width, tiles, passes: 1 }
    }

    fn tour(&self, tiles: u32, passes: u32) -> Effort {
        let is_whole = self.targets <= Stages::MAX_UNORDERED;
        let legs = if is_whole { self.targets as u32 + 1 } else { WINDOW_LEGS };
        Effort { steps: TOUR_STEPS, legs, width: self.width, tiles, passes }
    }

    fn last_tiles(&self) -> u32 {
        self.tiles((LAST_WORK / self.route).clamp(LAST_TILES[0], LAST_TILES[1]) as u32)
    }

    fn tiles(&self, by_fuel: u32) -> u32 {
        if self.is_by_steps() { by_fuel / 2 } else { by_fuel }
    }

    fn is_by_steps(&self) -> bool {
        self.weights.step() >= self.weights.fuel()
    }
}
