//! What a flight costs.

use std::fmt;

use super::Jets;

/// The price of a step, of a unit of fuel and of a wall hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weights {
    step: u32,
    fuel: u32,
    wall: u32,
}

/// Why three numbers are no [`Weights`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WeightsError {
    /// Every flight would cost nothing.
    #[error("the step, fuel and wall costs are all zero, so there is nothing to minimize")]
    AllZero,
    /// A weight is beyond [`Weights::MAX`].
    #[error("a cost of {0} is beyond the limit of {max}", max = Weights::MAX)]
    TooLarge(u32),
}

impl Weights {
    /// The largest weight.
    pub const MAX: u32 = 1_000_000;
    /// Fewest steps.
    pub const STEPS: Weights = Weights { step: 1, fuel: 0, wall: 0 };
    /// Least fuel.
    pub const FUEL: Weights = Weights { step: 0, fuel: 1, wall: 0 };
    /// Fewest wall hits.
    pub const WALLS: Weights = Weights { step: 0, fuel: 0, wall: 1 };

    /// Checks the three prices.
    pub fn new(step: u32, fuel: u32, wall: u32) -> Result<Weights, WeightsError> {
        match step.max(fuel).max(wall) {
            0 => Err(WeightsError::AllZero),
            largest if largest > Self::MAX => Err(WeightsError::TooLarge(largest)),
            _ => Ok(Weights { step, fuel, wall }),
        }
    }

    /// The price of a step.
    pub fn step(self) -> u32 {
        self.step
    }

    /// The price of one jet for one step.
    pub fn fuel(self) -> u32 {
        self.fuel
    }

    /// The price of a wall hit.
    pub fn wall(self) -> u32 {
        self.wall
    }

    /// The same proportions in the smallest whole numbers, and the factor taken out.
    pub fn in_lowest_terms(self) -> (Weights, u32) {
        let factor = gcd(gcd(self.step, self.fuel), self.wall);
        let [step, fuel, wall] = [self.step, self.fuel, self.wall].map(|weight| weight / factor);
        (Weights { step, fuel, wall }, factor)
    }

    /// The cost of one step.
    #[inline(always)]
    pub fn of_step(self, jets: Jets, hit_wall: bool) -> u64 {
        self.of(Score { steps: 1, fuel: jets.fuel().into(), wall_hits: hit_wall.into() })
    }

    /// The cost of a flight.
    #[inline(always)]
    pub fn of(self, score: Score) -> u64 {
        u64::from(self.step) * score.steps
            + u64::from(self.fuel) * score.fuel
            + u64::from(self.wall) * score.wall_hits
    }
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}, {})", self.step, self.fuel, self.wall)
    }
}

/// What a flight used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Score {
    /// Its length.
    pub steps: u64,
    /// The jets that were on, summed over the steps.
    pub fuel: u64,
    /// The steps in which it hit stone.
    pub wall_hits: u64,
}

impl Score {
    /// Adds one step.
    pub fn count(&mut self, jets: Jets, hit_wall: bool) {
        self.steps += 1;
        self.fuel += u64::from(jets.fuel());
        self.wall_hits += u64::from(hit_wall);
    }
}
