//! Keeps a wave to the states from which a flight can still finish at a known cost, ties included.

use engine::layered::{Bounded, Filter, Region};
use engine::{Cost, Halt, Run};

use super::Tile;
use super::plane::ROWS;
use super::table::Deadlines;
use crate::bounds::{ClimbBound, StepBound};
use crate::model::{Course, UNREACHABLE};
use crate::world::{Position, Velocity};

type TileClimbs = ClimbBound<ROWS>;

/// The pruning of a proof. Costs only rise, so a tile or a speed that fails once fails for good.
pub struct Pruning {
    bound: Bound,
    step_cost: Cost,
    known_cost: Cost,
}

enum Bound {
    Squares(StepBound),
    Climbs(TileClimbs),
}

impl Pruning {
    /// Prunes whole tiles by `bound`, the bound of `course`, against the cost of a known flight.
    pub fn new(course: &Course, bound: StepBound, known_cost: Cost) -> Pruning {
        let step_cost = course.weights.step().into();
        Pruning { bound: Bound::Squares(bound), step_cost, known_cost }
    }

    /// Prunes each vertical speed within a tile, by a [`ClimbBound`], if there is room for one.
    ///
    /// The budget may decide that, because no pruning changes which flights are the cheapest.
    pub fn sharpened(mut self, course: &Course, run: &Run) -> Result<Pruning, Halt> {
        let most_steps = TileClimbs::most_steps(course, self.known_cost);
        if let (Bound::Squares(squares), Some(most_steps)) = (&self.bound, most_steps) {
            match ClimbBound::new(course, squares, most_steps, run.budget().limit() / 2, run) {
                Ok(climbs) => self.bound = Bound::Climbs(climbs),
                Err(Halt::Memory) => {}
                Err(halt) => return Err(halt),
            }
        }
        Ok(self)
    }

    /// For each vertical speed, the least steps to go from anywhere in `tile`.
    #[inline]
    fn steps_to_go(&self, tile: Tile) -> [u32; Velocity::SPAN] {
        match &self.bound {
            Bound::Squares(bound) => {
                let steps = tile.squares().map(|square| bound.steps_to_go(tile.stage, square));
                [steps.fold(UNREACHABLE, u32::min); _]
            }
            Bound::Climbs(bound) => {
                let mut least = [u16::MAX; Velocity::SPAN];
                for x in tile.square_edges() {
                    let column = bound.at(Position { x, y: tile.corner().y }, tile.stage);
                    for (least, &steps) in least.iter_mut().zip(column) {
                        *least = steps.min(*least);
                    }
                }
                least.map(TileClimbs::widen)
            }
        }
    }

    /// The first cost that is too high for a robot with `steps` to go.
    #[inline]
    fn deadline(&self, steps: u32) -> Cost {
        self.known_cost.saturating_add(1).saturating_sub(self.step_cost * Cost::from(steps))
    }

    pub(super) fn deadlines(&self, tile: Tile) -> Deadlines {
        Deadlines::at(self.steps_to_go(tile).map(|steps| self.deadline(steps)))
    }

    pub(super) fn filter(&self) -> impl Filter + Send {
        let remaining_cost = |region: Region| {
            let steps = self.steps_to_go(region.into()).into_iter().fold(UNREACHABLE, u32::min);
            Ok(self.step_cost * Cost::from(steps))
        };
        Bounded { limit: self.known_cost, remaining_cost }
    }
}
