//! Keeps a wave to the states from which a flight can still finish at a known cost, ties included.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use engine::layered::{Filter, Region, Verdict};
use engine::{Cost, DEAD_END, Halt};
use parking_lot::Mutex;

use super::Tile;
use super::plane::{COLUMNS, ROWS};
use super::table::Deadlines;
use crate::bounds::{ClimbBound, StepBound};
use crate::model::{Course, Stage, UNREACHABLE};
use crate::world::{Score, Velocity, Weights};

/// The bound by climbs, for whole tiles.
pub type TileClimbs = ClimbBound<COLUMNS, ROWS>;

/// The pruning of a proof. Costs only rise, so a tile or a speed that fails once fails for good.
pub struct Pruning {
    bound: Bound,
    weights: Weights,
    limit: Cost,
    /// The least that a flight can cost through the present layer, so far.
    through_layer: AtomicU64,
    /// The same for the latest finished layers, the newest first.
    through_earlier: Mutex<VecDeque<Cost>>,
}

enum Bound {
    Squares(StepBound),
    Climbs(TileClimbs),
}

impl Pruning {
    /// Prunes whole tiles, for flights that cost up to `limit`.
    pub fn by_squares(bound: StepBound, weights: Weights, limit: Cost) -> Pruning {
        Pruning::new(Bound::Squares(bound), weights, limit)
    }

    /// Prunes each vertical speed within a tile. The wave must have `bound`'s stages.
    pub fn by_climbs(bound: TileClimbs, weights: Weights, limit: Cost) -> Pruning {
        Pruning::new(Bound::Climbs(bound), weights, limit)
    }

    fn new(bound: Bound, weights: Weights, limit: Cost) -> Pruning {
        let (through_layer, through_earlier) = (DEAD_END.into(), Mutex::default());
        Pruning { bound, weights, limit, through_layer, through_earlier }
    }

    /// The wave's own lower bound on `course`, raised by the steps to go from its start and from its
    /// front. All of those hold only up to the limit.
    pub fn raised(&self, own: Cost, Course { start, .. }: &Course) -> Cost {
        let steps = match &self.bound {
            Bound::Squares(bound) => bound.steps_to_go(Stage::FIRST, start.position.square()),
            Bound::Climbs(bound) => bound.steps_to_go(*start, Stage::FIRST),
        };
        // The oldest layer is left out, since a resumed wave may have begun in the middle of it.
        let (earlier, span) = (self.through_earlier.lock(), self.layers_of_step());
        let through = earlier.iter().take(span).min().filter(|_| earlier.len() > span);
        own.max(self.cost_of(steps)).max(through.copied().unwrap_or(0)).min(self.limit)
    }

    /// No flight can skip so many layers in a row.
    fn layers_of_step(&self) -> usize {
        self.weights.of(Score { steps: 1, fuel: 2, wall_hits: 1 }) as usize
    }

    /// For each vertical speed, the least cost to go from anywhere in `tile`.
    #[inline]
    fn costs_to_go(&self, tile: Tile) -> [Cost; Velocity::SPAN] {
        match &self.bound {
            Bound::Squares(bound) => {
                let steps = tile.squares().map(|square| bound.steps_to_go(tile.stage, square));
                let steps = steps.fold(UNREACHABLE, u32::min);
                // A robot may come to a tile with the two jets of its next step paid for.
                let price = |fuel: u32| {
                    Cost::from(self.weights.fuel()) * Cost::from(fuel.saturating_sub(2))
                };
                let fuel = bound.fuel_to_go(tile.stage, tile.corner().square(), steps);
                fuel.map(|fuel| self.cost_of(steps) + price(fuel))
            }
            Bound::Climbs(bound) => bound
                .at(tile.corner(), tile.stage)
                .map(|steps| self.cost_of(TileClimbs::widen(steps))),
        }
    }

    #[inline]
    fn cost_of(&self, steps: u32) -> Cost {
        Cost::from(self.weights.step()) * Cost::from(steps)
    }

    pub(super) fn deadlines(&self, tile: Tile) -> Deadlines {
        let too_high = self.limit.saturating_add(1);
        Deadlines::at(self.costs_to_go(tile).map(|cost| too_high.saturating_sub(cost)))
    }

    pub(super) fn filter(&self) -> impl Filter + Send {
        self
    }
}

impl Filter for &Pruning {
    #[inline]
    fn verdict(&self, region: Region, cost: Cost) -> Result<Verdict, Halt> {
        let to_go = self.costs_to_go(region.into()).into_iter().fold(DEAD_END, Cost::min);
        let least = to_go.saturating_add(cost);
        // Most verdicts only read, so the threads can share the cache line.
        if least < self.through_layer.load(Relaxed) {
            self.through_layer.fetch_min(least, Relaxed);
        }
        Ok(if least <= self.limit { Verdict::Keep } else { Verdict::Retire })
    }

    fn layer_done(&mut self, _: &[Region]) -> Result<(), Halt> {
        let mut earlier = self.through_earlier.lock();
        earlier.truncate(self.layers_of_step());
        earlier.push_front(self.through_layer.swap(DEAD_END, Relaxed));
        Ok(())
    }

    fn bound_on_dropped(&self, _: Cost) -> Cost {
        self.limit.saturating_add(1)
    }
}
