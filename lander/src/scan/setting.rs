//! What a scan is asked.

use engine::{Cost, Halt};

use super::lanes::Width;
use crate::model::{Course, Stage};
use crate::wave::VectorForm;
use crate::world::{Cave, Score, Square, Weights};

/// Like [`Weights`], but without their limit, so that one can outweigh all of another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Prices {
    /// Of a step.
    pub step: Cost,
    /// Of one jet for one step.
    pub fuel: Cost,
    /// Of a wall hit.
    pub wall: Cost,
}

impl Prices {
    /// The cost of a flight, or [`Cost::MAX`] if that does not fit.
    pub fn of(self, Score { steps, fuel, wall_hits }: Score) -> Cost {
        let terms = [(self.step, steps), (self.fuel, fuel), (self.wall, wall_hits)];
        terms
            .map(|(price, count)| price.saturating_mul(count))
            .into_iter()
            .fold(0, Cost::saturating_add)
    }
}

impl From<Weights> for Prices {
    fn from(weights: Weights) -> Prices {
        Prices {
            step: weights.step().into(),
            fuel: weights.fuel().into(),
            wall: weights.wall().into(),
        }
    }
}

/// What a scan looks for.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// What is to be flown. Its weights play no part.
    pub course: &'a Course<'a>,
    /// A step or fuel must cost something, or the way back has no direction.
    pub prices: Prices,
    /// The most that a flight may cost. The lower, the narrower the lanes can be.
    pub limit: Cost,
    /// A lower bound on the cost from a square to the end, or `DEAD_END` to leave the square out.
    /// In that case it must also hold for the squares up to [`Setting::BAND_SQUARES`] above and
    /// below, which can share a vector with it.
    pub remaining_cost: &'a (dyn Fn(Stage, Square) -> Cost + Sync),
    /// The first and the last row of squares to search. The fewer, the less memory it takes.
    pub rows: [i32; 2],
    /// The instructions to use.
    pub vectors: VectorForm,
}

impl Setting<'_> {
    /// The most squares between two rows of one vector.
    pub const BAND_SQUARES: u32 = 4;
    /// The rows of any map.
    pub const ALL_ROWS: [i32; 2] = [0, Cave::MAX_SIDE as i32];

    /// The slack of the start.
    pub(super) fn full_slack(&self) -> Cost {
        self.limit.saturating_add(1)
    }

    pub(super) fn width(&self) -> Result<Width, Halt> {
        let dearest_jets = self.prices.of(Score { steps: 1, fuel: 2, wall_hits: 0 });
        Width::holding(self.full_slack().max(dearest_jets)).ok_or(Halt::CostOverflow)
    }
}
